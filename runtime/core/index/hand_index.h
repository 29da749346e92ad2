/* Number hands up to suit symmetry. docs/reference/format.md defines the numbering.
 *
 * A suit's *pattern* is how many cards it has in each round, and a *configuration* is the four
 * patterns, from the greatest. Each configuration has a stretch of the numbers.
 */
#ifndef POKERDAT_HAND_INDEX_H
#define POKERDAT_HAND_INDEX_H

#include "../compiler.h"

enum { PD_MAX_ROUNDS = 8, PD_RANK_SETS = 1 << 13, PD_PATTERN_BITS = 20, PD_GUESS_BITS = 14 };
enum { PD_MAX_CONFIGURATIONS = 100000, PD_INDEX_BLOCK = 64, PD_MAX_SUBSET_CARDS = 16 };

#define PD_MAX_CLASSES (UINT64_C(1) << 58)

typedef struct {
    uint64_t key; /* the first three patterns, which fix the fourth */
    uint64_t first; /* of its numbers */
    struct {
        uint64_t unit; /* what a step in the multiset of these alike suits is worth */
        uint64_t alike; /* this suit, and the later ones with its pattern */
        uint8_t sizes[PD_MAX_ROUNDS];
    } suits[4];
} pd_configuration;

/* Nothing changes it once it is configured. */
typedef struct {
    uint8_t sizes[PD_MAX_ROUNDS];
    size_t rounds, cards;
    uint32_t ranks; /* how many the deck has */
    uint64_t length;

    uint64_t card_bits[256]; /* by any byte, so that a changing card stays harmless */
    /* By a card's bit: the card, and the bits of its suit from it upwards. */
    uint8_t bit_cards[64];
    uint64_t lane_upwards[64];
    uint32_t choose[14][16];
    /* The sets of so many ranks, in ascending order, start at `first_sets` in `rank_sets`. */
    uint16_t rank_sets[PD_RANK_SETS], first_sets[14];
    /* By a set of ranks: its size, and its place among those of that size. */
    uint8_t set_sizes[PD_RANK_SETS];
    uint16_t set_numbers[PD_RANK_SETS];

    /* By a hash of a key: the place of a configuration that may have it. */
    uint16_t guesses[1 << PD_GUESS_BITS];

    size_t count;
    pd_configuration configurations[]; /* ascending, by `key` and by `first` */
} pd_hand_index;

/* An index of 1 to PD_MAX_ROUNDS rounds that has room for `count` configurations, or NULL. It is not
 * ready before it is configured, and is released with free. */
pd_hand_index *pd_new_index(const uint8_t *sizes, size_t rounds, size_t count);

/* `patterns` is configurations x suits x rounds, and `rank_mask` has a bit for each rank of the
 * deck. Return what is wrong with the patterns, or NULL. */
const char *pd_configure_index(pd_hand_index *h, const uint8_t *patterns, unsigned rank_mask);

/* Return how many rows came before an illegal one. */
size_t pd_index_hands(const pd_hand_index *h, const uint8_t *cards, size_t count, int64_t *indexes);

/* The number of one hand, or -1 if it is illegal. */
int64_t pd_index_hand(const pd_hand_index *h, const uint8_t *cards);

/* For a table by subset, of up to PD_MAX_SUBSET_CARDS cards. Return the hand's number, or -1, and
 * write for each card the bit that it has in the canonical hand's subsets. */
int64_t pd_index_with_bits(const pd_hand_index *h, const uint8_t *cards, unsigned *bits);

/* With those bits, write for each subset of the hand its place among all the table's values. */
PD_INLINE void pd_place_subsets(const pd_hand_index *h, int64_t number, const unsigned *bits,
                                int64_t *places)
{
    places[0] = number << h->cards;
    for (size_t card = 0, known = 1; card < h->cards; card++, known *= 2)
        for (size_t subset = 0; subset < known; subset++)
            places[known + subset] = places[subset] + bits[card];
}

PD_INLINE size_t pd_guess_place(uint64_t key)
{
    return (size_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - PD_GUESS_BITS));
}

/* How many multisets of `size` numbers have none as high as `n`. The size is from 1 to 4. */
PD_INLINE uint64_t pd_count_multisets(uint64_t n, uint64_t size)
{
    const uint64_t two = n * (n + 1), three = two * (n + 2), four = three * (n + 3);
    const uint64_t by_size[] = {n, two / 2, three / 6, four / 24};
    return by_size[size - 1];
}

typedef enum { PD_BY_KEY, PD_BY_FIRST } pd_search;

/* For each value, the last configuration whose key, or first number, is no greater. It is always
 * among the `count` from found[row] on. All rows halve in step, with a mask in place of a branch. */
PD_INLINE void pd_find_configurations(const pd_hand_index *h, pd_search by,
                                      const uint64_t *values, size_t rows,
                                      const pd_configuration **found)
{
    for (size_t row = 0; row < rows; row++)
        found[row] = h->configurations;
    for (size_t count = h->count; count > 1; count -= count / 2)
        for (size_t row = 0; row < rows; row++) {
            const pd_configuration *middle = found[row] + count / 2;
            const size_t is_reached = (by == PD_BY_KEY ? middle->key : middle->first) <= values[row];
            found[row] += count / 2 & (0 - is_reached);
        }
}

#endif
