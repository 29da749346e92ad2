/* Spots in which every hand is known: one from its plain text, or many from arrays.
 *
 * A spot that is illegal or in an unusual form goes back to Python, which raises any error. */
#include "bind_game.h"
#include "read_hand.h"

typedef struct {
    game g;
    deal d;
    uint8_t dead[CARDS_AND_JOKERS];
    int dead_count;
} known_spot;

static uint64_t whole_deck(const pd_tables *t)
{
    uint64_t deck = 0;
    for (int card = 0; card < CARDS_AND_JOKERS; card++)
        deck |= t->card_bits[card];
    return deck & ~PD_NOT_A_CARD;
}

/* Take cards out of the deck. Return 0 unless all were in it, once each. */
static int take_from(uint64_t *deck, const pd_tables *t, const uint8_t *cards, int count)
{
    uint64_t set;
    const int is_legal = pd_collect(t, cards, count, &set) && !(set & ~*deck);
    *deck &= ~set;
    return is_legal;
}

/* Return whether the spot can be dealt from the deck, and leave there what is still unseen. */
static int take_spot(const known_spot *s, uint64_t *deck)
{
    const game *g = &s->g;
    int is_legal = take_from(deck, g->high, s->d.cards[BOARD], g->board_known);
    is_legal &= take_from(deck, g->high, s->dead, s->dead_count);
    for (int p = 0; p < g->players; p++)
        is_legal &= take_from(deck, g->high, s->d.cards[p], g->hole_size);
    return is_legal && pd_count_bits(*deck) >= g->board_size - g->board_known;
}

static int is_quicker_by_classes(const game *g)
{
    return g->board_size - g->board_known >= 2 && has_classes(g);
}

/* The same operations as `Totals.equities`, so that both round alike. */
static double equity_of(const player_totals *player, double boards)
{
    return (player->wins + player->tied_shares / POT) / boards;
}

/* Return whether there are two or more plain hands, all of one size. */
static int read_plain_hands(PyObject *object, known_spot *s)
{
    hand_rows hands;
    if (!read_hands(object, &hands) || hands.seats < 2 || hands.seats > MAX_PLAYERS)
        return 0;
    s->g.players = s->g.contenders = hands.seats;
    s->g.hole_size = hands.size;
    memcpy(s->d.cards, hands.cards, (size_t)hands.seats * sizeof *hands.cards);
    return pd_count_bits(hands.seated) == hands.seats;
}

static int read_plain_spot(fields *f, known_spot *s)
{
    game *g = &s->g;
    read_tables(f, g);
    const int fewest = (int)read_whole(f, "fewest_cards", 1, SEAT_CARDS);
    const int most = (int)read_whole(f, "most_cards", 1, SEAT_CARDS);
    g->board_size = (int)read_whole(f, "board_size", 0, 5);
    PyObject *hands = read_object(f, "hands");
    PyObject *board = read_object(f, "board");
    PyObject *dead = read_object(f, "dead");
    if (!all_fields_read(f) || !read_plain_hands(hands, s))
        return 0;
    if (g->hole_size < fewest || g->hole_size > most)
        return 0;
    if (!table_fits(g->high, g) || (g->low && !table_fits(g->low, g)))
        return 0;
    g->board_known = board == Py_None ? 0 : read_hand(board, s->d.cards[BOARD], g->board_size);
    s->dead_count = dead == Py_None ? 0 : read_hand(dead, s->dead, CARDS);
    return g->board_known >= 0 && s->dead_count >= 0;
}

