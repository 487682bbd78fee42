/* The exchange of an array's edges between tiles and ranks, in rounds:
 *
 *     FOR_EACH_TILE: submit a task that publishes (sfx_halo_publish)
 *     sfx_halo_exchange
 *     FOR_EACH_TILE: submit a task that fills its ghosts (sfx_halo_fill), and may publish again
 *
 * Received edges have one set of handles: a receive is then not posted, and the MPI thread does not
 * poll, while the tile that needs it is still computing. */
#ifndef SFX_GRAPHS_RUNTIME_HALO_H
#define SFX_GRAPHS_RUNTIME_HALO_H

#include "codelets/grid/edges.h"
#include "graphs/runtime/array.h"

struct sfx_halo;

enum {
    SFX_HALO_CORNERS = 1, /* or those of the ghosts stay as they are, which halves the messages */
    SFX_HALO_TWO_SETS = 2 /* of published edges, used in turn: a task may then fill and publish */
};

/* No tile may be smaller than the ghost layer. Every rank creates its halos in the same order. */
struct sfx_halo *sfx_halo_create(struct sfx_array *array, unsigned needs);
void sfx_halo_destroy(struct sfx_halo *halo);

/* Each adds the handles that a tile's task needs to `buffers`, and says in `edges` where they are.
 */
void sfx_halo_fill(const struct sfx_halo *halo, int tile, struct sfx_buffers *buffers,
                   struct sfx_edges *edges);
void sfx_halo_publish(const struct sfx_halo *halo, int tile, struct sfx_buffers *buffers,
                      struct sfx_edges *edges);

void sfx_halo_exchange(struct sfx_halo *halo);

/* Publishes in tasks of its own, and exchanges. */
void sfx_halo_submit(struct sfx_halo *halo);

#endif
