/* Conservation laws as implicit linear transport of kinetic velocities, and relaxation. */
#ifndef SFX_GRAPHS_KINETIC_KINETIC_H
#define SFX_GRAPHS_KINETIC_KINETIC_H

#include "graphs/solver.h"

extern const struct sfx_solver_type sfx_kinetic_solver;

#endif
