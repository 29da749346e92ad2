/* The inner loops of card buckets. All is in integers, so every machine gets the same result. */
#ifndef ODDS_CLUSTERS_H
#define ODDS_CLUSTERS_H

#include "equity/sets.h"

enum { BINS = 50, GROUPS = 8, FULL_SHARE = 255, MAX_STEPS = 52 };

typedef enum {
    HISTOGRAMS, /* A point is BINS bytes, and the distance is L1. */
    SHARES,     /* A point is GROUPS bytes, and the distance is squared Euclidean. */
    SEQUENCES   /* A point is `steps` 16-bit indices of histograms, whose distances are summed. */
} point_kind;

typedef struct {
    point_kind kind;
    size_t steps;              /* of a sequence; at most MAX_STEPS */
    const uint8_t *histograms; /* one for every index in a sequence */
} point_space;

typedef struct {
    const void *items;
    size_t count;
} point_list;

/* For each point, the first of the nearest centres and the distance to it. There must be 1 to
 * 65,536 centres. Return 0 for lack of memory. */
int find_nearest(point_space space, point_list points, point_list centres, uint16_t *numbers,
                 uint32_t *distances);

/* For one board's COMBOS scores, of which 0 marks a combo that cannot be dealt. `groups` has a
 * number under GROUPS for each combo. For each other combo, write GROUPS shares, and its points:
 * 2 for each hand that it beats, and 1 for each that it ties. */
void weigh_against_groups(const uint16_t *scores, const uint8_t *groups, uint8_t *shares,
                          uint16_t *points);

#endif
