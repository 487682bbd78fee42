/* Weights between a grid and the next coarser, along one axis. Both are uniform and span the same
 * length. Of n cells the coarse grid keeps all, or n / 2 rounded down; its tiles are cut at half
 * the fine cuts, rounded down. Whatever n and the cuts, one ghost cell is then enough. */
#ifndef SFX_CODELETS_MULTIGRID_TRANSFER_H
#define SFX_CODELETS_MULTIGRID_TRANSFER_H

#include "base/portable.h"

struct sfx_mg_axis {
    int fine_start, coarse_start; /* of the tile */
    double ratio;                 /* of the coarse spacing to the fine */
    double inverse_ratio;
};

static inline struct sfx_mg_axis sfx_mg_axis_of(int fine_cells, int coarse_cells, int fine_start,
                                                int coarse_start)
{
    const struct sfx_mg_axis axis = {fine_start, coarse_start, (double)fine_cells / coarse_cells,
                                     (double)coarse_cells / fine_cells};
    return axis;
}

/* The fine cells that a coarse one overlaps, and their shares of it. */
struct sfx_mg_overlap {
    int first, count;
    float shares[3];
};

SFX_INLINE struct sfx_mg_overlap sfx_mg_overlap_of(const struct sfx_mg_axis *axis, int coarse)
{
    int cell = axis->coarse_start + coarse;
    int first = axis->ratio > 1 ? 2 * cell : cell;
    double begin = cell * axis->ratio - first;
    struct sfx_mg_overlap overlap = {
        first - axis->fine_start, axis->ratio > 2 ? 3 : (int)axis->ratio, {0, 0, 0}};
    SFX_UNROLL
    for (int n = 0; n < 3; n++)
        overlap.shares[n] = (float)((SFX_MIN(begin + axis->ratio, n + 1) - SFX_MAX(begin, n)) *
                                    axis->inverse_ratio);
    return overlap;
}

/* `fine` points to the first cell of both overlaps. */
SFX_INLINE float sfx_mg_mean(const struct sfx_mg_overlap *x, const struct sfx_mg_overlap *y,
                             const float *fine, int row)
{
    float sum = 0;
    SFX_UNROLL
    for (int j = 0; j < 3; j++) {
        SFX_UNROLL
        for (int i = 0; i < 3; i++) {
            if (i < x->count && j < y->count)
                sum += x->shares[i] * y->shares[j] * fine[j * row + i];
        }
    }
    return sum;
}

/* The coarse centres on either side of a fine one, and the weight of the second. */
struct sfx_mg_bracket {
    int before, after;
    float weight;
};

SFX_INLINE struct sfx_mg_bracket sfx_mg_bracket_of(const struct sfx_mg_axis *axis, int fine)
{
    double place = (axis->fine_start + fine + 0.5) * axis->inverse_ratio - 0.5;
    int cell = (int)(place + 1) - 1;
    int before = cell - axis->coarse_start;
    const struct sfx_mg_bracket bracket = {before, axis->ratio > 1 ? before + 1 : before,
                                           (float)(place - cell)};
    return bracket;
}

SFX_INLINE float sfx_mg_blend(float before, float after, float weight)
{
    return before + weight * (after - before);
}

#endif
