/* Compressible flow of an ideal gas: w is the density, the momentum and the total energy. With
 * gamma = 1 the gas is isothermal, and has no energy. */
#ifndef SFX_CODELETS_KINETIC_MODELS_EULER_H
#define SFX_CODELETS_KINETIC_MODELS_EULER_H

#include "codelets/kinetic/model.h"

SFX_INLINE struct sfx_kinetic_shape sfx_euler_shape(int d)
{
    struct sfx_kinetic_shape shape = {d, false, d + 2, false, d + 2, 0, d + 1, SFX_NONE};
    return shape;
}

SFX_INLINE struct sfx_kinetic_shape sfx_isothermal_shape(int d)
{
    struct sfx_kinetic_shape shape = sfx_euler_shape(d);
    shape.vector = d + 1;
    return shape;
}

SFX_INLINE bool sfx_euler_has_energy(struct sfx_kinetic_shape s)
{
    return s.vector == s.dimension + 2;
}

SFX_INLINE sfx_pack sfx_euler_observe(struct sfx_kinetic_shape s,
                                      const struct sfx_kinetic_physics *p, const sfx_pack *w,
                                      sfx_pack *fields)
{
    int d = s.dimension;
    sfx_pack volume = 1 / w[0];
    fields[0] = w[0];
    FOR_UNROLLED (a, d)
        fields[1 + a] = w[1 + a] * volume;
    sfx_pack kinetic = sfx_pack_dot(w + 1, fields + 1, d) / 2;
    fields[d + 1] = sfx_euler_has_energy(s) ? (p->gamma - 1) * (w[d + 1] - kinetic)
                                            : p->sound_speed * p->sound_speed * w[0];
    return kinetic;
}

SFX_INLINE void sfx_euler_conserve(struct sfx_kinetic_shape s, const struct sfx_kinetic_physics *p,
                                   const sfx_pack *fields, sfx_pack *w)
{
    int d = s.dimension;
    w[0] = fields[0];
    FOR_UNROLLED (a, d)
        w[1 + a] = fields[0] * fields[1 + a];
    if (sfx_euler_has_energy(s))
        w[d + 1] = fields[d + 1] / (p->gamma - 1) + sfx_pack_dot(w + 1, fields + 1, d) / 2;
}

SFX_INLINE void sfx_euler_flux(struct sfx_kinetic_shape s, const struct sfx_kinetic_physics *p,
                               const sfx_pack *w, sfx_kinetic_flux flux)
{
    int d = s.dimension;
    sfx_pack fields[SFX_MOST_FIELDS];
    sfx_euler_observe(s, p, w, fields);
    FOR_UNROLLED (a, d) {
        flux[a][0] = w[1 + a];
        FOR_UNROLLED (b, d)
            flux[a][1 + b] = fields[1 + a] * w[1 + b];
        flux[a][1 + a] += fields[d + 1];
        if (sfx_euler_has_energy(s))
            flux[a][d + 1] = fields[1 + a] * (w[d + 1] + fields[d + 1]);
    }
}

/* The sub-characteristic condition is lambda > sqrt(d) (|u| + c). */
SFX_INLINE sfx_pack sfx_euler_speed(struct sfx_kinetic_shape s, const struct sfx_kinetic_physics *p,
                                    const sfx_pack *fields)
{
    int d = s.dimension;
    return sqrt((double)d) * (sfx_pack_sqrt(sfx_pack_dot(fields + 1, fields + 1, d)) +
                              sfx_pack_sqrt(p->gamma * fields[d + 1] / fields[0]));
}

/* The flow slips along a wall. It sends back an equilibrium with the mass, the energy and the
 * momentum along the wall of what left, which cannot lower the entropy. */
SFX_INLINE struct sfx_kinetic_rules sfx_euler_boundary(struct sfx_kinetic_shape s,
                                                       const struct sfx_kinetic_physics *p,
                                                       const struct sfx_kinetic_edge *edge,
                                                       sfx_pack *w)
{
    (void)p;
    int d = s.dimension;
    struct sfx_kinetic_rules rules = {SFX_SET_ALL, SFX_SET_ALL};
    FOR_UNROLLED (i, s.vector)
        w[i] = edge->type == SFX_KINETIC_INFLOW ? edge->given[i] : w[i];
    if (edge->type != SFX_KINETIC_WALL)
        return rules;
    sfx_pack towards = sfx_pack_dot(edge->leaving + 1, edge->normal, d);
    FOR_UNROLLED (i, s.vector)
        w[i] = (edge->leaving[i] -
                (i > 0 && i <= d ? towards * edge->normal[i - 1] : sfx_pack_of(0))) /
               edge->speed;
    return rules;
}

#endif
