/* Check a spot, and hand it to the loops of equity.h. */
#include "bind_game.h"

/* The arguments that enumeration and sampling share. */
typedef struct {
    game g;
    uint8_t board[SEAT_CARDS];
    uint64_t placed; /* the cards seen so far: in the deck, a hand or the board */
    totals *sums;
    details recorded, *more;
} spot;

/* Read a limited number of cards, which must be in the table's deck and not yet placed. Return how
 * many there are. */
static int take_cards(fields *f, const char *name, PyObject *object, int most, spot *s, uint8_t *copy)
{
    size_t count;
    const uint8_t *cards = take_items(f, name, object, 0, ITEM_8, &count);
    if (!require(f, count <= (size_t)most, name, "has too many cards"))
        return 0;
    uint64_t set;
    const int is_legal = pd_collect(s->g.high, cards, (int)count, &set) && !(set & s->placed);
    if (!require(f, is_legal, name, "has a card that is repeated, or that the table lacks"))
        return 0;
    s->placed |= set;
    if (copy && count)
        memcpy(copy, cards, count);
    return (int)count;
}

static void read_setting(fields *f, spot *s)
{
    game *g = &s->g;
    read_game(f, g);
    g->contenders = (int)read_whole(f, "contenders", 1, (uint64_t)g->players);
    take_cards(f, "deck", read_object(f, "deck"), CARDS_AND_JOKERS, s, NULL);
    g->deck = s->placed;
    g->board_known = take_cards(f, "board", read_object(f, "board"), g->board_size, s, s->board);
}

static void read_tally(fields *f, spot *s)
{
    const size_t players = (size_t)s->g.players;
    s->sums = writable_array(f, "sums", ITEM_DOUBLE, 1, sizeof(totals) / sizeof(double));
    PyObject *by_score = read_object(f, "by_score");
    PyObject *by_combo = read_object(f, "by_combo");
    if (by_score == Py_None && by_combo == Py_None)
        return;
    s->more = &s->recorded;
    s->more->by_score =
        take_rows(f, "by_score", by_score, PyBUF_WRITABLE, ITEM_DOUBLE, players, &s->more->scale);
    s->more->by_combo = take_array(f, "by_combo", by_combo, PyBUF_WRITABLE, ITEM_DOUBLE,
                                   players * COMBOS, sizeof(combo_totals) / sizeof(double));
}

static void read_spot(fields *f, spot *s)
{
    memset(s, 0, sizeof *s);
    read_setting(f, s);
    read_tally(f, s);
}

static PyObject *close_spot(fields *f, const spot *s)
{
    require(f, !s->recorded.is_past_scale, "by_score", "must have a place for every score");
    return close_with_none(f);
}

/* It must be a tuple, which is immutable, so that its items stay alive during the call. */
static PyObject *read_by_player(fields *f, const char *name, const game *g)
{
    PyObject *items = read_object(f, name);
    const int fits = items && PyTuple_Check(items) && PyTuple_Size(items) == g->players;
    return require(f, fits, name, "must be a tuple with an item for each player") ? items : NULL;
}

static void require_deck(fields *f, const game *g, int for_players)
{
    const int needed = for_players + g->board_size - g->board_known;
    require(f, needed <= pd_count_bits(g->deck), "deck", "has too few cards for the deal");
}

static void read_hand_lists(fields *f, const game *g, hand_list *lists)
{
    const size_t size = (size_t)g->hole_size;
    PyObject *hands = read_by_player(f, "hands", g);
    PyObject *weights = read_by_player(f, "weights", g);
    for (int p = 0; p < g->players && !f->failed; p++) {
        hand_list *list = &lists[p];
        list->cards = take_rows(f, "hands", PyTuple_GetItem(hands, p), 0, ITEM_8, size, &list->count);
        list->weights =
            take_array(f, "weights", PyTuple_GetItem(weights, p), 0, ITEM_DOUBLE, list->count, 1);
        /* A hand with a card outside the deck is never dealt. */
        if (has_combos(g))
            require_combos(f, "hands", list->cards, list->count);
        else if (!g->jokers)
            require_cards(f, "hands", list->cards, list->count * size);
    }
    require_deck(f, g, g->players * g->hole_size);
}

static void read_symmetries(fields *f, symmetries *same)
{
    same->suits = read_rows(f, "renamings", ITEM_8, 4, &same->count);
    require(f, same->count >= 1 && same->count <= 24, "renamings", "must have 1 to 24 rows");
    for (size_t i = 0; !f->failed && i < 4 * same->count; i++)
        require(f, same->suits[i] < 4, "renamings", "must hold suits from 0 to 3");
}

PyObject *bind_enumerate(PyObject *module, FIELD_PARAMETERS)
{
    fields f;
    spot s;
    hand_list lists[MAX_PLAYERS];
    symmetries same;
    open_fields(&f, values, unnamed, names);
    read_spot(&f, &s);
    read_hand_lists(&f, &s.g, lists);
    read_symmetries(&f, &same);

    class_scratch *scratch = NULL;
    if (read_flag(&f, "by_classes")) {
        require_fit(&f, f.failed || has_classes(&s.g), "high");
        scratch = pd_new_class_scratch(PyModule_GetState(module));
        require_memory(&f, scratch != NULL);
    }
    if (all_fields_read(&f)) {
        deal d = {{{0}}};
        memcpy(d.cards[BOARD], s.board, sizeof s.board);
        Py_BEGIN_ALLOW_THREADS
        pd_enumerate_deals(&s.g, &d, lists, &same, scratch, s.sums, s.more);
        Py_END_ALLOW_THREADS
    }
    free(scratch);
    return close_spot(&f, &s);
}

