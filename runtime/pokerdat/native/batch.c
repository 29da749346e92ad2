/* The batch driver and the portable kernel. */
#include "batch.h"

#include <string.h>

int pd_has_avx2(void)
{
#if PD_WITH_AVX2
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("popcnt");
#else
    return 0;
#endif
}

/* The portable blocks return their first illegal row, or -1. */

PD_INLINE int hash_block(int size, const pd_tables *t, const uint8_t *cards, int rows, uint16_t *out)
{
    const pd_size s = t->sizes[size];
    for (ptrdiff_t row = 0; row < rows; row++, cards += size) {
        uint64_t set;
        if (!pd_collect(t, cards, size, &set))
            return (int)row;
        out[row] = pd_hash_score(&s, pd_key(t, cards, size), set);
    }
    return -1;
}

/* A layer at a time, so that the cache misses of many hands overlap. */
PD_INLINE int machine_block(int size, const pd_tables *t, const uint8_t *cards, int rows,
                            uint16_t *out)
{
    const pd_size *s = &t->sizes[size];
    uint32_t cursors[PD_BLOCK], cells[PD_BLOCK]; /* by turns, indexes and the entries there */
    for (ptrdiff_t row = 0; row < rows; row++) {
        uint64_t set;
        if (!pd_collect(t, cards + row * size, size, &set))
            return (int)row;
        cursors[row] = PD_SAME_SUITS;
        cells[row] = pd_machine_index(PD_SAME_SUITS, cards[row * size]);
    }
    for (int depth = 1; depth < size; depth++) {
        for (ptrdiff_t row = 0; row < rows; row++)
            cells[row] = s->layers[depth - 1][cells[row]];
        for (ptrdiff_t row = 0; row < rows; row++) {
            cursors[row] = pd_machine_follow(t, cursors[row], cells[row]);
            cells[row] = pd_machine_index(cursors[row], cards[row * size + depth]);
        }
    }
    for (ptrdiff_t row = 0; row < rows; row++)
        out[row] = s->scores[cells[row]];
    return -1;
}

static int portable_block(const pd_tables *t, const uint8_t *cards, int size, int rows,
                          uint16_t *out)
{
    if (t->layout == PD_HASH)
        PD_RETURN_BY_SIZE(size, hash_block, t, cards, rows, out)
    if (t->layout == PD_MACHINE)
        PD_RETURN_BY_SIZE(size, machine_block, t, cards, rows, out)
    for (ptrdiff_t row = 0; row < rows; row++) {
        int score = pd_score(t, cards + row * size, size);
        if (score < 0)
            return (int)row;
        out[row] = (uint16_t)score;
    }
    return -1;
}

/* A card has only its lowest byte set, whatever its type's sign. Anything else becomes 255. */
PD_INLINE uint8_t *narrow_items(int size, int item_bytes, const pd_hands *h, const char *items,
                                int rows, uint8_t *cards)
{
    const int shift = h->big_endian && item_bytes > 1 ? 8 * (item_bytes - 1) : 0;
    const uint64_t other_bytes = ~(UINT64_C(0xFF) << shift);
    const ptrdiff_t row_stride = h->row_stride, card_stride = h->card_stride;
    for (ptrdiff_t row = 0; row < rows; row++)
        for (int column = 0; column < size; column++) {
            uint64_t item = 0;
            memcpy(&item, items + row * row_stride + column * card_stride, (size_t)item_bytes);
            cards[row * size + column] = item & other_bytes ? 255 : (uint8_t)(item >> shift);
        }
    return cards;
}

static int is_packed(const pd_hands *h)
{
    return !h->big_endian && h->card_stride == h->item_bytes &&
           h->row_stride == h->size * h->item_bytes;
}

/* Copy a block of hands into `cards`, a byte for each, and return `cards`. */
static const uint8_t *narrow(const pd_hands *h, int avx2, const char *items, int rows,
                             uint8_t *cards)
{
    if (is_packed(h) && h->item_bytes == 1)
        return memcpy(cards, items, (size_t)(rows * h->size));
#if PD_WITH_AVX2
    if (is_packed(h) && avx2 && rows % PD_VECTOR == 0) {
        pd_avx2_narrow(items, h->item_bytes, rows * h->size, cards);
        return cards;
    }
#else
    (void)avx2;
#endif
    if (h->item_bytes == 1)
        PD_RETURN_BY_SIZE(h->size, narrow_items, 1, h, items, rows, cards)
    if (h->item_bytes == 2)
        PD_RETURN_BY_SIZE(h->size, narrow_items, 2, h, items, rows, cards)
    if (h->item_bytes == 4)
        PD_RETURN_BY_SIZE(h->size, narrow_items, 4, h, items, rows, cards)
    PD_RETURN_BY_SIZE(h->size, narrow_items, 8, h, items, rows, cards)
}

