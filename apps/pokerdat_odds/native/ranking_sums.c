/* The prefix sums that ranking.h describes. */
#include "ranking.h"

#include <float.h>
#include <string.h>

#include "double4.h"

#define LEAST_UNBLOCKED_SHARE (1.0 / 1024)
/* Above this total an intermediate sum could overflow. Below its inverse, halving could round. */
#define GREATEST_TOTAL (DBL_MAX / 1e6)

/* The range's weight by cell, card and level. Cells and levels are later overwritten by margins. */
typedef struct {
    double cells[4 * MAX_GROUPS];
    double cards[CARDS];
    double levels[MAX_GROUPS]; /* twice the weight, since a combo is in two cells */
    double total;
} tallies;

/* For each mask of a block's `members`, the factors that zero the weights of the other combos. */
static const double MEMBERS[16][4] = {
    {0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}, {1, 1, 0, 0}, {0, 0, 1, 0}, {1, 0, 1, 0},
    {0, 1, 1, 0}, {1, 1, 1, 0}, {0, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, 1}, {1, 1, 0, 1},
    {0, 0, 1, 1}, {1, 0, 1, 1}, {0, 1, 1, 1}, {1, 1, 1, 1},
};

PD_INLINE double4 member_weights(const combo_block *block, int high, const double *weights)
{
    const double4 row = load4(weights + block->first_combos[high]);
    return times(row, load4(MEMBERS[block->members[high]]));
}

PD_INLINE void add_to_group(tallies *t, size_t group, double4 weights)
{
    store4(t->cells + 4 * group, plus(load4(t->cells + 4 * group), weights));
}

PD_INLINE void tally_block(const combo_block *block, const double *weights, tallies *t)
{
    /* By the suit of the higher card. */
    const double4 clubs = member_weights(block, 0, weights);
    const double4 diamonds = member_weights(block, 1, weights);
    const double4 hearts = member_weights(block, 2, weights);
    const double4 spades = member_weights(block, 3, weights);
    add_to_group(t, block->low_group, plus(plus(clubs, diamonds), plus(hearts, spades)));
    add_to_group(t, block->high_group, (double4){sums_of(clubs, diamonds), sums_of(hearts, spades)});
}

static void tally_cells(const board_ranking *r, const double *PD_RESTRICT weights, tallies *PD_RESTRICT t)
{
    memset(t->cells, 0, 4 * r->first_groups[RANK_COUNT] * sizeof(double));
    for (size_t i = 0; i < r->block_count; i++)
        tally_block(&r->blocks[i], weights, t);
    for (size_t i = 0; i < r->single_count; i++) {
        const single_combo *single = &r->singles[i];
        const double weight = weights[single->combo];
        t->cells[single->cells[0]] += weight;
        t->cells[single->cells[1]] += weight;
    }
}

static void tally_cards_and_levels(const board_ranking *r, tallies *t)
{
    memset(t->levels, 0, r->level_count * sizeof(double));
    double twice_total = 0;
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        double4 cards = splat4(0);
        for (size_t group = r->first_groups[rank]; group < r->first_groups[rank + 1]; group++) {
            const double4 cells = load4(t->cells + 4 * group);
            cards = plus(cards, cells);
            t->levels[r->group_levels[group]] += sum_of(cells);
        }
        store4(t->cards + 4 * rank, cards);
        twice_total += sum_of(cards);
    }
    t->total = twice_total / 2;
}

/* Replace each level's weight by half its margin against the whole range. Return the largest weight
 * of a level. */
static double weigh_levels(const board_ranking *r, tallies *t)
{
    /* Half of (the weight below this level - the weight at or above it). */
    double balance = -t->total / 2, heaviest = 0;
    for (size_t level = 0; level < r->level_count; level++) {
        const double weight = t->levels[level] / 2;
        t->levels[level] = balance + weight / 2;
        balance += weight;
        heaviest = weight > heaviest ? weight : heaviest;
    }
    return heaviest;
}

/* Replace each cell's weight by its term of a combo's margin: half the margin against the whole
 * range, minus the margin against the holders of the cell's card. A combo ties with itself, so its
 * own weight is in neither margin. */
static void share_margins(const board_ranking *r, tallies *t)
{
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        /* For each suit's card: its weight at or above this group's level, minus its weight
         * below. */
        double4 balances = load4(t->cards + 4 * rank);
        for (size_t group = r->first_groups[rank]; group < r->first_groups[rank + 1]; group++) {
            const double4 half_margin = splat4(t->levels[r->group_levels[group]]);
            const double4 weights = load4(t->cells + 4 * group);
            store4(t->cells + 4 * group, plus(half_margin, minus(balances, weights)));
            balances = minus(balances, plus(weights, weights));
        }
    }
}

/* A block writes all 16 combos. The results of non-members are overwritten afterwards. */
static void write_margins(const board_ranking *r, const tallies *PD_RESTRICT t, double *PD_RESTRICT results)
{
    for (size_t i = 0; i < r->block_count; i++) {
        const combo_block *block = &r->blocks[i];
        const double *high_cells = t->cells + 4 * block->high_group;
        const double4 low_cells = load4(t->cells + 4 * block->low_group);
        PD_UNROLLED
        for (int high = 0; high < 4; high++) {
            const double4 margins = plus(splat4(high_cells[high]), low_cells);
            store4(results + block->first_combos[high], margins);
        }
    }
    for (size_t i = 0; i < r->single_count; i++) {
        const single_combo *single = &r->singles[i];
        results[single->combo] = t->cells[single->cells[0]] + t->cells[single->cells[1]];
    }
}

/* A combo's own weight is subtracted with both of its cards, so it is added back once. */
static void write_unblocked(const tallies *PD_RESTRICT t, const double *PD_RESTRICT weights,
                            double *PD_RESTRICT results)
{
    size_t first = 0;
    for (size_t high = 1; high < CARDS; high++) {
        const double without_high = t->total - t->cards[high];
        for (size_t low = 0; low < high; low++)
            results[first + low] = without_high - t->cards[low] + weights[first + low];
        first += high;
    }
}

/* An upper bound on the weight that any combo blocks: that of the two heaviest cards. */
static double most_blocked(const tallies *t)
{
    double first = 0, second = 0;
    for (size_t card = 0; card < CARDS; card++) {
        const double weight = t->cards[card];
        const double lesser = weight < first ? weight : first;
        second = lesser > second ? lesser : second;
        first = weight > first ? weight : first;
    }
    return first + second;
}

int sum_by_ranking(const board_ranking *r, ranking_sum sum, const double *weights, double *results)
{
    tallies t;
    tally_cells(r, weights, &t);
    tally_cards_and_levels(r, &t);
    double most_left_out = most_blocked(&t);
    if (sum == MARGINS) {
        most_left_out += weigh_levels(r, &t);
        share_margins(r, &t);
        write_margins(r, &t, results);
    } else {
        write_unblocked(&t, weights, results);
    }
    PD_UNROLLED
    for (size_t i = 0; i < r->blocked_count; i++)
        results[r->blocked[i]] = 0;

    if (t.total == 0)
        return 1;
    const int is_in_range = t.total > 1 / GREATEST_TOTAL && t.total < GREATEST_TOTAL;
    return is_in_range && t.total - most_left_out >= t.total * LEAST_UNBLOCKED_SHARE;
}
