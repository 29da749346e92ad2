/* Each hand's share of the pot on a river, against each group of opposing hands.
 *
 * A sweep visits the hands from the weakest up. The hands visited so far are counted for each
 * group, in total and by card, so that those which share a card with a given hand can be
 * subtracted.
 */
#include "clusters.h"

#include <string.h>

typedef struct {
    uint16_t score, combo;
    uint8_t high, low;
} hand;

/* No count or sum of two counts is over 2 * COMBOS, so 16 bits hold them. */
typedef struct {
    uint16_t all[GROUPS];
    uint16_t holding[CARDS][GROUPS];
} tally;

static size_t list_hands(const uint16_t *scores, hand *hands)
{
    size_t count = 0;
    uint16_t combo = 0;
    for (uint8_t high = 1; high < CARDS; high++)
        for (uint8_t low = 0; low < high; low++, combo++)
            if (scores[combo])
                hands[count++] = (hand){scores[combo], combo, high, low};
    return count;
}

/* One stable pass of a sort by score. */
static void sort_by_byte(const hand *from, hand *to, size_t count, int shift)
{
    size_t starts[257] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i].score >> shift & 0xFF) + 1]++;
    for (int byte = 1; byte < 256; byte++)
        starts[byte] += starts[byte - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[from[i].score >> shift & 0xFF]++] = from[i];
}

static void count_hands(tally *counts, const hand *hands, size_t count, const uint8_t *groups)
{
    for (size_t i = 0; i < count; i++) {
        const uint8_t group = groups[hands[i].combo];
        counts->all[group]++;
        counts->holding[hands[i].high][group]++;
        counts->holding[hands[i].low][group]++;
    }
}

/* For each group, add to `sums` the counted hands that share no card with `own`. If `own` is among
 * them it is subtracted once for each card, so the caller must add 1 to its group. */
PD_INLINE void add_unblocked(uint16_t *PD_RESTRICT sums, const tally *PD_RESTRICT counts, hand own)
{
    const uint16_t *with_high = counts->holding[own.high], *with_low = counts->holding[own.low];
    for (int group = 0; group < GROUPS; group++) {
        const int unblocked = counts->all[group] - with_high[group] - with_low[group];
        sums[group] = (uint16_t)(sums[group] + unblocked);
    }
}

/* In 255ths, rounded half up. Against a group with no possible hand, the pot counts as split. */
PD_INLINE uint8_t share_of(uint32_t points, uint32_t met)
{
    return (uint8_t)(met ? (FULL_SHARE * points + met) / (2 * met) : (FULL_SHARE + 1) / 2);
}

void weigh_against_groups(const uint16_t *scores, const uint8_t *groups, uint8_t *shares,
                          uint16_t *points)
{
    hand hands[COMBOS], half_sorted[COMBOS];
    const size_t count = list_hands(scores, hands);
    sort_by_byte(hands, half_sorted, count, 0);
    sort_by_byte(half_sorted, hands, count, 8);

    /* A beaten hand is counted both before and after a run of ties, and a tied one only after. */
    uint16_t won[COMBOS][GROUPS];
    memset(won, 0, sizeof won);
    tally passed;
    memset(&passed, 0, sizeof passed);
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && hands[end].score == hands[first].score; end++)
            add_unblocked(won[end], &passed, hands[end]);
        count_hands(&passed, hands + first, end - first, groups);
        for (size_t i = first; i < end; i++)
            add_unblocked(won[i], &passed, hands[i]);
    }

    for (size_t i = 0; i < count; i++) {
        const size_t combo = hands[i].combo;
        uint16_t met[GROUPS] = {0};
        add_unblocked(met, &passed, hands[i]);
        met[groups[combo]]++;
        won[i][groups[combo]]++;
        unsigned total = 0;
        for (size_t group = 0; group < GROUPS; group++) {
            shares[GROUPS * combo + group] = share_of(won[i][group], met[group]);
            total += won[i][group];
        }
        points[combo] = (uint16_t)total;
    }
}
