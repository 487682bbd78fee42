/* The stress of the eddies that the grid is too coarse to hold beside a rough surface, after the
 * near-wall stress of Chow, Street, Xue and Ferziger (2005). Without it the mean shear must carry
 * that stress, and overshoots the log law. A face at a distance d passes on the share
 *
 *     (1 - (l / (kappa d))^2) (1 - d / reach)^2
 *
 * of its column's surface stress. The first factor is what Smagorinsky's mixing length l leaves to
 * other eddies, and the second what the resolved ones leave. Unlike a larger viscosity, this does
 * not damp the latter. */
#ifndef SFX_CODELETS_LES_NEAR_WALL_H
#define SFX_CODELETS_LES_NEAR_WALL_H

#include "codelets/les/similarity.h"
#include "codelets/les/view.h"

/* Whether the ground's or the top's stress can reach the face above level k. */
SFX_INLINE bool sfx_near_wall(const struct sfx_les_view *v, int top, int field, int k)
{
    int nearer_faces = top ? v->g.levels - 2 - k : k;
    return field != SFX_LES_THETA && nearer_faces >= 0 && nearer_faces < v->near_wall_faces[top];
}

/* Upwards through that face. */
SFX_INLINE real sfx_near_wall_flux(const struct sfx_les_view *v, int top, int field, ptrdiff_t i,
                                   int j, int k)
{
    real decay = sfx_level(&v->g, k + 1, SFX_LES_FACE_DECAY);
    real distance = (top ? decay : 1 - decay) / v->g.inverse_top;
    real length = v->smagorinsky *
                  (sfx_level(&v->g, k, SFX_LES_FILTER) + sfx_level(&v->g, k + 1, SFX_LES_FILTER)) /
                  (real)(2 * SFX_KARMAN);
    real unmixed = distance * distance / (distance * distance + length * length);
    real left = 1 - distance * *sfx_surface(v, top, SFX_LES_INVERSE_REACH, i, j);
    left = SFX_MAX(left, (real)0);
    return unmixed * left * left * *sfx_surface(v, top, SFX_LES_STRESS + field, i, j);
}

SFX_INLINE real sfx_near_wall_fluxes(const struct sfx_les_view *v, int field, ptrdiff_t i, int j,
                                     int k)
{
    real flux = 0;
    SFX_UNROLL
    for (int top = 0; top < 2; top++) {
        if (sfx_near_wall(v, top, field, k))
            flux += sfx_near_wall_flux(v, top, field, i, j, k);
    }
    return flux;
}

#endif
