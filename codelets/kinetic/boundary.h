/* What enters through the boundary, from what a sweep brought there. The sweep itself took the
 * inflow of the one before, which keeps the velocities independent. Where it can, a short second
 * sweep then carries the change in. Otherwise a reflection comes one transport late: that is of
 * first order in time, but stable at any step if no more energy returns than left. */
#ifndef SFX_CODELETS_KINETIC_BOUNDARY_H
#define SFX_CODELETS_KINETIC_BOUNDARY_H

#include "codelets/kinetic/state.h"

/* A value in the row of the boundary. */
struct sfx_kinetic_face {
    double normal[3]; /* outwards, as long as the node's share of the area */
    int node;
    unsigned char type;
    bool feels_force;
};

struct sfx_kinetic_boundary_arguments {
    struct sfx_kinetic_state state;
    /* The sweeps' solutions along the boundary. The velocity of zero has none, nor has any before
     * the first step: the state then stands in. */
    struct sfx_kinetic_state traces;
    const struct sfx_kinetic_face *faces;
    const double *given;     /* a plane per field */
    double *inflow, *change; /* a plane per velocity and component */
    size_t given_offset;
    struct {
        int faces, given, inflow, change;
    } buffers;
};

static inline void sfx_kinetic_find_boundary(struct sfx_kinetic_boundary_arguments *b,
                                             void *buffers[])
{
    sfx_kinetic_find_planes(&b->state, buffers);
    sfx_kinetic_find_planes(&b->traces, buffers);
    b->faces = (const struct sfx_kinetic_face *)sfx_buffer(buffers, b->buffers.faces);
    b->given = (const double *)sfx_buffer(buffers, b->buffers.given);
    b->given = b->given ? b->given + b->given_offset : NULL;
    b->inflow = (double *)sfx_buffer(buffers, b->buffers.inflow);
    b->change = (double *)sfx_buffer(buffers, b->buffers.change);
}

/* Where a plane lies in the inflow. Only the velocities along the axes carry the vector. */
SFX_INLINE int sfx_inflow_plane(struct sfx_kinetic_shape s, struct sfx_plane_place place)
{
    return place.velocity * s.has_lattice + SFX_MIN(place.velocity, 2 * s.dimension) * s.vector +
           place.component;
}

SFX_INLINE bool sfx_velocity_moves(struct sfx_kinetic_shape s, int velocity)
{
    return velocity < sfx_velocity_count(s) / 2 * 2;
}

SFX_INLINE void sfx_kinetic_traces_at(struct sfx_kinetic_shape s,
                                      const struct sfx_kinetic_boundary_arguments *b, int index,
                                      double *f)
{
    FOR_UNROLLED (plane, sfx_plane_count(s))
        f[plane] = b->traces.planes[plane] ? b->traces.planes[plane][index]
                                           : b->state.planes[plane][b->faces[index].node];
}

SFX_INLINE void sfx_kinetic_sum_leaving(struct sfx_kinetic_shape s, double lambda, const double *f,
                                        struct sfx_kinetic_edge *edge)
{
    const double *vector = f + sfx_lattice_count(s);
    FOR_UNROLLED (a, s.dimension) {
        double speed = lambda * fabs(edge->normal[a]);
        edge->speed += speed * sfx_vector_weight(s);
        FOR_UNROLLED (i, s.vector)
            edge->leaving[i] += speed * (edge->normal[a] > 0 ? vector[2 * a * s.vector + i]
                                                             : vector[(2 * a + 1) * s.vector + i]);
    }
}

SFX_INLINE void sfx_kinetic_sum_stress(struct sfx_kinetic_shape s, double lambda, const double *f,
                                       struct sfx_kinetic_edge *edge)
{
    FOR_UNROLLED (k, sfx_lattice_count(s)) {
        double outwards = 0;
        FOR_UNROLLED (a, s.dimension)
            outwards += sfx_direction(s, k, a) * edge->normal[a];
        outwards = SFX_MAX(outwards, 0);
        edge->stress += lambda * lambda * outwards * outwards * f[k];
        edge->impedance += 3 * lambda * sfx_lattice_weight(s, k) * outwards * outwards * outwards;
    }
}

SFX_INLINE void sfx_kinetic_reflect(struct sfx_variant v,
                                    const struct sfx_kinetic_boundary_arguments *b, int index)
{
    struct sfx_kinetic_shape s = sfx_model_shape(v);
    const struct sfx_kinetic_physics *p = &b->state.physics;
    const struct sfx_kinetic_face *face = &b->faces[index];
    size_t count = b->traces.count;
    double f[SFX_MOST_PLANES], settled[SFX_MOST_PLANES], w[SFX_MOST_CONSERVED],
        fields[SFX_MOST_FIELDS];
    struct sfx_kinetic_edge edge = {(enum sfx_kinetic_boundary)face->type};
    double area = sqrt(sfx_pack_dot(face->normal, face->normal, 3));
    FOR_UNROLLED (a, 3)
        edge.normal[a] =
            area > 0 ? face->normal[a] / area : a == 0; /* without an area, any will do */
    FOR_UNROLLED (i, s.fields)
        fields[i] = b->given[i * count + index];
    SFX_MODEL(v, conserve, p, fields, edge.given);
    sfx_kinetic_traces_at(s, b, index, f);
    sfx_kinetic_moments(s, p, f, w);
    sfx_kinetic_sum_leaving(s, p->lambda, f, &edge);
    if (edge.type == SFX_KINETIC_OUTFLOW)
        sfx_kinetic_sum_stress(s, p->lambda, f, &edge);
    struct sfx_kinetic_rules rules = SFX_MODEL(v, boundary, p, &edge, w);
    sfx_kinetic_equilibrium(v, p, w, settled);
    FOR_UNROLLED (plane, sfx_plane_count(s)) {
        struct sfx_plane_place place = sfx_place_of_plane(s, plane);
        if (!sfx_velocity_moves(s, place.velocity))
            continue;
        bool of_lattice = plane < sfx_lattice_count(s);
        int opposite = plane + (place.velocity % 2 ? -1 : 1) * (of_lattice ? 1 : s.vector);
        enum sfx_kinetic_rule rule = of_lattice ? rules.lattice : rules.vector;
        double excess = f[opposite] - settled[opposite];
        double entering = settled[plane] + (rule == SFX_SET_ODD    ? excess
                                            : rule == SFX_SET_EVEN ? -excess
                                                                   : 0);
        size_t at = sfx_inflow_plane(s, place) * count + index;
        if (b->change)
            b->change[at] = entering - b->inflow[at];
        b->inflow[at] = entering;
    }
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
    sfx_kinetic_traces_at(s, b, index, f);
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
        force[a] += carried[1 + a] - (s.has_lattice ? lambda * lambda / 3 * face->normal[a] : 0);
}

extern struct starpu_codelet sfx_kinetic_boundary_codelet;
SFX_C_LINKAGE void sfx_kinetic_boundary_cuda(void *buffers[], void *arguments);

#endif
