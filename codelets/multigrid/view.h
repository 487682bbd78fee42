/* A step's buffers and constants, typed. Kernels take this by value. Define SFX_SINGLE first. */
#ifndef SFX_CODELETS_MULTIGRID_VIEW_H
#define SFX_CODELETS_MULTIGRID_VIEW_H

#include "codelets/les/poisson.h"
#include "codelets/multigrid/steps.h"
#include "codelets/multigrid/transfer.h"

struct sfx_mg_view {
    struct sfx_geometry g;
    struct sfx_field rhs, from, to;
    int coarse_columns, coarse_rows, coarse_pitch;
    int to_pitch;
    struct sfx_mg_axis axes[2];
    int pairs[2]; /* 1 along an axis where the step is nested and the coarse cells are double */
    int margin;   /* the ghosts that a prolongation covers */
    bool wraps, walls[2];
    real weight;
    /* The horizontal part of the diagonal on flat ground. It is the same beside a wall, so that
     * the modes there are damped exactly as periodic ones are. */
    real sides;
};

static inline real sfx_mg_flat_sides(const struct sfx_les_mesh *mesh)
{
    double sum = 0;
    for (int axis = 0; axis < 2; axis++) {
        if (mesh->cells[axis] > 1)
            sum += 2 * mesh->inverse_spacing[axis] * mesh->inverse_spacing[axis];
    }
    return (real)sum;
}

static inline struct sfx_mg_view sfx_mg_view_of(const struct sfx_mg_arguments *a,
                                                const struct sfx_mg_step *step, void *buffers[])
{
    const struct sfx_les_mesh *fine = &step->mesh;
    const struct sfx_les_mesh *coarse = &step->other;
    bool restricts =
        step->kind == SFX_MG_RESTRICT || (step->kind == SFX_MG_RESIDUAL && step->nested);
    const struct sfx_les_mesh *source = step->kind == SFX_MG_PROLONG ? coarse : fine;
    const struct sfx_les_mesh *target = restricts ? coarse : fine;
    const struct sfx_mg_view view = {
        sfx_geometry_of(fine, sfx_buffer(buffers, a->levels), sfx_mg_items(step->ground, buffers)),
        sfx_field_of(fine, sfx_mg_items(step->rhs, buffers), fine->levels),
        sfx_field_of(source, sfx_mg_items(step->from, buffers), fine->levels),
        sfx_field_of(target, sfx_mg_items(step->to, buffers), fine->levels),
        coarse->tile.columns,
        coarse->tile.rows,
        coarse->tile.pitch,
        target->tile.pitch,
        {sfx_mg_axis_of(fine->cells[0], coarse->cells[0], fine->tile.x0, coarse->tile.x0),
         sfx_mg_axis_of(fine->cells[1], coarse->cells[1], fine->tile.y0, coarse->tile.y0)},
        {step->nested && coarse->cells[0] < fine->cells[0],
         step->nested && coarse->cells[1] < fine->cells[1]},
        step->nested,
        step->wraps,
        {fine->walls[SFX_XMIN], fine->walls[SFX_YMIN]},
        step->weight,
        sfx_mg_flat_sides(fine)};
    return view;
}

/* Cell (i, j, k) of `to`, on whichever grid that is. */
SFX_INLINE real *sfx_mg_target(const struct sfx_mg_view *v, ptrdiff_t i, int j, int k)
{
    return v->to.origin + (ptrdiff_t)j * v->to.row + (ptrdiff_t)k * v->to_pitch + i;
}

/* For a prolongation: level k of `from`, interpolated along y, in coarse column i. */
SFX_INLINE real sfx_mg_between_rows(const struct sfx_mg_view *v, struct sfx_mg_bracket y,
                                    ptrdiff_t i, int k)
{
    const real *coarse = v->from.origin + (ptrdiff_t)k * v->coarse_pitch + i;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a prolongation always has a source
    return sfx_mg_blend(coarse[(ptrdiff_t)y.before * v->from.row],
                        coarse[(ptrdiff_t)y.after * v->from.row], y.weight);
}

SFX_INLINE real sfx_mg_interpolate(const struct sfx_mg_view *v, struct sfx_mg_bracket x,
                                   struct sfx_mg_bracket y, int k)
{
    return sfx_mg_blend(sfx_mg_between_rows(v, y, x.before, k),
                        sfx_mg_between_rows(v, y, x.after, k), x.weight);
}

/* Along an axis of `count` cells, the cell of which ghost -1 (`end` 0) or `count` is the image. */
SFX_INLINE int sfx_mg_original(int count, bool walls, int end)
{
    return walls == (end == 1) ? count - 1 : 0;
}

SFX_INLINE bool sfx_mg_on_border(const struct sfx_mg_view *v, int i, int j)
{
    return i == 0 || j == 0 || i == v->g.columns - 1 || j == v->g.rows - 1;
}

SFX_INLINE void sfx_mg_wrap_row(const struct sfx_mg_view *v, int i, int j, int k, real value)
{
    SFX_UNROLL
    for (int end = 0; end < 2; end++) {
        if (i == sfx_mg_original(v->g.columns, v->walls[0], end))
            *sfx_mg_target(v, end ? v->g.columns : -1, j, k) = value;
    }
}

/* On a whole grid, sets the ghosts of `to` that are images of a cell. */
SFX_INLINE void sfx_mg_wrap(const struct sfx_mg_view *v, int i, int j, int k, real value)
{
    sfx_mg_wrap_row(v, i, j, k, value);
    SFX_UNROLL
    for (int end = 0; end < 2; end++) {
        if (j == sfx_mg_original(v->g.rows, v->walls[1], end)) {
            *sfx_mg_target(v, i, end ? v->g.rows : -1, k) = value;
            sfx_mg_wrap_row(v, i, end ? v->g.rows : -1, k, value);
        }
    }
}

#endif
