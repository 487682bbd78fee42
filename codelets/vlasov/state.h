/* The grid of velocities, and the distribution on it in one group. */
#ifndef SFX_CODELETS_VLASOV_STATE_H
#define SFX_CODELETS_VLASOV_STATE_H

#include <stdbool.h>

#include "codelets/codelet.h"
#include "codelets/pack.h"

enum {
    SFX_VLASOV_ARRAYS = 32, /* velocity k is plane k / 32 of array k % 32 */
    SFX_VLASOV_MOST_VELOCITIES = 4096,
    SFX_VLASOV_MOST_ALONG_Y = 128
};

/* Velocity (i, j) has the number i + j count[0]. An absent axis has one velocity, which is zero. */
struct sfx_velocity_grid {
    int axes, count[2];
    double gap[2];
};

struct sfx_vlasov_state {
    struct sfx_velocity_grid grid;
    int count, pitch;                  /* of the nodes */
    double *arrays[SFX_VLASOV_ARRAYS]; /* a task's first buffers */
};

SFX_INLINE int sfx_grid_size(struct sfx_velocity_grid grid)
{
    return grid.count[0] * grid.count[1];
}

SFX_INLINE int sfx_grid_arrays(struct sfx_velocity_grid grid)
{
    return SFX_MIN(sfx_grid_size(grid), (int)SFX_VLASOV_ARRAYS);
}

SFX_INLINE double sfx_grid_velocity(struct sfx_velocity_grid grid, int axis, int place)
{
    return (place - 0.5 * (grid.count[axis] - 1)) * grid.gap[axis];
}

SFX_INLINE double sfx_grid_limit(struct sfx_velocity_grid grid, int axis)
{
    return 0.5 * grid.count[axis] * grid.gap[axis];
}

SFX_INLINE double sfx_grid_cell_volume(struct sfx_velocity_grid grid)
{
    return grid.gap[0] * grid.gap[1];
}

SFX_INLINE double *sfx_vlasov_f(const struct sfx_vlasov_state *s, unsigned velocity, int node)
{
    return s->arrays[velocity % SFX_VLASOV_ARRAYS] +
           (size_t)(velocity / SFX_VLASOV_ARRAYS) * s->pitch + node;
}

#endif
