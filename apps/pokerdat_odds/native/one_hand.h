/* Read one hand from the usual forms of Python object. Nothing here raises: whatever is not read
 * goes to Python, which accepts it or words the error. */
#ifndef ODDS_ONE_HAND_H
#define ODDS_ONE_HAND_H

#include "numpy_api.h"

/* Return whether it is just `size` cards, which may yet be illegal. A subclass of NumPy's array
 * is not read, since it may mask some of its items. */
int read_one_hand(PyObject *hand, const numpy_api *numpy, uint8_t *cards, size_t size);

#endif
