/* The stress of the eddies that the grid is too coarse to hold beside a rough surface. Without it
 * the mean shear must carry that stress, and overshoots the log law. A face at a distance d passes
 * on, down the gradient, the share
 *
 *     (1 - (l / (kappa d))^2) (1 - d / reach)^2 min(1, shear / (u* / (kappa d)))
 *
 * of its column's surface stress. The first factor is what Smagorinsky's mixing length l leaves to
 * other eddies, and the second what the resolved ones leave. The third spares the even wind over a
 * crest, where the stress would keep the lee from separating. */
#ifndef SFX_CODELETS_LES_NEAR_WALL_H
#define SFX_CODELETS_LES_NEAR_WALL_H

#include "codelets/les/fluxes.h"
#include "codelets/les/similarity.h"

/* Whether the ground's or the top's stress can reach the face above level k. */
SFX_INLINE bool sfx_near_wall(const struct sfx_les_view *v, int top, int field, int k)
{
    int nearer_faces = top ? v->g.levels - 2 - k : k;
    return field != SFX_LES_THETA && nearer_faces >= 0 && nearer_faces < v->near_wall_faces[top];
}

/* The magnitude of the velocity's difference across that face. */
SFX_INLINE real sfx_velocity_jump(const struct sfx_les_view *v, ptrdiff_t i, int j, int k)
{
    real square = 0;
    SFX_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const real *c = sfx_cell(v, SFX_LES_STATE, axis, i, j, k);
        square += (c[v->g.pitch] - c[0]) * (c[v->g.pitch] - c[0]);
    }
    return sqrt(square);
}

/* The stress over that jump, so that Crank-Nicolson can take it. */
SFX_INLINE real sfx_near_wall_conductance(const struct sfx_les_view *v, int top, ptrdiff_t i, int j,
                                          int k)
{
    const real least_jump = 1e-15F; /* for still air, which has no stress either */
    const struct sfx_geometry *g = &v->g;
    real decay = sfx_level(g, k + 1, SFX_LES_FACE_DECAY);
    real distance = (top ? decay : 1 - decay) / g->inverse_top;
    real filter = (sfx_level(g, k, SFX_LES_FILTER) + sfx_level(g, k + 1, SFX_LES_FILTER)) / 2;
    real length = v->smagorinsky * filter;
    real eddy_size = (real)SFX_KARMAN * distance;
    real unmixed = eddy_size * eddy_size / (eddy_size * eddy_size + length * length);
    real left = 1 - distance * *sfx_surface(v, top, SFX_LES_INVERSE_REACH, i, j);
    real share = unmixed * SFX_MAX(left, (real)0) * left;
    real log_law_jump = *sfx_surface(v, top, SFX_LES_FRICTION_VELOCITY, i, j) *
                        (sfx_level(g, k + 1, SFX_LES_GAP) / eddy_size);
    real jump = sfx_velocity_jump(v, i, j, k);
    return share * *sfx_surface(v, top, SFX_LES_STRESS, i, j) /
           (SFX_MAX(jump, log_law_jump) + least_jump);
}

/* Adds the ground's or the top's stress to the face above level k. */
SFX_INLINE struct sfx_level_face sfx_add_near_wall(const struct sfx_les_view *v, int top, int field,
                                                   ptrdiff_t i, int j, int k,
                                                   struct sfx_level_face face)
{
    real conductance = sfx_near_wall_conductance(v, top, i, j, k);
    face.conductance += conductance;
    face.known -= conductance * sfx_diffused_rise(v, field, i, j, k);
    return face;
}

#endif
