/* The lattice, bit-sliced: a row has one plane of 32-bit words per channel, and bit b of word w is
 * site 32 w + b.
 *
 * Channels 0 to 5 point at 0, 60 ... 300 degrees and channel 6 is at rest; odd rows lie half a link
 * to the right. HPP has a square lattice, on which channel 1 points up and channel 4 down.
 *
 * The lattice is always a torus. Boundaries are a frame of solid sites after the last column or
 * row: first the far side, then, since the torus closes, the near one. */
#ifndef SFX_CODELETS_LATTICE_GAS_LATTICE_H
#define SFX_CODELETS_LATTICE_GAS_LATTICE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/portable.h"

enum sfx_lg_model {
    SFX_HPP,
    SFX_FHP1,
    SFX_FHP2,
    SFX_FHP3
};

enum {
    SFX_LG_MOVING = 6,
    SFX_LG_REST = 6,
    SFX_LG_CHANNELS = 7,
    SFX_LG_WORD = 32
};

struct sfx_lg_lattice {
    enum sfx_lg_model model;
    int width, height;             /* the user's sites */
    int torus_width, torus_height; /* with the frame */
    int words;                     /* per row of the torus; the last may be partly filled */
};

/* In units that keep it whole: half links along x, and rows along y. */
struct sfx_lg_momentum {
    int x, y;
};

SFX_INLINE bool sfx_lg_has_channel(enum sfx_lg_model model, int channel)
{
    if (model == SFX_HPP)
        return channel < SFX_LG_MOVING && channel % 3 != 2;
    return channel != SFX_LG_REST || model != SFX_FHP1;
}

/* How many particles a site can hold. */
SFX_INLINE int sfx_lg_capacity(enum sfx_lg_model model)
{
    return model == SFX_HPP ? 4 : model == SFX_FHP1 ? 6 : 7;
}

SFX_INLINE double sfx_lg_row_spacing(enum sfx_lg_model model)
{
    return model == SFX_HPP ? 1 : 0.86602540378443864676;
}

SFX_INLINE struct sfx_lg_momentum sfx_lg_velocity(enum sfx_lg_model model, int channel)
{
    int slant = model == SFX_HPP ? 0 : 1;
    const struct sfx_lg_momentum velocities[SFX_LG_CHANNELS] = {
        {2, 0}, {slant, 1}, {-slant, 1}, {-2, 0}, {-slant, -1}, {slant, -1}, {0, 0}};
    return velocities[channel];
}

/* The column, -1, 0 or 1 away, from which a channel's particles reach a site. */
SFX_INLINE int sfx_lg_source_column(enum sfx_lg_model model, int channel, bool odd_row)
{
    int half_links = sfx_lg_velocity(model, channel).x;
    if (half_links % 2 == 0)
        return -half_links / 2;
    return ((odd_row ? 1 : -1) - half_links) / 2;
}

/* The momentum of so many particles in each channel. */
SFX_INLINE struct sfx_lg_momentum sfx_lg_momentum_of(enum sfx_lg_model model, const int *counts)
{
    struct sfx_lg_momentum sum = {0, 0};
    SFX_UNROLL
    for (int channel = 0; channel < SFX_LG_MOVING; channel++) {
        sum.x += counts[channel] * sfx_lg_velocity(model, channel).x;
        sum.y += counts[channel] * sfx_lg_velocity(model, channel).y;
    }
    return sum;
}

SFX_INLINE int sfx_popcount(uint32_t bits)
{
#ifdef __CUDA_ARCH__
    return __popc(bits);
#else
    return __builtin_popcount(bits);
#endif
}

/* The momentum on some sites of a word. */
SFX_INLINE struct sfx_lg_momentum sfx_lg_momentum_on(enum sfx_lg_model model, const uint32_t *n,
                                                     uint32_t sites)
{
    int counts[SFX_LG_MOVING];
    SFX_UNROLL
    for (int channel = 0; channel < SFX_LG_MOVING; channel++)
        counts[channel] = sfx_popcount(n[channel] & sites);
    return sfx_lg_momentum_of(model, counts);
}

/* Whether there are boundaries at xmin and xmax. */
SFX_INLINE bool sfx_lg_has_ends(const struct sfx_lg_lattice *lattice)
{
    return lattice->torus_width > lattice->width;
}

/* The bits of a word that are sites before column `end`. */
SFX_INLINE uint32_t sfx_lg_sites_before(int word, int end)
{
    int count = end - word * SFX_LG_WORD;
    return count <= 0 ? 0 : count >= SFX_LG_WORD ? ~0U : (1U << count) - 1;
}

/* The bit of a word's last site. */
SFX_INLINE int sfx_lg_last_bit(const struct sfx_lg_lattice *lattice, int word)
{
    return SFX_MIN(lattice->torus_width - word * SFX_LG_WORD, (int)SFX_LG_WORD) - 1;
}

SFX_INLINE int sfx_wrap(int index, int period)
{
    index %= period;
    return index < 0 ? index + period : index;
}

#endif
