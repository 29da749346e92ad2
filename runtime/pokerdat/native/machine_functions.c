/* The functions for a table of the kind "machine", which is opened into a capsule. */
#include "binding.h"

#include <string.h>

#include "machine.h"

#define MACHINE_CAPSULE "pokerdat.machine"

static void close_capsule(PyObject *capsule)
{
    pd_close_machine(PyCapsule_GetPointer(capsule, MACHINE_CAPSULE));
}

static int is_words(const Py_buffer *buffer)
{
    return buffer->len % 4 == 0 && (uintptr_t)buffer->buf % 4 == 0;
}

PyObject *open_machine(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    pd_hand_form form = {0};
    const char *largest_sizes, *is_size, *cause = "its form or its sections are out of range";
    Py_ssize_t parts, sizes;
    Py_buffer layers, targets, points;
    int start;
    if (!PyArg_ParseTuple(arguments, "iiy#y#y*y*y*i", &form.kinds, &form.copies, &largest_sizes,
                          &parts, &is_size, &sizes, &layers, &targets, &points, &start))
        return NULL;
    const int has_form = form.kinds > 0 && form.kinds <= PD_MAX_KINDS && form.copies >= 0 &&
                         parts > 0 && parts <= PD_MAX_PARTS && form.kinds * parts <= PD_MAX_STEPS &&
                         sizes == sizeof form.is_size;
    pd_machine *machine = NULL;
    if (has_form && is_words(&layers) && is_words(&targets) && is_words(&points) &&
        targets.len == points.len) {
        form.parts = (int)parts;
        memcpy(form.largest_sizes, largest_sizes, (size_t)parts);
        memcpy(form.is_size, is_size, sizeof form.is_size);
        const pd_machine_sections sections = {
            layers.buf, targets.buf, points.buf, (size_t)layers.len / 4, (size_t)targets.len / 4, start};
        machine = pd_open_machine(&form, &sections, &cause);
    }
    PyBuffer_Release(&layers);
    PyBuffer_Release(&targets);
    PyBuffer_Release(&points);
    if (!machine)
        return cause ? PyErr_Format(PyExc_ValueError, "%s", cause) : PyErr_NoMemory();
    PyObject *capsule = PyCapsule_New(machine, MACHINE_CAPSULE, close_capsule);
    if (!capsule)
        pd_close_machine(machine);
    return capsule;
}

/* Return the number of pieces, or -1 unless all are plain integers that fit a byte. */
PD_INLINE Py_ssize_t read_pieces(PyObject *hand, PyObject *(*item_at)(PyObject *, Py_ssize_t),
                                 uint8_t *pieces)
{
    const Py_ssize_t count = Py_SIZE(hand);
    if (count > PD_MAX_PIECES)
        return -1;
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *item = item_at(hand, i);
        int overflow;
        long piece = read_number(item);
        if (piece >= PD_WHOLE_DECK)
            piece = PyLong_AsLongAndOverflow(item, &overflow);
        if (piece < 0 || piece > UINT8_MAX)
            return -1;
        pieces[i] = (uint8_t)piece;
    }
    return count;
}

PyObject *score_pieces(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t given)
{
    if (given != 2)
        return PyErr_Format(PyExc_TypeError, "give a machine and a hand");
    const pd_machine *machine = PyCapsule_GetPointer(arguments[0], MACHINE_CAPSULE);
    if (!machine)
        return NULL;
    PyObject *hand = arguments[1];
    uint8_t pieces[PD_MAX_PIECES];
    Py_ssize_t count = -1;
    if (PyList_CheckExact(hand)) {
        BEGIN_LOCKED(hand)
        count = read_pieces(hand, PyList_GetItem, pieces);
        END_LOCKED()
    } else if (PyTuple_CheckExact(hand)) {
        count = read_pieces(hand, PyTuple_GetItem, pieces);
    } else {
        count = read_integers(hand, 1, pieces, PD_MAX_PIECES);
    }
    int32_t score;
    if (count < 0 || pd_score_pieces(machine, pieces, (size_t)count, PD_NO_PADDING, 1, &score) >= 0)
        return Py_NewRef(Py_None);
    return PyLong_FromLong(score);
}

PyObject *score_piece_rows(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule;
    Py_buffer hands, out;
    int are_counts, padding;
    if (!PyArg_ParseTuple(arguments, "Oy*piw*", &capsule, &hands, &are_counts, &padding, &out))
        return NULL;
    const pd_machine *machine = PyCapsule_GetPointer(capsule, MACHINE_CAPSULE);
    const size_t rows = (size_t)out.len / 4, width = rows ? (size_t)hands.len / rows : 0;
    const pd_hand_form *form = machine ? pd_form_of(machine) : NULL;
    ptrdiff_t illegal = -1;
    if (form && is_words(&out) && (!are_counts || (form->parts == 1 && width == (size_t)form->kinds))) {
        Py_BEGIN_ALLOW_THREADS
        illegal = are_counts ? pd_score_counts(machine, hands.buf, rows, out.buf)
                             : pd_score_pieces(machine, hands.buf, width, padding, rows, out.buf);
        Py_END_ALLOW_THREADS
    } else if (form) {
        PyErr_SetString(PyExc_ValueError, "the arrays do not fit the machine");
    }
    PyBuffer_Release(&hands);
    PyBuffer_Release(&out);
    return PyErr_Occurred() ? NULL : PyLong_FromSsize_t(illegal);
}
