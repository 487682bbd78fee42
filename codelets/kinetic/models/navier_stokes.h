/* Lattice Boltzmann for flow at a low Mach number: w is the density and the momentum. The speed of
 * sound is lambda / sqrt(3), and the pressure that users see counts from a density of 1. */
#ifndef SFX_CODELETS_KINETIC_MODELS_NAVIER_STOKES_H
#define SFX_CODELETS_KINETIC_MODELS_NAVIER_STOKES_H

#include "codelets/kinetic/model.h"

/* Beyond this Mach number the equilibrium is about to turn negative. */
#define SFX_LATTICE_MOST_MACH 0.5

SFX_INLINE struct sfx_kinetic_shape sfx_navier_stokes_shape(int d)
{
    struct sfx_kinetic_shape shape = {d, true, 0, false, d + 2, 0, SFX_NONE, 1};
    return shape;
}

SFX_INLINE sfx_pack sfx_navier_stokes_observe(struct sfx_kinetic_shape s,
                                              const struct sfx_kinetic_physics *p,
                                              const sfx_pack *w, sfx_pack *fields)
{
    int d = s.dimension;
    fields[0] = w[0];
    FOR_UNROLLED (a, d)
        fields[1 + a] = w[1 + a] / w[0];
    fields[d + 1] = p->lambda * p->lambda / 3 * (w[0] - 1);
    return sfx_pack_dot(w + 1, fields + 1, d) / 2;
}

/* A case gives the density or the pressure; the other then has its default, 1 or 0. */
SFX_INLINE void sfx_navier_stokes_conserve(struct sfx_kinetic_shape s,
                                           const struct sfx_kinetic_physics *p,
                                           const sfx_pack *fields, sfx_pack *w)
{
    w[0] = fields[0] + 3 / (p->lambda * p->lambda) * fields[s.dimension + 1];
    FOR_UNROLLED (a, s.dimension)
        w[1 + a] = w[0] * fields[1 + a];
}

SFX_INLINE void sfx_navier_stokes_flux(struct sfx_kinetic_shape s,
                                       const struct sfx_kinetic_physics *p, const sfx_pack *w,
                                       sfx_kinetic_flux flux)
{
    (void)p;
    sfx_pack volume = 1 / w[0];
    FOR_UNROLLED (a, s.dimension)
        FOR_UNROLLED (b, s.dimension)
            flux[a][1 + b] = w[1 + a] * w[1 + b] * volume;
}

SFX_INLINE sfx_pack sfx_navier_stokes_speed(struct sfx_kinetic_shape s,
                                            const struct sfx_kinetic_physics *p,
                                            const sfx_pack *fields)
{
    (void)p;
    return sfx_pack_sqrt(3 * sfx_pack_dot(fields + 1, fields + 1, s.dimension)) /
           SFX_LATTICE_MOST_MACH;
}

/* The flow leaves at right angles, at the given density. Its momentum j follows from what leaves
 * alone, as a reflection that adds no energy; one taken from w would feed back on itself:
 *
 *     edge.stress = (lambda^2 rho / 3 + j^2 / rho + other_stress) / 2 + edge.impedance j */
SFX_INLINE void sfx_lattice_outflow(struct sfx_kinetic_shape s, const struct sfx_kinetic_physics *p,
                                    const struct sfx_kinetic_edge *edge, sfx_pack other_stress,
                                    sfx_pack *w)
{
    sfx_pack rho = edge->given[0], impedance = edge->impedance;
    sfx_pack excess = 2 * edge->stress - p->lambda * p->lambda / 3 * rho - other_stress;
    sfx_pack square = sfx_pack_max(impedance * impedance + excess / rho, sfx_pack_of(0));
    sfx_pack momentum = rho * (sfx_pack_sqrt(square) - impedance);
    w[0] = rho;
    FOR_UNROLLED (a, s.dimension)
        w[1 + a] = momentum * edge->normal[a];
}

/* All set the velocity, by bounce-back. A wall moves only along itself, and so keeps the mass also
 * where the mesh's normal is not quite the true one. */
SFX_INLINE struct sfx_kinetic_rules sfx_navier_stokes_boundary(struct sfx_kinetic_shape s,
                                                               const struct sfx_kinetic_physics *p,
                                                               const struct sfx_kinetic_edge *edge,
                                                               sfx_pack *w)
{
    struct sfx_kinetic_rules rules = {SFX_SET_ODD, SFX_SET_ALL};
    if (edge->type == SFX_KINETIC_OUTFLOW) {
        sfx_lattice_outflow(s, p, edge, sfx_pack_of(0), w);
        return rules;
    }
    sfx_pack through = edge->type == SFX_KINETIC_WALL
                           ? sfx_pack_dot(edge->given + 1, edge->normal, s.dimension)
                           : sfx_pack_of(0);
    FOR_UNROLLED (a, s.dimension)
        w[1 + a] = w[0] / edge->given[0] * (edge->given[1 + a] - through * edge->normal[a]);
    return rules;
}

#endif
