/* Reduces the snapshot to the samples of a frame where it lies, so that only they leave a GPU. */
#ifndef SFX_GRAPHS_SAMPLER_H
#define SFX_GRAPHS_SAMPLER_H

#include "codelets/frame/sample.h"
#include "graphs/solver.h"

enum {
    SFX_FRAME_SLOTS = 8 /* frames that may be under way */
};

/* Those of one tile. Stencils of the same pixel, in different tiles, add up. */
struct sfx_stencils {
    struct sfx_stencil *items;
    int *pixels;
    float *weights;
    size_t count, capacity, weight_count, weight_capacity;
};

void sfx_stencils_add(struct sfx_stencils *stencils, int pixel, struct sfx_stencil stencil);
/* Returns where they start in the table. */
int sfx_stencils_add_weights(struct sfx_stencils *stencils, const double *weights, int count);
void sfx_stencils_release(struct sfx_stencils *stencils);

/* The fields that a frame is made of. */
struct sfx_channels {
    int count, fields[SFX_MOST_CHANNELS];
};

struct sfx_sampler {
    const struct sfx_solver *solver;
    struct sfx_sampled_tile *tiles;
};

/* `stencils` has an entry for each local tile, and is copied. */
void sfx_sampler_create(struct sfx_sampler *sampler, const struct sfx_solver *solver,
                        const struct sfx_stencils *stencils);
/* Accepts a sampler that is all zeros. */
void sfx_sampler_destroy(struct sfx_sampler *sampler);

void sfx_sampler_submit(const struct sfx_sampler *sampler, int slot, struct sfx_channels channels);
/* Waits for a slot, on any thread, and copies its samples: by tile, stencil and channel. */
void sfx_sampler_read(const struct sfx_sampler *sampler, int slot, int channels, float *samples);

#endif
