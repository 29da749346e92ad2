#include <stdlib.h>
#include <string.h>

#include "loading.h"

static const struct {
    const char *name;
    int (*load)(pd_loading *);
} loaders[] = {
    [PD_HASH] = {"hash", pd_load_hash},
    [PD_MACHINE] = {"machine", pd_load_machine},
    [PD_PRIME] = {"prime", pd_load_prime},
    [PD_OMAHA] = {"omaha", pd_load_omaha},
};

static int check_facts(pd_loading *loading)
{
    const pd_source *source = loading->source;
    const unsigned known_sizes = (2u << PD_MAX_CARDS) - 2;
    const char *out_of_range = "is missing or out of range";
    if (!source->sizes || source->sizes & ~known_sizes)
        return pd_refuse(loading, "the fact sizes", out_of_range);
    if (source->rank_mask < 1 || source->rank_mask > PD_ALL_RANKS)
        return pd_refuse(loading, "the fact ranks", out_of_range);
    if (source->flush_size < 0 || source->flush_size > PD_MAX_CARDS + 1)
        return pd_refuse(loading, "the fact flush-size", out_of_range);
    if (source->top_score < 1 || source->top_score > UINT16_MAX)
        return pd_refuse(loading, "the fact top-score", out_of_range);
    return 1;
}

static void describe_deck(pd_scorer *scorer)
{
    pd_tables *t = &scorer->tables;
    for (int card = 0; card < 256; card++)
        t->card_bits[card] = PD_NOT_A_CARD;
    for (int card = 0; card < PD_DECK; card++) {
        const int rank = card / 4, suit = card % 4;
        t->card_keys[card] = UINT64_C(0x800) << 16 * suit;
        if (t->rank_mask >> rank & 1) {
            t->card_bits[card] = UINT64_C(1) << (16 * suit + rank);
            scorer->deck |= UINT64_C(1) << card;
        } else {
            t->absent_ranks[rank] = 1;
        }
    }
}

static int load(pd_loading *loading)
{
    const pd_source *source = loading->source;
    pd_tables *t = &loading->scorer->tables;
    if (!check_facts(loading))
        return 0;
    t->rank_mask = source->rank_mask;
    t->flush_size = source->flush_size;
    describe_deck(loading->scorer);
    for (t->layout = PD_HASH; t->layout <= PD_OMAHA; t->layout++)
        if (strcmp(source->layout, loaders[t->layout].name) == 0)
            return loaders[t->layout].load(loading);
    return pd_refuse(loading, "it", "has no known layout");
}

pd_scorer *pd_open(const pd_source *source, const pd_kernel *kernel, pd_fault *fault)
{
    *fault = (pd_fault){0};
    pd_loading loading = {calloc(1, sizeof(pd_scorer)), source, fault};
    if (!loading.scorer) {
        fault->is_out_of_memory = 1;
        return NULL;
    }
    loading.scorer->kernel = kernel;
    if (load(&loading))
        return loading.scorer;
    pd_close(loading.scorer);
    return NULL;
}

void pd_close(pd_scorer *scorer)
{
    for (size_t i = 0; scorer && i < scorer->owned_count; i++)
        free(scorer->owned[i]);
    free(scorer);
}
