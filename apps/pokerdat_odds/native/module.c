/* The Python face of the loops. It is private: callers pass checked, contiguous arrays. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <string.h>

#include "loops.h"

/* The buffers of one call, released together. After a failure, further requests give NULL. */
typedef struct {
    Py_buffer views[2 * MAX_PLAYERS + 16];
    int count, failed;
} buffers;

static void *take(buffers *held, PyObject *object, size_t item_bytes, size_t *items)
{
    Py_buffer *view = &held->views[held->count];
    if (held->failed || !object || PyObject_GetBuffer(object, view, PyBUF_SIMPLE) < 0) {
        held->failed = 1;
        if (items)
            *items = 0;
        return NULL;
    }
    held->count++;
    if (items)
        *items = (size_t)view->len / item_bytes;
    return view->buf;
}

/* A buffer that must have just this size. */
static void *take_exactly(buffers *held, PyObject *object, size_t bytes)
{
    size_t found;
    void *data = take(held, object, 1, &found);
    if (!held->failed && found != bytes) {
        PyErr_SetString(PyExc_ValueError, "an array has the wrong size");
        held->failed = 1;
    }
    return data;
}

static PyObject *finish(buffers *held, int64_t result)
{
    while (held->count)
        PyBuffer_Release(&held->views[--held->count]);
    return held->failed ? NULL : result < 0 ? PyErr_NoMemory() : PyLong_FromLongLong(result);
}

/* Evaluate an expression without the GIL, unless an argument was bad, and return its value. */
#define RETURN_WITHOUT_GIL(held, expression) \
    int64_t result = 0; \
    if (!(held).failed) { \
        Py_BEGIN_ALLOW_THREADS \
        result = (expression); \
        Py_END_ALLOW_THREADS \
    } \
    return finish(&(held), result)

static int read_tables(PyObject *capsule, const pd_tables **tables)
{
    *tables = capsule == Py_None ? NULL : PyCapsule_GetPointer(capsule, PD_CAPSULE);
    return capsule == Py_None || *tables;
}

/* Another version of a table, from POKERDAT_PATH, might lack what the loops read. */
static int check_fit(int fits)
{
    if (!fits)
        PyErr_SetString(PyExc_ValueError, "the table that was found does not fit the game");
    return fits;
}

static int check_tables(const pd_tables *t, int hole_size, int board_size)
{
    if (t->layout == PD_OMAHA)
        return check_fit(hole_size > 2 && board_size >= 3);
    return check_fit(hole_size + board_size <= PD_MAX_CARDS && t->sizes[hole_size + board_size].present);
}

/* The loops that treat ranks and flushes apart know only Omaha, and two cards in the hash layout. */
static int check_split_tables(const pd_tables *t, int hole_size, int board_size)
{
    const int is_hashed = t->layout == PD_HASH && t->flush_size == 5;
    return check_tables(t, hole_size, board_size) &&
           check_fit(!board_size || (hole_size > 2 ? t->layout == PD_OMAHA : is_hashed));
}

typedef struct {
    game g;
    deal d;
    totals *t;
    details storage, *more;
} call;

/* `setting` is (high, low, players, hole size, board size, board known, deck, deal). */
static int read_call(buffers *held, PyObject *setting, PyObject *sums, PyObject *by_score,
                     PyObject *by_combo, call *c)
{
    game *g = &c->g;
    PyObject *cards;
    unsigned long long deck;
    if (!PyArg_ParseTuple(setting, "O&O&iiiiKO", read_tables, &g->high, read_tables, &g->low,
                          &g->players, &g->hole_size, &g->board_size, &g->board_known, &deck, &cards) ||
        !check_tables(g->high, g->hole_size, g->board_size) ||
        (g->low && !check_tables(g->low, g->hole_size, g->board_size)))
        return 0;
    g->deck = deck;
    const deal *start = take_exactly(held, cards, sizeof(deal));
    if (start)
        c->d = *start;
    c->t = take_exactly(held, sums, sizeof(totals));
    c->more = by_score == Py_None ? NULL : &c->storage;
    if (c->more) {
        const size_t players = (size_t)g->players;
        c->more->by_score = take(held, by_score, players * sizeof(double), &c->more->scale);
        c->more->by_combo = take_exactly(held, by_combo, players * COMBOS * sizeof(combo_totals));
    }
    return 1;
}

