#include "kernel.h"

static const pd_kernel *const fastest_first[] = {
#ifdef PD_X86
    &pd_avx2_kernel,
    &pd_sse4_kernel,
#endif
#ifdef PD_ARM
    &pd_neon_kernel,
#endif
#ifdef __wasm_simd128__
    &pd_simd128_kernel,
#else
    &pd_portable_kernel,
#endif
};

const pd_kernel *pd_usable_kernel(unsigned features, int place)
{
    for (size_t i = 0; i < sizeof fastest_first / sizeof *fastest_first; i++) {
        if (fastest_first[i]->needs & ~features)
            continue;
        if (place == 0)
            return fastest_first[i];
        place--;
    }
    return NULL;
}
