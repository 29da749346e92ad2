/* The Python face of the C kernels. Every message about a bad hand comes from kernel.py. */
#include "tables.h"

#include <string.h>

#include "batch.h"
#include "sha256.h"

/* One more than the rank or suit that a character names; 0 for any other. */
static uint8_t rank_codes[256], suit_codes[256];

/* The integers 0 to 51. CPython shares these objects and keeps them 32 bytes apart, so an address
 * gives a guess at a card that one comparison confirms. Where the guess fails, a call reads it. */
static PyObject *card_objects[52];

/* The readers take only the commonest forms. They return the new count of cards, or -1. */

static int read_text(PyObject *text, uint8_t *cards, int count)
{
    Py_ssize_t length;
    const uint8_t *at = (const uint8_t *)PyUnicode_AsUTF8AndSize(text, &length);
    if (!at) {
        PyErr_Clear();
        return -1;
    }
    const int before = count;
    for (const uint8_t *end = at + length; at < end;) {
        /* The text ends in a NUL, which is no suit, so at[1] is always there to read. */
        if (rank_codes[at[0]] && suit_codes[at[1]] && count < PD_MAX_CARDS) {
            cards[count++] = (uint8_t)(4 * rank_codes[at[0]] + suit_codes[at[1]] - 5);
            at += 2;
        } else if (*at == ' ' || *at == ',') {
            at++;
        } else {
            return -1;
        }
    }
    return count > before ? count : -1;
}

PD_INLINE int read_items(PyObject *items, PyObject *(*item_at)(PyObject *, Py_ssize_t),
                         uint8_t *cards)
{
    int count = 0;
    for (Py_ssize_t i = 0, length = Py_SIZE(items); i < length && count >= 0; i++) {
        PyObject *item = item_at(items, i);
        const uintptr_t guess = ((uintptr_t)item - (uintptr_t)card_objects[0]) / 32;
        if (guess < 52 && card_objects[guess] == item && count < PD_MAX_CARDS) {
            cards[count++] = (uint8_t)guess;
        } else if (PyLong_CheckExact(item) && count < PD_MAX_CARDS) {
            int overflow;
            long card = PyLong_AsLongAndOverflow(item, &overflow);
            cards[count++] = (unsigned long)card < 52 ? (uint8_t)card : 255;
        } else {
            count = PyUnicode_CheckExact(item) ? read_text(item, cards, count) : -1;
        }
    }
    return count;
}

PD_INLINE int read_cards(PyObject *hand, uint8_t *cards)
{
    return PyList_CheckExact(hand)      ? read_items(hand, PyList_GetItem, cards)
           : PyUnicode_CheckExact(hand) ? read_text(hand, cards, 0)
           : PyTuple_CheckExact(hand)   ? read_items(hand, PyTuple_GetItem, cards)
                                        : -1;
}

PD_INLINE int score_of_size(int size, const pd_tables *t, const uint8_t *cards)
{
    return pd_score(t, cards, size);
}

static int score_or_refuse(const pd_tables *t, const uint8_t *cards, Py_ssize_t count)
{
    if (count < 1 || count > PD_MAX_CARDS || !t->sizes[count].present)
        return -1;
    PD_RETURN_BY_SIZE(count, score_of_size, t, cards)
}

/* Let Python read the hand, or raise the error that explains it. */
static PyObject *score_checked(PyObject *self, PyObject *hand)
{
    PyObject *checked = PyObject_CallMethod(self, "check", "(O)", hand);
    char *cards;
    Py_ssize_t count;
    if (!checked || PyBytes_AsStringAndSize(checked, &cards, &count) < 0) {
        Py_XDECREF(checked);
        return NULL;
    }
    int result = score_or_refuse(&((Tables *)self)->tables, (const uint8_t *)cards, count);
    Py_DECREF(checked);
    if (result < 0)
        return PyErr_Format(PyExc_SystemError, "check passed an illegal hand");
    return PyLong_FromLong(result);
}

static PyObject *score(PyObject *self, PyObject *hand)
{
    uint8_t cards[PD_MAX_CARDS];
    int count = read_cards(hand, cards);
    int result = score_or_refuse(&((Tables *)self)->tables, cards, count);
    return result < 0 ? score_checked(self, hand) : PyLong_FromLong(result);
}

static PyObject *next_scores(PyObject *self, PyObject *hand)
{
    uint8_t cards[PD_MAX_CARDS];
    char *held;
    Py_ssize_t count;
    if (PyBytes_AsStringAndSize(hand, &held, &count) < 0)
        return NULL;
    if (count >= PD_MAX_CARDS)
        return PyErr_Format(PyExc_ValueError, "the hand is already complete");
    memcpy(cards, held, (size_t)count);
    PyObject *scores = PyList_New(52);
    for (uint8_t card = 0; scores && card < 52; card++) {
        cards[count] = card;
        PyObject *item = PyLong_FromLong(score_or_refuse(&((Tables *)self)->tables, cards, count + 1));
        if (!item || PyList_SetItem(scores, card, item) < 0)
            Py_CLEAR(scores);
    }
    return scores;
}

