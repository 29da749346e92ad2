/* Deal bridge hands and evaluate a script's expressions. Python has built and checked every array.
 *
 * A hand is four 16-bit lanes of ranks: spades, hearts, diamonds and clubs, from the lowest bits.
 */
#ifndef BRIDGE_DEALER_H
#define BRIDGE_DEALER_H

#include "pokerdat.h"

enum { SHAPES = 560, HOLDINGS = 1 << 13, IMP_STEPS = 24 };

#define ALL_CARDS UINT64_C(0x1FFF1FFF1FFF1FFF)

/* In the order of `Op` in language/expressions.py. */
enum { NUMBER, COUNT, SHAPE, TRICKS, NOT, AND, OR, CHOICE, LESS, AT_MOST, EQUAL, UNEQUAL,
       ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, RANDOM, IMPS, SCORE };

/* The first arguments are other nodes, and the rest are the operation's own numbers. */
typedef struct {
    int32_t op, is_shared, arguments[5];
} node;

typedef struct {
    const node *nodes;
    size_t node_count;
    const int16_t *counts; /* HOLDINGS values for each function; the first is the length */
    const uint8_t *shape_sets; /* SHAPES flags for each */
    const int16_t *shape_numbers; /* by the first three lengths, in base 14 */
    const int32_t *imp_steps;
    /* Return the tricks, or -1 after a failure. */
    int (*tricks)(void *solver, const uint64_t *hands, int declarer, int strain);
    void *solver;
} program;

/* planning/plan.py explains these. */
typedef struct {
    const uint64_t *held;
    const int32_t *order;
    int shaped;
    const uint64_t *first_totals; /* running, as a low and a high word each */
    const int32_t *first_groups;
    size_t first_count;
    const int32_t *starts, *items;
    const uint64_t *totals;
    const int32_t *class_starts;
    const uint16_t *holdings;
    const uint8_t *shapes;
} plan;

/* What lasts from one call to the next. */
typedef struct {
    uint64_t random[4], shuffled[4], swaps_done, unofficial_imps;
} progress;

typedef struct {
    const plan *plan;
    uint64_t random[4], hands[4], free;
    unsigned dealt; /* a bit for each seat */
    const uint8_t *lengths[4]; /* by place in the order, for the seats whose shape is drawn */
} table;

/* xoshiro256++, by Blackman and Vigna. */
PD_INLINE uint64_t random_bits(uint64_t *s)
{
    const uint64_t sum = s[0] + s[3], bits = (sum << 23 | sum >> 41) + s[0], shifted = s[1] << 17;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = s[3] << 45 | s[3] >> 19;
    return bits;
}

typedef unsigned __int128 wide;

/* Just as likely to be any number under the limit, by Lemire's method. */
PD_INLINE uint64_t random_below(uint64_t *s, uint64_t limit)
{
    wide product;
    do
        product = (wide)random_bits(s) * limit;
    while ((uint64_t)product < limit && (uint64_t)product < -limit % limit);
    return (uint64_t)(product >> 64);
}

/* cards.c */
void start_deal(table *t);
void deal_seat(table *t, int seat);

/* evaluate.c. `fault` is 0, or one more than the node that failed, or -1 if memory ran out. */
typedef struct {
    int64_t done, attempts, fault;
} outcome;
outcome find_deals(const program *p, int root, const plan *how, int swaps, progress *state,
                   uint64_t *out, int64_t wanted, int64_t attempts);
outcome evaluate_deals(const program *p, int root, progress *state, const uint64_t *deals,
                       int64_t count, int32_t *out);

#endif
