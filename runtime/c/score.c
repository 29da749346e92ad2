/* Single hands and batches, of an evaluator or of an Omaha table. */
#include <string.h>

#include "batch.h"
#include "cards.h"
#include "layouts/multiset.h"
#include "omaha.h"

PD_INLINE int score_copy(int count, const pd_scorer *scorer, const uint8_t *cards)
{
    /* A private copy, so that another thread cannot change a card between its check and its use. */
    uint8_t own[PD_MOST_CARDS];
    PD_UNROLLED for (int i = 0; i < count; i++)
        own[i] = cards[i];
    return pd_score(&scorer->tables, own, count);
}

PD_INLINE uint64_t legal_mask(const pd_scorer *scorer, const uint8_t *cards, int count)
{
    PD_RETURN_BY_ANY_SIZE(count, pd_legal_mask, scorer, cards)
}

PD_INLINE int score_legal_size(const pd_scorer *scorer, const uint8_t *cards, int count)
{
    if (!scorer->score_mask)
        PD_RETURN_BY_SIZE(count, score_copy, scorer, cards)
    const uint64_t mask = legal_mask(scorer, cards, count);
    if (!mask)
        return -1;
    /* In line, since a call through a pointer is slow in WebAssembly. */
    if (scorer->tables.layout == PD_MULTISET)
        return pd_multiset_score(&scorer->multiset, mask, count);
    return scorer->score_mask(scorer, mask, count);
}

int pokerdat_score(const pokerdat_table *table, const uint8_t *cards, int count,
                   pokerdat_error *error)
{
    if (!pd_is_kind(table, PD_KIND_EVALUATOR))
        return pd_refuse_kind(table, PD_KIND_EVALUATOR, error);
    const int has_size = cards && pd_takes(table->scorer, count);
    const int score = has_size ? score_legal_size(table->scorer, cards, count) : -1;
    return score >= 0 ? score : pd_explain_hand(table, cards, count, error);
}

int pokerdat_score_text(const pokerdat_table *table, const char *text, pokerdat_error *error)
{
    uint8_t cards[PD_WHOLE_DECK];
    const int count = pokerdat_parse(table, text, cards, PD_WHOLE_DECK, error);
    return count < 0 ? count : pokerdat_score(table, cards, count, error);
}

static int check_omaha_sizes(const pokerdat_table *table, int held, int shown, pokerdat_error *error)
{
    if (!pd_is_kind(table, PD_KIND_OMAHA))
        return pd_refuse_kind(table, PD_KIND_OMAHA, error);
    if (!pd_omaha_takes(table->scorer, held, PD_MOST_SHOWN))
        return pd_fail(error, POKERDAT_CARD_ERROR, "an Omaha hand has 4, 5 or 6 hole cards, not %d",
                       held);
    if (!pd_omaha_takes(table->scorer, held, shown))
        return pd_fail(error, POKERDAT_CARD_ERROR, "an Omaha board has 3 to 5 cards, not %d", shown);
    return POKERDAT_OK;
}

int pokerdat_score_omaha(const pokerdat_table *table, const uint8_t *hole, int hole_count,
                         const uint8_t *board, int board_count, pokerdat_error *error)
{
    const int code = check_omaha_sizes(table, hole_count, board_count, error);
    if (code)
        return code;
    if (!hole || !board)
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR, "the cards are NULL");
    uint8_t own[PD_MOST_HELD + PD_MOST_SHOWN];
    memcpy(own, hole, (size_t)hole_count);
    memcpy(own + hole_count, board, (size_t)board_count);
    uint16_t score;
    const int is_legal =
        pd_omaha_block(table->scorer, own, hole_count, own + hole_count, board_count, 1, &score) < 0;
    if (is_legal)
        return score;
    uint64_t held = 0;
    return pd_check_cards(table, own, hole_count + board_count, &held, error);
}

int pd_check_sizes(const pokerdat_table *table, int held, int shown, pokerdat_error *error)
{
    if (pd_is_kind(table, PD_KIND_OMAHA))
        return check_omaha_sizes(table, held, shown, error);
    if (!pd_is_kind(table, PD_KIND_EVALUATOR))
        return pd_refuse_kind(table, PD_KIND_EVALUATOR, error);
    if (held < 0 || shown < 0 || held > PD_WHOLE_DECK || shown > PD_WHOLE_DECK)
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR, "a number of cards is out of range");
    return pd_takes(table->scorer, held + shown) ? POKERDAT_OK : pd_explain_size(table, held + shown, error);
}

