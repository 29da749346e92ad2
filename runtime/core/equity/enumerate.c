/* Exact equity: every way to give each player one of their hands, on every board. */
#include "equity.h"
#include "scoring.h"

#include <string.h>

typedef struct {
    const game *g;
    deal *d;
    const hand_list *lists;
    const symmetries *same;
    class_scratch *scratch;
    double boards; /* for each set of hands */
    totals *t;
    details *more;
} walk;

/* Add the showdowns of one set of hands to the totals, each with this weight. The shares in `found`
 * are in units of 1/POT, and those in the totals are in whole pots. */
static void add_showdowns(const walk *w, const totals *found, double weight)
{
    w->t->weight += weight * w->boards;
    for (int p = 0; p < w->g->contenders; p++) {
        const player_totals *from = &found->players[p];
        player_totals *to = &w->t->players[p];
        to->wins += weight * from->wins;
        to->ties += weight * from->ties;
        const double tied_shares = from->tied_shares / POT;
        to->tied_shares += weight * tied_shares;
        if (w->g->low)
            to->low_shares += weight * (from->low_shares / POT);
        if (w->more && has_combos(w->g)) {
            combo_totals *combo = totals_of_combo(w->more, p, w->d->cards[p][0], w->d->cards[p][1]);
            combo->weight += weight * w->boards;
            combo->share += weight * (from->wins + tied_shares);
        }
    }
}

PD_INLINE void score_hands(const walk *w, const pd_tables *t, scoring way, int hole_size,
                           uint16_t *scores)
{
    const game *g = w->g;
    const shared_cards board = share_cards(t, way, w->d->cards[BOARD], g->board_size);
    for (int p = 0; p < g->contenders; p++)
        scores[p] = score_hand(t, way, board, g->board_size, w->d->cards[p], hole_size);
}

/* Score each hand by one table, and return its winners. */
PD_INLINE unsigned find_winners(const walk *w, const pd_tables *t, int hole_size, uint16_t *scores)
{
    if (scoring_of(t) == BY_HASH)
        score_hands(w, t, BY_HASH, hole_size, scores);
    else if (scoring_of(t) == BY_OMAHA)
        score_hands(w, t, BY_OMAHA, hole_size, scores);
    else if (scoring_of(t) == CARD_BY_CARD)
        score_hands(w, t, CARD_BY_CARD, hole_size, scores);
    else
        score_hands(w, t, BY_CALL, hole_size, scores);
    uint16_t top;
    return best_of(scores, w->g->contenders, &top);
}

/* Settle a complete deal. `weight` goes only into the details, since `found` counts deals. */
PD_INLINE void show_down(const walk *w, int hole_size, double weight, totals *found)
{
    uint16_t scores[MAX_PLAYERS];
    const unsigned low = w->g->low ? find_winners(w, w->g->low, hole_size, scores) : 0;
    const unsigned high = find_winners(w, w->g->high, hole_size, scores);
    /* If nobody has a qualifying high hand, all tie for it. */
    const unsigned everyone = (1u << w->g->contenders) - 1;
    settle(found, high ? high : everyone, low, 1);
    for (int p = 0; w->more && p < w->g->contenders; p++)
        record_score(w->more, p, scores[p], weight);
}

/* Deal the board from index `place` on. `deck` has only cards above the last one dealt, so each
 * board is visited once. */
static void deal_board(const walk *w, int place, uint64_t deck, double weight, totals *found)
{
    const game *g = w->g;
    if (place == g->board_size) {
        if (g->hole_size == 2)
            show_down(w, 2, weight, found);
        else
            show_down(w, g->hole_size, weight, found);
        return;
    }
    for (; deck; deck &= deck - 1) {
        w->d->cards[BOARD][place] = lowest_card(deck);
        deal_board(w, place + 1, deck & (deck - 1), weight, found);
    }
}

/* Count all boards by the fastest method that applies. All methods give the same integers. */
PD_INLINE void settle_boards(const walk *w, uint64_t deck, double weight, totals *found)
{
    const game *g = w->g;
    memset(found->players, 0, (size_t)g->contenders * sizeof(player_totals));
    const int is_holdem_flop = g->hole_size == 2 && g->board_known == 3 && g->board_size == 5;
    if (!w->scratch)
        deal_board(w, g->board_known, deck, weight, found);
    else if (is_holdem_flop && g->contenders == 2 && !w->more && g->high->layout == PD_HASH)
        pd_count_heads_up_flop(g, w->d, deck, found);
    else
        pd_count_board_classes(g, w->d, deck, w->scratch, found, w->more, weight);
}

/* Of the renamings at the set bits of `group`, those that leave a hand unchanged. Return 0 if one
 * of them gives a lower set, which then stands for this one. */
static uint32_t stabiliser(const symmetries *same, uint32_t group, uint64_t set)
{
    uint32_t fixing = 0;
    for (; group; group &= group - 1) {
        const int which = pd_lowest(group);
        uint64_t renamed = set & ~UINT64_C(0x1FFF1FFF1FFF1FFF);
        for (int suit = 0; suit < 4; suit++)
            renamed |= (uint64_t)ranks_in_suit(set, suit) << 16 * same->suits[4 * which + suit];
        if (renamed < set)
            return 0;
        fixing |= (uint32_t)(renamed == set) << which;
    }
    return fixing;
}

/* Give each hand to this player in turn. `weight` is the product of the weights of the earlier
 * players' hands, `deck` is what those hands leave, and `group` is their stabiliser. */
static void deal_hands(const walk *w, int player, uint64_t deck, double weight, uint32_t group)
{
    const game *g = w->g;
    if (player == g->players) {
        totals found;
        const int orbit = (int)w->same->count / pd_count_bits(group);
        settle_boards(w, deck, weight * orbit, &found);
        add_showdowns(w, &found, weight * orbit);
        w->t->deals += orbit;
        return;
    }
    const hand_list *list = &w->lists[player];
    for (size_t i = 0; i < list->count; i++) {
        const uint8_t *cards = list->cards + i * (size_t)g->hole_size;
        const uint64_t set = pd_sum_up(g->high, cards, g->hole_size).set;
        if (set & ~deck)
            continue;
        const uint32_t fixing = group & (group - 1) ? stabiliser(w->same, group, set) : group;
        if (!fixing)
            continue;
        memcpy(w->d->cards[player], cards, (size_t)g->hole_size);
        deal_hands(w, player + 1, deck ^ set, weight * list->weights[i], fixing);
    }
}

static double boards_from(const game *g, int unseen)
{
    return ways_to_choose(unseen, g->board_size - g->board_known);
}

double pd_count_boards(const game *g, deal *d, uint64_t deck, class_scratch *scratch, totals *found)
{
    const walk w = {.g = g, .d = d, .scratch = scratch};
    settle_boards(&w, deck, 1, found);
    return boards_from(g, pd_count_bits(deck));
}

void pd_enumerate_deals(const game *g, deal *d, const hand_list *lists, const symmetries *same,
                        class_scratch *scratch, totals *t, details *more)
{
    const double boards = boards_from(g, pd_count_bits(g->deck) - g->players * g->hole_size);
    const walk w = {.g = g, .d = d, .lists = lists, .same = same, .scratch = scratch,
                    .boards = boards, .t = t, .more = more};
    deal_hands(&w, 0, g->deck, 1, (UINT32_C(1) << same->count) - 1);
}
