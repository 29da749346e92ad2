/* The loops that add up showdowns. None needs the GIL. */
#ifndef POKERDAT_EQUITY_H
#define POKERDAT_EQUITY_H

#include "multisets.h"
#include "showdown.h"

/* classes.c: every board for known hands, counted by class. Free the scratch with `free`. */
typedef struct class_scratch class_scratch;
class_scratch *pd_new_class_scratch(const multiset_numbers *numbers);
void pd_count_board_classes(const game *g, const deal *d, uint64_t deck, class_scratch *scratch,
                         totals *t, details *more, double weight);

/* heads_up_flop.c: the same, for two players with two cards each on a flop, without details. */
void pd_count_heads_up_flop(const game *g, const deal *d, uint64_t deck, totals *t);

/* enumerate.c: every way to give each player one of their hands. With a scratch, boards are
 * counted by class. Without one, each is visited. */
typedef struct {
    const uint8_t *cards;
    const double *weights;
    size_t count;
} hand_list;
/* The group of the renamings of suits that change neither the game nor any list. Of the sets of
 * hands that they map to each other, one is visited, and counts for all. So the details by combo
 * are right only once they are averaged over the group. */
typedef struct {
    const uint8_t *suits; /* a row of four for each renaming */
    size_t count;
} symmetries;
void pd_enumerate_deals(const game *g, deal *d, const hand_list *lists, const symmetries *same,
                        class_scratch *scratch, totals *t, details *more);
/* The same for the hands already in the deal, with shares in units of 1/POT. Return the number of
 * boards. */
double pd_count_boards(const game *g, deal *d, uint64_t deck, class_scratch *scratch, totals *found);

/* sample.c. equities/dealing.py explains and builds these arrays. */
typedef struct {
    const uint8_t *seats, *combos;
    const int32_t *first_groups, *group_masks, *first_combos, *guides;
    const double *group_weights, *cumulative, *ways;
    size_t count, states;
    int combo_size; /* 2 cards, or 4 in Omaha */
} range_plan;

typedef struct {
    deal known;
    /* For each seat, and then the board: the index of its first card that is dealt from the
     * deck. */
    int first_open[MAX_PLAYERS + 1];
    range_plan ranges;
    uint64_t seed;
    int64_t trials, attempts; /* Sampling stops at whichever limit it reaches first. */
} sampling;
void pd_sample_deals(const game *g, const sampling *job, totals *t, details *more);

/* settle.c: a batch of deals, in which each card is a column with an item for each trial. */
enum { BATCH = 128 };
typedef struct {
    const uint8_t *cards[MAX_PLAYERS + 1][SEAT_CARDS];
} batch;
/* All BATCH deals are scored, so all must be legal. Only the first `trials` count. */
void pd_settle_batch(const game *g, const batch *b, int trials, totals *t, details *more);

#endif
