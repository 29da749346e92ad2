/* The kinds of table that the library reads, and the errors for a table of the wrong kind. */
#include <string.h>

#include "table.h"

const char pd_kind_names[PD_KINDS][12] = {"evaluator", "omaha", "hand-values", "machine", "arrays"};

static const char AS_ARRAYS[] = "To read its sections, open it with the option kind set to \"arrays\"";

static int refuse_kind(pd_reporter to, const char *found, const char *wanted)
{
    char quoted[PD_QUOTED_BYTES];
    return pd_fault_with_way_out(to, "Open the right file", "it is a table of kind '%s', not %s",
                                 found, pd_quote(quoted, pd_span_of(wanted)));
}

int pd_refuse_kind(const pokerdat_table *table, pd_kind wanted, pokerdat_error *error)
{
    if (!table)
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR, "the table is NULL");
    const pd_reporter to = {error, table->name};
    if (wanted == PD_KIND_ARRAYS)
        pd_fault_with_way_out(to, AS_ARRAYS, "it was opened for its look-ups");
    else if (strcmp(table->info.kind, pd_kind_names[wanted]) == 0)
        pd_fault_with_way_out(to, "Open it with no such option", "it was opened as arrays");
    else
        refuse_kind(to, table->info.kind, pd_kind_names[wanted]);
    return POKERDAT_TABLE_ERROR;
}

/* PD_KINDS if the library reads no such kind. */
static int kind_named(const char *name)
{
    int kind = 0;
    while (kind < PD_KINDS && strcmp(name, pd_kind_names[kind]) != 0)
        kind++;
    return kind;
}

int pd_read_kind(pokerdat_table *table, const pd_container *container,
                 const pokerdat_options *options)
{
    if (options->kind && kind_named(options->kind) == PD_KINDS) {
        char quoted[PD_QUOTED_BYTES];
        pd_fail(container->to.error, POKERDAT_ARGUMENT_ERROR,
                "unknown kind %s: choose from evaluator, omaha, hand-values, machine, arrays",
                pd_quote(quoted, pd_span_of(options->kind)));
        return 0;
    }
    const char *found = container->description.kind;
    /* Every table is made of arrays, so any can be opened as such. */
    const int kind = kind_named(options->kind ? options->kind : found);
    if (options->kind && kind != PD_KIND_ARRAYS && strcmp(options->kind, found) != 0)
        return refuse_kind(container->to, found, options->kind);
    if (options->layout && kind != PD_KIND_EVALUATOR)
        return refuse_kind(container->to, found, pd_kind_names[PD_KIND_EVALUATOR]);
    if (kind == PD_KINDS)
        return pd_fault_with_way_out(container->to, AS_ARRAYS,
                                     "it is a table of kind '%s', which has no look-ups here", found);
    table->kind = (pd_kind)kind;
    return 1;
}
