/* Integrals over the velocities. */
#ifndef SFX_CODELETS_VLASOV_MOMENTS_H
#define SFX_CODELETS_VLASOV_MOMENTS_H

#include "codelets/vlasov/state.h"

enum sfx_vlasov_moment {
    SFX_VLASOV_MASS,
    SFX_VLASOV_MOMENTUM,
    SFX_VLASOV_KINETIC = SFX_VLASOV_MOMENTUM + 2,
    SFX_VLASOV_FRINGE, /* the mass at the outermost velocities */
    SFX_VLASOV_MOMENTS
};

SFX_INLINE void sfx_vlasov_integrate(const struct sfx_vlasov_state *s, int node, sfx_pack *moments)
{
    struct sfx_velocity_grid grid = s->grid;
    FOR_UNROLLED (m, SFX_VLASOV_MOMENTS)
        moments[m] = sfx_pack_of(0);
    for (int j = 0; j < grid.count[1]; j++) {
        bool is_outer_row = grid.axes == 2 && (j == 0 || j == grid.count[1] - 1);
        double vy = sfx_grid_velocity(grid, 1, j);
        for (int i = 0; i < grid.count[0]; i++) {
            double vx = sfx_grid_velocity(grid, 0, i);
            sfx_pack f = sfx_pack_stream(sfx_vlasov_f(s, i + j * grid.count[0], node));
            moments[SFX_VLASOV_MASS] += f;
            moments[SFX_VLASOV_MOMENTUM] += vx * f;
            moments[SFX_VLASOV_MOMENTUM + 1] += vy * f;
            moments[SFX_VLASOV_KINETIC] += 0.5 * (vx * vx + vy * vy) * f;
            if (is_outer_row || i == 0 || i == grid.count[0] - 1)
                moments[SFX_VLASOV_FRINGE] += sfx_pack_max(f, -f);
        }
    }
    FOR_UNROLLED (m, SFX_VLASOV_MOMENTS)
        moments[m] *= sfx_grid_cell_volume(grid);
}

struct sfx_vlasov_gas {
    sfx_pack density, velocity[2], temperature;
};

/* A vacuum is cold and at rest. */
SFX_INLINE struct sfx_vlasov_gas sfx_vlasov_gas_of(const sfx_pack *moments, int axes)
{
    const double vacuum = 1e-200;
    struct sfx_vlasov_gas gas;
    gas.density = moments[SFX_VLASOV_MASS];
    sfx_pack volume = sfx_pack_if_positive(gas.density - vacuum, 1.0 / gas.density, sfx_pack_of(0));
    FOR_UNROLLED (axis, 2)
        gas.velocity[axis] = moments[SFX_VLASOV_MOMENTUM + axis] * volume;
    gas.temperature =
        (2.0 * moments[SFX_VLASOV_KINETIC] * volume - sfx_pack_dot(gas.velocity, gas.velocity, 2)) /
        (double)axes;
    return gas;
}

#endif
