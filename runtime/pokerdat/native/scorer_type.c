/* The type that owns a scorer of the core, and its methods for single hands. */
#include "binding.h"

#include <string.h>

#include "kernels/kernel.h"
#include "omaha.h"

int read_name(PyObject *item, uint8_t *cards, int capacity)
{
    return read_item(item, cards, capacity);
}

typedef struct {
    PyObject *by_name;
    Py_buffer lent; /* the buffer most recently lent to the core */
} section_source;

static int find_section(void *context, const char *name, pd_section *section)
{
    section_source *sections = context;
    PyBuffer_Release(&sections->lent);
    PyObject *found = PyMapping_GetItemString(sections->by_name, name);
    const int is_lent = found && PyObject_GetBuffer(found, &sections->lent, PyBUF_CONTIG_RO) == 0;
    Py_XDECREF(found);
    if (!is_lent || sections->lent.itemsize < 1) {
        PyErr_Clear();
        return 0;
    }
    section->items = sections->lent.buf;
    section->item_bytes = (size_t)sections->lent.itemsize;
    section->count = (size_t)sections->lent.len / section->item_bytes;
    return 1;
}

/* NULL if there is no such kernel, or this processor cannot run it. */
static const pd_kernel *kernel_named(const char *name)
{
    for (int place = 0;; place++) {
        const pd_kernel *kernel = pd_usable_kernel(processor_features, place);
        if (!kernel || strcmp(kernel->name, name) == 0)
            return kernel;
    }
}

/* There is no __init__, so nothing can change a scorer that another thread is using. */
static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    static char *names[] = {"kernel",     "layout",    "size_mask", "deck", "wild_ranks",
                            "flush_size", "top_score", "sections",  NULL};
    const char *kernel_name;
    unsigned long long deck;
    section_source sections = {0};
    pd_source source = {.find_section = find_section, .context = &sections};
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "ssIKiiiO", names, &kernel_name,
                                     &source.layout, &source.sizes, &deck, &source.wild_ranks,
                                     &source.flush_size, &source.top_score, &sections.by_name))
        return NULL;
    source.deck = deck;
    const pd_kernel *kernel = kernel_named(kernel_name);
    if (!kernel)
        return PyErr_Format(PyExc_LookupError, "the kernel %s cannot run here", kernel_name);

    pd_fault fault;
    pd_scorer *core = pd_open(&source, kernel, &fault);
    PyBuffer_Release(&sections.lent);
    if (!core && fault.is_out_of_memory)
        return PyErr_NoMemory();
    if (!core)
        return PyErr_Format(PyExc_ValueError, "%s", fault.cause);
    PyObject *self = PyType_GenericAlloc(type, 0);
    if (self)
        ((Scorer *)self)->core = core;
    else
        pd_close(core);
    return self;
}

static void destroy(PyObject *self)
{
    PyTypeObject *type = Py_TYPE(self);
    pd_close(((Scorer *)self)->core);
    ((freefunc)(uintptr_t)PyType_GetSlot(type, Py_tp_free))(self);
    Py_DECREF(type);
}

/* The subclass's `check` gives the hand as bytes, or raises the error that explains it. */
static PyObject *score_checked(PyObject *self, PyObject *hand, PyObject *board)
{
    PyObject *checked = PyObject_CallMethod(self, "check", "OO", hand, board);
    char *cards;
    Py_ssize_t count;
    if (!checked || PyBytes_AsStringAndSize(checked, &cards, &count) < 0) {
        Py_XDECREF(checked);
        return NULL;
    }
    const int result = pd_score_hand(core_of(self), (const uint8_t *)cards, count);
    Py_DECREF(checked);
    if (result < 0)
        return PyErr_Format(PyExc_SystemError, "check passed an illegal hand");
    return PyLong_FromLong(result);
}

static PyObject *score_on_board(PyObject *self, PyObject *const *arguments, Py_ssize_t given,
                                PyObject *names)
{
    const Py_ssize_t named = names ? PyTuple_Size(names) : 0;
    const int has_other_name = named && PyUnicode_CompareWithASCIIString(PyTuple_GetItem(names, 0), "board");
    if (given < 1 || given + named > 2 || has_other_name)
        return PyErr_Format(PyExc_TypeError, "score takes the cards, and then perhaps the board");
    PyObject *board = given + named == 2 ? arguments[1] : Py_None;
    uint8_t cards[PD_MOST_CARDS];
    const int held = read_cards(arguments[0], cards, PD_MOST_CARDS);
    const int shown = held < 0 || board == Py_None ? 0 : read_cards(board, cards + held, PD_MOST_CARDS - held);
    const int result = shown < 0 ? -1 : pd_score_hand(core_of(self), cards, held + shown);
    return result < 0 ? score_checked(self, arguments[0], board) : PyLong_FromLong(result);
}

