/* Part of vector.h: masks in the hash layout. Each half of a byte is one rank's four cards. Write a
 * hand as stars and bars: its cards in order of rank, with a bar after each of the 12 lower ranks.
 * `by_ranks` is indexed by the colex rank of the stars' positions. The colex rank of the bars'
 * positions is the same index, counted from the other end. With k cards up to rank r, that rank's
 * bar adds C(k + r, r + 1), so no sorting is needed. */
#include <string.h>

/* The terms of this many ranks are at most 7, 28 and 84, so one byte holds their sum. */
enum { SMALL_TERMS = 3 };

/* By four cards: how many there are, and what they add to each pair of suits' counts. */
static const uint8_t cards_in_half[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
static const uint8_t higher_suits[16] = {0,    0,    0,    0,    1,    1,    1,    1,
                                         0x10, 0x10, 0x10, 0x10, 0x11, 0x11, 0x11, 0x11};

/* Nonzero for each mask with a bit that is not a card of the deck. */
TARGET PD_INLINE vector strangers(uint64_t deck, const vector columns[COLUMNS])
{
    vector found = bytes(0);
    PD_UNROLLED for (int i = 0; i < 8; i++)
        found = or_bits(found, and_bits(columns[i], bytes((int)(~deck >> 8 * i & 0xFF))));
    return found;
}

/* The number of the last hand in `by_ranks`, where all the cards are aces. */
PD_INLINE uint32_t last_number(const pd_tables *t, int size)
{
    uint32_t number = 0;
    for (int i = 0; i < size; i++)
        number += t->rank_terms[i][0][PD_RANKS - 1] + 256u * t->rank_terms[i][1][PD_RANKS - 1];
    return number;
}

TARGET static int score_masks(const pd_scorer *scorer, const uint8_t *masks, int size, int rows,
                              uint16_t *out)
{
    const pd_tables *t = &scorer->tables;
    const pd_size *s = &t->sizes[size];
    const uint16_t *by_ranks = s->by_ranks;
    if (!by_ranks)
        return 0;
    const uint64_t deck = scorer->deck;
    const vector last = words(last_number(t, size) * 0x10001);
    _Alignas(STEP) uint16_t stored[PD_BLOCK];
    uint16_t flush_rows[PD_BLOCK + ROWS_AT_ONCE];
    int flush_count = 0;

    for (ptrdiff_t row = 0; row < rows; row += STEP) {
        vector columns[COLUMNS];
        prefetch_rows(8, masks + row * 8);
        transpose(8, masks + row * 8, columns);
        const vector not_in_deck = strangers(deck, columns);

        /* A mask with too many cards gives a wrong sum, and is refused before that is used. */
        suit_counts suits = no_suits(t);
        vector held = bytes(0), small = bytes(0);
        numbers sum = widen(small);
        PD_UNROLLED for (int rank = 0; rank < PD_RANKS; rank++) {
            const vector both = columns[rank / 2];
            const vector four = rank % 2 ? high_half(both) : and_bits(both, bytes(15));
            const vector lower = shuffle(words(0x11100100), four);
            const vector higher = shuffle(byte_table(higher_suits), four);
            suits.clubs_and_diamonds = add8(suits.clubs_and_diamonds, lower);
            suits.hearts_and_spades = add8(suits.hearts_and_spades, higher);
            held = add8(held, shuffle(byte_table(cards_in_half), four));
            if (rank < SMALL_TERMS)
                small = add8(small, shuffle(byte_table(scorer->count_terms[rank][0]), held));
            else if (rank < PD_RANKS - 1)
                sum = add_term(rank == SMALL_TERMS ? widen(small) : sum, scorer->count_terms[rank],
                               held);
        }
        const vector wanted = bytes(size);
        const vector miscounted = or_bits(excess8(held, wanted), excess8(wanted, held));
        if (any_bit(or_bits(not_in_deck, miscounted)))
            return 0;
        store_numbers(stored + row, (numbers){sub16(last, sum.front), sub16(last, sum.back)});
        if (row)
            look_up(by_ranks, stored + row - STEP, out + row - STEP);
        flush_count += list_flushes(suits, row, flush_rows + flush_count);
    }
    look_up(by_ranks, stored + rows - STEP, out + rows - STEP);

    /* There are none unless this size has its section of flushes. */
    for (int i = 0; i < flush_count; i++) {
        uint64_t mask;
        memcpy(&mask, masks + 8 * flush_rows[i], 8);
        out[flush_rows[i]] = pd_mask_score(s, pd_mask_key(scorer, mask), mask);
    }
    return 1;
}
