/* Maxwell's equations in a vacuum, with c = 1: w and the fields are E and then H. */
#ifndef SFX_CODELETS_KINETIC_MODELS_MAXWELL_H
#define SFX_CODELETS_KINETIC_MODELS_MAXWELL_H

#include "codelets/kinetic/model.h"

SFX_INLINE struct sfx_kinetic_shape sfx_maxwell_shape(int d)
{
    struct sfx_kinetic_shape shape = {d, false, 6, false, 6, SFX_NONE, SFX_NONE, SFX_NONE};
    return shape;
}

SFX_INLINE void sfx_maxwell_conserve(struct sfx_kinetic_shape s,
                                     const struct sfx_kinetic_physics *p, const sfx_pack *fields,
                                     sfx_pack *w)
{
    (void)p;
    FOR_UNROLLED (i, s.vector)
        w[i] = fields[i];
}

SFX_INLINE sfx_pack sfx_maxwell_observe(struct sfx_kinetic_shape s,
                                        const struct sfx_kinetic_physics *p, const sfx_pack *w,
                                        sfx_pack *fields)
{
    sfx_maxwell_conserve(s, p, w, fields);
    return sfx_pack_dot(w, w, s.vector) / 2;
}

/* Along an axis n, the flux of E is -n x H, and that of H is n x E. */
SFX_INLINE void sfx_maxwell_flux(struct sfx_kinetic_shape s, const struct sfx_kinetic_physics *p,
                                 const sfx_pack *w, sfx_kinetic_flux flux)
{
    (void)p;
    FOR_UNROLLED (a, s.dimension) {
        int b = (a + 1) % 3, c = (a + 2) % 3;
        flux[a][a] = flux[a][3 + a] = sfx_pack_of(0);
        flux[a][b] = w[3 + c];
        flux[a][c] = -w[3 + b];
        flux[a][3 + b] = -w[c];
        flux[a][3 + c] = w[b];
    }
}

/* From this speed on, relaxation cannot raise the distribution's energy, whatever the step. */
SFX_INLINE sfx_pack sfx_maxwell_speed(struct sfx_kinetic_shape s,
                                      const struct sfx_kinetic_physics *p, const sfx_pack *fields)
{
    (void)p;
    (void)fields;
    return sfx_pack_of(s.dimension);
}

/* The part of w that is a wave along n (sign 1) or against it (sign -1). */
SFX_INLINE void sfx_maxwell_wave(const sfx_pack *n, int sign, const sfx_pack *w, sfx_pack *wave)
{
    sfx_pack e = sfx_pack_dot(w, n, 3), h = sfx_pack_dot(w + 3, n, 3);
    FOR_UNROLLED (a, 3) {
        int b = (a + 1) % 3, c = (a + 2) % 3;
        wave[a] = (w[a] - e * n[a] - (double)sign * (n[b] * w[3 + c] - n[c] * w[3 + b])) / 2;
        wave[3 + a] = (w[3 + a] - h * n[a] + (double)sign * (n[b] * w[c] - n[c] * w[b])) / 2;
    }
}

/* Of the states that the boundary allows, w becomes the one whose equilibrium is nearest to what
 * leaves, in the norm of the distribution's energy. So no more energy returns than left, at any
 * angle and step. A conductor allows no E along it; elsewhere the wave that enters is given. */
SFX_INLINE struct sfx_kinetic_rules sfx_maxwell_boundary(struct sfx_kinetic_shape s,
                                                         const struct sfx_kinetic_physics *p,
                                                         const struct sfx_kinetic_edge *edge,
                                                         sfx_pack *w)
{
    (void)s;
    (void)p;
    struct sfx_kinetic_rules rules = {SFX_SET_ALL, SFX_SET_ALL};
    const sfx_pack *n = edge->normal, *leaving = edge->leaving;
    sfx_pack slowness = 1 / sfx_pack_max(edge->speed, sfx_pack_of(1e-30)); /* a face of no area */
    sfx_pack e = sfx_pack_dot(leaving, n, 3), h = sfx_pack_dot(leaving + 3, n, 3);
    bool conducts = edge->type == SFX_KINETIC_CONDUCTOR;
    FOR_UNROLLED (a, 3) {
        w[a] = slowness * e * n[a];
        w[3 + a] = slowness * (conducts ? leaving[3 + a] : h * n[a]);
    }
    if (conducts)
        return rules;
    sfx_pack outgoing[6], incoming[6];
    sfx_maxwell_wave(n, 1, leaving, outgoing);
    sfx_maxwell_wave(n, -1, edge->given, incoming);
    FOR_UNROLLED (i, 6)
        w[i] += outgoing[i] / (edge->speed + 0.5) + incoming[i];
    return rules;
}

#endif
