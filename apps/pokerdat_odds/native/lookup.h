/* One hand's number, or its values in a table, for a call from Python or from a compiled loop. */
#ifndef ODDS_LOOKUP_H
#define ODDS_LOOKUP_H

#include "numpy_api.h"
#include "unindex.h"

/* Nothing changes it once it is made. */
typedef struct {
    PyObject_HEAD
    const pd_hand_index *index;
    /* A row of integers for each number of the index. Without a table, `values.obj` is NULL. */
    Py_buffer values;
    size_t columns, row_bytes;
    size_t column; /* the one that a compiled loop is given */
    int is_signed;
    double scale; /* what Python's results are divided by; 0 leaves them as integers */

    int has_numpy_api; /* without it, every call from Python goes to `otherwise` */
    numpy_api numpy;
    PyObject *dtype; /* of Python's results */
    PyObject *configured; /* owns `index` */
    PyObject *otherwise; /* takes any call but that with one legal hand */
    PyObject *reduced; /* what `__reduce__` returns */
} Lookup;

#endif
