/* Read the facts of an evaluator or an Omaha table, and hand its sections to the core. */
#include <stdlib.h>
#include <string.h>

#include "kernels/kernel.h"
#include "table.h"

enum { MAX_SCORER_BYTES = 1 << 28, OMAHA_SIZES = 1 << 4 | 1 << 5 | 1 << 6 };

typedef struct {
    const char *name, *sizes_fact;
    int takes_any_deck; /* the others take up to seven cards of whole ranks */
} layout_rules;

/* In the order of preference. */
static const layout_rules evaluator_layouts[] = {
    {"hash", "hash.sizes", 0},
    {"machine", "machine.sizes", 0},
    {"prime", "prime.sizes", 0},
    {"multiset", "multiset.sizes", 1},
    {"sorted", "sorted.sizes", 1},
};
static const layout_rules omaha_layout = {"omaha", "omaha.sizes", 0};
enum { EVALUATOR_LAYOUTS = sizeof evaluator_layouts / sizeof *evaluator_layouts };

typedef struct {
    const pd_container *container;
    const layout_rules *layout;
    uint64_t jokers;
    int hand_size;
    void *unpacked; /* the section most recently lent to the core */
    int has_failed; /* an error has already been reported */
} loading;

static int lacks(const loading *l, const char *key)
{
    return !pd_find_fact(&l->container->description, key);
}

static int choose_layout(loading *l, const char *wanted)
{
    int is_known = !wanted, has_any = 0;
    for (size_t i = 0; i < EVALUATOR_LAYOUTS; i++) {
        const layout_rules *layout = &evaluator_layouts[i];
        const int is_present = !lacks(l, layout->sizes_fact);
        const int is_wanted = !wanted || strcmp(wanted, layout->name) == 0;
        if (is_present && is_wanted) {
            l->layout = layout;
            return 1;
        }
        is_known |= is_wanted;
        has_any |= is_present;
    }
    const pd_reporter to = l->container->to;
    if (!is_known) {
        char quoted[PD_QUOTED_BYTES];
        pd_fail(to.error, POKERDAT_ARGUMENT_ERROR,
                "unknown layout %s: choose from hash, machine, prime, multiset, sorted",
                pd_quote(quoted, pd_span_of(wanted)));
        return 0;
    }
    if (wanted && has_any)
        return pd_fault_with_way_out(to, "Leave the layout unset", "it has no %s layout", wanted);
    return pd_malformed(to, "it has no known layout");
}

static int refuse_fact(const loading *l, const char *key)
{
    return pd_malformed(l->container->to, "the fact %s is missing or out of range", key);
}

static int read_one(const loading *l, const char *key, int low, int high, int *value)
{
    uint64_t number;
    const size_t count = pd_fact_numbers(pd_find_fact(&l->container->description, key), &number, 1);
    if (count != 1 || number < (uint64_t)low || number > (uint64_t)high)
        return refuse_fact(l, key);
    *value = (int)number;
    return 1;
}

/* Read one or more ascending numbers under 64, as a bit for each. */
static int read_set(const loading *l, const char *key, int low, int high, uint64_t *set)
{
    uint64_t numbers[64];
    const size_t count = pd_fact_numbers(pd_find_fact(&l->container->description, key), numbers, 64);
    if (count < 1 || count > 64)
        return refuse_fact(l, key);
    *set = 0;
    uint64_t least = (uint64_t)low;
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] < least || numbers[i] > (uint64_t)high)
            return refuse_fact(l, key);
        *set |= UINT64_C(1) << numbers[i];
        least = numbers[i] + 1;
    }
    return 1;
}

static int read_deck(loading *l, pd_source *source)
{
    uint64_t ranks = 0, missing = 0, wild_ranks = 0;
    int jokers = 0;
    const int is_read =
        read_set(l, "ranks", 0, PD_RANKS - 1, &ranks) &&
        (lacks(l, "missing-cards") || read_set(l, "missing-cards", 0, PD_DECK - 1, &missing)) &&
        (lacks(l, "wild-ranks") || read_set(l, "wild-ranks", 0, PD_RANKS - 1, &wild_ranks)) &&
        (lacks(l, "jokers") || read_one(l, "jokers", 1, 2, &jokers));
    if (!is_read)
        return 0;
    if ((missing || wild_ranks || jokers) && !l->layout->takes_any_deck)
        return pd_malformed(l->container->to, "its deck does not fit the %s layout",
                            l->layout->name);

    l->jokers = (uint64_t)jokers;
    source->wild_ranks = (int)wild_ranks;
    source->deck = ((UINT64_C(1) << jokers) - 1) << PD_DECK;
    for (int card = 0; card < PD_DECK; card++)
        if (ranks >> card / 4 & 1 && !(missing >> card & 1))
            source->deck |= UINT64_C(1) << card;
    return source->deck || pd_malformed(l->container->to, "its deck is empty");
}

