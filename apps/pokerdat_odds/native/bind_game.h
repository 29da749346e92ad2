/* The fields that say what game is played, for the bindings of equity.h. */
#ifndef ODDS_BIND_GAME_H
#define ODDS_BIND_GAME_H

#include "bindings.h"
#include "equity/equity.h"

enum { PAD = 255 };

PD_INLINE int is_empty_seat(const uint8_t *cards, int count)
{
    uint8_t in_all = PAD;
    for (int i = 0; i < count; i++)
        in_all &= cards[i];
    return in_all == PAD;
}

static inline int table_fits(const pd_tables *t, const game *g)
{
    if (t->layout == PD_OMAHA)
        return g->hole_size > 2 && g->board_size >= 3 && g->board_size <= 5;
    return has_size(t, g->hole_size + g->board_size);
}

/* Whether classes.c can count this game's boards: Omaha, or two cards in the hash layout with no
 * low hand. */
static inline int has_classes(const game *g)
{
    if (g->high->layout == PD_OMAHA)
        return !g->low || g->low->layout == PD_OMAHA;
    return g->board_size <= 5 && g->hole_size <= 2 && has_hashed_flushes(g->high) && !g->low;
}

/* Read `high` and `low`. */
static inline void read_tables(fields *f, game *g)
{
    PyObject *high = read_object(f, "high");
    const int is_any_deck = high && PyCapsule_IsValid(high, PD_ANY_DECK_CAPSULE);
    g->high = take_capsule(f, "high", high, is_any_deck ? PD_ANY_DECK_CAPSULE : PD_CAPSULE);
    PyObject *low = read_object(f, "low");
    g->low = low == Py_None ? NULL : take_capsule(f, "low", low, PD_CAPSULE);
    require_fit(f, !(is_any_deck && g->low), "low");
    for (int card = CARDS; !f->failed && card < CARDS_AND_JOKERS; card++)
        g->jokers += g->high->card_bits[card] != PD_NOT_A_CARD;
}

/* Read `hole_size` and `board_size`, once the tables are known. */
static inline void read_sizes(fields *f, game *g)
{
    g->hole_size = (int)read_whole(f, "hole_size", 1, SEAT_CARDS);
    g->board_size = (int)read_whole(f, "board_size", 0, SEAT_CARDS);
    require_fit(f, f->failed || table_fits(g->high, g), "high");
    require_fit(f, f->failed || !g->low || table_fits(g->low, g), "low");
}

/* Read the tables and the sizes into a zeroed game. Every player is a contender. */
static inline void read_game(fields *f, game *g)
{
    read_tables(f, g);
    g->players = g->contenders = (int)read_whole(f, "players", 1, MAX_PLAYERS);
    read_sizes(f, g);
}

#endif
