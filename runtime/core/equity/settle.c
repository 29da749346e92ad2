/* Score a batch of sampled deals and divide its pots, in loops that vectorise. */
#include "equity.h"
#include "scoring.h"

typedef uint16_t score_column[BATCH];

PD_INLINE void gather(const uint8_t *const *columns, int count, int trial, uint8_t *cards)
{
    for (int i = 0; i < count; i++)
        cards[i] = columns[i][trial];
}

PD_INLINE void score_sized(const pd_tables *t, scoring way, const batch *b, int players,
                           int hole_size, int board_size, score_column *PD_RESTRICT scores)
{
    shared_cards boards[BATCH];
    uint8_t cards[SEAT_CARDS] = {0};
    for (int trial = 0; trial < BATCH; trial++) {
        gather(b->cards[BOARD], board_size, trial, cards);
        boards[trial] = share_cards(t, way, cards, board_size);
    }
    for (int p = 0; p < players; p++)
        for (int trial = 0; trial < BATCH; trial++) {
            gather(b->cards[p], hole_size, trial, cards);
            scores[p][trial] = score_hand(t, way, boards[trial], board_size, cards, hole_size);
        }
}

/* Each common game gets a specialised loop, with no branch left in it. */
static void score_batch(const game *g, const pd_tables *t, const batch *b, score_column *scores)
{
#define SCORE_IF(way, hole, board) \
    if (scoring_of(t) == way && g->hole_size == hole && g->board_size == board) { \
        score_sized(t, way, b, g->contenders, hole, board, scores); \
        return; \
    }
    SCORE_IF(BY_HASH, 2, 5)
    SCORE_IF(BY_HASH, 4, 0)
    SCORE_IF(BY_HASH, 5, 0)
    SCORE_IF(BY_HASH, 7, 0)
    SCORE_IF(BY_OMAHA, 4, 5)
    SCORE_IF(BY_OMAHA, 5, 5)
    SCORE_IF(BY_OMAHA, 6, 5)
    SCORE_IF(CARD_BY_CARD, 2, 5)
    SCORE_IF(CARD_BY_CARD, 4, 0)
    SCORE_IF(CARD_BY_CARD, 5, 0)
    SCORE_IF(CARD_BY_CARD, 7, 0)
#undef SCORE_IF
    score_sized(t, scoring_of(t), b, g->contenders, g->hole_size, g->board_size, scores);
}

/* `value` or 0, by a mask and not by a branch. */
PD_INLINE uint16_t only_if(int holds, uint16_t value)
{
    return (uint16_t)(value & -holds);
}

/* Divide one half of each trial's pot. A score below `least` wins nothing. */
static void share_half(score_column *PD_RESTRICT scores, int players, uint16_t least,
                       score_column *PD_RESTRICT shares)
{
    static const uint16_t by_winners[] = {0, 2520, 1260, 840, 630, 504, 420, 360, 315, 280, 252};
    score_column best, winners = {0}, each;
    for (int i = 0; i < BATCH; i++)
        best[i] = least;
    for (int p = 0; p < players; p++)
        for (int i = 0; i < BATCH; i++)
            best[i] = scores[p][i] > best[i] ? scores[p][i] : best[i];
    for (int p = 0; p < players; p++)
        for (int i = 0; i < BATCH; i++)
            winners[i] = (uint16_t)(winners[i] + (scores[p][i] == best[i]));
    for (int i = 0; i < BATCH; i++)
        each[i] = by_winners[winners[i]];
    for (int p = 0; p < players; p++)
        for (int i = 0; i < BATCH; i++)
            shares[p][i] = only_if(scores[p][i] == best[i], each[i]);
}

/* The sums within a batch are of integers, so the order in which vectors add them cannot matter.
 * BATCH squares of POT fit in 32 bits. */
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

static void add_halves(const uint16_t *shares, const uint16_t *lows, int trials, player_totals *player)
{
    uint32_t low_sum = 0, low_squares = 0, high_squares = 0;
    for (int i = 0; i < trials; i++) {
        const uint16_t high = (uint16_t)(shares[i] - lows[i]);
        low_sum += lows[i];
        low_squares += (uint32_t)lows[i] * lows[i];
        high_squares += (uint32_t)high * high;
    }
    player->low_shares += (double)low_sum / POT;
    player->low_squares += (double)low_squares / (POT * POT);
    player->high_squares += (double)high_squares / (POT * POT);
}

static void add_to_combos(const batch *b, int player, const uint16_t *shares, int trials,
                          const details *more)
{
    const uint8_t *first = b->cards[player][0], *second = b->cards[player][1];
    for (int i = 0; i < trials; i++) {
        combo_totals *combo = totals_of_combo(more, player, first[i], second[i]);
        const double share = (double)shares[i] / POT;
        combo->weight += 1;
        combo->share += share;
        combo->squares += share * share;
    }
}

void pd_settle_batch(const game *g, const batch *b, int trials, totals *t, details *more)
{
    static const score_column nothing = {0};
    score_column scores[MAX_PLAYERS], shares[MAX_PLAYERS], lows[MAX_PLAYERS], any_low = {0};
    if (g->low) {
        score_batch(g, g->low, b, scores);
        share_half(scores, g->contenders, 1, lows);
        for (int p = 0; p < g->contenders; p++)
            for (int i = 0; i < BATCH; i++)
                any_low[i] |= lows[p][i];
    }
    score_batch(g, g->high, b, scores);
    share_half(scores, g->contenders, 0, shares);

    for (int p = 0; p < g->contenders; p++) {
        /* If no hand qualifies for the low, the winners of the high take that half too. */
        const uint16_t *low = g->low ? lows[p] : nothing;
        for (int i = 0; i < BATCH; i++)
            shares[p][i] = (uint16_t)(shares[p][i] + low[i] + only_if(!any_low[i], shares[p][i]));
        add_shares(shares[p], trials, &t->players[p]);
        if (g->low)
            add_halves(shares[p], low, trials, &t->players[p]);
        for (int i = 0; more && i < trials; i++)
            record_score(more, p, scores[p][i], 1);
        if (more && has_combos(g))
            add_to_combos(b, p, shares[p], trials, more);
    }
    t->deals += trials;
    t->weight = t->deals;
}
