/* The vector kernel on AVX-512, 64 hands at a time. */
#include "kernel.h"

#ifdef PD_X86
#include <immintrin.h>

#include "processor.h"

typedef __m512i vector;
enum { LANES = 4 };
#define TARGET PD_TARGET("avx512f,avx512bw,bmi,popcnt")
#define ITEMS(name) _mm512_##name
#define WHOLE(name) _mm512_##name##_si512

#include "x86_operations.h"

TARGET PD_INLINE uint64_t top_bits(vector a) { return _mm512_movepi8_mask(a); }
TARGET PD_INLINE int any_bit(vector a) { return _mm512_test_epi32_mask(a, a) != 0; }

/* A comparison would give a mask, which is slow to turn back into bytes. */
TARGET PD_INLINE vector equal8(vector a, vector b)
{
    return excess8(bytes(1), _mm512_xor_si512(a, b));
}

TARGET PD_INLINE vector unmix(vector packed)
{
    return _mm512_permutexvar_epi64(_mm512_set_epi64(7, 5, 3, 1, 6, 4, 2, 0), packed);
}

TARGET PD_INLINE vector load_lanes(const uint8_t *from, int gap)
{
    vector lanes = _mm512_broadcast_i32x4(load_lane(from));
    if (!gap)
        return lanes;
    lanes = _mm512_inserti32x4(lanes, load_lane(from + gap), 1);
    lanes = _mm512_inserti32x4(lanes, load_lane(from + 2 * gap), 2);
    return _mm512_inserti32x4(lanes, load_lane(from + 3 * gap), 3);
}

TARGET PD_INLINE vector load_widened(const uint8_t *from)
{
    return _mm512_cvtepu8_epi32(load_lane(from));
}

#include "vector.h"

const pd_kernel pd_avx512_kernel = VECTOR_KERNEL("avx512", PD_AVX512 | PD_AVX2);
#endif
