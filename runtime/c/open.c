/* Open a table from its bytes, and make sure that it is the one asked for. */
#include "open.h"

#include <stdlib.h>
#include <string.h>

#include "kernels/kernel.h"
#include "processor.h"
#include "table.h"

/* The built-in tables, from the lock that this release ships. */
static const struct {
    char name[PD_NAME_ROOM];
    uint64_t version;
    char digest[PD_DIGEST_DIGITS + 1];
} pins[] = {
#include "pins.inc"
};

/* It avoids tolower, which depends on the locale. */
static int skip_in_any_case(const char **text, const char *lower)
{
    const char *next = *text;
    for (; *lower; lower++, next++) {
        const int is_capital = *next >= 'A' && *next <= 'Z';
        if ((is_capital ? *next - 'A' + 'a' : *next) != *lower)
            return 0;
    }
    *text = next;
    return 1;
}

/* Whether `given` is this digest as a user may paste it: in either case, after "sha256:", or with
 * white space around it. */
static int names_digest(const char *given, const char *digest)
{
    const char *white_space = " \t\r\n";
    given += strspn(given, white_space);
    skip_in_any_case(&given, "sha256:");
    return skip_in_any_case(&given, digest) && !given[strspn(given, white_space)];
}

/* A file may hold another version of one of our tables, but no version has two contents. */
static int check_pin(const pd_container *container)
{
    const pd_description *description = &container->description;
    for (size_t i = 0; i < sizeof pins / sizeof *pins; i++) {
        const int is_pinned =
            strcmp(pins[i].name, description->name) == 0 && pins[i].version == description->version;
        if (is_pinned && strcmp(pins[i].digest, container->digest) != 0)
            return pd_damaged(container->to, "its digest is %s, but this release pins %s to %s",
                              container->digest, pins[i].name, pins[i].digest);
    }
    return 1;
}

static int check_identity(const pd_container *container, const pokerdat_options *options)
{
    const pd_description *description = &container->description;
    char quoted[PD_QUOTED_BYTES];
    if (options->name && strcmp(options->name, description->name) != 0)
        return pd_fault_with_way_out(container->to, "Ask for that table, or open the right file",
                                     "it holds the table '%s', not %s", description->name,
                                     pd_quote(quoted, pd_span_of(options->name)));
    /* A caller's digest overrules our pins. */
    if (!options->digest)
        return check_pin(container);
    if (names_digest(options->digest, container->digest))
        return 1;
    const char *way_out =
        "Get the pinned table or, if the change is meant, pin all 64 digits of the new digest";
    return pd_fault_with_way_out(container->to, way_out, "it has the digest %s, not the pinned %s",
                                 container->digest, pd_quote(quoted, pd_span_of(options->digest)));
}

static void describe(pokerdat_table *table, const pd_container *container)
{
    memcpy(table->name, container->description.name, sizeof table->name);
    memcpy(table->digest, container->digest, sizeof table->digest);
    memcpy(table->kind_name, container->description.kind, sizeof table->kind_name);
    table->info.kind = table->kind_name;
    table->info.name = table->name;
    table->info.digest = table->digest;
    table->info.table_version = container->description.version;
    table->info.format_version = container->format_version;
    for (size_t i = 0; i < sizeof pins / sizeof *pins; i++)
        table->is_built_in |= strcmp(pins[i].digest, container->digest) == 0;
}

static const pd_kernel *choose_kernel(unsigned features, const char *name, pokerdat_error *error)
{
    const pd_kernel *kernel;
    for (int place = 0; (kernel = pd_usable_kernel(features, place)) != NULL; place++)
        if (!name || strcmp(name, kernel->name) == 0)
            return kernel;
    char quoted[PD_QUOTED_BYTES];
    pd_fail(error, POKERDAT_ARGUMENT_ERROR,
            "this processor or build has no kernel %s: its best is %s",
            pd_quote(quoted, pd_span_of(name)), pd_usable_kernel(features, 0)->name);
    return NULL;
}

static int load(pokerdat_table *table, pd_container *container, pd_span file,
                const pokerdat_options *options)
{
    const pd_reporter to = container->to;
    const pd_kernel *kernel = choose_kernel(container->features, options->kernel, to.error);
    if (!kernel || !pd_read_container(container, file))
        return 0;
    if (!check_identity(container, options) || !pd_read_kind(table, container, options))
        return 0;
    describe(table, container);
    if (table->kind == PD_KIND_HAND_VALUES)
        return pd_load_values(table, container);
    if (table->kind == PD_KIND_ARRAYS)
        return pd_load_sections(table, container);
    if (table->kind == PD_KIND_MACHINE)
        return pd_load_pieces(table, container);
    if (!pd_load_scorer(table, container, options->layout, kernel))
        return 0;
    if (table->scorer->tables.layout == PD_HASH && !pd_derive_rank_machine(table, to))
        return 0;
    return pd_load_words(table, container);
}

pokerdat_table *pd_open_bytes(pd_span file, const pokerdat_options *options, pd_reporter to)
{
    const pokerdat_options defaults = {.digest = NULL};
    pokerdat_table *table = calloc(1, sizeof *table);
    if (!table) {
        pd_out_of_memory(to);
        return NULL;
    }
    pd_container container = {.to = to, .features = pd_processor_features()};
    const int is_loaded = load(table, &container, file, options ? options : &defaults);
    pd_release_description(&container.description);
    if (is_loaded)
        return table;
    pokerdat_close(table);
    return NULL;
}

pokerdat_table *pokerdat_open_buffer(const void *data, size_t length,
                                     const pokerdat_options *options, pokerdat_error *error)
{
    if (!data && length) {
        pd_fail(error, POKERDAT_ARGUMENT_ERROR, "the data is NULL");
        return NULL;
    }
    return pd_open_bytes((pd_span){data, length}, options, (pd_reporter){error, "the given data"});
}

static void release_words(pd_words *words)
{
    free(words->text);
    free((void *)words->lines);
}

void pokerdat_close(pokerdat_table *table)
{
    if (!table)
        return;
    pd_close(table->scorer);
    release_words(&table->categories);
    release_words(&table->descriptions);
    pd_close_machine(table->machine);
    release_words(&table->piece_names);
    pd_release_sections(table);
    free(table->points);
    free(table->classic_ranks);
    free(table->playing_ranks);
    free(table->index);
    free(table->values);
    free(table);
}

const pokerdat_info *pokerdat_get_info(const pokerdat_table *table)
{
    return table ? &table->info : NULL;
}

const char *pokerdat_version(void)
{
    return POKERDAT_VERSION;
}
