/* A scorer: one layout of a table, or an Omaha table, proved safe and ready for a kernel.
 *
 * The core has no Python and no global state. Only pd_prepare_batches changes an open scorer, so
 * any number of threads may share it.
 */
#ifndef POKERDAT_SCORER_H
#define POKERDAT_SCORER_H

#include "compiler.h"

enum { PD_RANKS = 13, PD_DECK = 52, PD_ALL_RANKS = 0x1FFF, PD_MASK_BYTES = 7 };

/* The multiset and sorted layouts go past PD_MAX_CARDS and PD_DECK. */
enum { PD_MOST_CARDS = 9, PD_WHOLE_DECK = 54, PD_JOKER_RANK = 13, PD_LAYOUTS = PD_SORTED + 1 };

/* The terms of a hand's first PD_SHORT_TERMS cards add up in 16 bits. The later ones are kept as
 * multiples of PD_TERM_UNIT, which do too, and remainders. */
enum { PD_SHORT_TERMS = 6, PD_TERM_UNIT = 16, PD_WILD_MARK = 4 };

typedef struct {
    struct {
        const uint16_t *by_ranks, *flushes;
        uint32_t last_number; /* in `by_ranks`, were the deck all jokers */
    } sizes[PD_MOST_CARDS + 1];
    uint64_t naturals, wild_cards; /* masks; a joker is in neither */
    unsigned flush_size, joker_counts;
    int has_wilds;
    /* By a byte that has, for two ranks, the number of cards up to each. */
    uint32_t bar_terms[PD_MASK_BYTES][256];
    /* For byte shuffles, by rank. */
    uint8_t card_terms[PD_MOST_CARDS][2][16], term_remainders[PD_MOST_CARDS][16], wild_marks[16];
} pd_multiset;

typedef struct {
    struct {
        const uint32_t *layers[PD_MOST_CARDS - 1];
        const uint16_t *scores;
    } sizes[PD_MOST_CARDS + 1];
    uint8_t places[PD_WHOLE_DECK]; /* of each card in the deck, from 0 */
} pd_sorted;

typedef struct pd_kernel pd_kernel;

typedef struct pd_scorer {
    pd_tables tables; /* first, so that a pointer to it is one to the scorer */
    const pd_kernel *kernel;
    uint64_t deck; /* a mask: bit 4 * rank + suit for each card */
    /* For the vector kernels: whether a card under the top one is missing, and by rank which. */
    int top_card, has_gaps;
    uint8_t absent_suits[16];
    /* Only of the multiset and sorted layouts: the score of `size` cards of the deck. */
    uint16_t (*score_mask)(const struct pd_scorer *scorer, uint64_t mask, int size);
    /* For the hash layout: the key of the cards in each byte of a mask. */
    uint64_t mask_keys[PD_MASK_BYTES][256];
    /* As card_bits, with a count of the suit's cards in the top three bits of each lane. */
    uint64_t counted_bits[256];
    /* For byte shuffles, by rank r and the number k of cards up to it: C(k + r, r + 1), as its low
     * and its high byte. */
    uint8_t count_terms[PD_RANKS - 1][2][16];
    pd_multiset multiset;
    pd_sorted sorted;
    size_t owned_count;
    void *owned[PD_MOST_CARDS * PD_MOST_CARDS];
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
    uint64_t deck;      /* a mask */
    int wild_ranks;     /* bit r is set if rank r is wild */
    int flush_size, top_score;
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
    return count >= 1 && count <= PD_MOST_CARDS && scorer->tables.size_bits >> count & 1;
}

/* The mask of some cards. A byte that is not a card sets some bit too. */
PD_INLINE uint64_t pd_mask_of(int count, const uint8_t *cards)
{
    uint64_t mask = 0;
    PD_UNROLLED for (int i = 0; i < count; i++)
        mask |= UINT64_C(1) << cards[i] % 64;
    return mask;
}

/* The ranks that a mask has in one suit, as 13 bits. */
PD_INLINE unsigned pd_ranks_in_suit(uint64_t mask, int suit)
{
    /* Each step closes the gaps between neighbouring groups, of 1, 2, 4 and then 8 bits. */
    uint64_t bits = mask >> suit & UINT64_C(0x0001111111111111);
    bits = (bits | bits >> 3) & UINT64_C(0x0303030303030303);
    bits = (bits | bits >> 6) & UINT64_C(0x000F000F000F000F);
    bits = (bits | bits >> 12) & UINT64_C(0x000000FF000000FF);
    return (unsigned)((bits | bits >> 24) & PD_ALL_RANKS);
}

/* The mask of some cards, or 0 if one is repeated or not in the deck. */
PD_INLINE uint64_t pd_legal_mask(int count, const pd_scorer *scorer, const uint8_t *cards)
{
    uint64_t any = 0, sum = 0;
    unsigned all_bits = 0;
    PD_UNROLLED for (int i = 0; i < count; i++) {
        const uint8_t card = cards[i];
        any |= UINT64_C(1) << card % 64;
        sum += UINT64_C(1) << card % 64;
        all_bits |= card;
    }
    return any == sum && all_bits < 64 && !(any & ~scorer->deck) ? any : 0;
}

/* As pd_score_hand, for a size that the scorer takes, by its `score_mask`. */
int pd_score_by_mask(const pd_scorer *scorer, const uint8_t *cards, int count);

PD_INLINE int pd_score_of_size(int size, const pd_tables *t, const uint8_t *cards)
{
    return pd_score(t, cards, size);
}

/* The score of a hand of any size, or -1 if it is illegal. The cards must be the caller's own. */
PD_INLINE int pd_score_hand(const pd_scorer *scorer, const uint8_t *cards, ptrdiff_t count)
{
    if (!pd_takes(scorer, count))
        return -1;
    if (scorer->score_mask)
        return pd_score_by_mask(scorer, cards, (int)count);
    PD_RETURN_BY_SIZE(count, pd_score_of_size, &scorer->tables, cards)
}

#endif
