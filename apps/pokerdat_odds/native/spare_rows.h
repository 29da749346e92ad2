/* Making an array takes as long as the look-up that fills it. So a row that its caller has dropped
 * is filled again, as `zip` does with its tuple. */
#ifndef ODDS_SPARE_ROWS_H
#define ODDS_SPARE_ROWS_H

#include "numpy_api.h"

/* In `row = lookup(hand)`, the last row is still held while the next is made. */
enum { SPARE_ROWS = 2 };

/* The latest rows that were made, or NULL. The GIL guards them; without one they stay NULL. */
typedef struct {
    PyObject *rows[SPARE_ROWS];
    unsigned oldest;
    int flags; /* of a new row */
} spare_rows;

/* Whether nothing else can reach the row, and its caller has left it as it was made. */
static inline int is_as_new(PyObject *row, int flags, PyObject *dtype, Py_ssize_t length)
{
    const numpy_array *array = (const numpy_array *)row;
    if (Py_REFCNT(row) != 1 || array->weak_references || array->base)
        return 0;
    /* The flags say that it is writable and contiguous, and owns its items. */
    return array->flags == flags && array->dtype == dtype && array->dimensions == 1 &&
           array->shape[0] == length;
}

/* A new reference to a row of `length` items, whose values are undefined. */
static inline PyObject *take_row(spare_rows *spare, const numpy_api *numpy, PyObject *dtype,
                                 Py_ssize_t length)
{
    for (int i = 0; i < SPARE_ROWS; i++)
        if (spare->rows[i] && is_as_new(spare->rows[i], spare->flags, dtype, length))
            return Py_NewRef(spare->rows[i]);
    PyObject *row =
        numpy->new_array(numpy->array_type, Py_NewRef(dtype), 1, &length, NULL, NULL, 0, NULL);
#ifndef Py_GIL_DISABLED
    if (row) {
        PyObject **place = &spare->rows[spare->oldest++ % SPARE_ROWS];
        PyObject *replaced = *place;
        *place = Py_NewRef(row);
        spare->flags = ((const numpy_array *)row)->flags;
        /* Last, since a weak reference's callback may call the look-up again. */
        Py_XDECREF(replaced);
    }
#endif
    return row;
}

static inline void release_rows(spare_rows *spare)
{
    for (int i = 0; i < SPARE_ROWS; i++)
        Py_CLEAR(spare->rows[i]);
}

#endif
