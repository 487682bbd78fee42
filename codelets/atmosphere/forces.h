/* The Coriolis force with the pressure gradient of a geostrophic wind G, and the drag of a canopy:
 *
 *     -f e_z x (u - G) - c_d a |u| u
 *
 * They are written, with the case's own sources, to the array that the predictor reads. */
#ifndef SFX_CODELETS_ATMOSPHERE_FORCES_H
#define SFX_CODELETS_ATMOSPHERE_FORCES_H

#include "codelets/les/observed.h"

struct sfx_forces_arguments {
    struct sfx_les_arguments les;
    double coriolis, geostrophic[2];
    int given; /* the buffer of the sources from formulas, if any */
    int drag;  /* and that of c_d a, if there is a canopy */
};

/* With a canopy, its one total is the largest c_d a |u|. */
SFX_DECLARE_STAGE(sfx_forces);

struct sfx_forces {
    struct sfx_les_view v;
    struct sfx_field given, drag;
    real coriolis, geostrophic[2];
};

static inline struct sfx_forces sfx_forces_of(const void *arguments, void *buffers[])
{
    const struct sfx_forces_arguments *a = (const struct sfx_forces_arguments *)arguments;
    const struct sfx_forces forces = {
        sfx_les_view_of(&a->les, buffers),
        sfx_field_of(&a->les.mesh, sfx_buffer(buffers, a->given), a->les.planes[SFX_LES_SOURCE]),
        sfx_field_of(&a->les.mesh, sfx_buffer(buffers, a->drag), a->les.mesh.levels),
        (real)a->coriolis,
        {(real)a->geostrophic[0], (real)a->geostrophic[1]}};
    return forces;
}

/* Returns c_d a |u|. */
SFX_INLINE real sfx_force_cell(const struct sfx_forces *f, bool given, bool canopy, ptrdiff_t i,
                               int j, int k)
{
    const struct sfx_les_view *v = &f->v;
    const real u[3] = {*sfx_cell(v, SFX_LES_STATE, SFX_LES_U, i, j, k),
                       *sfx_cell(v, SFX_LES_STATE, SFX_LES_V, i, j, k),
                       canopy ? *sfx_cell(v, SFX_LES_STATE, SFX_LES_W, i, j, k) : 0};
    const real turning[3] = {f->coriolis * (u[1] - f->geostrophic[1]),
                             f->coriolis * (f->geostrophic[0] - u[0]), 0};
    real rate = 0;
    if (canopy)
        rate = *sfx_at(&v->g, f->drag, i, j, k) * sqrt(u[0] * u[0] + u[1] * u[1] + u[2] * u[2]);
    /* Without a canopy, the source of w stays what the formulas made it. */
    SFX_UNROLL
    for (int axis = 0; axis < 3; axis++)
        if (axis < 2 || canopy)
            *sfx_cell(v, SFX_LES_SOURCE, axis, i, j, k) =
                turning[axis] - rate * u[axis] +
                (given ? *sfx_at(&v->g, f->given, i, j, axis * v->g.levels + k) : 0);
    return rate;
}

#endif
