/* One hand's number, or its values in a table, for a call from Python or from a compiled loop. */
#ifndef ODDS_LOOKUP_H
#define ODDS_LOOKUP_H

#include "numpy_api.h"
#include "unindex.h"

/* Once it is made, only `answers_python` changes. */
typedef struct {
    PyObject_HEAD
    const pd_hand_index *index;
    /* A row of integers for each number of the index. Without a table, `values.obj` is NULL. */
    Py_buffer values;
    size_t columns, row_bytes;
    size_t column; /* the one that a compiled loop is given */
    int is_signed;
    double scale; /* what Python's results are divided by; 0 leaves them as integers */

    int answers_python; /* if not, as without NumPy's API, such a call goes to `otherwise` */
    numpy_api numpy;
    PyObject *dtype; /* of Python's results */
    PyObject *configured; /* owns `index` */
    PyObject *otherwise; /* takes any call but that with one legal hand */
    PyObject *reduced; /* what `__reduce__` returns */
} Lookup;

#endif
