/* Number hands up to suit symmetry. docs/large-tables.md defines the numbering. */
#include <math.h>

#include "loops.h"

enum { BLOCK = 64 };
enum { PATTERN_SHIFT = 40 }; /* A suit's pattern sorts above its own number. */

static uint64_t card_bits[256];
/* By a card's bit: the card, and the bits of its suit from it upwards. */
static uint8_t bit_cards[64];
static uint64_t lane_upwards[64];
static uint8_t bit_counts[1 << 13];
static uint32_t choose[14][16];
/* The sets of so many ranks, in ascending order, from `first_sets` on; and each set's place. */
static uint16_t rank_sets[1 << 13], first_sets[15], set_numbers[1 << 13];

void list_rank_sets(void)
{
    for (int n = 0; n < 14; n++)
        for (int k = 0; k <= n; k++)
            choose[n][k] = k ? choose[n - 1][k - 1] + choose[n - 1][k] : 1;
    for (int size = 0, next = 0; size <= 13; first_sets[++size] = (uint16_t)next)
        for (uint16_t set = 0; set < 1 << 13; set++)
            if ((bit_counts[set] = (uint8_t)count_bits(set)) == size) {
                set_numbers[set] = (uint16_t)(next - first_sets[size]);
                rank_sets[next++] = set;
            }
    for (int card = 0; card < 256; card++)
        card_bits[card] = card < 52 ? UINT64_C(1) << (16 * (card % 4) + card / 4) : PD_NOT_A_CARD;
    for (int bit = 0; bit < 64; bit++) {
        bit_cards[bit] = lowest_card(UINT64_C(1) << bit);
        lane_upwards[bit] = UINT64_C(0x1FFF) << (bit & 48) & UINT64_MAX << bit;
    }
}

/* How many multisets of `size` numbers have none as high as `n`. */
PD_INLINE uint64_t multisets(uint64_t n, uint64_t size)
{
    const uint64_t two = n * (n + 1), three = two * (n + 2);
    const uint64_t by_size[] = {n, two / 2, three / 6, three * (n + 3) / 24};
    return by_size[size - 1];
}

/* For each value, the last configuration whose field at this offset is no greater. */
PD_INLINE void find_configurations(const hand_index *h, size_t field, const uint64_t *values,
                                   size_t rows, const configuration **found)
{
    for (size_t row = 0; row < rows; row++)
        found[row] = h->configurations;
    for (size_t count = h->count; count > 1; count -= count / 2)
        for (size_t row = 0; row < rows; row++) {
            const uint64_t middle = *(const uint64_t *)((const char *)(found[row] + count / 2) + field);
            found[row] += count / 2 & -(size_t)(middle <= values[row]);
        }
}

PD_INLINE void put_in_order(uint64_t *high, uint64_t *low)
{
    const uint64_t change = (*high ^ *low) & -(uint64_t)(*high < *low);
    *high ^= change;
    *low ^= change;
}

/* Give each suit its pattern and its number. Return 0 if a card is repeated or is none. */
PD_INLINE int number_suits(const hand_index *h, const uint8_t *cards, uint64_t *suits)
{
    uint64_t used = 0, repeated = 0, pattern_unit = UINT64_C(1) << PATTERN_SHIFT;
    uint32_t units[4] = {1, 1, 1, 1}, left[4] = {13, 13, 13, 13};
    for (size_t round = 0; round < h->rounds; round++) {
        /* `places` has the round's cards as places among the ranks that earlier rounds left. */
        uint64_t set = 0, places = 0;
        for (const uint8_t *end = cards + h->sizes[round]; cards < end; cards++) {
            const uint8_t card = *cards;
            const uint64_t bit = card_bits[card];
            repeated |= set & bit;
            set |= bit;
            places |= bit >> bit_counts[(used & (bit - 1)) >> 16 * (card % 4) & 0x1FFF];
        }
        if (repeated || set & (used | PD_NOT_A_CARD))
            return 0;
        used |= set;
#pragma GCC unroll 4
        for (int suit = 0; suit < 4; suit++) {
            const unsigned ranks = places >> 16 * suit & 0x1FFF, count = bit_counts[ranks];
            suits[suit] += (uint64_t)units[suit] * set_numbers[ranks] + count * pattern_unit;
            units[suit] *= choose[left[suit]][count];
            left[suit] -= count;
        }
        pattern_unit *= h->sizes[round] + 1u;
    }
    return 1;
}

