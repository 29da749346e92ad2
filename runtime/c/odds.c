/* Who wins a showdown, and each player's equity before it. The loops are those of core/equity, which
 * Python's odds run too. */
#include "equity/equity.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cards.h"

enum { DEFAULT_TRIALS = 1000000, BLOCK_TRIALS = 1 << 16 };
#define MOST_TRIALS INT64_C(10000000000)
#define QUICK_SECONDS 0.5
#define MOST_EXACT_SECONDS 600.0

/* Check that the table scores such hands, and that no card is dealt twice. `seen` gets their mask. */
static int check_spot(const pokerdat_table *table, const pokerdat_spot *spot, int board_size,
                      int may_be_unknown, uint64_t *seen, pokerdat_error *error)
{
    int code = pd_check_sizes(table, spot->hand_count, board_size, error);
    if (code)
        return code;
    if (!spot->hands || spot->hand_count < 1 || spot->board_count < 0 || spot->dead_count < 0)
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR, "the hands are missing, or a count is negative");
    *seen = 0;
    code = pd_check_cards(table, spot->board, spot->board_count, seen, error);
    if (!code)
        code = pd_check_cards(table, spot->dead, spot->dead_count, seen, error);
    for (int i = 0; !code && i < spot->players * spot->hand_count; i++)
        if (!may_be_unknown || spot->hands[i] != POKERDAT_UNKNOWN_CARD)
            code = pd_check_cards(table, &spot->hands[i], 1, seen, error);
    return code;
}

int pokerdat_winners(const pokerdat_table *table, const pokerdat_spot *spot, uint8_t *winners,
                     pokerdat_error *error)
{
    if (!spot || !winners)
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR, "the spot or the winners are NULL");
    if (spot->players < 1 || spot->players > PD_WHOLE_DECK)
        return pd_fail(error, POKERDAT_CARD_ERROR, "a showdown has 1 to 54 hands, not %d", spot->players);
    uint64_t seen;
    const int code = check_spot(table, spot, spot->board_count, 0, &seen, error);
    if (code)
        return code;
    int best = 0, count = 0;
    for (int player = 0; player < spot->players; player++) {
        const int score = pd_score_on_board(table, spot->hands + player * spot->hand_count,
                                            spot->hand_count, spot->board, spot->board_count, error);
        if (score < 0)
            return score;
        if (score > best) {
            best = score;
            count = 0;
        }
        if (score == best)
            winners[count++] = (uint8_t)player;
    }
    return count;
}

/* A table does not say how cards are dealt, so infer the whole board's size. -1 if it is not plain. */
static int board_size_of(const pokerdat_table *table, const pokerdat_spot *spot)
{
    const int held = spot->hand_count, shown = spot->board_count;
    int most = PD_MOST_CARDS;
    while (!(table->info.sizes >> most & 1))
        most--;
    if (spot->board_size)
        return spot->board_size == POKERDAT_NO_BOARD ? 0 : spot->board_size;
    if (table->kind == PD_KIND_OMAHA || (held == 2 && most == 7))
        return 5;
    /* Four cards on a flop make seven, but are far likelier an Omaha hand at the wrong table. */
    const int is_whole = shown >= most - held && (held < 4 || most < 7);
    return is_whole || (held >= 5 && !shown) ? shown : -1;
}

/* Whether no flush ever ties with a hand by ranks, and every hand qualifies. */
static int keeps_flushes_apart(const pokerdat_table *table)
{
    enum { SEVEN_RANKS = 50388 };
    const pd_multiset *m = &table->scorer->multiset;
    uint8_t is_by_ranks[(UINT16_MAX + 1) / 8] = {0};
    if (m->has_wilds || m->flush_size != 5 || table->categories.lines[0][0])
        return 0;
    for (size_t i = 0; i < SEVEN_RANKS; i++)
        is_by_ranks[m->sizes[7].by_ranks[i] / 8] |= (uint8_t)(1 << m->sizes[7].by_ranks[i] % 8);
    for (size_t ranks = 0; ranks <= PD_ALL_RANKS; ranks++) {
        const uint16_t flush = m->sizes[7].flushes[ranks];
        if (flush && is_by_ranks[flush / 8] >> flush % 8 & 1)
            return 0;
    }
    return 1;
}

