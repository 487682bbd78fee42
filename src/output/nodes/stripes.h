/* Files hold the nodes in global order, in which a group is any number of short runs. So the order
 * is cut into stripes of whole subcells, and in each round every rank takes one stripe between
 * the groups and the file. All ranks know the groups, so only values are sent. */
#ifndef SFX_OUTPUT_NODES_STRIPES_H
#define SFX_OUTPUT_NODES_STRIPES_H

#include <mpi.h>

#include "graphs/runtime/array.h"
#include "meshes/space.h"

enum {
    SFX_STRIPE_NODES = 1 << 17,
    SFX_MOST_STRIPE_NODES = SFX_STRIPE_NODES + SFX_MOST_NODES
};

/* A subcell of the given space, in the global order. */
struct sfx_cursor {
    struct sfx_subcell subcell;
    int node; /* its first */
};

/* The last round may leave a rank with an empty one. */
struct sfx_stripe {
    struct sfx_cursor first;
    int nodes;
};

int sfx_stripe_rounds(const struct sfx_space *space);
struct sfx_stripe sfx_stripe_of(const struct sfx_space *space, int round, int rank);

void sfx_cursor_advance(struct sfx_cursor *cursor, const struct sfx_space *space);

static inline int sfx_stripe_end(struct sfx_stripe stripe)
{
    return stripe.first.node + stripe.nodes;
}

/* One plane of an array on groups. */
struct sfx_striped_plane {
    MPI_Comm communicator;
    const struct sfx_array *array;
    void **cells; /* per local tile, on the host */
    int plane;
};

/* Collective. `items` are those of this rank's stripe of the round. */
void sfx_stripes_gather(const struct sfx_striped_plane *from, int round, void *items);
void sfx_stripes_scatter(const struct sfx_striped_plane *to, int round, void *items);

#endif
