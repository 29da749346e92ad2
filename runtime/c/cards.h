/* Say what is wrong with cards that a look-up has refused. Each function returns the code. */
#ifndef POKERDAT_CARDS_H
#define POKERDAT_CARDS_H

#include "table.h"

/* The card is unknown, not in the deck, or else repeated. */
int pd_explain_card(const pokerdat_table *table, int card, pokerdat_error *error);

/* The table takes no hand of this size. */
int pd_explain_size(const pokerdat_table *table, int count, pokerdat_error *error);

/* The first fault of a hand. `cards` may be NULL, and `count` anything. */
int pd_explain_hand(const pokerdat_table *table, const uint8_t *cards, int count,
                    pokerdat_error *error);

/* POKERDAT_OK if the cards are distinct, in the deck, and not in the mask `held`. They are then
 * added to that mask. */
int pd_check_cards(const pokerdat_table *table, const uint8_t *cards, int count, uint64_t *held,
                   pokerdat_error *error);

/* score.c. Whether an evaluator or an Omaha table scores such a hand on such a board. */
int pd_check_sizes(const pokerdat_table *table, int held, int shown, pokerdat_error *error);

/* score.c. The score of a hand on a board, by either kind of table. An empty one may be NULL. */
int pd_score_on_board(const pokerdat_table *table, const uint8_t *hand, int held,
                      const uint8_t *board, int shown, pokerdat_error *error);

#endif
