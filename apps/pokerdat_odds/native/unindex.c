/* From indices back to hands. Hands go in blocks through short loops, so that the processor can
 * overlap their work. */
#include "unindex.h"

#include <math.h>

/* An estimate of the n for which n^size / size! equals `number`. */
PD_INLINE double rough_top(double number, uint64_t size)
{
    if (size == 2)
        return sqrt(2 * number);
    if (size == 3)
        return cbrt(6 * number);
    return sqrt(sqrt(24 * number));
}

/* The greatest n for which pd_count_multisets is at most `number`. The floating-point root is only
 * a first guess, which integer arithmetic corrects, so the library's rounding cannot change the
 * result. */
PD_INLINE uint64_t top_of_multiset(uint64_t number, uint64_t size)
{
    if (size == 1 || !number)
        return number;
    uint64_t n = (uint64_t)(int64_t)rough_top((double)(int64_t)number, size) + 1;
    while (pd_count_multisets(n, size) > number)
        n--;
    return n;
}

PD_INLINE uint64_t rank_set(const pd_hand_index *h, unsigned size, uint32_t number)
{
    return h->rank_sets[h->first_sets[size] + number];
}

PD_INLINE void write_cards(const pd_hand_index *h, const pd_configuration *c,
                           const uint64_t *holdings, uint8_t *PD_RESTRICT cards)
{
    /* Each round's cards, as a mask over the ranks that earlier rounds left. A holding's index is a
     * mixed-radix number with a digit for each round, the first round lowest. */
    uint64_t places[PD_MAX_ROUNDS] = {0};
    const size_t last = h->rounds - 1;
    PD_UNROLLED
    for (int suit = 0; suit < 4; suit++) {
        const uint8_t *sizes = c->suits[suit].sizes;
        const int lane = 16 * (3 - suit);
        uint32_t number = (uint32_t)holdings[suit], left = h->ranks;
        for (size_t round = 0; round < last; round++) {
            const uint32_t ways = h->choose[left][sizes[round]];
            places[round] |= rank_set(h, sizes[round], number % ways) << lane;
            number /= ways;
            left -= sizes[round];
        }
        places[last] |= rank_set(h, sizes[last], number) << lane;
    }

    uint64_t used = 0;
    for (size_t round = 0; round <= last; round++) {
        /* Make room for each earlier card, from the lowest, by shifting the bits at and above it
         * left by one. Adding those bits to the mask does that. */
        uint64_t set = places[round];
        for (uint64_t earlier = used; earlier; earlier &= earlier - 1)
            set += set & h->lane_upwards[pd_lowest(earlier)];
        used |= set;

        const int size = h->sizes[round];
        for (int i = size - 1; i >= 0; i--) {
            cards[i] = h->bit_cards[pd_lowest(set)];
            set &= set - 1;
        }
        cards += size;
    }
}

/* The renamings of the suits that leave the hand as it is: n! for each run of n equal suits. */
PD_INLINE unsigned symmetries(const pd_configuration *c, const uint64_t *holdings)
{
    unsigned count = 1, run = 1;
    for (int suit = 1; suit < 4; suit++) {
        const unsigned has_same_pattern = c->suits[suit - 1].alike > 1;
        const unsigned has_same_ranks = holdings[suit] == holdings[suit - 1];
        run = 1 + run * (has_same_pattern & has_same_ranks);
        count *= run;
    }
    return count;
}

size_t unindex_hands(const pd_hand_index *h, const int64_t *indexes, size_t count, uint8_t *cards,
                     uint8_t *multiplicities)
{
    for (size_t start = 0; start < count; start += PD_INDEX_BLOCK) {
        const size_t rows = count - start < PD_INDEX_BLOCK ? count - start : PD_INDEX_BLOCK;
        uint64_t left[PD_INDEX_BLOCK];
        for (size_t row = 0; row < rows; row++) {
            left[row] = (uint64_t)indexes[start + row];
            if (left[row] >= h->length)
                return start + row;
        }
        const pd_configuration *found[PD_INDEX_BLOCK];
        pd_find_configurations(h, PD_BY_FIRST, left, rows, found);

        /* Each suit takes the greatest holding that fits, and leaves the rest to the later suits. */
        uint64_t holdings[PD_INDEX_BLOCK][4];
        for (int suit = 0; suit < 3; suit++)
            for (size_t row = 0; row < rows; row++) {
                const pd_configuration *c = found[row];
                const uint64_t unit = c->suits[suit].unit, alike = c->suits[suit].alike;
                holdings[row][suit] = top_of_multiset((left[row] - c->first) / unit, alike);
                left[row] -= unit * pd_count_multisets(holdings[row][suit], alike);
            }
        for (size_t row = 0; row < rows; row++)
            holdings[row][3] = left[row] - found[row]->first;

        for (size_t row = 0; multiplicities && row < rows; row++)
            multiplicities[start + row] = (uint8_t)(24 / symmetries(found[row], holdings[row]));
        for (size_t row = 0; cards && row < rows; row++)
            write_cards(h, found[row], holdings[row], cards + (start + row) * h->cards);
    }
    return count;
}
