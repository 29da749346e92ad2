/* An open table, and the steps that fill it in from a container. Each returns 0 after a fault, and
 * leaves what it has allocated in the table, for pokerdat_close. */
#ifndef POKERDAT_TABLE_H
#define POKERDAT_TABLE_H

#include "container.h"
#include "index/hand_index.h"
#include "machine.h"
#include "scorer.h"

typedef enum {
    PD_KIND_EVALUATOR, PD_KIND_OMAHA, PD_KIND_HAND_VALUES, PD_KIND_MACHINE, PD_KIND_ARRAYS, PD_KINDS
} pd_kind;

extern const char pd_kind_names[PD_KINDS][12];

/* A line of text for each score, or for each piece. */
typedef struct {
    char *text;
    const char **lines;
} pd_words;

struct pokerdat_table {
    pd_kind kind;
    pokerdat_info info;
    char kind_name[PD_NAME_ROOM], name[PD_NAME_ROOM], digest[PD_DIGEST_DIGITS + 1];

    /* Of an evaluator or an Omaha table. */
    pd_scorer *scorer;
    pd_words categories, descriptions;
    /* By score, or NULL. */
    int64_t *points;
    uint16_t *classic_ranks;
    uint8_t *playing_ranks; /* `hand_size` for each */
    int hand_size;
    uint64_t wild_cards; /* a mask, with the jokers */
    int is_built_in;
    /* Of the hash layout, by the size of a hand and then its cards so far. The scorer owns them. */
    const uint16_t *rank_layers[PD_MAX_CARDS + 1][PD_MAX_CARDS];

    /* Of hand values. */
    pd_hand_index *index;
    uint8_t *values;
    size_t value_bytes;

    /* Of a machine. */
    pd_machine *machine;
    pd_words piece_names;

    /* Of arrays, or of any table that was opened as arrays. */
    pokerdat_section *sections;
};

/* scorer_loading.c. With a NULL `layout`, it takes the first that the table has. */
int pd_load_scorer(pokerdat_table *table, const pd_container *container, const char *layout,
                   const pd_kernel *kernel);

/* rank_machine.c, for a scorer in the hash layout. */
int pd_derive_rank_machine(pokerdat_table *table, pd_reporter to);

/* words.c, once the top score is known. */
int pd_load_words(pokerdat_table *table, const pd_container *container);

/* values.c */
int pd_load_values(pokerdat_table *table, const pd_container *container);

/* sections.c */
int pd_load_sections(pokerdat_table *table, const pd_container *container);
void pd_release_sections(pokerdat_table *table);

/* machines.c */
int pd_load_pieces(pokerdat_table *table, const pd_container *container);

/* machines.c. As pokerdat_parse, for a machine. */
int pd_parse_pieces(const pokerdat_table *table, const char *text, uint8_t *pieces, int capacity,
                    pokerdat_error *error);

/* kind.c. Set the table's kind, if that is one that the options allow. */
int pd_read_kind(pokerdat_table *table, const pd_container *container,
                 const pokerdat_options *options);

/* kind.c. Say why a table, which may be NULL, is not of this kind, and return the code. */
int pd_refuse_kind(const pokerdat_table *table, pd_kind wanted, pokerdat_error *error);

PD_INLINE int pd_is_kind(const pokerdat_table *table, pd_kind kind)
{
    return table && table->kind == kind;
}

#endif
