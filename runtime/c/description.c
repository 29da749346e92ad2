#include "description.h"

#include <stdlib.h>
#include <string.h>

enum { HEAD_LINES = 3, MOST_DIGITS = 20 };
#define MAX_SECTION_BYTES (UINT64_C(1) << 32)
#define DIGITS "0123456789"

/* Remove and return the text before the first separator, or all of it. The separator stays. */
static pd_span take_until(pd_span *rest, char separator)
{
    const uint8_t *found = memchr(rest->bytes, separator, rest->length);
    const pd_span taken = {rest->bytes, found ? (size_t)(found - rest->bytes) : rest->length};
    rest->bytes += taken.length;
    rest->length -= taken.length;
    return taken;
}

/* Step over the separator that take_until has left. Return 0 at the end. */
static int skip_separator(pd_span *rest)
{
    if (!rest->length)
        return 0;
    rest->bytes++;
    rest->length--;
    return 1;
}

/* The word after the one that was taken last; empty if there is none. */
static pd_span next_word(pd_span *rest)
{
    skip_separator(rest);
    return take_until(rest, ' ');
}

static int is_word(pd_span word, const char *wanted)
{
    return word.length == strlen(wanted) && memcmp(word.bytes, wanted, word.length) == 0;
}

static int is_made_of(pd_span word, const char *allowed, size_t most)
{
    for (size_t i = 0; i < word.length; i++)
        if (!word.bytes[i] || !strchr(allowed, word.bytes[i]))
            return 0;
    return word.length >= 1 && word.length <= most;
}

static int is_name(pd_span word)
{
    const char *allowed = "abcdefghijklmnopqrstuvwxyz" DIGITS ".-_";
    return is_made_of(word, allowed, PD_NAME_ROOM - 1) && !strchr(".-_", word.bytes[0]);
}

static int read_number(pd_span word, uint64_t *number)
{
    if (!is_made_of(word, DIGITS, MOST_DIGITS))
        return 0;
    *number = 0;
    for (size_t i = 0; i < word.length; i++) {
        const unsigned digit = word.bytes[i] - (unsigned)'0';
        *number = *number > (UINT64_MAX - digit) / 10 ? UINT64_MAX : *number * 10 + digit;
    }
    return 1;
}

static int read_name(pd_span word, char name[PD_NAME_ROOM])
{
    if (!is_name(word))
        return 0;
    memcpy(name, word.bytes, word.length);
    name[word.length] = 0;
    return 1;
}

static int read_head_line(pd_description *description, size_t number, pd_span line)
{
    const pd_span key = take_until(&line, ' ');
    const pd_span value = next_word(&line);
    if (line.length)
        return 0;
    if (number == 1)
        return is_word(key, "kind") && read_name(value, description->kind);
    if (number == 2)
        return is_word(key, "name") && read_name(value, description->name);
    return is_word(key, "version") && read_number(value, &description->version);
}

static int read_type(pd_span word, pd_entry *section)
{
    static const struct {
        char name[5];
        uint8_t bytes;
    } types[] = {{"u8", 1},  {"u16", 2}, {"u32", 4}, {"u64", 8}, {"i8", 1},  {"i16", 2},
                 {"i32", 4}, {"i64", 8}, {"f32", 4}, {"f64", 8}, {"bool", 1}};
    for (size_t place = 0; place < sizeof types / sizeof *types; place++)
        if (is_word(word, types[place].name)) {
            section->type = types[place].name;
            section->item_bytes = types[place].bytes;
            return 1;
        }
    return 0;
}

/* Clamp a size that is past the limit to the limit plus one, so that no product overflows. */
static int read_shape(pd_span word, pd_entry *section)
{
    section->raw_bytes = section->item_bytes;
    do {
        uint64_t length;
        const pd_span digits = take_until(&word, 'x');
        if (section->dimensions == PD_MAX_DIMENSIONS || !read_number(digits, &length))
            return 0;
        section->shape[section->dimensions++] = length;
        const int is_past_limit = length && section->raw_bytes > MAX_SECTION_BYTES / length;
        section->raw_bytes = is_past_limit ? MAX_SECTION_BYTES + 1 : section->raw_bytes * length;
    } while (skip_separator(&word));
    return 1;
}

static int read_section(pd_span rest, pd_entry *section)
{
    if (!read_type(next_word(&rest), section) || !read_shape(next_word(&rest), section))
        return 0;
    const pd_span checksum = next_word(&rest);
    section->checksum_digits = checksum.bytes;
    if (rest.length || checksum.length != PD_DIGEST_DIGITS)
        return 0;
    return is_made_of(checksum, DIGITS "abcdef", PD_DIGEST_DIGITS);
}

