/* A step of a passive scalar, in two stages.
 *
 * Each cell first gives: it works out what leaves through each face, by MUSCL-Hancock advection and
 * explicit diffusion, and scales that down to what it holds. It then takes what its neighbours gave
 * and what its sources emit, and diffuses vertically by backward Euler. Only amounts that are not
 * negative are ever added, and each is taken exactly once. One ghost cell suffices. */
#ifndef SFX_CODELETS_SCALARS_CARRY_H
#define SFX_CODELETS_SCALARS_CARRY_H

#include "codelets/les/poisson.h"
#include "codelets/scalars/scalars.h"

/* The monotonised central limiter, on differences across a whole cell. */
SFX_INLINE real sfx_limited(real before, real after, real central)
{
    real sign = copysign((real)0.5, before) + copysign((real)0.5, after);
    real most = 2 * SFX_MIN(fabs(before), fabs(after));
    return sign * SFX_MIN(fabs(central), most);
}

/* On the face between a cell and the one at an offset. */
SFX_INLINE real sfx_scalar_diffusivity(const struct sfx_scalar_view *s, bool subgrid, ptrdiff_t i,
                                       int j, int k, int offset)
{
    if (!subgrid)
        return s->diffusivity;
    const real *eddy = sfx_cell(&s->v, SFX_LES_EDDY, 0, i, j, k);
    return s->diffusivity + s->inverse_schmidt * (eddy[0] + eddy[offset]) / 2;
}

/* A cell along one axis. Pairs are for the faces before and after it. */
struct sfx_passage {
    real rise;        /* of the concentration across the cell */
    real volume[2];   /* the volume flux along the axis, over the cell's width */
    real diffused[2]; /* the explicit diffusive flux, likewise */
};

SFX_INLINE struct sfx_passage sfx_side_passage(const struct sfx_scalar_view *s, bool terrain,
                                               bool subgrid, int axis,
                                               const struct sfx_layer *layer, ptrdiff_t i, int j)
{
    const struct sfx_geometry *g = &s->v.g;
    const int row = s->arrays[SFX_SCALAR_VALUE].row; /* the eddy viscosity's too */
    const int a = sfx_stride(axis, row);
    const real *c = sfx_scalar_cell(s, SFX_SCALAR_VALUE, 0, i, j, layer->k);
    struct sfx_passage passage = {
        sfx_limited(c[0] - c[-a], c[a] - c[0], (c[a] - c[-a]) / 2), {0, 0}, {0, 0}};
    SFX_UNROLL
    for (int after = 0; after < 2; after++) {
        ptrdiff_t face_i = i + (axis == 0 ? after : 0);
        int face_j = j + (axis == 1 ? after : 0);
        struct sfx_side_face face = sfx_side_face_at(g, terrain, axis, face_i, face_j);
        passage.volume[after] = *sfx_cell(&s->v, SFX_LES_FLUX, axis, face_i, face_j, layer->k) *
                                g->inverse_spacing[axis];
        passage.diffused[after] =
            -sfx_scalar_diffusivity(s, subgrid, i, j, layer->k, after ? a : -a) *
            sfx_side_gradient(g, terrain, axis, face, layer, after ? c + a : c, row) *
            g->inverse_spacing[axis];
    }
    return passage;
}

SFX_INLINE struct sfx_passage sfx_level_passage(const struct sfx_scalar_view *s, bool terrain,
                                                bool subgrid, struct sfx_column column,
                                                const struct sfx_layer *layer, ptrdiff_t i, int j)
{
    const real *c = sfx_scalar_cell(s, SFX_SCALAR_VALUE, 0, i, j, layer->k);
    const real *flux = sfx_cell(&s->v, SFX_LES_FLUX, SFX_LES_W, i, j, layer->k);
    real central = (c[layer->up] - c[layer->down]) * layer->inverse_span / layer->inverse_thickness;
    struct sfx_passage passage = {
        sfx_limited(c[0] - c[layer->down], c[layer->up] - c[0], central), {0, 0}, {0, 0}};
    SFX_UNROLL
    for (int above = 0; above < 2; above++) {
        int other = above ? layer->up : layer->down;
        real scale = (real)(other != 0) * layer->inverse_thickness;
        passage.volume[above] = scale * flux[above ? other : 0];
        if (terrain)
            passage.diffused[above] = -scale *
                                      sfx_scalar_diffusivity(s, subgrid, i, j, layer->k, other) *
                                      sfx_slope_gradient(&s->v.g, column, layer->face_decay[above],
                                                         c, s->arrays[SFX_SCALAR_VALUE].row, other);
    }
    return passage;
}

