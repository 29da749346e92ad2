/* A table that is opened for its sections, such as one of arrays. */
#include <stdlib.h>
#include <string.h>

#include "table.h"

int pd_load_sections(pokerdat_table *table, const pd_container *container)
{
    const pd_description *description = &container->description;
    table->sections = calloc(description->section_count + 1, sizeof *table->sections);
    if (!table->sections)
        return pd_out_of_memory(container->to);
    table->info.sections = table->sections;
    for (size_t i = 0; i < description->entry_count; i++) {
        const pd_entry *entry = &description->entries[i];
        if (!entry->is_section)
            continue;
        pokerdat_section *section = &table->sections[table->info.section_count++];
        memcpy(section->name, entry->name.bytes, entry->name.length);
        memcpy(section->shape, entry->shape, sizeof section->shape);
        section->type = entry->type;
        section->dimensions = entry->dimensions;
        section->count = (size_t)(entry->raw_bytes / entry->item_bytes);
        section->items = pd_unpack(container, entry);
        if (!section->items)
            return 0;
    }
    return 1;
}

void pd_release_sections(pokerdat_table *table)
{
    for (size_t i = 0; i < table->info.section_count; i++)
        free((void *)table->sections[i].items);
    free(table->sections);
}

const pokerdat_section *pokerdat_get_section(const pokerdat_table *table, const char *name,
                                             const char *type, pokerdat_error *error)
{
    if (!pd_is_kind(table, PD_KIND_ARRAYS)) {
        pd_refuse_kind(table, PD_KIND_ARRAYS, error);
        return NULL;
    }
    if (!name) {
        pd_fail(error, POKERDAT_ARGUMENT_ERROR, "the section's name is NULL");
        return NULL;
    }
    const pd_reporter to = {error, table->name};
    char quoted[PD_QUOTED_BYTES];
    for (size_t i = 0; i < table->info.section_count; i++) {
        const pokerdat_section *section = &table->sections[i];
        if (strcmp(section->name, name) != 0)
            continue;
        if (!type || strcmp(section->type, type) == 0)
            return section;
        pd_fault_with_way_out(to, "Ask for that type", "section %s has the type %s, not %s", name,
                              section->type, pd_quote(quoted, pd_span_of(type)));
        return NULL;
    }
    pd_fault_with_way_out(to, "`tablegen inspect` lists its sections", "it has no section %s",
                          pd_quote(quoted, pd_span_of(name)));
    return NULL;
}
