/* Arrays on groups to and from NetCDF, a plane and a stripe at a time. */
#include <stdlib.h>

#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "meshes/groups.h"
#include "src/output/nodes/nodes.h"
#include "src/output/nodes/stripes.h"

/* The last dimension counts the nodes. The first may count records or planes. */
static void place_stripe(struct sfx_stripe stripe, int plane, struct sfx_nc_box *box)
{
    if (!box->has_records) {
        box->start[0] = plane;
        box->count[0] = 1;
    }
    box->start[box->rank - 1] = stripe.first.node;
    box->count[box->rank - 1] = stripe.nodes;
}

uint64_t sfx_nodes_transfer(struct sfx_nc *file, const struct sfx_nc_slab *slab,
                            struct sfx_nc_box box, bool writing)
{
    const struct sfx_array_shape *shape = &slab->array->shape;
    const struct sfx_space *space = slab->array->tiling->groups->space;
    void *items = sfx_alloc(SFX_MOST_STRIPE_NODES, shape->item_size);
    uint64_t hash = 0;
    for (int i = 0; i < slab->planes; i++) {
        const struct sfx_striped_plane plane = {file->communicator, slab->array, slab->cells,
                                                slab->first_plane + i};
        for (int round = 0; round < sfx_stripe_rounds(space); round++) {
            struct sfx_stripe stripe = sfx_stripe_of(space, round, sfx_rank());
            place_stripe(stripe, i, &box);
            if (writing)
                sfx_stripes_gather(&plane, round, items);
            sfx_nc_move(file, &box, items, stripe.nodes, shape->item_size, writing);
            if (writing)
                continue;
            hash +=
                sfx_array_hash_run(shape, plane.plane, 0, stripe.first.node, items, stripe.nodes);
            if (slab->cells)
                sfx_stripes_scatter(&plane, round, items);
        }
    }
    free(items);
    return hash;
}
