/* Check a table's values against its index once, into a Lookup that holds them from then on. */
#include "lookup.h"

static void hold_values(fields *f, Lookup *self, PyObject *array)
{
    Py_buffer *held = &self->values;
    if (PyObject_GetBuffer(array, held, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) < 0) {
        PyErr_Clear();
        require(f, 0, "values", "must be a contiguous array");
        return;
    }
    int has_integers = 0;
    for (int type = ITEM_8; type <= ITEM_64; type++)
        has_integers |= has_items(held, (item_type)type);
    const int has_rows = held->ndim >= 1 && (uint64_t)held->shape[0] == self->index->length;
    require(f, has_integers, "values", "must be an aligned array of integers");
    if (!require(f, has_rows && held->len, "values", "must have a row for each number of the index"))
        return;
    self->row_bytes = (size_t)(held->len / held->shape[0]);
    self->columns = self->row_bytes / (size_t)held->itemsize;
    self->is_signed = strpbrk(held->format, "bhilq") != NULL;
}

/* Results are written into arrays of this type, so it is made here from what they are. */
static PyObject *dtype_of_results(const Lookup *self)
{
    char code[] = "i8";
    if (self->scale != 0) {
        code[0] = 'f';
    } else if (self->values.obj) {
        code[0] = self->is_signed ? 'i' : 'u';
        code[1] = (char)('0' + self->values.itemsize);
    }
    PyObject *numpy = PyImport_ImportModule("numpy");
    PyObject *dtype = numpy ? PyObject_CallMethod(numpy, "dtype", "s", code) : NULL;
    Py_XDECREF(numpy);
    return dtype;
}

static void find_numpy_api(Lookup *self)
{
    PyObject *core = PyImport_ImportModule("numpy._core._multiarray_umath");
    PyObject *capsule = core ? PyObject_GetAttrString(core, "_ARRAY_API") : NULL;
    PyErr_Clear();
    self->answers_python = capsule && read_numpy_api(capsule, &self->numpy);
    Py_XDECREF(capsule);
    Py_XDECREF(core);
}

static void fill(fields *f, Lookup *self)
{
    self->configured = Py_XNewRef(read_object(f, "configured"));
    self->index = take_capsule(f, "configured", self->configured, INDEX_CAPSULE);
    self->columns = 1;
    PyObject *array = read_object(f, "values");
    if (array && array != Py_None)
        hold_values(f, self, array);
    self->column = (size_t)read_whole(f, "column", 0, self->columns - 1);
    const uint64_t scale = read_whole(f, "scale", 1, self->values.obj ? UINT64_MAX : 1);
    self->scale = scale == 1 ? 0 : (double)scale;
    self->otherwise = Py_XNewRef(read_object(f, "otherwise"));
    self->reduced = Py_XNewRef(read_object(f, "reduced"));
    if (!all_fields_read(f))
        return;
    find_numpy_api(self);
    self->dtype = dtype_of_results(self);
    const int makes_arrays = self->answers_python && self->values.ndim > 1;
    f->failed = !self->dtype || (makes_arrays && !cache_allocator(&self->numpy));
}

PyObject *bind_lookup(PyObject *module, FIELD_PARAMETERS)
{
    PyObject *type = PyObject_GetAttrString(module, "Lookup");
    PyObject *self = type ? PyType_GenericAlloc((PyTypeObject *)type, 0) : NULL;
    Py_XDECREF(type);
    if (!self)
        return NULL;
    fields f;
    open_fields(&f, values, unnamed, names);
    fill(&f, (Lookup *)self);
    if (!close_fields(&f))
        Py_CLEAR(self);
    return self;
}
