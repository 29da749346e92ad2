/* All that differs between compilers. */
#ifndef POKERDAT_COMPILER_H
#define POKERDAT_COMPILER_H

/* A seed gives one result only if every operation rounds to a double. So no multiply-add may be
 * fused, for which GCC needs -ffp-contract=off, and 32-bit x86 must not use its 80-bit registers.
 * This comes before any function, so that it covers them all. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#elif defined(__GNUC__) && defined(__i386__)
#pragma GCC target("sse2", "fpmath=sse")
#endif

#include "pokerdat.h"

#ifdef _MSC_VER
#define PD_RESTRICT __restrict
#else
#define PD_RESTRICT restrict
#endif

#if (defined(__x86_64__) || defined(_M_X64)) && !defined(_M_ARM64EC) && \
    (defined(__GNUC__) || defined(__clang__) || defined(_MSC_VER))
#define PD_X86 1
#endif
#if defined(__aarch64__) || defined(_M_ARM64)
#define PD_ARM 1
#endif

#if defined(__GNUC__) || defined(__clang__)
/* Lets one function use instructions that the rest of the program may not. */
#define PD_TARGET(features) __attribute__((target(features)))
#ifdef __OPTIMIZE_SIZE__
#define PD_UNROLLED
#else
#define PD_UNROLLED _Pragma("GCC unroll 16")
#endif
/* For a short loop that should become vector instructions, which unrolling it can prevent. */
#define PD_NOT_UNROLLED _Pragma("GCC unroll 1")
/* A prefetch never faults, so it may point past an array. A pointer may not, hence the integer. */
#define PD_PREFETCH(base, bytes) __builtin_prefetch((const void *)((uintptr_t)(base) + (bytes)))
#define PD_PREFETCH_NEAR(base, bytes) \
    __builtin_prefetch((const void *)((uintptr_t)(base) + (bytes)), 0, 2)
#else
#define PD_TARGET(features)
#define PD_UNROLLED
#define PD_NOT_UNROLLED
#define PD_PREFETCH(base, bytes) ((void)(base), (void)(bytes))
#define PD_PREFETCH_NEAR(base, bytes) ((void)(base), (void)(bytes))
#endif

/* Return function(size, ...) with the size as a constant, so that loops over cards unroll. */
#define PD_RETURN_BY_SIZE(size, function, ...) \
    switch (size) { \
    case 1: return function(1, __VA_ARGS__); \
    case 2: return function(2, __VA_ARGS__); \
    case 3: return function(3, __VA_ARGS__); \
    case 4: return function(4, __VA_ARGS__); \
    case 5: return function(5, __VA_ARGS__); \
    case 6: return function(6, __VA_ARGS__); \
    default: return function(7, __VA_ARGS__); \
    }

/* The same for the layouts that take eight and nine cards. */
#define PD_RETURN_BY_ANY_SIZE(size, function, ...) \
    if (size == 8) \
        return function(8, __VA_ARGS__); \
    if (size == 9) \
        return function(9, __VA_ARGS__); \
    PD_RETURN_BY_SIZE(size, function, __VA_ARGS__)

#endif
