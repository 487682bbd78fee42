/* From a cut through the mesh to a frame's pixels, which are evenly spaced, with row 0 at the
 * bottom. A pixel without a stencil lies outside the mesh. */
#ifndef SFX_FRAME_LENS_H
#define SFX_FRAME_LENS_H

#include "graphs/sampler.h"
#include "src/output/slice.h"

struct sfx_lens {
    struct sfx_slice slice; /* without its plane */
    double depth;           /* from 0 to 1, along the axis that it does not show */
    int pixels[2];
    double low[2], high[2];
};

/* Each completes a lens that has its target, the cut's direction and its depth, and adds to the
 * stencils of each local tile. Collective. */
void sfx_lens_on_grid(struct sfx_lens *lens, struct sfx_stencils *stencils);
void sfx_lens_on_nodes(struct sfx_lens *lens, struct sfx_stencils *stencils);

static inline size_t sfx_lens_pixels(const struct sfx_lens *lens)
{
    return (size_t)lens->pixels[0] * lens->pixels[1];
}

#endif