static PyObject *tuple_of(const double *numbers, int count)
{
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++) {
        PyObject *number = PyFloat_FromDouble(numbers[i]);
        if (!number || PyTuple_SetItem(tuple, i, number) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

/* The answer that _native.pyi describes. */
static PyObject *answer_for(const known_spot *s, const totals *found, double boards)
{
    const game *g = &s->g;
    double equities[MAX_PLAYERS], wins[MAX_PLAYERS], ties[MAX_PLAYERS];
    uint8_t hands[MAX_PLAYERS * SEAT_CARDS];
    for (int p = 0; p < g->players; p++) {
        equities[p] = equity_of(&found->players[p], boards);
        wins[p] = found->players[p].wins / boards;
        ties[p] = found->players[p].ties / boards;
        memcpy(hands + p * g->hole_size, s->d.cards[p], (size_t)g->hole_size);
    }
    PyObject *cards = Py_BuildValue("y#y#y#", hands, (Py_ssize_t)(g->players * g->hole_size),
                                    s->d.cards[BOARD], (Py_ssize_t)g->board_known, s->dead,
                                    (Py_ssize_t)s->dead_count);
    return Py_BuildValue("NNNlN", tuple_of(equities, g->players), tuple_of(wins, g->players),
                         tuple_of(ties, g->players), (long)boards, cards);
}

PyObject *bind_known_spot(PyObject *module, FIELD_PARAMETERS)
{
    fields f;
    known_spot s;
    memset(&s, 0, sizeof s);
    open_fields(&f, values, unnamed, names);
    if (!read_plain_spot(&f, &s))
        return close_with_none(&f);
    uint64_t deck = whole_deck(s.g.high);
    if (!take_spot(&s, &deck))
        return close_with_none(&f);

    class_scratch *scratch = NULL;
    if (is_quicker_by_classes(&s.g)) {
        scratch = pd_new_class_scratch(PyModule_GetState(module));
        if (!require_memory(&f, scratch != NULL))
            return close_with_none(&f);
    }
    totals found;
    double boards;
    Py_BEGIN_ALLOW_THREADS
    boards = pd_count_boards(&s.g, &s.d, deck, scratch, &found);
    Py_END_ALLOW_THREADS
    free(scratch);
    close_fields(&f);
    return answer_for(&s, &found, boards);
}

/* Rows of cards, each followed by any number of PAD. */
typedef struct {
    const uint8_t *cards;
    size_t width;
} padded_rows;

static padded_rows read_padded(fields *f, const char *name, const char *width_name, size_t rows,
                               int widest)
{
    const size_t width = (size_t)read_whole(f, width_name, 0, (uint64_t)widest);
    return (padded_rows){read_array(f, name, ITEM_8, rows, width), width};
}

/* Return the number of cards before the padding. A PAD between cards is rejected later. */
static int copy_row(padded_rows rows, size_t row, uint8_t *cards)
{
    size_t count = rows.width;
    for (size_t i = 0; i < count; i++)
        cards[i] = rows.cards[row * rows.width + i];
    while (count && cards[count - 1] == PAD)
        count--;
    return (int)count;
}

typedef struct {
    size_t count;
    const uint8_t *hands;
    padded_rows boards, dead;
    double *equities;
} spot_rows;

/* Return the number of rows before the first invalid one. */
static size_t settle_rows(known_spot *s, const spot_rows *rows, class_scratch *scratch)
{
    game *g = &s->g;
    const size_t seats = (size_t)g->players, size = (size_t)g->hole_size;
    const uint64_t all_cards = whole_deck(g->high);
    for (size_t row = 0; row < rows->count; row++) {
        double *equities[MAX_PLAYERS];
        g->players = 0;
        for (size_t seat = row * seats; seat < (row + 1) * seats; seat++) {
            memcpy(s->d.cards[g->players], rows->hands + seat * size, size);
            equities[g->players] = &rows->equities[seat];
            rows->equities[seat] = 0;
            g->players += !is_empty_seat(s->d.cards[g->players], g->hole_size);
        }
        g->contenders = g->players;
        g->board_known = copy_row(rows->boards, row, s->d.cards[BOARD]);
        s->dead_count = copy_row(rows->dead, row, s->dead);
        uint64_t deck = all_cards;
        if (g->players < 2 || !take_spot(s, &deck))
            return row;
        totals found;
        class_scratch *chosen = is_quicker_by_classes(g) ? scratch : NULL;
        const double boards = pd_count_boards(g, &s->d, deck, chosen, &found);
        for (int p = 0; p < g->players; p++)
            *equities[p] = equity_of(&found.players[p], boards);
    }
    return rows->count;
}

PyObject *bind_known_spots(PyObject *module, FIELD_PARAMETERS)
{
    fields f;
    known_spot s;
    spot_rows rows;
    memset(&s, 0, sizeof s);
    open_fields(&f, values, unnamed, names);
    read_game(&f, &s.g);
    const size_t players = (size_t)s.g.players;
    rows.hands = read_rows(&f, "hands", ITEM_8, players * (size_t)s.g.hole_size, &rows.count);
    rows.boards = read_padded(&f, "boards", "board_width", rows.count, s.g.board_size);
    rows.dead = read_padded(&f, "dead", "dead_width", rows.count, CARDS_AND_JOKERS);
    rows.equities = writable_array(&f, "equities", ITEM_DOUBLE, rows.count, players);
    class_scratch *scratch = pd_new_class_scratch(PyModule_GetState(module));
    require_memory(&f, scratch != NULL);
    size_t done = 0;
    if (all_fields_read(&f)) {
        Py_BEGIN_ALLOW_THREADS
        done = settle_rows(&s, &rows, scratch);
        Py_END_ALLOW_THREADS
    }
    free(scratch);
    return close_fields(&f) ? PyLong_FromSize_t(done) : NULL;
}
