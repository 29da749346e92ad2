/* The AVX2 kernel. It turns 32 hands into one vector for each card position, so that checking
 * them and summing their keys costs a few byte operations for all 32. */
#include "batch.h"

#if PD_WITH_AVX2
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))
#define UNROLLED _Pragma("GCC unroll 8")

typedef __m256i vector;

AVX2 PD_INLINE vector load(const void *from) { return _mm256_loadu_si256((const vector *)from); }
AVX2 PD_INLINE void store(void *to, vector v) { _mm256_storeu_si256((vector *)to, v); }
AVX2 PD_INLINE vector bytes(int value) { return _mm256_set1_epi8((char)value); }

AVX2 PD_INLINE vector byte_table(const uint8_t *sixteen)
{
    return _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)sixteen));
}

/* Byte h of columns[i] becomes card i of hand h. */
AVX2 PD_INLINE void transpose(int size, const uint8_t *cards, vector columns[8])
{
    const char n = (char)size;
    const vector interleave = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, n, 1, n + 1, 2, n + 2, 3, n + 3, 4, n + 4, 5, n + 5, 6, n + 6, 7, n + 7));
    vector twos[8], fours[8], eights[8];
    UNROLLED for (int i = 0; i < 8; i++) {
        const uint8_t *pair = cards + 2 * i * size;
        vector both = _mm256_inserti128_si256(
            _mm256_castsi128_si256(_mm_loadu_si128((const __m128i *)pair)),
            _mm_loadu_si128((const __m128i *)(pair + 16 * size)), 1);
        twos[i] = _mm256_shuffle_epi8(both, interleave);
    }
    UNROLLED for (int i = 0; i < 8; i += 2) {
        fours[i] = _mm256_unpacklo_epi16(twos[i], twos[i + 1]);
        fours[i + 1] = _mm256_unpackhi_epi16(twos[i], twos[i + 1]);
    }
    UNROLLED for (int i = 0; i < 4; i++) {
        const int from = i / 2 * 4 + i % 2;
        eights[2 * i] = _mm256_unpacklo_epi32(fours[from], fours[from + 2]);
        eights[2 * i + 1] = _mm256_unpackhi_epi32(fours[from], fours[from + 2]);
    }
    UNROLLED for (int i = 0; i < 4; i++) {
        columns[2 * i] = _mm256_unpacklo_epi64(eights[i], eights[i + 4]);
        columns[2 * i + 1] = _mm256_unpackhi_epi64(eights[i], eights[i + 4]);
    }
}

AVX2 PD_INLINE vector ranks_of(vector cards)
{
    return _mm256_and_si256(_mm256_srli_epi16(cards, 2), bytes(15));
}

/* Transpose a block into `columns`. Return 0 if a card is repeated or not in the deck. */
AVX2 PD_INLINE int read_block(int size, const pd_tables *t, const uint8_t *cards, int rows,
                              uint8_t columns[][PD_BLOCK])
{
    vector highest = bytes(0); /* a repeat counts as the card 255 */
    for (int row = 0; row < rows; row += PD_VECTOR) {
        vector column[8], repeated = bytes(0);
        transpose(size, cards + row * size, column);
        UNROLLED for (int i = 0; i < size; i++) {
            store(&columns[i][row], column[i]);
            highest = _mm256_max_epu8(highest, column[i]);
            UNROLLED for (int j = 0; j < i; j++)
                repeated = _mm256_or_si256(repeated, _mm256_cmpeq_epi8(column[i], column[j]));
        }
        highest = _mm256_or_si256(highest, repeated);
    }
    vector illegal = _mm256_subs_epu8(highest, bytes(51));
    if (t->rank_mask != 0x1FFF) {
        uint8_t absent[16];
        for (int rank = 0; rank < 16; rank++)
            absent[rank] = !(t->rank_mask >> rank & 1);
        for (int i = 0; i < size; i++)
            for (int row = 0; row < rows; row += PD_VECTOR)
                illegal = _mm256_or_si256(
                    illegal,
                    _mm256_shuffle_epi8(byte_table(absent), ranks_of(load(&columns[i][row]))));
    }
    return _mm256_testz_si256(illegal, illegal);
}

