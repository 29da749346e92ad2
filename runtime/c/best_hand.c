/* Which cards of a hand play, and what its wild cards stand for. Where choices are equal, this makes
 * the one that pokerdat/wilds.py makes. */
#include <string.h>

#include "cards.h"

enum { MOST_GIVEN = 11, EMPTY_SLOT = 255 };

typedef struct {
    int count;
    uint8_t cards[MOST_GIVEN];
} card_list;

static int is_wild(const pokerdat_table *table, int card)
{
    return (int)(table->wild_cards >> card & 1);
}

static card_list only(const pokerdat_table *table, const card_list *list, int wild)
{
    card_list found = {0};
    for (int i = 0; i < list->count; i++)
        if (is_wild(table, list->cards[i]) == wild)
            found.cards[found.count++] = list->cards[i];
    return found;
}

static unsigned suits_of(card_list list)
{
    unsigned suits = 0;
    for (int i = 0; i < list.count; i++)
        suits |= 1u << list.cards[i] % 4;
    return suits;
}

/* The first card is the highest bit of `choice`, so counting down gives the choices in
 * lexicographic order. */
static card_list chosen(const card_list *list, unsigned choice)
{
    card_list found = {0};
    for (int i = 0; i < list->count; i++)
        if (choice >> (list->count - 1 - i) & 1)
            found.cards[found.count++] = list->cards[i];
    return found;
}

static int score_of(const pokerdat_table *table, const card_list *list)
{
    return pokerdat_score(table, list->cards, list->count, NULL);
}

/* Those of a score, the most significant first. */
static card_list playing_ranks(const pokerdat_table *table, int score)
{
    card_list ranks = {0};
    for (int i = 0; i < table->hand_size; i++) {
        const uint8_t rank = table->playing_ranks[score * table->hand_size + i];
        if (rank <= PD_JOKER_RANK)
            ranks.cards[ranks.count++] = rank;
    }
    return ranks;
}

/* Give each of the ranks one of as many cards, or return no cards. Natural cards take their own ranks
 * first, then wild cards of a natural card's suit, and then other wild cards. The rest fill the gaps. */
static card_list matched(const pokerdat_table *table, const card_list *some, const card_list *ranks)
{
    const unsigned suits = suits_of(only(table, some, 0));
    card_list slots = {.count = ranks->count}, spare = {0};
    memset(slots.cards, EMPTY_SLOT, sizeof slots.cards);
    for (int turn = 0; turn < 3; turn++)
        for (int i = 0; i < some->count; i++) {
            const uint8_t card = some->cards[i];
            if (turn != is_wild(table, card) + !(suits >> card % 4 & 1))
                continue;
            int slot = 0;
            while (slot < ranks->count && (ranks->cards[slot] != card / 4 || slots.cards[slot] != EMPTY_SLOT))
                slot++;
            if (slot < ranks->count)
                slots.cards[slot] = card;
            else if (turn > 0)
                spare.cards[spare.count++] = card;
            else
                return (card_list){0};
        }
    for (int slot = 0, used = 0; slot < slots.count; slot++)
        if (slots.cards[slot] == EMPTY_SLOT)
            slots.cards[slot] = spare.cards[used++];
    return slots;
}

/* The `hand_size` cards that have the hand's score, with the fewest wild ones; or no cards. */
static card_list best_subset(const pokerdat_table *table, const card_list *hand, int score)
{
    const int size = hand->count < table->hand_size ? hand->count : table->hand_size;
    card_list best = {0};
    int fewest = MOST_GIVEN;
    for (unsigned choice = (1u << hand->count) - 1; choice && fewest; choice--) {
        if (pd_count_bits(choice) != size)
            continue;
        const card_list some = chosen(hand, choice);
        const int wilds = only(table, &some, 1).count;
        if (wilds < fewest && score_of(table, &some) == score) {
            best = some;
            fewest = wilds;
        }
    }
    return best;
}

/* A card for each rank that plays. Where only some cards play, as in badugi, their suits differ. */
static card_list line_up(const pokerdat_table *table, const card_list *best, const card_list *ranks)
{
    card_list played = {0};
    int most_suits = 0;
    for (unsigned choice = (1u << best->count) - 1; choice; choice--) {
        if (pd_count_bits(choice) != ranks->count)
            continue;
        const card_list some = chosen(best, choice), found = matched(table, &some, ranks);
        const int suits = only(table, &found, 1).count + pd_count_bits(suits_of(only(table, &found, 0)));
        if (suits > most_suits) {
            played = found;
            most_suits = suits;
        }
    }
    return played;
}

/* Two of the first `held` cards with three of the rest. Of choices with the same ranks, only a flush
 * can be better than the others. */
static card_list line_up_omaha(const pokerdat_table *table, const card_list *hand, int held,
                               const card_list *ranks)
{
    card_list played = {0};
    for (unsigned choice = (1u << hand->count) - 1; choice && ranks->count == 5; choice--) {
        if (pd_count_bits(choice) != 5 || pd_count_bits(choice >> (hand->count - held)) != 2)
            continue;
        const card_list some = chosen(hand, choice), found = matched(table, &some, ranks);
        if (pd_count_bits(suits_of(found)) == 1)
            return found;
        if (!played.count)
            played = found;
    }
    return played;
}

