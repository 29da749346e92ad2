/* What scores mean: their words, ranks and points. */
#include <stdlib.h>
#include <string.h>

#include "table.h"

/* Replace each line end by a NUL. Return whether the text is exactly `count` whole lines. */
static int split_lines(pd_words *words, size_t length, size_t count)
{
    char *next = words->text, *const end = next + length;
    for (size_t line = 0; line < count; line++) {
        char *line_end = memchr(next, '\n', (size_t)(end - next));
        if (!line_end)
            return 0;
        *line_end = 0;
        words->lines[line] = next;
        next = line_end + 1;
    }
    return next == end;
}

static int load_lines(pd_words *words, const pd_container *container, const char *name, size_t count)
{
    const pd_reporter to = container->to;
    const pd_entry *section = pd_find_section(&container->description, name);
    if (!section)
        return pd_malformed(to, "section %s is missing", name);
    if (!pd_has_type(section, "u8"))
        return pd_malformed(to, "section %s has the wrong type or shape", name);
    words->text = pd_unpack(container, section);
    if (!words->text)
        return 0;
    words->lines = malloc(count * sizeof *words->lines);
    if (!words->lines)
        return pd_out_of_memory(to);
    if (!split_lines(words, (size_t)section->raw_bytes, count))
        return pd_malformed(to, "section %s does not have a line for each score", name);
    return 1;
}

/* An optional section with an item for each score or, unless `width` is 0, a row. It gives NULL if
 * there is none, and also clears `is_sound` after an error. */
static void *load_by_score(const pokerdat_table *table, const pd_container *container,
                           const char *name, const char *type, int width, int *is_sound)
{
    const pd_entry *section = pd_find_section(&container->description, name);
    if (!section || !*is_sound)
        return NULL;
    const int fits = pd_has_type(section, type) && section->dimensions == (width ? 2u : 1u) &&
                     section->shape[0] == (uint64_t)table->info.top_score + 1 &&
                     section->shape[1] == (uint64_t)width;
    if (!fits)
        pd_malformed(container->to, "section %s has the wrong type or shape", name);
    void *items = fits ? pd_unpack(container, section) : NULL;
    *is_sound = items != NULL;
    return items;
}

int pd_load_words(pokerdat_table *table, const pd_container *container)
{
    const size_t count = (size_t)table->info.top_score + 1;
    int is_sound = load_lines(&table->categories, container, "categories", count) &&
                   load_lines(&table->descriptions, container, "descriptions", count);
    table->points = load_by_score(table, container, "points", "i64", 0, &is_sound);
    table->classic_ranks = load_by_score(table, container, "classic-ranks", "u16", 0, &is_sound);
    table->playing_ranks =
        load_by_score(table, container, "playing-ranks", "u8", table->hand_size, &is_sound);
    return is_sound;
}

static int has_score(const pokerdat_table *table, int score, pokerdat_error *error)
{
    if (!table || !table->scorer) {
        pd_refuse_kind(table, PD_KIND_EVALUATOR, error);
        return 0;
    }
    const int top = table->info.top_score;
    /* A score that the rules never give, as 0 in most games, has an empty category. */
    if (score >= 0 && score <= top && table->categories.lines[score][0])
        return 1;
    pd_fail(error, POKERDAT_ARGUMENT_ERROR, "%d is not a score: they run from 1 to %d", score, top);
    return 0;
}

const char *pokerdat_describe(const pokerdat_table *table, int score, pokerdat_error *error)
{
    return has_score(table, score, error) ? table->descriptions.lines[score] : NULL;
}

const char *pokerdat_category(const pokerdat_table *table, int score, pokerdat_error *error)
{
    return has_score(table, score, error) ? table->categories.lines[score] : NULL;
}

int pokerdat_classic_rank(const pokerdat_table *table, int score, pokerdat_error *error)
{
    if (!table || !table->scorer)
        return pd_refuse_kind(table, PD_KIND_EVALUATOR, error);
    if (!table->classic_ranks)
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR,
                       "%s has no classic ranks: they are for standard poker", table->name);
    if (!has_score(table, score, error))
        return POKERDAT_ARGUMENT_ERROR;
    if (table->classic_ranks[score])
        return table->classic_ranks[score];
    return pd_fail(error, POKERDAT_ARGUMENT_ERROR,
                   "score %d has no classic rank: it belongs to fewer than five cards", score);
}

int pokerdat_points(const pokerdat_table *table, int score, int64_t *points, pokerdat_error *error)
{
    if (!table || !table->scorer)
        return pd_refuse_kind(table, PD_KIND_EVALUATOR, error);
    if (!table->points)
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR,
                       "%s has no points: build it with Rules(points=...)", table->name);
    if (!points)
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR, "the place for the points is NULL");
    if (score != 0 && !has_score(table, score, error))
        return POKERDAT_ARGUMENT_ERROR;
    *points = table->points[score];
    return POKERDAT_OK;
}

int pokerdat_points_many(const pokerdat_table *table, const uint16_t *scores, size_t count,
                         int64_t *points, pokerdat_error *error)
{
    if (count && !(scores && points))
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR, "the scores or the points are NULL");
    int64_t of_no_hand;
    int code = pokerdat_points(table, 0, &of_no_hand, error);
    for (size_t i = 0; i < count && code == POKERDAT_OK; i++)
        code = pokerdat_points(table, scores[i], &points[i], error);
    return code;
}
