/* One hand's number, or its values in a table, for a call from Python or from a compiled loop.
 *
 * A hand that is illegal or in an unusual form is no error here: Python reads it again. */
#include "bindings.h"
#include "entry.h"
#include "read_hand.h"
#include "unindex.h"

#define VALUES_CAPSULE "pokerdat_odds.hand_values"

/* A table's integers, checked against its index. Nothing changes once it is made. */
typedef struct {
    PyObject *configured; /* the capsule that owns `index` */
    const pd_hand_index *index;
    Py_buffer array; /* a row for each number of the index */
    size_t columns;
    size_t column; /* the one that a compiled loop is given */
    int is_signed, is_by_subset;
    double scale;
} hand_values;

static void free_values(hand_values *v)
{
    PyBuffer_Release(&v->array);
    Py_XDECREF(v->configured);
    free(v);
}

static void free_values_capsule(PyObject *capsule)
{
    free_values(PyCapsule_GetPointer(capsule, VALUES_CAPSULE));
}

static void hold_array(fields *f, hand_values *v, PyObject *object)
{
    Py_buffer *array = &v->array;
    if (PyObject_GetBuffer(object, array, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) < 0) {
        PyErr_Clear();
        require(f, 0, "values", "must be a contiguous array");
        return;
    }
    int has_integers = 0;
    for (int type = ITEM_8; type <= ITEM_64; type++)
        has_integers |= has_items(array, (item_type)type);
    const int has_rows = array->ndim >= 1 && (uint64_t)array->shape[0] == v->index->length;
    require(f, has_integers, "values", "must be an aligned array of integers");
    if (!require(f, has_rows && array->len, "values", "must have a row for each number of the index"))
        return;
    v->columns = (size_t)(array->len / array->shape[0] / array->itemsize);
    v->is_signed = strpbrk(array->format, "bhilq") != NULL;
}

PyObject *bind_hold_values(PyObject *Py_UNUSED(module), FIELD_PARAMETERS)
{
    hand_values *v = calloc(1, sizeof *v);
    if (!v)
        return PyErr_NoMemory();
    fields f;
    open_fields(&f, values, unnamed, names);
    v->configured = Py_XNewRef(read_object(&f, "configured"));
    v->index = take_capsule(&f, "configured", v->configured, INDEX_CAPSULE);
    PyObject *array = read_object(&f, "values");
    if (array)
        hold_array(&f, v, array);
    v->column = (size_t)read_whole(&f, "column", 0, v->columns - 1);
    v->scale = (double)read_whole(&f, "scale", 1, UINT64_MAX);
    v->is_by_subset = read_flag(&f, "by_subset");
    if (all_fields_read(&f) && v->is_by_subset) {
        const size_t cards = v->index->cards;
        const int fits = cards <= PD_MAX_SUBSET_CARDS && v->columns == (size_t)1 << cards;
        require(&f, fits, "values", "must have a column for each subset");
    }
    PyObject *held = close_fields(&f) ? PyCapsule_New(v, VALUES_CAPSULE, free_values_capsule) : NULL;
    if (!held)
        free_values(v);
    return held;
}

/* The bits of a stored integer, sign-extended to 64 if the table is signed. */
PD_INLINE uint64_t stored_bits(const hand_values *v, int64_t number, size_t column)
{
    const Py_ssize_t item_bytes = v->array.itemsize;
    const size_t offset = ((size_t)number * v->columns + column) * (size_t)item_bytes;
    const uint64_t sign = v->is_signed ? UINT64_C(1) << (8 * item_bytes - 1) : 0;
    return (read_unsigned((const char *)v->array.buf + offset, item_bytes) ^ sign) - sign;
}

/* A board, which may be None, must start a round, unless there is only one. */
static int64_t number_of(const pd_hand_index *h, PyObject *hand, PyObject *board)
{
    uint8_t cards[CARDS];
    int count = read_hand(hand, cards, CARDS);
    if (board != Py_None && count >= 0) {
        int start = 0;
        for (size_t round = 0; round < h->rounds && start < count; round++)
            start += h->sizes[round];
        const int shown = read_hand(board, cards + count, CARDS - count);
        count = shown >= 0 && (start == count || h->rounds == 1) ? count + shown : -1;
    }
    return count == (int)h->cards ? pd_index_hand(h, cards) : -1;
}

PyObject *bind_index_one(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    if (count != 3)
        return PyErr_Format(PyExc_TypeError, "give an index, a hand and a board");
    const pd_hand_index *h = PyCapsule_GetPointer(arguments[0], INDEX_CAPSULE);
    return h ? PyLong_FromLongLong(number_of(h, arguments[1], arguments[2])) : NULL;
}

PyObject *bind_scale_one(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    if (count != 4)
        return PyErr_Format(PyExc_TypeError, "give a table's values, a hand, a board and an array");
    const hand_values *v = PyCapsule_GetPointer(arguments[0], VALUES_CAPSULE);
    if (!v)
        return NULL;
    const int64_t number = number_of(v->index, arguments[1], arguments[2]);
    if (number < 0)
        return Py_NewRef(Py_False);
    fields f;
    open_fields(&f, NULL, 0, NULL);
    double *row = take_array(&f, "row", arguments[3], PyBUF_WRITABLE, ITEM_DOUBLE, 1, v->columns);
    for (size_t column = 0; !f.failed && column < v->columns; column++) {
        const uint64_t bits = stored_bits(v, number, column);
        row[column] = (v->is_signed ? (double)(int64_t)bits : (double)bits) / v->scale;
    }
    return close_fields(&f) ? Py_NewRef(Py_True) : NULL;
}

static int64_t index_entry(const void *context, const char *items, ptrdiff_t count, ptrdiff_t stride,
                           ptrdiff_t item_bytes)
{
    const pd_hand_index *h = context;
    uint8_t cards[CARDS];
    if ((size_t)count != h->cards || !copy_cards(items, count, stride, item_bytes, cards))
        return -1;
    return pd_index_hand(h, cards);
}

static int64_t values_entry(const void *context, const char *items, ptrdiff_t count,
                            ptrdiff_t stride, ptrdiff_t item_bytes)
{
    const hand_values *v = context;
    const int64_t number = index_entry(v->index, items, count, stride, item_bytes);
    return number < 0 ? -1 : (int64_t)stored_bits(v, number, v->column);
}

static int64_t subset_entry(const void *context, const char *items, ptrdiff_t count,
                            ptrdiff_t stride, ptrdiff_t item_bytes)
{
    const hand_values *v = context;
    uint8_t cards[CARDS] = {0};
    unsigned bits[PD_MAX_SUBSET_CARDS];
    if ((size_t)count != v->index->cards || !copy_cards(items, count, stride, item_bytes, cards))
        return -1;
    const int64_t number = pd_index_with_bits(v->index, cards, bits);
    if (number < 0)
        return -1;
    size_t column = 0;
    for (ptrdiff_t card = 0; card < count; card++)
        column += (v->column >> card & 1) * bits[card];
    return (int64_t)stored_bits(v, number, column);
}

PyObject *bind_entry(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    if (PyCapsule_IsValid(capsule, INDEX_CAPSULE))
        return addresses_of_entry(index_entry, PyCapsule_GetPointer(capsule, INDEX_CAPSULE));
    const hand_values *v = PyCapsule_GetPointer(capsule, VALUES_CAPSULE);
    return v ? addresses_of_entry(v->is_by_subset ? subset_entry : values_entry, v) : NULL;
}
