/* A vector of four doubles, one for each suit, as two 16-byte halves. GCC does not vectorise loops
 * this short by itself. With or without vector types, the same operations round in the same
 * order. */
#ifndef ODDS_DOUBLE4_H
#define ODDS_DOUBLE4_H

#include <string.h>

#include "equity/sets.h"

#ifdef __GNUC__
typedef double double2 __attribute__((vector_size(16)));
#define LANE(of, place) (of)[place]
#define LANEWISE(one, operator, other) ((one) operator (other))
#else
typedef struct {
    double first, second;
} double2;
#define LANE(of, place) ((place) ? (of).second : (of).first)
#define LANEWISE(one, operator, other) \
    ((double2){(one).first operator (other).first, (one).second operator (other).second})
#endif

typedef struct {
    double2 low, high;
} double4;

PD_INLINE double4 load4(const double *numbers)
{
    double2 low, high;
    memcpy(&low, numbers, sizeof low);
    memcpy(&high, numbers + 2, sizeof high);
    return (double4){low, high};
}

PD_INLINE void store4(double *numbers, double4 value)
{
    const double2 low = value.low, high = value.high;
    memcpy(numbers, &low, sizeof low);
    memcpy(numbers + 2, &high, sizeof high);
}

PD_INLINE double4 splat4(double number)
{
    const double2 both = {number, number};
    return (double4){both, both};
}

PD_INLINE double4 plus(double4 one, double4 other)
{
    return (double4){LANEWISE(one.low, +, other.low), LANEWISE(one.high, +, other.high)};
}

PD_INLINE double4 minus(double4 one, double4 other)
{
    return (double4){LANEWISE(one.low, -, other.low), LANEWISE(one.high, -, other.high)};
}

PD_INLINE double4 times(double4 one, double4 other)
{
    return (double4){LANEWISE(one.low, *, other.low), LANEWISE(one.high, *, other.high)};
}

PD_INLINE double sum_of(double4 value)
{
    const double2 halves = LANEWISE(value.low, +, value.high);
    return LANE(halves, 0) + LANE(halves, 1);
}

/* The horizontal sums of two vectors. */
PD_INLINE double2 sums_of(double4 one, double4 other)
{
    const double2 of_one = LANEWISE(one.low, +, one.high);
    const double2 of_other = LANEWISE(other.low, +, other.high);
    const double2 firsts = {LANE(of_one, 0), LANE(of_other, 0)};
    const double2 seconds = {LANE(of_one, 1), LANE(of_other, 1)};
    return LANEWISE(firsts, +, seconds);
}

#endif
