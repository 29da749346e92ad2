/* Winners and payouts: of one showdown in its usual forms, or of many from arrays.
 *
 * A showdown that is illegal or in an unusual form goes back to Python, which raises any error. */
#include "bind_game.h"
#include "equity/scoring.h"
#include "payouts.h"
#include "read_hand.h"

/* Add cards to a set. Each repeated or illegal one leaves a bit in `faults`. */
PD_INLINE void deal_cards(const pd_tables *t, const uint8_t *cards, int count, uint64_t *dealt,
                          uint64_t *faults)
{
    PD_UNROLLED for (int i = 0; i < count; i++) {
        *faults |= *dealt & t->card_bits[cards[i]];
        *dealt |= t->card_bits[cards[i]];
    }
}

/* The cards must be legal. A seat that is not live scores 0. */
static void score_seats(const pd_tables *t, const hand_rows *hands, const uint8_t *board, int shown,
                        uint16_t *scores)
{
    const scoring way = scoring_of(t);
    const shared_cards shared = share_cards(t, way, board, shown);
    for (int seat = 0; seat < hands->seats; seat++)
        scores[seat] = hands->seated >> seat & 1 ? score_hand(t, way, shared, shown, hands->cards[seat], hands->size) : 0;
}

typedef struct {
    int has_low;
    hand_rows hands;
    uint16_t highs[MAX_SEATS], lows[MAX_SEATS];
} showdown;

static int is_within(long number, PyObject *rules, Py_ssize_t first)
{
    return PyLong_AsLong(PyTuple_GetItem(rules, first)) <= number &&
           number <= PyLong_AsLong(PyTuple_GetItem(rules, first + 1));
}

static const pd_tables *tables_in(PyObject *capsule)
{
    const char *kind = PyCapsule_IsValid(capsule, PD_CAPSULE) ? PD_CAPSULE : PD_ANY_DECK_CAPSULE;
    return PyCapsule_IsValid(capsule, kind) ? PyCapsule_GetPointer(capsule, kind) : NULL;
}

/* From the rules, the hands and the board of _native.pyi. Return whether they are plain and legal. */
static int read_showdown(PyObject *const *arguments, showdown *s)
{
    PyObject *rules = arguments[0];
    if (!PyTuple_CheckExact(rules) || PyTuple_Size(rules) != 6 || !read_hands(arguments[1], &s->hands))
        return 0;
    uint8_t board[SEAT_CARDS];
    const game g = {
        .high = tables_in(PyTuple_GetItem(rules, 0)),
        .low = tables_in(PyTuple_GetItem(rules, 1)),
        .hole_size = s->hands.size,
        .board_size = arguments[2] == Py_None ? 0 : read_hand(arguments[2], board, SEAT_CARDS),
    };
    const int has_sizes = g.board_size >= 0 && is_within(g.hole_size, rules, 2) && is_within(g.board_size, rules, 4);
    PyErr_Clear();
    if (!s->hands.seated || !g.high || !has_sizes || !table_fits(g.high, &g) || (g.low && !table_fits(g.low, &g)))
        return 0;
    uint64_t dealt = PD_NOT_A_CARD, faults = 0;
    deal_cards(g.high, board, g.board_size, &dealt, &faults);
    for (uint64_t rest = s->hands.seated; rest; rest &= rest - 1)
        deal_cards(g.high, s->hands.cards[pd_lowest(rest)], g.hole_size, &dealt, &faults);
    if (faults)
        return 0;
    score_seats(g.high, &s->hands, board, g.board_size, s->highs);
    if ((s->has_low = g.low != NULL) != 0)
        score_seats(g.low, &s->hands, board, g.board_size, s->lows);
    return 1;
}

PyObject *bind_winners(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    showdown s;
    if (count != 3)
        return PyErr_Format(PyExc_TypeError, "give the rules, the hands and the board");
    if (!read_showdown(arguments, &s) || pd_count_bits(s.hands.seated) != s.hands.seats)
        return Py_NewRef(Py_None);
    uint64_t paid = best_seats(s.highs, s.hands.seated, 0);
    if (s.has_low)
        paid |= best_seats(s.lows, s.hands.seated, 1);
    PyObject *winners = PyList_New(pd_count_bits(paid));
    for (Py_ssize_t place = 0; winners && paid; paid &= paid - 1) {
        PyObject *seat = PyLong_FromLong(pd_lowest(paid));
        if (!seat || PyList_SetItem(winners, place++, seat) < 0)
            Py_CLEAR(winners);
    }
    return winners;
}

static int read_chips(PyObject *object, int seats, int64_t *committed)
{
    PyObject *items = PyList_CheckExact(object) || PyTuple_CheckExact(object) ? PySequence_Tuple(object) : NULL;
    int is_plain = items && PyTuple_Size(items) == seats;
    for (int seat = 0; is_plain && seat < seats; seat++) {
        PyObject *item = PyTuple_GetItem(items, seat);
        committed[seat] = PyLong_CheckExact(item) ? PyLong_AsLongLong(item) : -1;
        is_plain = committed[seat] >= 0 && committed[seat] <= MAX_CHIPS;
    }
    PyErr_Clear();
    Py_XDECREF(items);
    return is_plain;
}

PyObject *bind_settle(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    showdown s;
    int64_t committed[MAX_SEATS], paid[MAX_SEATS];
    if (count != 4)
        return PyErr_Format(PyExc_TypeError, "give the rules, the hands, the board and the chips");
    if (!read_showdown(arguments, &s) || !read_chips(arguments[3], s.hands.seats, committed))
        return Py_NewRef(Py_None);
    pay_out(s.hands.seats, s.hands.seated, s.highs, s.has_low ? s.lows : NULL, committed, paid);
    PyObject *payouts = PyTuple_New(s.hands.seats);
    for (int seat = 0; payouts && seat < s.hands.seats; seat++) {
        PyObject *chips = PyLong_FromLongLong(paid[seat]);
        if (!chips || PyTuple_SetItem(payouts, seat, chips) < 0)
            Py_CLEAR(payouts);
    }
    return payouts;
}

