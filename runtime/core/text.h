/* Cards as people type them. Whatever is not read here is left to a reader that can explain it. */
#ifndef POKERDAT_TEXT_H
#define POKERDAT_TEXT_H

#include "compiler.h"

/* By character: a rank's is 4 * rank + PD_IS_RANK, and a suit's is suit + PD_IS_SUIT. */
enum { PD_IS_RANK = 0x100, PD_IS_SUIT = 0x200, PD_IS_CARD = PD_IS_RANK + PD_IS_SUIT };
extern const uint16_t pd_rank_codes[256], pd_suit_codes[256];

/* Read UTF-8 into at most `room` cards, which may repeat. Return their number, or -1. */
int pd_read_any_text(const uint8_t *text, size_t length, uint8_t *cards, int room);

/* Whether the text is `count` cards of two characters, each `stride` after the last: 2, or 3 for a
 * space between. It must be of just that length. */
PD_INLINE int pd_read_even_text(int count, int stride, const uint8_t *text, uint8_t *cards)
{
    unsigned are_cards = PD_IS_CARD, not_spaces = 0;
    PD_UNROLLED for (int i = 0; i < count; i++) {
        const uint8_t *name = text + i * stride;
        const unsigned code = (unsigned)pd_rank_codes[name[0]] + pd_suit_codes[name[1]];
        cards[i] = (uint8_t)code;
        are_cards &= code;
        if (stride == 3 && i > 0)
            not_spaces |= name[-1] ^ (unsigned)' ';
    }
    return are_cards == PD_IS_CARD && !not_spaces;
}

PD_INLINE int pd_read_close_cards(int count, const uint8_t *text, uint8_t *cards)
{
    return pd_read_even_text(count, 2, text, cards) ? count : -1;
}

PD_INLINE int pd_read_spaced_cards(int count, const uint8_t *text, uint8_t *cards)
{
    return pd_read_even_text(count, 3, text, cards) ? count : -1;
}

PD_INLINE int pd_stride_of(const uint8_t *text, size_t length)
{
    return length > 2 && text[2] == ' ' ? 3 : 2;
}

/* How many cards so long a text has at that stride; or 0, unless it is 1 to PD_MAX_CARDS. */
PD_INLINE int pd_even_count(size_t length, int stride)
{
    const size_t count = stride == 3 ? (length + 1) / 3 : length / 2;
    const int is_whole = length == (stride == 3 ? 3 * count - 1 : 2 * count);
    return is_whole && count <= PD_MAX_CARDS ? (int)count : 0;
}

/* The two commonest forms, with no branch for each card. Return the cards' number, or -1. */
PD_INLINE int pd_read_usual_text(const uint8_t *text, size_t length, uint8_t *cards, int room)
{
    const int stride = pd_stride_of(text, length);
    const int count = pd_even_count(length, stride);
    if (count < 1 || count > room)
        return -1;
    if (stride == 3)
        PD_RETURN_BY_SIZE(count, pd_read_spaced_cards, text, cards)
    PD_RETURN_BY_SIZE(count, pd_read_close_cards, text, cards)
}

/* As pd_read_any_text, and quicker. */
PD_INLINE int pd_read_text(const uint8_t *text, size_t length, uint8_t *cards, int room)
{
    const int count = pd_read_usual_text(text, length, cards, room);
    return count >= 0 ? count : pd_read_any_text(text, length, cards, room);
}

#endif
