/* One showdown: who wins, and the running totals. Python has checked every card and size. */
#ifndef ODDS_SHOWDOWN_H
#define ODDS_SHOWDOWN_H

#include "pokerdat.h"

enum { MAX_PLAYERS = 10, BOARD = MAX_PLAYERS, COMBOS = 1326 };

typedef struct {
    const pd_tables *high, *low; /* `low` only where the pot is split */
    int players, hole_size, board_size, board_known;
    uint64_t deck; /* the set of cards that may still be dealt */
} game;

/* Each player's cards, and then the board's. */
typedef struct {
    uint8_t cards[MAX_PLAYERS + 1][8];
} deal;

typedef struct {
    double wins, ties, tied_shares, tied_squares;
} player_totals;

typedef struct {
    player_totals players[MAX_PLAYERS];
    double weight, deals;
} totals;

typedef struct {
    double weight, share;
    double squares; /* of the shares; only sampling adds to it */
} combo_totals;

/* What is recorded only on request. */
typedef struct {
    double *by_score; /* players x scale: the weight with which each ends on each high score */
    combo_totals *by_combo; /* players x COMBOS; only for hands of two cards */
    size_t scale;
} details;

PD_INLINE int count_bits(uint64_t bits)
{
    int count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

PD_INLINE uint8_t lowest_card(uint64_t set)
{
    const int place = pd_lowest(set);
    return (uint8_t)(4 * (place % 16) + place / 16);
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

PD_INLINE double share_of(int player, unsigned high, unsigned low)
{
    const double of_high = high >> player & 1 ? 1.0 / count_bits(high) : 0;
    if (!low)
        return of_high;
    return (of_high + (low >> player & 1 ? 1.0 / count_bits(low) : 0)) / 2;
}

/* Pay the winners of the high half and of the low; with no low, the high takes all. */
PD_INLINE void settle(totals *t, unsigned high, unsigned low, double weight)
{
    unsigned paid = high | low;
    if (paid && !(paid & (paid - 1))) {
        t->players[pd_lowest(paid)].wins += weight;
        return;
    }
    for (; paid; paid &= paid - 1) {
        player_totals *player = &t->players[pd_lowest(paid)];
        const double share = share_of(pd_lowest(paid), high, low);
        player->ties += weight;
        player->tied_shares += weight * share;
        player->tied_squares += weight * share * share;
    }
}

/* A board, prepared once for all the hands on it. */
typedef struct {
    pd_sum sum;
    const uint16_t *omaha_row;
} shared_cards;

PD_INLINE shared_cards share_cards(const pd_tables *t, const uint8_t *board, int size)
{
    const uint16_t *row = t->layout == PD_OMAHA ? pd_omaha_row(t, board, size) : NULL;
    return (shared_cards){pd_sum_up(t, board, size), row};
}

/* For the layouts that cannot sum a board up beforehand. */
static inline uint16_t score_card_by_card(const pd_tables *t, uint64_t board, const uint8_t *hole,
                                          int hole_size)
{
    uint8_t cards[PD_MAX_CARDS];
    int count = 0;
    for (; count < hole_size; count++)
        cards[count] = hole[count];
    for (; board && count < PD_MAX_CARDS; board &= board - 1)
        cards[count++] = lowest_card(board);
    return (uint16_t)pd_score(t, cards, count);
}

/* The sizes are arguments so that a caller can make them constants. */
PD_INLINE uint16_t score_hand(const pd_tables *t, shared_cards board, int board_size,
                              const uint8_t *hole, int hole_size)
{
    /* check_tables lets no other layout have so many cards. */
    const int must_be_omaha = hole_size + board_size > PD_MAX_CARDS;
    if (must_be_omaha || (board_size && hole_size > 2 && t->layout == PD_OMAHA))
        return pd_omaha_score(t, board.omaha_row, board.sum, hole, hole_size);
    if (t->layout != PD_HASH)
        return board_size ? score_card_by_card(t, board.sum.set, hole, hole_size)
                          : (uint16_t)pd_score(t, hole, hole_size);
    const pd_size *s = &t->sizes[hole_size + board_size];
    const uint64_t key = board.sum.key + pd_key(t, hole, hole_size);
    return key & PD_FLUSH_BITS
        ? pd_flush_score(s, key, board.sum.set | pd_sum_up(t, hole, hole_size).set)
        : pd_rank_score(s, key);
}

PD_INLINE combo_totals *totals_of_combo(const details *more, int player, int one, int other)
{
    const int high = one > other ? one : other, low = one + other - high;
    return &more->by_combo[player * COMBOS + high * (high - 1) / 2 + low];
}

#endif