typedef struct {
    size_t count;
    const uint8_t *hands, *boards;
    const int64_t *committed;
    int64_t *paid;
} showdown_rows;

/* Whether the cards are legal, once any PAD at the end of a hand or of the board is left out. */
static int is_legal_so_far(const pd_tables *t, const uint8_t *hand, int held, const uint8_t *board,
                           int shown)
{
    uint64_t dealt = PD_NOT_A_CARD, faults = 0;
    while (held && hand[held - 1] == PAD)
        held--;
    while (shown && board[shown - 1] == PAD)
        shown--;
    deal_cards(t, hand, held, &dealt, &faults);
    deal_cards(t, board, shown, &dealt, &faults);
    return !faults;
}

/* Return the number of rows before the first illegal one. The sizes may be constants. */
PD_INLINE size_t settle_rows(const game *g, const showdown_rows *rows, scoring way, int seats,
                             int held, int shown, int has_low)
{
    for (size_t row = 0; row < rows->count; row++) {
        /* Private copies, since another thread might change an item after its check. */
        uint8_t board[SEAT_CARDS] = {0}, hands[MAX_SEATS * SEAT_CARDS];
        int64_t committed[MAX_SEATS];
        uint16_t highs[MAX_SEATS], lows[MAX_SEATS];
        memcpy(board, rows->boards + row * (size_t)shown, (size_t)shown);
        memcpy(hands, rows->hands + row * (size_t)(seats * held), (size_t)(seats * held));

        uint64_t dealt = PD_NOT_A_CARD, faults = 0, live = 0, too_many_chips = 0;
        deal_cards(g->high, board, shown, &dealt, &faults);
        PD_UNROLLED for (int seat = 0; seat < seats; seat++) {
            const uint64_t is_live = !is_empty_seat(hands + seat * held, held);
            uint64_t own_faults = 0;
            deal_cards(g->high, hands + seat * held, held, &dealt, &own_faults);
            faults |= own_faults & (0 - is_live);
            live |= is_live << seat;
            committed[seat] = rows->committed[row * (size_t)seats + (size_t)seat];
            too_many_chips |= (uint64_t)committed[seat] > (uint64_t)MAX_CHIPS;
        }
        if (!live || too_many_chips)
            return row;
        if (faults) {
            /* The last seat in a hand wins it, however few cards have been dealt. */
            if (live & (live - 1) || !is_legal_so_far(g->high, hands + pd_lowest(live) * held, held, board, shown))
                return row;
            memset(highs, 0, sizeof highs);
            memset(lows, 0, sizeof lows);
        } else {
            const shared_cards for_high = share_cards(g->high, way, board, shown);
            const scoring low_way = has_low ? scoring_of(g->low) : way;
            const shared_cards for_low = has_low ? share_cards(g->low, low_way, board, shown) : for_high;
            PD_UNROLLED for (int seat = 0; seat < seats; seat++) {
                /* A hash takes any bytes, and scoring a folded seat costs less than a branch. */
                const int is_scored = (way == BY_HASH && !has_low) || live >> seat & 1;
                const uint8_t *hand = hands + seat * held;
                highs[seat] = is_scored ? score_hand(g->high, way, for_high, shown, hand, held) : 0;
                lows[seat] = is_scored && has_low ? score_hand(g->low, low_way, for_low, shown, hand, held) : 0;
            }
        }
        pay_out(seats, live, highs, has_low ? lows : NULL, committed, rows->paid + row * (size_t)seats);
    }
    return rows->count;
}

/* Hold'em at the usual tables gets loops of its own. */
static size_t settle_any_rows(const game *g, const showdown_rows *rows, int seats)
{
    const scoring way = scoring_of(g->high);
    if (way != BY_HASH || g->low || g->hole_size != 2 || g->board_size != 5)
        return settle_rows(g, rows, way, seats, g->hole_size, g->board_size, g->low != NULL);
    switch (seats) {
    case 2: return settle_rows(g, rows, BY_HASH, 2, 2, 5, 0);
    case 6: return settle_rows(g, rows, BY_HASH, 6, 2, 5, 0);
    default: return settle_rows(g, rows, BY_HASH, seats, 2, 5, 0);
    }
}

PyObject *bind_settle_many(PyObject *Py_UNUSED(module), FIELD_PARAMETERS)
{
    fields f;
    game g = {0};
    showdown_rows rows;
    open_fields(&f, values, unnamed, names);
    read_tables(&f, &g);
    const size_t seats = (size_t)read_whole(&f, "seats", 1, MAX_SEATS);
    read_sizes(&f, &g);
    rows.hands = read_rows(&f, "hands", ITEM_8, seats * (size_t)g.hole_size, &rows.count);
    rows.boards = read_array(&f, "boards", ITEM_8, rows.count, (size_t)g.board_size);
    rows.committed = read_array(&f, "committed", ITEM_64, rows.count, seats);
    rows.paid = writable_array(&f, "paid", ITEM_64, rows.count, seats);
    size_t done = 0;
    if (all_fields_read(&f)) {
        Py_BEGIN_ALLOW_THREADS
        done = settle_any_rows(&g, &rows, (int)seats);
        Py_END_ALLOW_THREADS
    }
    return close_fields(&f) ? PyLong_FromSize_t(done) : NULL;
}
