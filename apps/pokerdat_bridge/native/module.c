/* The Python face of the dealer. It is private: callers pass checked bytes, and arrays to fill. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "dealer.h"

/* Bytes never change, and the caller's tuple keeps them alive. */
static int read_bytes(PyObject *bytes, const void **data)
{
    return (*data = PyBytes_AsString(bytes)) != NULL;
}

static int ask_solver(void *solver, const uint64_t *hands, int declarer, int strain)
{
    const PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *answer = PyObject_CallFunction(solver, "y#ii", hands, (Py_ssize_t)32, declarer, strain);
    const int tricks = answer ? (int)PyLong_AsLong(answer) : -1;
    Py_XDECREF(answer);
    PyGILState_Release(gil);
    return tricks;
}

static int read_program(PyObject *fields, program *p)
{
    p->tricks = ask_solver;
    return PyArg_ParseTuple(fields, "O&nO&O&O&O&O", read_bytes, &p->nodes, &p->node_count, read_bytes,
                            &p->counts, read_bytes, &p->shape_sets, read_bytes, &p->shape_numbers,
                            read_bytes, &p->imp_steps, &p->solver);
}

static int read_plan(PyObject *fields, plan *p)
{
    return PyArg_ParseTuple(fields, "O&O&iO&O&nO&O&O&O&O&O&", read_bytes, &p->held, read_bytes,
                            &p->order, &p->shaped, read_bytes, &p->first_totals, read_bytes,
                            &p->first_groups, &p->first_count, read_bytes, &p->starts, read_bytes,
                            &p->items, read_bytes, &p->totals, read_bytes, &p->class_starts,
                            read_bytes, &p->holdings, read_bytes, &p->shapes);
}

static PyObject *report(outcome result, Py_buffer *state, Py_buffer *out)
{
    PyBuffer_Release(state);
    PyBuffer_Release(out);
    if (PyErr_Occurred())
        return NULL;
    if (result.fault < 0)
        return PyErr_NoMemory();
    return Py_BuildValue("LLL", (long long)result.done, (long long)result.attempts,
                         (long long)result.fault - 1);
}

static PyObject *deal(PyObject *Py_UNUSED(module), PyObject *args)
{
    program p;
    plan how;
    int root, swaps;
    long long attempts;
    Py_buffer state, out;
    outcome result;
    if (!PyArg_ParseTuple(args, "O&iO&iw*w*L", read_program, &p, &root, read_plan, &how, &swaps,
                          &state, &out, &attempts))
        return NULL;
    Py_BEGIN_ALLOW_THREADS
    result = find_deals(&p, root, &how, swaps, state.buf, out.buf, out.len / 32, attempts);
    Py_END_ALLOW_THREADS
    return report(result, &state, &out);
}

static PyObject *evaluate(PyObject *Py_UNUSED(module), PyObject *args)
{
    program p;
    int root;
    Py_buffer state, deals, out;
    outcome result;
    if (!PyArg_ParseTuple(args, "O&iw*y*w*", read_program, &p, &root, &state, &deals, &out))
        return NULL;
    const int64_t count = Py_MIN(deals.len / 32, out.len / 4);
    Py_BEGIN_ALLOW_THREADS
    result = evaluate_deals(&p, root, state.buf, deals.buf, count, out.buf);
    Py_END_ALLOW_THREADS
    PyBuffer_Release(&deals);
    return report(result, &state, &out);
}

/* Each holding with bit r moved to bit 4 * r. */
static uint64_t spread[HOLDINGS];

static PyObject *to_card_masks(PyObject *Py_UNUSED(module), PyObject *array)
{
    Py_buffer view;
    if (PyObject_GetBuffer(array, &view, PyBUF_WRITABLE) < 0)
        return NULL;
    uint64_t *hands = view.buf;
    for (Py_ssize_t i = 0, count = view.len / 8; i < count; i++)
        hands[i] = spread[hands[i] & 0x1FFF] << 3 | spread[hands[i] >> 16 & 0x1FFF] << 2 |
                   spread[hands[i] >> 32 & 0x1FFF] << 1 | spread[hands[i] >> 48 & 0x1FFF];
    PyBuffer_Release(&view);
    Py_RETURN_NONE;
}

static PyMethodDef functions[] = {
    {"deal", deal, METH_VARARGS, NULL},
    {"evaluate", evaluate, METH_VARARGS, NULL},
    {"to_card_masks", to_card_masks, METH_O, NULL},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "pokerdat_bridge._native",
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void)
{
    for (unsigned holding = 1; holding < HOLDINGS; holding++)
        spread[holding] = spread[holding / 2] << 4 | holding % 2;
    return PyModule_Create(&definition);
}
