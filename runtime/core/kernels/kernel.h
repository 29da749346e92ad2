/* A kernel scores blocks of hands with one set of instructions. */
#ifndef POKERDAT_KERNEL_H
#define POKERDAT_KERNEL_H

#include "scorer.h"

enum {
    PD_BLOCK = 1024, /* hands in a block: its work arrays stay in the L1 cache */
    PD_OVERREAD = 16 /* a kernel may read this many bytes past a block */
};

/* Score `rows` hands of a size that is present: a multiple of the step, and at most PD_BLOCK.
 * Return 0 if any is illegal, or the scorer is not prepared; pd_score_hand then decides.
 * Another thread may change the hands meanwhile, and that must never lead a look-up out of its
 * section. */
typedef int pd_block_scorer(const pd_scorer *scorer, const uint8_t *hands, int size, int rows,
                            uint16_t *out);

struct pd_kernel {
    const char *name;
    unsigned needs; /* features of the processor */
    int step;
    int sorts; /* whether it sorts each hand, and so reads `by_ranks` */
    /* By layout, for hands of a byte a card. Without one, pd_score_hand does the work. */
    pd_block_scorer *score_cards[PD_LAYOUTS];
    /* For the hash layout and hands of eight bytes. A mask of another size counts as illegal. */
    pd_block_scorer *score_masks;
    /* Turn a multiple of `step` integers into bytes, so that what was no card stays none. */
    void (*narrow)(const char *items, int item_bytes, int count, uint8_t *cards);
};

extern const pd_kernel pd_avx2_kernel, pd_sse4_kernel, pd_neon_kernel, pd_simd128_kernel;
extern const pd_kernel pd_portable_kernel;

/* The kernels that can run with these features, the fastest first; NULL past the last. */
const pd_kernel *pd_usable_kernel(unsigned features, int place);

/* The score of a hand that is known to have a flush, by one look-up for each card. */
PD_INLINE uint16_t pd_known_flush_score(const pd_scorer *scorer, const uint8_t *cards, int size)
{
    const uint64_t lanes = UINT64_C(0x0001000100010001);
    uint64_t sum = 0;
    PD_UNROLLED for (int i = 0; i < size; i++)
        sum += scorer->counted_bits[cards[i]];
    /* Each suit's count starts at 8 less the flush size, so a flush reaches 8. The shift moves that
     * bit to the top of the suit's 16-bit lane. */
    const uint64_t bias = (uint64_t)(8 - scorer->tables.flush_size) * lanes;
    const uint64_t counts = (sum >> 13 & 7 * lanes) + bias;
    return pd_flush_score(&scorer->tables.sizes[size], counts << 12, sum);
}

/* As pd_key. */
PD_INLINE uint64_t pd_mask_key(const pd_scorer *scorer, uint64_t mask)
{
    uint64_t key = scorer->tables.empty_key;
    PD_UNROLLED for (int place = 0; place < PD_MASK_BYTES; place++)
        key += scorer->mask_keys[place][mask >> 8 * place & 0xFF];
    return key;
}

/* As pd_hash_score, for a mask of at most as many cards as `s` is for. */
PD_INLINE uint16_t pd_mask_score(const pd_size *s, uint64_t key, uint64_t mask)
{
    const uint64_t flush = key & PD_FLUSH_BITS;
    if (!flush)
        return pd_rank_score(s, key);
    return s->flushes[pd_ranks_in_suit(mask, pd_lowest(flush) / 16)];
}

#endif
