/* The text in a file's header that says what the table is. docs/reference/format.md specifies it. */
#ifndef POKERDAT_DESCRIPTION_H
#define POKERDAT_DESCRIPTION_H

#include "errors.h"

enum { PD_NAME_ROOM = 65, PD_MAX_DIMENSIONS = 8, PD_DIGEST_DIGITS = 64 };

/* A line of a fact or of a section. Its spans lie in the file. */
typedef struct {
    pd_span line, name;
    size_t number; /* the line number, from 1 */
    int is_section;
    pd_span values; /* a fact's values, each after a space */

    const char *type; /* such as "u16", "f32" or "bool" */
    size_t item_bytes, dimensions;
    uint64_t shape[PD_MAX_DIMENSIONS], raw_bytes;
    const uint8_t *checksum_digits;
    pd_span frame; /* the container fills in these two */
    int is_in_planes;
} pd_entry;

typedef struct {
    char kind[PD_NAME_ROOM], name[PD_NAME_ROOM];
    uint64_t version;   /* UINT64_MAX if it overflows, like every number here */
    uint64_t raw_bytes; /* the total of all sections */
    size_t entry_count, section_count;
    pd_entry *entries;  /* in the file's order */
    pd_entry **by_name; /* facts, and then sections */
} pd_description;

/* Return 0 after a fault. Either way, release the description afterwards. */
int pd_read_description(pd_description *description, pd_span text, pd_reporter to);
void pd_release_description(pd_description *description);

/* NULL if there is none. */
const pd_entry *pd_find_fact(const pd_description *description, const char *name);
const pd_entry *pd_find_section(const pd_description *description, const char *name);

/* Whether a section, which may be NULL, has this type. */
int pd_has_type(const pd_entry *section, const char *type);

/* Write a fact's first `capacity` numbers, and return how many it has; 0 for NULL. */
size_t pd_fact_numbers(const pd_entry *fact, uint64_t *numbers, size_t capacity);

#endif
