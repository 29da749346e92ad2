/* The vector kernel on ARM's NEON, 16 hands at a time. */
#include "kernel.h"

#ifdef PD_ARM
#include <arm_neon.h>
#include <string.h>

#include "processor.h"

typedef uint8x16_t vector;
enum { LANES = 1 };
#define TARGET

/* NEON has a type for each width of item, and vector.h has one for all. */
#define AS(width, a) vreinterpretq_u##width##_u8(a)
#define FROM(width, a) vreinterpretq_u8_u##width(a)
#define ON_BYTES(name, instruction) \
    PD_INLINE vector name(vector a, vector b) { return instruction##q_u8(a, b); }
#define ON_ITEMS(name, instruction, width) \
    PD_INLINE vector name(vector a, vector b) \
    { \
        return FROM(width, instruction##q_u##width(AS(width, a), AS(width, b))); \
    }
#define SHIFT(name, width, direction) \
    PD_INLINE vector name(vector a, int bits) \
    { \
        const int##width##_t leftward = (int##width##_t)(direction * bits); \
        return FROM(width, vshlq_u##width(AS(width, a), vdupq_n_s##width(leftward))); \
    }

PD_INLINE vector load(const void *from) { return vld1q_u8(from); }
PD_INLINE void store(void *to, vector a) { vst1q_u8(to, a); }
PD_INLINE vector bytes(int value) { return vdupq_n_u8((uint8_t)value); }
PD_INLINE vector words(uint32_t value) { return FROM(32, vdupq_n_u32(value)); }
PD_INLINE int any_bit(vector a) { return vmaxvq_u32(AS(32, a)) != 0; }

ON_BYTES(and_bits, vand)
ON_BYTES(or_bits, vorr)
ON_BYTES(add8, vadd)
ON_BYTES(min8, vmin)
ON_BYTES(max8, vmax)
ON_BYTES(excess8, vqsub)
ON_BYTES(equal8, vceq)
ON_BYTES(shuffle, vqtbl1)
ON_BYTES(zip_low8, vzip1)
ON_BYTES(zip_high8, vzip2)
ON_ITEMS(add16, vadd, 16)
ON_ITEMS(add32, vadd, 32)
ON_ITEMS(sub16, vsub, 16)
ON_ITEMS(multiply32, vmul, 32)
ON_ITEMS(zip_low16, vzip1, 16)
ON_ITEMS(zip_low32, vzip1, 32)
ON_ITEMS(zip_low64, vzip1, 64)
ON_ITEMS(zip_high16, vzip2, 16)
ON_ITEMS(zip_high32, vzip2, 32)
ON_ITEMS(zip_high64, vzip2, 64)
SHIFT(left16, 16, 1)
SHIFT(left32, 32, 1)
SHIFT(right16, 16, -1)
SHIFT(right32, 32, -1)

PD_INLINE vector shuffle_low(vector table, vector indexes)
{
    return shuffle(table, and_bits(indexes, bytes(15)));
}

PD_INLINE vector load_lanes(const uint8_t *from, int gap)
{
    (void)gap;
    return load(from);
}

PD_INLINE vector load_widened(const uint8_t *from)
{
    uint32_t four;
    memcpy(&four, from, sizeof four);
    return zip_low16(zip_low8(words(four), bytes(0)), bytes(0));
}

PD_INLINE vector halve16(vector a, vector b)
{
    const int8x8_t first = vqmovn_s16(vreinterpretq_s16_u8(a));
    return vreinterpretq_u8_s8(vqmovn_high_s16(first, vreinterpretq_s16_u8(b)));
}

PD_INLINE vector halve32(vector a, vector b)
{
    const int16x4_t first = vqmovn_s32(vreinterpretq_s32_u8(a));
    return vreinterpretq_u8_s16(vqmovn_high_s32(first, vreinterpretq_s32_u8(b)));
}

PD_INLINE uint64_t top_bits(vector a)
{
    /* Each byte keeps its own bit of eight. With the halves zipped, one sum gathers all 16. */
    static const uint8_t own_bits[16] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    const vector kept = and_bits(vtstq_u8(a, bytes(0x80)), load(own_bits));
    return vaddvq_u16(AS(16, zip_low8(kept, vextq_u8(kept, kept, 8))));
}

#include "vector.h"

const pd_kernel pd_neon_kernel = VECTOR_KERNEL("neon", PD_NEON);
#endif
