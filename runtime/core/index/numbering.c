/* From hands to their numbers. A batch goes a block at a time, in short loops whose hands do not
 * wait for each other. */
#include "hand_index.h"

/* A suit's *word* has its pattern from this bit up, and under it the number of its holding. So
 * words sort by pattern first. */
enum { PATTERN_SHIFT = 40 };

PD_INLINE void put_in_order(uint64_t *high, uint64_t *low)
{
    const uint64_t must_swap = *high < *low;
    const uint64_t change = (*high ^ *low) & (0 - must_swap);
    *high ^= change;
    *low ^= change;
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

/* Add up each suit's word, from 0. Return 0 if a card is repeated or is none.
 *
 * Each round is one digit of the pattern and one of the holding. Before a round, `units` counts a
 * suit's holdings so far, and `left` the ranks that it has not used. */
PD_INLINE int number_suits(const pd_hand_index *h, size_t rounds, const uint8_t *cards,
                           uint64_t *words)
{
    uint64_t used = 0, repeated = 0, pattern_unit = UINT64_C(1) << PATTERN_SHIFT;
    uint32_t units[4] = {1, 1, 1, 1}, left[4] = {h->ranks, h->ranks, h->ranks, h->ranks};
    for (size_t round = 0; round < rounds; round++) {
        /* `places` has the round's cards as places among the ranks that earlier rounds left. */
        uint64_t set = 0, places = 0;
        for (const uint8_t *end = cards + h->sizes[round]; cards < end; cards++) {
            const uint8_t card = *cards;
            const uint64_t bit = h->card_bits[card];
            const unsigned used_under = ranks_in_suit(used & (bit - 1), card % 4);
            repeated |= set & bit;
            set |= bit;
            places |= used ? bit >> h->set_sizes[used_under] : bit;
        }
        if (repeated || set & (used | PD_NOT_A_CARD))
            return 0;
        used |= set;

        PD_UNROLLED for (int suit = 0; suit < 4; suit++) {
            const unsigned ranks = ranks_in_suit(places, suit);
            const unsigned count = h->set_sizes[ranks];
            words[suit] += (uint64_t)units[suit] * h->set_numbers[ranks] + count * pattern_unit;
            units[suit] *= h->choose[left[suit]][count];
            left[suit] -= count;
        }
        pattern_unit *= h->sizes[round] + 1u;
    }
    return 1;
}

/* Find a hand's holdings, in order, and its configuration's key. Return 0 if it is illegal. */
PD_INLINE int sort_suits(const pd_hand_index *h, const uint8_t *cards, uint64_t *holdings,
                         uint64_t *key)
{
    uint64_t words[4] = {0, 0, 0, 0};
    /* Two rounds are the commonest. As a constant, they spare much of the first and of the last. */
    const int is_legal = h->rounds == 2 ? number_suits(h, 2, cards, words)
                                        : number_suits(h, h->rounds, cards, words);
    if (!is_legal)
        return 0;
    sort_descending(words);
    uint64_t patterns = 0;
    for (int suit = 0; suit < 3; suit++)
        patterns = patterns << PD_PATTERN_BITS | words[suit] >> PATTERN_SHIFT;
    *key = patterns;
    for (int suit = 0; suit < 4; suit++)
        holdings[suit] = words[suit] & ((UINT64_C(1) << PATTERN_SHIFT) - 1);
    return 1;
}

PD_INLINE int64_t number_in(const pd_configuration *c, const uint64_t *holdings)
{
    /* The last suit's unit is 1, and no later suit is like it. */
    uint64_t index = c->first + holdings[3];
    PD_UNROLLED for (int suit = 0; suit < 3; suit++) {
        const uint64_t digit = pd_count_multisets(holdings[suit], c->suits[suit].alike, 4 - suit);
        index += c->suits[suit].unit * digit;
    }
    return (int64_t)index;
}

size_t pd_index_hands(const pd_hand_index *h, const uint8_t *cards, size_t count, int64_t *indexes)
{
    for (size_t start = 0; start < count; start += PD_INDEX_BLOCK) {
        const size_t rows = count - start < PD_INDEX_BLOCK ? count - start : PD_INDEX_BLOCK;
        uint64_t holdings[PD_INDEX_BLOCK][4], keys[PD_INDEX_BLOCK];
        for (size_t row = 0; row < rows; row++, cards += h->cards)
            if (!sort_suits(h, cards, holdings[row], &keys[row]))
                return start + row;

        const pd_configuration *found[PD_INDEX_BLOCK];
        pd_find_configurations(h, PD_BY_KEY, keys, rows, found);
        for (size_t row = 0; row < rows; row++)
            indexes[start + row] = number_in(found[row], holdings[row]);
    }
    return count;
}

int64_t pd_index_hand(const pd_hand_index *h, const uint8_t *cards)
{
    uint64_t holdings[4], key;
    if (!sort_suits(h, cards, holdings, &key))
        return -1;
    /* A lone hand would wait at each step of the search, so it tries a guess first. */
    const pd_configuration *found = &h->configurations[h->guesses[pd_guess_place(key)]];
    if (found->key != key)
        pd_find_configurations(h, PD_BY_KEY, &key, 1, &found);
    return number_in(found, holdings);
}
