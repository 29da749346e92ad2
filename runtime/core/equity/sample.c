/* Monte Carlo equity. Trials are independent, so the usual standard error applies.
 *
 * Trials are dealt in batches, with a column for each card, so that most loops vectorise.
 */
#include "equity.h"

#include <string.h>

typedef uint8_t card_column[BATCH];

typedef struct {
    /* The `held` cards drawn from ranges, and then the cards drawn from the deck. */
    card_column drawn[CARDS_AND_JOKERS];
    int held, count;
    /* The cards that cannot be drawn, in ascending order. Each fills a whole column. */
    card_column gone[CARDS_AND_JOKERS];
    int gone_count, pack_size;
    card_column constants[CARDS_AND_JOKERS]; /* a column of each card, for known cards */
} columns;

/* SplitMix64. */
PD_INLINE uint64_t random_bits(uint64_t *state)
{
    *state += UINT64_C(0x9E3779B97F4A7C15);
    uint64_t bits = *state;
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

/* A multiple of 2^-53 below 1. Its product with an integer n rounds to less than n. */
PD_INLINE double random_fraction(uint64_t *state)
{
    return (double)(int64_t)(random_bits(state) >> 11) / (double)(INT64_C(1) << 53);
}

/* Choose a group of combos for one range, in proportion to the ways to complete the deal.
 *
 * `left` is the drawn weight minus that of the groups skipped so far. If rounding leaves some
 * weight over at the end, `chosen` is the last possible group.
 */
PD_INLINE int32_t draw_group(const range_plan *r, size_t range, int32_t taken, uint64_t *state)
{
    int32_t chosen = r->first_groups[range];
    if (r->states == 1)
        return chosen;
    const double *ways_after = r->ways + (range + 1) * r->states;
    double left = random_fraction(state) * r->ways[range * r->states + (size_t)taken];
    for (int32_t group = chosen; group < r->first_groups[range + 1] && left >= 0; group++) {
        const int32_t mask = r->group_masks[group];
        if (!(mask & taken) && ways_after[mask | taken] > 0) {
            left -= r->group_weights[group] * ways_after[mask | taken];
            chosen = group;
        }
    }
    return chosen;
}

/* The search starts inside the group, whose last cumulative weight is 1, so it stays in bounds. */
PD_INLINE size_t draw_combo(const range_plan *r, int32_t group, uint64_t *state)
{
    const int32_t first = r->first_combos[group];
    const int32_t size = r->first_combos[group + 1] - first;
    const double fraction = random_fraction(state);
    int32_t combo = r->guides[first + (int32_t)(fraction * size)];
    while (r->cumulative[combo] <= fraction)
        combo++;
    return (size_t)combo;
}

/* Return 0 if two combos share a card. The caller then redraws all, since redrawing only one would
 * bias the deal. */
PD_INLINE int draw_ranges(const range_plan *r, size_t size, card_column *drawn, int trial,
                          uint64_t *state)
{
    int32_t hot_cards = 0;
    uint64_t held = 0;
    for (size_t range = 0; range < r->count; range++) {
        const int32_t group = draw_group(r, range, hot_cards, state);
        uint8_t combo[4];
        memcpy(combo, r->combos + size * draw_combo(r, group, state), size);
        uint64_t set = 0;
        for (size_t i = 0; i < size; i++)
            set |= UINT64_C(1) << combo[i];
        if (set & held)
            return 0;
        held |= set;
        hot_cards |= r->group_masks[group];
        for (size_t i = 0; i < size; i++)
            drawn[size * range + i][trial] = combo[i];
    }
    return 1;
}

/* `close_gap` converts an index into a deck to the index once the card `gone` is removed, and
 * `open_gap` converts back. Indices are below 54, and are compared as signed bytes because SSE2 has
 * no unsigned comparison. */

PD_INLINE void close_gap(uint8_t *PD_RESTRICT places, const uint8_t *PD_RESTRICT gone)
{
    for (int i = 0; i < BATCH; i++)
        places[i] = (uint8_t)(places[i] - ((int8_t)places[i] > (int8_t)gone[i]));
}

PD_INLINE void open_gap(uint8_t *PD_RESTRICT places, const uint8_t *PD_RESTRICT gone)
{
    for (int i = 0; i < BATCH; i++)
        places[i] = (uint8_t)(places[i] + ((int8_t)places[i] >= (int8_t)gone[i]));
}

/* Fill a column with uniform indices below `size`. One 58-bit fraction gives four, with a bias
 * under 1e-10: an index is the integer part of fraction * size, and the fractional part gives the
 * next. */
PD_INLINE void draw_places(uint8_t *column, uint64_t size, uint64_t *state)
{
    /* Without `volatile`, the compiler packs these stores into words, which is slower. */
    volatile uint8_t *places = column;
    for (int trial = 0; trial < BATCH; trial += 4) {
        uint64_t fraction = random_bits(state);
        for (int i = 0; i < 4; i++) {
            fraction = (fraction & UINT64_MAX >> 6) * size;
            places[trial + i] = (uint8_t)(fraction >> 58);
        }
    }
}

/* Deal the columns that come from the deck. At first, column j holds an index among the cards that
 * the earlier columns leave. Any such indices are a legal deal, so no draw is rejected. */
static void draw_cards(columns *c, uint64_t *shared_state)
{
    const int held = c->held, count = c->count, gone_count = c->gone_count;
    for (int j = 0; j < held; j++) {
        for (int i = gone_count - 1; i >= 0; i--)
            close_gap(c->drawn[j], c->gone[i]);
        for (int i = 0; i < j; i++)
            close_gap(c->drawn[j], c->drawn[i]);
    }

    uint64_t state = *shared_state;
    for (int j = held; j < count; j++)
        draw_places(c->drawn[j], (uint64_t)(c->pack_size - gone_count - j), &state);
    *shared_state = state;

    /* Convert the indices to cards, last column first, since each needs the earlier ones as
     * indices. */
    for (int j = count - 1; j >= 0; j--) {
        for (int i = j - 1; i >= 0; i--)
            open_gap(c->drawn[j], c->drawn[i]);
        for (int i = 0; i < gone_count; i++)
            open_gap(c->drawn[j], c->gone[i]);
    }
}

/* Point each card of the deal at its column. */
static void lay_out(const game *g, const sampling *job, columns *c, batch *b)
{
    c->gone_count = 0;
    c->pack_size = CARDS + g->jokers;
    for (int card = 0; card < c->pack_size; card++) {
        memset(c->constants[card], card, BATCH);
        if (!(g->deck & bit_of_card(card)))
            memset(c->gone[c->gone_count++], card, BATCH);
    }
    for (int seat = 0; seat <= BOARD; seat++)
        for (int i = 0; i < SEAT_CARDS; i++)
            b->cards[seat][i] = c->constants[job->known.cards[seat][i]];

    c->count = 0;
    for (size_t range = 0; range < job->ranges.count; range++)
        for (int i = 0; i < job->ranges.combo_size; i++)
            b->cards[job->ranges.seats[range]][i] = c->drawn[c->count++];
    c->held = c->count;
    for (int p = 0; p < g->players; p++)
        for (int i = job->first_open[p]; i < g->hole_size; i++)
            b->cards[p][i] = c->drawn[c->count++];
    for (int i = job->first_open[BOARD]; i < g->board_size; i++)
        b->cards[BOARD][i] = c->drawn[c->count++];
}

/* Draw the ranges for up to `wanted` trials, using up attempts. Return how many were drawn. */
static int fill_ranges(const range_plan *shared_plan, columns *c, int wanted, int64_t *attempts,
                       uint64_t *shared_state)
{
    /* A local copy, since a store through a byte pointer may alias anything else. */
    const range_plan plan = *shared_plan;
    uint64_t state = *shared_state;
    int64_t left = *attempts;
    int filled = 0;
    if (plan.combo_size == 2)
        for (; filled < wanted && left > 0; left--)
            filled += draw_ranges(&plan, 2, c->drawn, filled, &state);
    else
        for (; filled < wanted && left > 0; left--)
            filled += draw_ranges(&plan, 4, c->drawn, filled, &state);
    *shared_state = state;
    *attempts = left;

    /* The unused trials of a batch are scored too, so they get a copy of a legal deal. */
    for (int j = 0; filled && j < c->held; j++)
        memset(c->drawn[j] + filled, c->drawn[j][0], (size_t)(BATCH - filled));
    return filled;
}

void pd_sample_deals(const game *g, const sampling *job, totals *t, details *more)
{
    columns c;
    batch b;
    lay_out(g, job, &c, &b);

    uint64_t state = job->seed;
    int64_t trials = job->trials, attempts = job->attempts;
    while (trials > 0 && attempts > 0) {
        int filled = trials < BATCH ? (int)trials : BATCH;
        if (c.held)
            filled = fill_ranges(&job->ranges, &c, filled, &attempts, &state);
        else
            attempts -= filled;
        if (!filled)
            return;
        draw_cards(&c, &state);
        pd_settle_batch(g, &b, filled, t, more);
        trials -= filled;
    }
}
