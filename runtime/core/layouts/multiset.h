/* The look-ups of the multiset layout, for a mask of the deck's cards whose size is present. */
#ifndef POKERDAT_MULTISET_H
#define POKERDAT_MULTISET_H

#include "../scorer.h"

/* A 1 in each half of a byte. In a mask, each such half is one rank's cards. */
#define PD_EACH_RANK UINT64_C(0x1111111111111111)

/* The sum of the halves of bytes, which must be under 16. */
PD_INLINE unsigned pd_sum_halves(uint64_t halves)
{
    return (unsigned)(halves * PD_EACH_RANK >> 60);
}

/* In each half of a byte, how many of its bits are set. */
PD_INLINE uint64_t pd_count_by_rank(uint64_t mask)
{
    const uint64_t pairs = mask - (mask >> 1 & 5 * PD_EACH_RANK);
    return (pairs & 3 * PD_EACH_RANK) + (pairs >> 2 & 3 * PD_EACH_RANK);
}

/* Write a hand as stars and bars: its cards in order of rank, with a bar between ranks. The format
 * indexes it by the colex rank of the stars' positions. That of the bars' positions is the same
 * index counted from the other end, and needs no sorting. */
PD_INLINE uint16_t pd_multiset_rank_score(const pd_multiset *m, uint64_t by_rank, int size)
{
    const uint64_t cards_up_to_rank = by_rank * PD_EACH_RANK;
    uint32_t number = m->sizes[size].last_number;
    PD_UNROLLED for (int place = 0; place < PD_MASK_BYTES; place++)
        number -= m->bar_terms[place][cards_up_to_rank >> 8 * place & 0xFF];
    return m->sizes[size].by_ranks[number];
}

/* The better of `score` and that of any flush. Wild cards and jokers count toward every suit. */
PD_INLINE uint16_t pd_multiset_with_flushes(const pd_multiset *m, uint64_t mask, int size,
                                            uint16_t score)
{
    const uint64_t naturals = mask & m->naturals;
    unsigned wilds = 0, jokers = 0;
    if (m->has_wilds) {
        wilds = pd_sum_halves(pd_count_by_rank(mask & m->wild_cards));
        jokers = (unsigned)((mask >> PD_DECK & 1) + (mask >> (PD_DECK + 1)));
    }
    unsigned flush_suits = 0;
    PD_UNROLLED for (int suit = 0; suit < 4; suit++) {
        const unsigned length = pd_sum_halves(naturals >> suit & PD_EACH_RANK) + wilds + jokers;
        flush_suits |= (unsigned)(length >= m->flush_size) << suit;
    }
    /* No suit is longer than the hand, so there is one only if this size has its flushes. */
    for (; flush_suits; flush_suits &= flush_suits - 1) {
        const size_t row = wilds * m->joker_counts + jokers;
        const unsigned ranks = pd_ranks_in_suit(naturals, pd_lowest(flush_suits));
        const uint16_t flush = m->sizes[size].flushes[row << PD_RANKS | ranks];
        score = flush > score ? flush : score;
    }
    return score;
}

PD_INLINE uint16_t pd_multiset_score(const pd_multiset *m, uint64_t mask, int size)
{
    const uint16_t by_ranks = pd_multiset_rank_score(m, pd_count_by_rank(mask), size);
    return pd_multiset_with_flushes(m, mask, size, by_ranks);
}

#endif
