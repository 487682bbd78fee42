/* Two linear codelets, from which probes, Fourier transforms and far fields are made. */
#ifndef SFX_CODELETS_MAXWELL_OBSERVE_H
#define SFX_CODELETS_MAXWELL_OBSERVE_H

#include <stdbool.h>

#include "base/portable.h"
#include "codelets/codelet.h"

enum {
    SFX_MOST_FREQUENCIES = 8
};

/* From `first` on, the second buffer has `copies` blocks as long as `count`. Each gets the first
 * buffer times its factor, in place of its values or on top of them. */
struct sfx_maxwell_spread {
    size_t first, count;
    int copies;
    bool adds;
    double factors[2 * SFX_MOST_FREQUENCIES];
};

SFX_INLINE void sfx_maxwell_spread_item(const struct sfx_maxwell_spread *s, const double *from,
                                        double *to, int copy, size_t i)
{
    double *place = to + s->first + copy * s->count + i;
    *place = (s->adds ? *place : 0) + s->factors[copy] * from[i];
}

struct sfx_maxwell_tap {
    size_t index;
    double weight;
};

/* Weighted sums of the values in the second buffer, which go into the third from `first` on. The
 * first buffer has `count` + 1 taps whose indices say where each sum's own begin. Their weights
 * are unused. The sums may be followed by constants. */
struct sfx_maxwell_sums {
    int first, count;
    int constant_count;
    double constants[2 * SFX_MOST_FREQUENCIES];
};

/* Every `stride`-th term of a sum, from `offset` on. */
SFX_INLINE double sfx_maxwell_sum(const struct sfx_maxwell_sums *s,
                                  const struct sfx_maxwell_tap *taps, const double *values, int sum,
                                  int offset, int stride)
{
    if (sum >= s->count)
        return offset == 0 ? s->constants[sum - s->count] : 0;
    double total = 0;
    for (size_t i = taps[sum].index + offset; i < taps[sum + 1].index; i += stride)
        total += taps[i].weight * values[taps[i].index];
    return total;
}

extern struct starpu_codelet sfx_maxwell_spread_codelet, sfx_maxwell_sums_codelet;
SFX_C_LINKAGE void sfx_maxwell_spread_cuda(void *buffers[], void *arguments);
SFX_C_LINKAGE void sfx_maxwell_sums_cuda(void *buffers[], void *arguments);

#endif
