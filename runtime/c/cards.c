#include "cards.h"

#include <stdio.h>

enum { SIZES_BYTES = 64 };

int pd_explain_card(const pokerdat_table *table, int card, pokerdat_error *error)
{
    const int last = PD_DECK - 1 + pd_count_bits(table->info.deck >> PD_DECK);
    if (card < 0 || card > last)
        return pd_fail(error, POKERDAT_CARD_ERROR, "unknown card %d: cards are numbered 0 to %d",
                       card, last);
    const char rank = "23456789TJQKAX"[card / 4];
    const char suit = card < PD_DECK ? "cdhs"[card % 4] : 'x';
    if (table->info.deck >> card & 1)
        return pd_fail(error, POKERDAT_CARD_ERROR, "repeated card %c%c (%d)", rank, suit, card);
    return pd_fail(error, POKERDAT_CARD_ERROR, "card %c%c (%d) is not in the deck of %s", rank, suit,
                   card, table->name);
}

/* Such as "5, 6 or 7". There are at most PD_MOST_CARDS of them. */
static const char *list_sizes(char text[SIZES_BYTES], uint64_t sizes)
{
    for (int length = 0; sizes;) {
        const int size = pd_lowest(sizes);
        sizes &= sizes - 1;
        const char *before = !length ? "" : sizes ? ", " : " or ";
        length += snprintf(text + length, (size_t)(SIZES_BYTES - length), "%s%d", before, size);
    }
    return text;
}

int pd_explain_size(const pokerdat_table *table, int count, pokerdat_error *error)
{
    char sizes[SIZES_BYTES];
    list_sizes(sizes, table->info.sizes);
    if (table->kind == PD_KIND_HAND_VALUES)
        return pd_fail(error, POKERDAT_CARD_ERROR, "%s takes %s cards, not %d", table->name, sizes,
                       count);
    return pd_fail(error, POKERDAT_CARD_ERROR, "the %s layout of %s scores %s cards, not %d",
                   table->info.layout, table->name, sizes, count);
}

int pd_check_cards(const pokerdat_table *table, const uint8_t *cards, int count, uint64_t *held,
                   pokerdat_error *error)
{
    if (!cards && count)
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR, "the cards are NULL");
    for (int i = 0; i < count; i++) {
        const uint8_t card = cards[i];
        const uint64_t bit = card < PD_WHOLE_DECK ? UINT64_C(1) << card : 0;
        if (!(bit & table->info.deck & ~*held))
            return pd_explain_card(table, card, error);
        *held |= bit;
    }
    return POKERDAT_OK;
}

int pd_explain_hand(const pokerdat_table *table, const uint8_t *cards, int count,
                    pokerdat_error *error)
{
    /* Check the size first: with a wrong one, it is not safe to read that many cards. */
    if (count < 0 || count > PD_DECK || !(table->info.sizes >> count & 1))
        return pd_explain_size(table, count, error);
    uint64_t held = 0;
    const int code = pd_check_cards(table, cards, count, &held, error);
    if (code != POKERDAT_OK)
        return code;
    return pd_fail(error, POKERDAT_CARD_ERROR, "the cards changed while they were read");
}
