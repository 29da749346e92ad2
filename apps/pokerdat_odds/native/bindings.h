/* The functions that Python calls. _native.pyi lists each function's fields. */
#ifndef ODDS_BINDINGS_H
#define ODDS_BINDINGS_H

#include "compiler.h"

#include "fields.h"

#include "equity/sets.h"

PyObject *bind_enumerate(PyObject *module, FIELD_PARAMETERS);
PyObject *bind_sample(PyObject *module, FIELD_PARAMETERS);
PyObject *bind_known_spot(PyObject *module, FIELD_PARAMETERS);
PyObject *bind_known_spots(PyObject *module, FIELD_PARAMETERS);

PyObject *bind_winners(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
PyObject *bind_settle(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
PyObject *bind_settle_many(PyObject *module, FIELD_PARAMETERS);

PyObject *bind_count_outcomes(PyObject *module, FIELD_PARAMETERS);
PyObject *bind_weigh_orders(PyObject *module, FIELD_PARAMETERS);

PyObject *bind_omaha_points(PyObject *module, FIELD_PARAMETERS);

PyObject *bind_nearest_histograms(PyObject *module, FIELD_PARAMETERS);
PyObject *bind_nearest_shares(PyObject *module, FIELD_PARAMETERS);
PyObject *bind_nearest_sequences(PyObject *module, FIELD_PARAMETERS);
PyObject *bind_group_shares(PyObject *module, FIELD_PARAMETERS);

PyObject *bind_score(PyObject *module, FIELD_PARAMETERS);
PyObject *bind_compare(PyObject *module, FIELD_PARAMETERS);
PyObject *bind_weigh(PyObject *module, FIELD_PARAMETERS);
PyObject *bind_sweep(PyObject *module, FIELD_PARAMETERS);
PyObject *bind_sweep_each(PyObject *module, FIELD_PARAMETERS);

PyObject *bind_ranking(PyObject *module, FIELD_PARAMETERS);
PyObject *bind_margins(PyObject *module, FIELD_PARAMETERS);
PyObject *bind_unblocked(PyObject *module, FIELD_PARAMETERS);

PyObject *bind_configure(PyObject *module, FIELD_PARAMETERS);
PyObject *bind_index(PyObject *module, FIELD_PARAMETERS);
PyObject *bind_place_subsets(PyObject *module, FIELD_PARAMETERS);
PyObject *bind_unindex(PyObject *module, FIELD_PARAMETERS);
PyObject *bind_multiplicity(PyObject *module, FIELD_PARAMETERS);

PyObject *bind_hold_values(PyObject *module, FIELD_PARAMETERS);
PyObject *bind_index_one(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
PyObject *bind_scale_one(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
PyObject *bind_entry(PyObject *module, PyObject *capsule);

/* Another version of a table, from POKERDAT_PATH, might lack what the loops read. */
static inline int require_fit(fields *f, int fits, const char *name)
{
    return require(f, fits, name, "is a table that does not fit the game");
}

static inline int has_size(const pd_tables *t, int size)
{
    return size >= 0 && size < 32 && t->size_bits >> size & 1;
}

/* Whether ranks and flushes of five can be looked up apart. */
static inline int has_hashed_flushes(const pd_tables *t)
{
    return t->layout == PD_HASH && t->flush_size == 5;
}

static inline int require_cards(fields *f, const char *name, const uint8_t *cards, size_t count)
{
    if (f->failed)
        return 0;
    uint8_t highest = 0;
    for (size_t i = 0; i < count; i++)
        highest = cards[i] > highest ? cards[i] : highest;
    return require(f, highest < CARDS, name, "must hold cards from 0 to 51");
}

static inline int require_combos(fields *f, const char *name, const uint8_t *cards, size_t count)
{
    if (!require_cards(f, name, cards, 2 * count))
        return 0;
    int is_repeated = 0;
    for (size_t i = 0; i < count; i++)
        is_repeated |= cards[2 * i] == cards[2 * i + 1];
    return require(f, !is_repeated, name, "must have two different cards in each hand");
}

#endif
