/* The sums of ranking.h subtract, so a heavy weight that a combo blocks or ties can cancel away the
 * light weights that make up its result. Where that could happen, each weight is split into slices
 * of SLICE_BITS bits, and each slice is summed without rounding. */
#include "ranking.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Every intermediate sum is a multiple of 1/2 and at most 2**12 times a slice's largest weight, so
 * it fits the 53 bits of a double. */
enum { SLICE_BITS = 40 };

/* The number of independent running maxima, which lets the loop vectorise. It divides COMBOS. */
enum { LANES = 6 };

/* Adding and then subtracting this constant rounds a small double to an integer. */
#define ROUNDER (1.5 / DBL_EPSILON)

/* Whether all numbers are finite and, unless `sign` is 0, have a clear sign bit. Infinity and NaN
 * have an exponent of all ones, so adding one to the exponent carries into the sign bit. */
PD_INLINE int are_plain(const double *numbers, uint64_t sign)
{
    const uint64_t exponent_unit = UINT64_C(1) << (DBL_MANT_DIG - 1);
    uint64_t seen = 0;
    PD_UNROLLED
    for (size_t combo = 0; combo < COMBOS; combo++) {
        uint64_t bits;
        memcpy(&bits, &numbers[combo], sizeof bits);
        bits &= sign | INT64_MAX;
        seen |= bits | (bits + exponent_unit);
    }
    return !(seen >> 63);
}

static int are_finite(const double *numbers)
{
    return are_plain(numbers, 0);
}

static int are_finite_and_unsigned(const double *numbers)
{
    return are_plain(numbers, UINT64_MAX);
}

static double greatest_size(const double *numbers)
{
    double lanes[LANES] = {0};
    for (size_t first = 0; first < COMBOS; first += LANES)
        for (size_t lane = 0; lane < LANES; lane++) {
            const double size = fabs(numbers[first + lane]);
            lanes[lane] = size > lanes[lane] ? size : lanes[lane];
        }
    double greatest = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        greatest = lanes[lane] > greatest ? lanes[lane] : greatest;
    return greatest;
}

/* Move the top SLICE_BITS of each number in `left` into `slice`, as an integer multiple of the
 * returned unit. The remainders are at most half a unit, and may be negative. */
static double cut_slice(double *PD_RESTRICT left, double heaviest, double *PD_RESTRICT slice)
{
    int exponent;
    frexp(heaviest, &exponent);
    exponent -= SLICE_BITS;
    if (exponent < DBL_MIN_EXP - DBL_MANT_DIG)
        exponent = DBL_MIN_EXP - DBL_MANT_DIG;
    const double unit = ldexp(1, exponent);
    /* The inverse of a subnormal unit would overflow, so it is applied as two factors. */
    const double inverse[2] = {ldexp(1, -exponent / 2), ldexp(1, exponent / 2 - exponent)};
    for (size_t combo = 0; combo < COMBOS; combo++) {
        const double units = left[combo] * inverse[0] * inverse[1];
        slice[combo] = (units + ROUNDER) - ROUNDER;
        left[combo] -= slice[combo] * unit;
    }
    return unit;
}

static int weigh_in_slices(const board_ranking *r, ranking_sum sum, const double *weights,
                           double *results)
{
    /* The copy is validated, so the loop below ends even if another thread writes to `weights`.
     * Adding 0 turns -0.0 into 0.0. */
    double left[COMBOS];
    for (size_t combo = 0; combo < COMBOS; combo++)
        left[combo] = weights[combo] + 0.0;
    double heaviest = greatest_size(left);
    /* Weights this close to DBL_MAX would round up to infinity. */
    if (!are_finite_and_unsigned(left) || heaviest > DBL_MAX * (1 - 1e-9))
        return 0;

    memset(results, 0, COMBOS * sizeof *results);
    while (heaviest > 0) {
        double slice[COMBOS], of_slice[COMBOS];
        const double unit = cut_slice(left, heaviest, slice);
        sum_by_ranking(r, sum, slice, of_slice);
        for (size_t combo = 0; combo < COMBOS; combo++)
            results[combo] += of_slice[combo] * unit;
        heaviest = greatest_size(left);
    }
    return are_finite(results);
}

int weigh_by_ranking(const board_ranking *r, ranking_sum sum, int is_exact, const double *weights,
                    double *results)
{
    if (!is_exact && are_finite_and_unsigned(weights) && sum_by_ranking(r, sum, weights, results))
        return 1;
    return weigh_in_slices(r, sum, weights, results);
}
