#include "codelets/les/ghosts.h"

/* Rows from -1 to `rows`. */
SFX_INLINE void mirror_columns(const struct sfx_filler *f, struct sfx_les_mesh mesh, int side,
                               int row)
{
    for (int field = 0; field < f->fields; field++)
        for (int k = 0; k < mesh.levels; k++)
            sfx_mirror_cell(&mesh, &f->mirror, f->fields, f->items, side, field, k, row);
}

SFX_INLINE void mirror_row(const struct sfx_filler *f, struct sfx_les_mesh mesh, int side)
{
    for (int field = 0; field < f->fields; field++)
        for (int k = 0; k < mesh.levels; k++)
            for (int column = -1; column <= mesh.tile.columns; column++)
                sfx_mirror_cell(&mesh, &f->mirror, f->fields, f->items, side, field, k, column);
}

static void fill_columns(const struct sfx_filler *filler, int row)
{
    const struct sfx_les_mesh *mesh = filler->mesh;
    const int planes = filler->fields * mesh->levels;
    for (int n = 0; n < filler->sideways.count && row >= 0 && row < mesh->tile.rows; n++)
        sfx_copy_lines(&filler->sideways.items[n], row * planes, planes);
    if (mesh->walls[SFX_XMIN])
        mirror_columns(filler, *mesh, SFX_XMIN, row);
    if (mesh->walls[SFX_XMAX])
        mirror_columns(filler, *mesh, SFX_XMAX, row);
}

struct sfx_filler sfx_filler_open(const struct sfx_les_mesh *mesh, const struct sfx_edges *edges,
                                  const struct sfx_mirror *mirror, int fields, void *items,
                                  void *buffers[])
{
    const struct sfx_tile tile = sfx_les_tile(mesh, fields);
    struct sfx_edges sideways = *edges, others = *edges;
    for (int i = 0; i < 3; i++)
        sideways.ghosts[0][i].buffer = others.ghosts[1][i].buffer = sideways.ghosts[2][i].buffer =
            SFX_NO_BUFFER;
    sfx_copy_cpu(sfx_ghost_copies(&others, &tile, items, buffers));
    return (struct sfx_filler){mesh, *mirror, fields, items,
                               sfx_ghost_copies(&sideways, &tile, items, buffers)};
}

/* The sides along y come last, and so settle the corners. */
void sfx_fill_for_row(const struct sfx_filler *filler, int j)
{
    const struct sfx_les_mesh *mesh = filler->mesh;
    for (int row = j == 0 ? -1 : j + 1; row <= j + 1; row++)
        fill_columns(filler, row);
    if (j == 0 && mesh->walls[SFX_YMIN])
        mirror_row(filler, *mesh, SFX_YMIN);
    if (j == mesh->tile.rows - 1 && mesh->walls[SFX_YMAX])
        mirror_row(filler, *mesh, SFX_YMAX);
}

void sfx_fill_ghosts_cpu(const struct sfx_les_mesh *mesh, const struct sfx_edges *edges,
                         const struct sfx_mirror *mirror, int fields, void *items, void *buffers[])
{
    const struct sfx_filler filler = sfx_filler_open(mesh, edges, mirror, fields, items, buffers);
    for (int j = 0; j < mesh->tile.rows; j++)
        sfx_fill_for_row(&filler, j);
}

void sfx_fill_end_rows_cpu(const struct sfx_les_mesh *mesh, const struct sfx_edges *edges,
                           const struct sfx_mirror *mirror, int fields, void *items,
                           void *buffers[])
{
    const struct sfx_filler filler = sfx_filler_open(mesh, edges, mirror, fields, items, buffers);
    sfx_fill_for_row(&filler, 0);
    for (int j = SFX_MAX(mesh->tile.rows - 3, 1); j < mesh->tile.rows; j++)
        sfx_fill_for_row(&filler, j);
}

struct sfx_copies sfx_les_edge_copies(const struct sfx_les_mesh *mesh,
                                      const struct sfx_edges *edges, int fields, void *items,
                                      void *buffers[])
{
    struct sfx_tile tile = sfx_les_tile(mesh, fields);
    return sfx_edge_copies(edges, &tile, items, buffers);
}
