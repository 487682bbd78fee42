/* BGK collisions: f += omega (M - f). The discrete Maxwellian M is the density times a factor for
 * each axis: a Gaussian, times the parabola that makes its sum, mean and variance on the grid
 * exact. So M has the mass, momentum and energy of f to round-off. */
#ifndef SFX_CODELETS_VLASOV_COLLIDE_H
#define SFX_CODELETS_VLASOV_COLLIDE_H

#include "codelets/vlasov/moments.h"

SFX_PACK_FUNCTION(sfx_pack_exp, (sfx_pack a), exp(SFX_PACK_LANE(a, lane)))

/* exp(-z^2 / 2) (parabola . (1, z, z^2)), with z = (v - mean) scale. */
struct sfx_bell {
    sfx_pack mean, scale, parabola[3];
};

/* A Gaussian narrower than the grid would leave the parabola too few points to act on. */
SFX_INLINE struct sfx_bell sfx_bell_fit(struct sfx_velocity_grid grid, int axis, sfx_pack mean,
                                        sfx_pack variance)
{
    struct sfx_bell bell;
    sfx_pack narrowest = sfx_pack_of(grid.gap[axis] * grid.gap[axis] / 4), m[5];
    bell.mean = mean;
    bell.scale = 1.0 / sfx_pack_sqrt(sfx_pack_max(variance, narrowest));
    FOR_UNROLLED (power, 5)
        m[power] = sfx_pack_of(0);
    for (int i = 0; i < grid.count[axis]; i++) {
        sfx_pack z = (sfx_grid_velocity(grid, axis, i) - mean) * bell.scale;
        sfx_pack term = sfx_pack_exp(-0.5 * z * z);
        FOR_UNROLLED (power, 5) {
            m[power] += term;
            term *= z;
        }
    }
    /* The first and last columns of the adjugate of the matrix m[row + column]. */
    sfx_pack first[3] = {m[2] * m[4] - m[3] * m[3], m[2] * m[3] - m[1] * m[4],
                         m[1] * m[3] - m[2] * m[2]};
    sfx_pack last[3] = {first[2], m[1] * m[2] - m[0] * m[3], m[0] * m[2] - m[1] * m[1]};
    sfx_pack determinant = sfx_pack_dot(m, first, 3), spread = variance * bell.scale * bell.scale;
    FOR_UNROLLED (power, 3)
        bell.parabola[power] = (first[power] + spread * last[power]) / determinant;
    return bell;
}

SFX_INLINE sfx_pack sfx_bell_at(const struct sfx_bell *bell, double velocity)
{
    sfx_pack z = (velocity - bell->mean) * bell->scale;
    return sfx_pack_exp(-0.5 * z * z) *
           (bell->parabola[0] + z * (bell->parabola[1] + z * bell->parabola[2]));
}

/* Positive where the grid can hold such a gas. Near a vacuum the moments are those of noise. */
SFX_INLINE sfx_pack sfx_gas_margin(struct sfx_velocity_grid grid, const struct sfx_vlasov_gas *gas)
{
    sfx_pack margin = gas->temperature;
    for (int axis = 0; axis < grid.axes; axis++) {
        double fastest = sfx_grid_velocity(grid, axis, 0);
        margin = sfx_pack_min(margin, fastest * fastest - gas->temperature -
                                          gas->velocity[axis] * gas->velocity[axis]);
    }
    return margin;
}

SFX_INLINE void sfx_vlasov_collide(const struct sfx_vlasov_state *s, int node, double omega)
{
    struct sfx_velocity_grid grid = s->grid;
    sfx_pack moments[SFX_VLASOV_MOMENTS], along_y[SFX_VLASOV_MOST_ALONG_Y], zero = sfx_pack_of(0);
    sfx_vlasov_integrate(s, node, moments);
    struct sfx_vlasov_gas gas = sfx_vlasov_gas_of(moments, grid.axes);
    sfx_pack margin = sfx_gas_margin(grid, &gas);
    sfx_pack share = sfx_pack_if_positive(margin, sfx_pack_of(omega), zero);
    sfx_pack variance = sfx_pack_if_positive(margin, gas.temperature, zero);
    FOR_UNROLLED (axis, 2)
        gas.velocity[axis] = sfx_pack_if_positive(margin, gas.velocity[axis], zero);

    along_y[0] = sfx_pack_of(1);
    if (grid.axes == 2) {
        struct sfx_bell across = sfx_bell_fit(grid, 1, gas.velocity[1], variance);
        for (int j = 0; j < grid.count[1]; j++)
            along_y[j] = sfx_bell_at(&across, sfx_grid_velocity(grid, 1, j));
    }
    struct sfx_bell bell = sfx_bell_fit(grid, 0, gas.velocity[0], variance);
    sfx_pack height = gas.density / sfx_grid_cell_volume(grid);
    for (int i = 0; i < grid.count[0]; i++) {
        sfx_pack along_x = height * sfx_bell_at(&bell, sfx_grid_velocity(grid, 0, i));
        for (int j = 0; j < grid.count[1]; j++) {
            double *place = sfx_vlasov_f(s, i + j * grid.count[0], node);
            sfx_pack f = sfx_pack_load(place);
            sfx_pack_store(place, f + share * (along_x * along_y[j] - f));
        }
    }
}

#endif