static PyObject *enumerate(PyObject *Py_UNUSED(module), PyObject *args)
{
    buffers held = {.count = 0};
    PyObject *setting, *sums, *by_score, *by_combo, *hands, *weights;
    int by_classes;
    call c;
    if (!PyArg_ParseTuple(args, "OOOOOOp", &setting, &sums, &by_score, &by_combo, &hands, &weights,
                          &by_classes) ||
        !read_call(&held, setting, sums, by_score, by_combo, &c))
        return NULL;
    const pd_tables *halves[] = {c.g.high, c.g.low};
    for (int half = 0; by_classes && half < 2; half++)
        if (halves[half] && !check_split_tables(halves[half], c.g.hole_size, c.g.board_size))
            held.failed = 1;
    hand_list lists[MAX_PLAYERS];
    for (int p = 0; p < c.g.players; p++) {
        hand_list *list = &lists[p];
        list->weights = take(&held, PyList_GetItem(weights, p), sizeof(double), &list->count);
        list->cards =
            take_exactly(&held, PyList_GetItem(hands, p), list->count * (size_t)c.g.hole_size);
    }
    RETURN_WITHOUT_GIL(held, enumerate_deals(&c.g, &c.d, lists, by_classes, c.t, c.more) - 1);
}

static PyObject *sample(PyObject *Py_UNUSED(module), PyObject *args)
{
    buffers held = {.count = 0};
    PyObject *setting, *sums, *by_score, *by_combo, *places, *plan;
    unsigned long long seed;
    long long trials, attempts;
    call c;
    if (!PyArg_ParseTuple(args, "OOOOOOKLL", &setting, &sums, &by_score, &by_combo, &places, &plan,
                          &seed, &trials, &attempts) ||
        !read_call(&held, setting, sums, by_score, by_combo, &c))
        return NULL;
    size_t open_count;
    const uint8_t *open = take(&held, places, 1, &open_count);
    range_plan r;
    r.seats = take(&held, PyTuple_GetItem(plan, 0), 1, &r.count);
    r.first_groups = take(&held, PyTuple_GetItem(plan, 1), 4, NULL);
    r.group_masks = take(&held, PyTuple_GetItem(plan, 2), 4, NULL);
    r.group_weights = take(&held, PyTuple_GetItem(plan, 3), 8, NULL);
    r.first_combos = take(&held, PyTuple_GetItem(plan, 4), 4, NULL);
    r.combos = take(&held, PyTuple_GetItem(plan, 5), 2, NULL);
    r.cumulative = take(&held, PyTuple_GetItem(plan, 6), 8, NULL);
    r.guides = take(&held, PyTuple_GetItem(plan, 7), 4, NULL);
    r.ways = take(&held, PyTuple_GetItem(plan, 8), 8 * (r.count + 1), &r.states);
    RETURN_WITHOUT_GIL(held, sample_deals(&c.g, &c.d, open, (int)open_count, &r, seed, trials,
                                          attempts, c.t, c.more));
}

static PyObject *score(PyObject *Py_UNUSED(module), PyObject *args)
{
    buffers held = {.count = 0};
    const pd_tables *t;
    PyObject *a, *b, *c;
    int size;
    if (!PyArg_ParseTuple(args, "O&OOiO", read_tables, &t, &a, &b, &size, &c) || !check_split_tables(t, 2, size))
        return NULL;
    size_t hands, count;
    const uint8_t *combos = take(&held, a, 2, &hands);
    const uint8_t *boards = take(&held, b, (size_t)size, &count);
    int16_t *rows = take_exactly(&held, c, 2 * hands * count);
    RETURN_WITHOUT_GIL(held, (score_boards(t, combos, hands, boards, count, size, rows), 0));
}

static PyObject *duel(PyObject *Py_UNUSED(module), PyObject *args)
{
    buffers held = {.count = 0};
    PyObject *a, *b, *c, *d;
    Py_ssize_t boards;
    if (!PyArg_ParseTuple(args, "nOOOO", &boards, &a, &b, &c, &d))
        return NULL;
    size_t count = (size_t)boards, heroes, villains;
    const int16_t *ours = take(&held, a, 2 * count, &heroes);
    const int16_t *theirs = take(&held, b, 2 * count, &villains);
    uint16_t *wins = take_exactly(&held, c, 2 * heroes * villains);
    uint16_t *ties = take_exactly(&held, d, 2 * heroes * villains);
    RETURN_WITHOUT_GIL(held, (count_duels(ours, heroes, theirs, villains, count, wins, ties), 0));
}

