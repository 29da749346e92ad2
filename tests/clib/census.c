/* Deal every hand of a size card by card, on two threads that share the table, and print how many
 * have each score. It is C and C++ at once. Arguments: the file, the layout and the size. */
#include <pokerdat.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const pokerdat_table *table;
    int size, parity;
    unsigned long counts[UINT16_MAX + 1];
} share;

static void deal(share *own, uint64_t deck, pokerdat_hand hand, int left, int first)
{
    for (int card = first; deck >> card; card++) {
        const int is_for_the_other = left == own->size && card % 2 != own->parity;
        if (!(deck >> card & 1) || is_for_the_other)
            continue;
        const pokerdat_hand longer = pokerdat_add(hand, card);
        if (left > 1) {
            deal(own, deck, longer, left - 1, card + 1);
            continue;
        }
        const int score = pokerdat_finish(longer, NULL);
        if (score < 0)
            abort();
        own->counts[score]++;
    }
}

static void *work(void *given)
{
    share *own = (share *)given;
    const uint64_t deck = pokerdat_get_info(own->table)->deck;
    deal(own, deck, pokerdat_start(own->table, own->size), own->size, 0);
    return NULL;
}

int main(int count, char **arguments)
{
    static pokerdat_options options;
    static share shares[2];
    pokerdat_error error;
    if (count != 4)
        return 2;
    options.layout = arguments[2];
    pokerdat_table *table = pokerdat_open(arguments[1], &options, &error);
    if (!table) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) {
        shares[i].table = table;
        shares[i].size = atoi(arguments[3]);
        shares[i].parity = i;
        pthread_create(&threads[i], NULL, work, &shares[i]);
    }
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    for (int score = 0; score <= pokerdat_get_info(table)->top_score; score++)
        printf("%lu\n", shares[0].counts[score] + shares[1].counts[score]);
    pokerdat_close(table);
    return 0;
}
