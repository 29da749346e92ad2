#include "arrays.h"

#include <string.h>

/* Rows that are evenly spaced. */
typedef struct {
    const char *items;
    ptrdiff_t stride;
    int rows;
} run;

void pd_add_axis(pd_array *array, ptrdiff_t length, ptrdiff_t stride)
{
    if (array->axis_count > 0) {
        const int outer = array->axis_count - 1;
        if (length == 1)
            return;
        if (array->axes[outer].length == 1 || array->axes[outer].stride == length * stride) {
            array->axes[outer].length *= length;
            array->axes[outer].stride = stride;
            return;
        }
    }
    array->axes[array->axis_count].length = length;
    array->axes[array->axis_count].stride = stride;
    array->axis_count++;
}

ptrdiff_t pd_count_rows(const pd_array *array)
{
    ptrdiff_t rows = 1;
    for (int axis = 0; axis < array->axis_count; axis++)
        rows *= array->axes[axis].length;
    return rows;
}

/* From the given row, as far as the last axis goes, or `most` rows. */
static run run_at(const pd_array *array, ptrdiff_t row, int most)
{
    const int last = array->axis_count - 1;
    const ptrdiff_t left = array->axes[last].length - row % array->axes[last].length;
    ptrdiff_t offset = 0;
    for (int axis = last; axis >= 0; axis--) {
        offset += row % array->axes[axis].length * array->axes[axis].stride;
        row /= array->axes[axis].length;
    }
    return (run){array->data + offset, array->axes[last].stride, left < most ? (int)left : most};
}

static int has_close_items(const pd_array *array)
{
    return !array->is_big_endian && (array->size == 1 || array->item_stride == array->item_bytes);
}

static int is_packed(const pd_array *array, ptrdiff_t row_stride)
{
    return has_close_items(array) && row_stride == array->size * array->item_bytes;
}

const uint8_t *pd_plain_rows(const pd_array *array, ptrdiff_t first)
{
    if (array->axis_count > 1 || array->item_bytes > 1 || !is_packed(array, array->axes[0].stride))
        return NULL;
    return (const uint8_t *)array->data + first * array->size;
}

/* A card has only its lowest byte set, whatever its type's sign. */
PD_INLINE void copy_items(int item_bytes, int marks_padding, const pd_array *array, run from,
                          pd_block to)
{
    const int shift = array->is_big_endian ? 8 * (item_bytes - 1) : 0;
    const uint64_t card_bits = UINT64_C(0x3F) << shift;
    const uint64_t padding = array->padding;
    const uint8_t mark = array->has_padding ? PD_PADDING : PD_NO_CARD;
    /* A column at a time, so that the inner loop is long whatever the size of a row. */
    for (int column = 0; column < array->size; column++) {
        const char *items = from.items + column * array->item_stride;
        uint8_t *cards = to.cards + column;
        PD_UNROLLED for (ptrdiff_t row = 0; row < from.rows; row++) {
            uint64_t item = 0;
            memcpy(&item, items + row * from.stride, (size_t)item_bytes);
            uint8_t card = item & ~card_bits ? PD_NO_CARD : (uint8_t)(item >> shift);
            if (marks_padding)
                card = item == padding ? mark : card;
            else if (item_bytes == 1)
                card = (uint8_t)item;
            cards[row * to.stride] = card;
        }
    }
}

PD_INLINE void copy_any_items(int marks_padding, const pd_array *array, run from, pd_block to)
{
    switch (array->item_bytes) {
    case 1: copy_items(1, marks_padding, array, from, to); break;
    case 2: copy_items(2, marks_padding, array, from, to); break;
    case 4: copy_items(4, marks_padding, array, from, to); break;
    default: copy_items(8, marks_padding, array, from, to);
    }
}

/* The result is only there because PD_RETURN_BY_SIZE needs one. */
PD_INLINE int copy_bytes(int size, run from, pd_block to)
{
    PD_UNROLLED for (ptrdiff_t row = 0; row < from.rows; row++)
        memcpy(to.cards + row * to.stride, from.items + row * from.stride, (size_t)size);
    return from.rows;
}

static int copy_short_rows(int size, run from, pd_block to)
{
    PD_RETURN_BY_SIZE(size, copy_bytes, from, to)
}

/* Rows of a hand or part of one: 1 to PD_MAX_CARDS items. */
static void copy_run(const pd_kernel *kernel, const pd_array *array, run from, pd_block to)
{
    const int size = array->size;
    const int is_end_to_end = to.stride == size;
    if (array->item_bytes == 1 && has_close_items(array)) {
        if (is_end_to_end && from.stride == size)
            memcpy(to.cards, from.items, (size_t)(from.rows * size));
        else
            copy_short_rows(size, from, to);
        return;
    }
    if (array->item_bytes > 1 && kernel->narrow && is_packed(array, from.stride)) {
        const int whole = from.rows - from.rows % kernel->step;
        uint8_t narrowed[PD_BLOCK * PD_MAX_CARDS];
        kernel->narrow(from.items, array->item_bytes, whole * size,
                       is_end_to_end ? to.cards : narrowed);
        if (!is_end_to_end)
            copy_short_rows(size, (run){(const char *)narrowed, size, whole}, to);
        from.items += whole * from.stride;
        from.rows -= whole;
        to.cards += whole * to.stride;
    }
    copy_any_items(0, array, from, to);
}

void pd_copy_rows(const pd_kernel *kernel, const pd_array *array, ptrdiff_t first, int rows,
                  pd_block to)
{
    for (int done = 0; done < rows && array->size > 0;) {
        const run from = run_at(array, first + done, rows - done);
        copy_run(kernel, array, from, (pd_block){to.cards + done * to.stride, to.stride});
        done += from.rows;
    }
}

void pd_copy_padded_rows(const pd_array *array, ptrdiff_t first, int rows, pd_block to)
{
    for (int done = 0; done < rows && array->size > 0;) {
        const run from = run_at(array, first + done, rows - done);
        const pd_block rest = {to.cards + done * to.stride, to.stride};
        copy_any_items(1, array, from, rest);
        done += from.rows;
    }
}
