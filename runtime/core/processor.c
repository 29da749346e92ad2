#include "processor.h"

#include "compiler.h"

#ifdef PD_X86
#ifdef _MSC_VER
#include <intrin.h>
#else
#include <cpuid.h>
#endif
#include <immintrin.h>

typedef struct {
    unsigned eax, ebx, ecx, edx;
} registers;

/* The bits of CPUID's leaves 1 and 7, and of XCR0, as Intel's manual numbers them. */
enum { ECX1_SSSE3 = 1 << 9, ECX1_SSE41 = 1 << 19, ECX1_POPCNT = 1 << 23, ECX1_OSXSAVE = 1 << 27 };
enum { EBX7_BMI = 1 << 3, EBX7_AVX2 = 1 << 5, EBX7_BMI2 = 1 << 8, EBX7_SHA = 1 << 29 };
enum { SAVES_256_BITS = 0x06 };

static registers identify(unsigned leaf)
{
    registers found;
#ifdef _MSC_VER
    int values[4];
    __cpuidex(values, (int)leaf, 0);
    found = (registers){(unsigned)values[0], (unsigned)values[1], (unsigned)values[2],
                        (unsigned)values[3]};
#else
    __cpuid_count(leaf, 0, found.eax, found.ebx, found.ecx, found.edx);
#endif
    return found;
}

/* Which registers the system keeps when it switches threads. Wider ones must not be used. */
PD_TARGET("xsave") static unsigned saved_registers(void)
{
    return (unsigned)_xgetbv(0);
}

static int has_all(unsigned bits, unsigned wanted)
{
    return (bits & wanted) == wanted;
}

unsigned pd_processor_features(void)
{
    const unsigned basic = identify(1).ecx;
    if (!has_all(basic, ECX1_SSSE3 | ECX1_SSE41 | ECX1_POPCNT))
        return 0;
    const unsigned extended = identify(0).eax >= 7 ? identify(7).ebx : 0;
    const unsigned saved = basic & ECX1_OSXSAVE ? saved_registers() : 0;

    unsigned features = PD_SSE4;
    if (extended & EBX7_SHA)
        features |= PD_SHA;
    if (has_all(extended, EBX7_AVX2 | EBX7_BMI | EBX7_BMI2) && has_all(saved, SAVES_256_BITS))
        features |= PD_AVX2;
    return features;
}

#else

unsigned pd_processor_features(void)
{
#ifdef PD_ARM
    return PD_NEON; /* Every 64-bit ARM has it. */
#else
    return 0;
#endif
}

#endif
