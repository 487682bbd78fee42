/* The boundaries. The frame is solid, so its particles have just been sent back.
 *
 * It has rows, for ymin and ymax, and in each other row two ends, a site of xmax and one of xmin.
 * On a thin lattice they are much of the work, so they take whole vectors like the collisions. */
#ifndef SFX_CODELETS_LATTICE_GAS_FRAME_H
#define SFX_CODELETS_LATTICE_GAS_FRAME_H

#include "codelets/lattice_gas/bits.h"
#include "codelets/lattice_gas/drive.h"

/* One site of a side. */
struct sfx_lg_border {
    enum sfx_lg_boundary boundary;
    const int32_t *odds; /* of the whole side */
    int bit;
    sfx_bits site; /* that bit, or 0 in a word that has no such site */
};

struct sfx_lg_ends {
    struct sfx_lg_border sides[2];
};

/* Those of drive.h, for a site of each word. */
struct sfx_lg_odds {
    sfx_bits inward[SFX_LG_INWARD];
};

/* Momenta, in two's complement. */
struct sfx_lg_impulse {
    sfx_bits x, y;
};

SFX_INLINE void sfx_lg_swap(sfx_bits *a, sfx_bits *b, sfx_bits sites)
{
    sfx_bits difference = (*a ^ *b) & sites;
    *a ^= difference;
    *b ^= difference;
}

SFX_INLINE void sfx_lg_slip(enum sfx_lg_model model, enum sfx_side side, sfx_bits *n,
                            sfx_bits sites)
{
    if (model == SFX_HPP)
        return;
    sfx_lg_swap(&n[1], side < SFX_YMIN ? &n[5] : &n[2], sites);
    sfx_lg_swap(&n[4], side < SFX_YMIN ? &n[2] : &n[5], sites);
}

SFX_INLINE int sfx_lg_inward_channels(enum sfx_side side)
{
    return side < SFX_YMIN ? 3 : 2;
}

/* Only an open side has any. */
SFX_INLINE void sfx_lg_find_odds(const struct sfx_lg_border *border, enum sfx_side side,
                                 sfx_bits position, struct sfx_lg_odds *odds)
{
    if (border->boundary >= SFX_LG_INFLOW)
        sfx_look_up(border->odds, position * (uint32_t)SFX_LG_INWARD, sfx_lg_inward_channels(side),
                    odds->inward);
}

/* An inflow adds to the particles that it bounces back, as a moving wall would, which sets the
 * flux. An outflow replaces them with those of a gas beyond, which sets the pressure. */
SFX_INLINE void sfx_lg_exchange(const struct sfx_lg_border *border, enum sfx_side side, sfx_bits *n,
                                sfx_bits chirality, const struct sfx_lg_odds *odds)
{
    const uint32_t replaced = border->boundary == SFX_LG_OUTFLOW ? ~0U : 0;
    SFX_UNROLL
    for (int k = 0; k < sfx_lg_inward_channels(side); k++) {
        const uint64_t key = (uint32_t)(3 + border->bit * 3 + k);
        sfx_bits lot = chirality;
        SFX_SCRAMBLE(lot, key);
        lot >>= 1;
        sfx_bits *channel = &n[sfx_lg_inward_channel(side, k)];
        sfx_bits emptied = sfx_below(lot, -odds->inward[k]) | replaced;
        sfx_bits filled = sfx_below(lot, odds->inward[k]);
        *channel = sfx_select(border->site, (*channel & ~emptied) | filled, *channel);
    }
}

/* The frame took in the reverse of what it had bounced, and gives out what it holds afterwards. So
 * it supplies the momentum of the particles before and after, counted together. */
SFX_INLINE struct sfx_lg_impulse sfx_lg_impulse_of(enum sfx_lg_model model, const sfx_bits *counts)
{
    struct sfx_lg_impulse sum = {0};
    SFX_UNROLL
    for (int channel = 0; channel < SFX_LG_MOVING; channel++) {
        sum.x += counts[channel] * (uint32_t)sfx_lg_velocity(model, channel).x;
        sum.y += counts[channel] * (uint32_t)sfx_lg_velocity(model, channel).y;
    }
    return sum;
}

/* Those in the words at `index` of a row. */
SFX_INLINE struct sfx_lg_ends sfx_lg_ends_of(const struct sfx_lg_lattice *lattice,
                                             const struct sfx_lg_drive *drive, sfx_bits index)
{
    struct sfx_lg_ends ends;
    SFX_UNROLL
    for (int side = SFX_XMIN; side <= SFX_XMAX; side++) {
        const uint32_t x = lattice->width + (side == SFX_XMIN), bit = x % SFX_LG_WORD;
        const struct sfx_lg_border border = {drive->boundaries[side],
                                             sfx_lg_odds_of(drive, (enum sfx_side)side), (int)bit,
                                             sfx_equal(index, x / SFX_LG_WORD) & 1U << bit};
        ends.sides[side] = border;
    }
    return ends;
}

