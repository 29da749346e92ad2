/* The binding between Python and the core. It reads only the usual forms of input: whatever it
 * cannot read, or finds illegal, goes to Python, which accepts it or raises the error. */
#ifndef POKERDAT_BINDING_H
#define POKERDAT_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "entry.h"
#include "scorer.h"
#include "text.h"

/* A slot holds a function as a pointer to data. C allows that only by way of an integer. */
#define AS_SLOT(function) ((void *)(uintptr_t)(function))
#define AS_METHOD(function) ((PyCFunction)(void (*)(void))(function))

/* In free-threaded Python, an object is locked to change it, and a list is locked to borrow its
 * items. A thread that waits for one lock releases its others, and encoding text takes a lock. So a
 * list may change while the text of one of its items is read. */
#ifdef Py_GIL_DISABLED
#define BEGIN_LOCKED(object) Py_BEGIN_CRITICAL_SECTION(object);
#define END_LOCKED() Py_END_CRITICAL_SECTION();
#else
#define BEGIN_LOCKED(object) {
#define END_LOCKED() }
#endif

typedef struct {
    PyObject_HEAD
    pd_scorer *core;
    int is_prepared;
} Scorer;

PD_INLINE const pd_scorer *core_of(PyObject *scorer)
{
    return ((Scorer *)scorer)->core;
}

/* These two are set as the module is imported, and never after. */
extern unsigned processor_features;
extern PyObject *scorer_type;

/* The integers 0 to 53. CPython shares these objects and keeps them 32 bytes apart, so an address
 * gives a guess at a card that one comparison confirms. Where the guess fails, a call reads it. */
extern PyObject *card_objects[PD_WHOLE_DECK];

/* Return the card, 255 for an integer that is not a card, or -1 for any other object. */
PD_INLINE int read_number(PyObject *item)
{
    const uintptr_t guess = ((uintptr_t)item - (uintptr_t)card_objects[0]) / 32;
    if (guess < PD_WHOLE_DECK && card_objects[guess] == item)
        return (int)guess;
    if (!PyLong_CheckExact(item))
        return -1;
    int overflow;
    const long card = PyLong_AsLongAndOverflow(item, &overflow);
    return card >= 0 && card < PD_WHOLE_DECK ? (int)card : 255;
}

/* The readers write at most `capacity` cards, and return their number or -1. They raise nothing. */

PD_INLINE int read_text(PyObject *text, uint8_t *cards, int capacity)
{
    Py_ssize_t length;
    const char *bytes = PyUnicode_AsUTF8AndSize(text, &length);
    if (bytes)
        return pd_read_text((const uint8_t *)bytes, (size_t)length, cards, capacity);
    PyErr_Clear();
    return -1;
}

/* Borrow the integers of an array with so many axes, or return 0. Bytes could mean text, and the
 * buffer of a masked array would uncover its items. */
static inline int borrow_integers(PyObject *object, int axes, Py_buffer *array)
{
    if (!PyObject_CheckBuffer(object) || PyBytes_Check(object) || PyByteArray_Check(object))
        return 0;
    if (PyType_GetFlags(Py_TYPE(object)) & Py_TPFLAGS_HEAPTYPE && PyObject_HasAttrString(object, "mask"))
        return 0;
    if (PyObject_GetBuffer(object, array, PyBUF_RECORDS_RO) < 0) {
        PyErr_Clear();
        return 0;
    }
    const char *format = array->format ? array->format : "B";
    const int has_strides = !axes || array->strides;
    if (array->ndim == axes && has_strides && *format && !format[1] && strchr("BbHhIiLlQq", *format))
        return 1;
    PyBuffer_Release(array);
    return 0;
}

/* A row of a NumPy array or, with no axes, a NumPy integer. */
static inline int read_integers(PyObject *object, int axes, uint8_t *cards, int capacity)
{
    Py_buffer array;
    if (!borrow_integers(object, axes, &array))
        return -1;
    const Py_ssize_t count = axes ? array.shape[0] : 1, stride = axes ? array.strides[0] : 0;
    int fits = count <= capacity && copy_cards(array.buf, count, stride, array.itemsize, cards);
    for (Py_ssize_t i = 0; fits && array.format && *array.format == 'b' && i < count; i++)
        fits = cards[i] <= INT8_MAX;
    PyBuffer_Release(&array);
    return fits ? (int)count : -1;
}

/* An item of a sequence that is not a plain integer. The reference keeps it alive if another thread
 * removes it from its list. */
static inline int read_item(PyObject *item, uint8_t *cards, int capacity)
{
    Py_INCREF(item);
    const int count = PyUnicode_CheckExact(item) ? read_text(item, cards, capacity)
                                                 : read_integers(item, 0, cards, capacity);
    Py_DECREF(item);
    return count;
}

/* The same out of line, which keeps the loop over plain integers short. */
int read_name(PyObject *item, uint8_t *cards, int capacity);

PD_INLINE int read_items(PyObject *items, PyObject *(*item_at)(PyObject *, Py_ssize_t),
                         uint8_t *cards, int capacity)
{
    int count = 0;
    for (Py_ssize_t i = 0; i < Py_SIZE(items); i++) {
        PyObject *item = item_at(items, i);
        const int card = read_number(item);
        if (card >= 0 && count < capacity) {
            cards[count++] = (uint8_t)card;
            continue;
        }
        const int named = read_name(item, cards + count, capacity - count);
        if (named < 1)
            return -1;
        count += named;
    }
    return count;
}

PD_INLINE int read_cards(PyObject *hand, uint8_t *cards, int capacity)
{
    if (PyList_CheckExact(hand)) {
        int count;
        BEGIN_LOCKED(hand)
        count = read_items(hand, PyList_GetItem, cards, capacity);
        END_LOCKED()
        return count;
    }
    if (PyUnicode_CheckExact(hand))
        return read_text(hand, cards, capacity);
    if (PyTuple_CheckExact(hand))
        return read_items(hand, PyTuple_GetItem, cards, capacity);
    return read_integers(hand, 1, cards, capacity);
}

PyObject *new_scorer_type(void);
PyObject *new_state_type(void);

/* Methods of Scorer. */
PyObject *score_hands(PyObject *self, PyObject *arguments);
PyObject *score_masks(PyObject *self, PyObject *arguments);
PyObject *score_boards(PyObject *self, PyObject *arguments);
PyObject *score_entry(PyObject *self, PyObject *nothing);

/* Functions of the module. */
PyObject *parse_hands(PyObject *module, PyObject *arguments);
PyObject *open_machine(PyObject *module, PyObject *arguments);
PyObject *score_pieces(PyObject *module, PyObject *const *arguments, Py_ssize_t given);
PyObject *score_piece_rows(PyObject *module, PyObject *arguments);

#endif
