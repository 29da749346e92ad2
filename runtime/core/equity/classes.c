/* Count the outcomes for known hands without visiting each board.
 *
 * Without flushes, only the multiset of a board's ranks matters: that is the board's *class*. First
 * the boards that a flush wins are counted, and subtracted from their classes. Then each class is
 * one showdown, weighted by its remaining boards. A flush needs three of at most five board cards
 * in its suit, so no board is subtracted twice.
 */
#include "equity.h"

#include <stdlib.h>
#include <string.h>

#include "../layouts/multiset.h"

struct class_scratch {
    const multiset_numbers *numbers;
    /* The cards to come: all of them, those in one suit, and the others. */
    multiset all[FIVE_RANKS + 1], suited[FIVE_DISTINCT_RANKS + 1], others[TWO_RANKS + 1];

    /* By class, ignoring flushes: */
    int32_t boards[UP_TO_FIVE_RANKS]; /* the boards that are not yet counted */
    uint16_t top_score[UP_TO_FIVE_RANKS];
    uint16_t high_winners[UP_TO_FIVE_RANKS], low_winners[UP_TO_FIVE_RANKS];
    uint16_t scores[UP_TO_FIVE_RANKS][MAX_PLAYERS];
};

/* The state of the count for one set of hands. */
typedef struct {
    const game *g;
    const deal *d;
    uint64_t deck;
    int to_come;
    class_scratch *scratch;
    totals *t; /* in which each board has a weight of 1 */
    details *more;
    double weight; /* a board's weight in the details */
} counting;

/* The known cards of one suit, as ranks. */
typedef struct {
    uint64_t lane;
    unsigned board, holes[MAX_PLAYERS];
    int needed[MAX_PLAYERS]; /* the cards of the suit that must still come for a flush */
} suit_view;

class_scratch *pd_new_class_scratch(const multiset_numbers *numbers)
{
    class_scratch *scratch = malloc(sizeof *scratch);
    if (scratch)
        scratch->numbers = numbers;
    return scratch;
}

/* `keys` are those of each player's hand with the known board. */
PD_INLINE void score_by_keys(const counting *c, const uint64_t *keys, const multiset *m,
                             uint16_t *scores)
{
    const game *g = c->g;
    const pd_size *s = &g->high->sizes[g->hole_size + g->board_size];
    /* A sum of exactly five keys is faster than a loop. The padding is card 0, so its keys are
     * subtracted here. */
    const uint64_t spare = (uint64_t)(5 - c->to_come) * g->high->card_keys[0];
    const uint64_t key = pd_sum_up(g->high, m->clubs, 5).key - spare;
    for (int p = 0; p < g->contenders; p++)
        scores[p] = pd_rank_score(s, keys[p] + key);
}

/* In the multiset layout, a key has half a byte for the cards of each rank. */
PD_INLINE uint64_t count_ranks(const uint8_t *cards, int count)
{
    uint64_t by_rank = 0;
    for (int i = 0; i < count; i++)
        by_rank += UINT64_C(1) << (cards[i] & 60);
    return by_rank;
}

PD_INLINE const pd_multiset *multiset_layout(const game *g)
{
    return &((const pd_scorer *)g->high)->multiset;
}

PD_INLINE void score_by_counts(const counting *c, const uint64_t *keys, const multiset *m,
                               uint16_t *scores)
{
    const game *g = c->g;
    const uint64_t key = count_ranks(m->clubs, c->to_come);
    for (int p = 0; p < g->contenders; p++)
        scores[p] = pd_multiset_rank_score(multiset_layout(g), keys[p] + key, g->hole_size + g->board_size);
}

PD_INLINE void score_omaha(const counting *c, const pd_tables *t, const multiset *m, uint16_t *scores)
{
    const game *g = c->g;
    uint8_t board[5];
    for (int i = 0; i < g->board_size; i++)
        board[i] = i < c->to_come ? m->clubs[i] : c->d->cards[BOARD][i - c->to_come];
    const uint16_t *row = pd_omaha_row(t, board, g->board_size);
    for (int p = 0; p < g->contenders; p++)
        scores[p] = pd_omaha_rank_score(t, row, c->d->cards[p], g->hole_size);
}

