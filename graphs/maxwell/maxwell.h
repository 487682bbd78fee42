/* Maxwell's equations in the time domain, by explicit upwind discontinuous Galerkin. */
#ifndef SFX_GRAPHS_MAXWELL_MAXWELL_H
#define SFX_GRAPHS_MAXWELL_MAXWELL_H

#include "graphs/solver.h"

extern const struct sfx_solver_type sfx_maxwell_solver;

#endif
