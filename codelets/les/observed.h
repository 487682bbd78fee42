/* What the stages that observe the LES share. They widen each value to double before any product,
 * so that single precision loses nothing to cancellation. */
#ifndef SFX_CODELETS_LES_OBSERVED_H
#define SFX_CODELETS_LES_OBSERVED_H

#include "codelets/les/view.h"

enum {
    /* A GPU gives each level at most so many blocks. Each needs scratch for its totals. */
    SFX_LES_BLOCKS_PER_LEVEL = 16
};

/* A tile of the sums or of the snapshot: doubles without ghosts or padding. */
struct sfx_doubles {
    double *items; /* NULL if absent */
    int planes;
};

static inline struct sfx_doubles sfx_doubles_of(const struct sfx_les_arguments *a, void *buffers[],
                                                enum sfx_les_role role)
{
    const struct sfx_doubles doubles = {(double *)sfx_les_buffer(a, buffers, role),
                                        a->planes[role]};
    return doubles;
}

SFX_INLINE double *sfx_double_at(const struct sfx_geometry *g, struct sfx_doubles array, int field,
                                 ptrdiff_t i, int j, int k)
{
    int plane = field * g->levels + k;
    return array.items + ((ptrdiff_t)j * array.planes + plane) * g->columns + i;
}

/* The observed fields are those of the state, then the pressure, which is 0 for a task without. */
SFX_INLINE double sfx_observed(const struct sfx_les_view *v, int field, ptrdiff_t i, int j, int k)
{
    if (field < v->fields)
        return *sfx_cell(v, SFX_LES_STATE, field, i, j, k);
    return v->arrays[SFX_LES_PRESSURE].origin ? *sfx_cell(v, SFX_LES_PRESSURE, 0, i, j, k) : 0;
}

/* 0 for a task without. */
SFX_INLINE real sfx_observed_eddy(const struct sfx_les_view *v, ptrdiff_t i, int j, int k)
{
    return v->arrays[SFX_LES_EDDY].origin ? *sfx_cell(v, SFX_LES_EDDY, 0, i, j, k) : 0;
}

/* Per horizontal area. */
SFX_INLINE double sfx_cell_volume(const struct sfx_geometry *g, bool terrain, ptrdiff_t i, int j,
                                  int k)
{
    return sfx_column_at(g, terrain, i, j).stretch *
           (1 / (double)sfx_level(g, k, SFX_LES_INVERSE_THICKNESS));
}

/* Through the ground or the top, along z, per horizontal area. */
SFX_INLINE double sfx_boundary_flux(const struct sfx_les_view *v, int top, int field, ptrdiff_t i,
                                    int j)
{
    int k = top ? v->g.levels - 1 : 0;
    double excess = *sfx_surface(v, top, SFX_LES_TARGET + field, i, j) -
                    (double)*sfx_cell(v, SFX_LES_STATE, field, i, j, k);
    double inward = *sfx_surface(v, top, SFX_LES_CONDUCTANCE + field, i, j) * excess +
                    *sfx_surface(v, top, SFX_LES_EXPLICIT_FLUX + field, i, j);
    if (field == SFX_LES_THETA)
        inward += (double)*sfx_surface(v, top, SFX_LES_GIVEN_GRADIENT, i, j) *
                  sfx_diffusivity(v, field, sfx_observed_eddy(v, i, j, k));
    return top ? -inward : inward;
}

#endif
