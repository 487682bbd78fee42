/* The codelets that reductions are made of. */
#ifndef SFX_CODELETS_GRID_COMBINE_H
#define SFX_CODELETS_GRID_COMBINE_H

#include <math.h>
#include <stdbool.h>

#include "codelets/codelet.h"

enum {
    SFX_COMBINE_MOST = 15
};

/* Buffer 0 receives the combination of buffers 1 to `parts`, in that order. */
struct sfx_combine_arguments {
    int sums, maxima; /* the first items are added; of the others the largest is kept */
    int parts;
    bool accumulate; /* buffer 0 is itself the first part */
};

struct sfx_combine_buffers {
    double *items[SFX_COMBINE_MOST + 1];
};

static inline struct sfx_combine_buffers sfx_combine_buffers_of(void *buffers[], int parts)
{
    struct sfx_combine_buffers all = {{(double *)sfx_buffer(buffers, 0)}};
    for (int i = 1; i <= parts; i++)
        all.items[i] = (double *)sfx_buffer(buffers, i);
    return all;
}

SFX_INLINE void sfx_combine_item(const struct sfx_combine_arguments *a,
                                 const struct sfx_combine_buffers *buffers, int item)
{
    double total = a->accumulate ? buffers->items[0][item] : item < a->sums ? 0 : -INFINITY;
    for (int part = 1; part <= a->parts; part++) {
        double value = buffers->items[part][item];
        total = item < a->sums ? total + value : fmax(total, value);
    }
    buffers->items[0][item] = total;
}

extern struct starpu_codelet sfx_combine_codelet;
SFX_C_LINKAGE void sfx_combine_cuda(void *buffers[], void *arguments);

/* Fills buffer 0 with zeros. */
extern struct starpu_codelet sfx_zero_codelet;
SFX_C_LINKAGE void sfx_zero_cuda(void *buffers[], void *arguments);

/* Fills buffer 0 from buffer 1. */
extern struct starpu_codelet sfx_duplicate_codelet;
SFX_C_LINKAGE void sfx_duplicate_cuda(void *buffers[], void *arguments);

static inline size_t sfx_buffer_bytes(void *buffer)
{
    return STARPU_VECTOR_GET_NX(buffer) * STARPU_VECTOR_GET_ELEMSIZE(buffer);
}

#endif