static int is_omaha(const pd_tables *t, Py_ssize_t held, Py_ssize_t shown)
{
    return t->omaha.scores && held >= 4 && held <= 6 && shown >= 3 && shown <= 5;
}

static PyObject *score_omaha(PyObject *self, PyObject *const *args, Py_ssize_t count)
{
    const pd_tables *t = &((Tables *)self)->tables;
    if (count != 2)
        return PyErr_Format(PyExc_TypeError, "score takes the hole cards and the board");
    uint8_t hole[PD_MAX_CARDS], board[PD_MAX_CARDS];
    uint16_t result;
    Py_ssize_t held = read_cards(args[0], hole), shown = read_cards(args[1], board);
    if (is_omaha(t, held, shown) &&
        pd_omaha_block(t, hole, (int)held, board, (int)shown, 1, &result) < 0)
        return PyLong_FromLong(result);

    PyObject *checked = PyObject_CallMethod(self, "check_omaha", "OO", args[0], args[1]);
    const uint8_t *ours, *shared;
    const int is_scored = checked && PyArg_ParseTuple(checked, "y#y#", &ours, &held, &shared, &shown) &&
                          is_omaha(t, held, shown) &&
                          pd_omaha_block(t, ours, (int)held, shared, (int)shown, 1, &result) < 0;
    Py_XDECREF(checked);
    if (!is_scored && !PyErr_Occurred())
        PyErr_SetString(PyExc_SystemError, "check passed an illegal hand");
    return is_scored ? PyLong_FromLong(result) : NULL;
}

/* Describe an array with a row for each score in `out`. If it is no such thing, its size is 0. */
static pd_hands hands_of(const Py_buffer *cards, const Py_buffer *out)
{
    const Py_ssize_t width = cards->itemsize;
    if (cards->ndim != 2 || !(width == 1 || width == 2 || width == 4 || width == 8) ||
        cards->shape[1] > PD_MAX_CARDS || out->len / 2 != cards->shape[0] || (uintptr_t)out->buf % 2)
        return (pd_hands){.size = 0};
    return (pd_hands){
        .data = cards->buf,
        .rows = cards->shape[0],
        .row_stride = cards->strides[0],
        .card_stride = cards->strides[1],
        .size = (int)cards->shape[1],
        .item_bytes = (int)width,
        .big_endian = cards->format[0] == '>',
    };
}

/* `board_array` is NULL except in Omaha. This releases `out`. */
static PyObject *score_arrays(Tables *self, PyObject *array, PyObject *board_array, Py_buffer *out)
{
    const pd_tables *t = &self->tables;
    PyObject *result = NULL;
    Py_buffer cards = {0}, shared = {0};
    if (PyObject_GetBuffer(array, &cards, PyBUF_RECORDS_RO) == 0 &&
        (!board_array || PyObject_GetBuffer(board_array, &shared, PyBUF_RECORDS_RO) == 0)) {
        const pd_hands hands = hands_of(&cards, out), boards = hands_of(&shared, out);
        if (board_array ? !is_omaha(t, hands.size, boards.size) : !t->sizes[hands.size].present) {
            PyErr_SetString(PyExc_ValueError, "the arrays do not fit the tables or each other");
        } else if (tables_prepare_batch(self, hands.size)) {
            /* Winning the GIL back can take far longer than a short batch. */
            PyThreadState *thread = hands.rows > PD_BLOCK ? PyEval_SaveThread() : NULL;
            ptrdiff_t illegal = board_array
                ? pd_score_omaha_rows(t, self->avx2, &hands, &boards, out->buf)
                : pd_score_rows(t, self->avx2, &hands, out->buf);
            if (thread)
                PyEval_RestoreThread(thread);
            result = PyLong_FromSsize_t(illegal);
        }
    }
    PyBuffer_Release(&cards);
    PyBuffer_Release(&shared);
    PyBuffer_Release(out);
    return result;
}

static PyObject *score_rows(PyObject *self, PyObject *args)
{
    PyObject *hands;
    Py_buffer out;
    if (!PyArg_ParseTuple(args, "Ow*", &hands, &out))
        return NULL;
    return score_arrays((Tables *)self, hands, NULL, &out);
}

static PyObject *score_omaha_rows(PyObject *self, PyObject *args)
{
    PyObject *holes, *boards;
    Py_buffer out;
    if (!PyArg_ParseTuple(args, "OOw*", &holes, &boards, &out))
        return NULL;
    return score_arrays((Tables *)self, holes, boards, &out);
}