static PyObject *score(PyObject *self, PyObject *const *arguments, Py_ssize_t given, PyObject *names)
{
    if (given != 1 || names)
        return score_on_board(self, arguments, given, names);
    uint8_t cards[PD_MOST_CARDS];
    const int count = read_cards(arguments[0], cards, PD_MOST_CARDS);
    const int result = pd_score_hand(core_of(self), cards, count);
    return result < 0 ? score_checked(self, arguments[0], Py_None) : PyLong_FromLong(result);
}

static PyObject *try_omaha(PyObject *self, PyObject *const *arguments, Py_ssize_t count)
{
    if (count != 2)
        return PyErr_Format(PyExc_TypeError, "try_omaha takes the hole cards and the board");
    uint8_t hole[PD_MOST_CARDS], board[PD_MOST_CARDS];
    const int held = read_cards(arguments[0], hole, PD_MOST_CARDS);
    const int shown = read_cards(arguments[1], board, PD_MOST_CARDS);
    uint16_t result;
    if (!pd_omaha_takes(core_of(self), held, shown))
        return PyLong_FromLong(-1);
    const int illegal = pd_omaha_block(core_of(self), hole, held, board, shown, 1, &result);
    return PyLong_FromLong(illegal < 0 ? result : -1);
}

static PyObject *next_scores(PyObject *self, PyObject *hand)
{
    uint8_t cards[PD_MOST_CARDS];
    char *held;
    Py_ssize_t count;
    if (PyBytes_AsStringAndSize(hand, &held, &count) < 0)
        return NULL;
    if (count >= PD_MOST_CARDS)
        return PyErr_Format(PyExc_ValueError, "the hand is already complete");
    memcpy(cards, held, (size_t)count);
    const int length = PD_DECK + pd_count_bits(core_of(self)->deck >> PD_DECK);
    PyObject *scores = PyList_New(length);
    for (uint8_t card = 0; scores && card < length; card++) {
        cards[count] = card;
        PyObject *item = PyLong_FromLong(pd_score_hand(core_of(self), cards, count + 1));
        if (!item || PyList_SetItem(scores, card, item) < 0)
            Py_CLEAR(scores);
    }
    return scores;
}

static void release_owner(PyObject *capsule)
{
    Py_XDECREF((PyObject *)PyCapsule_GetContext(capsule));
}

/* The capsule keeps the tables alive. */
static PyObject *capsule(PyObject *self, PyObject *Py_UNUSED(nothing))
{
    pd_scorer *core = ((Scorer *)self)->core;
    const char *name = core->score_mask ? PD_ANY_DECK_CAPSULE : PD_CAPSULE;
    PyObject *result = PyCapsule_New(&core->tables, name, release_owner);
    if (result)
        PyCapsule_SetContext(result, Py_NewRef(self));
    return result;
}

static PyMethodDef methods[] = {
    {"score", AS_METHOD(score), METH_FASTCALL | METH_KEYWORDS,
     "score($self, cards, /, board=None)\n--\n\n"
     "The score of one hand. The higher wins.\n\n"
     "Args:\n"
     "    cards: Text such as \"As Kd\", or a sequence of numbers or names.\n"
     "    board: More cards, in the same forms.\n\n"
     "Raises:\n"
     "    CardError: A card is unknown or repeated, or there are too few or too many.\n\n"
     ">>> import pokerdat\n"
     ">>> pokerdat.load().score(\"As Ks Qs Js Ts\")\n"
     "9841\n"},
    {"try_omaha", AS_METHOD(try_omaha), METH_FASTCALL, NULL},
    {"next_scores", next_scores, METH_O, NULL},
    {"score_hands", score_hands, METH_VARARGS, NULL},
    {"score_masks", score_masks, METH_VARARGS, NULL},
    {"score_boards", score_boards, METH_VARARGS, NULL},
    {"capsule", capsule, METH_NOARGS, NULL},
    {"entry", score_entry, METH_NOARGS, NULL},
    {0},
};

PyObject *new_scorer_type(void)
{
    PyType_Slot slots[] = {
        {Py_tp_new, AS_SLOT(create)},
        {Py_tp_dealloc, AS_SLOT(destroy)},
        {Py_tp_methods, methods},
        {0},
    };
    PyType_Spec spec = {
        .name = "pokerdat._native.Scorer",
        .basicsize = sizeof(Scorer),
        .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
        .slots = slots,
    };
    return PyType_FromSpec(&spec);
}
