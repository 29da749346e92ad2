/* The vector kernel on WebAssembly's SIMD, 16 hands at a time. */
#include "kernel.h"

#ifdef __wasm_simd128__
#include <wasm_simd128.h>

typedef v128_t vector;
enum { LANES = 1 };
#define TARGET

#define load wasm_v128_load
#define store wasm_v128_store
#define load_lanes(from, gap) ((void)(gap), load(from))
#define bytes(value) wasm_u8x16_splat((uint8_t)(value))
#define words wasm_u32x4_splat
#define and_bits wasm_v128_and
#define or_bits wasm_v128_or
#define add8 wasm_i8x16_add
#define add16 wasm_i16x8_add
#define add32 wasm_i32x4_add
#define sub16 wasm_i16x8_sub
#define multiply32 wasm_i32x4_mul
#define min8 wasm_u8x16_min
#define max8 wasm_u8x16_max
#define excess8 wasm_u8x16_sub_sat
#define equal8 wasm_i8x16_eq
#define left16 wasm_i16x8_shl
#define left32 wasm_i32x4_shl
#define right16 wasm_u16x8_shr
#define right32 wasm_u32x4_shr
#define shuffle wasm_i8x16_swizzle
#define shuffle_low(table, indexes) shuffle(table, and_bits(indexes, bytes(15)))
#define halve16 wasm_i8x16_narrow_i16x8
#define halve32 wasm_i16x8_narrow_i32x4
#define top_bits(a) ((uint64_t)wasm_i8x16_bitmask(a))
#define any_bit wasm_v128_any_true

#define zip_low8(a, b) wasm_i8x16_shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23)
#define zip_high8(a, b) \
    wasm_i8x16_shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)
#define zip_low16(a, b) wasm_i16x8_shuffle(a, b, 0, 8, 1, 9, 2, 10, 3, 11)
#define zip_high16(a, b) wasm_i16x8_shuffle(a, b, 4, 12, 5, 13, 6, 14, 7, 15)
#define zip_low32(a, b) wasm_i32x4_shuffle(a, b, 0, 4, 1, 5)
#define zip_high32(a, b) wasm_i32x4_shuffle(a, b, 2, 6, 3, 7)
#define zip_low64(a, b) wasm_i64x2_shuffle(a, b, 0, 2)
#define zip_high64(a, b) wasm_i64x2_shuffle(a, b, 1, 3)

PD_INLINE vector load_widened(const uint8_t *from)
{
    return wasm_u32x4_extend_low_u16x8(wasm_u16x8_extend_low_u8x16(wasm_v128_load32_zero(from)));
}

#include "vector.h"

/* libpokerdat takes neither masks nor wide integers, and a web page should not download them. */
const pd_kernel pd_simd128_kernel = {
    .name = "simd128", .step = STEP, .sorts = 1,
    .score_cards = {[PD_HASH] = score_hash, [PD_MACHINE] = score_machine, [PD_MULTISET] = score_multiset},
};
#endif
