/* A plane of pixels through a macrocell mesh, for pictures and for frames. */
#ifndef SFX_OUTPUT_NODES_PLANE_H
#define SFX_OUTPUT_NODES_PLANE_H

#include "src/output/nodes/raster.h"
#include "src/output/writers.h"

/* Spans the mesh at `depth`, from 0 to 1, with pixels `coarseness` times as wide as a picture's.
 * Returns the position along the axis that it does not show. */
double sfx_plane_lay_out(struct sfx_raster *raster, const struct sfx_space *space, bool vertical,
                         double depth, int coarseness);
/* Collective. The macrocells are then those of all ranks, and the references this one's. */
void sfx_plane_locate(struct sfx_raster *raster, const struct sfx_target *target);
void sfx_plane_release(struct sfx_raster *raster);

static inline int sfx_plane_pixels(const struct sfx_raster *raster)
{
    return raster->pixels[0] * raster->pixels[1];
}

/* Evaluates the polynomials along each axis at a point of a macrocell, and returns the first node
 * of the subcell that they belong to. */
ptrdiff_t sfx_plane_basis(const struct sfx_resolution *resolution, const double reference[3],
                          double basis[3][SFX_MOST_LINE_NODES]);

#endif
