/* Evaluate expressions, dealing a seat only when one looks at it. */
#include <stdlib.h>
#include <string.h>

#include "dealer.h"

typedef struct {
    int64_t deal, value;
} memo;

typedef struct {
    table t;
    program p;
    memo *memos; /* of the nodes that several others use */
    int64_t deal, fault, unofficial_imps;
} context;

static int64_t work_out(context *c, const node *n);

PD_INLINE uint64_t hand_of(context *c, int seat)
{
    if (!(c->t.dealt >> seat & 1))
        deal_seat(&c->t, seat);
    return c->t.hands[seat];
}

PD_INLINE int64_t count(context *c, const int32_t *a)
{
    const uint64_t hand = hand_of(c, a[0]);
    const int16_t *values = c->p.counts + (size_t)a[1] * HOLDINGS;
    if (a[2] >= 0)
        return values[hand >> 16 * a[2] & 0x1FFF];
    return values[hand & 0x1FFF] + values[hand >> 16 & 0x1FFF] + values[hand >> 32 & 0x1FFF] +
           values[hand >> 48 & 0x1FFF];
}

PD_INLINE int64_t value_of(context *c, int32_t index)
{
    const node *n = &c->p.nodes[index];
    if (n->op == NUMBER)
        return n->arguments[0];
    if (n->op == COUNT)
        return count(c, n->arguments);
    if (!n->is_shared)
        return work_out(c, n);
    memo *m = &c->memos[index];
    if (m->deal != c->deal)
        *m = (memo){c->deal, work_out(c, n)};
    return m->value;
}

static int64_t fail(context *c, const node *n)
{
    if (!c->fault)
        c->fault = n - c->p.nodes + 1;
    return 0;
}

static int64_t apply(context *c, const node *n, int64_t x)
{
    const int32_t *a = n->arguments;
    if (n->op == SCORE) /* the tricks needed; each one down; the contract; each one over */
        return x < a[1] ? (x - a[1]) * a[2] : a[3] + (x - a[1]) * a[4];
    int64_t size = 0;
    if (n->op == RANDOM && x)
        size = (int64_t)random_below(c->t.random, (uint64_t)llabs(x));
    while (n->op == IMPS && size < IMP_STEPS && llabs(x) > c->p.imp_steps[size])
        size++;
    if (n->op == IMPS && ((size == 10 && llabs(x) <= 420) || (size == 16 && llabs(x) <= 1290)))
        c->unofficial_imps = 1;
    return x < 0 ? -size : size;
}

static int64_t work_out(context *c, const node *n)
{
    const int32_t *a = n->arguments;
    if (n->op == SHAPE) {
        const uint64_t hand = hand_of(c, a[0]);
        const int16_t *length = c->p.counts;
        const int lengths =
            196 * length[hand & 0x1FFF] + 14 * length[hand >> 16 & 0x1FFF] + length[hand >> 32 & 0x1FFF];
        return c->p.shape_sets[a[1] * SHAPES + c->p.shape_numbers[lengths]];
    }
    if (n->op == TRICKS) {
        for (int seat = 0; seat < 4; seat++)
            hand_of(c, seat);
        const int tricks = c->fault ? 0 : c->p.tricks(c->p.solver, c->t.hands, a[0], a[1]);
        return tricks < 0 ? fail(c, n) : tricks;
    }

    const int64_t x = value_of(c, a[0]);
    int64_t result;
    if (n->op == NOT)
        return !x;
    if (n->op == AND || n->op == OR)
        return !x == (n->op == AND) ? !!x : !!value_of(c, a[1]);
    if (n->op == CHOICE)
        return value_of(c, a[x ? 1 : 2]);
    if (n->op >= RANDOM) {
        result = apply(c, n, x);
    } else {
        const int64_t y = value_of(c, a[1]);
        switch (n->op) {
        case LESS: return x < y;
        case AT_MOST: return x <= y;
        case EQUAL: return x == y;
        case UNEQUAL: return x != y;
        case ADD: result = x + y; break;
        case SUBTRACT: result = x - y; break;
        case MULTIPLY: result = x * y; break;
        default:
            if (!y)
                return fail(c, n);
            result = n->op == DIVIDE ? x / y : x % y;
        }
    }
    return llabs(result) > INT32_MAX ? fail(c, n) : result;
}

static int open_context(context *c, const program *p, const plan *how, const progress *state)
{
    *c = (context){.t.plan = how, .p = *p, .memos = calloc(p->node_count, sizeof(memo))};
    memcpy(c->t.random, state->random, sizeof state->random);
    return c->memos != NULL;
}

static outcome close_context(context *c, progress *state, int64_t done)
{
    memcpy(state->random, c->t.random, sizeof state->random);
    state->unofficial_imps |= (uint64_t)c->unofficial_imps;
    free(c->memos);
    return (outcome){done, c->deal, c->fault};
}

/* Each shuffle serves several deals, with East, South and West changing hands. */
static void swap_or_shuffle(context *c, progress *state, int swaps)
{
    static const uint8_t sources[6][4] = {{0, 1, 2, 3}, {0, 3, 2, 1}, {0, 3, 1, 2},
                                          {0, 1, 3, 2}, {0, 2, 3, 1}, {0, 2, 1, 3}};
    const uint64_t turn = state->swaps_done++ % (uint64_t)swaps;
    if (!turn) {
        start_deal(&c->t);
        for (int seat = 0; seat < 4; seat++)
            state->shuffled[seat] = hand_of(c, seat);
    }
    for (int seat = 0; seat < 4; seat++)
        c->t.hands[seat] = state->shuffled[sources[turn][seat]];
    c->t.dealt = 15;
}

outcome find_deals(const program *p, int root, const plan *how, int swaps, progress *state,
                   uint64_t *out, int64_t wanted, int64_t attempts)
{
    context c;
    if (!open_context(&c, p, how, state))
        return (outcome){.fault = -1};
    int64_t found = 0;
    while (found < wanted && c.deal < attempts && !c.fault) {
        c.deal++;
        if (swaps)
            swap_or_shuffle(&c, state, swaps);
        else
            start_deal(&c.t);
        if (value_of(&c, root) && !c.fault) {
            for (int seat = 0; seat < 4; seat++)
                *out++ = hand_of(&c, seat);
            found++;
        }
    }
    return close_context(&c, state, found);
}

outcome evaluate_deals(const program *p, int root, progress *state, const uint64_t *deals,
                       int64_t count, int32_t *out)
{
    context c;
    if (!open_context(&c, p, NULL, state))
        return (outcome){.fault = -1};
    c.t.dealt = 15;
    while (c.deal < count && !c.fault) {
        memcpy(c.t.hands, deals + 4 * c.deal++, sizeof c.t.hands);
        *out++ = (int32_t)value_of(&c, root);
    }
    return close_context(&c, state, c.deal);
}
