/* The case's formulas at the nodes, on all of a rank's cores. */
#ifndef SFX_GRAPHS_DG_SAMPLE_H
#define SFX_GRAPHS_DG_SAMPLE_H

#include "graphs/dg/domain.h"

/* The branches of the seed. */
enum {
    SFX_INITIAL_NOISE,
    SFX_SOURCE_NOISE,
    SFX_BOUNDARY_NOISE
};

/* The moments at which a formula is wanted. With `averaged`, the result is the mean of each moment
 * and the next, and so has one value less. */
struct sfx_moments {
    const double *times;
    int count;
    bool averaged;
};

static inline int sfx_moment_values(struct sfx_moments moments)
{
    return moments.count - moments.averaged;
}

/* Writes a value for each moment, `stride` apart, and sets the point's time for each. */
int sfx_sample_point(struct sfx_evaluator *evaluator, struct sfx_point *point,
                     struct sfx_moments moments, double *values, size_t stride);

/* `planes` gives each tile's plane for the first moment; those for the others follow it, as in an
 * array of that shape. A NULL formula gives zeros. `noise_key` keys the noise. */
int sfx_sample_nodes(const struct sfx_array *shape_of, const struct sfx_domain *domain,
                     const struct sfx_formula *formula, uint64_t noise_key,
                     struct sfx_moments moments, void *const *planes);

#endif
