/* A compressible liquid and gas with a sharp interface, on a tiled grid. */
#ifndef SFX_GRAPHS_TWO_FLUID_TWO_FLUID_H
#define SFX_GRAPHS_TWO_FLUID_TWO_FLUID_H

#include "graphs/solver.h"

extern const struct sfx_solver_type sfx_two_fluid_solver;

#endif
