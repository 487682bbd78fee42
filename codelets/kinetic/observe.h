/* The fields that users see in one group, and the totals from which the time series are made. */
#ifndef SFX_CODELETS_KINETIC_OBSERVE_H
#define SFX_CODELETS_KINETIC_OBSERVE_H

#include "codelets/dg/quadrature.h"
#include "codelets/kinetic/boundary.h"

enum sfx_kinetic_total {
    SFX_KINETIC_CONSERVED,
    SFX_KINETIC_ENERGY = SFX_MOST_CONSERVED,
    SFX_KINETIC_FORCE,
    SFX_KINETIC_SUMS = SFX_KINETIC_FORCE + 3,
    SFX_KINETIC_SPEED = SFX_KINETIC_SUMS, /* the lattice speed that the state needs */
    SFX_KINETIC_NEGATED_DENSITY,
    SFX_KINETIC_NEGATED_PRESSURE,
    SFX_KINETIC_CURL,
    SFX_KINETIC_TOTALS,
    SFX_KINETIC_OBSERVE_BLOCKS = 1024 /* the most, each with its totals in the scratch */
};

struct sfx_kinetic_observe {
    struct sfx_kinetic_boundary_arguments boundary;
    struct sfx_quadrature quadrature;
    double lead; /* the time by which the force has run ahead of the state */
    double *fields;
    struct {
        int quadrature, fields, partials, totals;
    } buffers;
};

static inline void sfx_kinetic_find_observed(struct sfx_kinetic_observe *o, void *buffers[])
{
    sfx_kinetic_find_boundary(&o->boundary, buffers);
    o->quadrature.runs = (const struct sfx_weight_run *)sfx_buffer(buffers, o->buffers.quadrature);
    o->fields = (double *)sfx_buffer(buffers, o->buffers.fields);
}

SFX_INLINE void sfx_kinetic_clear_totals(double *totals)
{
    FOR_UNROLLED (i, SFX_KINETIC_TOTALS)
        totals[i] = i < SFX_KINETIC_SUMS ? 0 : -INFINITY;
}

SFX_INLINE double *sfx_observed(const struct sfx_kinetic_observe *o, int field, int node)
{
    return o->fields + (size_t)field * o->boundary.state.pitch + node;
}

SFX_INLINE void sfx_keep_larger(double *total, double value)
{
    *total = SFX_MAX(value, *total);
}

SFX_INLINE void sfx_kinetic_observe_node(struct sfx_variant v, const struct sfx_kinetic_observe *o,
                                         int node, double weight, double *totals)
{
    struct sfx_kinetic_shape s = sfx_model_shape(v);
    const struct sfx_kinetic_physics *p = &o->boundary.state.physics;
    double f[SFX_MOST_PLANES] = {0}, w[SFX_MOST_CONSERVED] = {0}, fields[SFX_MOST_FIELDS] = {0};
    sfx_kinetic_load(v, &o->boundary.state, node, f, w);
    sfx_kinetic_push(s, p, -o->lead, w);
    totals[SFX_KINETIC_ENERGY] += weight * SFX_MODEL(v, observe, p, w, fields);
    FOR_UNROLLED (i, sfx_conserved_count(s))
        totals[SFX_KINETIC_CONSERVED + i] += weight * w[i];
    FOR_UNROLLED (i, s.fields)
        *sfx_observed(o, i, node) = fields[i];
    sfx_keep_larger(&totals[SFX_KINETIC_SPEED], SFX_MODEL(v, speed, p, fields));
    if (s.density != SFX_NONE)
        sfx_keep_larger(&totals[SFX_KINETIC_NEGATED_DENSITY], -fields[s.density]);
    if (s.pressure != SFX_NONE)
        sfx_keep_larger(&totals[SFX_KINETIC_NEGATED_PRESSURE], -fields[s.pressure]);
}

/* In a plane its one component, and in space its magnitude. */
SFX_INLINE void sfx_kinetic_curl_at(struct sfx_kinetic_shape s, const struct sfx_kinetic_observe *o,
                                    const struct sfx_stencil *stencils, int node, double *totals)
{
    double slopes[3][3] = {{0}}, squares = 0, curl = 0;
    FOR_UNROLLED (axis, s.dimension)
        sfx_stencil_apply(stencils[axis], s.dimension, sfx_observed(o, s.curl_of, node),
                          o->boundary.state.pitch, slopes);
    FOR_UNROLLED (a, s.dimension == 2 ? 1 : 3) {
        curl = slopes[(a + 1) % 3][a] - slopes[a][(a + 1) % 3];
        squares += curl * curl;
    }
    double magnitude = s.dimension == 2 ? fabs(curl) : sqrt(squares);
    *sfx_observed(o, s.fields, node) = s.dimension == 2 ? curl : magnitude;
    sfx_keep_larger(&totals[SFX_KINETIC_CURL], magnitude);
}

/* At the run's nodes i, i + period and so on before `end`. The run's fields must be complete. */
SFX_INLINE void sfx_kinetic_observe_curl(struct sfx_variant v, const struct sfx_kinetic_observe *o,
                                         struct sfx_weight_run run, int i, int end, double *totals)
{
    struct sfx_kinetic_shape s = sfx_model_shape(v);
    struct sfx_stencil stencils[3];
    if (s.curl_of == SFX_NONE)
        return;
    FOR_UNROLLED (axis, s.dimension)
        stencils[axis] = sfx_run_stencil(o->quadrature, run, i, axis);
    for (; i < end; i += run.period)
        sfx_kinetic_curl_at(s, o, stencils, run.first + i, totals);
}

/* Adds the momentum that the fluid gives to the boundary in unit time. For a lattice that leaves
 * out the pressure of a density of 1. */
SFX_INLINE void sfx_kinetic_add_force(struct sfx_variant v,
                                      const struct sfx_kinetic_boundary_arguments *b, int index,
                                      double *force)
{
    struct sfx_kinetic_shape s = sfx_model_shape(v);
    const struct sfx_kinetic_face *face = &b->faces[index];
    double lambda = b->state.physics.lambda, f[SFX_MOST_PLANES] = {0},
           carried[SFX_MOST_CONSERVED] = {0};
    if (!face->feels_force || s.density == SFX_NONE)
        return;
    sfx_kinetic_traces_at(s, b, index, 1, f);
    FOR_UNROLLED (plane, sfx_plane_count(s)) {
        struct sfx_plane_place place = sfx_place_of_plane(s, plane);
        double flux = 0;
        FOR_UNROLLED (a, s.dimension)
            flux += lambda * sfx_direction(s, place.velocity, a) * face->normal[a];
        f[plane] =
            flux * (flux < 0
                        ? b->inflow[sfx_inflow_plane(s, place) * (size_t)b->traces.count + index]
                        : f[plane]);
    }
    sfx_kinetic_moments(s, &b->state.physics, f, carried);
    FOR_UNROLLED (a, s.dimension)
        force[a] += face->area *
                    (carried[1 + a] - (s.has_lattice ? lambda * lambda / 3 * face->normal[a] : 0));
}

extern struct starpu_codelet sfx_kinetic_observe_codelet;
SFX_C_LINKAGE void sfx_kinetic_observe_cuda(void *buffers[], void *arguments);

#endif
