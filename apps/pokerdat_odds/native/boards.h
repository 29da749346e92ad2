/* Two-card hands on many boards. `rows` has a score for each board and hand. None needs the GIL. */
#ifndef ODDS_BOARDS_H
#define ODDS_BOARDS_H

#include "equity/sets.h"

/* The score of a hand that shares a card with the board. */
enum { BLOCKED = INT16_MAX };

/* At most COMBOS hands of two cards each, with no card in more than CARDS - 1 of them. */
typedef struct {
    const uint8_t *cards;
    size_t count;
} combo_list;

typedef struct {
    const int16_t *scores;
    size_t boards, hands;
} score_rows;

/* boards.c */
void score_boards(const pd_tables *t, combo_list combos, const uint8_t *boards, size_t board_count,
                  int board_size, int16_t *rows);

/* pairwise.c. Add, for each hero and villain, the boards that the hero wins and ties. */
void compare_pairwise(score_rows heroes, score_rows villains, uint16_t *PD_RESTRICT wins,
                 uint16_t *PD_RESTRICT ties);
/* For one hero on each board: `points` is twice the weight beaten plus the weight tied, and `met`
 * is the weight of all the villains that the board does not block. */
void weigh_boards(const int16_t *hero, score_rows villains, const double *weights, double *points,
                  double *met);

/* sweep.c: every hand against all the others. Exactly one of the two pairs of outputs is NULL. */
typedef struct {
    double *points, *met; /* as weigh_boards writes them, for each board and hand */
    double *wins, *ties; /* for each hand: the weight beaten and tied is added, over all boards */
} sweep_sums;
typedef enum { SWEPT, NO_MEMORY_TO_SWEEP, NEGATIVE_SCORE } sweep_ending;
sweep_ending sweep_boards(score_rows rows, const uint8_t *combos, const double *weights,
                          sweep_sums sums);

#endif
