/* Hold'em hands on many boards. A hand that shares a card with a board is BLOCKED there. */
#include <stdlib.h>
#include <string.h>

#include "loops.h"

void score_boards(const pd_tables *t, const uint8_t *combos, size_t hands, const uint8_t *boards,
                  size_t board_count, int board_size, int16_t *rows)
{
    const pd_size *s = &t->sizes[2 + board_size];
    pd_sum sums[COMBOS];
    /* The hands that hold each card, and those with one or two cards of each suit. */
    uint16_t holding[52][51], suited[4][2][COMBOS];
    size_t holding_count[52] = {0}, suited_count[4][2] = {{0}};
    for (size_t hand = 0; hand < hands; hand++) {
        const uint8_t *cards = combos + 2 * hand;
        const int is_suited = cards[0] % 4 == cards[1] % 4;
        sums[hand] = pd_sum_up(t, cards, 2);
        for (int i = 0; i < 2; i++) {
            const int suit = cards[i] % 4;
            holding[cards[i]][holding_count[cards[i]]++] = (uint16_t)hand;
            if (!(i && is_suited))
                suited[suit][is_suited][suited_count[suit][is_suited]++] = (uint16_t)hand;
        }
    }

    int16_t by_ranks[COMBOS];
    uint64_t last_ranks = 0;
    for (size_t b = 0; b < board_count; b++, boards += board_size, rows += hands) {
        const pd_sum board = pd_sum_up(t, boards, board_size);
        /* Neighbouring boards often differ only in suits. */
        const uint64_t ranks = board.key & UINT64_C(0x00FF00FF00FF00FF);
        for (size_t hand = 0; (!b || ranks != last_ranks) && hand < hands; hand++)
            by_ranks[hand] = (int16_t)pd_rank_score(s, board.key + sums[hand].key);
        last_ranks = ranks;
        memcpy(rows, by_ranks, hands * sizeof *rows);

        for (int suit = 0; suit < 4; suit++) {
            const int count = (int)(board.key >> (16 * suit + 11) & 31), shift = 16 * suit;
            for (size_t hand = 0; count == 5 && hand < hands; hand++)
                rows[hand] = (int16_t)s->flushes[board.set >> shift & 0x1FFF];
            for (int both = 0; both < 2; both++)
                for (size_t i = 0; count + both >= 4 && i < suited_count[suit][both]; i++) {
                    const size_t hand = suited[suit][both][i];
                    rows[hand] = (int16_t)s->flushes[(board.set | sums[hand].set) >> shift & 0x1FFF];
                }
        }
        for (int i = 0; i < board_size; i++)
            for (size_t j = 0; j < holding_count[boards[i]]; j++)
                rows[holding[boards[i]][j]] = BLOCKED;
    }
}

/* Add up, for each hero and villain, the boards that the hero wins and ties. */
void count_duels(const int16_t *restrict heroes, size_t hero_count,
                 const int16_t *restrict villains, size_t villain_count, size_t board_count,
                 uint16_t *restrict wins, uint16_t *restrict ties)
{
    enum { AT_ONCE = 4 }; /* boards for each pass over the counts */
    for (size_t first = 0; first < board_count; first += 64)
        for (size_t hero = 0; hero < hero_count; hero++)
            for (size_t b = first; b < first + 64 && b < board_count; b += AT_ONCE) {
                int16_t scores[AT_ONCE];
                const int16_t *rows[AT_ONCE];
                for (size_t i = 0; i < AT_ONCE; i++) {
                    const size_t board = b + i < board_count ? b + i : b;
                    const int16_t score = heroes[board * hero_count + hero];
                    scores[i] = board == b + i && score != BLOCKED ? score : -1;
                    rows[i] = villains + board * villain_count;
                }
                for (size_t v = 0; v < villain_count; v++) {
                    uint16_t won = 0, tied = 0;
                    for (size_t i = 0; i < AT_ONCE; i++) {
                        won = (uint16_t)(won + (scores[i] > rows[i][v]));
                        tied = (uint16_t)(tied + (scores[i] == rows[i][v]));
                    }
                    wins[hero * villain_count + v] += won;
                    ties[hero * villain_count + v] += tied;
                }
            }
}

