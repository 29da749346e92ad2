#include "text.h"

#include <string.h>

#define RANK(number) (PD_IS_RANK + 4 * (number))
#define SUIT(number) (PD_IS_SUIT + (number))

const uint16_t pd_rank_codes[256] = {
    ['2'] = RANK(0),  ['3'] = RANK(1),  ['4'] = RANK(2),  ['5'] = RANK(3),  ['6'] = RANK(4),
    ['7'] = RANK(5),  ['8'] = RANK(6),  ['9'] = RANK(7),  ['T'] = RANK(8),  ['t'] = RANK(8),
    ['J'] = RANK(9),  ['j'] = RANK(9),  ['Q'] = RANK(10), ['q'] = RANK(10), ['K'] = RANK(11),
    ['k'] = RANK(11), ['A'] = RANK(12), ['a'] = RANK(12),
};

const uint16_t pd_suit_codes[256] = {
    ['c'] = SUIT(0), ['d'] = SUIT(1), ['h'] = SUIT(2), ['s'] = SUIT(3),
    ['C'] = SUIT(0), ['D'] = SUIT(1), ['H'] = SUIT(2), ['S'] = SUIT(3),
};

typedef struct {
    const uint8_t *at, *end;
} reader;

/* Step over these bytes if they come next. */
static int accept(reader *r, const char *bytes)
{
    const size_t length = strlen(bytes);
    if ((size_t)(r->end - r->at) < length || memcmp(r->at, bytes, length) != 0)
        return 0;
    r->at += length;
    return 1;
}

static int accept_separator(reader *r)
{
    static const char separators[] = " ,;|/-[](){}'\"\t\r\n";
    if (memchr(separators, *r->at, sizeof separators - 1)) {
        r->at++;
        return 1;
    }
    return accept(r, "\xEF\xB8\x8F"); /* U+FE0F, which follows a suit sign in emoji */
}

/* Each returns its code, or 0. */

static unsigned read_rank(reader *r)
{
    if (!pd_rank_codes[*r->at])
        return accept(r, "10") ? pd_rank_codes['T'] : 0;
    return pd_rank_codes[*r->at++];
}

static unsigned read_suit(reader *r)
{
    if (r->at < r->end && pd_suit_codes[*r->at])
        return pd_suit_codes[*r->at++];
    /* U+2660 to U+2667 are spades, hearts, diamonds and clubs, and then the same again. */
    if (!accept(r, "\xE2\x99") || r->at == r->end || (*r->at & 0xF8) != 0xA0)
        return 0;
    return SUIT(3u - (*r->at++ & 3u));
}

int pd_read_any_text(const uint8_t *text, size_t length, uint8_t *cards, int room)
{
    reader r = {text, text + length};
    int count = 0;
    while (r.at < r.end) {
        const unsigned rank = read_rank(&r);
        if (!rank && accept_separator(&r))
            continue;
        const unsigned suit = rank ? read_suit(&r) : 0;
        if (!suit || count == room)
            return -1;
        cards[count++] = (uint8_t)(rank + suit);
    }
    return count;
}
