#ifndef ODDS_UNINDEX_H
#define ODDS_UNINDEX_H

#include "equity/sets.h"
#include "index/hand_index.h"

#define INDEX_CAPSULE "pokerdat_odds.hand_index"

/* Return the number of rows before the first invalid one. Either output may be NULL. */
size_t unindex_hands(const pd_hand_index *h, const int64_t *indexes, size_t count, uint8_t *cards,
                     uint8_t *multiplicities);

#endif
