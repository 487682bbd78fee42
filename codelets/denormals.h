/* Ahead of a pulse, an implicit solution decays into numbers so small that x86 cores take a hundred
 * times longer over them. */
#ifndef SFX_CODELETS_DENORMALS_H
#define SFX_CODELETS_DENORMALS_H

#ifdef __SSE2__
#include <pmmintrin.h>
#endif

/* Makes this thread treat them as zero. Returns the mode to restore. */
static inline unsigned sfx_flush_denormals(void)
{
    unsigned mode = 0;
#ifdef __SSE2__
    mode = _mm_getcsr();
    _mm_setcsr(mode | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
    return mode;
}

static inline void sfx_restore_denormals(unsigned mode)
{
    (void)mode;
#ifdef __SSE2__
    _mm_setcsr(mode);
#endif
}

#endif
