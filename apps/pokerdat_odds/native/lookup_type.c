/* The type whose methods stand in for `HandIndex.index` and `HandTable.lookup`. */
#include "lookup.h"

#include "entry.h"
#include "one_hand.h"

#define AS_SLOT(function) ((void *)(uintptr_t)(function))

static const char *row_of(const Lookup *self, int64_t number)
{
    return (const char *)self->values.buf + (size_t)number * self->row_bytes;
}

/* The bits of a stored integer, widened to 64 as its sign demands. */
PD_INLINE uint64_t widened(const char *item, Py_ssize_t item_bytes, int is_signed)
{
    const uint64_t sign = is_signed ? UINT64_C(1) << (8 * item_bytes - 1) : 0;
    return (read_unsigned(item, item_bytes) ^ sign) - sign;
}

/* With `item_bytes` as a constant, the loop has no choice to make. */
PD_INLINE void write_scaled(Py_ssize_t item_bytes, const Lookup *self, const char *row,
                            double *results)
{
    const int is_signed = self->is_signed;
    const int fits_signed = is_signed || item_bytes < 8;
    const double scale = self->scale;
    for (size_t column = 0; column < self->columns; column++) {
        const uint64_t bits = widened(row + column * (size_t)item_bytes, item_bytes, is_signed);
        results[column] = (fits_signed ? (double)(int64_t)bits : (double)bits) / scale;
    }
}

PD_INLINE void write_results(const Lookup *self, const char *row, void *results)
{
    if (self->scale == 0) {
        memcpy(results, row, self->row_bytes);
        return;
    }
    switch (self->values.itemsize) {
    case 1: write_scaled(1, self, row, results); break;
    case 2: write_scaled(2, self, row, results); break;
    case 4: write_scaled(4, self, row, results); break;
    default: write_scaled(8, self, row, results);
    }
}

static PyObject *results_of(const Lookup *self, int64_t number)
{
    if (!self->values.obj)
        return self->numpy.new_scalar(&number, self->dtype, NULL);
    const char *row = row_of(self, number);
    if (self->values.ndim == 1) {
        double result; /* or the bytes of an integer */
        write_results(self, row, &result);
        return self->numpy.new_scalar(&result, self->dtype, NULL);
    }
    /* The row is seldom in the cache, and can be on its way while the array is made. */
    PREFETCH(row);
    /* Always a new one: NumPy would refuse to resize an array that we held to fill again. */
    PyObject *array =
        self->numpy.new_array(self->numpy.array_type, Py_NewRef(self->dtype), self->values.ndim - 1,
                              self->values.shape + 1, NULL, NULL, 0, NULL);
    if (array)
        write_results(self, row, ((numpy_array *)array)->items);
    return array;
}

/* Call a function with the same arguments. The stable ABI has no call that takes them as they are. */
static PyObject *pass_on(PyObject *function, FIELD_PARAMETERS)
{
    PyObject *in_order = PyTuple_New(unnamed), *by_name = PyDict_New();
    int failed = !in_order || !by_name;
    for (Py_ssize_t i = 0; !failed && i < unnamed; i++)
        failed = PyTuple_SetItem(in_order, i, Py_NewRef(values[i])) < 0;
    for (Py_ssize_t i = 0; !failed && names && i < PyTuple_Size(names); i++)
        failed = PyDict_SetItem(by_name, PyTuple_GetItem(names, i), values[unnamed + i]) < 0;
    PyObject *result = failed ? NULL : PyObject_Call(function, in_order, by_name);
    Py_XDECREF(in_order);
    Py_XDECREF(by_name);
    return result;
}

static PyObject *look_up(PyObject *object, FIELD_PARAMETERS)
{
    const Lookup *self = (Lookup *)object;
    uint8_t cards[CARDS];
    if (unnamed == 1 && !names && self->answers_python &&
        read_one_hand(values[0], &self->numpy, cards, self->index->cards)) {
        const int64_t number = pd_index_hand(self->index, cards);
        if (number >= 0)
            return results_of(self, number);
    }
    return pass_on(self->otherwise, values, unnamed, names);
}

static PyObject *pass_all_on(PyObject *self, PyObject *Py_UNUSED(nothing))
{
    ((Lookup *)self)->answers_python = 0;
    return Py_NewRef(Py_None);
}

static int64_t look_up_items(const void *context, const char *items, ptrdiff_t count,
                             ptrdiff_t stride, ptrdiff_t item_bytes)
{
    const Lookup *self = context;
    uint8_t cards[CARDS];
    if ((size_t)count != self->index->cards || !copy_cards(items, count, stride, item_bytes, cards))
        return -1;
    const int64_t number = pd_index_hand(self->index, cards);
    if (number < 0 || !self->values.obj)
        return number;
    const Py_ssize_t stored_bytes = self->values.itemsize;
    const char *stored = row_of(self, number) + self->column * (size_t)stored_bytes;
    return (int64_t)widened(stored, stored_bytes, self->is_signed);
}

static PyObject *entry(PyObject *self, PyObject *Py_UNUSED(nothing))
{
    return addresses_of_entry(look_up_items, self);
}

static PyObject *reduce(PyObject *self, PyObject *Py_UNUSED(nothing))
{
    return Py_NewRef(((Lookup *)self)->reduced);
}

/* What it holds must not lead back to it, since the collector cannot see into it. */
static void destroy(PyObject *object)
{
    Lookup *self = (Lookup *)object;
    PyTypeObject *type = Py_TYPE(object);
    PyBuffer_Release(&self->values);
    Py_XDECREF(self->dtype);
    Py_XDECREF(self->configured);
    Py_XDECREF(self->otherwise);
    Py_XDECREF(self->reduced);
    PyObject_Free(object);
    Py_DECREF(type);
}

#define LOOK_UP_AS(name, summary) \
    {name, (PyCFunction)(void (*)(void))look_up, METH_FASTCALL | METH_KEYWORDS, \
     name "($self, /, cards)\n--\n\n" summary}

static PyMethodDef methods[] = {
    LOOK_UP_AS("index", "The number of one hand, or of each of a batch. See `HandIndex.index`."),
    LOOK_UP_AS("lookup", "The values of one hand, or of each of a batch. See `HandTable.lookup`."),
    {"pass_all_on", pass_all_on, METH_NOARGS, NULL},
    {"entry", entry, METH_NOARGS, NULL},
    {"__reduce__", reduce, METH_NOARGS, NULL},
    {NULL, NULL, 0, NULL},
};

PyObject *new_lookup_type(void)
{
    PyType_Slot slots[] = {{Py_tp_dealloc, AS_SLOT(destroy)}, {Py_tp_methods, methods}, {0, NULL}};
    PyType_Spec spec = {
        .name = "pokerdat_odds._native.Lookup",
        .basicsize = sizeof(Lookup),
        .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
        .slots = slots,
    };
    return PyType_FromSpec(&spec);
}
