/* A flush needs three board cards of its suit, so at most one suit matters on any board. What that
 * suit changes depends only on the six ranks, and on which of the six cards it has. So at most 64
 * such counts serve all the combos that have the same ranks. */
#include "three_way.h"

#include <stdlib.h>

/* The hands' scores on a multiset of board ranks, ignoring flushes. */
typedef struct {
    uint16_t scores[3], outcome;
} by_ranks;

typedef struct {
    by_ranks boards[UP_TO_FIVE_RANKS];
    multiset all[FIVE_RANKS + 1], suited[FIVE_DISTINCT_RANKS + 1], others[TWO_RANKS + 1];
} scratch;

PD_INLINE int compare(int one, int other)
{
    return (one >= other) + (one > other);
}

PD_INLINE int outcome_of(int first, int second, int third)
{
    return 9 * compare(first, second) + 3 * compare(first, third) + compare(second, third);
}

PD_INLINE int larger(int one, int other)
{
    return one > other ? one : other;
}

/* Only the number of cards of each rank matters here, so any card of this rank may go. */
static uint64_t without_one(uint64_t deck, int rank)
{
    const uint64_t cards = deck & UINT64_C(0x0001000100010001) << rank;
    return deck ^ (cards & (0 - cards));
}

static void count_by_ranks(const pd_tables *t, const multiset_numbers *numbers, const uint8_t *ranks,
                           scratch *s, int32_t *counts)
{
    uint64_t deck = UINT64_C(0x1FFF1FFF1FFF1FFF), keys[3] = {0};
    for (int card = 0; card < THREE_HOLES; card++) {
        deck = without_one(deck, ranks[card]);
        keys[card / 2] += t->card_keys[4 * ranks[card]];
    }
    const multiset *end = pd_list_multisets(numbers, deck, 5, s->all);
    for (const multiset *m = s->all; m < end; m++) {
        by_ranks *board = &s->boards[m->number];
        const uint64_t key = pd_sum_up(t, m->clubs, 5).key;
        for (int p = 0; p < 3; p++)
            board->scores[p] = pd_rank_score(&t->sizes[7], keys[p] + key);
        board->outcome = (uint16_t)outcome_of(board->scores[0], board->scores[1], board->scores[2]);
        counts[board->outcome] += (int32_t)m->ways;
    }
}

/* Move each board with `in_suit` cards of the suit from its outcome by ranks to its real one. */
PD_INLINE void count_flushes(const pd_tables *t, const multiset_numbers *numbers, uint64_t deck,
                             const unsigned *holes, int in_suit, scratch *s, int32_t *counts)
{
    int has_flush[3], off_suit = 5 - in_suit;
    for (int p = 0; p < 3; p++)
        has_flush[p] = pd_count_bits(holes[p]) >= off_suit;
    if (!(has_flush[0] | has_flush[1] | has_flush[2]))
        return;

    int32_t left[OUTCOMES] = {0};
    const uint64_t lane = 0x1FFF;
    const multiset *suited_end = pd_list_multisets(numbers, deck & lane, in_suit, s->suited);
    const multiset *others_end = pd_list_multisets(numbers, deck & ~lane, off_suit, s->others);
    for (const multiset *suited = s->suited; suited < suited_end; suited++) {
        const unsigned shared = ranks_in_suit(pd_sum_up(t, suited->clubs, in_suit).set, 0);
        int flushes[3];
        for (int p = 0; p < 3; p++)
            flushes[p] = has_flush[p] ? t->sizes[7].flushes[shared | holes[p]] : 0;
        for (const multiset *other = s->others; other < others_end; other++) {
            size_t number = suited->number;
            for (int i = 0; i < off_suit; i++)
                number = numbers->with_rank[number][other->clubs[i] / 4];
            const by_ranks *board = &s->boards[number];
            const uint16_t *plain = board->scores;
            const int outcome = outcome_of(larger(plain[0], flushes[0]), larger(plain[1], flushes[1]),
                                           larger(plain[2], flushes[2]));
            counts[outcome] += (int32_t)other->ways;
            left[board->outcome] += (int32_t)other->ways;
        }
    }
    for (int outcome = 0; outcome < OUTCOMES; outcome++)
        counts[outcome] -= left[outcome];
}

int count_outcomes(const pd_tables *t, const multiset_numbers *numbers, const uint8_t *ranks,
                   const uint8_t *subsets, size_t subset_count, int32_t (*counts)[OUTCOMES])
{
    /* Zeroed, since a subset that no deal has leads to boards that were never scored. */
    scratch *s = calloc(1, sizeof *s);
    if (!s)
        return 0;
    count_by_ranks(t, numbers, ranks, s, counts[0]);
    for (size_t i = 0; i < subset_count; i++) {
        unsigned holes[3] = {0};
        uint64_t other_suits = UINT64_C(0x1FFF1FFF1FFF0000);
        for (int card = 0; card < THREE_HOLES; card++) {
            if (subsets[i] >> card & 1)
                holes[card / 2] |= 1u << ranks[card];
            else
                other_suits = without_one(other_suits, ranks[card]);
        }
        const uint64_t deck = other_suits | (0x1FFF & ~(holes[0] | holes[1] | holes[2]));
        count_flushes(t, numbers, deck, holes, 3, s, counts[i + 1]);
        count_flushes(t, numbers, deck, holes, 4, s, counts[i + 1]);
        count_flushes(t, numbers, deck, holes, 5, s, counts[i + 1]);
    }
    free(s);
    return 1;
}

/* The table lists the sets of starting hands in colexicographic order. */
PD_INLINE int row_of(int a, int b, int c)
{
    const int high = larger(a, larger(b, c)), low = -larger(-a, larger(-b, -c));
    const int middle = a + b + c - high - low;
    return high * (high + 1) * (high + 2) / 6 + middle * (middle + 1) / 2 + low;
}

uint64_t weigh_orders(const uint32_t *table, const double *weights, double (*sums)[ARRANGEMENTS][ORDERS])
{
    const double *first = weights, *second = first + STARTING_HANDS, *third = second + STARTING_HANDS;
    uint64_t deals = 0;
    for (int a = 0; a < STARTING_HANDS; a++)
        for (int b = 0; first[a] > 0 && b < STARTING_HANDS; b++)
            for (int c = 0; second[b] > 0 && c < STARTING_HANDS; c++) {
                if (!(third[c] > 0))
                    continue;
                const double weight = second[b] * third[c];
                const uint32_t *counts = table + ORDERS * row_of(a, b, c);
                double *to = sums[a][4 * (a > b) + 2 * (a > c) + (b > c)];
                for (int order = 0; order < ORDERS; order++) {
                    to[order] += weight * counts[order];
                    deals += counts[order];
                }
            }
    return deals;
}
