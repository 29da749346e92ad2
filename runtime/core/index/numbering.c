/* From hands to their numbers. A batch is done a block at a time, in short loops with no dependency
 * between hands, so that the processor can overlap them. */
#include "hand_index.h"

#include <string.h>

/* A suit's *word* has its pattern from this bit up, and under it the number of its holding. So
 * words sort by pattern first. */
enum { PATTERN_SHIFT = 40 };

/* As a maximum and a minimum, it compiles to no branch. */
PD_INLINE void put_in_order(uint64_t *high, uint64_t *low)
{
    const uint64_t greater = *high < *low ? *low : *high;
    *low = *high < *low ? *high : *low;
    *high = greater;
}

PD_INLINE void sort_descending(uint64_t *words)
{
    put_in_order(&words[0], &words[1]);
    put_in_order(&words[2], &words[3]);
    put_in_order(&words[0], &words[2]);
    put_in_order(&words[1], &words[3]);
    put_in_order(&words[1], &words[2]);
}

PD_INLINE unsigned ranks_in_suit(uint64_t set, int suit)
{
    return (unsigned)(set >> 16 * suit & 0x1FFF);
}

/* How many cards each round has. Where these are constants, every loop over them unrolls. */
typedef struct {
    size_t rounds;
    const uint8_t *sizes;
} dealing;

/* A hand's rounds so far. Each is one digit of a suit's pattern and one of its holding. */
typedef struct {
    uint64_t used, pattern_unit;
    size_t used_count;
    uint64_t words[4];
    uint32_t units[4]; /* how many holdings have the suit's pattern */
    uint32_t left[4]; /* how many ranks the suit has not used */
} tally;

/* For a card that is not in the set, move the higher cards of its suit down by one rank. */
PD_INLINE uint64_t close_gap(uint64_t set, uint64_t card_bit)
{
    /* No card has a suit's top bit, and the subtraction borrows from just one of them. */
    const uint64_t suit_tops = UINT64_C(0x8000800080008000);
    const uint64_t above = set & (suit_tops - card_bit);
    const uint64_t others = set - above;
    return others | above >> 1;
}

/* Renumber a round's cards, whose bits are `set`, to skip the ranks that earlier rounds used in
 * their suits. */
PD_INLINE uint64_t places_left(const pd_hand_index *h, const tally *t, const uint8_t *cards,
                               size_t size, uint64_t set)
{
    if (t->used_count == 0)
        return set;
    if (t->used_count == 2) {
        /* The higher gap goes first, since closing the lower would move it. */
        const uint64_t higher = t->used & (t->used - 1);
        return close_gap(close_gap(set, higher), t->used - higher);
    }
    uint64_t places = 0;
    for (size_t i = 0; i < size; i++) {
        const uint8_t card = cards[i];
        const uint64_t bit = h->card_bits[card];
        const unsigned used_under = ranks_in_suit(t->used & (bit - 1), card % 4);
        places |= bit >> h->set_sizes[used_under];
    }
    return places;
}

/* Return 0 if a card is repeated or is none. */
PD_INLINE int add_round(const pd_hand_index *h, tally *t, const uint8_t *cards, uint8_t size)
{
    /* Each is read once, since another thread might change it after its check. */
    uint8_t checked[UINT8_MAX];
    uint64_t set = 0, repeated = 0;
    for (size_t i = 0; i < size; i++) {
        checked[i] = cards[i];
        const uint64_t bit = h->card_bits[checked[i]];
        repeated |= set & bit;
        set |= bit;
    }
    if (repeated || set & (t->used | PD_NOT_A_CARD))
        return 0;
    const uint64_t places = places_left(h, t, checked, size, set);
    t->used |= set;
    t->used_count += size;

    PD_UNROLLED for (int suit = 0; suit < 4; suit++) {
        const unsigned ranks = ranks_in_suit(places, suit);
        const unsigned count = h->set_sizes[ranks];
        const uint64_t digit = h->set_numbers[ranks];
        t->words[suit] += digit * t->units[suit] + count * t->pattern_unit;
        t->units[suit] *= h->choose[t->left[suit]][count];
        t->left[suit] -= count;
    }
    t->pattern_unit *= size + 1;
    return 1;
}

/* The first and the last round stand outside the loop, where they compile to less: one starts from
 * constants, and nothing reads the units that the other leaves. */
PD_INLINE int add_rounds(const pd_hand_index *h, dealing dealt, tally *t, const uint8_t *cards)
{
    const size_t last = dealt.rounds - 1;
    if (!add_round(h, t, cards, dealt.sizes[0]))
        return 0;
    cards += dealt.sizes[0];
    for (size_t round = 1; round < last; round++) {
        if (!add_round(h, t, cards, dealt.sizes[round]))
            return 0;
        cards += dealt.sizes[round];
    }
    return last == 0 || add_round(h, t, cards, dealt.sizes[last]);
}

PD_INLINE tally empty_tally(const pd_hand_index *h)
{
    return (tally){
        .pattern_unit = UINT64_C(1) << PATTERN_SHIFT,
        .units = {1, 1, 1, 1},
        .left = {h->ranks, h->ranks, h->ranks, h->ranks},
    };
}