int pd_score_on_board(const pokerdat_table *table, const uint8_t *hand, int held,
                      const uint8_t *board, int shown, pokerdat_error *error)
{
    if (pd_is_kind(table, PD_KIND_OMAHA))
        return pokerdat_score_omaha(table, hand, held, board, shown, error);
    const int code = pd_check_sizes(table, held, shown, error);
    if (code)
        return code;
    if ((held && !hand) || (shown && !board))
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR, "the cards are NULL");
    uint8_t cards[PD_MOST_CARDS] = {0};
    for (int i = 0; i < held + shown; i++)
        cards[i] = i < held ? hand[i] : board[i - held];
    return pokerdat_score(table, cards, held + shown, error);
}

/* Rows of cards that lie end to end. */
typedef struct {
    const uint8_t *cards;
    int size;
} plain_rows;

static void describe_rows(pd_array *array, plain_rows given, ptrdiff_t rows)
{
    *array = (pd_array){.data = (const char *)given.cards, .size = given.size};
    array->item_bytes = 1;
    array->item_stride = 1;
    pd_add_axis(array, rows, given.size);
}

static int explain_row(const pokerdat_table *table, plain_rows hands, plain_rows boards, size_t row,
                       pokerdat_error *error)
{
    pokerdat_error why = {.message = "the cards changed while they were read"};
    uint64_t held = 0;
    const uint8_t *hand = hands.cards + row * (size_t)hands.size;
    if (pd_check_cards(table, hand, hands.size, &held, &why) == POKERDAT_OK)
        pd_check_cards(table, boards.cards + row * (size_t)boards.size, boards.size, &held, &why);
    pd_fail(error, POKERDAT_CARD_ERROR, "row %zu: %s", row, why.message);
    if (error)
        error->row = row;
    return POKERDAT_CARD_ERROR;
}

/* The caller has checked that the table scores hands of these sizes. */
static int score_rows(const pokerdat_table *table, plain_rows hands, plain_rows boards, size_t rows,
                      uint16_t *scores, pokerdat_error *error)
{
    if (!rows)
        return POKERDAT_OK;
    if (!hands.cards || !boards.cards || !scores)
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR, "the cards or the scores are NULL");
    if (rows > PTRDIFF_MAX / PD_MOST_CARDS)
        return pd_fail(error, POKERDAT_ARGUMENT_ERROR, "%zu rows are more than memory holds", rows);
    pd_hands arrays = {.is_padded = 0};
    describe_rows(&arrays.cards, hands, (ptrdiff_t)rows);
    describe_rows(&arrays.board, boards, (ptrdiff_t)rows);
    const pd_share all = {0, (ptrdiff_t)rows, scores};
    const ptrdiff_t illegal = pd_score_hands(table->scorer, &arrays, all);
    if (illegal < 0)
        return POKERDAT_OK;
    memset(scores, 0, rows * sizeof *scores);
    return explain_row(table, hands, boards, (size_t)illegal, error);
}

int pokerdat_score_many(const pokerdat_table *table, const uint8_t *hands, int count, size_t rows,
                        uint16_t *scores, pokerdat_error *error)
{
    if (!pd_is_kind(table, PD_KIND_EVALUATOR))
        return pd_refuse_kind(table, PD_KIND_EVALUATOR, error);
    if (!pd_takes(table->scorer, count))
        return pd_explain_size(table, count, error);
    const plain_rows cards = {hands, count}, no_boards = {hands, 0};
    return score_rows(table, cards, no_boards, rows, scores, error);
}

int pokerdat_score_omaha_many(const pokerdat_table *table, const uint8_t *holes, int hole_count,
                              const uint8_t *boards, int board_count, size_t rows, uint16_t *scores,
                              pokerdat_error *error)
{
    const plain_rows held = {holes, hole_count}, shown = {boards, board_count};
    const int code = check_omaha_sizes(table, hole_count, board_count, error);
    return code ? code : score_rows(table, held, shown, rows, scores, error);
}