static void release_owner(PyObject *capsule)
{
    Py_XDECREF(PyCapsule_GetContext(capsule));
}

/* The capsule keeps the tables alive. */
static PyObject *capsule(PyObject *self, PyObject *Py_UNUSED(nothing))
{
    PyObject *result = PyCapsule_New(&((Tables *)self)->tables, PD_CAPSULE, release_owner);
    if (result)
        PyCapsule_SetContext(result, Py_NewRef(self));
    return result;
}

static PyObject *largest(PyObject *Py_UNUSED(module), PyObject *section)
{
    Py_buffer view;
    if (PyObject_GetBuffer(section, &view, PyBUF_CONTIG_RO) < 0)
        return NULL;
    uint16_t top16 = 0;
    uint32_t top32 = 0;
    const uint16_t *halves = view.buf;
    const uint32_t *words = view.buf;
    const Py_ssize_t width = view.itemsize, count = view.len / width;
    for (Py_ssize_t i = 0; width == 2 && i < count; i++)
        top16 = halves[i] > top16 ? halves[i] : top16;
    for (Py_ssize_t i = 0; width == 4 && i < count; i++)
        top32 = words[i] > top32 ? words[i] : top32;
    PyBuffer_Release(&view);
    if (width != 2 && width != 4)
        return PyErr_Format(PyExc_TypeError, "items must have 16 or 32 bits");
    return PyLong_FromUnsignedLong(top16 | top32);
}

static PyObject *has_avx2(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing))
{
    return PyBool_FromLong(pd_has_avx2());
}

#ifdef PD_WITH_SHA256
static PyObject *sha256(PyObject *Py_UNUSED(module), PyObject *args)
{
    Py_buffer head, body;
    uint8_t digest[32];
    if (!PyArg_ParseTuple(args, "y*y*", &head, &body))
        return NULL;
    const int head_fits = head.len < 64;
    if (head_fits) {
        Py_BEGIN_ALLOW_THREADS
        pd_sha256(head.buf, (size_t)head.len, body.buf, (size_t)body.len, digest);
        Py_END_ALLOW_THREADS
    }
    PyBuffer_Release(&head);
    PyBuffer_Release(&body);
    return head_fits ? PyBytes_FromStringAndSize((const char *)digest, 32)
                     : PyErr_Format(PyExc_ValueError, "the head must be under 64 bytes");
}

static PyMethodDef sha256_functions[] = {
    {"sha256", sha256, METH_VARARGS, "The SHA-256 of a short head and a body."},
    {0},
};
#endif

static PyMethodDef methods[] = {
    {"score", score, METH_O,
     "score($self, cards, /)\n--\n\n"
     "The score of one hand, given as text or as a sequence of numbers or names."},
    {"next_scores", next_scores, METH_O, NULL},
    {"score_rows", score_rows, METH_VARARGS, NULL},
    {"score_omaha", (PyCFunction)(void (*)(void))score_omaha, METH_FASTCALL,
     "score_omaha($self, hole, board, /)\n--\n\nThe score of the hole cards on the board."},
    {"score_omaha_rows", score_omaha_rows, METH_VARARGS, NULL},
    {"capsule", capsule, METH_NOARGS, NULL},
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_init, (void *)tables_init},
    {Py_tp_dealloc, (void *)tables_dealloc},
    {Py_tp_methods, methods},
    {0},
};

static PyType_Spec spec = {
    .name = "pokerdat._native.Tables",
    .basicsize = sizeof(Tables),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .slots = slots,
};

static PyMethodDef functions[] = {
    {"largest", largest, METH_O, "The largest of a section's 16- or 32-bit integers."},
    {"has_avx2", has_avx2, METH_NOARGS, "Whether this build and this processor can run AVX2."},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "pokerdat._native",
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void)
{
    for (uint8_t i = 0; i < 13; i++)
        rank_codes[(int)"23456789TJQKA"[i]] = rank_codes[(int)"23456789tjqka"[i]] = i + 1;
    for (uint8_t i = 0; i < 4; i++)
        suit_codes[(int)"cdhs"[i]] = suit_codes[(int)"CDHS"[i]] = i + 1;
    for (int card = 0; card < 52; card++)
        if (!(card_objects[card] = PyLong_FromLong(card)))
            return NULL;

    PyObject *module = PyModule_Create(&definition);
    PyObject *type = module ? PyType_FromSpec(&spec) : NULL;
    if (!type || PyModule_AddObjectRef(module, "Tables", type) < 0)
        Py_CLEAR(module);
    Py_XDECREF(type);
#ifdef PD_WITH_SHA256
    if (module && pd_sha256_start() && PyModule_AddFunctions(module, sha256_functions) < 0)
        Py_CLEAR(module);
#endif
    return module;
}
