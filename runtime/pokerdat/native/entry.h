/* What compiled loops call: a function of one hand, which lies in an array of any integers. */
#ifndef POKERDAT_ENTRY_H
#define POKERDAT_ENTRY_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <string.h>

#include "pokerdat.h"

/* The hand's value, or -1 if it is illegal. `stride` is in bytes. It needs no GIL. */
typedef int64_t entry_function(const void *context, const char *items, ptrdiff_t count,
                               ptrdiff_t stride, ptrdiff_t item_bytes);

/* For Python: the addresses of a function and its context. They last as long as their owner. */
static inline PyObject *addresses_of_entry(entry_function *function, const void *context)
{
    return Py_BuildValue("KK", (unsigned long long)(uintptr_t)function,
                         (unsigned long long)(uintptr_t)context);
}

/* An unsigned integer of 1, 2, 4 or 8 bytes, at any address. */
PD_INLINE uint64_t read_unsigned(const char *item, ptrdiff_t item_bytes)
{
    uint16_t narrow;
    uint32_t middling;
    uint64_t wide;
    switch (item_bytes) {
    case 1: return (uint8_t)*item;
    case 2: memcpy(&narrow, item, sizeof narrow); return narrow;
    case 4: memcpy(&middling, item, sizeof middling); return middling;
    default: memcpy(&wide, item, sizeof wide); return wide;
    }
}

/* Copy integers into bytes, and return whether all fit. Signs need no care: a negative number
 * either does not fit or is a byte from 128 up, which is not a card. */
PD_INLINE int copy_cards(const char *items, ptrdiff_t count, ptrdiff_t stride, ptrdiff_t item_bytes,
                         uint8_t *cards)
{
    uint64_t seen = 0;
    for (ptrdiff_t i = 0; i < count; i++) {
        const uint64_t card = read_unsigned(items + i * stride, item_bytes);
        seen |= card;
        cards[i] = (uint8_t)card;
    }
    return seen <= UINT8_MAX;
}

#endif
