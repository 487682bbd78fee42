/* Reduces a tile of the snapshot to its share of a frame's pixels. One form serves the mean of some
 * cells, the interpolation between two levels, and a subcell's polynomial. */
#ifndef SFX_CODELETS_FRAME_SAMPLE_H
#define SFX_CODELETS_FRAME_SAMPLE_H

#include <stddef.h>
#include <stdint.h>

#include "codelets/codelet.h"
#include "codelets/isa.h"

enum {
    SFX_MOST_CHANNELS = 4
};

/* A sum over a box of values, with a weight that is the product of one for each axis. */
struct sfx_stencil {
    int64_t first;      /* within a field of the tile */
    int32_t strides[3]; /* from value to value */
    int32_t weights[3]; /* where those of each axis start in the table */
    uint8_t counts[3];
    float scale;
};

struct sfx_sample_arguments {
    int count, channels;
    ptrdiff_t fields[SFX_MOST_CHANNELS]; /* where each channel's starts in the tile */
    const double *cells;
    const struct sfx_stencil *stencils;
    const float *weights; /* they follow the stencils in one buffer */
    float *samples;       /* by stencil, then channel */
    struct {
        int cells, stencils, samples;
    } buffers;
};

static inline void sfx_find_samples(struct sfx_sample_arguments *a, void *buffers[])
{
    a->cells = (const double *)sfx_buffer(buffers, a->buffers.cells);
    a->stencils = (const struct sfx_stencil *)sfx_buffer(buffers, a->buffers.stencils);
    a->weights = (const float *)(a->stencils + a->count);
    a->samples = (float *)sfx_buffer(buffers, a->buffers.samples);
}

/* `channels` repeats the arguments', so that a caller can make it a constant. */
SFX_INLINE void sfx_sample_stencil(const struct sfx_sample_arguments *a, int channels, size_t index)
{
    const struct sfx_stencil s = a->stencils[index];
    double sums[SFX_MOST_CHANNELS] = {0};
    for (int k = 0; k < s.counts[2]; k++) {
        for (int j = 0; j < s.counts[1]; j++) {
            const double *line =
                a->cells + s.first + (ptrdiff_t)k * s.strides[2] + (ptrdiff_t)j * s.strides[1];
            double outer = (double)a->weights[s.weights[2] + k] * a->weights[s.weights[1] + j];
            for (int i = 0; i < s.counts[0]; i++) {
                double weight = outer * a->weights[s.weights[0] + i];
                for (int c = 0; c < channels; c++)
                    sums[c] += weight * line[a->fields[c] + (ptrdiff_t)i * s.strides[0]];
            }
        }
    }
    for (int c = 0; c < channels; c++)
        a->samples[index * channels + c] = (float)(s.scale * sums[c]);
}

typedef void sfx_sample_function(const struct sfx_sample_arguments *a);
SFX_SIMD_DECLARE(sfx_sample_function, sfx_sample_tile);

extern struct starpu_codelet sfx_frame_sample_codelet;
SFX_C_LINKAGE void sfx_frame_sample_cuda(void *buffers[], void *arguments);

#endif
