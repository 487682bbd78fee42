/* The quadrature of each tile, for the codelets that integrate. */
#ifndef SFX_GRAPHS_DG_WEIGHTS_H
#define SFX_GRAPHS_DG_WEIGHTS_H

#include "codelets/dg/quadrature.h"
#include "graphs/dg/domain.h"

struct sfx_weights {
    starpu_data_handle_t handle;
    struct sfx_quadrature counts; /* a codelet adds the address */
};

/* By tile. */
struct sfx_weights *sfx_weights_create(const struct sfx_domain *domain, bool with_gradients);
/* Accepts NULL. */
void sfx_weights_destroy(struct sfx_weights *weights, const struct sfx_domain *domain);

#endif
