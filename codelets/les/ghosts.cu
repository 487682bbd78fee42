#include "codelets/launch.cuh"
#include "codelets/les/ghosts.h"

/* Both sides of one axis. */
static __global__ void mirror_kernel(const __grid_constant__ sfx_les_mesh mesh,
                                     const __grid_constant__ sfx_mirror mirror, int fields,
                                     void *items, int axis)
{
    int length = sfx_side_length(&mesh.tile, 2 * axis);
    int plane = sfx_item() / length;
    for (int side = 2 * axis; side < 2 * axis + 2; side++) {
        if (mesh.walls[side] && plane < fields * mesh.levels)
            sfx_mirror_cell(&mesh, &mirror, fields, items, side, plane / mesh.levels,
                            plane % mesh.levels, (int)(sfx_item() % length) - 1);
    }
}

void sfx_fill_ghosts_cuda(const sfx_les_mesh *mesh, const sfx_edges *edges,
                          const sfx_mirror *mirror, int fields, void *items, void *buffers[])
{
    sfx_tile tile = sfx_les_tile(mesh, fields);
    sfx_copy_cuda(sfx_ghost_copies(edges, &tile, items, buffers));
    for (int axis = 0; axis < 2; axis++) {
        if (mesh->walls[2 * axis] || mesh->walls[2 * axis + 1])
            sfx_launch_items(mirror_kernel, (size_t)tile.planes * sfx_side_length(&tile, 2 * axis),
                             *mesh, *mirror, fields, items, axis);
    }
}
