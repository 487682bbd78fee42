/* The LES's mesh as it is divided among tiles, with the handles from which kernels get its metrics.
 */
#ifndef SFX_GRAPHS_LES_DOMAIN_H
#define SFX_GRAPHS_LES_DOMAIN_H

#include "codelets/les/mesh.h"
#include "graphs/runtime/array.h"
#include "meshes/terrain.h"

struct sfx_les_domain {
    struct sfx_terrain terrain;
    bool single;
    const struct sfx_tiling *tiling;
    bool uses_gpus; /* some rank does */
    /* Per worker, for any task to use: at least `scratch_bytes`, the largest that anyone asked for.
     */
    starpu_data_handle_t scratch;
    size_t scratch_bytes;
};

/* Of an array of `planes` planes, with ghosts and an aligned first column. */
struct sfx_array_shape sfx_les_shape(const struct sfx_terrain *terrain, int planes, bool single);

/* A local tile of `array`, which covers the terrain's columns and has the precision of its items.
 */
struct sfx_les_mesh sfx_les_mesh_of(const struct sfx_terrain *terrain,
                                    const struct sfx_array *array, int tile);

/* A new handle with the table of levels. */
starpu_data_handle_t sfx_les_levels_create(const struct sfx_terrain *terrain, bool single);
/* Fills a created array of SFX_LES_GROUND_PLANES planes, ghosts included. */
void sfx_les_ground_fill(const struct sfx_terrain *terrain, struct sfx_array *ground);

#endif
