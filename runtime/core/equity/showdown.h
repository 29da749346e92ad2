/* One showdown: who wins, and the running totals. The caller has checked every card and size. */
#ifndef POKERDAT_SHOWDOWN_H
#define POKERDAT_SHOWDOWN_H

#include "sets.h"

enum { MAX_PLAYERS = 10, BOARD = MAX_PLAYERS, SEAT_CARDS = 9 };

/* Shares are integers in units of 1/POT of a pot, so their sum is exact in any order. Half of POT
 * is divisible by every number of winners up to 10. */
enum { POT = 2 * 2520 };

typedef struct {
    const pd_tables *high, *low; /* `low` only where the pot is split */
    int players, hole_size, board_size, board_known;
    /* The number of leading players who can win the pot. The others only block cards. */
    int contenders;
    int jokers; /* in the table's deck, whether dealt or not */
    uint64_t deck; /* the set of cards that may still be dealt */
} game;

/* Whether each hand is one of the COMBOS. */
PD_INLINE int has_combos(const game *g)
{
    return g->hole_size == 2 && !g->jokers;
}

/* Each player's cards, and then the board's. */
typedef struct {
    uint8_t cards[MAX_PLAYERS + 1][SEAT_CARDS];
} deal;

typedef struct {
    double wins, ties;
    double tied_shares, low_shares; /* the shares of split pots, and those won by the low hand */
    double tied_squares, high_squares, low_squares; /* sums of squared shares, when sampling */
} player_totals;

typedef struct {
    player_totals players[MAX_PLAYERS];
    double weight, deals;
} totals;

typedef struct {
    double weight, share;
    double squares; /* the sum of squared shares, when sampling */
} combo_totals;

/* What is recorded only on request. */
typedef struct {
    double *by_score; /* players x scale: the weight with which each ends on each high score */
    combo_totals *by_combo; /* players x COMBOS; only where the game has combos */
    size_t scale;
    int is_past_scale; /* A score was too high for `by_score`. */
} details;

/* C is not told a table's top score, so each score is checked before it is used as an index. */
PD_INLINE void record_score(details *more, int player, uint16_t score, double weight)
{
    if (score < more->scale)
        more->by_score[(size_t)player * more->scale + score] += weight;
    else
        more->is_past_scale = 1;
}

/* The two cards must differ. */
PD_INLINE combo_totals *totals_of_combo(const details *more, int player, int one, int other)
{
    const int high = one > other ? one : other;
    const int low = one + other - high;
    return &more->by_combo[player * COMBOS + high * (high - 1) / 2 + low];
}

/* A bit for each player with the best score. A score of 0 does not qualify. */
PD_INLINE unsigned best_of(const uint16_t *scores, int players, uint16_t *top)
{
    unsigned best = 1, winners = 0;
    for (int p = 0; p < players; p++)
        best = scores[p] > best ? scores[p] : best;
    for (int p = 0; p < players; p++)
        winners |= (unsigned)(scores[p] == best) << p;
    *top = (uint16_t)best;
    return winners;
}

/* What each of these winners gets of half the pot. */
PD_INLINE int half_among(unsigned winners)
{
    return POT / 2 / pd_count_bits(winners);
}

/* Pay the winners of the high half and of the low, in parts of POT. With no low, the high takes
 * all. */
PD_INLINE void settle(totals *t, unsigned high, unsigned low, double boards)
{
    for (unsigned rest = low; rest; rest &= rest - 1)
        t->players[pd_lowest(rest)].low_shares += boards * half_among(low);
    unsigned paid = high | low;
    const int is_one_player = paid && !(paid & (paid - 1));
    if (is_one_player) {
        t->players[pd_lowest(paid)].wins += boards;
        return;
    }
    const unsigned second_half = low ? low : high;
    for (; paid; paid &= paid - 1) {
        const int p = pd_lowest(paid);
        const int of_first = high >> p & 1 ? half_among(high) : 0;
        const int of_second = second_half >> p & 1 ? half_among(second_half) : 0;
        t->players[p].ties += boards;
        t->players[p].tied_shares += boards * (of_first + of_second);
    }
}

#endif