ptrdiff_t pd_score_rows(const pd_tables *t, int avx2, const pd_hands *hands, uint16_t *out)
{
    uint8_t copy[PD_BLOCK * PD_MAX_CARDS + PD_OVERREAD] = {0};
    const int size = hands->size;
    for (ptrdiff_t start = 0; start < hands->rows; start += PD_BLOCK) {
        const ptrdiff_t left = hands->rows - start;
        const int rows = left < PD_BLOCK ? (int)left : PD_BLOCK;
        const char *items = hands->data + start * hands->row_stride;
        /* Only the AVX2 kernel may read in place: it is safe even if the cards change under it. */
        const int vectors = avx2 && t->layout != PD_PRIME;
        const int in_place =
            vectors && is_packed(hands) && hands->item_bytes == 1 && left >= rows + PD_OVERREAD;
        const uint8_t *cards =
            in_place ? (const uint8_t *)items : narrow(hands, avx2, items, rows, copy);
        int done = 0;
#if PD_WITH_AVX2
        const int whole = rows - rows % PD_VECTOR;
        if (vectors && pd_avx2_block(t, cards, size, whole, out + start))
            done = whole;
#endif
        if (done == rows)
            continue;
        /* What AVX2 left: the last few hands, or a block in which to find the illegal one. */
        if (in_place)
            cards = narrow(hands, avx2, items, rows, copy);
        int illegal = portable_block(t, cards + done * size, size, rows - done, out + start + done);
        if (illegal >= 0)
            return start + done + illegal;
    }
    return -1;
}

PD_INLINE int omaha_block(int held, int shown, const pd_tables *t, const uint8_t *holes,
                          const uint8_t *boards, int rows, uint16_t *out)
{
    /* Rows are found first, so that they can be fetched ahead. */
    const uint16_t *found[PD_BLOCK];
    for (ptrdiff_t row = 0; row < rows; row++) {
        uint64_t ours, shared;
        if (!pd_collect(t, holes + row * held, held, &ours) ||
            !pd_collect(t, boards + row * shown, shown, &shared) || ours & shared)
            return (int)row;
        found[row] = pd_omaha_row(t, boards + row * shown, shown);
    }
    for (ptrdiff_t row = 0; row < rows; row++) {
#ifdef __GNUC__
        for (int column = 0; row + 8 < rows && column < 91; column += 30)
            __builtin_prefetch(found[row + 8] + column);
#endif
        const pd_sum board = pd_sum_up(t, boards + row * shown, shown);
        out[row] = pd_omaha_score(t, found[row], board, holes + row * held, held);
    }
    return -1;
}

int pd_omaha_block(const pd_tables *t, const uint8_t *holes, int held, const uint8_t *boards,
                   int shown, int rows, uint16_t *out)
{
#define OMAHA_BLOCK(size) \
    (shown == 5 ? omaha_block(size, 5, t, holes, boards, rows, out) \
     : shown == 4 ? omaha_block(size, 4, t, holes, boards, rows, out) \
                  : omaha_block(size, 3, t, holes, boards, rows, out))
    return held == 4 ? OMAHA_BLOCK(4) : held == 5 ? OMAHA_BLOCK(5) : OMAHA_BLOCK(6);
}

ptrdiff_t pd_score_omaha_rows(const pd_tables *t, int avx2, const pd_hands *holes,
                              const pd_hands *boards, uint16_t *out)
{
    uint8_t held[PD_BLOCK * PD_MAX_CARDS], shown[PD_BLOCK * PD_MAX_CARDS];
    for (ptrdiff_t start = 0; start < holes->rows; start += PD_BLOCK) {
        const int rows = holes->rows - start < PD_BLOCK ? (int)(holes->rows - start) : PD_BLOCK;
        narrow(holes, avx2, holes->data + start * holes->row_stride, rows, held);
        narrow(boards, avx2, boards->data + start * boards->row_stride, rows, shown);
        int illegal = pd_omaha_block(t, held, holes->size, shown, boards->size, rows, out + start);
        if (illegal >= 0)
            return start + illegal;
    }
    return -1;
}
