#include "codelets/les/ghosts.h"

void sfx_fill_ghosts_cpu(const struct sfx_les_mesh *mesh, const struct sfx_edges *edges,
                         const struct sfx_mirror *mirror, int fields, void *items, void *buffers[])
{
    struct sfx_tile tile = sfx_les_tile(mesh, fields);
    sfx_copy_cpu(sfx_ghost_copies(edges, &tile, items, buffers));
    /* The sides along y come last, and so settle the corners. */
    for (int side = 0; side < SFX_SIDES; side++) {
        for (int plane = 0; plane < tile.planes && mesh->walls[side]; plane++) {
            for (int along = -1; along < sfx_side_length(&tile, side) - 1; along++)
                sfx_mirror_cell(mesh, mirror, fields, items, side, plane, along);
        }
    }
}

struct sfx_copies sfx_les_edge_copies(const struct sfx_les_mesh *mesh,
                                      const struct sfx_edges *edges, int fields, void *items,
                                      void *buffers[])
{
    struct sfx_tile tile = sfx_les_tile(mesh, fields);
    return sfx_edge_copies(edges, &tile, items, buffers);
}
