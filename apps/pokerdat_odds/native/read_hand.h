#ifndef ODDS_READ_HAND_H
#define ODDS_READ_HAND_H

#include "fields.h"

/* Call once, as the module is imported. Return 0 with an exception set. */
int prepare_read_hand(void);

/* Read text, or a list or tuple of integers and text, into at most `capacity` cards, which may yet be
 * illegal. Return their number, or -1 for any other form. It raises nothing. */
int read_hand(PyObject *hand, uint8_t *cards, int capacity);

enum { MAX_SEATS = 64 };

typedef struct {
    int seats, size;
    uint64_t seated; /* a bit for each hand that is not None */
    uint8_t cards[MAX_SEATS][9];
} hand_rows;

/* The same for a list or an array of hands. Return whether all are plain, and of one size. */
int read_hands(PyObject *object, hand_rows *hands);

#endif
