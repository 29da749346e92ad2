/* A scorer: one layout of a table, or an Omaha table, proved safe and ready for a kernel.
 *
 * The core has no Python and no global state. Only pd_prepare_batches changes an open scorer, so
 * any number of threads may share it.
 */
#ifndef POKERDAT_SCORER_H
#define POKERDAT_SCORER_H

#include "compiler.h"

enum { PD_RANKS = 13, PD_DECK = 52, PD_ALL_RANKS = 0x1FFF, PD_MASK_BYTES = 7 };

typedef struct pd_kernel pd_kernel;

typedef struct {
    pd_tables tables;
    const pd_kernel *kernel;
    uint64_t deck; /* a mask: bit 4 * rank + suit for each card */
    /* For the hash layout: the key of the cards in each byte of a mask. */
    uint64_t mask_keys[PD_MASK_BYTES][256];
    /* As card_bits, with a count of the suit's cards in the top three bits of each lane. */
    uint64_t counted_bits[256];
    /* For byte shuffles, by rank r and the number k of cards up to it: C(k + r, r + 1), as its low
     * and its high byte. */
    uint8_t count_terms[PD_RANKS - 1][2][16];
    size_t owned_count;
    void *owned[PD_MAX_CARDS * PD_MAX_CARDS];
} pd_scorer;

/* An array of unsigned integers that the caller has unpacked. */
typedef struct {
    const void *items;
    size_t count, item_bytes;
} pd_section;

/* What a table says of itself. None of it is trusted. */
typedef struct {
    const char *layout; /* a layout's name, or "omaha" */
    unsigned sizes;     /* bit n is set if hands of n cards are scored */
    int rank_mask, flush_size, top_score;
    /* Fill in a section and return 1, or return 0. Its items must last until the next call. */
    int (*find_section)(void *context, const char *name, pd_section *section);
    void *context;
} pd_source;

typedef struct {
    int is_out_of_memory;
    char cause[128];
} pd_fault;

/* Copy the sections, and prove that no look-up can leave them. Return NULL after a fault. */
pd_scorer *pd_open(const pd_source *source, const pd_kernel *kernel, pd_fault *fault);
void pd_close(pd_scorer *scorer);

/* Derive what the vector kernels need, which would slow the opening for those who score no batch.
 * Without it batches are right, and slow. No batch may run meanwhile; single hands may. */
void pd_prepare_batches(pd_scorer *scorer);

PD_INLINE int pd_takes(const pd_scorer *scorer, ptrdiff_t count)
{
    return count >= 1 && count <= PD_MAX_CARDS && scorer->tables.sizes[count].present;
}

PD_INLINE int pd_score_of_size(int size, const pd_tables *t, const uint8_t *cards)
{
    return pd_score(t, cards, size);
}

/* The score of a hand of any size, or -1 if it is illegal. The cards must be the caller's own. */
PD_INLINE int pd_score_hand(const pd_scorer *scorer, const uint8_t *cards, ptrdiff_t count)
{
    if (!pd_takes(scorer, count))
        return -1;
    PD_RETURN_BY_SIZE(count, pd_score_of_size, &scorer->tables, cards)
}

#endif