SFX_INLINE void sfx_lg_count_ends(const struct sfx_lg_ends *ends, const sfx_bits *n,
                                  sfx_bits *counts)
{
    const sfx_bits near = ends->sides[SFX_XMIN].site, far = ends->sides[SFX_XMAX].site;
    SFX_UNROLL
    for (int channel = 0; channel < SFX_LG_MOVING; channel++)
        counts[channel] = sfx_lg_count_two(counts[channel], n[channel], near, far);
}

/* Returns the momentum that the words were given. */
SFX_INLINE struct sfx_lg_impulse sfx_lg_apply_ends(enum sfx_lg_model model,
                                                   const struct sfx_lg_ends *ends, sfx_bits *n,
                                                   sfx_bits chirality,
                                                   const struct sfx_lg_odds odds[2])
{
    sfx_bits counts[SFX_LG_MOVING] = {0};
    sfx_lg_count_ends(ends, n, counts);
    SFX_UNROLL
    for (int side = SFX_XMIN; side <= SFX_XMAX; side++) {
        const struct sfx_lg_border *border = &ends->sides[side];
        if (border->boundary >= SFX_LG_INFLOW)
            sfx_lg_exchange(border, (enum sfx_side)side, n, chirality, &odds[side]);
        else if (border->boundary == SFX_LG_SLIP)
            sfx_lg_slip(model, (enum sfx_side)side, n, border->site);
    }
    sfx_lg_count_ends(ends, n, counts);
    return sfx_lg_impulse_of(model, counts);
}

/* sfx_lg_sites_before, for each lane. */
SFX_INLINE sfx_bits sfx_lg_lanes_before(sfx_bits index, int end)
{
    const uint32_t last = end / SFX_LG_WORD;
    return sfx_below(index, (index & 0) + last) |
           (sfx_equal(index, last) & sfx_lg_sites_before((int)last, end));
}

SFX_INLINE void sfx_lg_apply_row(enum sfx_lg_model model, const struct sfx_lg_drive *drive,
                                 enum sfx_side side, sfx_bits *n, sfx_bits chirality,
                                 sfx_bits index, sfx_bits sites)
{
    const enum sfx_lg_boundary boundary = drive->boundaries[side];
    if (boundary == SFX_LG_SLIP)
        sfx_lg_slip(model, side, n, sites);
    if (boundary < SFX_LG_INFLOW)
        return;
    for (uint32_t bit = 0; bit < SFX_LG_WORD && sfx_any(sites >> bit); bit++) {
        const struct sfx_lg_border border = {boundary, sfx_lg_odds_of(drive, side), (int)bit,
                                             sites & 1U << bit};
        const sfx_bits x = (index * (uint32_t)SFX_LG_WORD + bit) & -(border.site >> bit);
        struct sfx_lg_odds odds;
        sfx_lg_find_odds(&border, side, x, &odds);
        sfx_lg_exchange(&border, side, n, chirality, &odds);
    }
}

SFX_INLINE void sfx_lg_count_sites(sfx_bits sites, const sfx_bits *n, sfx_bits *counts)
{
    SFX_UNROLL
    for (int channel = 0; channel < SFX_LG_MOVING; channel++)
        counts[channel] += sfx_popcount_lanes(n[channel] & sites);
}

/* Returns the momentum that the words were given; none unless their row is one of the frame's. */
SFX_INLINE struct sfx_lg_impulse sfx_lg_apply_rows(enum sfx_lg_model model,
                                                   const struct sfx_lg_lattice *lattice,
                                                   const struct sfx_lg_drive *drive, sfx_bits *n,
                                                   sfx_bits chirality, sfx_bits index, sfx_bits row)
{
    const sfx_bits inside = sfx_lg_lanes_before(index, lattice->width);
    const sfx_bits frame = sfx_lg_lanes_before(index, lattice->torus_width) &
                           ~sfx_below(row, (row & 0) + (uint32_t)lattice->height);
    sfx_bits counts[SFX_LG_MOVING] = {0};
    sfx_lg_count_sites(frame, n, counts);
    sfx_lg_apply_row(model, drive, SFX_YMAX, n, chirality, index,
                     inside & sfx_equal(row, lattice->height));
    sfx_lg_apply_row(model, drive, SFX_YMIN, n, chirality, index,
                     inside & frame & sfx_equal(row, lattice->torus_height - 1));
    sfx_lg_count_sites(frame, n, counts);
    return sfx_lg_impulse_of(model, counts);
}

#endif
