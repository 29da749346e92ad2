/* Share out the whole chips of a showdown. games/payouts.py states the rules, in plain Python. */
#ifndef ODDS_PAYOUTS_H
#define ODDS_PAYOUTS_H

#include "compiler.h"

/* The sum over every seat then fits an int64_t. */
#define MAX_CHIPS INT64_C(100000000000000000)

/* A bit for each seat among `eligible` with the best score, if that is at least `least`. */
static inline uint64_t best_seats(const uint16_t *scores, uint64_t eligible, int least)
{
    uint64_t found = 0;
    for (int best = least; eligible; eligible &= eligible - 1) {
        const int seat = pd_lowest(eligible);
        found = (scores[seat] > best ? 0 : found) | (uint64_t)(scores[seat] >= best) << seat;
        best = scores[seat] > best ? scores[seat] : best;
    }
    return found;
}

/* The odd chips go one each to the earliest winners. */
static inline void share_chips(int64_t chips, uint64_t winners, int64_t *paid)
{
    const int count = pd_count_bits(winners);
    const int64_t each = chips / count;
    for (int64_t odd = chips - each * count; winners; winners &= winners - 1)
        paid[pd_lowest(winners)] += each + (odd-- > 0);
}

PD_INLINE int64_t chips_up_to(int64_t level, int seats, const int64_t *committed)
{
    int64_t chips = 0;
    PD_UNROLLED for (int seat = 0; seat < seats; seat++)
        chips += committed[seat] < level ? committed[seat] : level;
    return chips;
}

/* Share out the next pot above `level` among the live seats, and return that pot's level. */
static int64_t share_pot(int seats, uint64_t live, const uint16_t *highs, const uint16_t *lows,
                         const int64_t *committed, int64_t level, int64_t *paid)
{
    int64_t next = MAX_CHIPS;
    for (int seat = 0; seat < seats; seat++) {
        live &= ~((uint64_t)(committed[seat] <= level) << seat);
        next = live >> seat & 1 && committed[seat] < next ? committed[seat] : next;
    }
    const int64_t pot = chips_up_to(next, seats, committed) - chips_up_to(level, seats, committed);
    const uint64_t low = lows ? best_seats(lows, live, 1) : 0;
    share_chips(low ? pot - pot / 2 : pot, best_seats(highs, live, 0), paid);
    if (low)
        share_chips(pot / 2, low, paid);
    return next;
}

/* `live` has a bit for each seat that has not folded, of at most 64. `lows` may be NULL. */
PD_INLINE void pay_out(int seats, uint64_t live, const uint16_t *highs, const uint16_t *lows,
                       const int64_t *committed, int64_t *paid)
{
    /* A key has the score and then the seat, so its maximum names a best hand with no branch. */
    int32_t keys[64];
    int64_t most = 0;
    PD_UNROLLED for (int seat = 0; seat < seats; seat++) {
        const int64_t is_live = -(int64_t)(live >> seat & 1);
        keys[seat] = ((highs[seat] + 1) << 6 | seat) & (int32_t)is_live;
        most = (committed[seat] & is_live) > most ? committed[seat] & is_live : most;
    }
    PD_UNROLLED for (int seat = 0; seat < seats; seat++)
        paid[seat] = committed[seat] - (committed[seat] < most ? committed[seat] : most);

    for (int64_t level = 0, below = 0; level < most;) {
        int32_t last = 0, first = 0;
        PD_UNROLLED for (int seat = 0; seat < seats; seat++) {
            const int32_t key = keys[seat] & -(int32_t)(committed[seat] > level);
            last = key > last ? key : last;
            first = (key ^ 63) > first ? key ^ 63 : first;
        }
        /* A sole winner takes every pot up to their own amount, so those need not be cut apart. */
        const int is_sole = !lows && (first ^ 63) == last;
        level = is_sole ? committed[last & 63] : share_pot(seats, live, highs, lows, committed, level, paid);
        const int64_t so_far = chips_up_to(level, seats, committed);
        paid[last & 63] += is_sole ? so_far - below : 0;
        below = so_far;
    }
}

#endif
