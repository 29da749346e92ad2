/* Open each file that comes on standard input with libpokerdat, use it, and print what came of it.
 *
 * A file comes after three 32-bit numbers: its length, a seed, and which allocation is to fail, or 0
 * for none. For that the program is linked with --wrap=malloc and --wrap=calloc.
 */
#include <pokerdat.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 100, MOST_CARDS = 54 };

static uint32_t allocations_left, seed;

void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t bytes);

static int may_allocate(void)
{
    return !allocations_left || --allocations_left;
}

void *__wrap_malloc(size_t bytes)
{
    return may_allocate() ? __real_malloc(bytes) : NULL;
}

void *__wrap_calloc(size_t count, size_t bytes)
{
    return may_allocate() ? __real_calloc(count, bytes) : NULL;
}

static uint32_t draw(uint32_t bound)
{
    seed = seed * 1664525 + 1013904223;
    return (seed >> 8) % bound;
}

static void require(int condition)
{
    if (!condition)
        abort();
}

/* Rows of distinct cards, in memory of just that size; NULL if the deck has too few. */
static uint8_t *deal(uint64_t deck, int size)
{
    if (pd_count_bits(deck) < size)
        return NULL;
    uint8_t *hands = malloc(ROWS * (size_t)size), *next = hands;
    for (int row = 0; row < ROWS; row++)
        for (uint64_t held = 0; pd_count_bits(held) < size;) {
            const uint32_t card = draw(MOST_CARDS);
            if ((deck & ~held) >> card & 1) {
                held |= UINT64_C(1) << card;
                *next++ = (uint8_t)card;
            }
        }
    return hands;
}

static void use_evaluator(const pokerdat_table *table, uint8_t *hands, int size)
{
    uint16_t scores[ROWS];
    pokerdat_error error;
    require(pokerdat_score_many(table, hands, size, ROWS, scores, &error) == POKERDAT_OK);
    for (int row = 0; row < ROWS; row++) {
        pokerdat_hand hand = pokerdat_start(table, size);
        for (int i = 0; i < size; i++)
            hand = pokerdat_add(hand, hands[row * size + i]);
        require(pokerdat_finish(hand, &error) >= 0);
        require(pokerdat_finish(pokerdat_add(hand, (int)draw(300)), &error) < 0);
        require(pokerdat_score(table, hands + row * size, size, &error) >= 0);
        pokerdat_describe(table, scores[row], &error);
        pokerdat_points(table, scores[row], &(int64_t){0}, &error);
        pokerdat_classic_rank(table, scores[row], &error);
        uint8_t played[POKERDAT_MOST_PLAYED], stand_ins[POKERDAT_MOST_PLAYED];
        pokerdat_best_hand(table, hands + row * size, size, NULL, 0, played, &error);
        if (row < 4)
            pokerdat_stands_for(table, hands + row * size, size, played, stand_ins, &error);
    }
    hands[draw(ROWS * (uint32_t)size)] = (uint8_t)(MOST_CARDS + draw(256 - MOST_CARDS));
    require(pokerdat_score_many(table, hands, size, ROWS, scores, &error) == POKERDAT_CARD_ERROR);
}

static void use_omaha(const pokerdat_table *table, int held)
{
    const int shown = 3 + (int)draw(3);
    uint8_t *hands = deal(pokerdat_get_info(table)->deck, held + shown);
    for (int row = 0; hands && row < ROWS; row++) {
        const uint8_t *hole = hands + row * (held + shown);
        const int score = pokerdat_score_omaha(table, hole, held, hole + held, shown, NULL);
        require(score >= 0);
        pokerdat_category(table, score, NULL);
        pokerdat_best_hand(table, hole, held, hole + held, shown, (uint8_t[POKERDAT_MOST_PLAYED]){0}, NULL);
    }
    free(hands);
}

