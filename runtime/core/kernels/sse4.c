/* The vector kernel on SSE4.1, 16 hands at a time. */
#include "kernel.h"

#ifdef PD_X86
#include <immintrin.h>
#include <string.h>

#include "processor.h"

typedef __m128i vector;
enum { LANES = 1 };
#define TARGET PD_TARGET("sse4.1,popcnt")
#define ITEMS(name) _mm_##name
#define WHOLE(name) _mm_##name##_si128

#include "x86_operations.h"

TARGET PD_INLINE vector equal8(vector a, vector b) { return _mm_cmpeq_epi8(a, b); }
TARGET PD_INLINE vector unmix(vector packed) { return packed; }
TARGET PD_INLINE uint64_t top_bits(vector a) { return (uint32_t)_mm_movemask_epi8(a); }
TARGET PD_INLINE int any_bit(vector a) { return !_mm_testz_si128(a, a); }

TARGET PD_INLINE vector load_lanes(const uint8_t *from, int gap)
{
    (void)gap;
    return load_lane(from);
}

TARGET PD_INLINE vector load_widened(const uint8_t *from)
{
    int32_t four;
    memcpy(&four, from, sizeof four);
    return _mm_cvtepu8_epi32(_mm_cvtsi32_si128(four));
}

#include "vector.h"

const pd_kernel pd_sse4_kernel = VECTOR_KERNEL("sse4", PD_SSE4);
#endif
