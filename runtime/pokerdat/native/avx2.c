/* The AVX2 kernel. It turns 32 hands into one vector for each card position, so that sorting and
 * checking them costs a few byte operations for all 32.
 *
 * Look-ups are plain loads: a gather is no faster, and on processors patched against Gather Data
 * Sampling it is several times slower.
 */
#include "batch.h"

#if PD_WITH_AVX2
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,popcnt")))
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

AVX2 PD_INLINE void order(int size, vector *columns, int low, int high)
{
    if (high < size) {
        const vector lower = _mm256_min_epu8(columns[low], columns[high]);
        columns[high] = _mm256_max_epu8(columns[low], columns[high]);
        columns[low] = lower;
    }
}

/* Sort each hand, and return nonzero bytes for those with a repeated card or one not in the deck. */
AVX2 PD_INLINE vector sort_and_check(int size, const pd_tables *t, vector columns[8])
{
    /* Batcher's odd-even merge sort, less the comparisons that reach past the hand. */
    UNROLLED for (int i = 0; i < 8; i += 2)
        order(size, columns, i, i + 1);
    UNROLLED for (int i = 0; i < 8; i += 4) {
        order(size, columns, i, i + 2);
        order(size, columns, i + 1, i + 3);
        order(size, columns, i + 1, i + 2);
    }
    UNROLLED for (int i = 0; i < 4; i++)
        order(size, columns, i, i + 4);
    order(size, columns, 2, 4);
    order(size, columns, 3, 5);
    UNROLLED for (int i = 1; i < 7; i += 2)
        order(size, columns, i, i + 1);

    vector illegal = _mm256_subs_epu8(columns[size - 1], bytes(51));
    UNROLLED for (int i = 1; i < size; i++)
        illegal = _mm256_or_si256(illegal, _mm256_cmpeq_epi8(columns[i - 1], columns[i]));
    if (t->rank_mask != 0x1FFF) {
        const vector absent = byte_table(t->absent_ranks);
        UNROLLED for (int i = 0; i < size; i++)
            illegal = _mm256_or_si256(illegal, _mm256_shuffle_epi8(absent, ranks_of(columns[i])));
    }
    return illegal;
}

/* A bit for each hand that has a flush. */
AVX2 PD_INLINE uint32_t find_flushes(int size, const pd_tables *t, const vector columns[8])
{
    /* Each suit is counted in half a byte, from a bias that makes a flush reach 8. */
    vector low = bytes(0x11 * (8 - t->flush_size)), high = low;
    UNROLLED for (int i = 0; i < size; i++) {
        low = _mm256_add_epi8(low, _mm256_shuffle_epi8(_mm256_set1_epi32(0x1001), columns[i]));
        high = _mm256_add_epi8(high, _mm256_shuffle_epi8(_mm256_set1_epi32(0x10010000), columns[i]));
    }
    const vector suits = _mm256_or_si256(low, high);
    return (uint32_t)_mm256_movemask_epi8(_mm256_or_si256(suits, _mm256_slli_epi16(suits, 4)));
}

/* Number 32 sorted hands as `by_ranks` is numbered. */
AVX2 PD_INLINE void number_ranks(int size, const pd_tables *t, const vector columns[8],
                                 uint16_t *numbers)
{
    /* The first two terms are at most 12 and 78, so one byte holds their sum. */
    vector first = ranks_of(columns[0]);
    if (size > 1)
        first = _mm256_add_epi8(
            first, _mm256_shuffle_epi8(byte_table(t->rank_terms[1][0]), ranks_of(columns[1])));
    vector front = _mm256_unpacklo_epi8(first, bytes(0)), back = _mm256_unpackhi_epi8(first, bytes(0));
    UNROLLED for (int i = 2; i < size; i++) {
        const vector ranks = ranks_of(columns[i]);
        const vector low = _mm256_shuffle_epi8(byte_table(t->rank_terms[i][0]), ranks);
        const vector high = _mm256_shuffle_epi8(byte_table(t->rank_terms[i][1]), ranks);
        front = _mm256_add_epi16(front, _mm256_unpacklo_epi8(low, high));
        back = _mm256_add_epi16(back, _mm256_unpackhi_epi8(low, high));
    }
    store(numbers, _mm256_permute2x128_si256(front, back, 0x20));
    store(numbers + 16, _mm256_permute2x128_si256(front, back, 0x31));
}

/* Volatile keeps the compiler from turning these loads into slower vector inserts or gathers. */
PD_INLINE void look_up(const uint16_t *table, const volatile uint16_t *numbers, uint16_t *out)
{
    _Pragma("GCC unroll 32") for (ptrdiff_t i = 0; i < PD_VECTOR; i++)
        ((volatile uint16_t *)out)[i] = table[numbers[i]];
}

