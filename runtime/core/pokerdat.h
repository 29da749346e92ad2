/* pokerdat for C11 and C++11. docs/load/c.md is its manual.
 *
 * First comes libpokerdat, which opens table files and looks hands up in them. Then come the
 * look-ups that it is made of, which a Python extension can use on an evaluator's capsule with no
 * library.
 */
#ifndef POKERDAT_H
#define POKERDAT_H

#include <stddef.h>
#include <stdint.h>

#if defined(_MSC_VER) && defined(_WIN64) && !defined(__GNUC__)
#include <intrin.h>
#endif

#if defined(__GNUC__) && !defined(__OPTIMIZE_SIZE__)
#define PD_INLINE static inline __attribute__((always_inline))
#elif defined(_MSC_VER)
#define PD_INLINE static __forceinline
#else
#define PD_INLINE static inline
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define POKERDAT_API __attribute__((visibility("default")))
#else
#define POKERDAT_API
#endif

#define POKERDAT_VERSION "0.2.0"
#define POKERDAT_VERSION_NUMBER 200 /* 10000 * major + 100 * minor + patch */

#ifdef __cplusplus
extern "C" {
#endif

/* ==== libpokerdat ====
 *
 * A card is 4 * rank + suit, from 0 (2c) to 51 (As), with the suits c, d, h, s. Jokers are 52 and
 * 53. The higher score wins, and 0 means that no hand qualifies.
 *
 * Every call checks its input. One that fails returns a negative code or NULL and, unless `error`
 * is NULL, writes the code and a message there. Otherwise `error` is left as it was.
 *
 * There is no global state. An open table never changes, so any number of threads may share it.
 */

/* The POKERDAT_VERSION of the library that is running. */
POKERDAT_API const char *pokerdat_version(void);

enum {
    POKERDAT_OK = 0,
    POKERDAT_CARD_ERROR = -1,     /* a card is unknown or repeated, or there are too few or many */
    POKERDAT_TABLE_ERROR = -2,    /* the table is missing, damaged, or not the one asked for */
    POKERDAT_ARGUMENT_ERROR = -3, /* such as a null pointer, or a number that is not a score */
    POKERDAT_MEMORY_ERROR = -4
};

typedef struct {
    int code;
    size_t row; /* after a card error in a batch: the first illegal row */
    char message[512];
} pokerdat_error;

/* An evaluator, an Omaha table, a table of hand values such as the buckets, a machine, or arrays. */
typedef struct pokerdat_table pokerdat_table;

/* What to insist on. Zero it, and then set the fields that you want. */
typedef struct {
    const char *digest; /* accept only this content: 64 hex digits, as `tablegen inspect` shows */
    const char *name;   /* accept only the table of this name, such as "standard" */
    const char *kind;   /* accept only "evaluator", "omaha", "hand-values" or "machine"; or with
                         * "arrays", open any table for its sections alone */
    const char *layout; /* of an evaluator; by default the first that it has */
    const char *kernel; /* "avx2", "sse4", "neon", "simd128" or "portable"; by default the fastest here */
    const void *reserved[5];
} pokerdat_options;

/* Open a table, and check its checksums, its pin, and that no look-up can leave it. `options` may
 * be NULL. Nothing refers to the file or the buffer afterwards. */
POKERDAT_API pokerdat_table *pokerdat_open(const char *path, const pokerdat_options *options,
                                           pokerdat_error *error);
POKERDAT_API pokerdat_table *pokerdat_open_buffer(const void *data, size_t length,
                                                  const pokerdat_options *options,
                                                  pokerdat_error *error);

/* Free a table, with all the text and the hands that came from it. NULL is allowed. */
POKERDAT_API void pokerdat_close(pokerdat_table *table);

/* One array of a table. */
typedef struct {
    const void *items; /* row by row. A "bool" is a uint8_t, which is true unless it is 0. */
    const char *type;  /* "u8" to "u64", "i8" to "i64", "f32", "f64" or "bool" */
    size_t count, dimensions;
    uint64_t shape[8];
    char name[72];
} pokerdat_section;

/* Later versions may add fields at its end. */
typedef struct {
    const char *kind, *name, *digest;
    uint64_t table_version;
    int format_version;
    uint64_t deck;  /* bit c is set if card c is in it */
    uint64_t sizes; /* bit n is set if a hand, or in Omaha the hole, may have n < 64 cards */
    /* Of a table that scores; otherwise NULL and 0. */
    const char *layout, *kernel;
    int top_score;
    /* Of hand values; otherwise 0. */
    uint64_t classes; /* how many numbers pokerdat_index gives */
    size_t columns;   /* how many values a hand has */
    uint64_t scale;   /* what a stored value is to be divided by */
    /* Of a machine; otherwise 0. */
    int pieces; /* how many kinds there are */
    /* Of hand values: whether value m is for the cards at the set bits of m. */
    int is_by_subset;
    /* Of arrays; otherwise NULL and 0. */
    const pokerdat_section *sections;
    size_t section_count;
    /* Of a machine. */
    const char *const *piece_names;
    int copies; /* of each kind; 0 for no limit */
    /* Of hand values: the stored type, such as "u16". */
    const char *value_type;
} pokerdat_info;

/* What the table is; NULL for NULL. */
POKERDAT_API const pokerdat_info *pokerdat_get_info(const pokerdat_table *table);

/* Read distinct cards of the table's deck from UTF-8 such as "As Kd" or "10h9h". Return their
 * number. More than `capacity` are a card error. A machine's pieces are read by their
 * names, which white space separates. */
POKERDAT_API int pokerdat_parse(const pokerdat_table *table, const char *text, uint8_t *cards,
                                int capacity, pokerdat_error *error);

/* The score of one hand, by an evaluator. */
POKERDAT_API int pokerdat_score(const pokerdat_table *table, const uint8_t *cards, int count,
                                pokerdat_error *error);
POKERDAT_API int pokerdat_score_text(const pokerdat_table *table, const char *text,
                                     pokerdat_error *error);

/* Score `rows` hands of `count` cards that lie end to end, on the vector kernel. Return POKERDAT_OK.
 * After an illegal hand all `scores` are 0. */
POKERDAT_API int pokerdat_score_many(const pokerdat_table *table, const uint8_t *hands, int count,
                                     size_t rows, uint16_t *scores, pokerdat_error *error);

/* The same by an Omaha table: two of 4 to 6 hole cards play with three of 3 to 5 on the board. In
 * a batch, each hand has its own board. */
POKERDAT_API int pokerdat_score_omaha(const pokerdat_table *table, const uint8_t *hole,
                                      int hole_count, const uint8_t *board, int board_count,
                                      pokerdat_error *error);
POKERDAT_API int pokerdat_score_omaha_many(const pokerdat_table *table, const uint8_t *holes,
                                           int hole_count, const uint8_t *boards, int board_count,
                                           size_t rows, uint16_t *scores, pokerdat_error *error);

/* A hand that is dealt card by card, for an evaluator. It is a value whose fields are private:
 * copy it freely, and free nothing.
 *
 *     pokerdat_hand flop = pokerdat_start(table, 5);
 *     for (int i = 0; i < 3; i++)
 *         flop = pokerdat_add(flop, board[i]);
 *     int score = pokerdat_finish(pokerdat_add(pokerdat_add(flop, 51), 50), &error);
 *
 * A wrong size or card spoils the hand and all that are made from it, and pokerdat_finish then
 * reports the first such fault. */
typedef struct pokerdat_hand pokerdat_hand;
PD_INLINE pokerdat_hand pokerdat_start(const pokerdat_table *table, int size);
PD_INLINE pokerdat_hand pokerdat_add(pokerdat_hand hand, int card);
PD_INLINE int pokerdat_finish(pokerdat_hand hand, pokerdat_error *error);

/* A score in words, such as "pair, sevens", and its kind of hand, such as "pair", in UTF-8. */
POKERDAT_API const char *pokerdat_describe(const pokerdat_table *table, int score,
                                           pokerdat_error *error);
POKERDAT_API const char *pokerdat_category(const pokerdat_table *table, int score,
                                           pokerdat_error *error);

/* The rank among five-card hands as treys and phe give it: 1 (best) to 7462. */
POKERDAT_API int pokerdat_classic_rank(const pokerdat_table *table, int score, pokerdat_error *error);

/* Write the cards that play, the most significant first, and return their number: 0 if no hand
 * qualifies. `best` needs room for POKERDAT_MOST_PLAYED. An evaluator scores the hand and the board
 * together, and its board may be NULL. */
enum { POKERDAT_MOST_PLAYED = 9 };
POKERDAT_API int pokerdat_best_hand(const pokerdat_table *table, const uint8_t *hand, int hand_count,
                                    const uint8_t *board, int board_count, uint8_t *best,
                                    pokerdat_error *error);

/* Write the jokers and wild cards of an evaluator's best hand, and the card that each stands for.
 * Return their number. Both arrays need room for POKERDAT_MOST_PLAYED. */
POKERDAT_API int pokerdat_stands_for(const pokerdat_table *table, const uint8_t *cards, int count,
                                     uint8_t *wilds, uint8_t *stand_ins, pokerdat_error *error);

/* What is known of a deal. Zero it, and then set the fields that you want. */
enum { POKERDAT_UNKNOWN_CARD = 255, POKERDAT_MOST_PLAYERS = 10, POKERDAT_NO_BOARD = -1 };
enum { POKERDAT_EXACT_IF_QUICK, POKERDAT_EXACT, POKERDAT_SAMPLED };
typedef struct {
    const uint8_t *hands; /* `hand_count` cards for each player, end to end */
    const uint8_t *board, *dead;
    int players, hand_count, board_count, dead_count;
    /* The rest is for pokerdat_equity, whose hands may also hold POKERDAT_UNKNOWN_CARD. */
    int board_size; /* once complete, or POKERDAT_NO_BOARD; by default 5 in hold'em and Omaha */
    int method;
    int64_t trials; /* by default a million. Setting it asks for a sample. */
    int64_t seed;   /* Python's `equity` draws the same sample from the same seed. */
} pokerdat_spot;

/* Write the players with the best hand, counting from 0, and return their number. The board is
 * scored as it stands, and if no hand qualifies, all tie. `winners` needs room for every player. */
POKERDAT_API int pokerdat_winners(const pokerdat_table *table, const pokerdat_spot *spot,
                                  uint8_t *winners, pokerdat_error *error);

typedef struct {
    /* By player: the mean share of the pot, and how often that is all of it, or a part. */
    double equity[POKERDAT_MOST_PLAYERS], win[POKERDAT_MOST_PLAYERS], tie[POKERDAT_MOST_PLAYERS];
    double standard_error[POKERDAT_MOST_PLAYERS]; /* of `equity`; 0 if it is exact */
    int64_t deals;                                /* that were counted or sampled */
    int is_exact;
} pokerdat_odds;

/* The equity of 2 to 10 players. Return POKERDAT_OK. It may allocate 500 KB while it runs. */
POKERDAT_API int pokerdat_equity(const pokerdat_table *table, const pokerdat_spot *spot,
                                 pokerdat_odds *odds, pokerdat_error *error);

/* The game's own number for a score, such as its payout, if the table's rules have `points`. It is
 * 0 for the score 0. Return POKERDAT_OK. */
POKERDAT_API int pokerdat_points(const pokerdat_table *table, int score, int64_t *points,
                                 pokerdat_error *error);
POKERDAT_API int pokerdat_points_many(const pokerdat_table *table, const uint16_t *scores,
                                      size_t count, int64_t *points, pokerdat_error *error);

/* In a table of arrays, the one of this name. It must have this type, unless `type` is NULL. */
POKERDAT_API const pokerdat_section *pokerdat_get_section(const pokerdat_table *table,
                                                          const char *name, const char *type,
                                                          pokerdat_error *error);

/* In a table of hand values, the number of a hand's class. The cards come round after round, such
 * as the hole and then the flop. */
POKERDAT_API int64_t pokerdat_index(const pokerdat_table *table, const uint8_t *cards, int count,
                                    pokerdat_error *error);

/* Write the hand's stored values, such as its bucket, and return POKERDAT_OK. `capacity` must be at
 * least the table's `columns`. In a table of u64, cast each value to uint64_t. In a table by subset,
 * values[m] is for the cards at the set bits of m, in the order given here. */
POKERDAT_API int pokerdat_lookup(const pokerdat_table *table, const uint8_t *cards, int count,
                                 int64_t *values, size_t capacity, pokerdat_error *error);

/* By a machine: score `rows` hands of `count` piece numbers that lie end to end, and return
 * POKERDAT_OK. A hand's parts come one after another, and POKERDAT_NO_PIECE pads a smaller hand. An
 * illegal hand, or one with no value, is a card error, after which all `scores` are 0. */
enum { POKERDAT_NO_PIECE = 255 };
POKERDAT_API int pokerdat_score_pieces(const pokerdat_table *table, const uint8_t *hands, int count,
                                       size_t rows, int32_t *scores, pokerdat_error *error);

/* The same for hands of one part, each given as its count of every kind of piece. */
POKERDAT_API int pokerdat_score_counts(const pokerdat_table *table, const uint8_t *counts,
                                       size_t rows, int32_t *scores, pokerdat_error *error);

/* ==== The look-ups ====
 *
 * docs/reference/format.md has the layouts. Nothing here checks bounds: the loader has proved that no index
 * can leave its section. Programs are compiled against these structs, so no field may ever move.
 */

/* The name of an evaluator's `capsule`, which points to its pd_tables. */
#define PD_CAPSULE "pokerdat.tables.1"

/* Its name for a table in the multiset or the sorted layout. Only `score_any` scores those. */
#define PD_ANY_DECK_CAPSULE "pokerdat.tables.2"

enum { PD_HASH, PD_MACHINE, PD_PRIME, PD_OMAHA, PD_MULTISET, PD_SORTED };
enum { PD_MAX_CARDS = 7, PD_OMAHA_STEP_ROWS = 4096, PD_SAME_SUITS = 0xE4 /* the suit map 3, 2, 1, 0 */ };

/* A set of cards is four 16-bit lanes, one rank mask for each suit. This bit marks a non-card. */
#define PD_NOT_A_CARD UINT64_C(0x8000)

/* A key sum has four lanes too. The low 11 bits of each add up one key byte, and the high 5 count
 * one suit from a bias that makes a flush reach the top bit. */
#define PD_FLUSH_BITS UINT64_C(0x8000800080008000)

/* The key of no cards, biased so that `count` of a suit make a flush. */
#define PD_EMPTY_KEY(count) ((uint64_t)(16 - (count)) * UINT64_C(0x0800080008000800))

/* The sections for hands of one size. */
typedef struct {
    int present;
    const uint16_t *scores; /* of every layout; the machine's last layer */
    const uint16_t *offsets, *flushes;
    /* Only for the vector kernels: the hash's scores, where ascending ranks r0, r1, ... have the number
     * C(r0, 1) + C(r1 + 1, 2) + ... Vectors can sort, and this then takes one look-up, not two. */
    const uint16_t *by_ranks;
    uint32_t offset_mask, score_mask;
    const uint32_t *layers[PD_MAX_CARDS - 1];
    const uint64_t *products;
    size_t product_count;
} pd_size;

typedef struct pd_tables {
    int layout, flush_size, rank_mask;
    uint64_t empty_key;
    /* Indexed by any byte, so a card that another thread changes after its check stays harmless. */
    uint64_t card_bits[256], card_keys[256];
    uint8_t primes[256];
    uint8_t map_two_groups[256][16]; /* every suit map, applied to every pair of 2-bit groups */
    /* For byte shuffles, by rank: the low and high bytes of each term above, and a deck check. */
    uint8_t rank_terms[PD_MAX_CARDS][2][16], absent_ranks[16];
    pd_size sizes[PD_MAX_CARDS + 1];
    struct {
        const uint16_t *steps, *state_rows, *flush_rows, *scores;
        uint8_t columns[16][16]; /* by the ranks of two hole cards */
    } omaha;
    /* The score of a hand of any size in any evaluator's table, or -1 if it is illegal. */
    int (*score_any)(const struct pd_tables *t, const uint8_t *cards, int count);
    unsigned size_bits; /* bit n is set if that takes hands of n cards */
} pd_tables;

/* The place of the lowest set bit. There must be one. */
PD_INLINE int pd_lowest(uint64_t bits)
{
#ifdef __GNUC__
    return __builtin_ctzll(bits);
#elif defined(_MSC_VER) && defined(_WIN64)
    unsigned long place;
    _BitScanForward64(&place, bits);
    return (int)place;
#else
    int place = 0;
    while (!(bits >> place & 1))
        place++;
    return place;
#endif
}

/* The number of set bits. Compilers know this form, and use an instruction where there is one. */
PD_INLINE int pd_count_bits(uint64_t bits)
{
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    bits = (bits + (bits >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    return (int)(bits * UINT64_C(0x0101010101010101) >> 56);
}

/* Gather the cards into a set. Return 0 if one is repeated or not in the deck. */
PD_INLINE int pd_collect(const pd_tables *t, const uint8_t *cards, int count, uint64_t *set)
{
    uint64_t any = 0, sum = 0;
    for (int i = 0; i < count; i++) {
        uint64_t bit = t->card_bits[cards[i]];
        any |= bit;
        sum += bit;
    }
    *set = any;
    /* A sum of bits equals their union only if no bit came twice. */
    return ((any ^ sum) | (any & PD_NOT_A_CARD)) == 0;
}

PD_INLINE uint64_t pd_key(const pd_tables *t, const uint8_t *cards, int count)
{
    uint64_t key = t->empty_key;
    for (int i = 0; i < count; i++)
        key += t->card_keys[cards[i]];
    return key;
}

PD_INLINE uint16_t pd_rank_score(const pd_size *s, uint64_t key)
{
    uint64_t bytes = key & UINT64_C(0x00FF00FF00FF00FF);
    uint32_t packed = (uint32_t)(bytes | bytes >> 24); /* lanes 0, 2, 1, 3 */
    return s->scores[(packed + s->offsets[packed >> 16 & s->offset_mask]) & s->score_mask];
}

/* The ranks that a set has in the one suit whose bit of PD_FLUSH_BITS is set in the key. */
PD_INLINE unsigned pd_flush_ranks(uint64_t key, uint64_t set)
{
    uint64_t flush = key & PD_FLUSH_BITS;
    uint64_t ranks = set & (flush - (flush >> 15)); /* the 15 bits under that one */
    ranks |= ranks >> 32;
    return (unsigned)((ranks | ranks >> 16) & 0x1FFF);
}

PD_INLINE uint16_t pd_flush_score(const pd_size *s, uint64_t key, uint64_t set)
{
    return s->flushes[pd_flush_ranks(key, set)];
}

PD_INLINE uint16_t pd_hash_score(const pd_size *s, uint64_t key, uint64_t set)
{
    return key & PD_FLUSH_BITS ? pd_flush_score(s, key, set) : pd_rank_score(s, key);
}

/* A machine's cursor is its row << 8 | the suit map from real suits to that state's groups. */
PD_INLINE uint32_t pd_machine_index(uint32_t cursor, uint8_t card)
{
    return 13 * ((cursor >> 8) + (cursor >> 2 * (card & 3) & 3)) + (card >> 2);
}

PD_INLINE uint32_t pd_machine_follow(const pd_tables *t, uint32_t cursor, uint32_t entry)
{
    const uint8_t *map = t->map_two_groups[entry & 0xFF];
    return (entry & ~UINT32_C(0xFF)) | map[cursor & 15] | (uint32_t)map[cursor >> 4 & 15] << 4;
}

PD_INLINE uint16_t pd_prime_score(const pd_tables *t, const uint8_t *cards, int count)
{
    const pd_size *s = &t->sizes[count];
    uint64_t product = 1;
    for (int i = 0; i < count; i++)
        product *= t->primes[cards[i]];
    size_t low = 0, high = s->product_count - 1;
    /* If the product is there, it is from low to high. If not, those still stay in the section. */
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (s->products[middle] < product)
            low = middle + 1;
        else
            high = middle;
    }
    return s->scores[low];
}

/* The score of a hand of a size that is present, or -1 if it is illegal. The cards must be the
 * caller's own copy. */
PD_INLINE int pd_score(const pd_tables *t, const uint8_t *cards, int count)
{
    const pd_size *s = &t->sizes[count];
    uint64_t set;
    if (!pd_collect(t, cards, count, &set))
        return -1;
    if (t->layout == PD_HASH)
        return pd_hash_score(s, pd_key(t, cards, count), set);
    if (t->layout == PD_PRIME)
        return pd_prime_score(t, cards, count);
    uint32_t cursor = PD_SAME_SUITS;
    for (int i = 0; i < count - 1; i++)
        cursor = pd_machine_follow(t, cursor, s->layers[i][pd_machine_index(cursor, cards[i])]);
    return s->scores[pd_machine_index(cursor, cards[count - 1])];
}

/* Omaha: a board's ranks choose a row, which has a score for each pair of ranks in the hole. */
PD_INLINE const uint16_t *pd_omaha_row(const pd_tables *t, const uint8_t *board, int count)
{
    size_t state = 0;
    for (int i = 0; i < count; i++)
        state = t->omaha.steps[13 * (state % PD_OMAHA_STEP_ROWS) + (board[i] >> 2)];
    return t->omaha.scores + 91 * (size_t)t->omaha.state_rows[state];
}

PD_INLINE uint16_t pd_omaha_rank_score(const pd_tables *t, const uint16_t *row,
                                       const uint8_t *hole, int count)
{
    uint16_t best = 0;
    for (int i = 1; i < count; i++)
        for (int j = 0; j < i; j++) {
            const uint16_t score = row[t->omaha.columns[hole[i] >> 2][hole[j] >> 2]];
            best = score > best ? score : best;
        }
    return best;
}

/* From the ranks that the board and the hole have in one suit; 0 if they make no flush. */
PD_INLINE uint16_t pd_omaha_flush_score(const pd_tables *t, unsigned board, unsigned hole)
{
    const uint16_t *row = t->omaha.scores + 91 * (size_t)t->omaha.flush_rows[board];
    uint16_t best = 0;
    for (; hole; hole &= hole - 1)
        for (unsigned others = hole & (hole - 1); others; others &= others - 1) {
            const uint16_t score = row[t->omaha.columns[pd_lowest(hole)][pd_lowest(others)]];
            best = score > best ? score : best;
        }
    return best;
}

/* A few cards, summed up once for many look-ups. The key has no bias. */
typedef struct {
    uint64_t key, set;
} pd_sum;

PD_INLINE pd_sum pd_sum_up(const pd_tables *t, const uint8_t *cards, int count)
{
    pd_sum sum = {0, 0};
    for (int i = 0; i < count; i++) {
        sum.key += t->card_keys[cards[i]];
        sum.set |= t->card_bits[cards[i]];
    }
    return sum;
}

PD_INLINE uint16_t pd_omaha_score(const pd_tables *t, const uint16_t *row, pd_sum board,
                                  const uint8_t *hole, int count)
{
    const pd_sum held = pd_sum_up(t, hole, count);
    const uint16_t plain = pd_omaha_rank_score(t, row, hole, count);
    const uint64_t key = (board.key + PD_EMPTY_KEY(3)) & (held.key + PD_EMPTY_KEY(2));
    if (!(key & PD_FLUSH_BITS))
        return plain;
    const uint16_t flush =
        pd_omaha_flush_score(t, pd_flush_ranks(key, board.set), pd_flush_ranks(key, held.set));
    return flush > plain ? flush : plain;
}

/* Scoring card by card. These are inline, since a call would take longer than the work.
 *
 * A hand steps through a state machine that reads only ranks. Each layer has a row of 13 entries for
 * each multiset of ranks so far, and an entry is a row of the next layer or, in the last, a score.
 * `watched` has every card that would be illegal or could make a flush, so one test finds both. After
 * such a card the hand leaves the machine, and pokerdat_finish scores it or reports the error. */

#ifdef __GNUC__
#define PD_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define PD_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#else
#define PD_LIKELY(condition) (condition)
#define PD_UNLIKELY(condition) (condition)
#endif

struct pokerdat_hand {
    const pokerdat_table *table;
    const pd_tables *tables;
    const uint16_t *const *layers, *row;
    const uint16_t *flushes; /* NULL but in the hash layout */
    uint64_t key;
    uint64_t taken;   /* the cards, and PD_NOT_A_CARD, with which all non-cards then collide */
    uint64_t watched; /* those, and the cards that would make a flush; all, once off the machine */
    int size, count, entry, is_on_machine;
};

/* The lanes of the suits that lack one card of a flush. */
PD_INLINE uint64_t pd_near_flushes(uint64_t key)
{
    const uint64_t suits = (key + PD_EMPTY_KEY(15)) & PD_FLUSH_BITS;
    return suits - (suits >> 15);
}

POKERDAT_API pokerdat_hand pokerdat_start_slowly(const pokerdat_table *table, int size);
POKERDAT_API int pokerdat_finish_slowly(const pokerdat_table *table, int size, int count,
                                        pd_sum cards, pokerdat_error *error);

PD_INLINE pokerdat_hand pokerdat_start(const pokerdat_table *table, int size)
{
    pokerdat_hand hand = pokerdat_start_slowly(table, size);
    /* Said again where the compiler sees it, which then counts the cards while it compiles. */
    hand.size = size;
    hand.count = 0;
    return hand;
}

PD_INLINE pokerdat_hand pd_add_off_machine(pokerdat_hand hand, int card, uint64_t bit)
{
    hand.is_on_machine = 0;
    hand.watched = UINT64_MAX;
    if (!(bit & hand.taken)) {
        hand.key += hand.tables->card_keys[card];
        hand.taken |= bit;
    } else if (hand.taken != UINT64_MAX) {
        /* A spoiled hand has taken every card, and its key is the bad one. */
        hand.key = (uint32_t)card;
        hand.taken = UINT64_MAX;
    }
    return hand;
}

PD_INLINE pokerdat_hand pokerdat_add(pokerdat_hand hand, int card)
{
    hand.count++;
    if (PD_UNLIKELY(hand.count > hand.size))
        return hand;
    const int is_byte = card >= 0 && card <= UINT8_MAX;
    const uint64_t bit = is_byte ? hand.tables->card_bits[card] : PD_NOT_A_CARD;
    if (PD_UNLIKELY(bit & hand.watched))
        return pd_add_off_machine(hand, card, bit);
    hand.is_on_machine = 1;
    hand.key += hand.tables->card_keys[card];
    hand.taken |= bit;
    hand.watched |= bit | pd_near_flushes(hand.key);
    hand.entry = hand.row[(size_t)card / 4];
    if (hand.count < hand.size)
        hand.row = hand.layers[hand.count] + 13 * hand.entry;
    return hand;
}

PD_INLINE int pokerdat_finish(pokerdat_hand hand, pokerdat_error *error)
{
    const int is_whole = hand.count == hand.size;
    if (PD_LIKELY(is_whole && hand.is_on_machine))
        return hand.entry;
    if (is_whole && hand.flushes && hand.taken != UINT64_MAX)
        return hand.flushes[pd_flush_ranks(hand.key, hand.taken)];
    const pd_sum cards = {hand.key, hand.taken};
    return pokerdat_finish_slowly(hand.table, hand.size, hand.count, cards, error);
}

#ifdef __cplusplus
}
#endif

#endif