/* A block at a time, in short loops whose hands do not wait for each other. */
int64_t index_hands(const hand_index *h, const uint8_t *cards, size_t count, int64_t *indexes)
{
    for (size_t start = 0; start < count; start += BLOCK) {
        const size_t rows = count - start < BLOCK ? count - start : BLOCK;
        uint64_t suits[BLOCK][4], keys[BLOCK];
        const configuration *found[BLOCK];
        for (size_t row = 0; row < rows; row++, cards += h->cards) {
            uint64_t s[4] = {0, 0, 0, 0};
            if (!number_suits(h, cards, s))
                return (int64_t)(start + row);
            put_in_order(&s[0], &s[1]);
            put_in_order(&s[2], &s[3]);
            put_in_order(&s[0], &s[2]);
            put_in_order(&s[1], &s[3]);
            put_in_order(&s[1], &s[2]);
            keys[row] = s[0] >> PATTERN_SHIFT << 40 | s[1] >> PATTERN_SHIFT << 20 | s[2] >> PATTERN_SHIFT;
            for (int i = 0; i < 4; i++)
                suits[row][i] = s[i] & ((UINT64_C(1) << PATTERN_SHIFT) - 1);
        }
        find_configurations(h, offsetof(configuration, key), keys, rows, found);
        for (size_t row = 0; row < rows; row++) {
            const configuration *c = found[row];
            uint64_t index = c->first + suits[row][3];
            for (int i = 0; i < 3; i++)
                index += c->suits[i].unit * multisets(suits[row][i], c->suits[i].alike);
            indexes[start + row] = (int64_t)index;
        }
    }
    return (int64_t)count;
}

/* The greatest n for which multisets(n, size) is at most the number. */
PD_INLINE uint64_t top_of_multiset(uint64_t number, uint64_t size)
{
    if (size == 1 || !number)
        return number;
    const double x = (double)(int64_t)number;
    uint64_t n = (uint64_t)(size == 2 ? sqrt(2 * x) : size == 3 ? cbrt(6 * x) : sqrt(sqrt(24 * x))) + 1;
    while (multisets(n, size) > number)
        n--;
    return n;
}

PD_INLINE void write_cards(const hand_index *h, const configuration *c, const uint64_t *numbers,
                           uint8_t *restrict cards)
{
    /* Each round's cards, as places among the ranks that earlier rounds left. */
    uint64_t sets[8] = {0};
    const size_t last = h->rounds - 1;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        const uint8_t *sizes = c->suits[i].sizes;
        uint32_t number = (uint32_t)numbers[i], left = 13;
        for (size_t round = 0; round < last; left -= sizes[round++]) {
            const uint32_t ways = choose[left][sizes[round]];
            sets[round] |= (uint64_t)rank_sets[first_sets[sizes[round]] + number % ways] << 16 * (3 - i);
            number /= ways;
        }
        sets[last] |= (uint64_t)rank_sets[first_sets[sizes[last]] + number] << 16 * (3 - i);
    }
    uint64_t used = 0;
    for (size_t round = 0; round <= last; cards += h->sizes[round++]) {
        uint64_t set = sets[round];
        /* Move the places up past the ranks of earlier rounds. */
        for (uint64_t left = used; left; left &= left - 1)
            set += set & lane_upwards[pd_lowest(left)];
        used |= set;
        for (int i = h->sizes[round]; i-- > 0; set &= set - 1)
            cards[i] = bit_cards[pd_lowest(set)];
    }
}

/* The renamings of the suits that leave the hand as it is. */
PD_INLINE unsigned symmetries(const configuration *c, const uint64_t *numbers)
{
    unsigned count = 1;
    for (unsigned i = 1, run = 1; i < 4; i++) {
        run = 1 + run * ((c->suits[i - 1].alike > 1) & (numbers[i] == numbers[i - 1]));
        count *= run;
    }
    return count;
}

/* Either output may be NULL. */
int64_t unindex_hands(const hand_index *h, const int64_t *indexes, size_t count, uint8_t *cards,
                      uint8_t *multiplicities)
{
    for (size_t start = 0; start < count; start += BLOCK) {
        const size_t rows = count - start < BLOCK ? count - start : BLOCK;
        uint64_t left[BLOCK], numbers[BLOCK][4];
        const configuration *found[BLOCK];
        for (size_t row = 0; row < rows; row++)
            if ((left[row] = (uint64_t)indexes[start + row]) >= h->length)
                return (int64_t)(start + row);
        find_configurations(h, offsetof(configuration, first), left, rows, found);
        for (int i = 0; i < 3; i++)
            for (size_t row = 0; row < rows; row++) {
                const uint64_t unit = found[row]->suits[i].unit, alike = found[row]->suits[i].alike;
                numbers[row][i] = top_of_multiset((left[row] - found[row]->first) / unit, alike);
                left[row] -= unit * multisets(numbers[row][i], alike);
            }
        for (size_t row = 0; row < rows; row++)
            numbers[row][3] = left[row] - found[row]->first;
        for (size_t row = 0; multiplicities && row < rows; row++)
            multiplicities[start + row] = (uint8_t)(24 / symmetries(found[row], numbers[row]));
        for (size_t row = 0; cards && row < rows; row++)
            write_cards(h, found[row], numbers[row], cards + (start + row) * h->cards);
    }
    return (int64_t)count;
}