/* Spots of any sizes, of which many are refused. */
static void use_odds(const pokerdat_table *table)
{
    for (int round = 0; round < 8; round++) {
        pokerdat_spot spot = {.players = 2 + (int)draw(2), .hand_count = round % 2 ? 2 : 1 + (int)draw(6),
                              .board_count = (int)draw(6), .board_size = draw(3) ? 0 : (int)draw(7)};
        uint8_t *cards = deal(pokerdat_get_info(table)->deck, spot.players * spot.hand_count + spot.board_count);
        if (!cards)
            continue;
        spot.board = cards;
        spot.hands = cards + spot.board_count;
        pokerdat_winners(table, &spot, (uint8_t[3]){0}, NULL);
        if (spot.board_count < 2 || draw(2))
            spot.trials = 1 + draw(200);
        if (spot.trials)
            cards[spot.board_count] = POKERDAT_UNKNOWN_CARD;
        pokerdat_equity(table, &spot, &(pokerdat_odds){.deals = 0}, NULL);
        free(cards);
    }
}

static void use_values(const pokerdat_table *table, const uint8_t *hands, int size)
{
    const size_t columns = pokerdat_get_info(table)->columns;
    int64_t *values = malloc(columns * sizeof *values);
    for (int row = 0; row < ROWS; row++)
        require(pokerdat_lookup(table, hands + row * size, size, values, columns, NULL) == 0);
    free(values);
}

/* Any bytes, as pieces and as counts. A spoilt machine may refuse even a legal hand. */
static void use_machine(const pokerdat_table *table)
{
    const uint32_t kinds = (uint32_t)pokerdat_get_info(table)->pieces;
    int32_t scores[ROWS];
    pokerdat_error error;
    for (int round = 0; round < ROWS; round++) {
        const size_t rows = round % 4 ? 1 : ROWS, width = round % 2 ? kinds : 1 + draw(7);
        const uint32_t bound = round % 5 ? (round % 2 ? 2 : kinds) : 256;
        uint8_t *hands = malloc(rows * width);
        for (size_t i = 0; i < rows * width; i++)
            hands[i] = (uint8_t)draw(bound);
        if (round % 2)
            pokerdat_score_counts(table, hands, rows, scores, &error);
        else
            pokerdat_score_pieces(table, hands, (int)width, rows, scores, &error);
        pokerdat_parse(table, "1m 9 \t2 A", hands, (int)width, &error);
        free(hands);
    }
}

static void use_text(const pokerdat_table *table)
{
    static const char bytes[] = "AsKd10XxJk ,\xE2\x99\xA0\x80\xC2\xEF\xB8\x8F\xF0\x9F\x83";
    const uint32_t length = draw(8);
    char *text = calloc(length + 1, 1);
    for (uint32_t i = 0; i < length; i++)
        text[i] = bytes[draw(sizeof bytes - 1)];
    pokerdat_error error;
    pokerdat_score_text(table, text, &error);
    free(text);
}

static void use(const pokerdat_table *table)
{
    const pokerdat_info *info = pokerdat_get_info(table);
    if (info->pieces)
        use_machine(table);
    if (info->top_score)
        use_odds(table);
    for (size_t i = 0; i < info->section_count; i++)
        require(pokerdat_get_section(table, info->sections[i].name, NULL, NULL) == &info->sections[i]);
    for (int size = 1; size < MOST_CARDS; size++) {
        uint8_t *hands = info->sizes >> size & 1 ? deal(info->deck, size) : NULL;
        if (hands && info->kind[0] == 'e')
            use_evaluator(table, hands, size);
        else if (hands && info->kind[0] == 'o')
            use_omaha(table, size);
        else if (hands)
            use_values(table, hands, size);
        free(hands);
    }
    for (int i = 0; i < ROWS; i++)
        use_text(table);
}

int main(void)
{
    for (uint32_t order[3]; fread(order, sizeof order, 1, stdin) == 1;) {
        uint8_t *file = malloc(order[0]);
        require(fread(file, 1, order[0], stdin) == order[0]);
        seed = order[1];
        pokerdat_error error = {.code = POKERDAT_OK};
        allocations_left = order[2];
        pokerdat_table *table = pokerdat_open_buffer(file, order[0], NULL, &error);
        allocations_left = 0;
        free(file);
        require(!table == (error.code != POKERDAT_OK));
        if (table)
            use(table);
        pokerdat_close(table);
        printf("%d %s\n", error.code, error.message);
        fflush(stdout);
    }
    return 0;
}