/* On each board: the weight that one hand beats twice plus that it ties, and all that it meets. */
void weigh_boards(const int16_t *hero, const int16_t *rows, size_t hands, size_t board_count,
                  const double *weights, double *points, double *met)
{
    /* Within a run of equal weights, counting is enough. */
    uint16_t run_ends[COMBOS];
    for (size_t v = hands; v-- > 0;)
        run_ends[v] = v + 1 < hands && weights[v] == weights[v + 1] ? run_ends[v + 1]
                                                                    : (uint16_t)(v + 1);
    for (size_t b = 0; b < board_count; b++, rows += hands) {
        const int16_t score = hero[b];
        points[b] = met[b] = 0;
        for (size_t start = 0, end; start < hands; start = end) {
            end = run_ends[start];
            uint16_t beaten = 0, alive = 0;
            for (size_t v = start; v < end; v++) {
                beaten = (uint16_t)(beaten + (score > rows[v]) + (score >= rows[v]));
                alive = (uint16_t)(alive + (rows[v] != BLOCKED));
            }
            points[b] += weights[start] * beaten;
            met[b] += weights[start] * alive;
        }
    }
}

/* Weigh every hand against all the others at once. The hands under a score are summed by card, so
 * those that share a card with a hand can be subtracted.
 *
 * With `by_board`, write what weigh_boards does, for each board and hand. Otherwise add the weight
 * that each hand beats to `first`, and the weight that it ties to `second`. */
int sweep_boards(const int16_t *rows, size_t hands, size_t board_count, const uint8_t *combos,
                 const double *weights, int by_board, double *first, double *second)
{
    enum { ALL = 52, WIDTH = 54 };
    struct {
        double under[COMBOS + 2][WIDTH];
        uint8_t seen[BLOCKED + 1];
        uint16_t levels[BLOCKED + 1];
    } *s = malloc(sizeof *s);
    if (!s)
        return 0;
    memset(s->seen, 0, sizeof s->seen);

    for (size_t b = 0; b < board_count; b++, rows += hands) {
        int16_t highest = 0, lowest = BLOCKED;
        for (size_t hand = 0; hand < hands; hand++) {
            const int16_t score = rows[hand] == BLOCKED ? 0 : rows[hand];
            highest = score > highest ? score : highest;
            lowest = rows[hand] < lowest ? rows[hand] : lowest;
        }
        for (size_t hand = 0; hand < hands; hand++)
            s->seen[rows[hand]] = 1;
        uint16_t count = 0;
        for (int base = lowest & ~7; base <= highest; base += 8) {
            uint64_t eight;
            memcpy(&eight, s->seen + base, 8);
            memset(s->seen + base, 0, 8);
            for (; eight; eight &= eight - 1)
                s->levels[base + pd_lowest(eight) / 8] = count++;
        }
        /* Blocked hands go to a level past the last, which no sum includes. */
        s->levels[BLOCKED] = count;

        memset(s->under, 0, (count + 2u) * sizeof s->under[0]);
        for (size_t hand = 0; hand < hands; hand++) {
            double *level = s->under[s->levels[rows[hand]] + 1];
            level[combos[2 * hand]] += weights[hand];
            level[combos[2 * hand + 1]] += weights[hand];
            level[ALL] += weights[hand];
        }
        for (int level = 1; level < count; level++)
            for (int card = 0; card < WIDTH; card++)
                s->under[level + 1][card] += s->under[level][card];

        for (size_t hand = 0; hand < hands; hand++) {
            if (rows[hand] == BLOCKED)
                continue;
            const int x = combos[2 * hand], y = combos[2 * hand + 1];
            const double *below = s->under[s->levels[rows[hand]]], *all = s->under[count];
            const double *up_to = s->under[s->levels[rows[hand]] + 1];
            const double beaten = below[ALL] - below[x] - below[y];
            /* The hand itself is subtracted twice. */
            const double not_lost = up_to[ALL] - up_to[x] - up_to[y] + weights[hand];
            if (by_board) {
                first[b * hands + hand] = beaten + not_lost;
                second[b * hands + hand] = all[ALL] - all[x] - all[y] + weights[hand];
            } else {
                first[hand] += beaten;
                second[hand] += not_lost - beaten;
            }
        }
    }
    free(s);
    return 1;
}
