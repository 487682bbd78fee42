/* Poisson's equation along x, in the task graph. Every rank ends with the whole field. */
#ifndef SFX_GRAPHS_VLASOV_POISSON_H
#define SFX_GRAPHS_VLASOV_POISSON_H

#include "codelets/vlasov/poisson.h"
#include "graphs/dg/domain.h"

struct sfx_poisson {
    const struct sfx_domain *domain;
    struct sfx_vlasov_field line;
    struct sfx_poisson_tile {
        starpu_data_handle_t column_of, starts, nodes;
    } * tiles;
    struct sfx_reduction charges;
    starpu_data_handle_t field; /* by column */
};

/* Refuses a mesh whose nodes do not stand in periodic columns. */
int sfx_poisson_check(const struct sfx_settings *settings, const struct sfx_space *space);
/* `density` only gives the shape. */
void sfx_poisson_create(struct sfx_poisson *poisson, const struct sfx_settings *settings,
                        const struct sfx_domain *domain, const struct sfx_array *density);
/* Accepts one that is all zeros. */
void sfx_poisson_destroy(struct sfx_poisson *poisson);

/* Collective. The density is the array's first plane. */
void sfx_poisson_submit(struct sfx_poisson *poisson, const struct sfx_array *density);
/* The buffers from which a tile's task reads the field; none if the solver was never created. */
void sfx_poisson_use(const struct sfx_poisson *poisson, int tile, struct sfx_buffers *buffers,
                     int *field, int *column_of);

#endif
