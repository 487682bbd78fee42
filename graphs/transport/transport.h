/* df/dt + v . grad f = s, by implicit upwind discontinuous Galerkin. */
#ifndef SFX_GRAPHS_TRANSPORT_TRANSPORT_H
#define SFX_GRAPHS_TRANSPORT_TRANSPORT_H

#include "graphs/solver.h"

extern const struct sfx_solver_type sfx_transport_solver;

#endif
