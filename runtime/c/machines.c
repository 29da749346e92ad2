/* Tables of the kind "machine": read their facts and sections, and explain an illegal hand. */
#include <stdlib.h>
#include <string.h>

#include "table.h"

enum { MAX_NAME_BYTES = 64 };

static const char SPACES[] = " \t\n\v\f\r";

/* Whether the facts describe hands within the limits. `form` is zeroed, but for its kinds. */
static int read_form(const pd_description *description, pd_hand_form *form)
{
    uint64_t copies = 0, parts[PD_MAX_PARTS], sizes[PD_MAX_PIECES + 1], leading = 0;
    const pd_entry *limit = pd_find_fact(description, "copies");
    if (limit && (pd_fact_numbers(limit, &copies, 1) != 1 || copies < 1 || copies > INT32_MAX))
        return 0;
    const size_t count = pd_fact_numbers(pd_find_fact(description, "parts"), parts, PD_MAX_PARTS);
    const size_t choices = pd_fact_numbers(pd_find_fact(description, "sizes"), sizes, PD_MAX_PIECES + 1);
    if (count >= PD_MAX_PARTS || (count + 1) * (size_t)form->kinds > PD_MAX_STEPS)
        return 0;
    for (size_t part = 0; part < count; part++) {
        if (parts[part] < 1 || parts[part] > PD_MAX_PIECES - leading)
            return 0;
        form->largest_sizes[part] = (uint8_t)parts[part];
        leading += parts[part];
    }
    if (choices < 1 || choices > PD_MAX_PIECES + 1 || sizes[choices - 1] < 1)
        return 0;
    for (size_t i = 0; i < choices; i++) {
        if (sizes[i] > PD_MAX_PIECES - leading || (i && sizes[i] <= sizes[i - 1]))
            return 0;
        form->is_size[leading + sizes[i]] = 1;
    }
    form->largest_sizes[count] = (uint8_t)sizes[choices - 1];
    form->parts = (int)count + 1;
    form->copies = (int)copies;
    return 1;
}

/* Unpack a section of one dimension. Return NULL after an error. */
static void *unpack(const pd_container *container, const char *name, const char *type, size_t *count)
{
    const pd_entry *section = pd_find_section(&container->description, name);
    if (!pd_has_type(section, type) || section->dimensions != 1 ||
        section->shape[0] > PD_MAX_TRANSITIONS) {
        pd_malformed(container->to, "section %s is missing, or has the wrong type or shape", name);
        return NULL;
    }
    *count = (size_t)section->shape[0];
    return pd_unpack(container, section);
}

/* Return the number of names, or 0 unless they are distinct words, each on a line of its own. */
static int split_names(pd_words *names, size_t length)
{
    int kinds = 0;
    size_t start = 0;
    for (size_t end = 0; end < length; end++) {
        if ((uint8_t)names->text[end] > ' ')
            continue;
        if (names->text[end] != '\n' || end == start || end - start > MAX_NAME_BYTES ||
            kinds == PD_MAX_KINDS)
            return 0;
        names->text[end] = 0;
        for (int kind = 0; kind < kinds; kind++)
            if (strcmp(names->lines[kind], names->text + start) == 0)
                return 0;
        names->lines[kinds++] = names->text + start;
        start = end + 1;
    }
    return start == length ? kinds : 0;
}

static int open_sections(pokerdat_table *table, const pd_container *container,
                         const pd_hand_form *form)
{
    size_t steps = 0, transitions = 0, weighted = 0, starts = 0;
    uint32_t *layers = unpack(container, "layers", "u32", &steps);
    uint32_t *targets = layers ? unpack(container, "targets", "u32", &transitions) : NULL;
    uint32_t *points = targets ? unpack(container, "points", "u32", &weighted) : NULL;
    int32_t *start = points ? unpack(container, "start", "i32", &starts) : NULL;
    if (start) {
        const pd_machine_sections sections = {layers, targets, points, steps, transitions, *start};
        const char *cause = "its points do not fit its transitions";
        if (weighted == transitions && starts == 1)
            table->machine = pd_open_machine(form, &sections, &cause);
        if (!table->machine && cause)
            pd_malformed(container->to, "%s", cause);
        else if (!table->machine)
            pd_out_of_memory(container->to);
    }
    free(layers);
    free(targets);
    free(points);
    free(start);
    return table->machine != NULL;
}

int pd_load_pieces(pokerdat_table *table, const pd_container *container)
{
    size_t length;
    if (!(table->piece_names.text = unpack(container, "pieces", "u8", &length)))
        return 0;
    if (!(table->piece_names.lines = malloc(PD_MAX_KINDS * sizeof *table->piece_names.lines)))
        return pd_out_of_memory(container->to);
    pd_hand_form form = {.kinds = split_names(&table->piece_names, length)};
    if (!form.kinds || !read_form(&container->description, &form))
        return pd_malformed(container->to, "its pieces, copies or parts are out of range");
    table->info.pieces = form.kinds;
    table->info.piece_names = table->piece_names.lines;
    table->info.copies = form.copies;
    for (int size = 0; size < 64; size++)
        table->info.sizes |= (uint64_t)form.is_size[size] << size;
    return open_sections(table, container, &form);
}

