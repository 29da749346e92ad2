/* Check kinds of cards, and hand them to the loop of omaha_points.h. */
#include "bindings.h"
#include "omaha_points.h"

/* There are fewer multisets of four kinds than this, and so no count can overflow. */
enum { MAX_HANDS = 1 << 15 };

static void require_bounds(fields *f, const kinds_on_board *board)
{
    for (size_t kind = 0; kind < board->kinds; kind++)
        require(f, board->stock[kind] <= MOST_OF_A_KIND, "stock", "must have at most 4 of a kind");
    for (size_t pair = 0; pair < board->kinds * board->kinds; pair++)
        require(f, board->pair_scores[pair] < OMAHA_SCORES, "pair_scores", "must be under 16,384");
    int is_ordered = 1;
    for (size_t hand = 0; hand < board->count; hand++) {
        const uint8_t *kinds = board->hands + 4 * hand;
        is_ordered &= (kinds[0] <= kinds[1]) & (kinds[1] <= kinds[2]) & (kinds[2] <= kinds[3]);
        is_ordered &= kinds[3] < board->kinds;
    }
    require(f, is_ordered, "hands", "must hold kinds of the stock, in ascending order");
}

PyObject *bind_omaha_points(PyObject *Py_UNUSED(module), FIELD_PARAMETERS)
{
    fields f;
    kinds_on_board board;
    open_fields(&f, values, unnamed, names);
    board.stock = read_rows(&f, "stock", ITEM_8, 1, &board.kinds);
    require(&f, board.kinds <= MAX_KINDS, "stock", "must have at most 26 kinds");
    board.pair_scores = read_array(&f, "pair_scores", ITEM_16, board.kinds, board.kinds);
    board.hands = read_rows(&f, "hands", ITEM_8, 4, &board.count);
    require(&f, board.count <= MAX_HANDS, "hands", "must have at most 32,768 hands");
    int32_t *points = writable_array(&f, "points", ITEM_32, board.count, 1);
    if (!f.failed)
        require_bounds(&f, &board);
    if (all_fields_read(&f)) {
        int had_memory;
        Py_BEGIN_ALLOW_THREADS
        had_memory = count_omaha_points(&board, points);
        Py_END_ALLOW_THREADS
        require_memory(&f, had_memory);
    }
    return close_with_none(&f);
}
