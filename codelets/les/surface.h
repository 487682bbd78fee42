/* The boundary conditions at the ground and the top, reduced to the coefficients of the surface
 * array, so that no later stage asks what kind they are. They act along the true normal. */
#ifndef SFX_CODELETS_LES_SURFACE_H
#define SFX_CODELETS_LES_SURFACE_H

#include "codelets/les/similarity.h"
#include "codelets/les/view.h"

/* The ground or the top. A core makes constants of its type, its heating and `sloped`; its other
 * choices are factors, since a branch on them would keep a loop from vectorising. */
struct sfx_end {
    struct sfx_les_surface surface;
    bool sloped;
    int top, level;
    int theta_field;             /* without theta another stands in, */
    double thermal;              /* times 0 */
    double inward;               /* +1 at the ground, -1 at the top */
    double mapped;               /* whether a roughness map applies */
    double lends, inverse_reach; /* of the near-wall stress; both 0 for none */
    double inverse_diffusivity;  /* of theta at a smooth wall; else 0 */
};

SFX_INLINE struct sfx_end sfx_end_of(const struct sfx_les_view *v, struct sfx_les_surface surface,
                                     bool terrain, int top)
{
    const bool conducts = surface.type == SFX_LES_WALL && v->diffusivity > 0;
    const struct sfx_end end = {surface,
                                terrain && !top,
                                top,
                                top ? v->g.levels - 1 : 0,
                                v->fields - 1,
                                (double)(v->fields > SFX_LES_THETA),
                                top ? -1.0 : 1.0,
                                (double)!top,
                                (double)(surface.reach > 0),
                                surface.reach > 0 ? 1 / surface.reach : 0,
                                conducts ? 1.0 / v->diffusivity : 0};
    return end;
}

/* One end of one column. */
struct sfx_patch {
    double inward;
    double slope[2];
    double area, inverse_area; /* per horizontal area */
    double depth;              /* along the normal, per level height */
    double normal[3];
    double distance, inverse_distance; /* of the nearest cell centre, along the normal */
    double values[4], wall[4];
    double wall_slope[4]; /* slope . the gradient of the wall's value along the wall */
    double normal_speed, tangential[3], speed; /* relative to the wall */
};

SFX_INLINE struct sfx_patch sfx_patch_at(const struct sfx_les_view *v, const struct sfx_end *end,
                                         ptrdiff_t i, int j)
{
    const struct sfx_geometry *g = &v->g;
    const int k = end->level;
    struct sfx_column column = sfx_column_at(g, true, i, j);
    struct sfx_patch patch = {
        end->inward, {end->sloped ? column.slope[0] : 0, end->sloped ? column.slope[1] : 0}};
    patch.area = sqrt(1 + patch.slope[0] * patch.slope[0] + patch.slope[1] * patch.slope[1]);
    patch.inverse_area = 1 / patch.area;
    patch.depth = column.stretch * patch.inverse_area;
    patch.distance = patch.depth * (0.5 / sfx_level(g, k, SFX_LES_INVERSE_THICKNESS));
    patch.inverse_distance = 1 / patch.distance;
    int row = v->arrays[SFX_LES_WALL_VALUES].row;
    SFX_UNROLL
    for (int field = 0; field < 4; field++) {
        const real *wall = sfx_at(g, v->arrays[SFX_LES_WALL_VALUES], i, j, 4 * end->top + field);
        patch.values[field] =
            field == SFX_LES_THETA
                ? end->thermal * *sfx_cell(v, SFX_LES_STATE, end->theta_field, i, j, k)
                : *sfx_cell(v, SFX_LES_STATE, field, i, j, k);
        patch.wall[field] = wall[0];
        if (end->sloped)
            patch.wall_slope[field] =
                (patch.slope[0] * (wall[1] - wall[-1]) * g->inverse_spacing[0] +
                 patch.slope[1] * (wall[row] - wall[-row]) * g->inverse_spacing[1]) /
                2;
    }
    SFX_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        patch.normal[axis] = (axis < 2 ? -patch.slope[axis % 2] : 1) * patch.inverse_area;
        patch.normal_speed += (patch.values[axis] - patch.wall[axis]) * patch.normal[axis];
    }
    SFX_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        patch.tangential[axis] =
            patch.values[axis] - patch.wall[axis] - patch.normal_speed * patch.normal[axis];
        patch.speed += patch.tangential[axis] * patch.tangential[axis];
    }
    patch.speed = sqrt(patch.speed);
    return patch;
}

