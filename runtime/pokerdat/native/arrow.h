/* Apache Arrow's C data interface, by which pandas and polars lend a column without a copy. The
 * order and types of the fields are fixed by its specification. */
#ifndef POKERDAT_ARROW_H
#define POKERDAT_ARROW_H

#include <stdint.h>

typedef struct arrow_schema {
    const char *format, *name, *metadata;
    int64_t flags, child_count;
    struct arrow_schema **children, *dictionary;
    void (*release)(struct arrow_schema *);
    void *owner;
} arrow_schema;

typedef struct arrow_array {
    int64_t length, null_count, offset, buffer_count, child_count;
    const void **buffers;
    struct arrow_array **children, *dictionary;
    void (*release)(struct arrow_array *); /* NULL past a stream's last array */
    void *owner;
} arrow_array;

typedef struct arrow_stream {
    int (*get_schema)(struct arrow_stream *, arrow_schema *);
    int (*get_next)(struct arrow_stream *, arrow_array *);
    const char *(*get_last_error)(struct arrow_stream *);
    void (*release)(struct arrow_stream *);
    void *owner;
} arrow_stream;

/* An item of a string view. Text of up to 12 bytes takes the place of the last three fields. */
typedef struct {
    int32_t length;
    uint8_t prefix[4];
    int32_t buffer, start;
} arrow_view;

#endif
