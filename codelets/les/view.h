/* A task's buffers and constants, typed for one precision. Kernels take this by value. */
#ifndef SFX_CODELETS_LES_VIEW_H
#define SFX_CODELETS_LES_VIEW_H

#include "codelets/les/geometry.h"
#include "codelets/les/task.h"

struct sfx_les_view {
    struct sfx_geometry g;
    struct sfx_field arrays[SFX_LES_ARRAYS]; /* those of doubles are not typed here */
    const real *base;
    void *scratch;
    double *totals;

    int fields;
    real viscosity, diffusivity, inverse_prandtl;
    real buoyancy, force[2];
    real sponge_from, sponge_scale; /* the rate is the scale times the square of the height above */
    real dt, weights[3], ratio;
    real inverse_dt;
    int sponge_level;
    real smagorinsky;
    int near_wall_faces[2];
};

static inline void *sfx_les_buffer(const struct sfx_les_arguments *a, void *buffers[],
                                   enum sfx_les_role role)
{
    return sfx_buffer(buffers, a->buffers[role]);
}

static inline struct sfx_les_view sfx_les_view_of(const struct sfx_les_arguments *a,
                                                  void *buffers[])
{
    const struct sfx_les_physics *physics = &a->physics;
    double sponge_depth = a->mesh.top - physics->sponge_from;
    struct sfx_les_view view = {
        sfx_geometry_of(&a->mesh, sfx_les_buffer(a, buffers, SFX_LES_LEVELS),
                        sfx_les_buffer(a, buffers, SFX_LES_GROUND)),
        {{NULL, 0}},
        (const real *)sfx_les_buffer(a, buffers, SFX_LES_BASE),
        sfx_les_buffer(a, buffers, SFX_LES_SCRATCH),
        (double *)sfx_les_buffer(a, buffers, SFX_LES_TOTALS),
        physics->fields,
        (real)physics->viscosity,
        (real)physics->diffusivity,
        (real)physics->inverse_turbulent_prandtl,
        (real)physics->buoyancy,
        {(real)physics->force[0], (real)physics->force[1]},
        (real)physics->sponge_from,
        (real)(physics->sponge_rate > 0 ? physics->sponge_rate / (sponge_depth * sponge_depth) : 0),
        (real)a->step.dt,
        {(real)a->step.weights[0], (real)a->step.weights[1], (real)a->step.weights[2]},
        (real)a->step.ratio,
        (real)(1 / a->step.dt),
        physics->sponge_level,
        (real)physics->smagorinsky,
        {physics->near_wall_faces[0], physics->near_wall_faces[1]}};
    for (int role = 0; role < SFX_LES_ARRAYS; role++) {
        struct sfx_les_mesh mesh = a->mesh;
        mesh.tile.ghost_y = sfx_les_ghost_rows(role);
        view.arrays[role] =
            sfx_field_of(&mesh, sfx_buffer(buffers, a->buffers[role]), a->planes[role]);
    }
    return view;
}

static inline struct sfx_mirror sfx_les_state_mirror(const struct sfx_les_arguments *a,
                                                     void *buffers[])
{
    struct sfx_mirror mirror = a->physics.mirror;
    mirror.offsets = sfx_les_buffer(a, buffers, SFX_LES_WALL_OFFSETS);
    return mirror;
}

/* Fills the ghosts of the array whose edges the task reads. */
static inline void sfx_les_fill(sfx_fill_function *fill, const struct sfx_les_arguments *a,
                                void *buffers[], enum sfx_les_role role,
                                const struct sfx_mirror *mirror)
{
    fill(&a->mesh, &a->edges, mirror, a->planes[role] / a->mesh.levels,
         sfx_les_buffer(a, buffers, role), buffers);
}

static inline struct sfx_filler sfx_les_filler(const struct sfx_les_arguments *a, void *buffers[],
                                               enum sfx_les_role role, struct sfx_mirror mirror)
{
    return sfx_filler_open(&a->mesh, &a->edges, &mirror, a->planes[role] / a->mesh.levels,
                           sfx_les_buffer(a, buffers, role), buffers);
}

/* The copies that publish the edges of an array, if the task does. */
static inline struct sfx_copies sfx_les_published(const struct sfx_les_arguments *a,
                                                  void *buffers[], enum sfx_les_role role)
{
    return sfx_les_edge_copies(&a->mesh, &a->edges, a->planes[role] / a->mesh.levels,
                               sfx_les_buffer(a, buffers, role), buffers);
}

/* Cell (i, j, k) of one field of an array. */
SFX_INLINE real *sfx_cell(const struct sfx_les_view *v, enum sfx_les_role role, int field,
                          ptrdiff_t i, int j, int k)
{
    return sfx_at(&v->g, v->arrays[role], i, j, field * v->g.levels + k);
}

SFX_INLINE real *sfx_surface(const struct sfx_les_view *v, int top, int item, ptrdiff_t i, int j)
{
    return sfx_at(&v->g, v->arrays[SFX_LES_SURFACE], i, j, sfx_les_surface_plane(top, item));
}

/* Molecular plus eddy diffusivity of a field. */
SFX_INLINE real sfx_diffusivity(const struct sfx_les_view *v, int field, real eddy)
{
    return field == SFX_LES_THETA ? v->diffusivity + eddy * v->inverse_prandtl
                                  : v->viscosity + eddy;
}

/* A field of the base state, at a height above the lowest ground. */
SFX_INLINE real sfx_base_state(const struct sfx_les_view *v, int field, real z)
{
    real place = z * v->g.inverse_top * (SFX_LES_BASE_POINTS - 1);
    int point = field * SFX_LES_BASE_POINTS + (int)place;
    return v->base[point] + (place - (real)(int)place) * (v->base[point + 1] - v->base[point]);
}

#endif
