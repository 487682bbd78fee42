/* One step of a tile: both sweeps in one pass from `state` to `next`, and the new stability rate.
 * The first sweep also covers the ghosts that the second needs. */
#ifndef SFX_CODELETS_TWO_FLUID_STEP_H
#define SFX_CODELETS_TWO_FLUID_STEP_H

#include "codelets/grid/tagged.h"
#include "codelets/isa.h"
#include "codelets/two_fluid/sides.h"

struct sfx_tf_step {
    struct sfx_tf_domain domain;
    struct sfx_tile tile; /* an axis without ghosts is not swept */
    enum sfx_tf_side sides[SFX_SIDES];
    int order;
    bool x_first;
    double ratios[2];  /* the step over the spacing */
    double fastest[2]; /* the spacing over the step */
    double samples[2]; /* Glimm's, between 0 and 1 */
    double *state, *next;
    const double *inflows;
    double *rate; /* tagged with its cell */
};

struct sfx_tf_step_arguments {
    struct sfx_tf_step step;
    struct sfx_edges edges;
    struct {
        int state, next, inflows, rate;
    } buffers;
};

/* How many cells on each side a swept cell depends on. */
SFX_INLINE int sfx_tf_reach(int order)
{
    return order + 1;
}

SFX_INLINE uint64_t sfx_tf_cell_number(const struct sfx_tf_domain *domain,
                                       const struct sfx_tile *tile, int row, int column)
{
    return (uint64_t)(tile->y0 + row) * domain->cells[0] + tile->x0 + column;
}

static inline struct sfx_tf_step sfx_tf_step_of(const struct sfx_tf_step_arguments *a,
                                                void *buffers[])
{
    struct sfx_tf_step step = a->step;
    step.state = (double *)sfx_buffer(buffers, a->buffers.state);
    step.next = (double *)sfx_buffer(buffers, a->buffers.next);
    step.inflows = (const double *)sfx_buffer(buffers, a->buffers.inflows);
    step.rate = (double *)sfx_buffer(buffers, a->buffers.rate);
    return step;
}

typedef void sfx_tf_sweeps_function(const struct sfx_tf_step *step);
SFX_SIMD_DECLARE(sfx_tf_sweeps_function, sfx_tf_sweeps);

extern struct starpu_codelet sfx_tf_step_codelet;
SFX_C_LINKAGE void sfx_tf_step_cuda(void *buffers[], void *arguments);

#endif
