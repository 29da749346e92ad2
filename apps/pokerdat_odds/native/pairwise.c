/* Compare every hero with every villain. The inner loops run over the villains, and vectorise. */
#include "boards.h"

/* Loop tiling: STRETCH boards of the villains' scores stay in the cache for all heroes, and a
 * hero's counts are loaded and stored once for every FEW boards. */
enum { STRETCH = 64, FEW = 4 };

/* Replaces a blocked hero's score, and is below every score. A BLOCKED villain is above every
 * score, so neither adds a win or a tie. */
enum { ABSENT = -1 };

PD_INLINE void compare_on_few_boards(score_rows heroes, size_t hero, score_rows villains,
                                     size_t first_board, uint16_t *PD_RESTRICT wins,
                                     uint16_t *PD_RESTRICT ties)
{
    int16_t scores[FEW];
    const int16_t *rows[FEW];
    for (size_t i = 0; i < FEW; i++) {
        const int is_past_end = first_board + i >= heroes.boards;
        const size_t board = is_past_end ? first_board : first_board + i;
        const int16_t score = heroes.scores[board * heroes.hands + hero];
        scores[i] = is_past_end || score == BLOCKED ? (int16_t)ABSENT : score;
        rows[i] = villains.scores + board * villains.hands;
    }
    for (size_t v = 0; v < villains.hands; v++) {
        uint16_t won = wins[v], tied = ties[v];
        for (size_t i = 0; i < FEW; i++) {
            won = (uint16_t)(won + (scores[i] > rows[i][v]));
            tied = (uint16_t)(tied + (scores[i] == rows[i][v]));
        }
        wins[v] = won;
        ties[v] = tied;
    }
}

void compare_pairwise(score_rows heroes, score_rows villains, uint16_t *PD_RESTRICT wins,
                 uint16_t *PD_RESTRICT ties)
{
    for (size_t start = 0; start < heroes.boards; start += STRETCH) {
        const size_t end = start + STRETCH < heroes.boards ? start + STRETCH : heroes.boards;
        for (size_t hero = 0; hero < heroes.hands; hero++) {
            const size_t first = hero * villains.hands;
            for (size_t board = start; board < end; board += FEW)
                compare_on_few_boards(heroes, hero, villains, board, wins + first, ties + first);
        }
    }
}

void weigh_boards(const int16_t *hero, score_rows villains, const double *weights, double *points,
                  double *met)
{
    /* Villains of equal weight are counted in integers, and multiplied by the weight once. The run
     * of equal weights that holds `v` ends at run_ends[v]. */
    const size_t hands = villains.hands;
    uint16_t run_ends[COMBOS];
    for (size_t v = hands; v-- > 0;) {
        const int goes_on = v + 1 < hands && weights[v] == weights[v + 1];
        run_ends[v] = goes_on ? run_ends[v + 1] : (uint16_t)(v + 1);
    }

    for (size_t b = 0; b < villains.boards; b++) {
        const int16_t score = hero[b];
        const int16_t *row = villains.scores + b * hands;
        double board_points = 0, board_met = 0;
        for (size_t start = 0; start < hands; start = run_ends[start]) {
            const size_t end = run_ends[start];
            uint16_t run_points = 0, run_met = 0;
            for (size_t v = start; v < end; v++) {
                run_points = (uint16_t)(run_points + (score > row[v]) + (score >= row[v]));
                run_met = (uint16_t)(run_met + (row[v] != BLOCKED));
            }
            board_points += weights[start] * run_points;
            board_met += weights[start] * run_met;
        }
        points[b] = board_points;
        met[b] = board_met;
    }
}
