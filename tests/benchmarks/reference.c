/* Fixed work of the same kinds as the kernels', to measure the machine by.
 * A change here makes every recorded time ratio meaningless. */
#include <stddef.h>
#include <stdint.h>

enum { BLOCK = 1024 };

/* Byte arithmetic over a stream, then one look-up in a table that fits the L2 cache. */
static void mix_block(const uint8_t *restrict bytes, int size, const uint16_t *restrict table,
                      uint16_t *restrict out)
{
    uint8_t low[BLOCK] = {0}, high[BLOCK] = {0};
    for (int column = 0; column < size; column++)
        for (size_t i = 0; i < BLOCK; i++) {
            const uint8_t byte = bytes[(size_t)column * BLOCK + i], a = low[i], b = high[i];
            const uint8_t least = a < byte ? a : byte, most = b > byte ? b : byte;
            low[i] = (uint8_t)((a + a + most) ^ byte);
            high[i] = (uint8_t)((b + b + b + least) ^ a);
        }
    volatile uint16_t *cell = out;
    for (size_t i = 0; i < BLOCK; i++)
        out[i] = (uint16_t)((high[i] << 8 | low[i]) >> 1);
#pragma GCC unroll 16
    for (size_t i = 0; i < BLOCK; i++)
        cell[i] = table[cell[i]];
}

void mix_bytes(const uint8_t *bytes, size_t rows, int size, const uint16_t *table, uint16_t *out)
{
    for (size_t row = 0; row + BLOCK <= rows; row += BLOCK)
        mix_block(bytes + row * (size_t)size, size, table, out + row);
}

void mix_words(const int64_t *words, size_t rows, int size, const uint16_t *table, uint16_t *out)
{
    uint8_t bytes[7 * BLOCK];
    for (size_t row = 0; row + BLOCK <= rows; row += BLOCK) {
        for (size_t i = 0; i < (size_t)size * BLOCK; i++)
            bytes[i] = (uint8_t)words[row * (size_t)size + i];
        mix_block(bytes, size, table, out + row);
    }
}

/* Dependent look-ups in ever larger parts of a table of 2^20 items, a block at a time. */
void chase(const uint8_t *bytes, size_t rows, int size, const uint32_t *table, uint16_t *out)
{
    for (size_t row = 0; row + BLOCK <= rows; row += BLOCK) {
        uint32_t cells[BLOCK] = {0};
        volatile uint32_t *cell = cells;
        for (int step = 0; step < size; step++) {
            const uint32_t mask = step < 5 ? (1u << (4 * step + 2)) - 1 : (1u << 20) - 1;
            const uint8_t *next = bytes + row * (size_t)size + (size_t)step * BLOCK;
            for (size_t i = 0; i < BLOCK; i++)
                cells[i] = ((cells[i] + next[i]) * 2654435761u >> 7) & mask;
#pragma GCC unroll 8
            for (size_t i = 0; i < BLOCK; i++)
                cell[i] = table[cell[i]];
        }
        for (size_t i = 0; i < BLOCK; i++)
            out[row + i] = (uint16_t)cells[i];
    }
}

/* Independent sums and no memory: this scales only on cores that share no execution units. */
uint64_t spin(size_t steps)
{
    uint64_t a = 1, b = 2, c = 3, d = 4;
    for (size_t i = 0; i < steps; i++) {
        a += b ^ i;
        b += c ^ i;
        c += d ^ i;
        d += a >> 3;
    }
    return a + b + c + d;
}

/* Draw nine of 52 items at random, and look their sums up, one trial at a time. */
uint64_t draw(size_t trials, const uint16_t *table)
{
    uint32_t items[52];
    uint64_t state = 1, ahead = 0;
    for (uint32_t i = 0; i < 52; i++)
        items[i] = i * 2654435761u;
    while (trials--) {
        uint32_t sums[2] = {0, 0};
        for (uint64_t i = 0; i < 9; i++) {
            state = state * 6364136223846793005u + 1442695040888963407u;
            uint32_t *picked = &items[i + ((state >> 32) * (52 - i) >> 32)], item = *picked;
            *picked = items[i];
            sums[i & 1] += items[i] = item;
        }
        ahead += table[table[sums[0] >> 17] >> 1] > table[table[sums[1] >> 17] >> 1];
    }
    return ahead;
}
