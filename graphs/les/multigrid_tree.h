/* Between a tiled grid and its whole copy on rank 0: the right-hand side is gathered, and the
 * solution scattered, along a tree of rectangles of tiles. So a rank's messages grow only as the
 * logarithm of the tile count. In each cycle, on every rank:
 *
 *     sfx_mg_tree_submit_gather
 *     on rank 0, one task: sfx_mg_tree_add_gather, the whole grids' steps, sfx_mg_tree_add_scatter
 *     sfx_mg_tree_submit_scatter */
#ifndef SFX_GRAPHS_LES_MULTIGRID_TREE_H
#define SFX_GRAPHS_LES_MULTIGRID_TREE_H

#include "graphs/les/multigrid_task.h"
#include "graphs/runtime/array.h"

struct sfx_mg_node;

/* Collective. The arrays have several tiles and the same shape, that of sfx_les_shape. */
struct sfx_mg_node *sfx_mg_tree_create(const struct sfx_array *rhs,
                                       const struct sfx_array *solution);
/* Accepts NULL. */
void sfx_mg_tree_destroy(struct sfx_mg_node *root);

void sfx_mg_tree_submit_gather(const struct sfx_mg_node *node);
void sfx_mg_tree_add_gather(const struct sfx_mg_node *node, struct sfx_mg_task *task,
                            struct sfx_mg_place rhs);
/* The solution's ghosts are scattered with it. */
void sfx_mg_tree_add_scatter(const struct sfx_mg_node *node, struct sfx_mg_task *task,
                             struct sfx_mg_place solution);
void sfx_mg_tree_submit_scatter(const struct sfx_mg_node *node);

#endif
