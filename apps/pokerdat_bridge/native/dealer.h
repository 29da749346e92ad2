/* Deal bridge hands and evaluate a script's expressions. None of it needs the GIL.
 *
 * A hand is four 16-bit lanes of ranks: spades, hearts, diamonds and clubs, from the lowest bits.
 * A program and a plan never change, and the read_*.c files have bounded every index in them.
 */
#ifndef BRIDGE_DEALER_H
#define BRIDGE_DEALER_H

#include "random.h"

enum { SHAPES = 560, HOLDINGS = 1 << 13, IMP_STEPS = 24, MAX_SWAPS = 6 };
enum { ALL_SEATS = 15 }; /* with a bit for each */

#define ALL_CARDS UINT64_C(0x1FFF1FFF1FFF1FFF)

PD_INLINE size_t holding(uint64_t hand, int suit)
{
    return (size_t)(hand >> 16 * suit & 0x1FFF);
}

PD_INLINE int count_cards(uint64_t set)
{
    /* Count in pairs of bits, then in fours and in bytes. The product adds the bytes up. */
    set -= set >> 1 & UINT64_C(0x5555555555555555);
    set = (set & UINT64_C(0x3333333333333333)) + (set >> 2 & UINT64_C(0x3333333333333333));
    set = (set + (set >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    return (int)(set * UINT64_C(0x0101010101010101) >> 56);
}

/* In the order of `Op` in language/expressions.py. */
enum { NUMBER, COUNT, SHAPE, TRICKS, NOT, AND, OR, CHOICE, LESS, AT_MOST, EQUAL, UNEQUAL,
       ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, RANDOM, IMPS, SCORE, PAR, OPERATIONS };

enum { ALL_SUITS = -1 };

typedef struct {
    int32_t op;
    int32_t is_shared; /* It has several users, and one value for each deal. */
    union {
        int32_t operands[3]; /* earlier nodes */
        int32_t number;
        struct {
            int32_t seat, function, suit;
        } count;
        struct {
            int32_t seat, set;
        } shape;
        struct {
            int32_t declarer, strain;
        } tricks;
        struct {
            int32_t dealer, vulnerable;
        } par;
        struct {
            int32_t operand, needed, each_down, contract, each_over;
            int32_t more_from_second, more_from_fourth; /* for each doubled undertrick */
        } score;
    };
} node;

typedef struct {
    const node *nodes;
    size_t node_count;
    const int16_t *counts; /* HOLDINGS values for each function; the first is the length */
    const uint8_t *shape_sets; /* SHAPES flags for each */
    const int16_t *shape_numbers; /* by the first three lengths, in base 14 */
    const int32_t *imp_steps;
} program;

/* planning/draws.py explains the groups, and what the two numbers of an item mean. */
typedef struct {
    int32_t first, second;
} item;

/* Two seats that are drawn together. planning/pair_draws.py explains each array. */
enum { LENGTH_PAIRS = 14 * 14, MAX_OPTIONS = 1024 };
enum { MAJORS, MINORS };

typedef struct {
    int32_t rows[2]; /* in the majors and in the minors */
    int32_t lengths[4]; /* by suit: 14 * the first seat's length + the second's */
} pair_shape;

typedef struct {
    int32_t honours[2]; /* by seat */
    int32_t points;
} layout;

typedef struct {
    const uint64_t *ways; /* by row and column */
    const int32_t *points; /* by column */
    size_t columns; /* from 1 to MAX_OPTIONS */
} half;

typedef struct {
    const pair_shape *shapes; /* NULL in a plan of the other kind */
    half halves[2];
    const uint64_t *completions; /* by row of the minors and column of the majors */
    const uint8_t *passes; /* by points */

    const layout *layouts; /* in order of points */
    size_t layout_count; /* from 1 to MAX_OPTIONS */
    const uint32_t *layout_ways; /* by suit, lengths and layout */
    const uint32_t *suit_ways; /* by suit, lengths and points */
    size_t suit_points;

    uint64_t spots; /* the cards that have no points */
    int has_shapes; /* If not, the lengths count only honours. */
} pair_plan;

typedef struct {
    uint64_t held[4];
    int32_t order[4];
    int shaped; /* how many seats, in that order, have their shape drawn */

    /* The first seat's shapes, or the pair's; none in plain dealing. Their weights need 96 bits. */
    const item *first_items;
    const wide *first_totals;
    size_t first_count;
    wide last_fair_draw;

    /* The other groups, side by side. Each has running totals of its own. */
    const int32_t *starts;
    const item *items;
    const uint64_t *totals;

    const int32_t *class_starts;
    const uint16_t *holdings;
    const uint8_t *shapes; /* four lengths each */

    pair_plan pair;
} plan;

/* One deal, as far as it has come. */
typedef struct {
    const plan *plan;
    uint64_t random[4], hands[4], undealt;
    unsigned dealt; /* a bit for each seat */
    const uint8_t *lengths[4]; /* by place in the order, for the seats whose shape is drawn */
    int has_misfit; /* The plan has asked for cards that were not there. */
} table;

/* cards.c */
void start_deal(table *t);
void deal_seat(table *t, int seat);

/* pair.c */
void deal_pair(table *t);

/* evaluate.c */
typedef struct {
    /* Give the value of a TRICKS or PAR node. Return 0 after a failure. */
    int (*ask)(void *solver, const node *n, const uint64_t *hands, int64_t *answer);
    void *solver;
} double_dummy;

/* What every run has. */
typedef struct {
    const program *program;
    int32_t root;
    double_dummy double_dummy;
    uint64_t *random; /* lasts from one call to the next */
} question;

typedef struct {
    const plan *plan;
    /* With `swaps`, so many deals come from each shuffle, and `turn` of them have been made. */
    int swaps, turn;
    uint64_t *shuffled; /* lasts from one call to the next */
    int64_t attempts;
} search;

typedef struct {
    int64_t done, attempts;
    int64_t solved; /* the questions put to the solver */
    int32_t failed_node; /* or NO_NODE */
    int has_misfit, lacks_memory;
} outcome;

enum { NO_NODE = -1 };

outcome find_deals(const question *q, search how, uint64_t *deals, int64_t wanted);
outcome evaluate_deals(const question *q, const uint64_t *deals, int64_t count, int32_t *values);

#endif