/* The rate at which the scalar leaves through one face; `middle` is the cell's value at mid-step.
 */
SFX_INLINE real sfx_leaving(struct sfx_passage passage, int after, real middle)
{
    const real outward = after ? 1 : -1;
    real on_face = SFX_MAX(middle + outward * passage.rise / 2, (real)0);
    return on_face * SFX_MAX(outward * passage.volume[after], (real)0) +
           SFX_MAX(outward * passage.diffused[after], (real)0);
}

SFX_INLINE void sfx_give_cell(const struct sfx_scalar_view *s, bool terrain, bool subgrid,
                              const struct sfx_layer *layer, ptrdiff_t i, int j)
{
    const int k = layer->k;
    const struct sfx_column column = sfx_column_at(&s->v.g, terrain, i, j);
    const struct sfx_passage x = sfx_side_passage(s, terrain, subgrid, 0, layer, i, j);
    const struct sfx_passage y = sfx_side_passage(s, terrain, subgrid, 1, layer, i, j);
    const struct sfx_passage z = sfx_level_passage(s, terrain, subgrid, column, layer, i, j);
    real value = *sfx_scalar_cell(s, SFX_SCALAR_VALUE, 0, i, j, k);
    real advection = (x.rise * (x.volume[0] + x.volume[1]) + y.rise * (y.volume[0] + y.volume[1]) +
                      z.rise * (z.volume[0] + z.volume[1])) /
                     2;
    real middle = value - s->v.dt / 2 * advection * column.inverse_stretch;
    const real leaving[6] = {sfx_leaving(x, 0, middle), sfx_leaving(x, 1, middle),
                             sfx_leaving(y, 0, middle), sfx_leaving(y, 1, middle),
                             sfx_leaving(z, 0, middle), sfx_leaving(z, 1, middle)};
    real held = value * column.stretch;
    real asked =
        s->v.dt * (leaving[0] + leaving[1] + leaving[2] + leaving[3] + leaving[4] + leaving[5]);
    real given = SFX_MIN(asked, held);
    real duration = s->v.dt * (given / SFX_MAX(asked, (real)FLT_MIN));
    SFX_UNROLL
    for (int side = 0; side < SFX_SIDES; side++)
        *sfx_scalar_cell(s, SFX_SCALAR_SIDEWAYS, side, i, j, k) = duration * leaving[side];
    /* Levels differ in thickness, so what passes between them is per horizontal area alone. */
    real thickness = 1 / layer->inverse_thickness;
    *sfx_scalar_cell(s, SFX_SCALAR_UPRIGHT, SFX_SCALAR_DOWN, i, j, k) =
        duration * leaving[4] * thickness;
    *sfx_scalar_cell(s, SFX_SCALAR_UPRIGHT, SFX_SCALAR_UP, i, j, k) =
        duration * leaving[5] * thickness;
    *sfx_scalar_cell(s, SFX_SCALAR_UPRIGHT, SFX_SCALAR_KEPT, i, j, k) = held - given;
}

