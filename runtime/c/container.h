/* Check a table file, and unpack its sections. docs/reference/format.md specifies it. */
#ifndef POKERDAT_CONTAINER_H
#define POKERDAT_CONTAINER_H

#include "description.h"

enum { PD_PREFIX_BYTES = 96 };

/* An intact file. It points into the file's bytes, and lasts only while a table is opened. */
typedef struct {
    pd_reporter to;
    unsigned features; /* the processor's, which choose the SHA-256 code */
    int format_version;
    char digest[PD_DIGEST_DIGITS + 1];
    pd_description description;
} pd_container;

/* Check the first PD_PREFIX_BYTES of a file of this size, or all of a shorter one. Return 0 after
 * an error, so that the caller need not read or allocate the rest. */
int pd_check_prefix(pd_span prefix, uint64_t size, pd_reporter to);

/* Check a whole file. The container is zeroed, but for `to` and `features`. Return 0 after a
 * fault. Either way, release its description afterwards. */
int pd_read_container(pd_container *container, pd_span file);

/* A section's raw bytes, once they match their checksum. The caller frees them. NULL after a
 * fault. */
void *pd_unpack(const pd_container *container, const pd_entry *section);

#endif