static card_list descending(const card_list *list)
{
    card_list sorted = {0};
    for (uint8_t card = PD_WHOLE_DECK; card-- > 0;)
        if (memchr(list->cards, card, (size_t)list->count))
            sorted.cards[sorted.count++] = card;
    return sorted;
}

/* Fill in the whole hand and the cards that play. Return the score, or an error's code. */
static int find_played(const pokerdat_table *table, const uint8_t *cards, int held,
                       const uint8_t *board, int shown, card_list *hand, card_list *played,
                       pokerdat_error *error)
{
    const int score = pd_score_on_board(table, cards, held, board, shown, error);
    *hand = *played = (card_list){0};
    if (score <= 0)
        return score;
    /* The remainder keeps a card harmless that another thread has changed since its check. */
    for (int i = 0; i < held + shown && i < MOST_GIVEN; i++)
        hand->cards[hand->count++] = (uint8_t)((i < held ? cards[i] : board[i - held]) % PD_WHOLE_DECK);
    const card_list ranks = table->playing_ranks ? playing_ranks(table, score) : *played;
    if (table->kind == PD_KIND_OMAHA) {
        *played = line_up_omaha(table, hand, held, &ranks);
    } else {
        const card_list best = best_subset(table, hand, score);
        *played = table->playing_ranks ? line_up(table, &best, &ranks) : descending(&best);
    }
    if (played->count)
        return score;
    pd_malformed((pd_reporter){error, table->name}, "no cards of this hand make its score, %d", score);
    return POKERDAT_TABLE_ERROR;
}

int pokerdat_best_hand(const pokerdat_table *table, const uint8_t *cards, int held,
                       const uint8_t *board, int shown, uint8_t *best, pokerdat_error *error)
{
    if (!best)
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR, "the place for the best hand is NULL");
    card_list hand, played;
    const int score = find_played(table, cards, held, board, shown, &hand, &played, error);
    memcpy(best, played.cards, (size_t)played.count);
    return score < 0 ? score : played.count;
}

/* The played cards, with each wild one replaced by a card of its rank. Each takes two bits of
 * `suits`, and the last takes the lowest. */
static card_list with_suits(const pokerdat_table *table, card_list played, const card_list *ranks,
                            unsigned suits)
{
    for (int i = played.count - 1; i >= 0; i--)
        if (is_wild(table, played.cards[i])) {
            if (ranks->cards[i] != PD_JOKER_RANK)
                played.cards[i] = (uint8_t)(4u * ranks->cards[i] + suits % 4);
            suits /= 4;
        }
    return played;
}

/* Lower is likelier. Each term outweighs all the later ones. No choice may have the same score: five
 * of a kind has no legal one, and some rules score a wild hand below the same hand without. */
static int unlikeliness(const pokerdat_table *table, const card_list *hand, const card_list *played,
                        const card_list *whole)
{
    const uint64_t set = pd_mask_of(whole->count, whole->cards);
    const uint64_t free_cards = table->info.deck & ~pd_mask_of(hand->count, hand->cards);
    const int score = score_of(table, whole), suits = pd_count_bits(suits_of(*whole));
    unsigned ranks = 0;
    int changed = 0, taken = 0;
    for (int i = 0; i < whole->count; i++) {
        const uint8_t card = whole->cards[i];
        ranks |= 1u << card / 4;
        changed += card != played->cards[i];
        taken += card != played->cards[i] && !(free_cards >> card & 1);
    }
    const int may_be_flush =
        pd_count_bits(ranks) == whole->count && pd_count_bits(suits_of(only(table, played, 0))) <= 1;
    const int terms[] = {score < 0 || score != score_of(table, played),
                         whole->count - pd_count_bits(set),
                         may_be_flush && suits > 1,
                         taken,
                         changed,
                         4 - suits};
    int total = 0;
    for (size_t i = 0; i < sizeof terms / sizeof *terms; i++)
        total = 16 * total + terms[i];
    return total;
}

int pokerdat_stands_for(const pokerdat_table *table, const uint8_t *cards, int count, uint8_t *wilds,
                        uint8_t *stand_ins, pokerdat_error *error)
{
    if (!pd_is_kind(table, PD_KIND_EVALUATOR))
        return pd_refuse_kind(table, PD_KIND_EVALUATOR, error);
    if (!wilds || !stand_ins)
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR, "a place for the cards is NULL");
    card_list hand, played;
    const int score = find_played(table, cards, count, NULL, 0, &hand, &played, error);
    const int wild_count = only(table, &played, 1).count;
    if (!wild_count)
        return score < 0 ? score : 0;
    if (!table->playing_ranks)
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR,
                       "%s does not say what its wild cards stand for: build it from rules that "
                       "have playing_ranks", table->name);

    const card_list ranks = playing_ranks(table, score);
    card_list likeliest = played;
    int least = INT32_MAX;
    for (unsigned suits = 1u << 2 * wild_count; suits-- > 0;) {
        const card_list whole = with_suits(table, played, &ranks, suits);
        const int found = unlikeliness(table, &hand, &played, &whole);
        if (found < least) {
            likeliest = whole;
            least = found;
        }
    }
    for (int i = 0; i < played.count; i++)
        if (is_wild(table, played.cards[i])) {
            *wilds++ = played.cards[i];
            *stand_ins++ = likeliest.cards[i];
        }
    return wild_count;
}
