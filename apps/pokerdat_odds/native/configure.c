/* Work out an index's look-ups from its patterns alone. Whatever patterns pass, every number under
 * `length` then stands for ranks that exist, so no look-up can leave its array. */
#include "hand_index.h"

static void list_cards(hand_index *h)
{
    for (int card = 0; card < 256; card++)
        h->card_bits[card] = card < CARDS ? bit_of_card(card) : PD_NOT_A_CARD;
    for (int bit = 0; bit < 64; bit++) {
        const uint64_t lane = UINT64_C(0x1FFF) << (bit / 16 * 16);
        h->bit_cards[bit] = lowest_card(UINT64_C(1) << bit);
        h->lane_upwards[bit] = lane & UINT64_MAX << bit;
    }
}

static void list_rank_sets(hand_index *h)
{
    for (int n = 0; n <= 13; n++) {
        h->choose[n][0] = 1;
        for (int k = 1; k <= n; k++)
            h->choose[n][k] = h->choose[n - 1][k - 1] + h->choose[n - 1][k];
    }
    for (int size = 1; size <= 13; size++)
        h->first_sets[size] = (uint16_t)(h->first_sets[size - 1] + h->choose[13][size - 1]);

    uint16_t listed[14] = {0};
    for (unsigned set = 0; set < RANK_SETS; set++) {
        const uint8_t size = (uint8_t)(h->set_sizes[set / 2] + set % 2);
        h->set_sizes[set] = size;
        h->set_numbers[set] = listed[size]++;
        h->rank_sets[h->first_sets[size] + h->set_numbers[set]] = (uint16_t)set;
    }
}

/* Whether the suits share out just the cards of each round, with at most 13 to a suit. */
static int shares_rounds(const hand_index *h, const configuration *c)
{
    int in_suit[4] = {0};
    for (size_t round = 0; round < h->rounds; round++) {
        int in_round = 0;
        for (int suit = 0; suit < 4; suit++) {
            in_round += c->suits[suit].sizes[round];
            in_suit[suit] += c->suits[suit].sizes[round];
            if (in_suit[suit] > 13)
                return 0;
        }
        if (in_round != h->sizes[round])
            return 0;
    }
    return 1;
}

/* A pattern as a number, with a digit for each round and the last round's the highest. */
static uint64_t code_of(const hand_index *h, const uint8_t *sizes)
{
    uint64_t code = 0;
    for (size_t round = h->rounds; round-- > 0;)
        code = code * (h->sizes[round] + 1u) + sizes[round];
    return code;
}

/* The ways for one suit to have this pattern. */
static uint64_t count_holdings(const hand_index *h, const uint8_t *sizes)
{
    uint64_t holdings = 1;
    int left = 13;
    for (size_t round = 0; round < h->rounds; round++) {
        holdings *= h->choose[left][sizes[round]];
        left -= sizes[round];
    }
    return holdings;
}

/* Give each suit its `unit` and `alike`. Return how many numbers that takes, or 0 for too many.
 *
 * From the last suit back, `span` counts the numbers of the suits so far. A further alike suit
 * turns the multisets of k - 1 holdings into those of k, which are (holdings + k - 1) / k times as
 * many. */
static uint64_t weigh_suits(const hand_index *h, configuration *c, const uint64_t *codes)
{
    uint64_t span = 1, unit = 1, alike = 0;
    for (int suit = 3; suit >= 0; suit--) {
        if (suit < 3 && codes[suit] != codes[suit + 1]) {
            unit = span;
            alike = 0;
        }
        alike++;
        c->suits[suit].unit = unit;
        c->suits[suit].alike = alike;

        const uint64_t factor = count_holdings(h, c->suits[suit].sizes) + alike - 1;
        if (span > alike * MAX_CLASSES / factor)
            return 0;
        span = span * factor / alike;
    }
    return span;
}

const char *configure_index(hand_index *h, const uint8_t *patterns)
{
    list_cards(h);
    list_rank_sets(h);
    if (code_of(h, h->sizes) >> PATTERN_BITS)
        return "are too many to tell apart";

    for (size_t place = 0; place < h->count; place++) {
        configuration *c = &h->configurations[place];
        uint64_t codes[4];
        for (int suit = 0; suit < 4; suit++) {
            for (size_t round = 0; round < h->rounds; round++)
                c->suits[suit].sizes[round] = *patterns++;
            codes[suit] = code_of(h, c->suits[suit].sizes);
        }
        if (!shares_rounds(h, c))
            return "must share out the cards of each round, with at most 13 to a suit";

        c->key = codes[0] << 2 * PATTERN_BITS | codes[1] << PATTERN_BITS | codes[2];
        const int suits_descend = codes[0] >= codes[1] && codes[1] >= codes[2] && codes[2] >= codes[3];
        if (!suits_descend || (place && c->key <= c[-1].key))
            return "must descend within a configuration, and ascend from one to the next";

        const uint64_t span = weigh_suits(h, c, codes);
        if (!span || span > MAX_CLASSES - h->length)
            return "make more than 2**58 classes";
        c->first = h->length;
        h->length += span;
    }
    return NULL;
}
