/* Metrics and differences on the terrain-following mesh. `terrain` is a constant wherever these are
 * inlined, so flat ground pays for none of them. */
#ifndef SFX_CODELETS_LES_GEOMETRY_H
#define SFX_CODELETS_LES_GEOMETRY_H

#include "codelets/les/mesh.h"

/* One tile of an array, by its first own cell. */
struct sfx_field {
    real *origin;
    int row; /* the stride along y; that along z is the pitch */
};

struct sfx_geometry {
    int columns, rows, levels, pitch;
    real inverse_spacing[2];
    real inverse_top;
    const real *level_table;
    struct sfx_field ground;
};

/* The field of an array with `planes` planes to a row; NULL stays NULL. */
static inline struct sfx_field sfx_field_of(const struct sfx_les_mesh *mesh, void *items,
                                            int planes)
{
    struct sfx_tile tile = mesh->tile;
    tile.planes = planes;
    const struct sfx_field field = {items ? (real *)items + sfx_tile_index(&tile, 0, 0, 0) : NULL,
                                    planes * tile.pitch};
    return field;
}

static inline struct sfx_geometry sfx_geometry_of(const struct sfx_les_mesh *mesh, void *levels,
                                                  void *ground)
{
    const struct sfx_geometry geometry = {
        mesh->tile.columns,
        mesh->tile.rows,
        mesh->levels,
        mesh->tile.pitch,
        {(real)mesh->inverse_spacing[0], (real)mesh->inverse_spacing[1]},
        (real)(1 / mesh->top),
        (const real *)levels,
        sfx_field_of(mesh, ground, SFX_LES_GROUND_PLANES)};
    return geometry;
}

/* Plane `plane` of column (i, j); field f at level k is plane f * levels + k. */
SFX_INLINE real *sfx_at(const struct sfx_geometry *g, struct sfx_field field, ptrdiff_t i, int j,
                        int plane)
{
    return field.origin + ((sfx_index)j * field.row + (sfx_index)plane * g->pitch + (sfx_index)i);
}

SFX_INLINE real sfx_level(const struct sfx_geometry *g, int k, enum sfx_les_level_item item)
{
    return g->level_table[k * SFX_LES_LEVEL_ITEMS + item];
}

/* The stride along a horizontal axis, in an array whose stride along y is `row`. */
SFX_INLINE int sfx_stride(int axis, int row)
{
    return axis == 0 ? 1 : row;
}

struct sfx_column {
    real height, stretch, inverse_stretch;
    real slope[2]; /* of the ground */
};

SFX_INLINE struct sfx_column sfx_column_at(const struct sfx_geometry *g, bool terrain, ptrdiff_t i,
                                           int j)
{
    struct sfx_column column = {0, 1, 1, {0, 0}};
    if (terrain) {
        const real *h = sfx_at(g, g->ground, i, j, SFX_LES_HEIGHT);
        column.height = h[0];
        column.stretch = 1 - h[0] * g->inverse_top;
        column.inverse_stretch = *sfx_at(g, g->ground, i, j, SFX_LES_INVERSE_STRETCH);
        column.slope[0] = (h[1] - h[-1]) * g->inverse_spacing[0] / 2;
        column.slope[1] = (h[g->ground.row] - h[-g->ground.row]) * g->inverse_spacing[1] / 2;
    }
    return column;
}

/* The face before column (i, j) along `axis`. */
struct sfx_side_face {
    real stretch;
    real slope, cross_slope; /* of the ground, along the axis and along the other one */
};

SFX_INLINE struct sfx_side_face sfx_side_face_at(const struct sfx_geometry *g, bool terrain,
                                                 int axis, ptrdiff_t i, int j)
{
    struct sfx_side_face face = {1, 0, 0};
    if (terrain) {
        const real *h = sfx_at(g, g->ground, i, j, SFX_LES_HEIGHT);
        int a = sfx_stride(axis, g->ground.row);
        int b = sfx_stride(1 - axis, g->ground.row);
        face.stretch = 1 - (h[0] + h[-a]) / 2 * g->inverse_top;
        face.slope = (h[0] - h[-a]) * g->inverse_spacing[axis];
        face.cross_slope =
            ((h[b] - h[-b]) + (h[b - a] - h[-b - a])) * g->inverse_spacing[1 - axis] / 4;
    }
    return face;
}

/* What a stencil needs of one level. Offsets to levels beyond either end are 0. */
struct sfx_layer {
    int k;
    int up, down;
    real centre, inverse_thickness, inverse_span, decay;
    real inverse_gap[2], face_decay[2]; /* below and above */
};

SFX_INLINE struct sfx_layer sfx_layer_at(const struct sfx_geometry *g, int k)
{
    const struct sfx_layer layer = {
        k,
        k + 1 < g->levels ? g->pitch : 0,
        k > 0 ? -g->pitch : 0,
        sfx_level(g, k, SFX_LES_CENTRE),
        sfx_level(g, k, SFX_LES_INVERSE_THICKNESS),
        sfx_level(g, k, SFX_LES_INVERSE_SPAN),
        sfx_level(g, k, SFX_LES_CENTRE_DECAY),
        {sfx_level(g, k, SFX_LES_INVERSE_GAP), sfx_level(g, k + 1, SFX_LES_INVERSE_GAP)},
        {sfx_level(g, k, SFX_LES_FACE_DECAY), sfx_level(g, k + 1, SFX_LES_FACE_DECAY)}};
    return layer;
}

/* Half the sum of the differences across the stride `b` at two cells that lie `a` apart: the mean
 * difference on the face between them. A macro, since `c` points to floats or to doubles. */
#define SFX_FACE_DIFFERENCE(c, a, after, before)                                                   \
    ((((real)(c)[after] - (real)(c)[before]) +                                                     \
      ((real)(c)[(a) + (after)] - (real)(c)[(a) + (before)])) /                                    \
     2)

#endif
