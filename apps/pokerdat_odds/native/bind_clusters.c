/* Check points, centres and groups, and hand them to the loops of clusters.h. */
#include "bindings.h"

#include "clusters.h"

static point_list read_points(fields *f, const char *name, item_type type, size_t width)
{
    point_list list;
    list.items = read_rows(f, name, type, width, &list.count);
    return list;
}

static PyObject *nearest(fields *f, point_space space, point_list points, point_list centres)
{
    const int has_centres = 1 <= centres.count && centres.count <= UINT16_MAX + 1;
    require(f, has_centres, "centres", "must have 1 to 65,536 rows");
    uint16_t *numbers = writable_array(f, "numbers", ITEM_16, points.count, 1);
    uint32_t *distances = writable_array(f, "distances", ITEM_32, points.count, 1);
    if (all_fields_read(f)) {
        int had_memory;
        Py_BEGIN_ALLOW_THREADS
        had_memory = find_nearest(space, points, centres, numbers, distances);
        Py_END_ALLOW_THREADS
        require_memory(f, had_memory);
    }
    return close_with_none(f);
}

static PyObject *nearest_bytes(fields *f, point_kind kind, size_t width)
{
    const point_list points = read_points(f, "points", ITEM_8, width);
    const point_list centres = read_points(f, "centres", ITEM_8, width);
    return nearest(f, (point_space){kind, 0, NULL}, points, centres);
}

PyObject *bind_nearest_histograms(PyObject *Py_UNUSED(module), FIELD_PARAMETERS)
{
    fields f;
    open_fields(&f, values, unnamed, names);
    return nearest_bytes(&f, HISTOGRAMS, BINS);
}

PyObject *bind_nearest_shares(PyObject *Py_UNUSED(module), FIELD_PARAMETERS)
{
    fields f;
    open_fields(&f, values, unnamed, names);
    return nearest_bytes(&f, SHARES, GROUPS);
}

static point_list read_sequences(fields *f, const char *name, size_t steps, size_t histogram_count)
{
    const point_list list = read_points(f, name, ITEM_16, steps);
    const uint16_t *numbers = list.items;
    int is_inside = 1;
    for (size_t i = 0; !f->failed && i < list.count * steps; i++)
        is_inside &= numbers[i] < histogram_count;
    require(f, is_inside, name, "must hold numbers of rows of `histograms`");
    return list;
}

PyObject *bind_nearest_sequences(PyObject *Py_UNUSED(module), FIELD_PARAMETERS)
{
    fields f;
    open_fields(&f, values, unnamed, names);
    const size_t steps = (size_t)read_whole(&f, "steps", 1, MAX_STEPS);
    size_t histogram_count;
    const uint8_t *histograms = read_rows(&f, "histograms", ITEM_8, BINS, &histogram_count);
    const point_list points = read_sequences(&f, "points", steps, histogram_count);
    const point_list centres = read_sequences(&f, "centres", steps, histogram_count);
    return nearest(&f, (point_space){SEQUENCES, steps, histograms}, points, centres);
}

PyObject *bind_group_shares(PyObject *Py_UNUSED(module), FIELD_PARAMETERS)
{
    fields f;
    open_fields(&f, values, unnamed, names);
    size_t boards;
    const uint16_t *scores = read_rows(&f, "scores", ITEM_16, COMBOS, &boards);
    const uint8_t *given_groups = read_array(&f, "groups", ITEM_8, COMBOS, 1);
    uint8_t *shares = writable_array(&f, "shares", ITEM_8, boards, COMBOS * GROUPS);
    uint16_t *points = writable_array(&f, "points", ITEM_16, boards, COMBOS);

    /* The loop indexes by these, so it gets a copy that nothing else can write to. */
    uint8_t groups[COMBOS];
    for (size_t combo = 0; !f.failed && combo < COMBOS; combo++) {
        groups[combo] = given_groups[combo];
        require(&f, groups[combo] < GROUPS, "groups", "must hold numbers from 0 to 7");
    }
    if (all_fields_read(&f)) {
        Py_BEGIN_ALLOW_THREADS
        for (size_t first = 0; first < boards * COMBOS; first += COMBOS)
            weigh_against_groups(scores + first, groups, shares + first * GROUPS, points + first);
        Py_END_ALLOW_THREADS
    }
    return close_with_none(&f);
}
