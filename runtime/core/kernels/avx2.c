/* The vector kernel on AVX2, 32 hands at a time. */
#include "kernel.h"

#ifdef PD_X86
#include <immintrin.h>

#include "processor.h"

typedef __m256i vector;
enum { LANES = 2 };
#define TARGET PD_TARGET("avx2,bmi,popcnt")
#define ITEMS(name) _mm256_##name
#define WHOLE(name) _mm256_##name##_si256

#include "x86_operations.h"

TARGET PD_INLINE vector equal8(vector a, vector b) { return _mm256_cmpeq_epi8(a, b); }
TARGET PD_INLINE vector unmix(vector packed) { return _mm256_permute4x64_epi64(packed, 0xD8); }
TARGET PD_INLINE uint64_t top_bits(vector a) { return (uint32_t)_mm256_movemask_epi8(a); }
TARGET PD_INLINE int any_bit(vector a) { return !_mm256_testz_si256(a, a); }

TARGET PD_INLINE vector load_lanes(const uint8_t *from, int gap)
{
    if (!gap)
        return _mm256_broadcastsi128_si256(load_lane(from));
    const vector first = _mm256_castsi128_si256(load_lane(from));
    return _mm256_inserti128_si256(first, load_lane(from + gap), 1);
}

TARGET PD_INLINE vector load_widened(const uint8_t *from)
{
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)from));
}

#include "vector.h"

const pd_kernel pd_avx2_kernel = VECTOR_KERNEL("avx2", PD_AVX2);
#endif
