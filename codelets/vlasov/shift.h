/* The acceleration term: a shift along the grid of velocities, by centred Lagrange interpolation.
 * The grid wraps round, which conserves mass and lets no mode grow. */
#ifndef SFX_CODELETS_VLASOV_SHIFT_H
#define SFX_CODELETS_VLASOV_SHIFT_H

#include "codelets/vlasov/state.h"

enum {
    SFX_SHIFT_REACH = 4,
    SFX_SHIFT_WIDTH = 2 * SFX_SHIFT_REACH + 1
};

SFX_PACK_FUNCTION(sfx_pack_round, (sfx_pack a), rint(SFX_PACK_LANE(a, lane)))

/* For the value that lies `cells` below the middle of the window. */
SFX_INLINE void sfx_shift_weights(sfx_pack cells, sfx_pack *weights)
{
    FOR_UNROLLED (m, SFX_SHIFT_WIDTH) {
        sfx_pack product = sfx_pack_of(1);
        double divisor = 1;
        FOR_UNROLLED (other, SFX_SHIFT_WIDTH) {
            if (other == m)
                continue;
            product *= (double)(SFX_SHIFT_REACH - other) - cells;
            divisor *= m - other;
        }
        weights[m] = product / divisor;
    }
}

struct sfx_velocity_line {
    int first, stride, count;
};

SFX_INLINE double *sfx_on_line(const struct sfx_vlasov_state *s, struct sfx_velocity_line line,
                               int place, int node)
{
    return sfx_vlasov_f(s, line.first + place * line.stride, node);
}

/* In place: the window keeps the old values behind it, and `head` those that the end wraps to. */
SFX_INLINE void sfx_shift_line(const struct sfx_vlasov_state *s, struct sfx_velocity_line line,
                               int node, const sfx_pack *weights)
{
    sfx_pack window[SFX_SHIFT_WIDTH], head[SFX_SHIFT_REACH];
    FOR_UNROLLED (m, SFX_SHIFT_REACH) {
        window[m + 1] = sfx_pack_load(sfx_on_line(s, line, line.count - SFX_SHIFT_REACH + m, node));
        window[m + 1 + SFX_SHIFT_REACH] = head[m] = sfx_pack_load(sfx_on_line(s, line, m, node));
    }
    for (int place = 0; place < line.count; place++) {
        int ahead = place + SFX_SHIFT_REACH;
        FOR_UNROLLED (m, SFX_SHIFT_WIDTH - 1)
            window[m] = window[m + 1];
        window[SFX_SHIFT_WIDTH - 1] = ahead < line.count
                                          ? sfx_pack_load(sfx_on_line(s, line, ahead, node))
                                          : head[ahead - line.count];
        double *shifted = sfx_on_line(s, line, place, node);
        sfx_pack_prefetch(shifted);
        sfx_pack_store(shifted, sfx_pack_dot(weights, window, SFX_SHIFT_WIDTH));
    }
}

/* Adds `change` to the velocity. Interpolation is stable up to one cell, so it takes as many passes
 * as cells. A pass of zero changes no bit, so a node does not depend on the others in its pack. */
SFX_INLINE void sfx_vlasov_shift(const struct sfx_vlasov_state *s, int axis, int node,
                                 sfx_pack change)
{
    int count = s->grid.count[axis], row = s->grid.count[0];
    sfx_pack left = change / s->grid.gap[axis], weights[SFX_SHIFT_WIDTH];
    left -= (double)count * sfx_pack_round(left / (double)count);
    for (int pass = 0; pass < count && sfx_pack_any_positive(sfx_pack_max(left, -left)); pass++) {
        sfx_pack cells = sfx_pack_max(sfx_pack_of(-1), sfx_pack_min(sfx_pack_of(1), left));
        sfx_shift_weights(cells, weights);
        for (int index = 0; index < s->grid.count[1 - axis]; index++) {
            struct sfx_velocity_line line = {axis ? index : index * row, axis ? row : 1, count};
            sfx_shift_line(s, line, node, weights);
        }
        left -= cells;
    }
}

#endif