/* Whether boards can be counted by class, which relies on how flushes rank. */
static int has_classes(const pokerdat_table *table, const game *g)
{
    const int layout = g->high->layout, is_holdem = g->hole_size == 2;
    if (g->board_size != 5 || g->board_known > 3)
        return 0;
    if (layout == PD_MULTISET)
        return is_holdem && keeps_flushes_apart(table);
    const int is_high_hand = !table->categories.lines[0][0];
    const int is_hashed = layout == PD_HASH && is_holdem && g->high->flush_size == 5;
    return table->is_built_in && is_high_hand && (layout == PD_OMAHA || is_hashed);
}

/* From sizes alone, so that every machine chooses alike. */
static double exact_seconds(const game *g, const sampling *job, int by_classes)
{
    static const double class_seconds[] = {0, 0, 5e-6, 15e-6, 70e-6, 250e-6};
    const int to_come = g->board_size - g->board_known;
    const double look_ups = 1 + g->players * (g->hole_size > 3 ? ways_to_choose(g->hole_size, 2) / 4 : 1);
    double deals = 1;
    int left = pd_count_bits(g->deck);
    for (int p = 0; p < g->players; p++) {
        deals *= ways_to_choose(left, g->hole_size - job->first_open[p]);
        left -= g->hole_size - job->first_open[p];
    }
    const double each = by_classes ? class_seconds[to_come] / 3 : 7e-9 * (ways_to_choose(left, to_come) + 1);
    return deals * look_ups * each;
}

typedef struct {
    const game *g;
    sampling *job;
    class_scratch *scratch;
    totals *sums;
} enumeration;

/* Deal a player's unknown cards from `place` on, out of `above`, and then the later players'. */
static void deal_unknown(const enumeration *e, int player, int place, uint64_t deck, uint64_t above)
{
    if (player == e->g->players) {
        totals found;
        e->sums->deals += pd_count_boards(e->g, &e->job->known, deck, e->scratch, &found);
        for (int p = 0; p < e->g->players; p++) {
            e->sums->players[p].wins += found.players[p].wins;
            e->sums->players[p].ties += found.players[p].ties;
            e->sums->players[p].tied_shares += found.players[p].tied_shares;
        }
    } else if (place == e->g->hole_size) {
        deal_unknown(e, player + 1, e->job->first_open[player + 1], deck, deck);
    } else {
        for (; above; above &= above - 1) {
            const uint8_t card = e->job->known.cards[player][place] = lowest_card(above);
            deal_unknown(e, player, place + 1, deck ^ bit_of_card(card), above & (above - 1));
        }
    }
}

/* Return 0 if there is no memory. */
static int enumerate(const game *g, sampling *job, int by_classes, totals *sums)
{
    multiset_numbers *numbers = by_classes ? malloc(sizeof *numbers) : NULL;
    const enumeration e = {g, job, numbers ? pd_new_class_scratch(numbers) : NULL, sums};
    const int is_ready = e.scratch || !by_classes;
    if (e.scratch)
        pd_number_multisets(numbers);
    if (is_ready)
        deal_unknown(&e, 0, job->first_open[0], g->deck, g->deck);
    for (int p = 0; p < g->players; p++)
        sums->players[p].tied_shares /= POT;
    free(e.scratch);
    free(numbers);
    return is_ready;
}

/* Each block has a seed of its own, as in Python's sampling.py. */
static void sample(const game *g, sampling *job, int64_t seed, int64_t trials, totals *sums)
{
    for (int64_t start = 0; start < trials; start += BLOCK_TRIALS) {
        char text[48];
        uint8_t hash[PD_SHA256_BYTES];
        snprintf(text, sizeof text, "%" PRId64 " %" PRId64, seed, start);
        pd_sha256(0, pd_span_of(""), pd_span_of(text), hash);
        memcpy(&job->seed, hash, sizeof job->seed);
        job->trials = job->attempts = trials - start < BLOCK_TRIALS ? trials - start : BLOCK_TRIALS;
        pd_sample_deals(g, job, sums, NULL);
    }
}

static void report(const totals *sums, int players, int is_exact, pokerdat_odds *odds)
{
    const double deals = sums->deals;
    *odds = (pokerdat_odds){.deals = (int64_t)deals, .is_exact = is_exact};
    for (int p = 0; p < players; p++) {
        const player_totals *player = &sums->players[p];
        const double mean = odds->equity[p] = (player->wins + player->tied_shares) / deals;
        odds->win[p] = player->wins / deals;
        odds->tie[p] = player->ties / deals;
        const double variance = (player->wins + player->tied_squares) / deals - mean * mean;
        /* A single trial gives no estimate of the variance. */
        if (!is_exact)
            odds->standard_error[p] = deals < 2 ? 0.5 : sqrt((variance > 0 ? variance : 0) / (deals - 1));
    }
}