/* A field that takes the wall's value. */
SFX_INLINE void sfx_hold_value(const struct sfx_patch *patch, int field, double diffusivity,
                               double *items)
{
    items[SFX_LES_CONDUCTANCE + field] = diffusivity * patch->area * patch->inverse_distance;
    items[SFX_LES_TARGET + field] = patch->wall[field];
    items[SFX_LES_EXPLICIT_FLUX + field] = diffusivity * patch->wall_slope[field];
    items[SFX_LES_WALL_DERIVATIVE + field] = patch->inward *
                                             (patch->values[field] - patch->wall[field]) *
                                             patch->inverse_distance * patch->inverse_area;
}

/* The normal velocity is held at zero, and the tangential one feels `drag` times itself. `shear` is
 * the latter's gradient over itself. */
SFX_INLINE void sfx_slide(const struct sfx_patch *patch, double viscosity, double drag,
                          double shear, double *items)
{
    double hold = viscosity * patch->inverse_distance;
    SFX_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        double n = patch->normal[axis];
        double others = patch->normal_speed - n * patch->values[axis];
        items[SFX_LES_CONDUCTANCE + axis] = patch->area * (hold * n * n + drag * (1 - n * n));
        items[SFX_LES_EXPLICIT_FLUX + axis] = patch->area * (drag - hold) * n * others;
        items[SFX_LES_WALL_DERIVATIVE + axis] =
            patch->inward * patch->inverse_area *
            (shear * patch->tangential[axis] + n * patch->normal_speed * patch->inverse_distance);
    }
}

/* What near_wall.h spreads. Stable air confines eddies to where phi is not far above 1. */
SFX_INLINE void sfx_lend_stress(const struct sfx_patch *patch, const struct sfx_end *end,
                                double friction, double phi, double *items)
{
    items[SFX_LES_STRESS] = end->lends * patch->area * friction * friction;
    items[SFX_LES_INVERSE_REACH] =
        patch->depth * (end->inverse_reach + SFX_MAX(phi - 1, 0.0) * patch->inverse_distance);
}

/* What heats the air over a rough surface, and the wind that it feels. */
struct sfx_exchange {
    double excess; /* of the surface's theta over the air's, or else its heat flux */
    double lift, speed;
};

SFX_INLINE struct sfx_exchange sfx_exchange_at(const struct sfx_les_view *v,
                                               enum sfx_les_heating heating,
                                               const struct sfx_patch *patch)
{
    const double calm = 0.1; /* m/s: the least wind that a heated or cooled surface feels */
    double excess = patch->wall[SFX_LES_THETA] -
                    (heating == SFX_LES_WALL_THETA ? patch->values[SFX_LES_THETA] : 0);
    double lift = heating == SFX_LES_THETA_GRADIENT ? 0 : patch->inward * v->buoyancy * excess;
    double least = lift == 0 ? 0 : calm;
    const struct sfx_exchange exchange = {excess, lift, SFX_MAX(least, patch->speed)};
    return exchange;
}

/* Gives one lane of the law a column's roughness and stability. */
SFX_INLINE void sfx_pose_similarity(const struct sfx_les_view *v, const struct sfx_end *end,
                                    ptrdiff_t i, int j, struct sfx_similarity *law, ptrdiff_t lane)
{
    const struct sfx_patch patch = sfx_patch_at(v, end, i, j);
    const struct sfx_exchange air = sfx_exchange_at(v, end->surface.heating, &patch);
    const struct sfx_field walls = v->arrays[SFX_LES_WALL_VALUES];
    double z0 = end->mapped * *sfx_at(&v->g, walls, i, j, SFX_LES_MAPPED_Z0);
    double z0_heat = *sfx_at(&v->g, walls, i, j, SFX_LES_MAPPED_Z0_HEAT);
    law->roughness[0][lane] = (z0 > 0 ? z0 : end->surface.z0) * patch.inverse_distance;
    law->roughness[1][lane] = (z0 > 0 ? z0_heat : end->surface.z0_heat) * patch.inverse_distance;
    double stirring = air.speed * air.speed;
    if (end->surface.heating != SFX_LES_WALL_THETA)
        stirring *= SFX_KARMAN * SFX_KARMAN * air.speed;
    law->bulk[lane] = air.lift == 0 ? 0 : -air.lift * patch.distance / stirring;
}

