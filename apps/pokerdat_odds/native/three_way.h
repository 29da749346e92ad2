/* The orders in which three hold'em hands finish. combos/three_way.py names the orders. */
#ifndef ODDS_THREE_WAY_H
#define ODDS_THREE_WAY_H

#include "equity/multisets.h"

enum { THREE_HOLES = 6, STARTING_HANDS = 169, SETS_OF_THREE = 818805, ORDERS = 13 };

/* An outcome is three digits in base 3, for the first hand against the second, the first against
 * the third, and the second against the third: 0 for a loss, 1 for a tie and 2 for a win. */
enum { OUTCOMES = 27 };

/* An arrangement has a bit for each of those pairs, which is set if the two are out of order. */
enum { ARRANGEMENTS = 8 };

/* Count the boards of each outcome, for hole cards with these ranks. The first row of `counts`
 * ignores flushes. Each further row is the change that the flushes of one suit make, if that suit
 * has the hole cards at the set bits of one of `subsets`. Return 0 if memory ran out. */
int count_outcomes(const pd_tables *t, const multiset_numbers *numbers, const uint8_t *ranks,
                   const uint8_t *subsets, size_t subset_count, int32_t (*counts)[OUTCOMES]);

/* For each starting hand of the first seat, add up its rows of the table over the other seats'
 * hands, times their weights. `weights` has a row for each seat. Return the number of deals. */
uint64_t weigh_orders(const uint32_t *table, const double *weights, double (*sums)[ARRANGEMENTS][ORDERS]);

#endif
