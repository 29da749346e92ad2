/* The operations of vector.h that x86 names alike at every width. The including file defines
 * `vector`, TARGET, ITEMS(name) for operations on items and WHOLE(name) for those on all bits. */

#define OF_TWO(name, instruction) \
    TARGET PD_INLINE vector name(vector a, vector b) { return instruction(a, b); }
#define SHIFT(name, instruction) \
    TARGET PD_INLINE vector name(vector a, unsigned char bits) { return instruction(a, bits); }

TARGET PD_INLINE vector load(const void *from) { return WHOLE(loadu)((const vector *)from); }
TARGET PD_INLINE void store(void *to, vector a) { WHOLE(storeu)((vector *)to, a); }
TARGET PD_INLINE vector bytes(int value) { return ITEMS(set1_epi8)((char)value); }
TARGET PD_INLINE vector words(uint32_t value) { return ITEMS(set1_epi32)((int)value); }
PD_INLINE __m128i load_lane(const uint8_t *from) { return _mm_loadu_si128((const __m128i *)from); }

OF_TWO(and_bits, WHOLE(and))
OF_TWO(or_bits, WHOLE(or))
OF_TWO(add8, ITEMS(add_epi8))
OF_TWO(add16, ITEMS(add_epi16))
OF_TWO(add32, ITEMS(add_epi32))
OF_TWO(sub16, ITEMS(sub_epi16))
OF_TWO(multiply32, ITEMS(mullo_epi32))
OF_TWO(min8, ITEMS(min_epu8))
OF_TWO(max8, ITEMS(max_epu8))
OF_TWO(excess8, ITEMS(subs_epu8))
OF_TWO(shuffle, ITEMS(shuffle_epi8))
OF_TWO(shuffle_low, ITEMS(shuffle_epi8))
OF_TWO(zip_low8, ITEMS(unpacklo_epi8))
OF_TWO(zip_low16, ITEMS(unpacklo_epi16))
OF_TWO(zip_low32, ITEMS(unpacklo_epi32))
OF_TWO(zip_low64, ITEMS(unpacklo_epi64))
OF_TWO(zip_high8, ITEMS(unpackhi_epi8))
OF_TWO(zip_high16, ITEMS(unpackhi_epi16))
OF_TWO(zip_high32, ITEMS(unpackhi_epi32))
OF_TWO(zip_high64, ITEMS(unpackhi_epi64))
SHIFT(left16, ITEMS(slli_epi16))
SHIFT(left32, ITEMS(slli_epi32))
SHIFT(right16, ITEMS(srli_epi16))
SHIFT(right32, ITEMS(srli_epi32))

/* Packing works lane by lane. `unmix` puts each vector's halves back together. */
TARGET PD_INLINE vector unmix(vector packed);
TARGET PD_INLINE vector halve16(vector a, vector b) { return unmix(ITEMS(packs_epi16)(a, b)); }
TARGET PD_INLINE vector halve32(vector a, vector b) { return unmix(ITEMS(packs_epi32)(a, b)); }
