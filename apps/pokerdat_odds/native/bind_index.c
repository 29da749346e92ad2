/* An index is checked once, into a capsule. Its loops check each card and number as they read it. */
#include "bindings.h"
#include "unindex.h"

static pd_hand_index *new_index(fields *f, const uint8_t *sizes, size_t rounds, size_t count)
{
    pd_hand_index *h = pd_new_index(sizes, rounds, count);
    if (!require_memory(f, h != NULL))
        return h;
    for (size_t round = 0; round < rounds; round++)
        require(f, h->sizes[round] > 0, "rounds", "must have a card in each");
    require(f, h->cards <= CARDS, "rounds", "must have at most 52 cards");
    return h;
}

PyObject *bind_configure(PyObject *Py_UNUSED(module), FIELD_PARAMETERS)
{
    fields f;
    open_fields(&f, values, unnamed, names);
    size_t rounds, count;
    const uint8_t *sizes = read_rows(&f, "rounds", ITEM_8, 1, &rounds);
    require(&f, rounds >= 1 && rounds <= PD_MAX_ROUNDS, "rounds", "must have 1 to 8 items");
    const uint8_t *patterns = read_rows(&f, "patterns", ITEM_8, 4 * rounds, &count);
    require(&f, count <= PD_MAX_CONFIGURATIONS, "patterns", "must have at most 100,000 rows");
    const unsigned rank_mask = (unsigned)read_whole(&f, "rank_mask", 1, PD_RANK_SETS - 1);
    const uint64_t length = read_whole(&f, "length", 1, PD_MAX_CLASSES);

    pd_hand_index *h = all_fields_read(&f) ? new_index(&f, sizes, rounds, count) : NULL;
    if (!f.failed) {
        const char *fault = pd_configure_index(h, patterns, rank_mask);
        if (fault)
            require(&f, 0, "patterns", fault);
        require(&f, h->length == length, "length", "must be the number of classes in `patterns`");
    }
    return close_with_capsule(&f, h, INDEX_CAPSULE);
}

static PyObject *close_with_rows(fields *f, size_t rows)
{
    return close_fields(f) ? PyLong_FromSize_t(rows) : NULL;
}

PyObject *bind_index(PyObject *Py_UNUSED(module), FIELD_PARAMETERS)
{
    fields f;
    open_fields(&f, values, unnamed, names);
    size_t count, done = 0;
    const pd_hand_index *h = read_capsule(&f, "configured", INDEX_CAPSULE);
    const uint8_t *cards = read_rows(&f, "cards", ITEM_8, h ? h->cards : 0, &count);
    int64_t *indexes = writable_array(&f, "indexes", ITEM_64, count, 1);
    if (all_fields_read(&f)) {
        Py_BEGIN_ALLOW_THREADS
        done = pd_index_hands(h, cards, count, indexes);
        Py_END_ALLOW_THREADS
    }
    return close_with_rows(&f, done);
}

PyObject *bind_place_subsets(PyObject *Py_UNUSED(module), FIELD_PARAMETERS)
{
    fields f;
    open_fields(&f, values, unnamed, names);
    size_t count, done = 0;
    const pd_hand_index *h = read_capsule(&f, "configured", INDEX_CAPSULE);
    const size_t size = h && h->cards <= PD_MAX_SUBSET_CARDS ? h->cards : 0;
    require(&f, size > 0, "configured", "must have at most 16 cards");
    const uint8_t *cards = read_rows(&f, "cards", ITEM_8, size, &count);
    int64_t *places = writable_array(&f, "places", ITEM_64, count, (size_t)1 << size);
    if (all_fields_read(&f)) {
        Py_BEGIN_ALLOW_THREADS
        for (unsigned bits[PD_MAX_SUBSET_CARDS]; done < count; done++) {
            const int64_t number = pd_index_with_bits(h, cards + done * size, bits);
            if (number < 0)
                break;
            pd_place_subsets(h, number, bits, places + (done << size));
        }
        Py_END_ALLOW_THREADS
    }
    return close_with_rows(&f, done);
}

static PyObject *read_numbers(fields *f, int as_cards)
{
    size_t count, done = 0;
    const pd_hand_index *h = read_capsule(f, "configured", INDEX_CAPSULE);
    const int64_t *indexes = read_rows(f, "indexes", ITEM_64, 1, &count);
    uint8_t *cards = NULL, *multiplicities = NULL;
    if (as_cards)
        cards = writable_array(f, "cards", ITEM_8, count, h ? h->cards : 0);
    else
        multiplicities = writable_array(f, "multiplicities", ITEM_8, count, 1);
    if (all_fields_read(f)) {
        Py_BEGIN_ALLOW_THREADS
        done = unindex_hands(h, indexes, count, cards, multiplicities);
        Py_END_ALLOW_THREADS
    }
    return close_with_rows(f, done);
}

PyObject *bind_unindex(PyObject *Py_UNUSED(module), FIELD_PARAMETERS)
{
    fields f;
    open_fields(&f, values, unnamed, names);
    return read_numbers(&f, 1);
}

PyObject *bind_multiplicity(PyObject *Py_UNUSED(module), FIELD_PARAMETERS)
{
    fields f;
    open_fields(&f, values, unnamed, names);
    return read_numbers(&f, 0);
}
