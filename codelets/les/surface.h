/* The boundary conditions at the ground and the top, reduced to the coefficients of the surface
 * array, so that no later stage asks what kind they are. They act along the true normal. */
#ifndef SFX_CODELETS_LES_SURFACE_H
#define SFX_CODELETS_LES_SURFACE_H

#include "codelets/les/similarity.h"
#include "codelets/les/view.h"

/* One end of one column. */
struct sfx_patch {
    double inward; /* +1 at the ground, -1 at the top */
    double slope[2];
    double area;  /* per horizontal area */
    double depth; /* along the normal, per level height */
    double normal[3];
    double distance; /* of the nearest cell centre, along the normal */
    double values[4], wall[4];
    double wall_slope[4]; /* slope . the gradient of the wall's value along the wall */
    double normal_speed, tangential[3], speed; /* relative to the wall */
};

SFX_INLINE struct sfx_patch sfx_patch_at(const struct sfx_les_view *v, int top, int i, int j)
{
    const struct sfx_geometry *g = &v->g;
    int k = top ? g->levels - 1 : 0;
    struct sfx_column column = sfx_column_at(g, true, i, j);
    struct sfx_patch patch = {top ? -1.0 : 1.0,
                              {top ? 0.0 : column.slope[0], top ? 0.0 : column.slope[1]}};
    patch.area = sqrt(1 + patch.slope[0] * patch.slope[0] + patch.slope[1] * patch.slope[1]);
    patch.depth = column.stretch / patch.area;
    patch.distance = column.stretch / (2 * sfx_level(g, k, SFX_LES_INVERSE_THICKNESS) * patch.area);
    int row = v->arrays[SFX_LES_WALL_VALUES].row;
    SFX_UNROLL
    for (int field = 0; field < 4; field++) {
        const real *wall = sfx_at(g, v->arrays[SFX_LES_WALL_VALUES], i, j, 4 * top + field);
        patch.values[field] = field < v->fields ? *sfx_cell(v, SFX_LES_STATE, field, i, j, k) : 0;
        patch.wall[field] = wall[0];
        patch.wall_slope[field] =
            (patch.slope[0] * (wall[1] - wall[-1]) * g->inverse_spacing[0] +
             patch.slope[1] * (wall[row] - wall[-row]) * g->inverse_spacing[1]) /
            2;
    }
    SFX_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        patch.normal[axis] = (axis < 2 ? -patch.slope[axis % 2] : 1) / patch.area;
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
    items[SFX_LES_CONDUCTANCE + field] = diffusivity * patch->area / patch->distance;
    items[SFX_LES_TARGET + field] = patch->wall[field];
    items[SFX_LES_EXPLICIT_FLUX + field] = diffusivity * patch->wall_slope[field];
    items[SFX_LES_WALL_DERIVATIVE + field] = patch->inward *
                                             (patch->values[field] - patch->wall[field]) /
                                             (patch->distance * patch->area);
}

/* The normal velocity is held at zero, and the tangential one feels `drag` times itself. `shear` is
 * the latter's gradient over itself. */
SFX_INLINE void sfx_slide(const struct sfx_patch *patch, double viscosity, double drag,
                          double shear, double *items)
{
    double hold = viscosity / patch->distance;
    SFX_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        double n = patch->normal[axis];
        double others = patch->normal_speed - n * patch->values[axis];
        items[SFX_LES_CONDUCTANCE + axis] = patch->area * (hold * n * n + drag * (1 - n * n));
        items[SFX_LES_EXPLICIT_FLUX + axis] = patch->area * (drag - hold) * n * others;
        items[SFX_LES_WALL_DERIVATIVE + axis] =
            patch->inward / patch->area *
            (shear * patch->tangential[axis] + n * patch->normal_speed / patch->distance);
    }
}

/* What near_wall.h spreads. Stable air confines eddies to where phi is not far above 1. */
SFX_INLINE void sfx_lend_stress(const struct sfx_patch *patch, double reach, double friction,
                                double phi, double *items)
{
    items[SFX_LES_STRESS] = patch->area * friction * friction;
    items[SFX_LES_INVERSE_REACH] =
        patch->depth * (1 / reach + fmax(phi - 1, 0.0) / patch->distance);
}

