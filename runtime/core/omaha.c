#include "omaha.h"

#include "kernels/kernel.h"
#include "loading.h"

enum { COLUMNS = 91, ROWS_AHEAD = 8, CACHE_LINE = 64 };

/* A section of indexes into something of `bound` items. */
static const uint16_t *take_indexes(pd_loading *loading, const char *name, size_t wanted,
                                    size_t bound, size_t *count)
{
    const pd_wanted indexes = {
        .name = name,
        .item_bytes = 2,
        .count = wanted,
        .is_bounded = 1,
        .highest = bound > UINT16_MAX ? UINT16_MAX : (uint32_t)bound - 1,
    };
    return pd_take(loading, indexes, count);
}

int pd_load_omaha(pd_loading *loading)
{
    pd_tables *t = &loading->scorer->tables;
    for (int high = 0; high < PD_RANKS; high++)
        for (int low = 0; low <= high; low++) {
            t->omaha.columns[high][low] = (uint8_t)(high * (high + 1) / 2 + low);
            t->omaha.columns[low][high] = t->omaha.columns[high][low];
        }

    size_t score_count, states;
    t->omaha.scores = pd_take_scores(loading, "omaha.scores", 0, &score_count);
    if (!t->omaha.scores)
        return 0;
    const size_t rows = score_count / COLUMNS;
    if (!rows)
        return pd_refuse(loading, "section omaha.scores", "has no whole row");
    t->omaha.state_rows = take_indexes(loading, "omaha.state-rows", 0, rows, &states);
    if (!t->omaha.state_rows)
        return 0;
    t->omaha.flush_rows = take_indexes(loading, "omaha.flush-rows", PD_ALL_RANKS + 1, rows, NULL);
    if (!t->omaha.flush_rows)
        return 0;
    const size_t steps = PD_OMAHA_STEP_ROWS * PD_RANKS;
    t->omaha.steps = take_indexes(loading, "omaha.steps", steps, states, NULL);
    return t->omaha.steps != NULL;
}

PD_INLINE int score_block(int held, int shown, const pd_tables *t, const uint8_t *holes,
                          const uint8_t *boards, int rows, uint16_t *out)
{
    /* Each board's row of scores is found first, so that it can be fetched ahead. */
    const uint16_t *found[PD_BLOCK];
    for (ptrdiff_t row = 0; row < rows; row++) {
        uint64_t ours, shared;
        const int is_hole_legal = pd_collect(t, holes + row * held, held, &ours);
        const int is_board_legal = pd_collect(t, boards + row * shown, shown, &shared);
        if (!is_hole_legal || !is_board_legal || ours & shared)
            return (int)row;
        found[row] = pd_omaha_row(t, boards + row * shown, shown);
    }
    for (ptrdiff_t row = 0; row < rows; row++) {
        if (row + ROWS_AHEAD < rows)
            for (size_t offset = 0; offset <= 3 * CACHE_LINE; offset += CACHE_LINE)
                PD_PREFETCH(found[row + ROWS_AHEAD], offset);
        const pd_sum board = pd_sum_up(t, boards + row * shown, shown);
        out[row] = pd_omaha_score(t, found[row], board, holes + row * held, held);
    }
    return -1;
}

PD_INLINE int score_by_board(int held, int shown, const pd_tables *t, const uint8_t *holes,
                             const uint8_t *boards, int rows, uint16_t *out)
{
    switch (shown) {
    case 3: return score_block(held, 3, t, holes, boards, rows, out);
    case 4: return score_block(held, 4, t, holes, boards, rows, out);
    default: return score_block(held, 5, t, holes, boards, rows, out);
    }
}

int pd_omaha_block(const pd_scorer *scorer, const uint8_t *holes, int held, const uint8_t *boards,
                   int shown, int rows, uint16_t *out)
{
    const pd_tables *t = &scorer->tables;
    switch (held) {
    case 4: return score_by_board(4, shown, t, holes, boards, rows, out);
    case 5: return score_by_board(5, shown, t, holes, boards, rows, out);
    default: return score_by_board(6, shown, t, holes, boards, rows, out);
    }
}
