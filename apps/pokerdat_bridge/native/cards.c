/* Give a seat its cards. Every draw is exactly uniform, given uniform random bits. */
#include "dealer.h"

#include <string.h>

/* A set in which each bit is 1 with a chance of so many eighths. Each binary digit of the chance,
 * from the lowest, halves it with an AND of fresh bits, or halves it and adds 1/2 with an OR. */
PD_INLINE uint64_t toss_coins(uint64_t *random, int eighths)
{
    uint64_t heads = 0;
    for (int digit = 0; digit < 3; digit++) {
        const uint64_t bits = random_bits(random);
        const uint64_t is_one = 0 - (uint64_t)(eighths >> digit & 1);
        heads = (heads & bits) | ((heads | bits) & is_one);
    }
    return heads;
}

/* Take `count` random cards out of a pool that has them, and return what is left. Each try names
 * one of the 2^width bits, and does nothing if that card is not in the pool. */
PD_INLINE uint64_t take_out(uint64_t *random, uint64_t pool, int count, int width)
{
    const int tries = 64 / width;
    while (count) {
        uint64_t bits = random_bits(random);
#ifdef __GNUC__
#pragma GCC unroll 16
#endif
        for (int tried = 0; tried < tries; tried++) {
            const uint64_t card = pool & UINT64_C(1) << (bits & ((1u << width) - 1));
            bits >>= width;
            pool ^= card;
            count -= card != 0;
            if (!count)
                break;
        }
    }
    return pool;
}

/* Choose so many cards of a set that lies within 2^width bits.
 *
 * Toss a coin for each card, and then add or drop random ones until the number is right. No step
 * tells one card from another, so every choice is as likely. */
PD_INLINE uint64_t choose(table *t, uint64_t set, int wanted, int width)
{
    const int size = count_cards(set);
    if (wanted < 0 || wanted >= size) {
        t->has_misfit |= wanted != size;
        return set;
    }
    const int eighths = (15 * wanted + size) / (2 * size + 1); /* about the share wanted, under 8 */
    const uint64_t chosen = toss_coins(t->random, eighths) & set;

    const int extra = count_cards(chosen) - wanted;
    const uint64_t pool = extra > 0 ? chosen : set ^ chosen;
    const uint64_t changed = pool ^ take_out(t->random, pool, extra > 0 ? extra : -extra, width);
    return chosen ^ changed;
}

/* Draw one of a group's items in proportion to its weight: the first whose running total is above
 * the drawn number. That one is always among the `count` from `first` on. */
PD_INLINE item draw_item(const plan *p, uint64_t *random, int32_t group)
{
    size_t first = (size_t)p->starts[group];
    size_t count = (size_t)p->starts[group + 1] - first;
    const uint64_t drawn = random_below(random, p->totals[first + count - 1]);
    for (; count > 1; count -= count / 2)
        first += p->totals[first + count / 2 - 1] <= drawn ? count / 2 : 0;
    return p->items[first];
}

/* The same for the first seat's shape. */
PD_INLINE item draw_first_shape(const plan *p, uint64_t *random)
{
    size_t first = 0, count = p->first_count;
    const wide drawn = random_below_wide(random, p->first_totals[count - 1], p->last_fair_draw);
    for (; count > 1; count -= count / 2)
        first += wide_is_less(drawn, p->first_totals[first + count / 2 - 1]) ? 0 : count / 2;
    return p->first_items[first];
}

PD_INLINE uint64_t draw_holding(const plan *p, uint64_t *random, int32_t class_number)
{
    const int32_t start = p->class_starts[class_number];
    const int32_t size = p->class_starts[class_number + 1] - start;
    return p->holdings[(size_t)start + (size_t)random_below(random, (uint64_t)size)];
}

/* The majors or the minors, in two lanes. */
PD_INLINE uint64_t draw_half(const plan *p, uint64_t *random, int32_t group)
{
    const item classes = draw_item(p, random, group);
    const uint64_t higher_suit = draw_holding(p, random, classes.first);
    const uint64_t lower_suit = draw_holding(p, random, classes.second);
    return higher_suit | lower_suit << 16;
}

PD_INLINE void give(table *t, int seat, uint64_t cards)
{
    t->hands[seat] |= cards;
    t->undealt &= ~cards;
    t->dealt |= 1u << seat;
}

/* Deal the first seat, and draw the next seats' shapes, as far as the plan goes. */
void start_deal(table *t)
{
    const plan *p = t->plan;
    memcpy(t->hands, p->held, sizeof t->hands);
    t->undealt = ALL_CARDS ^ p->held[0] ^ p->held[1] ^ p->held[2] ^ p->held[3];
    t->dealt = 0;
    if (!p->shaped)
        return;

    const item first_shape = draw_first_shape(p, t->random);
    const item cell = draw_item(p, t->random, first_shape.first);
    const uint64_t majors = draw_half(p, t->random, cell.first);
    const uint64_t minors = draw_half(p, t->random, cell.second);
    give(t, p->order[0], majors | minors << 32);
    if (p->shaped == 1)
        return;

    const item second_shape = draw_item(p, t->random, first_shape.second);
    t->lengths[1] = p->shapes + 4 * second_shape.first;
    if (p->shaped == 2)
        return;

    const item third_shape = draw_item(p, t->random, second_shape.second);
    t->lengths[2] = p->shapes + 4 * third_shape.first;
}

PD_INLINE void deal_to_shape(table *t, int seat, const uint8_t *lengths)
{
    uint64_t cards = 0;
    for (int suit = 0; suit < 4; suit++) {
        const int wanted = lengths[suit] - count_cards(holding(t->hands[seat], suit));
        cards |= choose(t, holding(t->undealt, suit), wanted, 4) << 16 * suit;
    }
    give(t, seat, cards);
}

void deal_seat(table *t, int seat)
{
    const int is_last = (t->dealt | 1u << seat) == ALL_SEATS;
    if (is_last) {
        give(t, seat, t->undealt);
        return;
    }
    /* Seats with a drawn shape go first, or their suits could run short. */
    for (int place = 1; place < t->plan->shaped; place++) {
        const int next = t->plan->order[place];
        if (!(t->dealt >> next & 1))
            deal_to_shape(t, next, t->lengths[place]);
        if (next == seat)
            return;
    }
    give(t, seat, choose(t, t->undealt, 13 - count_cards(t->hands[seat]), 6));
}
