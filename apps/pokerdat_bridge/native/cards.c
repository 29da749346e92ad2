/* Give a seat its cards. Every draw is exactly uniform, given uniform random bits. */
#include <string.h>

#include "dealer.h"

PD_INLINE int count_cards(uint64_t set)
{
    set -= set >> 1 & UINT64_C(0x5555555555555555);
    set = (set & UINT64_C(0x3333333333333333)) + (set >> 2 & UINT64_C(0x3333333333333333));
    return (int)(((set + (set >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F)) * UINT64_C(0x0101010101010101) >> 56);
}

/* Choose so many cards of a set that lies within 2^width bits.
 *
 * Toss a coin for each card, and then add or drop random ones until the number is right. No step
 * tells one card from another, so every choice is as likely. */
PD_INLINE uint64_t choose(uint64_t *random, uint64_t set, int wanted, int width)
{
    const int size = count_cards(set);
    if (wanted == size)
        return set;
    uint64_t chosen = 0;
    const int eighths = (15 * wanted + size) / (2 * size + 1); /* about the share wanted, under 8 */
    for (int digit = 0; digit < 3; digit++) {
        const uint64_t bits = random_bits(random), is_one = -(uint64_t)(eighths >> digit & 1);
        chosen = (chosen & bits) | ((chosen | bits) & is_one);
    }
    chosen &= set;

    const int tries = 64 / width, extra = count_cards(chosen) - wanted;
    const uint64_t pool = extra > 0 ? chosen : set ^ chosen;
    uint64_t untouched = pool;
    for (int left = extra > 0 ? extra : -extra; left;) {
        uint64_t bits = random_bits(random);
#pragma GCC unroll 16
        for (int try = 0; try < tries; try++, bits >>= width) {
            const uint64_t card = untouched & UINT64_C(1) << (bits & ((1u << width) - 1));
            untouched ^= card;
            if (!(left -= card != 0))
                break;
        }
    }
    return chosen ^ pool ^ untouched;
}

/* Draw one of a group's items in proportion to its weight. */
PD_INLINE const int32_t *draw_item(const plan *p, uint64_t *random, int32_t group)
{
    size_t first = (size_t)p->starts[group], count = (size_t)p->starts[group + 1] - first;
    const uint64_t drawn = random_below(random, p->totals[first + count - 1]);
    for (; count > 1; count -= count / 2)
        first += p->totals[first + count / 2 - 1] <= drawn ? count / 2 : 0;
    return p->items + 2 * first;
}

PD_INLINE wide first_total(const plan *p, size_t index)
{
    return (wide)p->first_totals[2 * index + 1] << 64 | p->first_totals[2 * index];
}

/* The same for the first seat's shape, whose weights count whole deals and need 96 bits. */
static const int32_t *draw_first_shape(const plan *p, uint64_t *random)
{
    size_t first = 0, count = p->first_count;
    const wide total = first_total(p, count - 1), last_fair = -(-total % total) - 1;
    wide drawn;
    do {
        drawn = (wide)random_bits(random) << 64;
        drawn |= random_bits(random);
    } while (drawn > last_fair);
    drawn %= total;
    for (; count > 1; count -= count / 2)
        first += first_total(p, first + count / 2 - 1) <= drawn ? count / 2 : 0;
    return p->first_groups + 2 * first;
}

void start_deal(table *t)
{
    const plan *p = t->plan;
    memcpy(t->hands, p->held, sizeof t->hands);
    t->free = ALL_CARDS ^ p->held[0] ^ p->held[1] ^ p->held[2] ^ p->held[3];
    t->dealt = 0;
    if (!p->shaped)
        return;

    const int32_t *groups = draw_first_shape(p, t->random);
    const int32_t *halves = draw_item(p, t->random, groups[0]);
    uint64_t hand = 0;
    for (int half = 0; half < 2; half++) {
        const int32_t *classes = draw_item(p, t->random, halves[half]);
        for (int i = 0; i < 2; i++) {
            const int32_t *start = p->class_starts + classes[i];
            const uint64_t place = random_below(t->random, (uint64_t)(start[1] - start[0]));
            hand |= (uint64_t)p->holdings[(uint64_t)start[0] + place] << 16 * (2 * half + i);
        }
    }
    t->hands[p->order[0]] = hand;
    t->free &= ~hand;
    t->dealt = 1u << p->order[0];

    if (p->shaped > 1) {
        const int32_t *second = draw_item(p, t->random, groups[1]);
        t->lengths[1] = p->shapes + 4 * second[0];
        if (p->shaped > 2)
            t->lengths[2] = p->shapes + 4 * draw_item(p, t->random, second[1])[0];
    }
}

static void give(table *t, int seat, uint64_t cards)
{
    t->hands[seat] |= cards;
    t->free ^= cards;
    t->dealt |= 1u << seat;
}

void deal_seat(table *t, int seat)
{
    uint64_t *random = t->random;
    if ((t->dealt | 1u << seat) == 15) {
        give(t, seat, t->free);
        return;
    }
    /* Seats with a drawn shape go first, or their suits could run short. */
    for (int place = 1; place < t->plan->shaped && !(t->dealt >> seat & 1); place++) {
        const int next = t->plan->order[place];
        if (t->dealt >> next & 1)
            continue;
        uint64_t cards = 0;
        for (int suit = 0; suit < 4; suit++) {
            const int held = count_cards(t->hands[next] >> 16 * suit & 0x1FFF);
            const uint64_t left = t->free >> 16 * suit & 0x1FFF;
            cards |= choose(random, left, t->lengths[place][suit] - held, 4) << 16 * suit;
        }
        give(t, next, cards);
    }
    if (!(t->dealt >> seat & 1))
        give(t, seat, choose(random, t->free, 13 - count_cards(t->hands[seat]), 6));
}
