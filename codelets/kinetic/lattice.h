/* The velocities, moments and equilibria that all models share.
 *
 * Velocities come in opposite pairs: those along the axes, then the lattice's diagonals, and last
 * the one of zero. A node's values are the lattice's, by velocity, and then the vector's, by
 * velocity and component. */
#ifndef SFX_CODELETS_KINETIC_LATTICE_H
#define SFX_CODELETS_KINETIC_LATTICE_H

#include "codelets/kinetic/models.h"

SFX_INLINE int sfx_lattice_count(struct sfx_kinetic_shape s)
{
    return s.has_lattice ? 2 * s.dimension * s.dimension + 1 : 0;
}

SFX_INLINE int sfx_velocity_count(struct sfx_kinetic_shape s)
{
    return s.has_lattice ? sfx_lattice_count(s) : 2 * s.dimension + s.vector_rests;
}

SFX_INLINE int sfx_plane_count(struct sfx_kinetic_shape s)
{
    return sfx_lattice_count(s) + (2 * s.dimension + s.vector_rests) * s.vector;
}

/* Where the vector's moments start in w. */
SFX_INLINE int sfx_vector_moments(struct sfx_kinetic_shape s)
{
    return s.has_lattice ? s.dimension + 1 : 0;
}

SFX_INLINE int sfx_conserved_count(struct sfx_kinetic_shape s)
{
    return sfx_vector_moments(s) + s.vector;
}

/* A velocity's component along an axis, over lambda. */
SFX_INLINE int sfx_direction(struct sfx_kinetic_shape s, int velocity, int axis)
{
    int sign = velocity % 2 ? -1 : 1, diagonal = velocity - 2 * s.dimension;
    if (diagonal < 0)
        return axis == velocity / 2 ? sign : 0;
    if (velocity == sfx_velocity_count(s) - 1)
        return 0;
    int first = diagonal / 4, second = (first + 1) % 3;
    return axis == first ? sign : axis != second ? 0 : diagonal % 4 < 2 ? sign : -sign;
}

/* Which velocity a plane moves with, and its place among that velocity's components. */
struct sfx_plane_place {
    int velocity, component;
};

SFX_INLINE struct sfx_plane_place sfx_place_of_plane(struct sfx_kinetic_shape s, int plane)
{
    struct sfx_plane_place place = {plane, 0};
    int beyond = plane - sfx_lattice_count(s);
    if (beyond >= 0 && s.vector > 0) {
        place.velocity =
            beyond / s.vector < 2 * s.dimension ? beyond / s.vector : sfx_velocity_count(s) - 1;
        place.component = s.has_lattice + beyond % s.vector;
    }
    return place;
}

/* Compilers keep a product with zero, which could be NaN. */
SFX_INLINE sfx_pack sfx_add_signed(sfx_pack sum, int sign, sfx_pack value)
{
    return sign > 0 ? sum + value : sign < 0 ? sum - value : sum;
}

SFX_INLINE void sfx_kinetic_moments(struct sfx_kinetic_shape s, const struct sfx_kinetic_physics *p,
                                    const sfx_pack *f, sfx_pack *w)
{
    FOR_UNROLLED (i, sfx_conserved_count(s))
        w[i] = sfx_pack_of(-0.0); /* which adds nothing, as compilers know */
    FOR_UNROLLED (k, sfx_lattice_count(s)) {
        w[0] += f[k];
        FOR_UNROLLED (a, s.dimension)
            w[1 + a] = sfx_add_signed(w[1 + a], sfx_direction(s, k, a), f[k]);
    }
    FOR_UNROLLED (a, s.has_lattice ? s.dimension : 0)
        w[1 + a] *= p->lambda;
    FOR_UNROLLED (j, 2 * s.dimension + s.vector_rests)
        FOR_UNROLLED (i, s.vector)
            w[sfx_vector_moments(s) + i] += f[sfx_lattice_count(s) + j * s.vector + i];
}

/* Of a velocity that is not zero. */
SFX_INLINE double sfx_lattice_weight(struct sfx_kinetic_shape s, int velocity)
{
    return velocity >= 2 * s.dimension ? 1.0 / 36 : s.dimension == 2 ? 1.0 / 9 : 1.0 / 18;
}

/* Hermite's expansion to second order, in the momentum and the stress. The velocity of zero takes
 * what is left of the density, so that round-off does not drift. */
SFX_INLINE void sfx_lattice_equilibrium(struct sfx_kinetic_shape s, double lambda,
                                        const sfx_pack *w, sfx_kinetic_flux flux, sfx_pack *f)
{
    int d = s.dimension, rest = sfx_lattice_count(s) - 1;
    double first = 3 / lambda, second = 4.5 / (lambda * lambda);
    sfx_pack isotropic = w[0];
    FOR_UNROLLED (a, d)
        isotropic -= second / 3 * flux[a][1 + a];
    f[rest] = w[0];
    FOR_UNROLLED (pair, rest / 2) {
        int k = 2 * pair;
        double weight = sfx_lattice_weight(s, k);
        sfx_pack odd = sfx_pack_of(-0.0), even = odd;
        FOR_UNROLLED (a, d) {
            odd = sfx_add_signed(odd, sfx_direction(s, k, a), w[1 + a]);
            FOR_UNROLLED (b, d)
                even = sfx_add_signed(even, sfx_direction(s, k, a) * sfx_direction(s, k, b),
                                      flux[a][1 + b]);
        }
        even = weight * (isotropic + second * even);
        f[k] = even + weight * first * odd;
        f[k + 1] = even - weight * first * odd;
        f[rest] -= 2 * even;
    }
}

/* The share of w that each of the vector's moving velocities carries. */
SFX_INLINE double sfx_vector_weight(struct sfx_kinetic_shape s)
{
    return 1.0 / (2 * (s.dimension + s.vector_rests));
}

SFX_INLINE void sfx_vector_equilibrium(struct sfx_kinetic_shape s, double lambda, const sfx_pack *w,
                                       sfx_kinetic_flux flux, sfx_pack *f)
{
    FOR_UNROLLED (i, s.vector) {
        int moment = sfx_vector_moments(s) + i;
        sfx_pack even = sfx_vector_weight(s) * w[moment];
        FOR_UNROLLED (a, s.dimension) {
            f[2 * a * s.vector + i] = even + 0.5 / lambda * flux[a][moment];
            f[(2 * a + 1) * s.vector + i] = even - 0.5 / lambda * flux[a][moment];
        }
        if (s.vector_rests)
            f[2 * s.dimension * s.vector + i] = w[moment] - 2.0 * s.dimension * even;
    }
}

SFX_INLINE void sfx_kinetic_equilibrium(struct sfx_variant v, const struct sfx_kinetic_physics *p,
                                        const sfx_pack *w, sfx_pack *f)
{
    struct sfx_kinetic_shape s = sfx_model_shape(v);
    sfx_kinetic_flux flux;
    SFX_MODEL(v, flux, p, w, flux);
    if (s.has_lattice)
        sfx_lattice_equilibrium(s, p->lambda, w, flux, f);
    sfx_vector_equilibrium(s, p->lambda, w, flux, f + sfx_lattice_count(s));
}

/* What the force does to w in some time. */
SFX_INLINE void sfx_kinetic_push(struct sfx_kinetic_shape s, const struct sfx_kinetic_physics *p,
                                 double time, sfx_pack *w)
{
    FOR_UNROLLED (a, s.has_lattice ? s.dimension : 0)
        w[1 + a] += time * p->force[a] * w[0];
}

#endif
