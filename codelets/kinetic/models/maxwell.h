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

/* The wave that arrives, E - n x H along the boundary, is kept. A conductor cancels its E there;
 * elsewhere the wave that enters is the given one. */
SFX_INLINE struct sfx_kinetic_rules sfx_maxwell_boundary(struct sfx_kinetic_shape s,
                                                         const struct sfx_kinetic_physics *p,
                                                         const struct sfx_kinetic_edge *edge,
                                                         sfx_pack *w)
{
    (void)s;
    (void)p;
    struct sfx_kinetic_rules rules = {SFX_SET_ALL, SFX_SET_ODD};
    const sfx_pack *n = edge->normal, *given = edge->given;
    sfx_pack change[3]; /* of E */
    FOR_UNROLLED (a, 3) {
        int b = (a + 1) % 3, c = (a + 2) % 3;
        sfx_pack turned = n[b] * (given[3 + c] - w[3 + c]) - n[c] * (given[3 + b] - w[3 + b]);
        change[a] = edge->type == SFX_KINETIC_CONDUCTOR ? -w[a] : (given[a] - w[a] + turned) / 2;
    }
    sfx_pack across = sfx_pack_dot(change, n, 3);
    FOR_UNROLLED (a, 3) {
        int b = (a + 1) % 3, c = (a + 2) % 3;
        w[a] += change[a] - across * n[a];
        w[3 + a] -= n[b] * change[c] - n[c] * change[b];
    }
    return rules;
}

#endif
