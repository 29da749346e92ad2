/* Scorer's methods for arrays. Each checks every shape before the core sees it. */
#include "binding.h"

#include <string.h>

#include "batch.h"

/* The buffers of one call. All are released at its end; releasing an unused one is harmless. */
typedef struct {
    Py_buffer input, board, out;
    Py_ssize_t first, end;
} call;

static PyObject *finish(call *c, PyObject *result)
{
    PyBuffer_Release(&c->input);
    PyBuffer_Release(&c->board);
    PyBuffer_Release(&c->out);
    return result;
}

static PyObject *refuse(call *c, const char *cause)
{
    if (!PyErr_Occurred())
        PyErr_SetString(PyExc_ValueError, cause);
    return finish(c, NULL);
}

/* Whether `out` has exactly this many scores for each row, and the requested rows are in range. */
static int fits(const call *c, ptrdiff_t rows, ptrdiff_t scores_a_row)
{
    const Py_ssize_t row_bytes = 2 * scores_a_row;
    const int has_rows = c->out.len % row_bytes == 0 && c->out.len / row_bytes == rows;
    const int is_aligned = (uintptr_t)c->out.buf % 2 == 0;
    return has_rows && is_aligned && 0 <= c->first && c->first <= c->end && c->end <= rows;
}

static pd_share share_of(const call *c)
{
    return (pd_share){c->first, c->end, c->out.buf};
}

/* Build the kernels' tables on first use. Every batch calls this first, so none sees them half
 * built. */
static void prepare(PyObject *self)
{
    Scorer *scorer = (Scorer *)self;
    BEGIN_LOCKED(self)
    if (!scorer->is_prepared)
        pd_prepare_batches(scorer->core);
    scorer->is_prepared = 1;
    END_LOCKED()
}

/* Keep the GIL for a short batch, since taking it back can take far longer than the batch. */
static PyThreadState *leave_python(const call *c, ptrdiff_t scores_a_row)
{
    const int is_long = (c->end - c->first) * scores_a_row > 4 * PD_BLOCK;
    return is_long ? PyEval_SaveThread() : NULL;
}

static PyObject *return_row(call *c, PyThreadState *left, ptrdiff_t illegal_row)
{
    if (left)
        PyEval_RestoreThread(left);
    return finish(c, PyLong_FromSsize_t(illegal_row));
}

/* Describe an array of integers whose last axis holds the cards. Return 0 if it is none. */
static int describe(PyObject *object, Py_buffer *view, pd_array *array)
{
    if (PyObject_GetBuffer(object, view, PyBUF_RECORDS_RO) < 0)
        return 0;
    const Py_ssize_t width = view->itemsize;
    const int last = view->ndim - 1;
    if (width != 1 && width != 2 && width != 4 && width != 8)
        return 0;
    if (last < 0 || last >= PD_MAX_AXES || view->shape[last] > PD_MAX_PADDED_SIZE)
        return 0;
    array->data = view->buf;
    array->size = (int)view->shape[last];
    array->item_bytes = (int)width;
    array->is_big_endian = width > 1 && (view->format[0] == '>' || view->format[0] == '!');
    array->item_stride = view->strides[last];
    array->has_padding = 0;
    array->padding = UINT64_MAX;
    array->axis_count = 0;
    pd_add_axis(array, 1, 0);
    for (int axis = 0; axis < last; axis++)
        pd_add_axis(array, view->shape[axis], view->strides[axis]);
    return 1;
}

/* `padding` is None, or the bytes of one of the array's items. */
static int set_padding(pd_array *array, PyObject *padding)
{
    char *bytes;
    Py_ssize_t length;
    if (padding == Py_None)
        return 1;
    if (PyBytes_AsStringAndSize(padding, &bytes, &length) < 0 || length != array->item_bytes)
        return 0;
    array->has_padding = 1;
    array->padding = 0;
    memcpy(&array->padding, bytes, (size_t)length);
    return 1;
}

static int describe_board(PyObject *board, call *c, pd_hands *hands)
{
    if (board == Py_None) {
        hands->board.size = 0;
        return 1;
    }
    return describe(board, &c->board, &hands->board) &&
           pd_count_rows(&hands->board) == pd_count_rows(&hands->cards);
}

static int describe_padding(PyObject *paddings, pd_hands *hands)
{
    PyObject *of_cards, *of_board;
    hands->is_padded = paddings != Py_None;
    if (!hands->is_padded)
        return 1;
    return PyArg_UnpackTuple(paddings, "paddings", 2, 2, &of_cards, &of_board) &&
           set_padding(&hands->cards, of_cards) &&
           (!hands->board.size || set_padding(&hands->board, of_board));
}

PyObject *score_hands(PyObject *self, PyObject *arguments)
{
    PyObject *cards, *board, *paddings;
    call c = {0};
    pd_hands hands;
    if (!PyArg_ParseTuple(arguments, "OOOw*nn", &cards, &board, &paddings, &c.out, &c.first, &c.end))
        return NULL;
    if (!describe(cards, &c.input, &hands.cards))
        return refuse(&c, "cards is not an array of hands");
    if (!describe_board(board, &c, &hands))
        return refuse(&c, "board is not an array with a row for each hand");
    if (!describe_padding(paddings, &hands))
        return refuse(&c, "paddings do not fit the arrays' items");
    if (!pd_takes_hands(core_of(self), &hands))
        return refuse(&c, "the table does not take hands of this size");
    if (!fits(&c, pd_count_rows(&hands.cards), 1))
        return refuse(&c, "out does not fit the rows");
    prepare(self);
    PyThreadState *left = leave_python(&c, 1);
    return return_row(&c, left, pd_score_hands(core_of(self), &hands, share_of(&c)));
}

PyObject *score_masks(PyObject *self, PyObject *arguments)
{
    call c = {0};
    if (!PyArg_ParseTuple(arguments, "y*w*nn", &c.input, &c.out, &c.first, &c.end))
        return NULL;
    if (c.input.len % 8 || !fits(&c, c.input.len / 8, 1))
        return refuse(&c, "out does not fit the rows");
    prepare(self);
    PyThreadState *left = leave_python(&c, 1);
    return return_row(&c, left, pd_score_masks(core_of(self), c.input.buf, share_of(&c)));
}

PyObject *score_boards(PyObject *self, PyObject *arguments)
{
    PyObject *array;
    call c = {0};
    pd_array boards;
    if (!PyArg_ParseTuple(arguments, "Ow*nn", &array, &c.out, &c.first, &c.end))
        return NULL;
    if (!describe(array, &c.input, &boards))
        return refuse(&c, "boards is not an array of boards");
    if (!pd_takes(core_of(self), boards.size + 2))
        return refuse(&c, "the table does not take hands of this size");
    if (!fits(&c, pd_count_rows(&boards), PD_COMBOS))
        return refuse(&c, "out does not fit the rows");
    PyThreadState *left = leave_python(&c, PD_COMBOS);
    return return_row(&c, left, pd_score_boards(core_of(self), &boards, share_of(&c)));
}
