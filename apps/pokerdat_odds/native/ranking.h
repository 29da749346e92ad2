/* Compare every combo on one board with a weighted range, in linear time.
 *
 * A combo's *margin* is the weight that it beats minus the weight that it loses to. By
 * inclusion-exclusion, that is its margin against the whole range, minus its margins against the
 * combos that hold its first card and those that hold its second. The combo itself is subtracted
 * twice, but it ties with itself and so adds 0. All three margins are prefix sums over the combos in
 * order of score, and that order is computed once for a board:
 *
 *   level  One of the board's distinct scores.
 *   group  The combos of one level that hold a card of one rank.
 *   cell   One suit of a group: the combos of one level that hold one card.
 *
 * Each combo is in two cells. The sums leave in each cell half of its level's margin against the
 * whole range, minus that level's margin against the holders of the cell's card. So a combo's
 * margin is the sum of its two cells.
 */
#ifndef ODDS_RANKING_H
#define ODDS_RANKING_H

#include "equity/sets.h"

enum { RANK_COUNT = 13, MAX_BLOCKS = 13 * 12 / 2 };

/* Only one suit can make a flush, so two ranks have at most four scores between them. */
enum { MAX_GROUPS = 13 * 13 * 4 };

/* The 16 combos of two different ranks, which are summed as vectors. Its *members* are the unblocked
 * ones with the lowest score, which is all the unblocked ones unless some make a flush. */
typedef struct {
    uint16_t high_group, low_group;
    /* For each suit of the higher card: the first of its four consecutive combos, and a mask of
     * those that are members. */
    uint16_t first_combos[4];
    uint8_t members[4];
} combo_block;

/* A combo that is summed by itself because it is a member of no block: a pair, or a flush. */
typedef struct {
    uint16_t combo;
    uint16_t cells[2]; /* each is 4 * group + suit */
} single_combo;

/* Immutable once built. A blocked combo is one that shares a card with the board. */
typedef struct {
    size_t level_count, block_count, single_count, blocked_count;
    size_t first_groups[RANK_COUNT + 1]; /* by rank; its groups follow in order of level */
    uint16_t group_levels[MAX_GROUPS];
    combo_block blocks[MAX_BLOCKS];
    single_combo singles[COMBOS];
    uint16_t blocked[COMBOS];
} board_ranking;

typedef enum {
    MARGINS, /* for Board.showdown: the weight beaten minus the weight lost to */
    UNBLOCKED /* for Board.live: the weight that shares no card with the combo */
} ranking_sum;

/* ranking.c. `r` must be zeroed. `scores` has COMBOS items, with 0 for a blocked combo. Return 0 if
 * the scores need more than MAX_GROUPS, which those of a real board never do. */
int build_ranking(board_ranking *r, const uint16_t *scores);

/* ranking_sums.c. Write COMBOS results from COMBOS finite weights, in plain floating point. Return
 * whether they are accurate, given that no weight is negative: the subtractions lose precision if a
 * combo blocks or ties nearly all the weight. */
int sum_by_ranking(const board_ranking *r, ranking_sum sum, const double *weights, double *results);

/* ranking_exact.c. The same sums, recomputed exactly where they would be inaccurate. Return 0 if a
 * weight is negative or not finite, or if a weight or a result would overflow.
 *
 * A result's error is under 1e-9 of the weight that counts toward it, however heavy the other
 * weights are. With `is_exact`, results that sum the same weights are equal to the last bit.
 */
int weigh_by_ranking(const board_ranking *r, ranking_sum sum, int is_exact, const double *weights,
                    double *results);

#endif
