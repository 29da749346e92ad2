/* Count the boards for known hands without visiting them.
 *
 * Without flushes, only the multiset of a board's ranks matters. So settle each multiset once, with
 * the number of its boards as weight, after taking out the boards that a flush wins. A flush needs
 * three of at most five board cards in its suit, so no board is taken out twice.
 */
#include <stdlib.h>
#include <string.h>

#include "loops.h"

enum { UP_TO_FOUR_RANKS = 2380, UP_TO_FIVE_RANKS = 8568, FIVE_RANKS = 6188 };

/* The number of a multiset of ranks with one rank more. The empty one is 0. */
static uint16_t with_rank[UP_TO_FOUR_RANKS][13];

typedef struct {
    union {
        uint8_t clubs[8]; /* the ranks, as cards of the first suit */
        uint64_t packed;
    };
    uint32_t number, ways;
} multiset;

struct class_scratch {
    multiset all[FIVE_RANKS + 1], suited[1287 + 1], others[91 + 1]; /* grow writes one ahead */
    int32_t boards[UP_TO_FIVE_RANKS];
    uint16_t top[UP_TO_FIVE_RANKS], high[UP_TO_FIVE_RANKS], low[UP_TO_FIVE_RANKS];
    uint16_t scores[UP_TO_FIVE_RANKS][MAX_PLAYERS];
};

void number_multisets(void)
{
    /* Each is made once, from its parent and its highest rank. Other orders then find it. */
    static uint16_t parents[UP_TO_FIVE_RANKS];
    static uint8_t highest[UP_TO_FIVE_RANKS];
    uint16_t count = 1;
    for (uint16_t set = 0; set < UP_TO_FOUR_RANKS; set++)
        for (uint8_t rank = highest[set]; rank < 13; rank++) {
            parents[count] = set;
            highest[count] = rank;
            with_rank[set][rank] = count++;
        }
    for (int set = 1; set < UP_TO_FOUR_RANKS; set++)
        for (int rank = 0; rank < highest[set]; rank++)
            with_rank[set][rank] = with_rank[with_rank[parents[set]][rank]][highest[set]];
}

class_scratch *new_class_scratch(void)
{
    return malloc(sizeof(class_scratch));
}

/* List the ways to grow a multiset by `more` ranks, none of them under `from`. */
static multiset *grow(const int *left, uint64_t packed, uint32_t number, uint32_t ways, int more,
                      int from, multiset *out)
{
    static const uint32_t choose[5][5] = {{1}, {1, 1}, {1, 2, 1}, {1, 3, 3, 1}, {1, 4, 6, 4, 1}};
    for (int rank = from; rank < 13; rank++) {
        if (more == 1) { /* Most are made here, so it does without a branch. */
            out->packed = packed << 8 | 4u * (unsigned)rank;
            out->number = with_rank[number][rank];
            out->ways = ways * (uint32_t)left[rank];
            out += left[rank] > 0;
            continue;
        }
        multiset m = {.packed = packed, .number = number};
        for (int taken = 1; taken <= left[rank] && taken <= more; taken++) {
            m.packed = m.packed << 8 | 4u * (unsigned)rank;
            m.number = with_rank[m.number][rank];
            m.ways = ways * choose[left[rank]][taken];
            if (taken == more)
                *out++ = m;
            else
                out = grow(left, m.packed, m.number, m.ways, more - taken, rank + 1, out);
        }
    }
    return out;
}

/* List the multisets of `size` cards from a set. Return the end of the list. */
static multiset *list_multisets(uint64_t set, int size, multiset *out)
{
    int left[13];
    for (int rank = 0; rank < 13; rank++)
        left[rank] = count_bits(set >> rank & UINT64_C(0x0001000100010001));
    *out = (multiset){.ways = 1};
    return size ? grow(left, 0, 0, 1, size, 0, out) : out + 1;
}

PD_INLINE void score_ranks(const game *g, const pd_tables *t, const deal *d, const uint64_t *keys,
                           const multiset *m, uint16_t *scores)
{
    const int to_come = g->board_size - g->board_known;
    if (t->layout == PD_HASH) {
        const uint64_t key = pd_sum_up(t, m->clubs, 5).key - (uint64_t)(5 - to_come) * t->card_keys[0];
        for (int p = 0; p < g->players; p++)
            scores[p] = pd_rank_score(&t->sizes[g->hole_size + g->board_size], keys[p] + key);
        return;
    }
    uint8_t board[5];
    for (int i = 0; i < g->board_size; i++)
        board[i] = i < to_come ? m->clubs[i] : d->cards[BOARD][i - to_come];
    const uint16_t *row = pd_omaha_row(t, board, g->board_size);
    for (int p = 0; p < g->players; p++)
        scores[p] = pd_omaha_rank_score(t, row, d->cards[p], g->hole_size);
}

/* How many board cards of a suit give a flush to a hand with these ranks in it. */
PD_INLINE int flush_needs(const game *g, unsigned hole)
{
    if (g->high->layout == PD_HASH)
        return 5 - count_bits(hole);
    return count_bits(hole) >= 2 ? 3 : 6;
}

