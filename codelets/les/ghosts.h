/* Filling the ghosts of a tile: from its neighbours, then by mirroring at side walls. */
#ifndef SFX_CODELETS_LES_GHOSTS_H
#define SFX_CODELETS_LES_GHOSTS_H

#include "codelets/les/mesh.h"

enum {
    SFX_LES_MOST_FIELDS = 5
};

/* A ghost is the cell inside, negated if `odd`, plus an offset. All zeros is a plain mirror. */
struct sfx_mirror {
    bool odd[SFX_SIDES][SFX_LES_MOST_FIELDS];
    const void *offsets; /* or NULL; see sfx_mirror_index */
};

/* The cells along a side, with the ghosts at its ends. */
SFX_INLINE int sfx_side_length(const struct sfx_tile *tile, int side)
{
    return (side < SFX_YMIN ? tile->rows : tile->columns) + 2;
}

/* Where the offsets of a tile's walls are, side after side; `along` begins at -1. With `side` at
 * SFX_SIDES, plane 0 and `along` -1, their count. */
SFX_INLINE size_t sfx_mirror_index(const struct sfx_les_mesh *mesh, int planes, int side, int plane,
                                   int along)
{
    size_t before = 0;
    for (int earlier = 0; earlier < side; earlier++)
        before += mesh->walls[earlier] ? (size_t)planes * sfx_side_length(&mesh->tile, earlier) : 0;
    return before + (size_t)plane * sfx_side_length(&mesh->tile, side) + along + 1;
}

/* For an array of `fields` fields in the mesh's precision. */
typedef void sfx_fill_function(const struct sfx_les_mesh *mesh, const struct sfx_edges *edges,
                               const struct sfx_mirror *mirror, int fields, void *items,
                               void *buffers[]);
SFX_C_LINKAGE sfx_fill_function sfx_fill_ghosts_cpu;
SFX_C_LINKAGE sfx_fill_function sfx_fill_ghosts_cuda;
/* Only the ghost rows, and the ghosts of the two rows beside each. */
SFX_C_LINKAGE sfx_fill_function sfx_fill_end_rows_cpu;

/* The same on a core, row by row as a sweep advances, while the cells are in the cache. */
struct sfx_filler {
    const struct sfx_les_mesh *mesh;
    struct sfx_mirror mirror;
    int fields;
    void *items;
    struct sfx_copies sideways; /* what is left to copy, from the first row on */
};

SFX_C_LINKAGE struct sfx_filler sfx_filler_open(const struct sfx_les_mesh *mesh,
                                                const struct sfx_edges *edges,
                                                const struct sfx_mirror *mirror, int fields,
                                                void *items, void *buffers[]);
/* Fills what the stencils of row j need, beyond what those of the rows before it did. */
SFX_C_LINKAGE void sfx_fill_for_row(const struct sfx_filler *filler, int j);

/* The copies that publish such an array's edges. */
SFX_C_LINKAGE struct sfx_copies sfx_les_edge_copies(const struct sfx_les_mesh *mesh,
                                                    const struct sfx_edges *edges, int fields,
                                                    void *items, void *buffers[]);

SFX_INLINE struct sfx_tile sfx_les_tile(const struct sfx_les_mesh *mesh, int fields)
{
    struct sfx_tile tile = mesh->tile;
    tile.planes = fields * mesh->levels;
    return tile;
}

SFX_INLINE void sfx_mirror_cell(const struct sfx_les_mesh *mesh, const struct sfx_mirror *mirror,
                                int fields, void *items, int side, int field, int k, int along)
{
    struct sfx_tile tile = sfx_les_tile(mesh, fields);
    int plane = field * mesh->levels + k;
    int inside = side % 2 ? (side < SFX_YMIN ? tile.columns : tile.rows) - 1 : 0;
    int ghost = side % 2 ? inside + 1 : -1;
    ptrdiff_t from = side < SFX_YMIN ? sfx_tile_index(&tile, along, plane, inside)
                                     : sfx_tile_index(&tile, inside, plane, along);
    ptrdiff_t to = side < SFX_YMIN ? sfx_tile_index(&tile, along, plane, ghost)
                                   : sfx_tile_index(&tile, ghost, plane, along);
    int sign = mirror->odd[side][field] ? -1 : 1;
    size_t index = sfx_mirror_index(mesh, tile.planes, side, plane, along);
    if (mesh->single)
        ((float *)items)[to] = (float)sign * ((float *)items)[from] +
                               (mirror->offsets ? ((const float *)mirror->offsets)[index] : 0);
    else
        ((double *)items)[to] = sign * ((double *)items)[from] +
                                (mirror->offsets ? ((const double *)mirror->offsets)[index] : 0);
}

#endif
