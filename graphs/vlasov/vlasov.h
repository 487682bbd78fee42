/* The kinetic solver's model with a grid of velocities, an acceleration and BGK collisions. */
#ifndef SFX_GRAPHS_VLASOV_VLASOV_H
#define SFX_GRAPHS_VLASOV_VLASOV_H

#include "graphs/solver.h"

extern const struct sfx_solver_type sfx_vlasov_solver;

#endif
