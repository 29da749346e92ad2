/* Tables of the kind "machine": any game's hands, read as counts. docs/reference/format.md specifies them.
 * The "machine" layout of an evaluator, in layouts/machine.c, is another thing. */
#ifndef POKERDAT_MACHINE_H
#define POKERDAT_MACHINE_H

#include "compiler.h"

enum {
    PD_MAX_KINDS = 250,
    PD_MAX_PIECES = 250, /* in a hand */
    PD_MAX_PARTS = 32,
    PD_MAX_STEPS = 4096,
    PD_MAX_TRANSITIONS = 1 << 24,
    PD_NO_PADDING = -1
};

/* Which hands are legal. */
typedef struct {
    int kinds;
    int copies; /* 0 for no limit */
    int parts;
    uint8_t largest_sizes[PD_MAX_PARTS]; /* only the last part may have other sizes too */
    uint8_t is_size[PD_MAX_PIECES + 1]; /* by the number of pieces in the whole hand */
} pd_hand_form;

/* The file's sections. `targets` and `points` each have `transitions` items. */
typedef struct {
    const uint32_t *layers, *targets, *points;
    size_t steps, transitions;
    int32_t start;
} pd_machine_sections;

/* Immutable, and freed by pd_close_machine. It does not refer to the sections. */
typedef struct pd_machine pd_machine;

/* Prove that no walk can leave the sections. Return NULL if one could, with `*cause` set, or if
 * memory runs out, with `*cause` NULL. */
pd_machine *pd_open_machine(const pd_hand_form *form, const pd_machine_sections *sections,
                            const char **cause);
void pd_close_machine(pd_machine *machine);

const pd_hand_form *pd_form_of(const pd_machine *machine);

/* These return the first row that is illegal or has no value, or -1. */

/* A row has `width` bytes, of which those equal to `padding` are skipped. */
ptrdiff_t pd_score_pieces(const pd_machine *machine, const uint8_t *hands, size_t width, int padding,
                          size_t rows, int32_t *scores);

/* The machine must have one part. A row has a count for each kind. */
ptrdiff_t pd_score_counts(const pd_machine *machine, const uint8_t *counts, size_t rows,
                          int32_t *scores);

#endif
