/* Tables of hand values, such as the buckets. */
#include <stdlib.h>

#include "cards.h"
#include "patterns.h"

static const char MISFIT[] = "its values do not fit its rounds";

static int refuse(const pd_container *container, const char *cause)
{
    return pd_damaged(container->to, "it is not a table of hands (%s)", cause);
}

/* A bit for each rank of the deck, or 0 if the fact is wrong. */
static unsigned read_ranks(const pd_description *description)
{
    const pd_entry *fact = pd_find_fact(description, "ranks");
    if (!fact)
        return PD_ALL_RANKS;
    uint64_t ranks[PD_RANKS];
    const size_t count = pd_fact_numbers(fact, ranks, PD_RANKS);
    if (count > PD_RANKS)
        return 0;
    unsigned mask = 0;
    for (size_t i = 0; i < count; i++) {
        if (ranks[i] >= PD_RANKS || mask >> ranks[i] & 1)
            return 0;
        mask |= 1u << ranks[i];
    }
    return mask;
}

static int read_rounds(const pd_description *description, int deck_size, pd_rounds *rounds)
{
    uint64_t sizes[PD_MAX_ROUNDS], left = (uint64_t)deck_size;
    rounds->count = pd_fact_numbers(pd_find_fact(description, "rounds"), sizes, PD_MAX_ROUNDS);
    if (rounds->count < 1 || rounds->count > PD_MAX_ROUNDS)
        return 0;
    for (size_t round = 0; round < rounds->count; round++) {
        if (sizes[round] < 1 || sizes[round] > left)
            return 0;
        rounds->sizes[round] = (uint8_t)sizes[round];
        left -= sizes[round];
    }
    return 1;
}

/* About how many hands there are. */
static double count_hands(const pd_rounds *rounds, int deck_size)
{
    double hands = 1;
    for (size_t round = 0; round < rounds->count; round++)
        for (int card = 1; card <= rounds->sizes[round]; card++)
            hands = hands * deck_size-- / card;
    return hands;
}

static int load_index(pokerdat_table *table, const pd_container *container, const pd_rounds *rounds,
                      unsigned rank_mask)
{
    const int rank_count = pd_count_bits(rank_mask);
    const size_t count = pd_list_patterns(rounds, rank_count, NULL);
    if (count > PD_MAX_CONFIGURATIONS)
        return refuse(container, "there are too many ways to share its rounds among the suits");
    table->index = pd_new_index(rounds->sizes, rounds->count, count);
    uint8_t *patterns = table->index ? malloc(count * 4 * rounds->count) : NULL;
    if (!patterns)
        return pd_out_of_memory(container->to);
    pd_list_patterns(rounds, rank_count, patterns);
    const char *fault = pd_configure_index(table->index, patterns, rank_mask);
    free(patterns);
    return !fault || refuse(container, "its rounds make too many classes");
}

static void describe(pokerdat_table *table, const pd_entry *section)
{
    const pd_hand_index *index = table->index;
    table->value_bytes = section->item_bytes;
    table->info.value_type = section->type;
    table->info.classes = index->length;
    table->info.columns = (size_t)(section->raw_bytes / section->item_bytes / index->length);
    table->info.sizes = UINT64_C(1) << index->cards;
    for (int card = 0; card < PD_DECK; card++)
        if (index->card_bits[card] != PD_NOT_A_CARD)
            table->info.deck |= UINT64_C(1) << card;
}

int pd_load_values(pokerdat_table *table, const pd_container *container)
{
    const pd_description *description = &container->description;
    const unsigned rank_mask = read_ranks(description);
    if (!rank_mask)
        return refuse(container, "a deck has 1 to 13 ranks, each listed once");
    const int deck_size = 4 * pd_count_bits(rank_mask);
    pd_rounds rounds;
    if (!read_rounds(description, deck_size, &rounds))
        return refuse(container, "an index has 1 to 8 rounds, and no more cards than its deck");
    uint64_t *scale = &table->info.scale;
    const size_t scales = pd_fact_numbers(pd_find_fact(description, "scale"), scale, 1);
    if (scales != 1 || *scale == 0 || *scale == UINT64_MAX)
        return refuse(container, "its scale is missing or out of range");

    /* A class has at most 24 hands, and 25 allows for rounding. Comparing the number of hands with
     * the file's rows first limits the work that a false file can cause. */
    const pd_entry *section = pd_find_section(description, "values");
    if (!section || count_hands(&rounds, deck_size) > 25 * (double)section->shape[0])
        return refuse(container, MISFIT);
    if (!load_index(table, container, &rounds, rank_mask))
        return 0;
    if (section->shape[0] != table->index->length)
        return refuse(container, MISFIT);
    if (section->type[0] != 'u' && section->type[0] != 'i')
        return refuse(container, "its values are not integers");
    const size_t cards = table->index->cards;
    const int has_subsets = cards <= PD_MAX_SUBSET_CARDS && section->dimensions == 2 &&
                            section->shape[1] == UINT64_C(1) << cards;
    table->info.is_by_subset = pd_find_fact(description, "by-subset") != NULL;
    if (table->info.is_by_subset && !has_subsets)
        return refuse(container, "it lacks a column for each subset");
    describe(table, section);
    table->values = pd_unpack(container, section);
    return table->values != NULL;
}

int64_t pokerdat_index(const pokerdat_table *table, const uint8_t *cards, int count,
                       pokerdat_error *error)
{
    if (!pd_is_kind(table, PD_KIND_HAND_VALUES))
        return pd_refuse_kind(table, PD_KIND_HAND_VALUES, error);
    const int has_size = cards && (size_t)count == table->index->cards;
    const int64_t number = has_size ? pd_index_hand(table->index, cards) : -1;
    return number >= 0 ? number : pd_explain_hand(table, cards, count, error);
}

static int64_t read_value(const pokerdat_table *table, const uint8_t *stored)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < table->value_bytes; i++)
        bits |= (uint64_t)stored[i] << 8 * i;
    const uint64_t sign = (uint64_t)(table->info.value_type[0] == 'i') << (8 * table->value_bytes - 1);
    return (int64_t)((bits ^ sign) - sign);
}

int pokerdat_lookup(const pokerdat_table *table, const uint8_t *cards, int count, int64_t *values,
                    size_t capacity, pokerdat_error *error)
{
    const int64_t number = pokerdat_index(table, cards, count, error);
    if (number < 0)
        return (int)number;
    const size_t columns = table->info.columns;
    if (!values || capacity < columns)
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR, "%s needs room for %zu values, not %zu",
                       table->name, columns, values ? capacity : 0);
    if (table->info.is_by_subset) {
        unsigned bits[PD_MAX_SUBSET_CARDS] = {0};
        pd_index_with_bits(table->index, cards, bits);
        /* Each place is then replaced by its value. */
        pd_place_subsets(table->index, number, bits, values);
        for (size_t subset = 0; subset < columns; subset++)
            values[subset] = read_value(table, table->values + (size_t)values[subset] * table->value_bytes);
        return POKERDAT_OK;
    }
    const uint8_t *row = table->values + (size_t)number * columns * table->value_bytes;
    for (size_t column = 0; column < columns; column++)
        values[column] = read_value(table, row + column * table->value_bytes);
    return POKERDAT_OK;
}
