/* Every four-card hand against every other on one board, for the table that ranks Omaha hands.
 *
 * Cards that the board cannot tell apart are of one *kind*, and a hand is its four kinds. */
#ifndef ODDS_OMAHA_POINTS_H
#define ODDS_OMAHA_POINTS_H

#include "equity/sets.h"

enum { MAX_KINDS = 26, MOST_OF_A_KIND = 4, OMAHA_SCORES = 1 << 14 };

typedef struct {
    size_t kinds, count;
    const uint8_t *stock; /* by kind: its cards that are off the board */
    const uint16_t *pair_scores; /* kinds x kinds: the best that two such cards make */
    const uint8_t *hands; /* count x 4, each in ascending order */
} kinds_on_board;

/* For each hand: 2 for each listed hand of other cards that it beats, and 1 for each that it ties;
 * or 0 if the stock cannot make it. Return 0 if there is no memory. */
int count_omaha_points(const kinds_on_board *board, int32_t *points);

#endif
