/* The Python object that owns a copy of one layout's sections. */
#ifndef POKERDAT_TABLES_H
#define POKERDAT_TABLES_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "pokerdat.h"

typedef struct {
    PyObject_HEAD
    pd_tables tables;
    int avx2, initialised, owned_count;
    void *owned[PD_MAX_CARDS * PD_MAX_CARDS];
} Tables;

int tables_init(PyObject *self, PyObject *args, PyObject *keywords);
void tables_dealloc(PyObject *self);

/* Derive what only batches of this size need, once, under the GIL. Return 0 with an exception set. */
int tables_prepare_batch(Tables *self, int size);

#endif