PD_INLINE uint16_t flush_score(const game *g, unsigned board, unsigned hole)
{
    if (g->high->layout == PD_HASH)
        return g->high->sizes[g->hole_size + g->board_size].flushes[board | hole];
    return pd_omaha_flush_score(g->high, board, hole);
}

/* `is_plain` promises no low and no details, and is an argument so that it can be a constant. */
PD_INLINE void take_out_flushes(const game *g, const deal *d, uint64_t deck, int suit, int count,
                                class_scratch *s, totals *t, const details *more, double weight,
                                int is_plain)
{
    const uint64_t lane = UINT64_C(0x1FFF) << 16 * suit;
    const unsigned known =
        pd_sum_up(g->high, d->cards[BOARD], g->board_known).set >> 16 * suit & 0x1FFF;
    unsigned holes[MAX_PLAYERS], having = 0;
    for (int p = 0; p < g->players; p++) {
        holes[p] = pd_sum_up(g->high, d->cards[p], g->hole_size).set >> 16 * suit & 0x1FFF;
        having |= (unsigned)(count_bits(known) + count >= flush_needs(g, holes[p])) << p;
    }
    if (!having)
        return;

    const int rest = g->board_size - g->board_known - count; /* two at most */
    const multiset *suited_end = list_multisets(deck & lane, count, s->suited);
    const multiset *others_end = list_multisets(deck & ~lane, rest, s->others);
    for (const multiset *suited = s->suited; suited < suited_end; suited++) {
        const unsigned board = known | (unsigned)pd_sum_up(g->high, suited->clubs, count).set;
        uint16_t flushes[MAX_PLAYERS], top;
        for (int p = 0; p < g->players; p++)
            flushes[p] = having >> p & 1 ? flush_score(g, board, holes[p]) : 0;
        const unsigned winners = best_of(flushes, g->players, &top);
        int32_t won = 0;
        for (const multiset *other = s->others; other < others_end; other++) {
            size_t number = suited->number;
            if (rest > 0)
                number = with_rank[number][other->clubs[0] >> 2];
            if (rest > 1)
                number = with_rank[number][other->clubs[1] >> 2];
            const int32_t moved = top > s->top[number] ? (int32_t)other->ways : 0;
            s->boards[number] -= moved;
            won += moved;
            if (is_plain)
                continue;
            if (g->low && moved)
                settle(t, winners, s->low[number], moved);
            for (int p = 0; more && p < g->players; p++)
                if (flushes[p] > s->scores[number][p]) {
                    double *by_score = more->by_score + (size_t)p * more->scale;
                    by_score[flushes[p]] += weight * other->ways;
                    by_score[s->scores[number][p]] -= weight * other->ways;
                }
        }
        if (!g->low)
            settle(t, winners, 0, won);
    }
}

void count_board_classes(const game *g, const deal *d, uint64_t deck, class_scratch *s, totals *t,
                         const details *more, double weight)
{
    const int to_come = g->board_size - g->board_known;
    uint64_t keys[MAX_PLAYERS];
    for (int p = 0; p < g->players; p++)
        keys[p] = pd_key(g->high, d->cards[p], g->hole_size) +
                  pd_sum_up(g->high, d->cards[BOARD], g->board_known).key;

    const multiset *end = list_multisets(deck, to_come, s->all);
    for (const multiset *m = s->all; m < end; m++) {
        uint16_t *scores = s->scores[m->number], *top = &s->top[m->number];
        s->low[m->number] = 0;
        if (g->low) { /* Only Omaha has a board and a low, and it needs no keys. */
            score_ranks(g, g->low, d, keys, m, scores);
            s->low[m->number] = (uint16_t)best_of(scores, g->players, top);
        }
        score_ranks(g, g->high, d, keys, m, scores);
        s->high[m->number] = (uint16_t)best_of(scores, g->players, top);
        s->boards[m->number] = (int32_t)m->ways;
        for (int p = 0; more && p < g->players; p++)
            more->by_score[(size_t)p * more->scale + scores[p]] += weight * m->ways;
    }
    for (int suit = 0; suit < 4; suit++)
        for (int count = 0; count <= to_come; count++)
            if (g->low || more)
                take_out_flushes(g, d, deck, suit, count, s, t, more, weight, 0);
            else
                take_out_flushes(g, d, deck, suit, count, s, t, more, weight, 1);

    /* Nearly all boards have one winner or the same few, so add those up before sharing pots. */
    int32_t by_winners[1 << MAX_PLAYERS];
    memset(by_winners, 0, sizeof(int32_t) << g->players);
    for (const multiset *m = s->all; m < end; m++) {
        if (s->low[m->number])
            settle(t, s->high[m->number], s->low[m->number], s->boards[m->number]);
        else
            by_winners[s->high[m->number]] += s->boards[m->number];
    }
    for (unsigned winners = 1; winners < 1u << g->players; winners++)
        if (by_winners[winners])
            settle(t, winners, 0, by_winners[winners]);
}
