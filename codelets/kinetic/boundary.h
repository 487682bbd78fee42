/* What enters through the boundary, from what a sweep brought there. The sweep itself took the
 * inflow of the one before, which keeps the velocities independent. Where it can, a short second
 * sweep then carries the change in. Otherwise a reflection comes one transport late: that is of
 * first order in time, but stable at any step if no more energy returns than left. */
#ifndef SFX_CODELETS_KINETIC_BOUNDARY_H
#define SFX_CODELETS_KINETIC_BOUNDARY_H

#include "codelets/isa.h"
#include "codelets/kinetic/state.h"

/* A value in the row of the boundary. */
struct sfx_kinetic_face {
    double normal[3]; /* outwards, of length 1 */
    double area;      /* the node's share */
    int node;
    unsigned char type;
    bool feels_force;
    /* It is closed, and the case gives no value there. So what enters follows from what leaves, and
     * the other velocities have no traces. */
    bool is_mirror;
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
    double kept; /* a share of the last inflow, which damps what rings at a long step */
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

/* A pack holds `lanes` nodes in a row, of one type of boundary; its other lanes are junk. Inlined
 * for every plane of every model, such partial vectors would take minutes to compile. */
#ifdef SFX_PACKS
#define SFX_RIM_ACCESS static __attribute__((noinline))
#else
#define SFX_RIM_ACCESS SFX_INLINE
#endif

SFX_RIM_ACCESS sfx_pack sfx_rim_load(const double *from, int lanes)
{
    sfx_pack_prefetch(from);
    return sfx_pack_load_some(from, lanes);
}

SFX_RIM_ACCESS sfx_pack sfx_rim_trace(const struct sfx_kinetic_boundary_arguments *b, int plane,
                                      int index, int lanes)
{
    if (b->traces.planes[plane])
        return sfx_rim_load(b->traces.planes[plane] + index, lanes);
    double values[SFX_PACK_WIDTH] = {0};
    for (int lane = 0; lane < lanes; lane++)
        values[lane] = b->state.planes[plane][b->faces[index + lane].node];
    return sfx_pack_load(values);
}

/* Only where the velocity points `inwards`, so that no lane depends on the others. */
SFX_RIM_ACCESS void sfx_rim_enter(const struct sfx_kinetic_boundary_arguments *b, size_t at,
                                  sfx_pack inwards, sfx_pack entering, int lanes)
{
    sfx_pack_prefetch(b->inflow + at);
    sfx_pack last = sfx_pack_load_some(b->inflow + at, lanes);
    if (b->kept > 0)
        entering += b->kept * (last - entering);
    entering = sfx_pack_if_positive(inwards, entering, last);
    sfx_pack_store_some(b->inflow + at, entering, lanes);
    if (!b->change)
        return;
    sfx_pack_prefetch(b->change + at);
    sfx_pack_store_some(b->change + at, entering - last, lanes);
}

/* A velocity's component along the normal, over lambda. */
SFX_INLINE sfx_pack sfx_kinetic_outwards(struct sfx_kinetic_shape s, int velocity,
                                         const sfx_pack *normal)
{
    sfx_pack outwards = sfx_pack_of(-0.0);
    FOR_UNROLLED (a, s.dimension)
        outwards = sfx_add_signed(outwards, sfx_direction(s, velocity, a), normal[a]);
    return outwards;
}

SFX_INLINE void sfx_kinetic_traces_at(struct sfx_kinetic_shape s,
                                      const struct sfx_kinetic_boundary_arguments *b, int index,
                                      int lanes, sfx_pack *f)
{
    FOR_UNROLLED (plane, sfx_plane_count(s))
        f[plane] = sfx_rim_trace(b, plane, index, lanes);
}

/* The same, with zeros for the velocities that do not leave. */
SFX_INLINE void sfx_kinetic_leaving_at(struct sfx_kinetic_shape s,
                                       const struct sfx_kinetic_boundary_arguments *b, int index,
                                       int lanes, const sfx_pack *normal, sfx_pack *f)
{
    FOR_UNROLLED (plane, sfx_plane_count(s)) {
        sfx_pack outwards = sfx_kinetic_outwards(s, sfx_place_of_plane(s, plane).velocity, normal);
        f[plane] = sfx_pack_any_positive(outwards) ? sfx_rim_trace(b, plane, index, lanes)
                                                   : sfx_pack_of(0);
    }
}

SFX_PACK_FUNCTION(sfx_rim_normal, (const struct sfx_kinetic_face *faces, int axis, int lanes),
                  faces[SFX_MIN(lane, lanes - 1)].normal[axis])

SFX_INLINE void sfx_kinetic_sum_leaving(struct sfx_kinetic_shape s, double lambda,
                                        const sfx_pack *f, struct sfx_kinetic_edge *edge)
{
    const sfx_pack *vector = f + sfx_lattice_count(s);
    FOR_UNROLLED (a, s.dimension) {
        sfx_pack up = lambda * sfx_pack_max(edge->normal[a], sfx_pack_of(0));
        sfx_pack down = lambda * sfx_pack_max(-edge->normal[a], sfx_pack_of(0));
        edge->speed += (up + down) * sfx_vector_weight(s);
        FOR_UNROLLED (i, s.vector)
            edge->leaving[i] +=
                up * vector[2 * a * s.vector + i] + down * vector[(2 * a + 1) * s.vector + i];
    }
}

SFX_INLINE void sfx_kinetic_sum_stress(struct sfx_kinetic_shape s, double lambda, const sfx_pack *f,
                                       struct sfx_kinetic_edge *edge)
{
    FOR_UNROLLED (k, sfx_lattice_count(s)) {
        sfx_pack outwards = sfx_pack_max(sfx_kinetic_outwards(s, k, edge->normal), sfx_pack_of(0));
        edge->stress += lambda * lambda * outwards * outwards * f[k];
        edge->impedance += 3 * lambda * sfx_lattice_weight(s, k) * outwards * outwards * outwards;
    }
}

SFX_INLINE void sfx_kinetic_reflect(struct sfx_variant v,
                                    const struct sfx_kinetic_boundary_arguments *b, int index,
                                    int lanes)
{
    struct sfx_kinetic_shape s = sfx_model_shape(v);
    const struct sfx_kinetic_physics *p = &b->state.physics;
    const struct sfx_kinetic_face *face = &b->faces[index];
    size_t count = b->traces.count;
    sfx_pack f[SFX_MOST_PLANES], settled[SFX_MOST_PLANES], w[SFX_MOST_CONSERVED],
        fields[SFX_MOST_FIELDS];
    struct sfx_kinetic_edge edge = {(enum sfx_kinetic_boundary)face->type};
    FOR_UNROLLED (a, 3)
        edge.normal[a] = a < s.dimension ? sfx_rim_normal(face, a, lanes) : sfx_pack_of(0);
    FOR_UNROLLED (i, s.fields)
        fields[i] = face->is_mirror ? sfx_pack_of(i == s.density)
                                    : sfx_rim_load(b->given + i * count + index, lanes);
    SFX_MODEL(v, conserve, p, fields, edge.given);
    if (face->is_mirror) {
        sfx_kinetic_leaving_at(s, b, index, lanes, edge.normal, f);
        SFX_MODEL(v, conserve, p, fields, w);
    } else {
        sfx_kinetic_traces_at(s, b, index, lanes, f);
        sfx_kinetic_moments(s, p, f, w);
    }
    sfx_kinetic_sum_leaving(s, p->lambda, f, &edge);
    if (edge.type == SFX_KINETIC_OUTFLOW)
        sfx_kinetic_sum_stress(s, p->lambda, f, &edge);
    struct sfx_kinetic_rules rules = SFX_MODEL(v, boundary, p, &edge, w);
    sfx_kinetic_equilibrium(v, p, w, settled);
    FOR_UNROLLED (plane, sfx_plane_count(s)) {
        struct sfx_plane_place place = sfx_place_of_plane(s, plane);
        sfx_pack inwards = -sfx_kinetic_outwards(s, place.velocity, edge.normal);
        if (!sfx_velocity_moves(s, place.velocity) || !sfx_pack_any_positive(inwards))
            continue;
        bool of_lattice = plane < sfx_lattice_count(s);
        int opposite = plane + (place.velocity % 2 ? -1 : 1) * (of_lattice ? 1 : s.vector);
        enum sfx_kinetic_rule rule = of_lattice ? rules.lattice : rules.vector;
        sfx_pack excess = f[opposite] - settled[opposite];
        sfx_pack entering =
            sfx_add_signed(settled[plane], (rule == SFX_SET_ODD) - (rule == SFX_SET_EVEN), excess);
        sfx_rim_enter(b, sfx_inflow_plane(s, place) * count + index, inwards, entering, lanes);
    }
}

typedef void sfx_kinetic_boundary_function(const struct sfx_kinetic_boundary_arguments *b);
SFX_SIMD_DECLARE(sfx_kinetic_boundary_function, sfx_kinetic_reflect_all);

extern struct starpu_codelet sfx_kinetic_boundary_codelet;
SFX_C_LINKAGE void sfx_kinetic_boundary_cuda(void *buffers[], void *arguments);

#endif