/* table[index] for 16 indexes of 16 bits. A gather reads 4 bytes, so the odd ones start early. */
AVX2 PD_INLINE vector look_up(const uint16_t *table, vector indexes)
{
    vector even = _mm256_and_si256(indexes, _mm256_set1_epi32(0xFFFF));
    vector odd = _mm256_srli_epi32(indexes, 16);
    return _mm256_blend_epi16(_mm256_i32gather_epi32((const int *)table, even, 2),
                              _mm256_i32gather_epi32((const int *)(table - 1), odd, 2), 0xAA);
}

/* Score every hand as if it had no flush, and set a bit in `flushes` for each that has one. */
AVX2 PD_INLINE void score_ranks(int size, const pd_tables *t, uint8_t columns[][PD_BLOCK], int rows,
                                uint16_t *out, uint32_t *flushes)
{
    const pd_size s = t->sizes[size];
    const vector offset_mask = _mm256_set1_epi16((short)s.offset_mask);
    const vector score_mask = _mm256_set1_epi16((short)s.score_mask);
    /* Each suit is counted in half a byte, from a bias that makes a flush reach 8. */
    const vector no_suits = bytes(0x11 * (8 - t->flush_size));
    const vector low_suits = _mm256_set1_epi32(0x1001), high_suits = _mm256_set1_epi32(0x10010000);
    vector keys[4];
    UNROLLED for (int byte = 0; byte < 4; byte++)
        keys[byte] = byte_table(t->rank_keys[byte]);

    for (int row = 0; row < rows; row += PD_VECTOR) {
        vector key[4] = {bytes(0), bytes(0), bytes(0), bytes(0)}, low = no_suits, high = no_suits;
        UNROLLED for (int i = 0; i < size; i++) {
            const vector cards = load(&columns[i][row]), ranks = ranks_of(cards);
            UNROLLED for (int byte = 0; byte < 4; byte++)
                key[byte] = _mm256_add_epi8(key[byte], _mm256_shuffle_epi8(keys[byte], ranks));
            low = _mm256_add_epi8(low, _mm256_shuffle_epi8(low_suits, cards));
            high = _mm256_add_epi8(high, _mm256_shuffle_epi8(high_suits, cards));
        }
        const vector suits = _mm256_or_si256(low, high);
        flushes[row / PD_VECTOR] =
            (uint32_t)_mm256_movemask_epi8(_mm256_or_si256(suits, _mm256_slli_epi16(suits, 4)));

        vector slots[2] = {_mm256_unpacklo_epi8(key[0], key[1]), _mm256_unpackhi_epi8(key[0], key[1])};
        vector buckets[2] = {_mm256_unpacklo_epi8(key[2], key[3]),
                             _mm256_unpackhi_epi8(key[2], key[3])};
        vector scores[2];
        UNROLLED for (int half = 0; half < 2; half++) {
            vector offsets = look_up(s.offsets, _mm256_and_si256(buckets[half], offset_mask));
            scores[half] =
                look_up(s.scores, _mm256_and_si256(_mm256_add_epi16(slots[half], offsets), score_mask));
        }
        store(out + row, _mm256_permute2x128_si256(scores[0], scores[1], 0x20));
        store(out + row + 16, _mm256_permute2x128_si256(scores[0], scores[1], 0x31));
    }
}

AVX2 PD_INLINE int hash_block(int size, const pd_tables *t, const uint8_t *cards, int rows,
                              uint16_t *out)
{
    _Alignas(32) uint8_t columns[PD_MAX_CARDS][PD_BLOCK];
    uint32_t flushes[PD_BLOCK / PD_VECTOR];
    if (!read_block(size, t, cards, rows, columns))
        return 0;
    score_ranks(size, t, columns, rows, out, flushes);

    for (int step = 0; step < rows / PD_VECTOR; step++)
        for (uint32_t left = flushes[step]; left; left &= left - 1) {
            const int row = step * PD_VECTOR + __builtin_ctz(left);
            uint64_t key = t->empty_key, set = 0;
            UNROLLED for (int i = 0; i < size; i++) {
                key += t->card_keys[columns[i][row]];
                set |= t->card_bits[columns[i][row]];
            }
            out[row] = pd_flush_score(&t->sizes[size], key, set);
        }
    return 1;
}

/* Where eight hands' next cards are in a layer. Byte s of each lane of `groups` is suit s's group. */
AVX2 PD_INLINE vector machine_indexes(vector rows, vector groups, const uint8_t *eight_cards)
{
    const vector three = _mm256_set1_epi32(3);
    vector cards = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)eight_cards));
    vector shifts = _mm256_slli_epi32(_mm256_and_si256(cards, three), 3);
    rows = _mm256_add_epi32(rows, _mm256_and_si256(_mm256_srlv_epi32(groups, shifts), three));
    return _mm256_add_epi32(_mm256_mullo_epi32(rows, _mm256_set1_epi32(13)),
                            _mm256_srli_epi32(cards, 2));
}

