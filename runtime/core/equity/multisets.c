#include "multisets.h"

void pd_number_multisets(multiset_numbers *numbers)
{
    uint16_t (*with_rank)[13] = numbers->with_rank;

    /* Each multiset is numbered once, as its parent plus its highest rank. A parent is one rank
     * shorter, so the numbers go up with the size. */
    uint16_t parents[UP_TO_FIVE_RANKS];
    uint8_t highest[UP_TO_FIVE_RANKS] = {0};
    uint16_t count = 1;
    for (uint16_t set = 0; set < UP_TO_FOUR_RANKS; set++)
        for (uint8_t rank = highest[set]; rank < 13; rank++) {
            parents[count] = set;
            highest[count] = rank;
            with_rank[set][rank] = count++;
        }

    /* To add a rank below the highest: add it to the parent, whose row is already filled, and then
     * add the highest rank again. */
    for (int set = 1; set < UP_TO_FOUR_RANKS; set++)
        for (int rank = 0; rank < highest[set]; rank++) {
            const uint16_t sibling = with_rank[parents[set]][rank];
            with_rank[set][rank] = with_rank[sibling][highest[set]];
        }
}

typedef struct {
    const multiset_numbers *numbers;
    uint32_t cards_of_rank[13];
} supply;

/* List the ways to add one rank, `from` or higher. This is the hot loop, so it is branchless: each
 * multiset is written, and the list advances only if a card of that rank is available. */
PD_INLINE multiset *add_last_rank(const supply *s, multiset start, int from, multiset *PD_RESTRICT out)
{
    const uint16_t *with_rank = s->numbers->with_rank[start.number];
    for (int rank = from; rank < 13; rank++) {
        out->packed = start.packed << 8 | 4u * (unsigned)rank;
        out->number = with_rank[rank];
        out->ways = start.ways * s->cards_of_rank[rank];
        out += s->cards_of_rank[rank] > 0;
    }
    return out;
}

/* List the ways to add `more` ranks, all `from` or higher. The ranks of `start` are all below
 * `from`, so every card of the added ranks is available, and no multiset is listed twice. */
static multiset *add_ranks(const supply *s, multiset start, uint32_t more, int from, multiset *out)
{
    static const uint32_t choose[5][5] = {{1}, {1, 1}, {1, 2, 1}, {1, 3, 3, 1}, {1, 4, 6, 4, 1}};
    if (more == 1)
        return add_last_rank(s, start, from, out);
    for (int rank = from; rank < 13; rank++) {
        const uint32_t cards = s->cards_of_rank[rank];
        multiset grown = start;
        for (uint32_t taken = 1; taken <= cards && taken <= more; taken++) {
            grown.packed = grown.packed << 8 | 4u * (unsigned)rank;
            grown.number = s->numbers->with_rank[grown.number][rank];
            grown.ways = start.ways * choose[cards][taken];
            if (taken == more)
                *out++ = grown;
            else if (taken + 1 == more)
                out = add_last_rank(s, grown, rank + 1, out);
            else
                out = add_ranks(s, grown, more - taken, rank + 1, out);
        }
    }
    return out;
}

multiset *pd_list_multisets(const multiset_numbers *numbers, uint64_t set, int size, multiset *out)
{
    const multiset empty = {.ways = 1};
    if (!size) {
        *out = empty;
        return out + 1;
    }
    const uint64_t in_each_suit = UINT64_C(0x0001000100010001);
    supply s = {.numbers = numbers};
    for (int rank = 0; rank < 13; rank++)
        s.cards_of_rank[rank] = (uint32_t)pd_count_bits(set >> rank & in_each_suit);
    return add_ranks(&s, empty, (uint32_t)size, 0, out);
}