/* Find a hand's holdings, in order, and its configuration's key. Return 0 if it is illegal. */
PD_INLINE int sort_suits(const pd_hand_index *h, dealing dealt, const uint8_t *cards,
                         uint64_t *holdings, uint64_t *key)
{
    tally t = empty_tally(h);
    if (!add_rounds(h, dealt, &t, cards))
        return 0;
    sort_descending(t.words);
    uint64_t patterns = 0;
    PD_UNROLLED for (int suit = 0; suit < 3; suit++)
        patterns = patterns << PD_PATTERN_BITS | t.words[suit] >> PATTERN_SHIFT;
    *key = patterns;
    PD_UNROLLED for (int suit = 0; suit < 4; suit++)
        holdings[suit] = t.words[suit] & ((UINT64_C(1) << PATTERN_SHIFT) - 1);
    return 1;
}

/* As pd_count_multisets, for a size of 1 or 2. It has no branch and needs no division. */
PD_INLINE uint64_t count_small_multisets(uint64_t n, uint64_t size)
{
    const uint64_t unequal_pairs = n * (n - 1) / 2;
    return n + (size - 1) * unequal_pairs;
}

PD_INLINE int64_t number_in(const pd_configuration *c, const uint64_t *holdings)
{
    /* From the flop on, few hands have three alike suits. Those start at the first or second. */
    const int are_small = c->suits[0].alike <= 2 && c->suits[1].alike <= 2;
    /* The last suit's unit is 1, and no later suit is like it. */
    uint64_t index = c->first + holdings[3];
    PD_UNROLLED for (int suit = 0; suit < 3; suit++) {
        const uint64_t alike = c->suits[suit].alike;
        const uint64_t digit = are_small ? count_small_multisets(holdings[suit], alike)
                                         : pd_count_multisets(holdings[suit], alike);
        index += c->suits[suit].unit * digit;
    }
    return (int64_t)index;
}

PD_INLINE size_t index_hands(const pd_hand_index *h, dealing dealt, const uint8_t *cards,
                             size_t count, int64_t *indexes)
{
    for (size_t start = 0; start < count; start += PD_INDEX_BLOCK) {
        const size_t rows = count - start < PD_INDEX_BLOCK ? count - start : PD_INDEX_BLOCK;
        uint64_t holdings[PD_INDEX_BLOCK][4], keys[PD_INDEX_BLOCK];
        for (size_t row = 0; row < rows; row++, cards += h->cards)
            if (!sort_suits(h, dealt, cards, holdings[row], &keys[row]))
                return start + row;

        const pd_configuration *found[PD_INDEX_BLOCK];
        pd_find_configurations(h, PD_BY_KEY, keys, rows, found);
        for (size_t row = 0; row < rows; row++)
            indexes[start + row] = number_in(found[row], holdings[row]);
    }
    return count;
}

PD_INLINE int64_t index_hand(const pd_hand_index *h, dealing dealt, const uint8_t *cards)
{
    uint64_t holdings[4], key;
    if (!sort_suits(h, dealt, cards, holdings, &key))
        return -1;
    /* A single hand has no others to overlap the binary search with, so it first tries the
     * configuration that a hash of its key suggests. */
    const pd_configuration *found = &h->configurations[h->guesses[pd_guess_place(key)]];
    if (found->key != key)
        pd_find_configurations(h, PD_BY_KEY, &key, 1, &found);
    return number_in(found, holdings);
}

static const uint8_t FLOP[] = {2, 3}, TURN[] = {2, 4}, RIVER[] = {2, 5};

/* Return function(h, its dealing, ...), with constants for two hole cards and a street's board. */
#define RETURN_BY_STREET(function, h, ...) \
    switch (h->rounds == 2 && h->sizes[0] == 2 ? h->sizes[1] : 0) { \
    case 3: return function(h, (dealing){2, FLOP}, __VA_ARGS__); \
    case 4: return function(h, (dealing){2, TURN}, __VA_ARGS__); \
    case 5: return function(h, (dealing){2, RIVER}, __VA_ARGS__); \
    default: return function(h, (dealing){h->rounds, h->sizes}, __VA_ARGS__); \
    }

size_t pd_index_hands(const pd_hand_index *h, const uint8_t *cards, size_t count, int64_t *indexes)
{
    RETURN_BY_STREET(index_hands, h, cards, count, indexes)
}

int64_t pd_index_hand(const pd_hand_index *h, const uint8_t *cards)
{
    RETURN_BY_STREET(index_hand, h, cards)
}

/* Whether one card comes before another of its round in the canonical hand. Of two suits that hold
 * the same ranks, the higher goes first. */
static int comes_before(const tally *t, uint8_t one, uint8_t other)
{
    const uint64_t own = t->words[one % 4], others = t->words[other % 4];
    if (own != others)
        return own > others;
    return one % 4 != other % 4 ? one % 4 > other % 4 : one > other;
}

int64_t pd_index_with_bits(const pd_hand_index *h, const uint8_t *given, unsigned *bits)
{
    uint8_t cards[PD_MAX_SUBSET_CARDS];
    memcpy(cards, given, h->cards);
    tally t = empty_tally(h);
    if (!add_rounds(h, (dealing){h->rounds, h->sizes}, &t, cards))
        return -1;
    for (size_t round = 0, first = 0; round < h->rounds; first += h->sizes[round++])
        for (size_t i = first; i < first + h->sizes[round]; i++) {
            bits[i] = 1u << first;
            for (size_t j = first; j < first + h->sizes[round]; j++)
                bits[i] <<= comes_before(&t, cards[j], cards[i]);
        }
    return pd_index_hand(h, cards);
}
