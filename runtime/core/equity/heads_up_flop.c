/* Exact equity of two known hold'em hands on a flop, the most common query.
 *
 * As in classes.c, every turn and river is first counted by rank alone. Then the boards on which a
 * player makes a flush are corrected: their outcome by rank is subtracted, and their true outcome
 * added. A flush needs three board cards of its suit, so no board is corrected twice.
 */
#include "equity.h"

#include <string.h>

/* A row is padded from 13 ranks to 16, a whole number of vectors. The padding holds no cards. */
enum { RANKS = 13, ROW = 16 };

typedef struct {
    const pd_size *seven;
    pd_sum hands[2]; /* each with the flop */
    uint64_t deck;
    int16_t left[ROW]; /* the cards of each rank in the deck */
    int16_t plain[2][RANKS][ROW]; /* scores without flushes, by player, turn and river */
} matchup;

/* Counts of ordered (turn, river) pairs, so each board counts twice. */
typedef struct {
    int wins, losses;
} outcomes;

static void score_by_ranks(const pd_tables *t, matchup *m)
{
    /* Local copies, since the compiler must assume that the stores below alias the originals. */
    const pd_size seven = *m->seven;
    const uint64_t first = m->hands[0].key, second = m->hands[1].key;
    memset(m->plain, 0, sizeof m->plain);
    for (int high = 0; high < RANKS; high++)
        for (int low = 0; low <= high; low++) {
            const uint64_t key = t->card_keys[4 * high] + t->card_keys[4 * low];
            m->plain[0][high][low] = m->plain[0][low][high] =
                (int16_t)pd_rank_score(&seven, first + key);
            m->plain[1][high][low] = m->plain[1][low][high] =
                (int16_t)pd_rank_score(&seven, second + key);
        }
}

/* The outcomes for a turn of one rank, given the number of river cards of each rank. `flushes` has
 * each player's flush score on those boards, or 0. */
PD_INLINE outcomes on_rivers(const matchup *m, int turn, const int16_t *rivers, const int16_t *flushes)
{
    const int16_t *first = m->plain[0][turn], *second = m->plain[1][turn];
    int16_t wins = 0, losses = 0;
    PD_NOT_UNROLLED
    for (int river = 0; river < ROW; river++) {
        const int16_t one = first[river] > flushes[0] ? first[river] : flushes[0];
        const int16_t other = second[river] > flushes[1] ? second[river] : flushes[1];
        wins = (int16_t)(wins + (rivers[river] & -(one > other)));
        losses = (int16_t)(losses + (rivers[river] & -(one < other)));
    }
    return (outcomes){wins, losses};
}

PD_INLINE outcomes on_one_board(const matchup *m, int turn, int river, const int16_t *flushes)
{
    const int first = m->plain[0][turn][river], second = m->plain[1][turn][river];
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

/* Add the outcomes of every pair of distinct cards. `cards` counts the cards of each rank. */
PD_INLINE void add_pairs(const matchup *m, const int16_t *cards, const int16_t *flushes, int sign,
                         outcomes *sum)
{
    for (int turn = 0; turn < RANKS; turn++) {
        add(sum, on_rivers(m, turn, cards, flushes), sign * cards[turn]);
        add(sum, on_one_board(m, turn, turn, flushes), -sign * cards[turn]);
    }
}

/* Each player's flush score, or 0, once `count` cards of the suit with the ranks `come` are
 * dealt. */
PD_INLINE void find_flushes(const matchup *m, const unsigned *held, const int *needed, unsigned come,
                            int count, int16_t *flushes)
{
    for (int p = 0; p < 2; p++)
        flushes[p] = (int16_t)(count >= needed[p] ? m->seven->flushes[held[p] | come] : 0);
}

static void correct_for_flushes(const matchup *m, int suit, outcomes *sum)
{
    const unsigned held[2] = {ranks_in_suit(m->hands[0].set, suit),
                              ranks_in_suit(m->hands[1].set, suit)};
    const int needed[2] = {5 - pd_count_bits(held[0]), 5 - pd_count_bits(held[1])};
    const int fewest = needed[0] < needed[1] ? needed[0] : needed[1];
    if (fewest > 2)
        return;

    const unsigned suited = ranks_in_suit(m->deck, suit);
    int16_t flushes[2];
    for (unsigned turns = suited; turns; turns &= turns - 1)
        for (unsigned rivers = turns & (turns - 1); rivers; rivers &= rivers - 1) {
            const int turn = pd_lowest(turns), river = pd_lowest(rivers);
            find_flushes(m, held, needed, 1u << turn | 1u << river, 2, flushes);
            add(sum, on_one_board(m, turn, river, flushes), 2);
            add(sum, on_one_board(m, turn, river, no_flushes), -2);
        }
    if (fewest > 1)
        return;

    int16_t others[ROW];
    for (int rank = 0; rank < ROW; rank++)
        others[rank] = (int16_t)(m->left[rank] - (int)(suited >> rank & 1));
    for (unsigned turns = suited; turns; turns &= turns - 1) {
        const int turn = pd_lowest(turns);
        find_flushes(m, held, needed, 1u << turn, 1, flushes);
        add(sum, on_rivers(m, turn, others, flushes), 2);
        add(sum, on_rivers(m, turn, others, no_flushes), -2);
    }
    if (fewest > 0)
        return;

    find_flushes(m, held, needed, 0, 0, flushes);
    add_pairs(m, others, flushes, 1, sum);
    add_pairs(m, others, no_flushes, -1, sum);
}

void pd_count_heads_up_flop(const game *g, const deal *cards, uint64_t deck, totals *t)
{
    matchup m;
    m.seven = &g->high->sizes[7];
    m.deck = deck;
    const pd_sum flop = pd_sum_up(g->high, cards->cards[BOARD], 3);
    for (int p = 0; p < 2; p++) {
        const pd_sum hole = pd_sum_up(g->high, cards->cards[p], 2);
        m.hands[p] = (pd_sum){flop.key + hole.key, flop.set | hole.set};
    }
    /* The multiplication sums the four 16-bit lanes into the highest. */
    const uint64_t each_suit = UINT64_C(0x0001000100010001);
    for (int rank = 0; rank < ROW; rank++)
        m.left[rank] = (int16_t)(rank < RANKS ? (deck >> rank & each_suit) * each_suit >> 48 : 0);
    score_by_ranks(g->high, &m);

    outcomes sum = {0, 0};
    add_pairs(&m, m.left, no_flushes, 1, &sum);
    for (int suit = 0; suit < 4; suit++)
        correct_for_flushes(&m, suit, &sum);

    const int unseen = pd_count_bits(deck);
    settle(t, 1, 0, sum.wins / 2);
    settle(t, 2, 0, sum.losses / 2);
    settle(t, 3, 0, (unseen * (unseen - 1) - sum.wins - sum.losses) / 2);
}
