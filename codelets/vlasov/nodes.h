/* The tasks that treat each node on its own: the moments, the acceleration and the collisions. */
#ifndef SFX_CODELETS_VLASOV_NODES_H
#define SFX_CODELETS_VLASOV_NODES_H

#include "codelets/isa.h"
#include "codelets/vlasov/collide.h"
#include "codelets/vlasov/shift.h"

struct sfx_vlasov_nodes {
    struct sfx_vlasov_state state;
    double h, omega;
    double *moments;
    /* Each may be NULL. The field is by column, and `column_of` by node. */
    const double *acceleration, *field;
    const int *column_of;
    struct {
        int moments, acceleration, field, column_of;
    } buffers;
};

static inline const struct sfx_vlasov_nodes *sfx_vlasov_find_nodes(void *buffers[], void *arguments)
{
    struct sfx_vlasov_nodes *n = (struct sfx_vlasov_nodes *)arguments;
    for (int i = 0; i < sfx_grid_arrays(n->state.grid); i++)
        n->state.arrays[i] = (double *)sfx_buffer(buffers, i);
    n->moments = (double *)sfx_buffer(buffers, n->buffers.moments);
    n->acceleration = (const double *)sfx_buffer(buffers, n->buffers.acceleration);
    n->field = (const double *)sfx_buffer(buffers, n->buffers.field);
    n->column_of = (const int *)sfx_buffer(buffers, n->buffers.column_of);
    return n;
}

SFX_INLINE void sfx_vlasov_moments_node(const struct sfx_vlasov_nodes *n, int node)
{
    sfx_pack moments[SFX_VLASOV_MOMENTS];
    sfx_vlasov_integrate(&n->state, node, moments);
    FOR_UNROLLED (m, SFX_VLASOV_MOMENTS) {
        double *place = n->moments + (size_t)m * n->state.pitch + node;
        sfx_pack_prefetch(place);
        sfx_pack_store(place, moments[m]);
    }
}

SFX_PACK_FUNCTION(sfx_pack_gather, (const double *values, const int *places), values[places[lane]])

SFX_INLINE void sfx_vlasov_accelerate_node(const struct sfx_vlasov_nodes *n, int node)
{
    for (int axis = 0; axis < n->state.grid.axes; axis++) {
        sfx_pack acceleration = sfx_pack_of(0);
        if (n->acceleration)
            acceleration = sfx_pack_stream(n->acceleration + (size_t)axis * n->state.pitch + node);
        if (n->field && axis == 0)
            acceleration -= sfx_pack_gather(n->field, n->column_of + node);
        sfx_vlasov_shift(&n->state, axis, node, n->h * acceleration);
    }
}

SFX_INLINE void sfx_vlasov_collide_node(const struct sfx_vlasov_nodes *n, int node)
{
    sfx_vlasov_collide(&n->state, node, n->omega);
}

typedef void sfx_vlasov_tile_function(const struct sfx_vlasov_nodes *n);
SFX_SIMD_DECLARE(sfx_vlasov_tile_function, sfx_vlasov_moments_tile);
SFX_SIMD_DECLARE(sfx_vlasov_tile_function, sfx_vlasov_accelerate_tile);
SFX_SIMD_DECLARE(sfx_vlasov_tile_function, sfx_vlasov_collide_tile);

extern struct starpu_codelet sfx_vlasov_moments_codelet, sfx_vlasov_accelerate_codelet,
    sfx_vlasov_collide_codelet;
SFX_C_LINKAGE void sfx_vlasov_moments_cuda(void *buffers[], void *arguments);
SFX_C_LINKAGE void sfx_vlasov_accelerate_cuda(void *buffers[], void *arguments);
SFX_C_LINKAGE void sfx_vlasov_collide_cuda(void *buffers[], void *arguments);

#endif
