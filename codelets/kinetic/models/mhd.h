/* Dellar's scheme for magnetohydrodynamics at a low Mach number: lattice Boltzmann with the Maxwell
 * stress, and a vector distribution for the magnetic field B, which follows the momentum in w. */
#ifndef SFX_CODELETS_KINETIC_MODELS_MHD_H
#define SFX_CODELETS_KINETIC_MODELS_MHD_H

#include "codelets/kinetic/models/navier_stokes.h"

SFX_INLINE struct sfx_kinetic_shape sfx_mhd_shape(int d)
{
    struct sfx_kinetic_shape shape = {d, true, d, true, 2 * d + 2, 0, SFX_NONE, d + 2};
    return shape;
}

SFX_INLINE sfx_pack sfx_mhd_observe(struct sfx_kinetic_shape s, const struct sfx_kinetic_physics *p,
                                    const sfx_pack *w, sfx_pack *fields)
{
    const sfx_pack *b = w + s.dimension + 1;
    FOR_UNROLLED (a, s.dimension)
        fields[s.curl_of + a] = b[a];
    return sfx_navier_stokes_observe(s, p, w, fields) + sfx_pack_dot(b, b, s.dimension) / 2;
}

SFX_INLINE void sfx_mhd_conserve(struct sfx_kinetic_shape s, const struct sfx_kinetic_physics *p,
                                 const sfx_pack *fields, sfx_pack *w)
{
    sfx_navier_stokes_conserve(s, p, fields, w);
    FOR_UNROLLED (a, s.dimension)
        w[s.dimension + 1 + a] = fields[s.curl_of + a];
}

SFX_INLINE void sfx_mhd_flux(struct sfx_kinetic_shape s, const struct sfx_kinetic_physics *p,
                             const sfx_pack *w, sfx_kinetic_flux flux)
{
    int d = s.dimension;
    const sfx_pack *b = w + d + 1;
    sfx_pack volume = 1 / w[0], pressure = sfx_pack_dot(b, b, d) / 2;
    sfx_navier_stokes_flux(s, p, w, flux);
    FOR_UNROLLED (a, d) {
        FOR_UNROLLED (i, d) {
            flux[a][1 + i] -= b[a] * b[i];
            flux[a][d + 1 + i] =
                a == i ? sfx_pack_of(0) : (w[1 + a] * b[i] - b[a] * w[1 + i]) * volume;
        }
        flux[a][1 + a] += pressure;
    }
}

/* The Alfven speed counts like that of the flow. */
SFX_INLINE sfx_pack sfx_mhd_speed(struct sfx_kinetic_shape s, const struct sfx_kinetic_physics *p,
                                  const sfx_pack *fields)
{
    const sfx_pack *b = fields + s.curl_of;
    sfx_pack alfven = sfx_pack_sqrt(3 * sfx_pack_dot(b, b, s.dimension) / fields[0]);
    return sfx_pack_max(sfx_navier_stokes_speed(s, p, fields), alfven / SFX_LATTICE_MOST_MACH);
}

/* A wall or an inflow sets B; an outflow keeps it. */
SFX_INLINE struct sfx_kinetic_rules sfx_mhd_boundary(struct sfx_kinetic_shape s,
                                                     const struct sfx_kinetic_physics *p,
                                                     const struct sfx_kinetic_edge *edge,
                                                     sfx_pack *w)
{
    struct sfx_kinetic_rules rules = {SFX_SET_ODD, SFX_SET_ALL};
    sfx_pack *b = w + s.dimension + 1;
    if (edge->type == SFX_KINETIC_OUTFLOW) {
        sfx_pack across = sfx_pack_dot(b, edge->normal, s.dimension);
        sfx_lattice_outflow(s, p, edge, sfx_pack_dot(b, b, s.dimension) / 2 - across * across, w);
        return rules;
    }
    sfx_navier_stokes_boundary(s, p, edge, w);
    FOR_UNROLLED (a, s.dimension)
        b[a] = edge->given[s.dimension + 1 + a];
    rules.vector = SFX_SET_EVEN;
    return rules;
}

#endif
