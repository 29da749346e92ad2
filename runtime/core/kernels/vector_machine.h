/* Part of vector.h: the machine layout. Each hand has one 32-bit word, in which byte s of `groups`
 * is the group that suit s now belongs to. */

enum { WORDS = STEP / 4 };

/* In each word, the byte of the table's word that each of the indexes' bytes, 0 to 3, chooses. */
TARGET PD_INLINE vector shuffle_words(vector table, vector indexes)
{
    static const uint8_t word_starts[16] = {0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12};
    return shuffle(table, or_bits(indexes, byte_table(word_starts)));
}

/* Where the hands' next cards are in a layer, given their states' first rows. */
TARGET PD_INLINE vector machine_indexes(vector first_rows, vector groups, const uint8_t *next_cards)
{
    const vector cards = load_widened(next_cards);
    const vector group = and_bits(shuffle_words(groups, and_bits(cards, words(3))), words(3));
    return add32(multiply32(add32(first_rows, group), words(PD_RANKS)), right32(cards, 2));
}

TARGET PD_INLINE vector apply_suit_maps(vector entries, vector groups)
{
    /* Spread the low byte's four 2-bit groups over the word's four bytes. */
    vector maps = and_bits(entries, words(0xFF));
    maps = or_bits(maps, left32(maps, 12));
    maps = or_bits(maps, left32(maps, 6));
    return shuffle_words(and_bits(maps, bytes(3)), groups);
}

/* A layer at a time, so that the cache misses of many hands overlap. */
TARGET PD_INLINE int machine_block(int size, const pd_tables *t, const uint8_t *cards, int rows,
                                   uint16_t *out)
{
    const pd_size *s = &t->sizes[size];
    _Alignas(STEP) uint8_t dealt[PD_MAX_CARDS][PD_BLOCK];
    _Alignas(STEP) uint32_t cells[PD_BLOCK]; /* by turns, indexes and the entries found there */
    _Alignas(STEP) uint32_t groups[PD_BLOCK];
    volatile uint32_t *cell = cells;

    for (ptrdiff_t row = 0; row < rows; row += STEP) {
        vector columns[COLUMNS];
        transpose(size, cards + row * size, columns);
        /* Sorted hands also reach only a fifth of the transitions, and so miss the cache less. */
        sort(size, columns);
        if (!are_legal(size, t, columns))
            return 0;
        PD_UNROLLED for (int i = 0; i < size; i++)
            store(&dealt[i][row], columns[i]);
    }
    for (ptrdiff_t row = 0; row < rows; row += WORDS) {
        store(groups + row, words(0x03020100));
        store(cells + row, machine_indexes(bytes(0), words(0x03020100), &dealt[0][row]));
    }
    /* Here each cell is an index into the layer that reads card depth - 1. */
    for (int depth = 1; depth < size; depth++) {
        const uint32_t *layer = s->layers[depth - 1];
        const int is_last = depth == size - 1;
        const void *next = is_last ? (const void *)s->scores : s->layers[depth];
        const size_t next_item_bytes = is_last ? 2 : 4;
        /* Smaller layers stay in the cache, where fetching ahead would only cost time. */
        const int is_next_large = size > 5 && depth >= 4;
        PD_UNROLLED for (ptrdiff_t row = 0; row < rows; row++)
            cell[row] = layer[cell[row]];
        for (ptrdiff_t row = 0; row < rows; row += WORDS) {
            const vector entries = load(cells + row);
            const vector moved = apply_suit_maps(entries, load(groups + row));
            store(groups + row, moved);
            store(cells + row, machine_indexes(right32(entries, 8), moved, &dealt[depth][row]));
            if (is_next_large) {
                PD_UNROLLED for (ptrdiff_t i = 0; i < WORDS; i++)
                    PD_PREFETCH_NEAR(next, next_item_bytes * cell[row + i]);
            }
        }
    }
    const uint16_t *scores = s->scores;
    PD_UNROLLED for (ptrdiff_t row = 0; row < rows; row++)
        out[row] = scores[cell[row]];
    return 1;
}

TARGET static int score_machine(const pd_scorer *scorer, const uint8_t *cards, int size, int rows,
                                uint16_t *out)
{
    PD_RETURN_BY_SIZE(size, machine_block, &scorer->tables, cards, rows, out)
}