/* What a cell holds once its neighbours have given. */
SFX_INLINE real sfx_gathered(const struct sfx_scalar_view *s, const struct sfx_layer *layer,
                             ptrdiff_t i, int j)
{
    const int k = layer->k;
    real from_below = sfx_scalar_cell(s, SFX_SCALAR_UPRIGHT, SFX_SCALAR_UP, i, j, k)[layer->down];
    real from_above = sfx_scalar_cell(s, SFX_SCALAR_UPRIGHT, SFX_SCALAR_DOWN, i, j, k)[layer->up];
    return *sfx_scalar_cell(s, SFX_SCALAR_UPRIGHT, SFX_SCALAR_KEPT, i, j, k) +
           *sfx_scalar_cell(s, SFX_SCALAR_SIDEWAYS, SFX_XMAX, i - 1, j, k) +
           *sfx_scalar_cell(s, SFX_SCALAR_SIDEWAYS, SFX_XMIN, i + 1, j, k) +
           *sfx_scalar_cell(s, SFX_SCALAR_SIDEWAYS, SFX_YMAX, i, j - 1, k) +
           *sfx_scalar_cell(s, SFX_SCALAR_SIDEWAYS, SFX_YMIN, i, j + 1, k) +
           ((real)(layer->down != 0) * from_below + (real)(layer->up != 0) * from_above) *
               layer->inverse_thickness;
}

/* On the way up a column. Leaves new[k] = value + (1 - slack) new[k + 1], with the slack in place
 * of what the cell kept: held thus, no term of the elimination is a difference. */
SFX_INLINE void sfx_take_cell(const struct sfx_scalar_view *s, bool terrain, bool subgrid,
                              bool emits, const struct sfx_layer *layer, ptrdiff_t i, int j)
{
    const int k = layer->k;
    const struct sfx_column column = sfx_column_at(&s->v.g, terrain, i, j);
    real *value = sfx_scalar_cell(s, SFX_SCALAR_VALUE, 0, i, j, k);
    real *slack = sfx_scalar_cell(s, SFX_SCALAR_UPRIGHT, SFX_SCALAR_KEPT, i, j, k);
    real held = sfx_gathered(s, layer, i, j);
    if (emits)
        held += s->v.dt * column.stretch * *sfx_scalar_cell(s, SFX_SCALAR_EMISSION, 0, i, j, k);
    real step = s->v.dt * layer->inverse_thickness;
    real below = step * sfx_scalar_diffusivity(s, subgrid, i, j, k, layer->down) *
                 sfx_conductance(terrain, column, layer, 0);
    real above = step * sfx_scalar_diffusivity(s, subgrid, i, j, k, layer->up) *
                 sfx_conductance(terrain, column, layer, 1);
    real own = column.stretch + below * slack[layer->down];
    value[0] = (held + below * value[layer->down]) / (own + above);
    slack[0] = own / (own + above);
}

/* On the way down, below the highest level. */
SFX_INLINE void sfx_settle_cell(const struct sfx_scalar_view *s, ptrdiff_t i, int j, int k)
{
    real *value = sfx_scalar_cell(s, SFX_SCALAR_VALUE, 0, i, j, k);
    real slack = *sfx_scalar_cell(s, SFX_SCALAR_UPRIGHT, SFX_SCALAR_KEPT, i, j, k);
    value[0] += (1 - slack) * value[s->v.g.pitch];
}

/* A plain mirror at boundaries lets nothing diffuse through them. */
static inline void sfx_fill_to_give(sfx_fill_function *fill, const struct sfx_scalar_arguments *a,
                                    void *buffers[])
{
    const struct sfx_mirror mirror = {{{false}}, NULL};
    if (a->les.physics.subgrid)
        sfx_les_fill(fill, &a->les, buffers, SFX_LES_EDDY, &mirror);
    fill(&a->les.mesh, &a->edges, &mirror, 1, sfx_buffer(buffers, a->buffers[SFX_SCALAR_VALUE]),
         buffers);
}

static inline struct sfx_copies sfx_gifts_received(const struct sfx_scalar_arguments *a,
                                                   void *buffers[])
{
    const struct sfx_tile tile = sfx_les_tile(&a->les.mesh, SFX_SIDES);
    return sfx_ghost_copies(&a->edges, &tile, sfx_buffer(buffers, a->buffers[SFX_SCALAR_SIDEWAYS]),
                            buffers);
}

static inline struct sfx_copies sfx_scalar_published(const struct sfx_scalar_arguments *a,
                                                     void *buffers[], enum sfx_scalar_role role)
{
    return sfx_les_edge_copies(&a->les.mesh, &a->edges, sfx_scalar_fields(role),
                               sfx_buffer(buffers, a->buffers[role]), buffers);
}

#endif
