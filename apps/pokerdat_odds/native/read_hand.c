/* The runtime's reader of cards, compiled into this extension. Its header declares the two names
 * that are defined here, and others that would clash with ours, so no other file includes it. */
#include "binding.h"

#include "read_hand.h"

PyObject *card_objects[PD_WHOLE_DECK];

int read_name(PyObject *item, uint8_t *cards, int capacity)
{
    return read_item(item, cards, capacity);
}

int prepare_read_hand(void)
{
    for (int card = 0; card < PD_WHOLE_DECK; card++)
        if (!(card_objects[card] = PyLong_FromLong(card)))
            return 0;
    return 1;
}

int read_hand(PyObject *hand, uint8_t *cards, int capacity)
{
    return read_cards(hand, cards, capacity);
}

/* A list is copied, since another thread might change it. */
static int read_listed_hands(PyObject *object, hand_rows *hands)
{
    PyObject *items = PySequence_Tuple(object);
    const Py_ssize_t seats = items ? PyTuple_Size(items) : MAX_SEATS + 1;
    int is_plain = seats <= MAX_SEATS;
    hands->seats = (int)seats;
    for (int seat = 0; is_plain && seat < seats; seat++) {
        PyObject *hand = PyTuple_GetItem(items, seat);
        if (hand == Py_None)
            continue;
        const int size = read_hand(hand, hands->cards[seat], PD_MOST_CARDS);
        is_plain = size > 0 && (!hands->seated || size == hands->size);
        hands->size = size;
        hands->seated |= UINT64_C(1) << seat;
    }
    if (!items)
        PyErr_Clear();
    Py_XDECREF(items);
    return is_plain;
}

int read_hands(PyObject *object, hand_rows *hands)
{
    hands->seated = 0;
    hands->size = 0;
    if (PyList_CheckExact(object) || PyTuple_CheckExact(object))
        return read_listed_hands(object, hands);
    Py_buffer array;
    if (!borrow_integers(object, 2, &array))
        return 0;
    int is_plain = array.shape[0] <= MAX_SEATS && array.shape[1] >= 1 && array.shape[1] <= PD_MOST_CARDS;
    hands->seats = (int)array.shape[0];
    hands->size = (int)array.shape[1];
    for (int seat = 0; is_plain && seat < hands->seats; seat++) {
        const char *row = (const char *)array.buf + seat * array.strides[0];
        is_plain = copy_cards(row, hands->size, array.strides[1], array.itemsize, hands->cards[seat]);
        hands->seated |= UINT64_C(1) << seat;
    }
    PyBuffer_Release(&array);
    return is_plain;
}