SFX_INLINE void sfx_rough_surface(const struct sfx_les_view *v, const struct sfx_end *end,
                                  const struct sfx_patch *patch, const struct sfx_similarity *law,
                                  ptrdiff_t lane, double *items)
{
    const struct sfx_exchange air = sfx_exchange_at(v, end->surface.heating, patch);
    const double inverse_eddy = patch->inverse_distance * (1 / SFX_KARMAN);
    double ratio = SFX_KARMAN / law->integral[0][lane]; /* of the friction velocity to the speed */
    double friction = ratio * air.speed;
    sfx_slide(patch, v->viscosity, ratio * friction, ratio * law->phi[0][lane] * inverse_eddy,
              items);
    items[SFX_LES_FRICTION_VELOCITY] = friction;
    /* The drag is quadratic, which doubles its response; the cell is twice the distance deep. */
    items[SFX_LES_COUPLING_RATE] = ratio * friction * sqrt(patch->area * patch->area - 1) *
                                   patch->inverse_area * patch->inverse_area *
                                   patch->inverse_distance;
    sfx_lend_stress(patch, end, friction, law->phi[0][lane], items);
    if (end->surface.heating == SFX_LES_THETA_GRADIENT)
        return;
    double transfer = 1;
    if (end->surface.heating == SFX_LES_WALL_THETA) {
        transfer = friction * SFX_KARMAN / law->integral[1][lane];
        items[SFX_LES_CONDUCTANCE + SFX_LES_THETA] = patch->area * transfer;
        items[SFX_LES_EXPLICIT_FLUX + SFX_LES_THETA] = 0;
    }
    if (friction > 0)
        items[SFX_LES_WALL_DERIVATIVE + SFX_LES_THETA] = -patch->inward * transfer * air.excess *
                                                         law->phi[1][lane] * inverse_eddy *
                                                         patch->inverse_area / friction;
}

SFX_INLINE void sfx_heat_surface(const struct sfx_les_view *v, const struct sfx_end *end,
                                 const struct sfx_patch *patch, double *items)
{
    const double given = patch->wall[SFX_LES_THETA];
    if (end->surface.heating == SFX_LES_WALL_THETA) {
        sfx_hold_value(patch, SFX_LES_THETA, v->diffusivity, items);
    } else if (end->surface.heating == SFX_LES_THETA_GRADIENT) {
        items[SFX_LES_GIVEN_GRADIENT] = -patch->inward * given;
        items[SFX_LES_WALL_DERIVATIVE + SFX_LES_THETA] = given;
    } else {
        items[SFX_LES_EXPLICIT_FLUX + SFX_LES_THETA] = patch->area * given;
        items[SFX_LES_WALL_DERIVATIVE + SFX_LES_THETA] =
            -patch->inward * given * end->inverse_diffusivity;
    }
}

SFX_INLINE void sfx_store_surface(const struct sfx_les_view *v, const struct sfx_end *end,
                                  ptrdiff_t i, int j, const struct sfx_similarity *law,
                                  ptrdiff_t lane)
{
    const struct sfx_patch patch = sfx_patch_at(v, end, i, j);
    double items[SFX_LES_SURFACE_ITEMS] = {0};
    sfx_heat_surface(v, end, &patch, items);
    if (end->surface.type == SFX_LES_ROUGH) {
        sfx_rough_surface(v, end, &patch, law, lane, items);
    } else if (end->surface.type == SFX_LES_SLIP) {
        sfx_slide(&patch, v->viscosity, 0, 0, items);
    } else {
        SFX_UNROLL
        for (int axis = 0; axis < 3; axis++)
            sfx_hold_value(&patch, axis, v->viscosity, items);
        items[SFX_LES_FRICTION_VELOCITY] =
            sqrt(v->viscosity * patch.speed * patch.inverse_distance);
    }
    SFX_UNROLL_ALL
    for (int item = 0; item < SFX_LES_SURFACE_ITEMS; item++)
        *sfx_surface(v, end->top, item, i, j) = (real)items[item];
}

/* For `count` columns from (i, j) on, a batch at most, if their surface is rough. */
SFX_INLINE void sfx_find_similarity(const struct sfx_les_view *v, const struct sfx_end *end,
                                    ptrdiff_t i, int j, int count, struct sfx_similarity *law)
{
    if (end->surface.type != SFX_LES_ROUGH)
        return;
    SFX_FOR_LANES (lane, count)
        sfx_pose_similarity(v, end, i + lane, j, law, lane);
    sfx_solve_similarity(law, count, end->surface.heating != SFX_LES_WALL_THETA);
}

#ifndef __CUDACC__
/* Finds and stores a row of the surface, on a core. */
#define sfx_update_surface_row SFX_SIMD_DEFINE(SFX_REAL(sfx_update_surface_row))
void sfx_update_surface_row(const struct sfx_les_view *v, const struct sfx_end *end, int j);
#endif

#endif
