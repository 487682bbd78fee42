/* The quadrature of each tile, for the codelets that integrate. */
#ifndef SFX_GRAPHS_DG_WEIGHTS_H
#define SFX_GRAPHS_DG_WEIGHTS_H

#include "graphs/dg/domain.h"

struct sfx_weights {
    starpu_data_handle_t handle; /* as codelets/dg/quadrature.h has it */
    int run_count;
};

/* By tile. */
struct sfx_weights *sfx_weights_create(const struct sfx_domain *domain);
/* Accepts NULL. */
void sfx_weights_destroy(struct sfx_weights *weights, const struct sfx_domain *domain);

#endif