static int read_flush_size(const loading *l, int *flush_size)
{
    if (strcmp(l->layout->name, "multiset") == 0)
        return read_one(l, "multiset.flush-size", 1, PD_MOST_CARDS + 1, flush_size);
    return read_one(l, "flush-size", 0, PD_MAX_CARDS + 1, flush_size);
}

static int read_facts(loading *l, pd_source *source)
{
    const pd_reporter to = l->container->to;
    if (l->container->description.raw_bytes > MAX_SCORER_BYTES)
        return pd_malformed(to, "it unpacks to more than the limit of 256 MiB");
    const int most_cards = l->layout->takes_any_deck ? PD_MOST_CARDS : PD_MAX_CARDS;
    uint64_t sizes = 0;
    const int is_read = read_set(l, l->layout->sizes_fact, 1, most_cards, &sizes) &&
                        read_one(l, "hand-size", 1, most_cards, &l->hand_size) &&
                        read_one(l, "top-score", 1, UINT16_MAX, &source->top_score) &&
                        read_flush_size(l, &source->flush_size) && read_deck(l, source);
    if (!is_read)
        return 0;
    if (l->layout == &omaha_layout && sizes != OMAHA_SIZES)
        return pd_malformed(to, "it is not for 4 to 6 hole cards");
    source->layout = l->layout->name;
    source->sizes = (unsigned)sizes;
    return 1;
}

/* The core checks how many items a section has. This checks how they are arranged. */
static int has_right_shape(const loading *l, const char *name, const pd_entry *section)
{
    const uint64_t *shape = section->shape;
    const char *part = strrchr(name, '.') + 1;
    if (strcmp(name, "hash.keys") == 0)
        return section->dimensions == 2 && shape[0] == PD_RANKS;
    if (strcmp(name, "omaha.steps") == 0)
        return section->dimensions == 2 && shape[1] == PD_RANKS;
    if (strcmp(l->layout->name, "multiset") == 0 && strcmp(part, "flushes") == 0)
        return section->dimensions == 3 && shape[1] == l->jokers + 1 && shape[2] == PD_ALL_RANKS + 1;
    const int is_layer = part[0] >= '0' && part[0] <= '9';
    const int is_read_flat = is_layer || strcmp(part, "products") == 0 ||
                             strcmp(part, "state-rows") == 0 || strcmp(name, "omaha.scores") == 0;
    return is_read_flat || section->dimensions == 1;
}

static int find_section(void *context, const char *name, pd_section *found)
{
    loading *l = context;
    const pd_entry *section = pd_find_section(&l->container->description, name);
    if (!section)
        return 0;
    free(l->unpacked);
    l->unpacked = NULL;
    if (section->type[0] != 'u' || !has_right_shape(l, name, section))
        pd_malformed(l->container->to, "section %s has the wrong type or shape", name);
    else
        l->unpacked = pd_unpack(l->container, section);
    l->has_failed = !l->unpacked;
    const size_t count = (size_t)section->raw_bytes / section->item_bytes;
    *found = (pd_section){l->unpacked, count, section->item_bytes};
    return !l->has_failed;
}

int pd_load_scorer(pokerdat_table *table, const pd_container *container, const char *layout,
                   const pd_kernel *kernel)
{
    loading l = {.container = container, .layout = &omaha_layout};
    pd_source source = {.find_section = find_section, .context = &l};
    if (table->kind == PD_KIND_EVALUATOR && !choose_layout(&l, layout))
        return 0;
    if (!read_facts(&l, &source))
        return 0;

    pd_fault fault;
    table->scorer = pd_open(&source, kernel, &fault);
    free(l.unpacked);
    if (l.has_failed)
        return 0;
    if (fault.is_out_of_memory)
        return pd_out_of_memory(container->to);
    if (!table->scorer)
        return pd_malformed(container->to, "%s", fault.cause);
    /* Prepare for batches now, since nothing may change once threads can share the table. */
    pd_prepare_batches(table->scorer);

    table->hand_size = l.hand_size;
    for (int card = 0; card < PD_WHOLE_DECK; card++)
        if (card >= PD_DECK || source.wild_ranks >> card / 4 & 1)
            table->wild_cards |= UINT64_C(1) << card;
    table->info.deck = source.deck;
    table->info.sizes = source.sizes;
    table->info.layout = source.layout;
    table->info.kernel = kernel->name;
    table->info.top_score = source.top_score;
    return 1;
}
