/* Two known hold'em hands on a flop: the commonest question, so it has a loop of its own.
 *
 * As in classes.c, the turn and river are first settled by their ranks alone. Then each board on
 * which a flush is made has its plain outcome taken back, and its true one put in. A flush needs
 * three board cards of its suit, so no board is mended twice.
 */
#include "equity.h"

#include <string.h>

/* A row has spare places, which hold no cards, so that it is a whole number of vectors. */
enum { RANKS = 13, ROW = 16 };

typedef struct {
    const pd_size *seven;
    pd_sum hands[2]; /* each with the flop */
    uint64_t deck;
    int16_t left[ROW]; /* the cards of each rank in the deck */
    int16_t plain[2][RANKS][ROW]; /* by player and the two ranks to come: the score without suits */
} duel;

/* Counted in ordered pairs of turn and river, of which each board has two. */
typedef struct {
    int wins, losses;
} outcomes;

static void score_by_ranks(const pd_tables *t, duel *d)
{
    /* Local copies, since a store of a score might otherwise change them. */
    const pd_size seven = *d->seven;
    const uint64_t first = d->hands[0].key, second = d->hands[1].key;
    memset(d->plain, 0, sizeof d->plain);
    for (int high = 0; high < RANKS; high++)
        for (int low = 0; low <= high; low++) {
            const uint64_t key = t->card_keys[4 * high] + t->card_keys[4 * low];
            d->plain[0][high][low] = d->plain[0][low][high] =
                (int16_t)pd_rank_score(&seven, first + key);
            d->plain[1][high][low] = d->plain[1][low][high] =
                (int16_t)pd_rank_score(&seven, second + key);
        }
}

/* The outcomes with a turn of one rank, and so many rivers of each rank. Each player has at least
 * the score of their `flushes`. */
PD_INLINE outcomes on_rivers(const duel *d, int turn, const int16_t *rivers, const int16_t *flushes)
{
    const int16_t *first = d->plain[0][turn], *second = d->plain[1][turn];
    int16_t wins = 0, losses = 0;
    KEEP_LOOP
    for (int river = 0; river < ROW; river++) {
        const int16_t one = first[river] > flushes[0] ? first[river] : flushes[0];
        const int16_t other = second[river] > flushes[1] ? second[river] : flushes[1];
        wins = (int16_t)(wins + (rivers[river] & -(one > other)));
        losses = (int16_t)(losses + (rivers[river] & -(one < other)));
    }
    return (outcomes){wins, losses};
}

PD_INLINE outcomes on_one_board(const duel *d, int turn, int river, const int16_t *flushes)
{
    const int first = d->plain[0][turn][river], second = d->plain[1][turn][river];
    const int one = first > flushes[0] ? first : flushes[0];
    const int other = second > flushes[1] ? second : flushes[1];
    return (outcomes){one > other, one < other};
}

PD_INLINE void add(outcomes *sum, outcomes more, int times)
{
    sum->wins += times * more.wins;
    sum->losses += times * more.losses;
}

static const int16_t no_flushes[2] = {0, 0};

/* Add all the boards of two of these cards. A card cannot come twice. */
PD_INLINE void add_pairs(const duel *d, const int16_t *cards, const int16_t *flushes, int sign,
                         outcomes *sum)
{
    for (int turn = 0; turn < RANKS; turn++) {
        add(sum, on_rivers(d, turn, cards, flushes), sign * cards[turn]);
        add(sum, on_one_board(d, turn, turn, flushes), -sign * cards[turn]);
    }
}

/* Each player's flush once these ranks of the suit have come, or 0. */
PD_INLINE void find_flushes(const duel *d, const unsigned *held, const int *needed, unsigned come,
                            int count, int16_t *flushes)
{
    for (int p = 0; p < 2; p++)
        flushes[p] = (int16_t)(count >= needed[p] ? d->seven->flushes[held[p] | come] : 0);
}

static void mend_suit(const duel *d, int suit, outcomes *sum)
{
    const unsigned held[2] = {ranks_in_suit(d->hands[0].set, suit),
                              ranks_in_suit(d->hands[1].set, suit)};
    const int needed[2] = {5 - pd_count_bits(held[0]), 5 - pd_count_bits(held[1])};
    const int fewest = needed[0] < needed[1] ? needed[0] : needed[1];
    if (fewest > 2)
        return;

    const unsigned suited = ranks_in_suit(d->deck, suit);
    int16_t flushes[2];
    for (unsigned turns = suited; turns; turns &= turns - 1)
        for (unsigned rivers = turns & (turns - 1); rivers; rivers &= rivers - 1) {
            const int turn = pd_lowest(turns), river = pd_lowest(rivers);
            find_flushes(d, held, needed, 1u << turn | 1u << river, 2, flushes);
            add(sum, on_one_board(d, turn, river, flushes), 2);
            add(sum, on_one_board(d, turn, river, no_flushes), -2);
        }
    if (fewest > 1)
        return;

    int16_t others[ROW];
    for (int rank = 0; rank < ROW; rank++)
        others[rank] = (int16_t)(d->left[rank] - (int)(suited >> rank & 1));
    for (unsigned turns = suited; turns; turns &= turns - 1) {
        const int turn = pd_lowest(turns);
        find_flushes(d, held, needed, 1u << turn, 1, flushes);
        add(sum, on_rivers(d, turn, others, flushes), 2);
        add(sum, on_rivers(d, turn, others, no_flushes), -2);
    }
    if (fewest > 0)
        return;

    find_flushes(d, held, needed, 0, 0, flushes);
    add_pairs(d, others, flushes, 1, sum);
    add_pairs(d, others, no_flushes, -1, sum);
}

void count_flop_duel(const game *g, const deal *cards, uint64_t deck, totals *t)
{
    duel d;
    d.seven = &g->high->sizes[7];
    d.deck = deck;
    const pd_sum flop = pd_sum_up(g->high, cards->cards[BOARD], 3);
    for (int p = 0; p < 2; p++) {
        const pd_sum hole = pd_sum_up(g->high, cards->cards[p], 2);
        d.hands[p] = (pd_sum){flop.key + hole.key, flop.set | hole.set};
    }
    /* The product adds the four lanes up in the highest. */
    const uint64_t each_suit = UINT64_C(0x0001000100010001);
    for (int rank = 0; rank < ROW; rank++)
        d.left[rank] = (int16_t)(rank < RANKS ? (deck >> rank & each_suit) * each_suit >> 48 : 0);
    score_by_ranks(g->high, &d);

    outcomes sum = {0, 0};
    add_pairs(&d, d.left, no_flushes, 1, &sum);
    for (int suit = 0; suit < 4; suit++)
        mend_suit(&d, suit, &sum);

    const int unseen = pd_count_bits(deck);
    settle(t, 1, 0, sum.wins / 2);
    settle(t, 2, 0, sum.losses / 2);
    settle(t, 3, 0, (unseen * (unseen - 1) - sum.wins - sum.losses) / 2);
}
