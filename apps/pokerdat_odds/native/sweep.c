/* Weigh every hand on a board against all the others at once.
 *
 * The board's distinct scores are its *levels*. The weight under each level is summed in all, and
 * by card, so that the hands which share a card with a given one can be subtracted.
 */
#include "boards.h"

#include <stdlib.h>
#include <string.h>

/* A row of sums has one for each card, one for all hands, and a spare that makes whole vectors. */
enum { ALL = CARDS, WIDTH = CARDS + 2 };

typedef struct {
    double under[COMBOS + 2][WIDTH]; /* by level */
    uint8_t seen[BLOCKED + 1]; /* by score; all 0 between boards */
    uint16_t levels[BLOCKED + 1]; /* by score */
} sweep_scratch;

/* Number the levels from the lowest. Return how many there are, or -1 for a negative score. */
PD_INLINE int number_levels(sweep_scratch *s, const int16_t *row, size_t hands)
{
    int16_t highest = 0, lowest = BLOCKED;
    for (size_t hand = 0; hand < hands; hand++) {
        const int16_t score = row[hand] == BLOCKED ? 0 : row[hand];
        highest = score > highest ? score : highest;
        lowest = row[hand] < lowest ? row[hand] : lowest;
    }
    if (lowest < 0)
        return -1;
    for (size_t hand = 0; hand < hands; hand++)
        s->seen[row[hand]] = 1;
    s->seen[BLOCKED] = 0;

    /* Few scores are seen, so read and clear eight marks at a time. */
    uint16_t count = 0;
    for (int base = lowest & ~7; base <= highest; base += 8) {
        uint64_t marks;
        memcpy(&marks, s->seen + base, sizeof marks);
        memset(s->seen + base, 0, sizeof marks);
        for (; marks; marks &= marks - 1)
            s->levels[base + pd_lowest(marks) / 8] = count++;
    }
    /* Blocked hands go to a level past the last, which no sum includes. */
    s->levels[BLOCKED] = count;
    return count;
}

/* Afterwards under[level] sums the hands of all lower levels, and so under[count] sums them all. */
PD_INLINE void sum_levels(sweep_scratch *s, int count, const int16_t *row, size_t hands,
                          const uint8_t *combos, const double *weights)
{
    memset(s->under, 0, (size_t)(count + 2) * sizeof s->under[0]);
    for (size_t hand = 0; hand < hands; hand++) {
        double *above = s->under[s->levels[row[hand]] + 1];
        const double weight = weights[hand];
        above[combos[2 * hand]] += weight;
        above[combos[2 * hand + 1]] += weight;
        above[ALL] += weight;
    }
    for (int level = 1; level < count; level++)
        for (int card = 0; card < WIDTH; card++)
            s->under[level + 1][card] += s->under[level][card];
}

/* The weight of the hands that hold neither card. A hand that holds both is subtracted twice. */
PD_INLINE double without(const double *sums, size_t one, size_t other)
{
    return sums[ALL] - sums[one] - sums[other];
}

/* `is_by_board` says which pair of sums there is, and is an argument so that it can be a constant. */
PD_INLINE void weigh_hands(const sweep_scratch *s, const int16_t *row, size_t hands,
                           const uint8_t *combos, const double *weights, sweep_sums sums,
                           int is_by_board)
{
    const double *all = s->under[s->levels[BLOCKED]];
    for (size_t hand = 0; hand < hands; hand++) {
        if (row[hand] == BLOCKED)
            continue;
        const size_t one = combos[2 * hand], other = combos[2 * hand + 1];
        const double (*below)[WIDTH] = &s->under[s->levels[row[hand]]];
        const double beaten = without(below[0], one, other);
        const double not_lost = without(below[1], one, other) + weights[hand];
        if (is_by_board) {
            sums.met[hand] = without(all, one, other) + weights[hand];
            sums.points[hand] = beaten + not_lost;
        } else {
            sums.wins[hand] += beaten;
            sums.ties[hand] += not_lost - beaten;
        }
    }
}

sweep_ending sweep_boards(score_rows rows, const uint8_t *combos, const double *weights,
                          sweep_sums sums)
{
    sweep_scratch *s = malloc(sizeof *s);
    if (!s)
        return NO_MEMORY_TO_SWEEP;
    memset(s->seen, 0, sizeof s->seen);

    for (size_t b = 0; b < rows.boards; b++) {
        const int16_t *row = rows.scores + b * rows.hands;
        const int count = number_levels(s, row, rows.hands);
        if (count < 0) {
            free(s);
            return NEGATIVE_SCORE;
        }
        sum_levels(s, count, row, rows.hands, combos, weights);
        if (sums.points) {
            weigh_hands(s, row, rows.hands, combos, weights, sums, 1);
            sums.points += rows.hands;
            sums.met += rows.hands;
        } else {
            weigh_hands(s, row, rows.hands, combos, weights, sums, 0);
        }
    }
    free(s);
    return SWEPT;
}