AVX2 PD_INLINE vector apply_suit_maps(vector entries, vector groups)
{
    const vector lane_starts = _mm256_setr_epi32(0, 0x04040404, 0x08080808, 0x0C0C0C0C, 0,
                                                 0x04040404, 0x08080808, 0x0C0C0C0C);
    vector maps = _mm256_and_si256(entries, _mm256_set1_epi32(0xFF));
    maps = _mm256_or_si256(maps, _mm256_slli_epi32(maps, 12));
    maps = _mm256_and_si256(_mm256_or_si256(maps, _mm256_slli_epi32(maps, 6)), bytes(3));
    return _mm256_shuffle_epi8(maps, _mm256_or_si256(groups, lane_starts));
}

/* A layer at a time, so that the cache misses of many hands overlap. */
AVX2 PD_INLINE int machine_block(int size, const pd_tables *t, const uint8_t *cards, int rows,
                                 uint16_t *out)
{
    const pd_size *s = &t->sizes[size];
    _Alignas(32) uint8_t columns[PD_MAX_CARDS][PD_BLOCK];
    vector indexes[PD_BLOCK / 8], groups[PD_BLOCK / 8];
    if (!read_block(size, t, cards, rows, columns))
        return 0;

    for (int i = 0; i < rows / 8; i++) {
        groups[i] = _mm256_set1_epi32(0x03020100);
        indexes[i] = machine_indexes(bytes(0), groups[i], &columns[0][8 * i]);
    }
    for (int depth = 1; depth < size; depth++) {
        const int *layer = (const int *)s->layers[depth - 1];
        for (int i = 0; i < rows / 8; i++) {
            vector entries = _mm256_i32gather_epi32(layer, indexes[i], 4);
            groups[i] = apply_suit_maps(entries, groups[i]);
            indexes[i] =
                machine_indexes(_mm256_srli_epi32(entries, 8), groups[i], &columns[depth][8 * i]);
        }
    }
    for (int i = 0; i < rows / 8; i += 2) {
        vector scores[2];
        UNROLLED for (int half = 0; half < 2; half++)
            scores[half] =
                _mm256_and_si256(_mm256_i32gather_epi32((const int *)s->scores, indexes[i + half], 2),
                                 _mm256_set1_epi32(0xFFFF));
        store(out + 8 * i, _mm256_permute4x64_epi64(_mm256_packus_epi32(scores[0], scores[1]), 0xD8));
    }
    return 1;
}

AVX2 int pd_avx2_block(const pd_tables *t, const uint8_t *cards, int size, int rows, uint16_t *out)
{
    if (t->layout == PD_HASH)
        PD_RETURN_BY_SIZE(size, hash_block, t, cards, rows, out)
    PD_RETURN_BY_SIZE(size, machine_block, t, cards, rows, out)
}

/* Halve the width of the integers in two vectors. Signed saturation maps no non-card to a card,
 * and a 64-bit integer is a card only if its halves, packed side by side, still read as one. */
AVX2 PD_INLINE vector halve(int item_bytes, vector a, vector b)
{
    vector packed = item_bytes == 2 ? _mm256_packs_epi16(a, b) : _mm256_packs_epi32(a, b);
    return _mm256_permute4x64_epi64(packed, 0xD8);
}

AVX2 PD_INLINE void narrow(int item_bytes, const char *items, int count, uint8_t *cards)
{
    for (int done = 0; done < count; done += 32) {
        vector parts[8];
        UNROLLED for (int i = 0; i < item_bytes; i++)
            parts[i] = load(items + done * item_bytes + 32 * i);
        UNROLLED for (int width = item_bytes; width > 1; width /= 2) {
            UNROLLED for (int i = 0; i < width / 2; i++)
                parts[i] = halve(width, parts[2 * i], parts[2 * i + 1]);
        }
        store(cards + done, parts[0]);
    }
}

AVX2 void pd_avx2_narrow(const char *items, int item_bytes, int count, uint8_t *cards)
{
    switch (item_bytes) {
    case 2: narrow(2, items, count, cards); break;
    case 4: narrow(4, items, count, cards); break;
    default: narrow(8, items, count, cards);
    }
}

#endif
