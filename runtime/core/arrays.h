/* Arrays of cards as callers hold them, and blocks of bytes as kernels take them. */
#ifndef POKERDAT_ARRAYS_H
#define POKERDAT_ARRAYS_H

#include "kernels/kernel.h"

enum { PD_MAX_AXES = 64, PD_PADDING = 62, PD_NO_CARD = 63 };

/* Rows of integers of any width, byte order and strides. The rows lie along one or more axes, and
 * are numbered with the last axis changing fastest. */
typedef struct {
    const char *data;
    int size; /* items in a row */
    int item_bytes, is_big_endian;
    ptrdiff_t item_stride;
    int has_padding;
    uint64_t padding; /* as it lies in memory; without padding, the bits of anything but a card */
    int axis_count;
    struct {
        ptrdiff_t length, stride;
    } axes[PD_MAX_AXES];
} pd_array;

/* Add an innermost axis. If it is contiguous with the one before, the two are merged. */
void pd_add_axis(pd_array *array, ptrdiff_t length, ptrdiff_t stride);

ptrdiff_t pd_count_rows(const pd_array *array);

/* The given row, if it and all after it lie end to end as bytes; or else NULL. */
const uint8_t *pd_plain_rows(const pd_array *array, ptrdiff_t first);

/* Where rows are copied to: a byte for each item, and each row `stride` after the last. */
typedef struct {
    uint8_t *cards;
    int stride;
} pd_block;

/* Copy some rows into bytes. An item that is not a card, padding included, becomes some byte that is
 * no card. */
void pd_copy_rows(const pd_kernel *kernel, const pd_array *array, ptrdiff_t first, int rows,
                  pd_block to);

/* The same, but padding becomes PD_PADDING, and all else that is not a card PD_NO_CARD. */
void pd_copy_padded_rows(const pd_array *array, ptrdiff_t first, int rows, pd_block to);

#endif
