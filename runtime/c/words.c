/* What scores mean: their descriptions, categories and points. */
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

static int load_points(pokerdat_table *table, const pd_container *container, size_t count)
{
    const pd_entry *section = pd_find_section(&container->description, "points");
    if (!section)
        return 1;
    if (!pd_has_type(section, "i64") || section->dimensions != 1 || section->shape[0] != count)
        return pd_malformed(container->to, "section points has the wrong type or shape");
    table->points = pd_unpack(container, section);
    return table->points != NULL;
}

int pd_load_words(pokerdat_table *table, const pd_container *container)
{
    const size_t count = (size_t)table->info.top_score + 1;
    return load_lines(&table->categories, container, "categories", count) &&
           load_lines(&table->descriptions, container, "descriptions", count) &&
           load_points(table, container, count);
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
