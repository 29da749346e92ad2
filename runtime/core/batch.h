/* Scoring many hands. Each function does the rows from `first` up to `end`, writes their results
 * to the same rows of `out`, and returns the first illegal row, or -1. */
#ifndef POKERDAT_BATCH_H
#define POKERDAT_BATCH_H

#include "arrays.h"

enum { PD_COMBOS = 1326, PD_MAX_PADDED_SIZE = 64 };

typedef struct {
    ptrdiff_t first, end;
    uint16_t *out;
} pd_share;

/* A hand is a row of `cards` with the same row of `board`, whose rows may be empty. */
typedef struct {
    pd_array cards, board;
    int is_padded;
} pd_hands;

/* Whether the scorer takes rows of these sizes. Nothing else may be scored. */
int pd_takes_hands(const pd_scorer *scorer, const pd_hands *hands);
ptrdiff_t pd_score_hands(const pd_scorer *scorer, const pd_hands *hands, pd_share share);

/* In a mask, each card is the bit of its number. They need not be aligned. */
ptrdiff_t pd_score_masks(const pd_scorer *scorer, const char *masks, pd_share share);

/* A row of `out` has a score for each two cards hi > lo, at hi * (hi - 1) / 2 + lo. It is 0 where
 * one is on the board, or not in the deck. The scorer must take a board with two cards more. */
ptrdiff_t pd_score_boards(const pd_scorer *scorer, const pd_array *boards, pd_share share);

/* The rows of the block that begins at `start`. */
PD_INLINE int pd_block_rows(ptrdiff_t start, pd_share share, int most)
{
    return share.end - start < most ? (int)(share.end - start) : most;
}

#endif
