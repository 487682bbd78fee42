/* The shear viscosity as measured. Particles that meet again are correlated, which the Boltzmann
 * approximation ignores; in two dimensions their share grows with the logarithm of the scale. */
#include <math.h>

#include "graphs/lattice_gas/fluid.h"

/* The viscosity of decaying shear waves over the Boltzmann value. */
struct measurement {
    double density;
    double ratio;  /* at a wavelength of 100 links */
    double growth; /* per doubling of the wavelength */
};

/* As bench/lattice_gas_viscosity.py prints them. Beside each line are the ratios that it was fitted
 * to, for waves of 28, 55, 111 and 443 links. */
static const struct measurement fhp1[] = {
    {0.10, 1.109, 0.103}, /* 0.526 0.782 1.124 1.329 */
    {0.20, 1.054, 0.019}, /* 0.777 0.989 1.057 1.095 */
    {0.30, 1.031, 0.013}, /* 0.886 1.005 1.033 1.058 */
    {0.40, 1.043, 0.006}, /* 0.903 1.024 1.044 1.056 */
    {0.50, 1.064, 0.000}, /* 0.818 1.039 1.071 1.064 */
    {0.60, 1.090, 0.000}, /* 0.552 0.955 1.105 1.090 */
    {0.70, 1.132, 0.000}, /* 0.196 0.556 0.978 1.132 */
};
static const struct measurement fhp2[] = {
    {0.10, 1.079, 0.029}, /* 1.009 1.051 1.088 1.136 */
    {0.20, 1.110, 0.023}, /* 1.066 1.095 1.111 1.159 */
    {0.30, 1.120, 0.016}, /* 1.098 1.099 1.134 1.140 */
    {0.40, 1.123, 0.000}, /* 1.100 1.122 1.125 1.120 */
    {0.50, 1.128, 0.006}, /* 1.071 1.136 1.129 1.142 */
    {0.60, 1.142, 0.000}, /* 0.842 1.109 1.130 1.142 */
    {0.70, 1.145, 0.000}, /* 0.425 0.762 1.107 1.145 */
};
static const struct measurement fhp3[] = {
    {0.10, 1.113, 0.040}, /* 1.029 1.074 1.125 1.190 */
    {0.15, 1.178, 0.053}, /* 1.081 1.131 1.186 1.294 */
    {0.20, 1.220, 0.054}, /* 1.118 1.175 1.232 1.327 */
    {0.25, 1.224, 0.051}, /* 1.127 1.184 1.232 1.329 */
    {0.30, 1.174, 0.041}, /* 1.095 1.138 1.188 1.249 */
    {0.35, 1.127, 0.027}, /* 1.077 1.100 1.138 1.175 */
    {0.40, 1.075, 0.017}, /* 1.047 1.056 1.079 1.112 */
    {0.45, 1.034, 0.007}, /* 1.019 1.034 1.030 1.054 */
    {0.50, 1.014, 0.003}, /* 1.013 1.004 1.015 1.025 */
};

/* On the smallest scales no correlations build up, and the Boltzmann value holds. */
static double ratio_at(const struct measurement *measurement, double wavelength)
{
    return fmax(measurement->ratio + measurement->growth * log2(fmax(wavelength, 1) / 100), 1);
}

/* Linear in the density, and constant beyond the table. */
static double interpolate(const struct measurement *table, int count, double d, double wavelength)
{
    int i = 0;
    while (i + 2 < count && d > table[i + 1].density)
        i++;
    double share = (d - table[i].density) / (table[i + 1].density - table[i].density);
    share = fmin(fmax(share, 0), 1);
    return (1 - share) * ratio_at(&table[i], wavelength) +
           share * ratio_at(&table[i + 1], wavelength);
}

double sfx_lg_viscosity(enum sfx_lg_model model, double d, double wavelength)
{
    double boltzmann = sfx_lg_boltzmann_viscosity(model, d);
    switch (model) {
    case SFX_FHP1:
        return boltzmann * interpolate(fhp1, SFX_COUNT(fhp1), d, wavelength);
    case SFX_FHP2:
        return boltzmann * interpolate(fhp2, SFX_COUNT(fhp2), d, wavelength);
    case SFX_FHP3: /* which treats holes as it does particles */
        return boltzmann * interpolate(fhp3, SFX_COUNT(fhp3), fmin(d, 1 - d), wavelength);
    default:
        return NAN;
    }
}
