/* The kernel in plain C. */
#include <string.h>

#include "kernel.h"
#include "layouts/multiset.h"

enum { STEP = 16, TAG = 64, HANDS_A_LINE = 8 /* of the cache, at least */ };

PD_INLINE int are_in_deck(const pd_tables *t, const uint8_t *cards, int count)
{
    /* Counted from the deck's first card, one below it wraps round and is too high. */
    const int first_rank = pd_lowest((uint64_t)t->rank_mask);
    const uint8_t first_card = (uint8_t)(4 * first_rank);
    uint8_t highest = 0;
    for (int i = 0; i < count; i++) {
        const uint8_t counted = (uint8_t)(cards[i] - first_card);
        highest = counted > highest ? counted : highest;
    }
    if (highest >= PD_DECK - first_card)
        return 0;
    const int has_gaps = t->rank_mask >> first_rank != PD_ALL_RANKS >> first_rank;
    for (int i = 0; has_gaps && i < count; i++)
        if (t->absent_ranks[cards[i] / 4])
            return 0;
    return 1;
}

/* Copy the cards, and return whether all hands are legal. The loops run over the bytes of all the
 * hands at once, which a compiler can do with whatever vectors it has.
 *
 * Every second hand has TAG added. Two bytes that are less than a hand apart are then equal only if
 * they are the same card of the same hand. */
PD_INLINE int tag_and_check(int size, const pd_tables *t, const uint8_t *cards, int rows,
                            uint8_t *tagged)
{
    const int count = rows * size;
    memcpy(tagged, cards, (size_t)count);
    memset(tagged + count, 0xFF, PD_MAX_CARDS);
    if (!are_in_deck(t, tagged, count))
        return 0;

    uint8_t tags[STEP * PD_MAX_CARDS];
    for (int i = 0; i < STEP * size; i++)
        tags[i] = (uint8_t)(i / size % 2 * TAG);
    for (int start = 0; start < count; start += STEP * size)
        for (int i = 0; i < STEP * size; i++)
            tagged[start + i] |= tags[i];

    uint8_t illegal = 0;
    for (int i = 0; i < count; i++) {
        PD_UNROLLED for (int distance = 1; distance < size; distance++)
            illegal |= tagged[i] == tagged[i + distance] ? 0xFF : 0;
    }
    return !illegal;
}

PD_INLINE int hash_block(int size, const pd_tables *t, const uint8_t *cards, int rows, uint16_t *out)
{
    uint8_t tagged[(PD_BLOCK + 1) * PD_MAX_CARDS];
    if (!tag_and_check(size, t, cards, rows, tagged))
        return 0;
    const pd_size s = t->sizes[size];
    /* Flushes are only listed at first, since a branch on each would be mispredicted. */
    uint16_t flush_rows[PD_BLOCK];
    size_t flushes = 0;
    for (ptrdiff_t start = 0; start < rows; start += HANDS_A_LINE) {
        PD_PREFETCH(cards + start * size, (size_t)(PD_BLOCK * size));
        PD_UNROLLED for (ptrdiff_t i = 0; i < HANDS_A_LINE; i++) {
            const ptrdiff_t row = start + i;
            const uint64_t key = pd_key(t, cards + row * size, size);
            out[row] = pd_rank_score(&s, key);
            flush_rows[flushes] = (uint16_t)row;
            flushes += (key & PD_FLUSH_BITS) != 0;
        }
    }
    for (size_t i = 0; i < flushes; i++) {
        const pd_sum hand = pd_sum_up(t, cards + flush_rows[i] * size, size);
        out[flush_rows[i]] = pd_flush_score(&s, t->empty_key + hand.key, hand.set);
    }
    return 1;
}

/* A layer at a time, so that the cache misses of many hands overlap. */
PD_INLINE int machine_block(int size, const pd_tables *t, const uint8_t *cards, int rows,
                            uint16_t *out)
{
    uint8_t tagged[(PD_BLOCK + 1) * PD_MAX_CARDS];
    if (!tag_and_check(size, t, cards, rows, tagged))
        return 0;
    const pd_size *s = &t->sizes[size];
    uint32_t cursors[PD_BLOCK], cells[PD_BLOCK]; /* by turns, indexes and the entries there */
    for (ptrdiff_t row = 0; row < rows; row++) {
        cursors[row] = PD_SAME_SUITS;
        cells[row] = pd_machine_index(PD_SAME_SUITS, tagged[row * size] % TAG);
    }
    for (int depth = 1; depth < size; depth++) {
        for (ptrdiff_t row = 0; row < rows; row++)
            cells[row] = s->layers[depth - 1][cells[row]];
        for (ptrdiff_t row = 0; row < rows; row++) {
            cursors[row] = pd_machine_follow(t, cursors[row], cells[row]);
            cells[row] = pd_machine_index(cursors[row], tagged[row * size + depth] % TAG);
        }
    }
    for (ptrdiff_t row = 0; row < rows; row++)
        out[row] = s->scores[cells[row]];
    return 1;
}

PD_INLINE int multiset_block(int size, const pd_scorer *scorer, const uint8_t *cards, int rows,
                             uint16_t *out)
{
    for (ptrdiff_t row = 0; row < rows; row++) {
        const uint64_t mask = pd_legal_mask(size, scorer, cards + row * size);
        if (!mask)
            return 0;
        out[row] = pd_multiset_score(&scorer->multiset, mask, size);
    }
    return 1;
}

static int score_hash(const pd_scorer *scorer, const uint8_t *cards, int size, int rows,
                      uint16_t *out)
{
    PD_RETURN_BY_SIZE(size, hash_block, &scorer->tables, cards, rows, out)
}

static int score_machine(const pd_scorer *scorer, const uint8_t *cards, int size, int rows,
                         uint16_t *out)
{
    PD_RETURN_BY_SIZE(size, machine_block, &scorer->tables, cards, rows, out)
}

static int score_multiset(const pd_scorer *scorer, const uint8_t *cards, int size, int rows,
                          uint16_t *out)
{
    PD_RETURN_BY_ANY_SIZE(size, multiset_block, scorer, cards, rows, out)
}

const pd_kernel pd_portable_kernel = {
    .name = "portable",
    .step = STEP,
    .score_cards = {[PD_HASH] = score_hash, [PD_MACHINE] = score_machine,
                    [PD_MULTISET] = score_multiset},
};
