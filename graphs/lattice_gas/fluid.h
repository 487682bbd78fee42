/* The fluid that a lattice gas is, at a mean occupation d per channel. In links and steps. */
#ifndef SFX_GRAPHS_LATTICE_GAS_FLUID_H
#define SFX_GRAPHS_LATTICE_GAS_FLUID_H

#include "codelets/lattice_gas/lattice.h"

double sfx_lg_sound_speed(enum sfx_lg_model model);

/* g(d): the fluid advects momentum at g u, not at u. NaN for HPP, which is not isotropic. */
double sfx_lg_galilean_factor(enum sfx_lg_model model, double d);

/* The kinematic shear viscosity in the Boltzmann approximation. NaN for HPP. */
double sfx_lg_boltzmann_viscosity(enum sfx_lg_model model, double d);

/* The same as measured, for shear of a given wavelength in links. */
double sfx_lg_viscosity(enum sfx_lg_model model, double d, double wavelength);

/* The occupation of each channel, to second order in the velocity. */
void sfx_lg_equilibrium(enum sfx_lg_model model, double d, double u, double v, double *occupations);

#endif