SFX_INLINE void sfx_rough_surface(const struct sfx_les_view *v,
                                  const struct sfx_les_surface *surface,
                                  const struct sfx_patch *patch, double *items)
{
    const double calm = 0.1; /* m/s: the least wind that a heated or cooled surface feels */
    const double d = patch->distance;
    bool flux_given = surface->heating != SFX_LES_WALL_THETA;
    double excess = patch->wall[SFX_LES_THETA] - (flux_given ? 0 : patch->values[SFX_LES_THETA]);
    double lift =
        surface->heating == SFX_LES_THETA_GRADIENT ? 0 : patch->inward * v->buoyancy * excess;
    double speed = lift == 0 ? patch->speed : fmax(patch->speed, calm);
    double bulk = lift == 0 ? 0 : -lift * d / (speed * speed);
    if (flux_given && lift != 0)
        bulk /= SFX_KARMAN * SFX_KARMAN * speed;
    struct sfx_similarity law =
        sfx_solve_similarity(surface->z0 / d, surface->z0_heat / d, bulk, flux_given);

    double ratio = SFX_KARMAN / law.integral[0]; /* of the friction velocity to the speed */
    double friction = ratio * speed;
    sfx_slide(patch, v->viscosity, ratio * friction, ratio * law.phi[0] / (SFX_KARMAN * d), items);
    items[SFX_LES_FRICTION_VELOCITY] = friction;
    /* The drag is quadratic, which doubles its response; the cell is twice the distance deep. */
    items[SFX_LES_COUPLING_RATE] =
        ratio * friction * sqrt(patch->area * patch->area - 1) / (patch->area * patch->area * d);
    if (surface->reach > 0)
        sfx_lend_stress(patch, surface->reach, friction, law.phi[0], items);
    if (surface->heating == SFX_LES_THETA_GRADIENT)
        return;
    double transfer = flux_given ? 1 : friction * SFX_KARMAN / law.integral[1];
    if (!flux_given) {
        items[SFX_LES_CONDUCTANCE + SFX_LES_THETA] = patch->area * transfer;
        items[SFX_LES_EXPLICIT_FLUX + SFX_LES_THETA] = 0;
    }
    if (friction > 0)
        items[SFX_LES_WALL_DERIVATIVE + SFX_LES_THETA] = -patch->inward * transfer * excess *
                                                         law.phi[1] /
                                                         (SFX_KARMAN * d * friction * patch->area);
}

/* The surface with one column's roughness lengths. */
SFX_INLINE struct sfx_les_surface sfx_local_surface(const struct sfx_les_view *v,
                                                    struct sfx_les_surface surface, int top, int i,
                                                    int j)
{
    const real *z0 = sfx_at(&v->g, v->arrays[SFX_LES_WALL_VALUES], i, j, SFX_LES_MAPPED_Z0);
    if (!top && *z0 > 0) {
        surface.z0 = *z0;
        surface.z0_heat =
            *sfx_at(&v->g, v->arrays[SFX_LES_WALL_VALUES], i, j, SFX_LES_MAPPED_Z0_HEAT);
    }
    return surface;
}

SFX_INLINE void sfx_update_surface(const struct sfx_les_view *v,
                                   const struct sfx_les_surface *surface, int top, int i, int j)
{
    const struct sfx_patch patch = sfx_patch_at(v, top, i, j);
    const double given = patch.wall[SFX_LES_THETA];
    double items[SFX_LES_SURFACE_ITEMS] = {0};
    if (surface->heating == SFX_LES_WALL_THETA) {
        sfx_hold_value(&patch, SFX_LES_THETA, v->diffusivity, items);
    } else if (surface->heating == SFX_LES_THETA_GRADIENT) {
        items[SFX_LES_GIVEN_GRADIENT] = -patch.inward * given;
        items[SFX_LES_WALL_DERIVATIVE + SFX_LES_THETA] = given;
    } else {
        items[SFX_LES_EXPLICIT_FLUX + SFX_LES_THETA] = patch.area * given;
        if (surface->type == SFX_LES_WALL && v->diffusivity > 0)
            items[SFX_LES_WALL_DERIVATIVE + SFX_LES_THETA] = -patch.inward * given / v->diffusivity;
    }

    if (surface->type == SFX_LES_ROUGH) {
        const struct sfx_les_surface local = sfx_local_surface(v, *surface, top, i, j);
        sfx_rough_surface(v, &local, &patch, items);
    } else if (surface->type == SFX_LES_SLIP) {
        sfx_slide(&patch, v->viscosity, 0, 0, items);
    } else {
        SFX_UNROLL
        for (int axis = 0; axis < 3; axis++)
            sfx_hold_value(&patch, axis, v->viscosity, items);
        items[SFX_LES_FRICTION_VELOCITY] = sqrt(v->viscosity * patch.speed / patch.distance);
    }
    SFX_UNROLL
    for (int item = 0; item < SFX_LES_SURFACE_ITEMS; item++)
        *sfx_surface(v, top, item, i, j) = (real)items[item];
}

#endif
