/* Cards from text. */
#include "cards.h"
#include "text.h"

static int refuse_name(pd_text text, const char *hint, pokerdat_error *error)
{
    pd_span word = {text.at, 0};
    for (; text.at < text.end && !pd_accept_separator(&text); text.at++)
        word.length++;
    char quoted[PD_QUOTED_BYTES];
    return pd_fail(error, POKERDAT_CARD_ERROR,
                   "unknown card %s: write a rank (2-9, T, J, Q, K, A) and then a suit "
                   "(c, d, h, s)%s",
                   pd_quote(quoted, word), hint);
}

/* Read the next card, or return an error code. A joker without a number becomes the lowest joker
 * that is not in the mask `held`. */
static int read_card(const pokerdat_table *table, pd_text *text, uint64_t held,
                     pokerdat_error *error)
{
    const pd_text start = *text;
    const unsigned name = pd_read_name(text);
    const uint64_t jokers = table->info.deck >> PD_DECK << PD_DECK;
    const int has_two = pd_count_bits(jokers) == 2;
    if (name < PD_DECK)
        return (int)name;
    if (name == PD_NOT_NAMED)
        return refuse_name(start, jokers ? ", or X for a joker" : "", error);
    if (!jokers)
        return refuse_name(start, "; this deck has no joker", error);
    if (name == PD_NAMES_TWO_XS && has_two)
        return pd_fail(error, POKERDAT_CARD_ERROR,
                       "'%.2s' could be one joker or two: write Xx, or Xx Xx",
                       (const char *)start.at);
    if (!(jokers & ~held))
        return pd_fail(error, POKERDAT_CARD_ERROR, "repeated joker: the deck has only %s",
                       has_two ? "two" : "one");
    return pd_lowest(jokers & ~held);
}

int pokerdat_parse(const pokerdat_table *table, const char *text, uint8_t *cards, int capacity,
                   pokerdat_error *error)
{
    if (!table || !text || !cards)
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR, "the table, the text or the cards are NULL");
    if (table->machine)
        return pd_parse_pieces(table, text, cards, capacity, error);
    if (table->kind == PD_KIND_ARRAYS)
        return pd_refuse_kind(table, PD_KIND_EVALUATOR, error);
    const pd_span whole = pd_span_of(text);
    pd_text rest = {whole.bytes, whole.bytes + whole.length};
    uint64_t held = 0;
    int count = 0;
    while (rest.at < rest.end) {
        if (pd_accept_separator(&rest))
            continue;
        const int found = read_card(table, &rest, held, error);
        if (found < 0)
            return found;
        const uint8_t card = (uint8_t)found;
        if (pd_check_cards(table, &card, 1, &held, error) != POKERDAT_OK)
            return POKERDAT_CARD_ERROR;
        if (count >= capacity)
            return pd_fail(error, POKERDAT_CARD_ERROR, "the text has more than %d cards", capacity);
        cards[count++] = card;
    }
    return count;
}