AVX2 PD_INLINE int hash_block(int size, const pd_tables *t, const uint8_t *cards, int rows,
                              uint16_t *out)
{
    const pd_size *s = &t->sizes[size];
    const uint16_t *by_ranks = s->by_ranks;
    _Alignas(32) uint16_t numbers[PD_BLOCK];
    uint16_t flush_rows[PD_BLOCK + 4];
    int flush_count = 0;

    for (ptrdiff_t row = 0; row < rows; row += PD_VECTOR) {
        vector columns[8];
        UNROLLED for (int line = 0; line < (size + 1) / 2; line++)
            __builtin_prefetch(cards + row * size + 2048 + 64 * line);
        transpose(size, cards + row * size, columns);
        uint64_t flushes = find_flushes(size, t, columns);
        const vector illegal = sort_and_check(size, t, columns);
        if (!_mm256_testz_si256(illegal, illegal))
            return 0;
        number_ranks(size, t, columns, numbers + row);
        /* One step behind, so that these loads overlap the next step's vector work. */
        if (row)
            look_up(by_ranks, numbers + row - PD_VECTOR, out + row - PD_VECTOR);

        /* Three rows are noted whether or not they exist, which spares a mispredicted branch. */
        uint16_t *noted = flush_rows + flush_count;
        flush_count += __builtin_popcountll(flushes);
        do {
            UNROLLED for (int i = 0; i < 3; i++) {
                *noted++ = (uint16_t)(row + (int)_tzcnt_u64(flushes));
                flushes &= flushes - 1;
            }
        } while (flushes);
    }
    if (rows)
        look_up(by_ranks, numbers + rows - PD_VECTOR, out + rows - PD_VECTOR);

    for (int i = 0; i < flush_count; i++) {
        const uint8_t *hand = cards + flush_rows[i] * size;
        uint64_t key = t->empty_key, set = 0;
        UNROLLED for (int j = 0; j < size; j++) {
            key += t->card_keys[hand[j]];
            set |= t->card_bits[hand[j]];
        }
        out[flush_rows[i]] = pd_flush_score(s, key, set);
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
    _Alignas(32) uint8_t dealt[PD_MAX_CARDS][PD_BLOCK];
    _Alignas(32) uint32_t cells[PD_BLOCK]; /* by turns, indexes and the entries found there */
    volatile uint32_t *cell = cells;
    vector groups[PD_BLOCK / 8];

    for (ptrdiff_t row = 0; row < rows; row += PD_VECTOR) {
        vector columns[8];
        transpose(size, cards + row * size, columns);
        const vector illegal = sort_and_check(size, t, columns);
        if (!_mm256_testz_si256(illegal, illegal))
            return 0;
        /* Sorted hands reach only a fifth of the transitions, and so miss the cache less. */
        UNROLLED for (int i = 0; i < size; i++)
            store(&dealt[i][row], columns[i]);
    }
    for (ptrdiff_t row = 0; row < rows; row += 8) {
        groups[row / 8] = _mm256_set1_epi32(0x03020100);
        store(cells + row, machine_indexes(bytes(0), groups[row / 8], &dealt[0][row]));
    }
    UNROLLED for (int depth = 1; depth < size; depth++) {
        const uint32_t *layer = s->layers[depth - 1];
        const int is_last = depth == size - 1;
        const char *next = is_last ? (const char *)s->scores : (const char *)s->layers[depth];
        UNROLLED for (ptrdiff_t row = 0; row < rows; row++)
            cell[row] = layer[cell[row]];
        for (ptrdiff_t row = 0; row < rows; row += 8) {
            const vector entries = load(cells + row);
            groups[row / 8] = apply_suit_maps(entries, groups[row / 8]);
            store(cells + row, machine_indexes(_mm256_srli_epi32(entries, 8), groups[row / 8],
                                               &dealt[depth][row]));
            /* Smaller layers stay in the cache, where this would only cost time. */
            if (size > 5 && depth >= 4) {
                UNROLLED for (ptrdiff_t i = 0; i < 8; i++)
                    __builtin_prefetch(next + (is_last ? 2 : 4) * (size_t)cell[row + i], 0, 2);
            }
        }
    }
    const uint16_t *scores = s->scores;
    UNROLLED for (ptrdiff_t row = 0; row < rows; row++)
        out[row] = scores[cell[row]];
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
    for (ptrdiff_t done = 0; done < count; done += 32) {
        vector parts[8];
        UNROLLED for (int i = 0; i < item_bytes; i++) {
            if (i % 2 == 0)
                __builtin_prefetch(items + done * item_bytes + 32 * i + 4096);
            parts[i] = load(items + done * item_bytes + 32 * i);
        }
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
