/* Copy sections that layouts.py has checked into memory that nothing else can change. */
#include "tables.h"

#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

/* Memory that lives as long as the object, or NULL with an exception set. */
static void *allocate(Tables *self, size_t length)
{
    void *memory = NULL;
#ifdef MADV_HUGEPAGE
    /* Random reads in a large section otherwise spend most of their time on page tables. */
    const size_t huge_page = 2 << 20;
    if (length >= huge_page && posix_memalign(&memory, huge_page, length) == 0)
        madvise(memory, length, MADV_HUGEPAGE);
#endif
    if (!memory && !(memory = malloc(length)))
        return PyErr_NoMemory();
    return self->owned[self->owned_count++] = memory;
}

/* Return a copy of parts[index] and its length in bytes, or NULL with an exception set. */
static const void *copy_part(Tables *self, PyObject *parts, int index, size_t *length)
{
    PyObject *part = PyList_GetItem(parts, index);
    Py_buffer view;
    if (!part || PyObject_GetBuffer(part, &view, PyBUF_SIMPLE) < 0)
        return NULL;
    *length = (size_t)view.len;
    void *copy = allocate(self, *length);
    if (copy)
        memcpy(copy, view.buf, *length);
    PyBuffer_Release(&view);
    return copy;
}

static size_t choose(int n, int k)
{
    size_t ways = 1;
    for (int i = 0; i < k && ways; i++)
        ways = ways * (size_t)(n - i) / (size_t)(i + 1);
    return ways;
}

/* Write the scores of `key` plus every `left` more ranks up to `top`. Return the end. */
static uint16_t *list_by_ranks(const pd_tables *t, const pd_size *s, int left, int top,
                               uint64_t key, uint16_t *out)
{
    for (int rank = 0; rank <= top; rank++) {
        const uint64_t sum = key + t->card_keys[4 * rank];
        if (left == 1)
            *out++ = pd_rank_score(s, sum);
        else
            out = list_by_ranks(t, s, left - 1, rank, sum, out);
    }
    return out;
}

int tables_prepare_batch(Tables *self, int size)
{
    pd_tables *t = &self->tables;
    pd_size *s = &t->sizes[size];
    if (!self->avx2 || t->layout != PD_HASH || s->by_ranks)
        return 1;
    uint16_t *by_ranks = allocate(self, 2 * choose(12 + size, size));
    if (by_ranks)
        list_by_ranks(t, s, size, 12, 0, by_ranks);
    return (s->by_ranks = by_ranks) != NULL;
}

static int add_hash(Tables *self, pd_size *s, int size, PyObject *parts)
{
    /* The lanes that pd_rank_score packs back into key bytes 0, 1, 2, 3. */
    static const int lanes[4] = {0, 32, 16, 48};
    pd_tables *t = &self->tables;
    size_t length;
    const uint8_t *keys = copy_part(self, parts, 0, &length);
    if (!keys || !(s->offsets = copy_part(self, parts, 1, &length)))
        return 0;
    s->offset_mask = (uint32_t)(length / 2 - 1);
    if (!(s->scores = copy_part(self, parts, 2, &length)))
        return 0;
    s->score_mask = (uint32_t)(length / 2 - 1);

    t->empty_key = PD_EMPTY_KEY(t->flush_size);
    for (int card = 0; card < 52; card++) {
        t->card_keys[card] = UINT64_C(0x800) << 16 * (card % 4);
        for (int byte = 0; byte < 4; byte++)
            t->card_keys[card] += (uint64_t)keys[card / 4 * 4 + byte] << lanes[byte];
    }
    return size < t->flush_size || (s->flushes = copy_part(self, parts, 3, &length));
}

