/* Monin-Obukhov similarity over a rough surface, in zeta = distance / Obukhov length.
 *
 * Unstable: Wilson's (2001) phi = (1 + a |zeta|^(2/3))^(-1/2). Stable: phi = 1 + b zeta. Always in
 * double precision, since the integrated profiles cancel in free convection.
 *
 * A core solves a batch of columns side by side, in vectors; a GPU's thread has a batch of one. */
#ifndef SFX_CODELETS_LES_SIMILARITY_H
#define SFX_CODELETS_LES_SIMILARITY_H

#include "codelets/elementary.h"
#include "codelets/real.h"

#define SFX_KARMAN 0.4

// NOLINTBEGIN(bugprone-macro-parentheses): `lane` is a name to declare
#ifdef __CUDACC__
#define SFX_BATCH 1
#define SFX_FOR_LANES(lane, count) for (int lane = 0; lane < (count); lane++)
#else
#define SFX_BATCH 16
#define SFX_FOR_LANES(lane, count)                                                                 \
    SFX_INDEPENDENT _Pragma("GCC unroll 1") for (ptrdiff_t lane = 0; lane < (count); lane++)
#endif
// NOLINTEND(bugprone-macro-parentheses)

/* Pairs are of momentum and of heat. */
struct sfx_similarity {
    /* Given. `bulk` is zeta over the cube of momentum's integral if the heat flux is given, and
     * else the bulk Richardson number. */
    double roughness[2][SFX_BATCH]; /* over the distance */
    double bulk[SFX_BATCH];
    /* Found. Heat's integral is valid only if its flux is not given. */
    double integral[2][SFX_BATCH]; /* of phi / z from the roughness length on */
    double neutral[2][SFX_BATCH];  /* the same in neutral air */
    double phi[2][SFX_BATCH];
};

/* Other lanes stay neutral. Each iteration at least halves the error. */
SFX_INLINE void sfx_solve_stable(struct sfx_similarity *law, bool flux_given)
{
    const double b[2] = {4.8, 7.8};
    /* Beyond these, turbulence dies and the profiles have no solution. */
    const double largest_zeta = flux_given ? 1 : 10;
    for (int iteration = 0; iteration < 16; iteration++) {
        SFX_FOR_LANES (lane, SFX_BATCH) {
            double momentum = law->integral[0][lane];
            double zeta = SFX_MAX(law->bulk[lane], 0.0) * momentum * momentum *
                          (flux_given ? momentum : 1 / law->integral[1][lane]);
            SFX_UNROLL
            for (int i = 0; i < 2; i++) {
                double excess = b[i] * SFX_MIN(zeta, largest_zeta);
                law->phi[i][lane] = 1 + excess;
                law->integral[i][lane] =
                    law->neutral[i][lane] + excess * (1 - law->roughness[i][lane]);
            }
        }
    }
}

/* `power` is a |zeta|^(2/3), and `shrink` the roughness to that power. */
SFX_INLINE double sfx_unstable_integral(double neutral, double shrink, double power)
{
    double ratio = (1 + sqrt(1 + power)) / (1 + sqrt(1 + power * shrink));
    double integral = neutral - 3 * sfx_log(ratio);
    return SFX_MAX(integral, 1e-3 * neutral);
}

/* Leaves the other lanes as they are. */
SFX_INLINE void sfx_solve_unstable(struct sfx_similarity *law, bool flux_given)
{
    const double a[2] = {3.6, 7.9};
    const int integrals = flux_given ? 1 : 2;
    double scale[SFX_BATCH], power[SFX_BATCH], shrink[2][SFX_BATCH], integral[2][SFX_BATCH];
    SFX_FOR_LANES (lane, SFX_BATCH) {
        scale[lane] = sfx_two_thirds_power(SFX_MAX(-law->bulk[lane], 0.0));
        SFX_UNROLL
        for (int i = 0; i < integrals; i++) {
            shrink[i][lane] = sfx_two_thirds_power(law->roughness[i][lane]);
            integral[i][lane] = law->neutral[i][lane];
        }
    }
    for (int iteration = 0; iteration < 6; iteration++) {
        SFX_FOR_LANES (lane, SFX_BATCH) {
            double next = scale[lane] * integral[0][lane] * integral[0][lane];
            if (!flux_given)
                next /= sfx_two_thirds_power(integral[0][lane] * integral[1][lane]);
            power[lane] = iteration == 0 ? next : sqrt(power[lane] * next);
            SFX_UNROLL
            for (int i = 0; i < integrals; i++)
                integral[i][lane] = sfx_unstable_integral(law->neutral[i][lane], shrink[i][lane],
                                                          a[i] * power[lane]);
        }
    }
    SFX_FOR_LANES (lane, SFX_BATCH) {
        const bool unstable = law->bulk[lane] < 0;
        SFX_UNROLL
        for (int i = 0; i < 2; i++) {
            double phi = 1 / sqrt(1 + a[i] * power[lane]);
            law->phi[i][lane] = unstable ? phi : law->phi[i][lane];
            if (i < integrals)
                law->integral[i][lane] = unstable ? integral[i][lane] : law->integral[i][lane];
        }
    }
}

/* The first `count` lanes are given. */
SFX_INLINE void sfx_solve_similarity(struct sfx_similarity *law, int count, bool flux_given)
{
    for (int lane = count; lane < SFX_BATCH; lane++) {
        law->roughness[0][lane] = law->roughness[1][lane] = law->roughness[0][0];
        law->bulk[lane] = 0;
    }
    int64_t stable = 0, unstable = 0;
    SFX_FOR_LANES (lane, SFX_BATCH) {
        stable += law->bulk[lane] > 0;
        unstable += law->bulk[lane] < 0;
        SFX_UNROLL
        for (int i = 0; i < 2; i++) {
            law->integral[i][lane] = law->neutral[i][lane] = -sfx_log(law->roughness[i][lane]);
            law->phi[i][lane] = 1;
        }
    }
    if (stable)
        sfx_solve_stable(law, flux_given);
    if (unstable)
        sfx_solve_unstable(law, flux_given);
}

#endif
