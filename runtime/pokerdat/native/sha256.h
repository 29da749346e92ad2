/* SHA-256 on the processor's own instructions. Importing hashlib loads OpenSSL, which takes as long
 * as all the rest of opening a table. Where the instructions are missing, Python uses hashlib. */
#ifndef POKERDAT_SHA256_H
#define POKERDAT_SHA256_H

#include <stddef.h>
#include <stdint.h>

#if defined(__x86_64__) && defined(__GNUC__)
#define PD_WITH_SHA256 1

/* Call once. Return whether pd_sha256 can run here. */
int pd_sha256_start(void);

/* Hash `head` and then `body`. The head must be shorter than 64 bytes. */
void pd_sha256(const uint8_t *head, size_t head_length, const uint8_t *body, size_t body_length,
               uint8_t digest[32]);
#endif

#endif
