/* Scoring many hands, a block at a time. None of this needs the GIL. */
#ifndef POKERDAT_BATCH_H
#define POKERDAT_BATCH_H

#include "pokerdat.h"

#if defined(__x86_64__) && defined(__GNUC__)
#define PD_WITH_AVX2 1
#else
#define PD_WITH_AVX2 0
#endif

/* Return function(size, ...) with the size as a constant, so that loops over cards unroll. */
#define PD_RETURN_BY_SIZE(size, function, ...) \
    switch (size) { \
    case 1: return function(1, __VA_ARGS__); \
    case 2: return function(2, __VA_ARGS__); \
    case 3: return function(3, __VA_ARGS__); \
    case 4: return function(4, __VA_ARGS__); \
    case 5: return function(5, __VA_ARGS__); \
    case 6: return function(6, __VA_ARGS__); \
    default: return function(7, __VA_ARGS__); \
    }

enum {
    PD_BLOCK = 1024, /* hands in a block: its work arrays stay in the L1 cache */
    PD_VECTOR = 32,  /* hands in a step of the AVX2 kernel */
    PD_OVERREAD = 16 /* the AVX2 kernel may read this far past a block */
};

/* A two-dimensional array of integers of any width, byte order and strides. */
typedef struct {
    const char *data;
    ptrdiff_t rows, row_stride, card_stride;
    int size, item_bytes, big_endian;
} pd_hands;

/* Return the first illegal row, or -1 once every row is scored. */
ptrdiff_t pd_score_rows(const pd_tables *t, int avx2, const pd_hands *hands, uint16_t *out);

ptrdiff_t pd_score_omaha_rows(const pd_tables *t, int avx2, const pd_hands *holes,
                              const pd_hands *boards, uint16_t *out);

/* Score 4 to 6 hole cards on 3 to 5, a byte for each. Return the first illegal row, or -1. */
int pd_omaha_block(const pd_tables *t, const uint8_t *holes, int held, const uint8_t *boards,
                   int shown, int rows, uint16_t *out);

int pd_has_avx2(void);

#if PD_WITH_AVX2
/* Score a multiple of PD_VECTOR hands, at most PD_BLOCK. Return 0 if any is illegal. */
int pd_avx2_block(const pd_tables *t, const uint8_t *cards, int size, int rows, uint16_t *out);

/* Turn a multiple of 32 integers into bytes, so that what was no card stays none. */
void pd_avx2_narrow(const char *items, int item_bytes, int count, uint8_t *cards);
#endif

#endif
