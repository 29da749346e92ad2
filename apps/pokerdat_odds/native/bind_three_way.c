/* Check ranks and arrays, and hand them to the loops of three_way.h. */
#include "bindings.h"
#include "three_way.h"

PyObject *bind_count_outcomes(PyObject *module, FIELD_PARAMETERS)
{
    fields f;
    size_t count;
    open_fields(&f, values, unnamed, names);
    const pd_tables *t = read_capsule(&f, "high", PD_CAPSULE);
    require_fit(&f, f.failed || (has_hashed_flushes(t) && has_size(t, 7)), "high");
    const uint8_t *ranks = read_array(&f, "ranks", ITEM_8, THREE_HOLES, 1);
    for (int card = 0; card < THREE_HOLES && !f.failed; card++)
        require(&f, ranks[card] < 13, "ranks", "must be from 0 to 12");
    const uint8_t *subsets = read_rows(&f, "subsets", ITEM_8, 1, &count);
    void *counts = writable_array(&f, "counts", ITEM_32, count + 1, OUTCOMES);
    if (all_fields_read(&f)) {
        const multiset_numbers *numbers = PyModule_GetState(module);
        int had_memory;
        Py_BEGIN_ALLOW_THREADS
        had_memory = count_outcomes(t, numbers, ranks, subsets, count, counts);
        Py_END_ALLOW_THREADS
        require_memory(&f, had_memory);
    }
    return close_with_none(&f);
}

PyObject *bind_weigh_orders(PyObject *Py_UNUSED(module), FIELD_PARAMETERS)
{
    fields f;
    uint64_t deals = 0;
    open_fields(&f, values, unnamed, names);
    const uint32_t *table = read_array(&f, "table", ITEM_32, SETS_OF_THREE, ORDERS);
    const double *weights = read_array(&f, "weights", ITEM_DOUBLE, 3, STARTING_HANDS);
    void *sums = writable_array(&f, "sums", ITEM_DOUBLE, STARTING_HANDS, ARRANGEMENTS * ORDERS);
    if (all_fields_read(&f)) {
        Py_BEGIN_ALLOW_THREADS
        deals = weigh_orders(table, weights, sums);
        Py_END_ALLOW_THREADS
    }
    return close_fields(&f) ? PyLong_FromUnsignedLongLong(deals) : NULL;
}
