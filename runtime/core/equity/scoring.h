/* Score many hands on one board. The method and the sizes are parameters, so that a caller can
 * choose them once, and have them as constants in its inlined loop. */
#ifndef POKERDAT_SCORING_H
#define POKERDAT_SCORING_H

#include "sets.h"

typedef enum { BY_HASH, BY_OMAHA, CARD_BY_CARD, BY_CALL } scoring;

PD_INLINE scoring scoring_of(const pd_tables *t)
{
    if (t->layout == PD_HASH)
        return BY_HASH;
    if (t->layout == PD_MULTISET || t->layout == PD_SORTED)
        return BY_CALL;
    return t->layout == PD_OMAHA ? BY_OMAHA : CARD_BY_CARD;
}

/* A board, prepared once for all the hands on it. */
typedef struct {
    pd_sum sum;
    const uint16_t *omaha_row;
} shared_cards;

PD_INLINE shared_cards share_cards(const pd_tables *t, scoring way, const uint8_t *board, int size)
{
    const uint16_t *row = way == BY_OMAHA ? pd_omaha_row(t, board, size) : NULL;
    return (shared_cards){pd_sum_up(t, board, size), row};
}

/* List the cards of a hand and its board, for the layouts that cannot precompute a board. */
PD_INLINE int list_hand(uint64_t board, const uint8_t *hole, int hole_size, int capacity, uint8_t *cards)
{
    int count = 0;
    for (; count < hole_size && count < capacity; count++)
        cards[count] = hole[count];
    for (; board && count < capacity; board &= board - 1)
        cards[count++] = lowest_card(board);
    return count;
}

static inline uint16_t score_card_by_card(const pd_tables *t, uint64_t board, const uint8_t *hole,
                                          int hole_size)
{
    uint8_t cards[PD_MAX_CARDS];
    return (uint16_t)pd_score(t, cards, list_hand(board, hole, hole_size, PD_MAX_CARDS, cards));
}

static inline uint16_t score_by_call(const pd_tables *t, uint64_t board, const uint8_t *hole,
                                     int hole_size)
{
    uint8_t cards[16];
    return (uint16_t)t->score_any(t, cards, list_hand(board, hole, hole_size, sizeof cards, cards));
}

PD_INLINE uint16_t score_hand(const pd_tables *t, scoring way, shared_cards board, int board_size,
                              const uint8_t *hole, int hole_size)
{
    if (way == BY_OMAHA)
        return pd_omaha_score(t, board.omaha_row, board.sum, hole, hole_size);
    if (way == BY_CALL)
        return score_by_call(t, board.sum.set, hole, hole_size);
    if (way == CARD_BY_CARD && board_size)
        return score_card_by_card(t, board.sum.set, hole, hole_size);
    if (way == CARD_BY_CARD)
        return (uint16_t)pd_score(t, hole, hole_size);

    const pd_size *s = &t->sizes[hole_size + board_size];
    const uint64_t key = board.sum.key + pd_key(t, hole, hole_size);
    if (key & PD_FLUSH_BITS)
        return pd_flush_score(s, key, board.sum.set | pd_sum_up(t, hole, hole_size).set);
    return pd_rank_score(s, key);
}

#endif
