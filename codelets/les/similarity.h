/* Monin-Obukhov similarity over a rough surface, in zeta = distance / Obukhov length.
 *
 * Unstable: Wilson's (2001) phi = (1 + a |zeta|^(2/3))^(-1/2). Stable: phi = 1 + b zeta. Always in
 * double precision, since the integrated profiles cancel in free convection. */
#ifndef SFX_CODELETS_LES_SIMILARITY_H
#define SFX_CODELETS_LES_SIMILARITY_H

#include "codelets/real.h"

#define SFX_KARMAN 0.4

/* Of momentum, or of heat. */
struct sfx_profile {
    double a, b;
    double roughness; /* over the distance */
};

struct sfx_similarity {
    double integral[2]; /* of phi / z from the roughness length on, for momentum and for heat */
    double phi[2];
};

/* `power` is |zeta|^(2/3), and `shrink` the roughness to that power. */
SFX_INLINE double sfx_unstable_integral(struct sfx_profile profile, double neutral, double shrink,
                                        double power)
{
    double ratio = (1 + sqrt(1 + profile.a * power)) / (1 + sqrt(1 + profile.a * power * shrink));
    return fmax(neutral - 3 * log(ratio), 1e-3 * neutral);
}

/* `bulk` is zeta over the cube of momentum's integral if the heat flux is given, and else the bulk
 * Richardson number. Each iteration at least halves the error. */
SFX_INLINE struct sfx_similarity sfx_solve_similarity(double z0, double z0_heat, double bulk,
                                                      bool flux_given)
{
    const struct sfx_profile profiles[2] = {{3.6, 4.8, z0}, {7.9, 7.8, z0_heat}};
    const double neutral[2] = {-log(z0), z0_heat == z0 ? -log(z0) : -log(z0_heat)};
    struct sfx_similarity result = {{neutral[0], neutral[1]}, {1, 1}};
    double *integral = result.integral;
    if (bulk > 0) {
        /* Beyond these, turbulence dies and the profiles have no solution. */
        const double largest_zeta = flux_given ? 1 : 10;
        for (int iteration = 0; iteration < 16; iteration++) {
            double zeta =
                bulk * integral[0] * integral[0] * (flux_given ? integral[0] : 1 / integral[1]);
            for (int i = 0; i < 2; i++) {
                result.phi[i] = 1 + profiles[i].b * SFX_MIN(zeta, largest_zeta);
                integral[i] = neutral[i] + (result.phi[i] - 1) * (1 - profiles[i].roughness);
            }
        }
    } else if (bulk < 0) {
        const double shrink = cbrt(z0 * z0);
        const double heat_shrink = z0_heat == z0 ? shrink : cbrt(z0_heat * z0_heat);
        const double scale = cbrt(bulk * bulk);
        double power = 0;
        for (int iteration = 0; iteration < 6; iteration++) {
            double next = scale * integral[0] * integral[0];
            if (!flux_given)
                next /= cbrt(integral[0] * integral[0] * integral[1] * integral[1]);
            power = iteration == 0 ? next : sqrt(power * next);
            integral[0] = sfx_unstable_integral(profiles[0], neutral[0], shrink, power);
            if (!flux_given)
                integral[1] = sfx_unstable_integral(profiles[1], neutral[1], heat_shrink, power);
        }
        for (int i = 0; i < 2; i++)
            result.phi[i] = 1 / sqrt(1 + profiles[i].a * power);
    }
    return result;
}

#endif
