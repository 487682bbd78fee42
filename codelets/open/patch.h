/* A patch's buffers, typed for one precision. Kernels take this by value. */
#ifndef SFX_CODELETS_OPEN_PATCH_H
#define SFX_CODELETS_OPEN_PATCH_H

#include "codelets/les/geometry.h"
#include "codelets/open/task.h"

struct sfx_patch_view {
    struct sfx_open_arguments a;
    struct sfx_geometry g;
    int axis;   /* of the normal */
    int length; /* own cells along the side */
    struct sfx_field cells;
    real *offsets, *values, *waves;
    const real *given, *shapes;
    const struct sfx_open_mode *modes;
    double *scratch, *totals;
};

static inline struct sfx_patch_view sfx_patch_view_of(const void *arguments, void *buffers[])
{
    const struct sfx_open_arguments *a = (const struct sfx_open_arguments *)arguments;
    void *items[SFX_OPEN_ROLES];
    for (int role = 0; role < SFX_OPEN_ROLES; role++)
        items[role] = sfx_buffer(buffers, a->buffers[role]);
    const struct sfx_patch_view view = {
        *a,
        sfx_geometry_of(&a->mesh, items[SFX_OPEN_LEVELS], items[SFX_OPEN_GROUND]),
        a->side / 2,
        sfx_side_length(&a->mesh.tile, a->side) - 2,
        sfx_field_of(&a->mesh, items[SFX_OPEN_CELLS], a->planes),
        (real *)items[SFX_OPEN_OFFSETS],
        (real *)items[SFX_OPEN_VALUES],
        (real *)items[SFX_OPEN_WAVES],
        (const real *)items[SFX_OPEN_GIVEN],
        (const real *)items[SFX_OPEN_SHAPES],
        (const struct sfx_open_mode *)items[SFX_OPEN_MODES],
        (double *)items[SFX_OPEN_SCRATCH],
        (double *)items[SFX_OPEN_TOTALS]};
    return view;
}

/* The item of an array that lies `depth` cells inside the cell at the side. */
SFX_INLINE real *sfx_patch_item(const struct sfx_patch_view *v, struct sfx_field array, int plane,
                                int along, int depth)
{
    int across = v->a.side % 2 ? (v->axis ? v->g.rows : v->g.columns) - 1 - depth : depth;
    return sfx_at(&v->g, array, v->axis ? along : across, v->axis ? across : along, plane);
}

SFX_INLINE real *sfx_patch_cell(const struct sfx_patch_view *v, int field, int k, int along,
                                int depth)
{
    return sfx_patch_item(v, v->cells, field * v->g.levels + k, along, depth);
}

SFX_INLINE real *sfx_patch_value(const struct sfx_patch_view *v, int field, int k, int along)
{
    return v->values + sfx_open_index(&v->a.mesh, v->a.side, field, k, along);
}

SFX_INLINE real sfx_patch_given(const struct sfx_patch_view *v, int field, int k, int along)
{
    return v->given[sfx_open_index(&v->a.mesh, v->a.side, field, k, along)];
}

SFX_INLINE real *sfx_patch_offset(const struct sfx_patch_view *v, int field, int k, int along)
{
    return v->offsets +
           sfx_mirror_index(&v->a.mesh, v->a.planes, v->a.side, field * v->g.levels + k, along);
}

/* Of a face, as the divergence counts it; 0 for the ghosts at the patch's ends. */
SFX_INLINE double sfx_patch_area(const struct sfx_patch_view *v, int k, int along)
{
    real height = v->a.mesh.terrain ? *sfx_patch_item(v, v->g.ground, SFX_LES_HEIGHT, along, 0) : 0;
    real stretch = along >= 0 && along < v->length ? 1 - height * v->g.inverse_top : 0;
    return stretch / ((double)sfx_level(&v->g, k, SFX_LES_INVERSE_THICKNESS) *
                      v->g.inverse_spacing[1 - v->axis]);
}

#endif
