#include "one_hand.h"

#include "entry.h"
#include "text.h"

/* Names of two characters, each with a space after it or none, as in "AdQc 3h4cJh". Return how
 * many, or -1. A zero must follow the text: it is in no name, so nothing is read past it. */
PD_INLINE int read_plain_names(const uint8_t *next, size_t length, uint8_t *cards, int room)
{
    const uint8_t *end = next + length;
    int count = 0;
    while (next < end) {
        const unsigned card = pd_card_named(next);
        if (card == PD_NOT_NAMED || count == room)
            return -1;
        cards[count++] = (uint8_t)card;
        next += 2;
        if (*next == ' ')
            next++;
    }
    return count;
}

/* The first test only saves the call that the stable ABI makes of the second. */
PD_INLINE int is_text(PyObject *object)
{
    return PyUnicode_CheckExact(object) || PyUnicode_Check(object);
}

/* Return how many cards the text names, or 0. */
PD_INLINE size_t read_names(PyObject *text, uint8_t *cards, size_t room)
{
    Py_ssize_t length;
    const uint8_t *bytes = (const uint8_t *)PyUnicode_AsUTF8AndSize(text, &length);
    if (!bytes) {
        PyErr_Clear();
        return 0;
    }
    /* Each reader takes more forms than the one before, and is slower. */
    int count = pd_read_usual_text(bytes, (size_t)length, cards, (int)room);
    if (count < 0)
        count = read_plain_names(bytes, (size_t)length, cards, (int)room);
    if (count < 0)
        count = pd_read_any_text(bytes, (size_t)length, cards, (int)room);
    return count < 0 ? 0 : (size_t)count;
}

/* Return whether it is a card. NumPy's timedelta64 is an integer by type, yet raises when read. */
PD_INLINE int read_integer(PyObject *integer, uint8_t *card)
{
    int overflow;
    const long number = PyLong_AsLongAndOverflow(integer, &overflow);
    if (number < 0 || number >= CARDS) {
        PyErr_Clear();
        return 0;
    }
    *card = (uint8_t)number;
    return 1;
}

/* Return how many cards a part of a hand gives, or 0. */
PD_INLINE size_t read_part(PyObject *part, const numpy_api *numpy, uint8_t *cards, size_t room)
{
    if (is_text(part))
        return read_names(part, cards, room);
    if (!room || PyBool_Check(part))
        return 0;
    const int is_integer = PyLong_Check(part) || PyObject_TypeCheck(part, numpy->integer_type);
    return is_integer && read_integer(part, cards);
}

typedef PyObject *item_getter(PyObject *items, Py_ssize_t place);

/* Text and integers of any type, in any mix. To read one may let go of the list's lock, so each is
 * held, and the length is read anew. */
PD_INLINE int read_parts(PyObject *items, item_getter *item_at, const numpy_api *numpy,
                         uint8_t *cards, size_t size)
{
    size_t count = 0;
    for (Py_ssize_t i = 0; i < Py_SIZE(items); i++) {
        PyObject *part = Py_NewRef(item_at(items, i));
        const size_t given = read_part(part, numpy, cards + count, size - count);
        Py_DECREF(part);
        if (!given)
            return 0;
        count += given;
    }
    return count == size;
}

/* The commonest form, which needs none of that care. */
PD_INLINE int read_plain_numbers(PyObject *items, item_getter *item_at, uint8_t *cards, size_t size)
{
    if ((size_t)Py_SIZE(items) != size)
        return 0;
    for (size_t i = 0; i < size; i++) {
        PyObject *item = item_at(items, (Py_ssize_t)i);
        if (!PyLong_CheckExact(item) || !read_integer(item, &cards[i]))
            return 0;
    }
    return 1;
}

PD_INLINE int read_items(PyObject *items, item_getter *item_at, const numpy_api *numpy,
                         uint8_t *cards, size_t size)
{
    return read_plain_numbers(items, item_at, cards, size) ||
           read_parts(items, item_at, numpy, cards, size);
}

static int read_list(PyObject *list, const numpy_api *numpy, uint8_t *cards, size_t size)
{
    int is_read;
#ifdef Py_GIL_DISABLED
    /* Its items are borrowed, so no other thread may take one out meanwhile. */
    Py_BEGIN_CRITICAL_SECTION(list);
    is_read = read_items(list, PyList_GetItem, numpy, cards, size);
    Py_END_CRITICAL_SECTION();
#else
    is_read = read_items(list, PyList_GetItem, numpy, cards, size);
#endif
    return is_read;
}

static int read_row(PyObject *array, uint8_t *cards, size_t size)
{
    Py_buffer row;
    if (PyObject_GetBuffer(array, &row, PyBUF_RECORDS_RO) < 0) {
        PyErr_Clear();
        return 0;
    }
    /* A letter alone means the machine's own order of bytes. */
    const int has_integers = row.format[0] && !row.format[1] && strchr("BbHhIiLlQq", row.format[0]);
    const int is_hand = has_integers && row.ndim == 1 && (size_t)row.shape[0] == size;
    const int is_read =
        is_hand && copy_cards(row.buf, row.shape[0], row.strides[0], row.itemsize, cards);
    PyBuffer_Release(&row);
    return is_read;
}

int read_one_hand(PyObject *hand, const numpy_api *numpy, uint8_t *cards, size_t size)
{
    if (PyList_CheckExact(hand))
        return read_list(hand, numpy, cards, size);
    if (PyTuple_CheckExact(hand))
        return read_items(hand, PyTuple_GetItem, numpy, cards, size);
    if (Py_TYPE(hand) == numpy->array_type)
        return read_row(hand, cards, size);
    return is_text(hand) && read_names(hand, cards, size) == size;
}
