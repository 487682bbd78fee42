/* What a periodic pair of faces does to directions. Gmsh may pair them by a rotation. */
#ifndef SFX_MESHES_PERIODIC_H
#define SFX_MESHES_PERIODIC_H

#include "meshes/flow.h"

/* Fails, naming two elements, unless every periodic face is a translate of its partner. */
int sfx_periodic_check_translates(const struct sfx_macromesh *mesh);

/* Fails, naming a place, unless the pairs carry the velocity on each side into that on the other.
 * `speed` is the largest anywhere. */
int sfx_periodic_check_flow(const struct sfx_flow *flow, double speed);

#endif
