/* The shear viscosity as measured. Particles that meet again are correlated, which the Boltzmann
 * approximation ignores; in two dimensions their share grows with the logarithm of the scale. */
#include <math.h>

#include "graphs/lattice_gas/fluid.h"

enum {
    WAVELENGTHS = 4
};

static const double wavelength_rows[WAVELENGTHS] = {32, 64, 128, 512};

/* The viscosity of a decaying shear wave over the Boltzmann value, at each wavelength. */
struct measurement {
    double density;
    double ratios[WAVELENGTHS];
};

/* As bench/lattice_gas_viscosity.py prints them: good to 0.5%, and to 1% for the longest wave. */
static const struct measurement fhp1[] = {
    {0.10, {0.526, 0.782, 1.124, 1.329}}, {0.20, {0.777, 0.989, 1.057, 1.095}},
    {0.30, {0.886, 1.005, 1.033, 1.058}}, {0.40, {0.903, 1.024, 1.044, 1.056}},
    {0.50, {0.818, 1.039, 1.071, 1.064}}, {0.60, {0.552, 0.955, 1.105, 1.090}},
    {0.70, {0.196, 0.556, 0.978, 1.132}},
};
static const struct measurement fhp2[] = {
    {0.10, {1.009, 1.051, 1.088, 1.136}}, {0.20, {1.066, 1.095, 1.111, 1.159}},
    {0.30, {1.098, 1.099, 1.134, 1.140}}, {0.40, {1.100, 1.122, 1.125, 1.120}},
    {0.50, {1.071, 1.136, 1.129, 1.142}}, {0.60, {0.842, 1.109, 1.130, 1.142}},
    {0.70, {0.425, 0.762, 1.107, 1.145}},
};
static const struct measurement fhp3[] = {
    {0.10, {1.029, 1.074, 1.125, 1.190}}, {0.15, {1.081, 1.131, 1.186, 1.294}},
    {0.20, {1.118, 1.175, 1.232, 1.327}}, {0.25, {1.127, 1.184, 1.232, 1.329}},
    {0.30, {1.095, 1.138, 1.188, 1.249}}, {0.35, {1.077, 1.100, 1.138, 1.175}},
    {0.40, {1.047, 1.056, 1.079, 1.112}}, {0.45, {1.019, 1.034, 1.030, 1.054}},
    {0.50, {1.013, 1.004, 1.015, 1.025}},
};

/* Linear in the logarithm of the wavelength. Beyond the longest wave the growth goes on. */
static double ratio_at(const struct measurement *measurement, double rows)
{
    int i = 0;
    while (i + 2 < WAVELENGTHS && rows > wavelength_rows[i + 1])
        i++;
    double share =
        log(rows / wavelength_rows[i]) / log(wavelength_rows[i + 1] / wavelength_rows[i]);
    return measurement->ratios[i] +
           fmax(share, 0) * (measurement->ratios[i + 1] - measurement->ratios[i]);
}

/* Linear in the density, and constant beyond the table. */
static double interpolate(const struct measurement *table, int count, double d, double rows)
{
    int i = 0;
    while (i + 2 < count && d > table[i + 1].density)
        i++;
    double share = (d - table[i].density) / (table[i + 1].density - table[i].density);
    share = fmin(fmax(share, 0), 1);
    return (1 - share) * ratio_at(&table[i], rows) + share * ratio_at(&table[i + 1], rows);
}

double sfx_lg_viscosity(enum sfx_lg_model model, double d, double wavelength)
{
    double rows = fmax(wavelength / sfx_lg_row_spacing(model), 1);
    double boltzmann = sfx_lg_boltzmann_viscosity(model, d);
    switch (model) {
    case SFX_FHP1:
        return boltzmann * interpolate(fhp1, SFX_COUNT(fhp1), d, rows);
    case SFX_FHP2:
        return boltzmann * interpolate(fhp2, SFX_COUNT(fhp2), d, rows);
    case SFX_FHP3: /* which treats holes as it does particles */
        return boltzmann * interpolate(fhp3, SFX_COUNT(fhp3), fmin(d, 1 - d), rows);
    default:
        return NAN;
    }
}