static PyObject *weigh(PyObject *Py_UNUSED(module), PyObject *args)
{
    buffers held = {.count = 0};
    PyObject *a, *b, *c, *d, *e;
    if (!PyArg_ParseTuple(args, "OOOOO", &a, &b, &c, &d, &e))
        return NULL;
    size_t count, hands;
    const int16_t *hero = take(&held, a, 2, &count);
    const double *weights = take(&held, c, 8, &hands);
    const int16_t *rows = take_exactly(&held, b, 2 * count * hands);
    double *points = take_exactly(&held, d, 8 * count), *met = take_exactly(&held, e, 8 * count);
    RETURN_WITHOUT_GIL(held, (weigh_boards(hero, rows, hands, count, weights, points, met), 0));
}

static PyObject *sweep(PyObject *Py_UNUSED(module), PyObject *args)
{
    buffers held = {.count = 0};
    PyObject *a, *b, *c, *d, *e;
    int by_board;
    if (!PyArg_ParseTuple(args, "OOOpOO", &a, &b, &c, &by_board, &d, &e))
        return NULL;
    size_t count, hands;
    const uint8_t *combos = take(&held, b, 2, &hands);
    const int16_t *rows = take(&held, a, 2 * hands, &count);
    const double *weights = take_exactly(&held, c, 8 * hands);
    const size_t bytes = 8 * hands * (by_board ? count : 1);
    double *first = take_exactly(&held, d, bytes), *second = take_exactly(&held, e, bytes);
    RETURN_WITHOUT_GIL(
        held, sweep_boards(rows, hands, count, combos, weights, by_board, first, second) - 1);
}

static int read_index(PyObject *fields, hand_index *h)
{
    const int is_read = PyArg_ParseTuple(fields, "y#ny#K", &h->sizes, &h->rounds, &h->cards,
                                         &h->configurations, &h->count, &h->length);
    h->count /= sizeof(configuration);
    return is_read;
}

static PyObject *to_indexes(PyObject *Py_UNUSED(module), PyObject *args)
{
    buffers held = {.count = 0};
    hand_index h = {0};
    PyObject *a, *b;
    if (!PyArg_ParseTuple(args, "O&OO", read_index, &h, &a, &b))
        return NULL;
    size_t count;
    const uint8_t *cards = take(&held, a, h.cards, &count);
    int64_t *indexes = take_exactly(&held, b, 8 * count);
    RETURN_WITHOUT_GIL(held, index_hands(&h, cards, count, indexes));
}

static PyObject *from_indexes(PyObject *Py_UNUSED(module), PyObject *args)
{
    buffers held = {.count = 0};
    hand_index h = {0};
    PyObject *a, *b;
    int as_cards;
    if (!PyArg_ParseTuple(args, "O&OpO", read_index, &h, &a, &as_cards, &b))
        return NULL;
    size_t count;
    const int64_t *indexes = take(&held, a, 8, &count);
    uint8_t *out = take_exactly(&held, b, as_cards ? count * h.cards : count);
    RETURN_WITHOUT_GIL(
        held, unindex_hands(&h, indexes, count, as_cards ? out : NULL, as_cards ? NULL : out));
}

static PyMethodDef functions[] = {
    {"enumerate", enumerate, METH_VARARGS, NULL},
    {"sample", sample, METH_VARARGS, NULL},
    {"score", score, METH_VARARGS, NULL},
    {"duel", duel, METH_VARARGS, NULL},
    {"weigh", weigh, METH_VARARGS, NULL},
    {"sweep", sweep, METH_VARARGS, NULL},
    {"index", to_indexes, METH_VARARGS, NULL},
    {"unindex", from_indexes, METH_VARARGS, NULL},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "pokerdat_odds._native",
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void)
{
    number_multisets();
    list_rank_sets();
    return PyModule_Create(&definition);
}