static void read_known_cards(fields *f, spot *s, sampling *job)
{
    const game *g = &s->g;
    PyObject *known = read_by_player(f, "known", g);
    for (int p = 0; p < g->players && !f->failed; p++)
        job->first_open[p] =
            take_cards(f, "known", PyTuple_GetItem(known, p), g->hole_size, s, job->known.cards[p]);
    memcpy(job->known.cards[BOARD], s->board, sizeof s->board);
    job->first_open[BOARD] = g->board_known;

    int unknown = 0;
    for (int p = 0; p < g->players; p++)
        unknown += g->hole_size - job->first_open[p];
    require_deck(f, g, unknown);
}

/* A range's seat must have no known cards, and as many cards as the range's hands. */
static void seat_ranges(fields *f, const game *g, sampling *job)
{
    for (size_t range = 0; range < job->ranges.count && !f->failed; range++) {
        const int seat = job->ranges.seats[range];
        const int is_free = g->hole_size == job->ranges.combo_size && seat < g->players && job->first_open[seat] == 0;
        if (require(f, is_free, "seats", "must name players with no known card, each once"))
            job->first_open[seat] = g->hole_size;
    }
}

/* Check one group's tables, which draw_group and draw_combo index without bounds checks. */
static void require_group(fields *f, const range_plan *r, size_t group)
{
    const int32_t first = r->first_combos[group], end = r->first_combos[group + 1];
    int is_guided = 1;
    for (int32_t combo = first; combo < end; combo++)
        is_guided &= (first <= r->guides[combo]) & (r->guides[combo] < end);
    const int32_t mask = r->group_masks[group];
    require(f, mask >= 0 && (size_t)mask < r->states, "group_masks", "must lie within a row of `ways`");
    require(f, is_guided, "guides", "must point into their own groups");
    require(f, r->cumulative[end - 1] >= 1, "cumulative", "must reach 1 in each group");
}

/* `size` is a parameter so that each inlined call has it as a constant. */
PD_INLINE int are_hands_of_deck(const game *g, const uint8_t *cards, size_t count, int size)
{
    int is_legal = 1;
    uint64_t held = 0;
    for (size_t hand = 0; hand < count; hand++) {
        uint64_t set;
        is_legal &= pd_collect(g->high, cards + hand * (size_t)size, size, &set);
        held |= set;
    }
    return is_legal && !(held & ~g->deck);
}

static void read_ranges(fields *f, const game *g, range_plan *r)
{
    size_t groups, combos;
    r->seats = read_rows(f, "seats", ITEM_8, 1, &r->count);
    r->first_groups = read_array(f, "first_groups", ITEM_32, r->count + 1, 1);
    r->group_masks = read_rows(f, "group_masks", ITEM_32, 1, &groups);
    r->group_weights = read_array(f, "group_weights", ITEM_DOUBLE, groups, 1);
    r->first_combos = read_array(f, "first_combos", ITEM_32, groups + 1, 1);
    r->combo_size = g->hole_size == 4 ? 4 : 2;
    r->combos = read_rows(f, "combos", ITEM_8, (size_t)r->combo_size, &combos);
    r->cumulative = read_array(f, "cumulative", ITEM_DOUBLE, combos, 1);
    r->guides = read_array(f, "guides", ITEM_32, combos, 1);
    r->ways = read_rows(f, "ways", ITEM_DOUBLE, r->count + 1, &r->states);
    if (f->failed)
        return;

    /* With a power of two as the bound, the union of two masks in bounds is in bounds too. */
    require(f, pd_count_bits(r->states) == 1, "ways", "must have rows whose length is a power of two");
    require(f, offsets_cut(r->first_groups, r->count, groups, 1), "first_groups",
            "must rise from 0 to the length of `group_masks`");
    require(f, offsets_cut(r->first_combos, groups, combos, 1), "first_combos",
            "must rise from 0 to the length of `combos`");
    const int is_legal = r->combo_size == 2 ? are_hands_of_deck(g, r->combos, combos, 2)
                                            : are_hands_of_deck(g, r->combos, combos, 4);
    require(f, is_legal, "combos", "must hold only cards of `deck`, and none twice in a hand");
    for (size_t group = 0; group < groups && !f->failed; group++)
        require_group(f, r, group);
}

PyObject *bind_sample(PyObject *Py_UNUSED(module), FIELD_PARAMETERS)
{
    fields f;
    spot s;
    sampling job = {.seed = 0};
    open_fields(&f, values, unnamed, names);
    read_spot(&f, &s);
    read_known_cards(&f, &s, &job);
    read_ranges(&f, &s.g, &job.ranges);
    seat_ranges(&f, &s.g, &job);
    job.seed = read_whole(&f, "seed", 0, UINT64_MAX);
    job.trials = (int64_t)read_whole(&f, "trials", 0, INT64_MAX);
    job.attempts = (int64_t)read_whole(&f, "attempts", 0, INT64_MAX);
    if (all_fields_read(&f)) {
        Py_BEGIN_ALLOW_THREADS
        pd_sample_deals(&s.g, &job, s.sums, s.more);
        Py_END_ALLOW_THREADS
    }
    return close_spot(&f, &s);
}