static int read_entry(pd_entry *entry)
{
    pd_span rest = entry->line;
    const pd_span key = take_until(&rest, ' ');
    entry->name = next_word(&rest);
    entry->is_section = is_word(key, "section");
    if (!is_name(entry->name))
        return 0;
    if (entry->is_section)
        return read_section(rest, entry);
    entry->values = rest;
    for (uint64_t number; rest.length;)
        if (!read_number(next_word(&rest), &number))
            return 0;
    return is_word(key, "fact");
}

static int refuse_line(pd_reporter to, size_t number, pd_span line)
{
    char quoted[PD_QUOTED_BYTES];
    return pd_damaged(to, "line %zu of its description is %s", number, pd_quote(quoted, line));
}

static int read_line(pd_description *description, size_t number, pd_span line, pd_reporter to)
{
    if (number <= HEAD_LINES)
        return read_head_line(description, number, line) || refuse_line(to, number, line);
    pd_entry *entry = &description->entries[description->entry_count];
    description->by_name[description->entry_count++] = entry;
    *entry = (pd_entry){.line = line, .number = number};
    if (!read_entry(entry))
        return refuse_line(to, number, line);
    if (entry->is_section && (!entry->raw_bytes || entry->raw_bytes > MAX_SECTION_BYTES))
        return pd_damaged(to, "section %.*s is empty or past the limit of 4 GiB",
                          (int)entry->name.length, (const char *)entry->name.bytes);
    description->section_count += (size_t)entry->is_section;
    description->raw_bytes += entry->raw_bytes;
    return 1;
}

/* The order only has to put equal names next to each other. */
static int compare_names(const void *first, const void *second)
{
    const pd_entry *a = *(const pd_entry *const *)first, *b = *(const pd_entry *const *)second;
    if (a->is_section != b->is_section)
        return a->is_section - b->is_section;
    if (a->name.length != b->name.length)
        return a->name.length < b->name.length ? -1 : 1;
    return memcmp(a->name.bytes, b->name.bytes, a->name.length);
}

static int sort_names(pd_description *description, pd_reporter to)
{
    pd_entry **sorted = description->by_name;
    qsort(sorted, description->entry_count, sizeof *sorted, compare_names);
    for (size_t i = 1; i < description->entry_count; i++)
        if (compare_names(&sorted[i - 1], &sorted[i]) == 0) {
            const pd_entry *later = sorted[i - 1] > sorted[i] ? sorted[i - 1] : sorted[i];
            return refuse_line(to, later->number, later->line);
        }
    return 1;
}

int pd_read_description(pd_description *description, pd_span text, pd_reporter to)
{
    size_t lines = 0;
    for (size_t i = 0; i < text.length; i++)
        lines += text.bytes[i] == '\n';
    if (lines < HEAD_LINES || text.bytes[text.length - 1] != '\n')
        return pd_damaged(to, "its description is incomplete");
    description->entries = calloc(lines, sizeof *description->entries);
    description->by_name = calloc(lines, sizeof *description->by_name);
    if (!description->entries || !description->by_name)
        return pd_out_of_memory(to);
    for (size_t number = 1; number <= lines; number++) {
        if (!read_line(description, number, take_until(&text, '\n'), to))
            return 0;
        skip_separator(&text);
    }
    return sort_names(description, to);
}

void pd_release_description(pd_description *description)
{
    free(description->entries);
    free(description->by_name);
}

static const pd_entry *find(const pd_description *description, const char *name, int is_section)
{
    const pd_entry wanted = {.name = pd_span_of(name), .is_section = is_section}, *key = &wanted;
    pd_entry *const *found = bsearch(&key, description->by_name, description->entry_count,
                                     sizeof *found, compare_names);
    return found ? *found : NULL;
}

const pd_entry *pd_find_fact(const pd_description *description, const char *name)
{
    return find(description, name, 0);
}

const pd_entry *pd_find_section(const pd_description *description, const char *name)
{
    return find(description, name, 1);
}

int pd_has_type(const pd_entry *section, const char *type)
{
    return section && strcmp(section->type, type) == 0;
}

size_t pd_fact_numbers(const pd_entry *fact, uint64_t *numbers, size_t capacity)
{
    if (!fact)
        return 0;
    size_t count = 0;
    for (pd_span rest = fact->values; rest.length; count++) {
        const pd_span word = next_word(&rest);
        if (count < capacity)
            read_number(word, &numbers[count]);
    }
    return count;
}
