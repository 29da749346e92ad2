/* Sampled equity. Every trial is independent of the others, so the standard error is the plain one.
 *
 * Trials are dealt a batch at a time, a column for each card, so that most loops become vectors.
 */
#include <string.h>

#include "loops.h"

/* POT divides by any number of winners of a half. BATCH squares of it fit in 32 bits. */
enum { BATCH = 128, POT = 2 * 2520 };

typedef uint8_t card_column[BATCH];
typedef uint16_t score_column[BATCH];

/* SplitMix64. */
PD_INLINE uint64_t random_bits(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

PD_INLINE double random_fraction(uint64_t *state)
{
    return (double)(int64_t)(random_bits(state) >> 11) * 0x1p-53;
}

/* Choose a group of combos for one range, in proportion to the ways in which it can be completed. */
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

/* Return 0 if two combos collide. All are then drawn again: redrawing one would favour the others. */
PD_INLINE int draw_ranges(const range_plan *r, card_column *drawn, int trial, uint64_t *state)
{
    int32_t taken = 0;
    uint64_t held = 0;
    for (size_t range = 0; range < r->count; range++) {
        const int32_t group = draw_group(r, range, taken, state), first = r->first_combos[group];
        const double fraction = random_fraction(state);
        int32_t combo = r->guides[first + (int32_t)(fraction * (r->first_combos[group + 1] - first))];
        while (r->cumulative[combo] <= fraction)
            combo++;
        const uint8_t a = r->combos[2 * combo], b = r->combos[2 * combo + 1];
        const uint64_t set = UINT64_C(1) << a | UINT64_C(1) << b;
        if (set & held)
            return 0;
        held |= set;
        taken |= r->group_masks[group];
        drawn[2 * range][trial] = a;
        drawn[2 * range + 1][trial] = b;
    }
    return 1;
}

/* Between a card's place in a pack and its place once `gone` has been taken out. */

PD_INLINE void close_gap(uint8_t *restrict places, const uint8_t *restrict gone)
{
    for (int i = 0; i < BATCH; i++)
        places[i] = (uint8_t)(places[i] - ((int8_t)places[i] > (int8_t)gone[i]));
}

PD_INLINE void open_gap(uint8_t *restrict places, const uint8_t *restrict gone)
{
    for (int i = 0; i < BATCH; i++)
        places[i] = (uint8_t)(places[i] + ((int8_t)places[i] >= (int8_t)gone[i]));
}

/* Deal the columns from `held` on. Each card is drawn as a place among those that the earlier
 * columns leave, so no draw is ever repeated. `gone` has the cards that are not in the pack. */
static void draw_cards(card_column *drawn, int held, int count, card_column *gone, int gone_count,
                       uint64_t *shared_state)
{
    for (int j = 0; j < held; j++) {
        for (int i = gone_count - 1; i >= 0; i--)
            close_gap(drawn[j], gone[i]);
        for (int i = 0; i < j; i++)
            close_gap(drawn[j], drawn[i]);
    }
    uint64_t state = *shared_state;
    for (int j = held; j < count; j++) {
        /* A 58-bit fraction serves four draws, to 1 part in 10^10. */
        const uint64_t left = (uint64_t)(52 - gone_count - j);
        for (int trial = 0; trial < BATCH; trial += 4) {
            uint64_t fraction = random_bits(&state);
            for (int i = 0; i < 4; i++) {
                fraction = (fraction & UINT64_MAX >> 6) * left;
                ((volatile uint8_t *)drawn[j])[trial + i] = (uint8_t)(fraction >> 58);
            }
        }
    }
    *shared_state = state;
    for (int j = count - 1; j >= 0; j--) {
        for (int i = j - 1; i >= 0; i--)
            open_gap(drawn[j], drawn[i]);
        for (int i = 0; i < gone_count; i++)
            open_gap(drawn[j], gone[i]);
    }
}

/* A deal whose every card is a column. */
typedef struct {
    const uint8_t *cards[MAX_PLAYERS + 1][8];
} batch;

PD_INLINE void gather(const uint8_t *const *columns, int count, int trial, uint8_t *cards)
{
    for (int i = 0; i < count; i++)
        cards[i] = columns[i][trial];
}

PD_INLINE void score_sized(const pd_tables *t, const batch *b, int players, int hole_size,
                           int board_size, score_column *restrict scores)
{
    shared_cards boards[BATCH];
    uint8_t cards[8];
    for (int trial = 0; trial < BATCH; trial++) {
        gather(b->cards[BOARD], board_size, trial, cards);
        boards[trial] = share_cards(t, cards, board_size);
    }
    for (int p = 0; p < players; p++)
        for (int trial = 0; trial < BATCH; trial++) {
            gather(b->cards[p], hole_size, trial, cards);
            scores[p][trial] = score_hand(t, boards[trial], board_size, cards, hole_size);
        }
}

static void score_batch(const game *g, const pd_tables *t, const batch *b, score_column *scores)
{
#define SCORE_IF(hole, board) \
    if (g->hole_size == hole && g->board_size == board) { \
        score_sized(t, b, g->players, hole, board, scores); \
        return; \
    }
    SCORE_IF(2, 5) SCORE_IF(4, 5) SCORE_IF(5, 5) SCORE_IF(6, 5)
    SCORE_IF(4, 0) SCORE_IF(5, 0) SCORE_IF(7, 0)
    score_sized(t, b, g->players, g->hole_size, g->board_size, scores);
}

/* Share out each trial's half pot. A score under `least` wins nothing. */
static void share_half(score_column *restrict scores, int players, uint16_t least,
                       score_column *restrict shares)
{
    static const uint16_t each[] = {0, 2520, 1260, 840, 630, 504, 420, 360, 315, 280, 252};
    score_column best, winners = {0};
    for (int i = 0; i < BATCH; i++)
        best[i] = least;
    for (int p = 0; p < players; p++)
        for (int i = 0; i < BATCH; i++)
            best[i] = scores[p][i] > best[i] ? scores[p][i] : best[i];
    for (int p = 0; p < players; p++)
        for (int i = 0; i < BATCH; i++)
            winners[i] = (uint16_t)(winners[i] + (scores[p][i] == best[i]));
    for (int i = 0; i < BATCH; i++)
        winners[i] = each[winners[i]];
    for (int p = 0; p < players; p++)
        for (int i = 0; i < BATCH; i++)
            shares[p][i] = (uint16_t)(winners[i] & -(scores[p][i] == best[i]));
}

static void add_shares(const uint16_t *shares, int trials, player_totals *player)
{
    uint16_t wins = 0, ties = 0;
    uint32_t sum = 0, squares = 0;
    for (int i = 0; i < trials; i++) {
        const uint16_t tied = shares[i] == POT ? 0 : shares[i];
        wins = (uint16_t)(wins + (shares[i] == POT));
        ties = (uint16_t)(ties + (tied != 0));
        sum += tied;
        squares += (uint32_t)tied * tied;
    }
    player->wins += wins;
    player->ties += ties;
    player->tied_shares += (double)sum / POT;
    player->tied_squares += (double)squares / (POT * POT);
}

static void settle_batch(const game *g, const batch *b, int trials, totals *t, const details *more)
{
    score_column scores[MAX_PLAYERS], shares[MAX_PLAYERS], lows[MAX_PLAYERS], any_low = {0};
    if (g->low) {
        score_batch(g, g->low, b, scores);
        share_half(scores, g->players, 1, lows);
        for (int p = 0; p < g->players; p++)
            for (int i = 0; i < BATCH; i++)
                any_low[i] |= lows[p][i];
    }
    score_batch(g, g->high, b, scores);
    share_half(scores, g->players, 0, shares);
    for (int p = 0; p < g->players; p++) {
        const uint16_t *low = g->low ? lows[p] : any_low;
        for (int i = 0; i < BATCH; i++)
            shares[p][i] = (uint16_t)(shares[p][i] + low[i] + (shares[p][i] & -!any_low[i]));
        add_shares(shares[p], trials, &t->players[p]);
        for (int i = 0; more && i < trials; i++) {
            more->by_score[(size_t)p * more->scale + scores[p][i]] += 1;
            if (g->hole_size == 2) {
                combo_totals *combo = totals_of_combo(more, p, b->cards[p][0][i], b->cards[p][1][i]);
                const double share = (double)shares[p][i] / POT;
                combo->weight += 1;
                combo->share += share;
                combo->squares += share * share;
            }
        }
    }
    t->weight = t->deals += trials;
}

int64_t sample_deals(const game *g, const deal *d, const uint8_t *open, int open_count,
                     const range_plan *ranges, uint64_t state, int64_t trials, int64_t attempts,
                     totals *t, const details *more)
{
    card_column drawn[52] = {{0}}, gone[52], constants[52];
    int gone_count = 0;
    for (int card = 0; card < 52; card++) {
        memset(constants[card], card, BATCH);
        if (!(g->deck & g->high->card_bits[card]))
            memset(gone[gone_count++], card, BATCH);
    }
    const int held = 2 * (int)ranges->count;
    batch b;
    for (int seat = 0; seat <= BOARD; seat++)
        for (int i = 0; i < 8; i++)
            b.cards[seat][i] = constants[d->cards[seat][i]];
    for (int j = 0; j < held; j++)
        b.cards[ranges->seats[j / 2]][j % 2] = drawn[j];
    for (int j = 0; j < open_count; j++)
        b.cards[open[j] / 8][open[j] % 8] = drawn[held + j];

    int64_t used = 0;
    while (trials > 0 && used < attempts) {
        const int wanted = trials < BATCH ? (int)trials : BATCH;
        int filled = held ? 0 : wanted;
        for (used += filled; filled < wanted && used < attempts; used++)
            filled += draw_ranges(ranges, drawn, filled, &state);
        if (!filled)
            break;
        /* The spare trials are scored too, so they must be legal deals. */
        for (int j = 0; j < held; j++)
            memset(drawn[j] + filled, drawn[j][0], (size_t)(BATCH - filled));
        draw_cards(drawn, held, held + open_count, gone, gone_count, &state);
        settle_batch(g, &b, filled, t, more);
        trials -= filled;
    }
    return used;
}
