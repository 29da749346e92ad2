/* The inner loops. None needs the GIL. */
#ifndef ODDS_LOOPS_H
#define ODDS_LOOPS_H

#include "showdown.h"

/* classes.c: every board for known hands, counted by class. */
typedef struct class_scratch class_scratch;
void number_multisets(void);
class_scratch *new_class_scratch(void);
void count_board_classes(const game *g, const deal *d, uint64_t deck, class_scratch *scratch,
                         totals *t, const details *more, double weight);

/* enumerate.c: every way to give each player one of their hands. Return 0 if memory ran out. */
typedef struct {
    const uint8_t *cards;
    const double *weights;
    size_t count;
} hand_list;
int enumerate_deals(const game *g, deal *d, const hand_list *lists, int by_classes, totals *t,
                    const details *more);

/* sample.c. equities/dealing.py explains and builds these arrays. */
typedef struct {
    const uint8_t *seats, *combos;
    const int32_t *first_groups, *group_masks, *first_combos, *guides;
    const double *group_weights, *cumulative, *ways;
    size_t count, states;
} range_plan;
/* `open` lists the places in the deal to fill from the deck. Return the attempts used. */
int64_t sample_deals(const game *g, const deal *d, const uint8_t *open, int open_count,
                     const range_plan *ranges, uint64_t seed, int64_t trials, int64_t attempts,
                     totals *t, const details *more);

/* boards.c: two-card hands on many boards. `rows` is boards x hands. */
enum { BLOCKED = INT16_MAX };
void score_boards(const pd_tables *t, const uint8_t *combos, size_t hands, const uint8_t *boards,
                  size_t board_count, int board_size, int16_t *rows);
void count_duels(const int16_t *heroes, size_t hero_count, const int16_t *villains,
                 size_t villain_count, size_t board_count, uint16_t *wins, uint16_t *ties);
void weigh_boards(const int16_t *hero, const int16_t *rows, size_t hands, size_t board_count,
                  const double *weights, double *points, double *met);
int sweep_boards(const int16_t *rows, size_t hands, size_t board_count, const uint8_t *combos,
                 const double *weights, int by_board, double *first, double *second);

/* hand_index.c. hand_index.py builds the configurations, in ascending order. */
typedef struct {
    uint64_t key, first; /* the first three suits' patterns; the first index */
    struct {
        uint64_t unit, alike; /* `alike` counts this suit and the later ones with its pattern */
        uint8_t sizes[8];
    } suits[4];
} configuration;
typedef struct {
    const uint8_t *sizes;
    const configuration *configurations;
    size_t rounds, cards, count;
    uint64_t length;
} hand_index;
void list_rank_sets(void);
/* Both return how many rows came before a bad one. */
int64_t index_hands(const hand_index *h, const uint8_t *cards, size_t count, int64_t *indexes);
int64_t unindex_hands(const hand_index *h, const int64_t *indexes, size_t count, uint8_t *cards,
                      uint8_t *multiplicities);

#endif