static int read_spot(const pokerdat_table *table, const pokerdat_spot *spot, game *g, sampling *job,
                     pokerdat_error *error)
{
    if (spot->players < 2 || spot->players > MAX_PLAYERS)
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR, "there must be 2 to 10 players, not %d", spot->players);
    if (spot->hand_count < 1 || spot->hand_count > SEAT_CARDS)
        return pd_fail(error, POKERDAT_CARD_ERROR, "a hand has 1 to 9 cards, not %d", spot->hand_count);
    const int board_size = board_size_of(table, spot);
    if (board_size < 0)
        return pd_fail(error, POKERDAT_CARD_ERROR,
                       "a hold'em hand has 2 cards, not %d. Mark each unknown card, open an Omaha "
                       "table, or give the size of the whole board", spot->hand_count);
    if (spot->board_count > board_size)
        return pd_fail(error, POKERDAT_CARD_ERROR, "the board has at most %d cards, not %d",
                       board_size, spot->board_count);
    uint64_t seen;
    const int code = check_spot(table, spot, board_size, 1, &seen, error);
    if (code)
        return code;

    *g = (game){.high = &table->scorer->tables, .players = spot->players, .contenders = spot->players,
                .hole_size = spot->hand_count, .board_size = board_size, .board_known = spot->board_count,
                .jokers = pd_count_bits(table->info.deck >> PD_DECK)};
    for (int card = 0; card < PD_WHOLE_DECK; card++)
        if ((table->info.deck & ~seen) >> card & 1)
            g->deck |= bit_of_card(card);
    *job = (sampling){.first_open[BOARD] = g->board_known};
    if (g->board_known)
        memcpy(job->known.cards[BOARD], spot->board, (size_t)g->board_known);
    int unknown = board_size - g->board_known;
    for (int i = 0; i < g->players * g->hole_size; i++) {
        const int player = i / g->hole_size;
        if (spot->hands[i] == POKERDAT_UNKNOWN_CARD)
            unknown++;
        else
            job->known.cards[player][job->first_open[player]++] = spot->hands[i];
    }
    if (unknown > pd_count_bits(g->deck))
        return pd_fail(error, POKERDAT_CARD_ERROR, "the deal needs %d more cards, but only %d are left",
                       unknown, pd_count_bits(g->deck));
    return POKERDAT_OK;
}

int pokerdat_equity(const pokerdat_table *table, const pokerdat_spot *spot, pokerdat_odds *odds,
                    pokerdat_error *error)
{
    if (!table || !table->scorer)
        return pd_refuse_kind(table, PD_KIND_EVALUATOR, error);
    if (!spot || !odds)
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR, "the spot or the odds are NULL");
    if (spot->method < 0 || spot->method > POKERDAT_SAMPLED || spot->board_size < POKERDAT_NO_BOARD)
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR, "the method or the board's size is out of range");
    if (spot->trials < 0 || spot->trials > MOST_TRIALS)
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR, "trials must be from 1 to 10**10");
    if (spot->method == POKERDAT_EXACT && spot->trials)
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR, "an exact answer takes no trials");
    game g = {0};
    sampling job;
    const int code = read_spot(table, spot, &g, &job, error);
    if (code)
        return code;

    const int by_classes = has_classes(table, &g);
    const double seconds = exact_seconds(&g, &job, by_classes);
    const int may_be_exact = spot->method == POKERDAT_EXACT_IF_QUICK && !spot->trials;
    const int is_exact = spot->method == POKERDAT_EXACT || (may_be_exact && seconds <= QUICK_SECONDS);
    if (is_exact && seconds > MOST_EXACT_SECONDS)
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR,
                       "an exact answer is past the limit of about ten minutes' work: sample it, or "
                       "give more cards");
    totals sums = {.deals = 0};
    if (!is_exact)
        sample(&g, &job, spot->seed, spot->trials ? spot->trials : DEFAULT_TRIALS, &sums);
    else if (!enumerate(&g, &job, by_classes, &sums))
        return pd_fail(error, POKERDAT_MEMORY_ERROR, "there is no memory for counting the boards");
    report(&sums, g.players, is_exact, odds);
    return POKERDAT_OK;
}