/* Fill in the scratch for each class, and return the end of the list of classes. */
PD_INLINE const multiset *score_classes(const counting *c)
{
    const game *g = c->g;
    class_scratch *s = c->scratch;
    const uint64_t board_key = pd_sum_up(g->high, c->d->cards[BOARD], g->board_known).key;
    uint64_t keys[MAX_PLAYERS];
    for (int p = 0; p < g->contenders; p++)
        keys[p] = pd_key(g->high, c->d->cards[p], g->hole_size) + board_key;
    for (int p = 0; g->high->layout == PD_MULTISET && p < g->contenders; p++)
        keys[p] = count_ranks(c->d->cards[p], g->hole_size) + count_ranks(c->d->cards[BOARD], g->board_known);

    const multiset *end = pd_list_multisets(s->numbers, c->deck, c->to_come, s->all);
    for (const multiset *m = s->all; m < end; m++) {
        const size_t number = m->number;
        uint16_t *scores = s->scores[number];
        uint16_t *top = &s->top_score[number];
        /* The low hand is scored first, since the high scores must be the ones left in the
         * scratch. */
        s->low_winners[number] = 0;
        if (g->low) {
            score_omaha(c, g->low, m, scores);
            s->low_winners[number] = (uint16_t)best_of(scores, g->contenders, top);
        }
        if (g->high->layout == PD_HASH)
            score_by_keys(c, keys, m, scores);
        else if (g->high->layout == PD_MULTISET)
            score_by_counts(c, keys, m, scores);
        else
            score_omaha(c, g->high, m, scores);
        s->high_winners[number] = (uint16_t)best_of(scores, g->contenders, top);
        s->boards[number] = (int32_t)m->ways;
        for (int p = 0; c->more && p < g->contenders; p++)
            record_score(c->more, p, scores[p], c->weight * m->ways);
    }
    return end;
}

/* How many board cards of a suit give a flush to a hand with these ranks in it: 3 or more. */
PD_INLINE int flush_needs(const game *g, unsigned hole)
{
    enum { NEVER = 6 };
    if (g->high->layout != PD_OMAHA)
        return 5 - pd_count_bits(hole);
    return pd_count_bits(hole) >= 2 ? 3 : NEVER;
}

PD_INLINE uint16_t flush_score(const game *g, unsigned board, unsigned hole)
{
    if (g->high->layout == PD_HASH)
        return g->high->sizes[g->hole_size + g->board_size].flushes[board | hole];
    if (g->high->layout == PD_MULTISET)
        return multiset_layout(g)->sizes[g->hole_size + g->board_size].flushes[board | hole];
    return pd_omaha_flush_score(g->high, board, hole);
}

PD_INLINE void view_suit(const counting *c, int suit, suit_view *view)
{
    const game *g = c->g;
    view->lane = UINT64_C(0x1FFF) << 16 * suit;
    view->board = ranks_in_suit(pd_sum_up(g->high, c->d->cards[BOARD], g->board_known).set, suit);
    for (int p = 0; p < g->contenders; p++) {
        view->holes[p] = ranks_in_suit(pd_sum_up(g->high, c->d->cards[p], g->hole_size).set, suit);
        view->needed[p] = flush_needs(g, view->holes[p]) - pd_count_bits(view->board);
    }
}

/* In the details, move these boards from each player's score by rank to their flush, where the
 * flush is better. */
PD_INLINE void record_flushes(const counting *c, const uint16_t *flushes, size_t number,
                              uint32_t boards)
{
    const uint16_t *plain = c->scratch->scores[number];
    for (int p = 0; p < c->g->contenders; p++)
        if (flushes[p] > plain[p]) {
            record_score(c->more, p, flushes[p], c->weight * boards);
            record_score(c->more, p, plain[p], -c->weight * boards);
        }
}

