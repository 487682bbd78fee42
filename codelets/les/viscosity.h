/* Smagorinsky's eddy viscosity, with Lilly's stability correction:
 *
 *     nu_t = l^2 sqrt(max(2 S_ij S_ij - N^2 / Pr_t, 0))
 *
 * Near a rough surface 1 / l^2 = 1 / (Cs Delta)^2 + 1 / (kappa (d + z0))^2, after Mason; near a
 * smooth one l is also damped in wall units. The strain is the mean of that from forward and from
 * backward differences, since central ones would not see the shortest wave.
 *
 * The same pass finds how fast the state can change, which limits the step. */
#ifndef SFX_CODELETS_LES_VISCOSITY_H
#define SFX_CODELETS_LES_VISCOSITY_H

#include <string.h>

#include "codelets/grid/tagged.h"
#include "codelets/les/surface.h"

struct sfx_closure {
    real ringing;
    real active[2]; /* inverse spacings, but 0 along a periodic axis of one cell */
    struct sfx_les_surface surfaces[2];
    int x0, y0, cells[2];
};

static inline struct sfx_closure sfx_closure_of(const struct sfx_les_arguments *a)
{
    const struct sfx_les_mesh *mesh = &a->mesh;
    const struct sfx_closure closure = {
        (real)a->physics.ringing,
        {(real)(mesh->cells[0] > 1 || mesh->walls[SFX_XMIN] ? mesh->inverse_spacing[0] : 0),
         (real)(mesh->cells[1] > 1 || mesh->walls[SFX_YMIN] ? mesh->inverse_spacing[1] : 0)},
        {a->physics.surfaces[0], a->physics.surfaces[1]},
        mesh->tile.x0,
        mesh->tile.y0,
        {mesh->cells[0], mesh->cells[1]}};
    return closure;
}

/* The surface that damps the mixing length of a level, as factors that need no branch. */
struct sfx_damping {
    int top;
    real distance, z0;           /* on flat ground */
    real inverse_karman_squared; /* 0 for no surface */
    real viscous;                /* (26 nu)^2 at a smooth one */
    real filter;
};

SFX_INLINE struct sfx_damping sfx_damping_at(const struct sfx_les_view *v,
                                             const struct sfx_closure *closure,
                                             const struct sfx_layer *layer)
{
    const real van_driest = 26;
    bool slips[2] = {closure->surfaces[0].type == SFX_LES_SLIP,
                     closure->surfaces[1].type == SFX_LES_SLIP};
    int top = slips[0] || (!slips[1] && 2 * layer->decay < 1);
    const struct sfx_les_surface *surface = &closure->surfaces[top];
    real viscous = surface->type == SFX_LES_WALL ? van_driest * v->viscosity : 0;
    const struct sfx_damping damping = {
        top,
        top ? layer->decay / v->g.inverse_top : layer->centre,
        (real)(surface->type == SFX_LES_ROUGH ? surface->z0 : 0),
        (real)(slips[0] && slips[1] ? 0 : 1 / (SFX_KARMAN * SFX_KARMAN)),
        viscous * viscous,
        v->smagorinsky * sfx_level(&v->g, layer->k, SFX_LES_FILTER)};
    return damping;
}

SFX_INLINE real sfx_mixing_length_squared(const struct sfx_les_view *v, bool terrain,
                                          const struct sfx_damping *damping,
                                          struct sfx_column column, ptrdiff_t i, int j)
{
    real filter = damping->filter;
    if (terrain)
        filter *= *sfx_at(&v->g, v->g.ground, i, j, SFX_LES_FILTER_STRETCH);
    real distance = damping->distance * column.stretch + damping->z0;
    real friction = *sfx_surface(v, damping->top, SFX_LES_FRICTION_VELOCITY, i, j) * distance;
    real inertial = friction * friction + (damping->viscous > 0 ? 0 : 1);
    real blend = distance * distance + filter * filter * damping->inverse_karman_squared;
    return filter * filter * distance * distance * inertial /
           (blend * (inertial + damping->viscous));
}

/* Along z, towards the cell below (0) or above (1). `inner` says that both exist. At an end
 * the rise is 0, and a factor brings in the wall's derivative, since a branch would not vectorise.
 */
SFX_INLINE real sfx_vertical_derivative(const struct sfx_les_view *v, bool inner,
                                        struct sfx_column column, const struct sfx_layer *layer,
                                        int field, int above, ptrdiff_t i, int j)
{
    const real *c = sfx_cell(v, SFX_LES_STATE, field, i, j, layer->k);
    real rise = above ? c[layer->up] - c[0] : c[0] - c[layer->down];
    real derivative = rise * layer->inverse_gap[above] * column.inverse_stretch;
    if (!inner)
        derivative += (real)((above ? layer->up : layer->down) == 0) *
                      *sfx_surface(v, above, SFX_LES_WALL_DERIVATIVE + field, i, j);
    return derivative;
}

