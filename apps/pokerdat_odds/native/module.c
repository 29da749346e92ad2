/* The module. Its state is the numbering of multisets, which only the import writes to. */
#include "bindings.h"
#include "equity/multisets.h"
#include "read_hand.h"

static PyMethodDef functions[] = {
    FIELD_FUNCTION("enumerate", bind_enumerate),
    FIELD_FUNCTION("sample", bind_sample),
    FIELD_FUNCTION("known_spot", bind_known_spot),
    FIELD_FUNCTION("known_spots", bind_known_spots),
    FIELD_FUNCTION("settle_many", bind_settle_many),
    FIELD_FUNCTION("count_outcomes", bind_count_outcomes),
    FIELD_FUNCTION("weigh_orders", bind_weigh_orders),
    FIELD_FUNCTION("omaha_points", bind_omaha_points),
    FIELD_FUNCTION("score", bind_score),
    FIELD_FUNCTION("compare", bind_compare),
    FIELD_FUNCTION("weigh", bind_weigh),
    FIELD_FUNCTION("sweep", bind_sweep),
    FIELD_FUNCTION("sweep_each", bind_sweep_each),
    FIELD_FUNCTION("ranking", bind_ranking),
    FIELD_FUNCTION("margins", bind_margins),
    FIELD_FUNCTION("unblocked", bind_unblocked),
    FIELD_FUNCTION("configure", bind_configure),
    FIELD_FUNCTION("index", bind_index),
    FIELD_FUNCTION("place_subsets", bind_place_subsets),
    FIELD_FUNCTION("unindex", bind_unindex),
    FIELD_FUNCTION("multiplicity", bind_multiplicity),
    FIELD_FUNCTION("nearest_histograms", bind_nearest_histograms),
    FIELD_FUNCTION("nearest_shares", bind_nearest_shares),
    FIELD_FUNCTION("nearest_sequences", bind_nearest_sequences),
    FIELD_FUNCTION("group_shares", bind_group_shares),
    FIELD_FUNCTION("hold_values", bind_hold_values),
    {"winners", (PyCFunction)(void (*)(void))bind_winners, METH_FASTCALL, NULL},
    {"settle", (PyCFunction)(void (*)(void))bind_settle, METH_FASTCALL, NULL},
    {"index_one", (PyCFunction)(void (*)(void))bind_index_one, METH_FASTCALL, NULL},
    {"scale_one", (PyCFunction)(void (*)(void))bind_scale_one, METH_FASTCALL, NULL},
    {"entry", bind_entry, METH_O, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {
    .m_base = PyModuleDef_HEAD_INIT,
    .m_name = "pokerdat_odds._native",
    .m_size = sizeof(multiset_numbers),
    .m_methods = functions,
};

PyMODINIT_FUNC PyInit__native(void)
{
    PyObject *module = prepare_read_hand() ? create_module_without_gil(&definition) : NULL;
    if (module)
        pd_number_multisets(PyModule_GetState(module));
    return module;
}
