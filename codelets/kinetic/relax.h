/* Relaxation towards equilibrium over a time h, by Crank-Nicolson:
 *
 *     f += omega (equilibrium - f),   omega = h / (tau + h / 2).
 *
 * For shocks, `gauge` and codelets/kinetic/shock.h first choose a tau for each node. */
#ifndef SFX_CODELETS_KINETIC_RELAX_H
#define SFX_CODELETS_KINETIC_RELAX_H

#include "codelets/dg/quadrature.h"
#include "codelets/isa.h"
#include "codelets/kinetic/state.h"

/* The planes of the scratch. */
enum {
    SFX_GAUGED_DENSITY,
    SFX_GAUGED_PRESSURE,
    SFX_GAUGED_TIME,
    SFX_GAUGED_PLANES
};

struct sfx_kinetic_relax {
    struct sfx_kinetic_state state;
    double h;
    bool is_forced;
    struct sfx_quadrature quadrature;
    double *gauged; /* NULL unless it looks for shocks */
    struct {
        int quadrature, scratch;
    } buffers;
};

static inline void sfx_kinetic_find_relaxed(struct sfx_kinetic_relax *r, void *buffers[])
{
    sfx_kinetic_find_planes(&r->state, buffers);
    r->quadrature.runs = (const struct sfx_weight_run *)sfx_buffer(buffers, r->buffers.quadrature);
    r->gauged = (double *)sfx_buffer(buffers, r->buffers.scratch);
}

SFX_INLINE double *sfx_gauged(const struct sfx_kinetic_relax *r, int plane, int node)
{
    return r->gauged + (size_t)plane * r->state.pitch + node;
}

SFX_INLINE void sfx_kinetic_gauge(struct sfx_variant v, const struct sfx_kinetic_relax *r, int node)
{
    struct sfx_kinetic_shape s = sfx_model_shape(v);
    sfx_pack f[SFX_MOST_PLANES], w[SFX_MOST_CONSERVED], fields[SFX_MOST_FIELDS];
    if (s.pressure == SFX_NONE)
        return;
    sfx_kinetic_load(v, &r->state, node, f, w);
    SFX_MODEL(v, observe, &r->state.physics, w, fields);
    sfx_pack_store(sfx_gauged(r, SFX_GAUGED_DENSITY, node), fields[s.density]);
    sfx_pack_store(sfx_gauged(r, SFX_GAUGED_PRESSURE, node), fields[s.pressure]);
}

/* A force adds the change that it makes to the equilibrium. */
SFX_INLINE void sfx_kinetic_relax_node(struct sfx_variant v, const struct sfx_kinetic_relax *r,
                                       int node)
{
    struct sfx_kinetic_shape s = sfx_model_shape(v);
    const struct sfx_kinetic_physics *p = &r->state.physics;
    sfx_pack f[SFX_MOST_PLANES], w[SFX_MOST_CONSERVED], settled[SFX_MOST_PLANES];
    sfx_kinetic_load(v, &r->state, node, f, w);
    sfx_kinetic_equilibrium(v, p, w, settled);
    sfx_pack lattice_omega = sfx_pack_of(r->h / (p->lattice_time + r->h / 2));
    sfx_pack vector_omega = sfx_pack_of(r->h / (p->vector_time + r->h / 2));
    if (s.pressure != SFX_NONE && r->gauged)
        vector_omega = r->h / (sfx_pack_load(sfx_gauged(r, SFX_GAUGED_TIME, node)) + r->h / 2);
    FOR_UNROLLED (i, sfx_plane_count(s))
        f[i] += (i < sfx_lattice_count(s) ? lattice_omega : vector_omega) * (settled[i] - f[i]);
    if (s.has_lattice && r->is_forced) {
        sfx_pack pushed[SFX_MOST_PLANES];
        sfx_kinetic_push(s, p, r->h, w);
        sfx_kinetic_equilibrium(v, p, w, pushed);
        FOR_UNROLLED (i, sfx_plane_count(s))
            f[i] += pushed[i] - settled[i];
    }
    FOR_UNROLLED (i, sfx_plane_count(s))
        sfx_pack_store(r->state.planes[i] + node, f[i]);
}

/* The bounds are multiples of SFX_KINETIC_GRAIN, to which the planes are padded. */
enum {
    SFX_KINETIC_GRAIN = 8
};

typedef void sfx_kinetic_range_function(const struct sfx_kinetic_relax *r, int begin, int end);
SFX_SIMD_DECLARE(sfx_kinetic_range_function, sfx_kinetic_gauge_range);
SFX_SIMD_DECLARE(sfx_kinetic_range_function, sfx_kinetic_relax_range);

extern struct starpu_codelet sfx_kinetic_relax_codelet;
SFX_C_LINKAGE void sfx_kinetic_relax_cuda(void *buffers[], void *arguments);

#endif
