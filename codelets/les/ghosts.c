#include "codelets/les/ghosts.h"

/* In the order of memory: rows, then planes, then columns. */
SFX_INLINE void mirror_side(struct sfx_les_mesh mesh, struct sfx_mirror mirror, int fields,
                            void *items, int side)
{
    const int planes = fields * mesh.levels;
    const int end = sfx_side_length(&mesh.tile, side) - 1;
    for (int row = -1; side < SFX_YMIN && row < end; row++)
        for (int plane = 0; plane < planes; plane++)
            sfx_mirror_cell(&mesh, &mirror, fields, items, side, plane, row);
    for (int plane = 0; side >= SFX_YMIN && plane < planes; plane++)
        for (int column = -1; column < end; column++)
            sfx_mirror_cell(&mesh, &mirror, fields, items, side, plane, column);
}

void sfx_fill_ghosts_cpu(const struct sfx_les_mesh *mesh, const struct sfx_edges *edges,
                         const struct sfx_mirror *mirror, int fields, void *items, void *buffers[])
{
    struct sfx_tile tile = sfx_les_tile(mesh, fields);
    sfx_copy_cpu(sfx_ghost_copies(edges, &tile, items, buffers));
    /* The sides along y come last, and so settle the corners. */
    SFX_UNROLL
    for (int side = 0; side < SFX_SIDES; side++) {
        if (mesh->walls[side])
            mirror_side(*mesh, *mirror, fields, items, side);
    }
}

struct sfx_copies sfx_les_edge_copies(const struct sfx_les_mesh *mesh,
                                      const struct sfx_edges *edges, int fields, void *items,
                                      void *buffers[])
{
    struct sfx_tile tile = sfx_les_tile(mesh, fields);
    return sfx_edge_copies(edges, &tile, items, buffers);
}
