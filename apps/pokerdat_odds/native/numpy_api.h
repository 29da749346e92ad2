/* The little of NumPy's C API that makes a scalar or a small array. Going through Python would cost
 * more than the look-up whose result they hold.
 *
 * We are not built against NumPy's headers. The API is a table, whose places are fixed for as long
 * as its version is the same.
 */
#ifndef ODDS_NUMPY_API_H
#define ODDS_NUMPY_API_H

#include "bindings.h"

typedef struct {
    PyTypeObject *array_type, *integer_type;
    PyObject *(*new_scalar)(void *item, PyObject *dtype, PyObject *base);
    /* It takes the reference to `dtype`. */
    PyObject *(*new_array)(PyTypeObject *type, PyObject *dtype, int dimensions,
                           const Py_ssize_t *shape, const Py_ssize_t *strides, void *items, int flags,
                           PyObject *base);
    /* Of the allocator that a context uses for arrays. Each returns a new reference, or NULL. */
    PyObject *(*get_allocator)(void);
    PyObject *(*set_allocator)(PyObject *allocator);
} numpy_api;

/* How every array begins. */
typedef struct {
    PyObject_HEAD
    char *items;
} numpy_array;

/* From the capsule `_ARRAY_API`. Return 0 if that is of a version that we do not know. */
static inline int read_numpy_api(PyObject *capsule, numpy_api *api)
{
    enum { VERSION = 0, ARRAY_TYPE = 2, INTEGER_TYPE = 12, SCALAR = 60, NEW_FROM_DESCR = 94 };
    enum { SET_HANDLER = 304, GET_HANDLER = 305 };
    enum { NUMPY_2 = 0x02000000 };
    if (!PyCapsule_IsValid(capsule, NULL))
        return 0;
    void *const *table = PyCapsule_GetPointer(capsule, NULL);
    /* C has no cast from a pointer to data to a pointer to a function. */
    unsigned (*version)(void);
    memcpy(&version, &table[VERSION], sizeof version);
    if (version() != NUMPY_2)
        return 0;
    api->array_type = table[ARRAY_TYPE];
    api->integer_type = table[INTEGER_TYPE];
    memcpy(&api->new_scalar, &table[SCALAR], sizeof api->new_scalar);
    memcpy(&api->new_array, &table[NEW_FROM_DESCR], sizeof api->new_array);
    memcpy(&api->get_allocator, &table[GET_HANDLER], sizeof api->get_allocator);
    memcpy(&api->set_allocator, &table[SET_HANDLER], sizeof api->set_allocator);
    return 1;
}

/* Every new array asks a context variable for its allocator, and Python caches the answer only once
 * the variable has been set. So set it to what it is, which speeds up this context and its copies.
 * Return 0 with an exception set. */
static inline int cache_allocator(const numpy_api *api)
{
    PyObject *allocator = api->get_allocator();
    PyObject *replaced = allocator ? api->set_allocator(allocator) : NULL;
    const int is_set = replaced != NULL;
    Py_XDECREF(replaced);
    Py_XDECREF(allocator);
    return is_set;
}

#endif
