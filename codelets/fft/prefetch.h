/* Fetching memory while a core is busy with a transform. */
#ifndef SFX_CODELETS_FFT_PREFETCH_H
#define SFX_CODELETS_FFT_PREFETCH_H

#include "codelets/real.h"

/* Callers must be inlined too: GCC drops calls of a function that does nothing but prefetch. */
SFX_INLINE void sfx_fft_prefetch(const real *items, ptrdiff_t begin, ptrdiff_t end)
{
    const ptrdiff_t cache_line = 64 / sizeof(real);
    for (ptrdiff_t i = begin; i < end; i += cache_line)
        __builtin_prefetch(items + i, 0, 2);
}

#endif
