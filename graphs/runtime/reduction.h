/* The all-reduce: a part per tile is combined in a fixed order, first within a rank and then along
 * a fixed tree, so that every rank gets the same bits under any schedule. It stays in the task
 * graph; nothing waits until somebody reads the total. */
#ifndef SFX_GRAPHS_RUNTIME_REDUCTION_H
#define SFX_GRAPHS_RUNTIME_REDUCTION_H

#include "graphs/runtime/submit.h"

enum {
    SFX_REDUCTION_BRANCHES = 4 /* of the tree of ranks */
};

struct sfx_reduction {
    int sums, maxima; /* doubles: the first are added, of the others the largest is kept */
    int part_count;
    starpu_data_handle_t *parts; /* for the tiles' tasks to write */
    starpu_data_handle_t total;
    starpu_data_handle_t incoming[SFX_REDUCTION_BRANCHES];
    int64_t tag;
};

/* Every rank creates its reductions in the same order. */
void sfx_reduction_create(struct sfx_reduction *reduction, int parts, int sums, int maxima);
/* Accepts a reduction that is all zeros. */
void sfx_reduction_destroy(struct sfx_reduction *reduction);

/* Collective. */
void sfx_reduction_submit(struct sfx_reduction *reduction);
/* Waits for the total. */
void sfx_reduction_read(struct sfx_reduction *reduction, double *values);

#endif
