#include "batch.h"

#include <string.h>

#include "omaha.h"

enum { BLOCK_BYTES = PD_BLOCK * PD_MOST_CARDS + PD_OVERREAD };

/* Score hands of one size that lie end to end. Return the first illegal row, or -1. */
static int score_block(const pd_scorer *scorer, const uint8_t *cards, int size, int rows,
                       uint16_t *out)
{
    pd_block_scorer *quickly = scorer->kernel->score_cards[scorer->tables.layout];
    const int whole = rows - rows % scorer->kernel->step;
    const int done = quickly && whole && quickly(scorer, cards, size, whole, out) ? whole : 0;
    /* Score one by one what the kernel did not: the last few hands, or a block that has an illegal
     * one. */
    for (int row = done; row < rows; row++) {
        uint8_t own[PD_OVERREAD];
        memcpy(own, cards + row * size, sizeof own);
        const int score = pd_score_hand(scorer, own, size);
        if (score < 0)
            return row;
        out[row] = (uint16_t)score;
    }
    return -1;
}

/* Score a block as if it had no padding. */
static int score_full_rows(const pd_scorer *scorer, const pd_hands *hands, ptrdiff_t start, int rows,
                           uint16_t *out)
{
    const int size = hands->cards.size + hands->board.size;
    const uint8_t *in_place = hands->board.size ? NULL : pd_plain_rows(&hands->cards, start);
    if (in_place && pd_count_rows(&hands->cards) - start >= rows + PD_OVERREAD)
        return score_block(scorer, in_place, size, rows, out);

    uint8_t copy[BLOCK_BYTES];
    pd_copy_rows(scorer->kernel, &hands->cards, start, rows, (pd_block){copy, size});
    const pd_block after_cards = {copy + hands->cards.size, size};
    pd_copy_rows(scorer->kernel, &hands->board, start, rows, after_cards);
    memset(copy + rows * size, 0, PD_OVERREAD);
    return score_block(scorer, copy, size, rows, out);
}

/* The mask of a padded row's cards. If a card is repeated, the mask gets a bit that is not a card. */
PD_INLINE uint64_t mask_of(int width, const uint8_t *row)
{
    uint64_t any = 0, sum = 0;
    PD_UNROLLED for (int i = 0; i < width; i++) {
        const uint64_t bit = UINT64_C(1) << row[i] & ~(UINT64_C(1) << PD_PADDING);
        any |= bit;
        sum += bit;
    }
    return any == sum ? any : UINT64_MAX;
}

/* The scoring of masks allows hands of different sizes, so padded rows are turned into masks. */
static int score_padded_rows(const pd_scorer *scorer, const pd_hands *hands, ptrdiff_t start,
                             int rows, uint16_t *out)
{
    const int width = hands->cards.size + hands->board.size;
    uint8_t padded[BLOCK_BYTES];
    pd_copy_padded_rows(&hands->cards, start, rows, (pd_block){padded, width});
    pd_copy_padded_rows(&hands->board, start, rows, (pd_block){padded + hands->cards.size, width});
    uint64_t masks[PD_BLOCK];
    for (int row = 0; row < rows; row++)
        masks[row] = mask_of(width, padded + row * width);
    return (int)pd_score_masks(scorer, (const char *)masks, (pd_share){0, rows, out});
}

static int score_omaha_rows(const pd_scorer *scorer, const pd_hands *hands, ptrdiff_t start,
                            int rows, uint16_t *out)
{
    const int held = hands->cards.size, shown = hands->board.size;
    uint8_t holes[PD_BLOCK * PD_MOST_HELD], boards[PD_BLOCK * PD_MOST_SHOWN];
    pd_copy_rows(scorer->kernel, &hands->cards, start, rows, (pd_block){holes, held});
    pd_copy_rows(scorer->kernel, &hands->board, start, rows, (pd_block){boards, shown});
    return pd_omaha_block(scorer, holes, held, boards, shown, rows, out);
}

static int score_rows(const pd_scorer *scorer, const pd_hands *hands, ptrdiff_t start, int rows,
                      uint16_t *out)
{
    if (scorer->tables.layout == PD_OMAHA)
        return score_omaha_rows(scorer, hands, start, rows, out);
    /* A padded array may have long runs of full rows, and a kernel stops at the first padding. */
    if (pd_takes(scorer, hands->cards.size + hands->board.size)) {
        const int illegal = score_full_rows(scorer, hands, start, rows, out);
        if (illegal < 0 || !hands->is_padded)
            return illegal;
    }
    return score_padded_rows(scorer, hands, start, rows, out);
}

int pd_takes_hands(const pd_scorer *scorer, const pd_hands *hands)
{
    const int width = hands->cards.size + hands->board.size;
    if (scorer->tables.layout == PD_OMAHA)
        return !hands->is_padded && pd_omaha_takes(scorer, hands->cards.size, hands->board.size);
    return hands->is_padded ? width <= PD_MAX_PADDED_SIZE : pd_takes(scorer, width);
}

ptrdiff_t pd_score_hands(const pd_scorer *scorer, const pd_hands *hands, pd_share share)
{
    const int width = hands->cards.size + hands->board.size;
    const int is_wide = hands->is_padded && width > PD_MOST_CARDS;
    const int most = is_wide ? PD_BLOCK * PD_MOST_CARDS / width : PD_BLOCK;
    for (ptrdiff_t start = share.first; start < share.end; start += most) {
        const int rows = pd_block_rows(start, share, most);
        const int illegal = score_rows(scorer, hands, start, rows, share.out + start);
        if (illegal >= 0)
            return start + illegal;
    }
    return -1;
}
