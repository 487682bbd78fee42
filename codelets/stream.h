/* Writing whole lines past the cache, which spares a core reading what it is about to overwrite. */
#ifndef SFX_CODELETS_STREAM_H
#define SFX_CODELETS_STREAM_H

#include <stdint.h>
#include <string.h>
#ifdef __AVX__
#include <immintrin.h>
#endif

#include "base/portable.h"

/* Like memcpy. Other threads see the bytes only after sfx_stream_end. */
SFX_INLINE void sfx_stream(void *to, const void *from, size_t bytes)
{
    size_t done = 0;
#ifdef __AVX__
    const size_t whole = (uintptr_t)to % 64 == 0 ? bytes / 64 * 64 : 0;
    for (; done < whole; done += sizeof(__m256i))
        _mm256_stream_si256((__m256i *)((char *)to + done),
                            _mm256_loadu_si256((const __m256i *)((const char *)from + done)));
#endif
    if (done < bytes)
        memcpy((char *)to + done, (const char *)from + done, bytes - done);
}

SFX_INLINE void sfx_stream_end(void)
{
#ifdef __AVX__
    _mm_sfence();
#endif
}

#endif
