/* Print how often each answer, from -1 up, comes among all multisets of seven cards. */
#include <stdio.h>

#include "table.h"

static long counts[TABLE_TOP_SCORE + 2];

static void deal(uint8_t *cards, int dealt, int lowest)
{
    for (int card = lowest; card < 52; card++) {
        cards[dealt] = (uint8_t)card;
        if (dealt == 6)
            counts[table_score(cards, 7) + 1]++;
        else
            deal(cards, dealt + 1, card);
    }
}

int main(void)
{
    uint8_t cards[7];
    deal(cards, 0, 0);
    for (int place = 0; place < TABLE_TOP_SCORE + 2; place++)
        printf("%ld\n", counts[place]);
    return 0;
}
