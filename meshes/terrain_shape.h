/* Making measured ground fit for a simulation. These change the terrain's heights in place, before
 * sfx_terrain_set_ground. Widths are in metres. */
#ifndef SFX_MESHES_TERRAIN_SHAPE_H
#define SFX_MESHES_TERRAIN_SHAPE_H

#include "meshes/terrain.h"

/* Fades the ground, towards all four sides, to its mean height along them. */
void sfx_terrain_blend_flat(struct sfx_terrain *terrain, const double widths[2]);
/* Shares the step between the two ends of each periodic axis out over a band at either end. */
void sfx_terrain_blend_periodic(struct sfx_terrain *terrain, const double widths[2]);

/* By a Gaussian of that standard deviation. */
void sfx_terrain_smooth(struct sfx_terrain *terrain, double width);
/* Smooths ever more widely until no slope is steeper. Returns the width that this took. */
double sfx_terrain_limit_slope(struct sfx_terrain *terrain, double slope);

#endif