/* Count the boards that a flush wins, among those with exactly `in_suit` new cards of this suit.
 *
 * Such a board is a set of ranks in the suit, which determines every flush, and at most two other
 * cards. If the best flush beats the best hand of the board's class, its holders win the board, and
 * the board is subtracted from the class. Otherwise the board stays in the class. So the boards
 * counted here and those left in the classes always add up to all boards.
 *
 * `is_plain` means no low hand and no details. Each inlined call has it as a constant.
 */
PD_INLINE void take_out_flushes(const counting *c, const suit_view *view, int in_suit, int is_plain)
{
    const game *g = c->g;
    class_scratch *s = c->scratch;
    unsigned holders = 0;
    for (int p = 0; p < g->contenders; p++)
        holders |= (unsigned)(in_suit >= view->needed[p]) << p;
    if (!holders)
        return;

    const multiset_numbers *numbers = s->numbers;
    const int off_suit = c->to_come - in_suit;
    const multiset *suited_end = pd_list_multisets(numbers, c->deck & view->lane, in_suit, s->suited);
    const multiset *others_end = pd_list_multisets(numbers, c->deck & ~view->lane, off_suit, s->others);
    for (const multiset *suited = s->suited; suited < suited_end; suited++) {
        const unsigned board = view->board | ranks_in_suit(pd_sum_up(g->high, suited->clubs, in_suit).set, 0);
        uint16_t flushes[MAX_PLAYERS], best_flush;
        for (int p = 0; p < g->contenders; p++)
            flushes[p] = holders >> p & 1 ? flush_score(g, board, view->holes[p]) : 0;
        const unsigned winners = best_of(flushes, g->contenders, &best_flush);

        int32_t won = 0;
        for (const multiset *other = s->others; other < others_end; other++) {
            size_t number = suited->number;
            if (off_suit > 0)
                number = numbers->with_rank[number][other->clubs[0] / 4];
            if (off_suit > 1)
                number = numbers->with_rank[number][other->clubs[1] / 4];
            const int32_t taken = best_flush > s->top_score[number] ? (int32_t)other->ways : 0;
            s->boards[number] -= taken;
            won += taken;
            /* Who wins the low depends on the class, so a split pot is settled class by class. */
            if (!is_plain && g->low && taken)
                settle(c->t, winners, s->low_winners[number], taken);
            if (!is_plain && c->more)
                record_flushes(c, flushes, number, other->ways);
        }
        if (!g->low)
            settle(c->t, winners, 0, won);
    }
}

/* Few different sets of winners occur, so total the boards of each set before dividing pots. */
PD_INLINE void settle_classes(const counting *c, const multiset *end)
{
    const class_scratch *s = c->scratch;
    const unsigned sets_of_winners = 1u << c->g->contenders;
    int32_t by_winners[1 << MAX_PLAYERS];
    memset(by_winners, 0, sets_of_winners * sizeof *by_winners);
    for (const multiset *m = s->all; m < end; m++) {
        const size_t number = m->number;
        if (s->low_winners[number])
            settle(c->t, s->high_winners[number], s->low_winners[number], s->boards[number]);
        else
            by_winners[s->high_winners[number]] += s->boards[number];
    }
    for (unsigned winners = 1; winners < sets_of_winners; winners++)
        if (by_winners[winners])
            settle(c->t, winners, 0, by_winners[winners]);
}

void pd_count_board_classes(const game *g, const deal *d, uint64_t deck, class_scratch *scratch,
                         totals *t, details *more, double weight)
{
    const counting c = {.g = g, .d = d, .deck = deck, .to_come = g->board_size - g->board_known,
                        .scratch = scratch, .t = t, .more = more, .weight = weight};
    const multiset *end = score_classes(&c);
    for (int suit = 0; suit < 4; suit++) {
        suit_view view;
        view_suit(&c, suit, &view);
        for (int in_suit = 0; in_suit <= c.to_come; in_suit++) {
            if (g->low || more)
                take_out_flushes(&c, &view, in_suit, 0);
            else
                take_out_flushes(&c, &view, in_suit, 1);
        }
    }
    settle_classes(&c, end);
}
