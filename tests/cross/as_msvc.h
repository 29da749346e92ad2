/* Included before each file, so that clang reads the branches written for Microsoft's compiler,
   and refuses what that compiler lacks. It finds no fault that only the real one would. */
#pragma clang system_header

/* MinGW's headers need GNU C, so they are read while it is still allowed. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <assert.h>
#include <errno.h>
#include <float.h>
#include <immintrin.h>
#include <intrin.h>
#include <malloc.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#undef __GNUC__
#undef __GNUC_MINOR__
#undef __clang__
#undef __MINGW32__
#undef __MINGW64__
#undef __x86_64__
#undef __amd64__
#undef __SSE2__
#undef __SIZEOF_INT128__
#undef __BYTE_ORDER__
#undef __forceinline
#define _MSC_VER 1940
/* clang would now read an intrin.h of its own, on top of MinGW's. */
#define __INTRIN_H
#define __STDC_NO_ATOMICS__ 1
#define __STDC_NO_VLA__ 1

#pragma GCC poison __attribute__ __extension__ __asm__ __typeof__ __restrict__ __inline__
#pragma GCC poison __int128 __int128_t __uint128_t __thread _Atomic _Complex ssize_t
