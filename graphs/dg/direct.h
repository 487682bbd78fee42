/* Implicit solves through one global sparse matrix: for comparison, and as a check on the sweep.
 * It takes one component, and a mesh in one group. */
#ifndef SFX_GRAPHS_DG_DIRECT_H
#define SFX_GRAPHS_DG_DIRECT_H

#include "codelets/dg/direct.h"
#include "graphs/dg/implicit.h"

/* Sets *factors even on failure. */
int sfx_direct_create(const struct sfx_implicit *problem, struct sfx_factors **factors);
void sfx_direct_submit(const struct sfx_implicit *problem, struct sfx_factors *factors,
                       const struct sfx_implicit_solves *solves);

#endif
