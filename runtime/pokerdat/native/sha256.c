#include "sha256.h"

#ifdef PD_WITH_SHA256
#include <cpuid.h>
#include <immintrin.h>
#include <string.h>

static uint32_t first_state[8], round_constants[64];

/* The first 32 bits after the point of a square or cube root, as FIPS 180-4 defines constants. */
static uint32_t root_fraction(unsigned prime, int degree)
{
    uint64_t root = 0;
    for (uint64_t bit = UINT64_C(1) << 35; bit; bit >>= 1) {
        const __uint128_t trial = root | bit;
        if (trial * trial * (degree == 3 ? trial : 1) <= (__uint128_t)prime << 32 * degree)
            root |= bit;
    }
    return (uint32_t)root;
}

int pd_sha256_start(void)
{
    for (unsigned number = 2, found = 0; found < 64; number++) {
        unsigned divisor = 2;
        while (number % divisor)
            divisor++;
        if (divisor < number)
            continue;
        if (found < 8)
            first_state[found] = root_fraction(number, 2);
        round_constants[found++] = root_fraction(number, 3);
    }
    unsigned a, b, c, d;
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && b & bit_SHA;
}

__attribute__((target("sha,ssse3"))) static void compress(uint32_t h[8], const uint8_t *data,
                                                          size_t blocks)
{
    const __m128i swap_bytes = _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
    uint32_t lanes[8] = {h[5], h[4], h[1], h[0], h[7], h[6], h[3], h[2]};
    __m128i abef = _mm_loadu_si128((__m128i *)lanes), cdgh = _mm_loadu_si128((__m128i *)lanes + 1);
    for (; blocks; blocks--, data += 64) {
        const __m128i abef_before = abef, cdgh_before = cdgh;
        __m128i words[16];
        _Pragma("GCC unroll 16") for (int i = 0; i < 16; i++) {
            if (i < 4) {
                words[i] = _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)data + i), swap_bytes);
            } else {
                const __m128i partial = _mm_add_epi32(_mm_sha256msg1_epu32(words[i - 4], words[i - 3]),
                                                      _mm_alignr_epi8(words[i - 1], words[i - 2], 4));
                words[i] = _mm_sha256msg2_epu32(partial, words[i - 1]);
            }
            const __m128i four_rounds =
                _mm_add_epi32(words[i], _mm_loadu_si128((const __m128i *)round_constants + i));
            cdgh = _mm_sha256rnds2_epu32(cdgh, abef, four_rounds);
            abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_srli_si128(four_rounds, 8));
        }
        abef = _mm_add_epi32(abef, abef_before);
        cdgh = _mm_add_epi32(cdgh, cdgh_before);
    }
    _mm_storeu_si128((__m128i *)lanes, abef);
    _mm_storeu_si128((__m128i *)lanes + 1, cdgh);
    const uint32_t next[8] = {lanes[3], lanes[2], lanes[7], lanes[6],
                              lanes[1], lanes[0], lanes[5], lanes[4]};
    memcpy(h, next, sizeof next);
}

void pd_sha256(const uint8_t *head, size_t head_length, const uint8_t *body, size_t body_length,
               uint8_t digest[32])
{
    const uint64_t bits = 8 * (uint64_t)(head_length + body_length);
    uint32_t state[8];
    uint8_t edge[128];
    memcpy(state, first_state, sizeof state);
    memcpy(edge, head, head_length);
    if (head_length + body_length >= 64) {
        const size_t taken = 64 - head_length, blocks = (body_length - taken) / 64;
        memcpy(edge + head_length, body, taken);
        compress(state, edge, 1);
        compress(state, body + taken, blocks);
        body += taken + 64 * blocks;
        body_length -= taken + 64 * blocks;
        head_length = 0;
    }
    const size_t left = head_length + body_length, padded = left < 56 ? 64 : 128;
    memcpy(edge + head_length, body, body_length);
    memset(edge + left, 0, padded - left);
    edge[left] = 0x80;
    for (size_t i = 0; i < 8; i++)
        edge[padded - 1 - i] = (uint8_t)(bits >> 8 * i);
    compress(state, edge, padded / 64);
    for (int i = 0; i < 32; i++)
        digest[i] = (uint8_t)(state[i / 4] >> (24 - 8 * (i % 4)));
}

#endif
