#include "graphs/lattice_gas/fluid.h"

#include <math.h>

static double sound_speed_squared(enum sfx_lg_model model)
{
    return model == SFX_HPP ? 0.5 : 3.0 / sfx_lg_capacity(model);
}

double sfx_lg_sound_speed(enum sfx_lg_model model)
{
    return sqrt(sound_speed_squared(model));
}

double sfx_lg_galilean_factor(enum sfx_lg_model model, double d)
{
    return model == SFX_HPP ? NAN : sfx_lg_capacity(model) / 12.0 * (1 - 2 * d) / (1 - d);
}

double sfx_lg_boltzmann_viscosity(enum sfx_lg_model model, double d)
{
    double e = 1 - d;
    switch (model) {
    case SFX_FHP1:
        return 1 / (12 * d * e * e * e) - 0.125;
    case SFX_FHP2:
        return 1 / (28 * d * e * e * e * (1 - 4 * d / 7)) - 0.125;
    case SFX_FHP3:
        return 1 / (28 * d * e * (1 - 8 * d * e / 7)) - 0.125;
    default:
        return NAN;
    }
}

void sfx_lg_equilibrium(enum sfx_lg_model model, double d, double u, double v, double *occupations)
{
    double c2 = sound_speed_squared(model);
    double curvature = model == SFX_HPP || d >= 1 ? 0 : sfx_lg_galilean_factor(model, d) * 2 / c2;
    for (int channel = 0; channel < SFX_LG_CHANNELS; channel++) {
        struct sfx_lg_momentum c = sfx_lg_velocity(model, channel);
        double along = 0.5 * c.x * u + sfx_lg_row_spacing(model) * c.y * v;
        double share = 1 + along / c2 + curvature * (along * along - c2 * (u * u + v * v));
        occupations[channel] = sfx_lg_has_channel(model, channel) ? d * share : 0;
    }
}
