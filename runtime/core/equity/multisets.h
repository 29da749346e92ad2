/* Multisets of up to five ranks: a number for each, and those that a set of cards can make. */
#ifndef POKERDAT_MULTISETS_H
#define POKERDAT_MULTISETS_H

#include "sets.h"

/* How many multisets there are of these sizes. */
enum { TWO_RANKS = 91, FIVE_RANKS = 6188, UP_TO_FOUR_RANKS = 2380, UP_TO_FIVE_RANKS = 8568 };
enum { FIVE_DISTINCT_RANKS = 1287 };

/* The index of each multiset with one more rank added. The empty multiset is 0. */
typedef struct {
    uint16_t with_rank[UP_TO_FOUR_RANKS][13];
} multiset_numbers;

typedef struct {
    union {
        uint8_t clubs[8]; /* the ranks, as cards of the first suit; then zeros */
        uint64_t packed;
    };
    uint32_t number;
    uint32_t ways; /* the number of ways to choose cards with these ranks */
} multiset;

void pd_number_multisets(multiset_numbers *numbers);

/* List the multisets of `size` cards from a set, and return the end of the list. The item at the
 * end may be written to as well. */
multiset *pd_list_multisets(const multiset_numbers *numbers, uint64_t set, int size, multiset *out);

#endif
