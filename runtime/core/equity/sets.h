/* Sets of cards, as pokerdat.h has them: a 16-bit lane of ranks for each suit. */
#ifndef POKERDAT_SETS_H
#define POKERDAT_SETS_H

#include "../compiler.h"

enum { CARDS = 52, CARDS_AND_JOKERS = 54, COMBOS = 1326 };

PD_INLINE uint64_t bit_of_card(int card)
{
    return UINT64_C(1) << (16 * (card % 4) + card / 4);
}

/* The card of the lowest set bit. There must be one. */
PD_INLINE uint8_t lowest_card(uint64_t set)
{
    const int place = pd_lowest(set);
    return (uint8_t)(4 * (place % 16) + place / 16);
}

PD_INLINE unsigned ranks_in_suit(uint64_t set, int suit)
{
    return (unsigned)(set >> 16 * suit & 0x1FFF);
}

/* As a double, since the ways to choose 9 of 54 cards are past a size_t of 32 bits. */
PD_INLINE double ways_to_choose(int n, int k)
{
    /* After each step this is a binomial coefficient, so every division is exact. */
    double ways = 1;
    for (int i = 0; i < k; i++)
        ways = ways * (n - i) / (i + 1);
    return ways;
}

#endif
