/* Relaxation towards equilibrium over a time h, by Crank-Nicolson:
 *
 *     f += omega (equilibrium - f),   omega = h / (tau + h / 2).
 *
 * For shocks, `gauge` and codelets/kinetic/shock.h first choose a tau for each node.
 *
 * At a long step, what a mesh does not resolve flips its sign each time. Neither the transport nor
 * an omega near 2 damps that, and a lattice's quadratic equilibrium feeds it. So its moments w then
 * keep a share of their last values, for which a longer h makes up. That conserves their totals,
 * leaves steady flows alone, and cannot add energy. */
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
    double h;    /* 0 only fills the memory */
    double kept; /* the share of the last moments */
    bool is_forced;
    struct sfx_quadrature quadrature;
    double *gauged;   /* NULL unless it looks for shocks */
    int first_gauged; /* the node at which its planes begin */
    double *memory;   /* NULL, or a plane for each of the last moments */
    struct {
        int quadrature, scratch, memory;
    } buffers;
};

static inline void sfx_kinetic_find_relaxed(struct sfx_kinetic_relax *r, void *buffers[])
{
    sfx_kinetic_find_planes(&r->state, buffers);
    r->quadrature.runs = (const struct sfx_weight_run *)sfx_buffer(buffers, r->buffers.quadrature);
    r->gauged = (double *)sfx_buffer(buffers, r->buffers.scratch);
    r->memory = (double *)sfx_buffer(buffers, r->buffers.memory);
}

SFX_INLINE double *sfx_gauged(const struct sfx_kinetic_relax *r, int plane, int node)
{
    return r->gauged + (size_t)plane * r->state.pitch + (node - r->first_gauged);
}

/* Of the density and the pressure at some nodes. */
struct sfx_gauged_range {
    double least[2], most[2];
};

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

/* It takes them from f again, so that a restart finds the same bits. */
SFX_INLINE void sfx_kinetic_remember(struct sfx_kinetic_shape s, const struct sfx_kinetic_relax *r,
                                     int node, const sfx_pack *f)
{
    sfx_pack w[SFX_MOST_CONSERVED];
    sfx_kinetic_moments(s, &r->state.physics, f, w);
    FOR_UNROLLED (i, sfx_conserved_count(s))
        sfx_pack_store(r->memory + (size_t)i * r->state.pitch + node, w[i]);
}

SFX_INLINE void sfx_kinetic_hold_back(struct sfx_kinetic_shape s, const struct sfx_kinetic_relax *r,
                                      int node, sfx_pack *w)
{
    FOR_UNROLLED (i, sfx_conserved_count(s))
        w[i] += r->kept * (sfx_pack_load(r->memory + (size_t)i * r->state.pitch + node) - w[i]);
}

/* The force and the memory add the change that they make to the equilibrium. */
SFX_INLINE void sfx_kinetic_relax_node(struct sfx_variant v, const struct sfx_kinetic_relax *r,
                                       int node)
{
    struct sfx_kinetic_shape s = sfx_model_shape(v);
    const struct sfx_kinetic_physics *p = &r->state.physics;
    sfx_pack f[SFX_MOST_PLANES], w[SFX_MOST_CONSERVED], settled[SFX_MOST_PLANES];
    sfx_kinetic_load(v, &r->state, node, f, w);
    bool remembers = s.has_lattice && r->memory;
    if (remembers && r->h == 0) {
        sfx_kinetic_remember(s, r, node, f);
        return;
    }
    sfx_kinetic_equilibrium(v, p, w, settled);
    sfx_pack lattice_omega = sfx_pack_of(r->h / (p->lattice_time + r->h / 2));
    sfx_pack vector_omega = sfx_pack_of(r->h / (p->vector_time + r->h / 2));
    if (s.pressure != SFX_NONE && r->gauged)
        vector_omega = r->h / (sfx_pack_load(sfx_gauged(r, SFX_GAUGED_TIME, node)) + r->h / 2);
    FOR_UNROLLED (i, sfx_plane_count(s))
        f[i] += (i < sfx_lattice_count(s) ? lattice_omega : vector_omega) * (settled[i] - f[i]);
    if (remembers || (s.has_lattice && r->is_forced)) {
        sfx_pack pushed[SFX_MOST_PLANES];
        sfx_kinetic_push(s, p, r->h, w);
        if (remembers)
            sfx_kinetic_hold_back(s, r, node, w);
        sfx_kinetic_equilibrium(v, p, w, pushed);
        FOR_UNROLLED (i, sfx_plane_count(s))
            f[i] += pushed[i] - settled[i];
    }
    FOR_UNROLLED (i, sfx_plane_count(s))
        sfx_pack_store(r->state.planes[i] + node, f[i]);
    if (remembers)
        sfx_kinetic_remember(s, r, node, f);
}

enum {
    SFX_KINETIC_GRAIN = 8 /* nodes, to which the planes are padded */
};

/* Relaxes the nodes from `begin` to `middle`, and meanwhile gauges those from there to `end`, so
 * that the one hides the other's wait for memory. All three are multiples of the grain. */
typedef void sfx_kinetic_range_function(const struct sfx_kinetic_relax *r, int begin, int middle,
                                        int end, struct sfx_gauged_range *range);
SFX_SIMD_DECLARE(sfx_kinetic_range_function, sfx_kinetic_relax_range);

extern struct starpu_codelet sfx_kinetic_relax_codelet;
SFX_C_LINKAGE void sfx_kinetic_relax_cuda(void *buffers[], void *arguments);

#endif
