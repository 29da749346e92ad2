/* The look-ups, for the runtime and for any loop that scores hands. docs/format.md has the layouts.
 *
 * Nothing here checks bounds: layouts.py has proved that no index can leave its section.
 */
#ifndef POKERDAT_H
#define POKERDAT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
#define PD_INLINE static inline __attribute__((always_inline))
#else
#define PD_INLINE static inline
#endif

enum { PD_HASH, PD_MACHINE, PD_PRIME }; /* in the order of layouts.LAYOUTS */
enum { PD_MAX_CARDS = 7, PD_SAME_SUITS = 0xE4 /* the suit map 3, 2, 1, 0 */ };

/* A set of cards is four 16-bit lanes, one rank mask for each suit. This bit marks a non-card. */
#define PD_NOT_A_CARD UINT64_C(0x8000)

/* A key sum has four lanes too. The low 11 bits of each add up one key byte, and the high 5 count
 * one suit from a bias that makes a flush reach the top bit. */
#define PD_FLUSH_BITS UINT64_C(0x8000800080008000)

/* The sections for hands of one size. */
typedef struct {
    int present;
    const uint16_t *scores; /* of every layout; the machine's last layer */
    const uint16_t *offsets, *flushes;
    /* Only for AVX2: the hash's scores, where ascending ranks r0, r1, ... have the number
     * C(r0, 1) + C(r1 + 1, 2) + ... Vectors can sort, and this then takes one look-up, not two. */
    const uint16_t *by_ranks;
    uint32_t offset_mask, score_mask;
    const uint32_t *layers[PD_MAX_CARDS - 1];
    const uint64_t *products;
    size_t product_count;
} pd_size;

typedef struct {
    int layout, flush_size, rank_mask;
    uint64_t empty_key;
    /* Indexed by any byte, so a card that another thread changes after its check stays harmless. */
    uint64_t card_bits[256], card_keys[256];
    uint8_t primes[256];
    uint8_t map_two_groups[256][16]; /* every suit map, applied to every pair of 2-bit groups */
    /* For byte shuffles, by rank: the low and high bytes of each term above, and a deck check. */
    uint8_t rank_terms[PD_MAX_CARDS][2][16], absent_ranks[16];
    pd_size sizes[PD_MAX_CARDS + 1];
} pd_tables;

/* Gather the cards into a set. Return 0 if one is repeated or not in the deck. */
PD_INLINE int pd_collect(const pd_tables *t, const uint8_t *cards, int count, uint64_t *set)
{
    uint64_t any = 0, sum = 0;
    for (int i = 0; i < count; i++) {
        uint64_t bit = t->card_bits[cards[i]];
        any |= bit;
        sum += bit;
    }
    *set = any;
    return ((any ^ sum) | (any & PD_NOT_A_CARD)) == 0;
}

PD_INLINE uint64_t pd_key(const pd_tables *t, const uint8_t *cards, int count)
{
    uint64_t key = t->empty_key;
    for (int i = 0; i < count; i++)
        key += t->card_keys[cards[i]];
    return key;
}

PD_INLINE uint16_t pd_rank_score(const pd_size *s, uint64_t key)
{
    uint64_t bytes = key & UINT64_C(0x00FF00FF00FF00FF);
    uint32_t packed = (uint32_t)(bytes | bytes >> 24); /* lanes 0, 2, 1, 3 */
    return s->scores[(packed + s->offsets[packed >> 16 & s->offset_mask]) & s->score_mask];
}

/* Only for a key with one of PD_FLUSH_BITS set. */
PD_INLINE uint16_t pd_flush_score(const pd_size *s, uint64_t key, uint64_t set)
{
    uint64_t flush = key & PD_FLUSH_BITS;
    uint64_t ranks = set & (flush - (flush >> 15));
    ranks |= ranks >> 32;
    return s->flushes[(ranks | ranks >> 16) & 0x1FFF];
}

PD_INLINE uint16_t pd_hash_score(const pd_size *s, uint64_t key, uint64_t set)
{
    return key & PD_FLUSH_BITS ? pd_flush_score(s, key, set) : pd_rank_score(s, key);
}

/* A machine's cursor is its row << 8 | the suit map from real suits to that state's groups. */
PD_INLINE uint32_t pd_machine_index(uint32_t cursor, uint8_t card)
{
    return 13 * ((cursor >> 8) + (cursor >> 2 * (card & 3) & 3)) + (card >> 2);
}

PD_INLINE uint32_t pd_machine_follow(const pd_tables *t, uint32_t cursor, uint32_t entry)
{
    const uint8_t *map = t->map_two_groups[entry & 0xFF];
    return (entry & ~UINT32_C(0xFF)) | map[cursor & 15] | (uint32_t)map[cursor >> 4 & 15] << 4;
}

PD_INLINE uint16_t pd_prime_score(const pd_tables *t, const uint8_t *cards, int count)
{
    const pd_size *s = &t->sizes[count];
    uint64_t product = 1;
    for (int i = 0; i < count; i++)
        product *= t->primes[cards[i]];
    size_t low = 0, high = s->product_count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (s->products[middle] < product)
            low = middle + 1;
        else
            high = middle;
    }
    return s->scores[low];
}

/* The score of a hand of a size that is present, or -1 if it is illegal. The cards must be the
 * caller's own copy. */
PD_INLINE int pd_score(const pd_tables *t, const uint8_t *cards, int count)
{
    const pd_size *s = &t->sizes[count];
    uint64_t set;
    if (!pd_collect(t, cards, count, &set))
        return -1;
    if (t->layout == PD_HASH)
        return pd_hash_score(s, pd_key(t, cards, count), set);
    if (t->layout == PD_PRIME)
        return pd_prime_score(t, cards, count);
    uint32_t cursor = PD_SAME_SUITS;
    for (int i = 0; i < count - 1; i++)
        cursor = pd_machine_follow(t, cursor, s->layers[i][pd_machine_index(cursor, cards[i])]);
    return s->scores[pd_machine_index(cursor, cards[count - 1])];
}

#endif
