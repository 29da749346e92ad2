/* Omaha tables: exactly two hole cards play with exactly three of the board. */
#ifndef POKERDAT_OMAHA_H
#define POKERDAT_OMAHA_H

#include "scorer.h"

enum { PD_MOST_HELD = 6, PD_MOST_SHOWN = 5 };

PD_INLINE int pd_omaha_takes(const pd_scorer *scorer, ptrdiff_t held, ptrdiff_t shown)
{
    const int is_omaha = scorer->tables.layout == PD_OMAHA;
    return is_omaha && held >= 4 && held <= PD_MOST_HELD && shown >= 3 && shown <= PD_MOST_SHOWN;
}

/* Score at most PD_BLOCK hands of sizes that it takes. The cards must be the caller's own copy.
 * Return the first illegal row, or -1. */
int pd_omaha_block(const pd_scorer *scorer, const uint8_t *holes, int held, const uint8_t *boards,
                   int shown, int rows, uint16_t *out);

#endif
