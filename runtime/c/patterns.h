/* The ways to share an index's rounds among the suits. docs/reference/format.md gives their order. */
#ifndef POKERDAT_PATTERNS_H
#define POKERDAT_PATTERNS_H

#include "index/hand_index.h"

typedef struct {
    uint8_t sizes[PD_MAX_ROUNDS];
    size_t count;
} pd_rounds;

/* Return the number of configurations, or some number above PD_MAX_CONFIGURATIONS. Unless
 * `patterns` is NULL, write them there as pd_configure_index takes them. */
size_t pd_list_patterns(const pd_rounds *rounds, int rank_count, uint8_t *patterns);

#endif
