/* The functions that are in line in the header, behind one that ctypes can call. */
#include <pokerdat.h>

int deal(const pokerdat_table *table, int size, const int *cards, int count, pokerdat_error *error)
{
    pokerdat_hand hand = pokerdat_start(table, size);
    for (int i = 0; i < count; i++)
        hand = pokerdat_add(hand, cards[i]);
    return pokerdat_finish(hand, error);
}