static int add_machine(Tables *self, pd_size *s, int size, PyObject *parts)
{
    size_t length;
    for (int map = 0; map < 256; map++)
        for (int pair = 0; pair < 16; pair++)
            self->tables.map_two_groups[map][pair] =
                (uint8_t)((map >> 2 * (pair & 3) & 3) | (map >> 2 * (pair >> 2) & 3) << 2);
    for (int depth = 0; depth < size - 1; depth++)
        if (!(s->layers[depth] = copy_part(self, parts, depth, &length)))
            return 0;
    return (s->scores = copy_part(self, parts, size - 1, &length)) != NULL;
}

static int add_prime(Tables *self, pd_size *s, PyObject *parts)
{
    size_t length;
    const uint8_t *primes = copy_part(self, parts, 0, &length);
    if (!primes || !(s->products = copy_part(self, parts, 1, &length)))
        return 0;
    memcpy(self->tables.primes, primes, 52);
    s->product_count = length / 8;
    return (s->scores = copy_part(self, parts, 2, &length)) != NULL;
}

static int add_omaha(Tables *self, PyObject *parts)
{
    pd_tables *t = &self->tables;
    size_t length;
    for (int card = 0; card < 52; card++)
        t->card_keys[card] = UINT64_C(0x800) << 16 * (card % 4);
    for (int high = 0; high < 13; high++)
        for (int low = 0; low <= high; low++)
            t->omaha.columns[high][low] = t->omaha.columns[low][high] =
                (uint8_t)(high * (high + 1) / 2 + low);
    return (t->omaha.steps = copy_part(self, parts, 0, &length)) &&
           (t->omaha.state_rows = copy_part(self, parts, 1, &length)) &&
           (t->omaha.flush_rows = copy_part(self, parts, 2, &length)) &&
           (t->omaha.scores = copy_part(self, parts, 3, &length));
}

int tables_init(PyObject *object, PyObject *args, PyObject *Py_UNUSED(keywords))
{
    Tables *self = (Tables *)object;
    pd_tables *t = &self->tables;
    PyObject *parts_by_size;
    /* Another thread may be scoring without the GIL, so the tables never change. */
    if (self->initialised) {
        PyErr_SetString(PyExc_TypeError, "the tables are already loaded");
        return -1;
    }
    self->initialised = 1;
    if (!PyArg_ParseTuple(args, "iiipO!", &t->layout, &t->rank_mask, &t->flush_size, &self->avx2,
                          &PyDict_Type, &parts_by_size))
        return -1;
    for (int card = 0; card < 256; card++) {
        int in_deck = card < 52 && t->rank_mask >> card / 4 & 1;
        t->card_bits[card] = in_deck ? UINT64_C(1) << (16 * (card % 4) + card / 4) : PD_NOT_A_CARD;
    }
    for (int rank = 0; rank < 13; rank++) {
        t->absent_ranks[rank] = !(t->rank_mask >> rank & 1);
        for (int i = 0; i < PD_MAX_CARDS; i++) {
            t->rank_terms[i][0][rank] = (uint8_t)choose(rank + i, i + 1);
            t->rank_terms[i][1][rank] = (uint8_t)(choose(rank + i, i + 1) >> 8);
        }
    }
    for (int size = 1; size <= PD_MAX_CARDS; size++) {
        PyObject *key = PyLong_FromLong(size);
        if (!key)
            return -1;
        PyObject *parts = PyDict_GetItem(parts_by_size, key);
        Py_DECREF(key);
        if (!parts)
            continue;
        if (t->layout == PD_OMAHA)
            return add_omaha(self, parts) ? 0 : -1;
        pd_size *s = &t->sizes[size];
        s->present = t->layout == PD_HASH      ? add_hash(self, s, size, parts)
                     : t->layout == PD_MACHINE ? add_machine(self, s, size, parts)
                                               : add_prime(self, s, parts);
        if (!s->present)
            return -1;
    }
    return 0;
}

void tables_dealloc(PyObject *object)
{
    Tables *self = (Tables *)object;
    PyTypeObject *type = Py_TYPE(object);
    while (self->owned_count)
        free(self->owned[--self->owned_count]);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(object);
    Py_DECREF(type);
}