int pd_parse_pieces(const pokerdat_table *table, const char *text, uint8_t *pieces, int capacity,
                    pokerdat_error *error)
{
    int count = 0;
    for (size_t length; (length = strcspn(text += strspn(text, SPACES), SPACES)) > 0; text += length) {
        int kind = 0;
        for (const char **name = table->piece_names.lines; kind < table->info.pieces; name++, kind++)
            if (strlen(*name) == length && memcmp(*name, text, length) == 0)
                break;
        char quoted[PD_QUOTED_BYTES];
        if (kind == table->info.pieces)
            return pd_fail(error, POKERDAT_CARD_ERROR, "unknown piece %s",
                           pd_quote(quoted, (pd_span){(const uint8_t *)text, length}));
        if (count >= capacity)
            return pd_fail(error, POKERDAT_CARD_ERROR, "the text has more than %d pieces", capacity);
        pieces[count++] = (uint8_t)kind;
    }
    return count;
}

static int refuse_size(const pokerdat_table *table, size_t given, pokerdat_error *error)
{
    int fewest = 0, most = 0, count = 0;
    for (int size = 0; size <= PD_MAX_PIECES; size++)
        if (pd_form_of(table->machine)->is_size[size]) {
            fewest = count++ ? fewest : size;
            most = size;
        }
    if (count == 1)
        return pd_fail(error, POKERDAT_CARD_ERROR, "%s takes %d pieces, not %zu", table->name, most, given);
    const char *lead = count > most - fewest ? "" : "some numbers from ";
    return pd_fail(error, POKERDAT_CARD_ERROR, "%s takes %s%d to %d pieces, not %zu", table->name, lead,
                   fewest, most, given);
}

/* Say why the core has refused a row. */
static int explain(const pokerdat_table *table, const uint8_t *row, size_t width, int are_counts,
                   pokerdat_error *error)
{
    const pd_hand_form *form = pd_form_of(table->machine);
    size_t counts[PD_MAX_KINDS] = {0}, size = 0;
    for (size_t i = 0; i < width; i++) {
        if (are_counts)
            counts[i] = row[i];
        else if (row[i] < form->kinds)
            counts[row[i]]++;
        else if (row[i] != POKERDAT_NO_PIECE)
            return pd_fail(error, POKERDAT_CARD_ERROR, "unknown piece %d", row[i]);
    }
    for (int kind = 0; kind < form->kinds; kind++) {
        char quoted[PD_QUOTED_BYTES];
        size += counts[kind];
        if (form->copies && counts[kind] > (size_t)form->copies)
            return pd_fail(error, POKERDAT_CARD_ERROR, "too many copies of %s: %zu, of at most %d",
                           pd_quote(quoted, pd_span_of(table->piece_names.lines[kind])),
                           counts[kind], form->copies);
    }
    if (size > PD_MAX_PIECES || !form->is_size[size])
        return refuse_size(table, size, error);
    return pd_fail(error, POKERDAT_CARD_ERROR, "the hand has no value in %s", table->name);
}

static int score_rows(const pokerdat_table *table, const uint8_t *hands, int width, int are_counts,
                      size_t rows, int32_t *scores, pokerdat_error *error)
{
    if (!pd_is_kind(table, PD_KIND_MACHINE))
        return pd_refuse_kind(table, PD_KIND_MACHINE, error);
    const pd_machine *machine = table->machine;
    if (width < 0 || (rows && (!hands || !scores)))
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR, "an array is NULL, or the count is negative");
    if (are_counts && pd_form_of(machine)->parts > 1)
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR, "counts cannot give the parts of a hand of %s",
                       table->name);
    const size_t bytes = (size_t)width;
    const ptrdiff_t row = are_counts
                              ? pd_score_counts(machine, hands, rows, scores)
                              : pd_score_pieces(machine, hands, bytes, POKERDAT_NO_PIECE, rows, scores);
    if (row < 0)
        return POKERDAT_OK;
    memset(scores, 0, rows * sizeof *scores);
    const int code = explain(table, hands + (size_t)row * bytes, bytes, are_counts, error);
    if (error)
        error->row = (size_t)row;
    return code;
}

int pokerdat_score_pieces(const pokerdat_table *table, const uint8_t *hands, int count, size_t rows,
                          int32_t *scores, pokerdat_error *error)
{
    return score_rows(table, hands, count, 0, rows, scores, error);
}

int pokerdat_score_counts(const pokerdat_table *table, const uint8_t *counts, size_t rows,
                          int32_t *scores, pokerdat_error *error)
{
    return score_rows(table, counts, table ? table->info.pieces : 0, 1, rows, scores, error);
}
