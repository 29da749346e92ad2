#include "errors.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A quote has room for a whole digest, with "sha256:" before it. */
enum { CAUSE_BYTES = 256, MOST_ORIGIN_BYTES = 160, MOST_QUOTED = 72 };

static const char FRESH_COPY[] = "Get a fresh copy, or rebuild it with `tablegen build`";

int pd_fail(pokerdat_error *error, int code, const char *format, ...)
{
    if (!error)
        return code;
    va_list values;
    va_start(values, format);
    vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
    error->code = code;
    error->row = 0;
    return code;
}

/* Of a long path, only the end is shown, which leaves room for the cause. */
static void report(pd_reporter to, int code, const char *lead, const char *cause,
                   const char *way_out)
{
    const size_t length = strlen(to.origin);
    const char *end = to.origin + (length > MOST_ORIGIN_BYTES ? length - MOST_ORIGIN_BYTES : 0);
    while (end > to.origin && (*end & 0xC0) == 0x80)
        end++; /* to the start of a character */
    const char *gap = end > to.origin ? "..." : "";
    pd_fail(to.error, code, "%s%s: %s%s. %s.", gap, end, lead, cause, way_out);
}

static void report_table(pd_reporter to, const char *lead, const char *way_out, const char *format,
                         va_list values)
{
    char cause[CAUSE_BYTES];
    vsnprintf(cause, sizeof cause, format, values);
    report(to, POKERDAT_TABLE_ERROR, lead, cause, way_out);
}

int pd_fault_with_way_out(pd_reporter to, const char *way_out, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    report_table(to, "", way_out, format, values);
    va_end(values);
    return 0;
}

int pd_damaged(pd_reporter to, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    report_table(to, "", FRESH_COPY, format, values);
    va_end(values);
    return 0;
}

int pd_malformed(pd_reporter to, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    report_table(to, "it is malformed: ", FRESH_COPY, format, values);
    va_end(values);
    return 0;
}

int pd_out_of_memory(pd_reporter to)
{
    report(to, POKERDAT_MEMORY_ERROR, "", "it does not fit in memory", "Allow the process more");
    return 0;
}

const char *pd_quote(char quoted[PD_QUOTED_BYTES], pd_span text)
{
    _Static_assert(4 * MOST_QUOTED + sizeof "''..." <= PD_QUOTED_BYTES, "every byte may be escaped");
    char *next = quoted;
    *next++ = '\'';
    for (size_t i = 0; i < text.length && i < MOST_QUOTED; i++) {
        const uint8_t byte = text.bytes[i];
        if (byte >= ' ' && byte <= '~')
            *next++ = (char)byte;
        else
            next += snprintf(next, sizeof "\\xff", "\\x%02x", byte);
    }
    const char *ending = text.length > MOST_QUOTED ? "...'" : "'";
    memcpy(next, ending, strlen(ending) + 1);
    return quoted;
}

pd_span pd_span_of(const char *text)
{
    return (pd_span){(const uint8_t *)text, strlen(text)};
}