/* 2 S_ij S_ij from backward (0) or forward (1) differences. */
SFX_INLINE real sfx_strain_squared(const struct sfx_les_view *v, bool terrain, bool inner,
                                   struct sfx_column column, const struct sfx_layer *layer,
                                   int forward, ptrdiff_t i, int j)
{
    real d[3][3];
    SFX_UNROLL
    for (int field = 0; field < 3; field++) {
        const real *c = sfx_cell(v, SFX_LES_STATE, field, i, j, layer->k);
        d[field][2] = sfx_vertical_derivative(v, inner, column, layer, field, forward, i, j);
        SFX_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            int a = sfx_stride(axis, v->arrays[SFX_LES_STATE].row);
            d[field][axis] = (forward ? c[a] - c[0] : c[0] - c[-a]) * v->g.inverse_spacing[axis];
            if (terrain)
                d[field][axis] -= column.slope[axis] * layer->decay * d[field][2];
        }
    }
    real xy = d[0][1] + d[1][0];
    real xz = d[0][2] + d[2][0];
    real yz = d[1][2] + d[2][1];
    return 2 * (d[0][0] * d[0][0] + d[1][1] * d[1][1] + d[2][2] * d[2][2]) + xy * xy + xz * xz +
           yz * yz;
}

/* Also for NaN. */
SFX_INLINE real sfx_bounded_rate(real square)
{
    const real runaway = 1e30F;
    return square < runaway ? square : runaway;
}

/* The square of a rate whose product with the step should not exceed the CFL number. The weights
 * put each process on the edge of third-order Adams-Bashforth's stability at the same product. */
SFX_INLINE real sfx_rate_squared(const struct sfx_les_view *v, const struct sfx_closure *closure,
                                 bool terrain, struct sfx_column column,
                                 const struct sfx_layer *layer, real eddy, real stratification,
                                 ptrdiff_t i, int j)
{
    real vertical = layer->inverse_thickness * column.inverse_stretch;
    real climb = *sfx_cell(v, SFX_LES_STATE, SFX_LES_W, i, j, layer->k);
    real advection = 0;
    /* Crank-Nicolson is stable at any step, but rings if that is too long. */
    real stiffness = closure->ringing * vertical * vertical;
    SFX_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        real velocity = *sfx_cell(v, SFX_LES_STATE, axis, i, j, layer->k);
        advection += fabs(velocity) * closure->active[axis];
        stiffness += 4 * closure->active[axis] * closure->active[axis];
        if (terrain) {
            climb -= column.slope[axis] * layer->decay * velocity;
            stiffness +=
                2 * fabs(column.slope[axis]) * layer->decay * closure->active[axis] * vertical;
        }
    }
    advection += fabs(climb) * vertical;
    real of_momentum = v->viscosity + 2 * eddy;
    real of_heat = v->diffusivity + eddy * v->inverse_prandtl;
    real diffusion = SFX_MAX(of_momentum, of_heat) * stiffness;
    return sfx_bounded_rate(advection * advection +
                            2 * (diffusion * diffusion + fabs(stratification)));
}

/* Stores the eddy viscosity, and returns the square of the cell's rate. */
SFX_INLINE real sfx_close_cell(const struct sfx_les_view *v, const struct sfx_closure *closure,
                               bool terrain, bool subgrid, bool inner,
                               const struct sfx_layer *layer, const struct sfx_damping *damping,
                               ptrdiff_t i, int j)
{
    struct sfx_column column = sfx_column_at(&v->g, terrain, i, j);
    /* Without theta the buoyancy is 0, and any field will do. */
    int theta = v->fields - 1;
    real below = sfx_vertical_derivative(v, inner, column, layer, theta, 0, i, j);
    real above = sfx_vertical_derivative(v, inner, column, layer, theta, 1, i, j);
    real stratification = v->buoyancy * (below + above) / 2;
    real eddy = 0;
    if (subgrid) {
        real strain = (sfx_strain_squared(v, terrain, inner, column, layer, 0, i, j) +
                       sfx_strain_squared(v, terrain, inner, column, layer, 1, i, j)) /
                      2;
        real production = strain - stratification * v->inverse_prandtl;
        eddy = sfx_mixing_length_squared(v, terrain, damping, column, i, j) *
               sqrt(SFX_MAX(production, (real)0));
        *sfx_cell(v, SFX_LES_EDDY, 0, i, j, layer->k) = eddy;
    }
    /* A wall's own gradient drives no waves. */
    if (!inner)
        stratification = v->buoyancy * ((real)(layer->up != 0) * above +
                                        (real)(!layer->up & (layer->down != 0)) * below);
    real square = sfx_rate_squared(v, closure, terrain, column, layer, eddy, stratification, i, j);
    if (terrain && !inner) {
        real coupling = (real)(layer->k == 0) * *sfx_surface(v, 0, SFX_LES_COUPLING_RATE, i, j);
        square = sfx_bounded_rate(SFX_MAX(2 * coupling * coupling, square));
    }
    return square;
}

SFX_INLINE double sfx_tag_rate(const struct sfx_closure *closure, double rate_squared, int i, int j,
                               int k)
{
    uint64_t row = (uint64_t)k * closure->cells[1] + closure->y0 + j;
    return sfx_tagged(rate_squared, row * closure->cells[0] + closure->x0 + i);
}

#endif
