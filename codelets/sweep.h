/* A core's loop along a line of cells. A stencil reads more streams than the processor follows by
 * itself, and no compiler vectorises a loop that prefetches, so the line is cut into cache lines.
 */
#ifndef SFX_CODELETS_SWEEP_H
#define SFX_CODELETS_SWEEP_H

#include "codelets/real.h"

enum {
    SFX_SWEEP_RUN = 64 / sizeof(real)
};

/* Does its last argument for every `i` below `count`, in no order, and `prefetch` once per cache
 * line, up to that of the ghost beyond the end. */
#define SFX_SWEEP(i, count, prefetch, ...)                                                         \
    SFX_SWEEP_IN(SFX_SWEEP_RUN, i, count, prefetch, __VA_ARGS__)

/* The same for a loop that also has floats, which needs a cache line of those for full vectors. */
#define SFX_MIXED_SWEEP(i, count, prefetch, ...) SFX_SWEEP_IN(16, i, count, prefetch, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): `i` is a name to declare
#define SFX_SWEEP_IN(run, i, count, prefetch, ...)                                                 \
    do {                                                                                           \
        const ptrdiff_t sweep_whole = (ptrdiff_t)(count) / (run) * (run);                          \
        for (ptrdiff_t sweep_run = 0; sweep_run < sweep_whole; sweep_run += (run)) {               \
            for (int sweep_lane = 0; sweep_lane < (run); sweep_lane += SFX_SWEEP_RUN) {            \
                const ptrdiff_t i = sweep_run + sweep_lane;                                        \
                prefetch;                                                                          \
            }                                                                                      \
            SFX_INDEPENDENT                                                                        \
            _Pragma("GCC unroll 1") for (int sweep_lane = 0; sweep_lane < (run); sweep_lane++)     \
            {                                                                                      \
                const ptrdiff_t i = sweep_run + sweep_lane;                                        \
                __VA_ARGS__;                                                                       \
            }                                                                                      \
        }                                                                                          \
        {                                                                                          \
            const ptrdiff_t i = sweep_whole;                                                       \
            prefetch;                                                                              \
        }                                                                                          \
        SFX_INDEPENDENT                                                                            \
        for (ptrdiff_t i = sweep_whole; i < (count); i++)                                          \
            __VA_ARGS__;                                                                           \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

#endif
