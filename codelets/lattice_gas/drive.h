/* What drives the flow: the body force and the boundaries. Both touch few words in a step, so they
 * run after the collision, off the fast path, and count the momentum that they supply. Collisions
 * conserve momentum, so whatever else the lattice gains or loses is the force on the obstacles. */
#ifndef SFX_CODELETS_LATTICE_GAS_DRIVE_H
#define SFX_CODELETS_LATTICE_GAS_DRIVE_H

#include "base/random.h"
#include "codelets/grid/edges.h"
#include "codelets/lattice_gas/lattice.h"

enum sfx_lg_boundary {
    SFX_LG_PERIODIC,
    SFX_LG_WALL,
    SFX_LG_SLIP,
    SFX_LG_INFLOW,
    SFX_LG_OUTFLOW
};

enum {
    SFX_LG_INWARD = 3 /* the most channels that lead from a boundary into the fluid */
};

/* Followed in memory by SFX_LG_INWARD odds per site of each open boundary: in 2^31, of filling the
 * channel if positive, and of emptying it if negative. */
struct sfx_lg_drive {
    /* In 2^32, by the word's number of fluid sites: the odds that one of its particles is kicked.
     */
    uint32_t kick_odds[SFX_LG_WORD + 1];
    uint32_t y_kick_odds; /* in 2^32: that a kick is along y */
    bool towards_x, towards_y;
    enum sfx_lg_boundary boundaries[SFX_SIDES];
    int first_site[SFX_SIDES]; /* of each side, among the odds that follow */
};

/* A word and where it lies on the torus. */
struct sfx_lg_word {
    uint32_t n[SFX_LG_CHANNELS];
    uint32_t solid, chirality;
    int row, index;
};

/* Beyond the channels that a side has, the rest channel. */
SFX_INLINE int sfx_lg_inward_channel(enum sfx_side side, int k)
{
    const int channels[SFX_SIDES][SFX_LG_INWARD] = {
        {0, 1, 5}, {3, 2, 4}, {1, 2, SFX_LG_REST}, {4, 5, SFX_LG_REST}};
    return channels[side][k];
}

/* A second random number from the chirality bits, for the price of one multiplication. */
SFX_INLINE uint32_t sfx_lg_kick_lot(uint32_t chirality)
{
    return chirality * 0x2c9277b5U + 0xac564b05U;
}

/* Reverses one particle, chosen evenly among those that can be reversed. Looking through the whole
 * word, rather than trying one site, keeps the force from weakening as the flow speeds up. */
SFX_INLINE int sfx_lg_reverse_one(uint32_t *from, uint32_t *to, uint32_t fluid, uint32_t random)
{
    uint32_t candidates = *from & ~*to & fluid;
    for (uint32_t skip = (random & 0xffff) * sfx_popcount(candidates) >> 16; skip > 0; skip--)
        candidates &= candidates - 1;
    uint32_t chosen = candidates & (0 - candidates);
    *from ^= chosen;
    *to ^= chosen;
    return chosen != 0;
}

SFX_INLINE void sfx_lg_kick_along(enum sfx_lg_model model, struct sfx_lg_word *word, int channel,
                                  bool forwards, uint32_t random, struct sfx_lg_momentum *supplied)
{
    uint32_t *along = &word->n[channel];
    uint32_t *against = &word->n[channel + 3];
    int kicks = forwards ? sfx_lg_reverse_one(against, along, ~word->solid, random)
                         : -sfx_lg_reverse_one(along, against, ~word->solid, random);
    supplied->x += 2 * kicks * sfx_lg_velocity(model, channel).x;
    supplied->y += 2 * kicks * sfx_lg_velocity(model, channel).y;
}

SFX_INLINE void sfx_lg_kick(enum sfx_lg_model model, const struct sfx_lg_drive *drive,
                            struct sfx_lg_word *word, struct sfx_lg_momentum *supplied)
{
    if (sfx_lg_kick_lot(word->chirality) >= drive->kick_odds[sfx_popcount(~word->solid)])
        return;
    uint32_t random = sfx_random32(1, word->chirality);
    if (sfx_random32(2, word->chirality) >= drive->y_kick_odds)
        sfx_lg_kick_along(model, word, 0, drive->towards_x, random, supplied);
    else if (model == SFX_HPP || random >> 31)
        sfx_lg_kick_along(model, word, 1, drive->towards_y, random, supplied);
    else
        sfx_lg_kick_along(model, word, 2, drive->towards_y, random, supplied);
}

SFX_INLINE void sfx_lg_swap(uint32_t *a, uint32_t *b, uint32_t sites)
{
    uint32_t difference = (*a ^ *b) & sites;
    *a ^= difference;
    *b ^= difference;
}

/* An inflow adds to the particles that it bounces back, as a moving wall would, which sets the
 * flux. An outflow replaces them with those of a gas beyond, which sets the pressure. */
SFX_INLINE void sfx_lg_exchange_particles(const struct sfx_lg_drive *drive, enum sfx_side side,
                                          struct sfx_lg_word *word, uint32_t sites)
{
    const int32_t *table = (const int32_t *)(drive + 1);
    for (; sites; sites &= sites - 1) {
        uint32_t site = sites & (0 - sites);
        int bit = sfx_popcount(site - 1);
        int position = side < SFX_YMIN ? word->row : word->index * SFX_LG_WORD + bit;
        const int32_t *odds = table + (size_t)(drive->first_site[side] + position) * SFX_LG_INWARD;
        const int channels = side < SFX_YMIN ? 3 : 2;
        SFX_UNROLL
        for (int k = 0; k < channels; k++) {
            uint32_t *channel = &word->n[sfx_lg_inward_channel(side, k)];
            int32_t lot = (int32_t)(sfx_random32(3 + bit * 3 + k, word->chirality) >> 1);
            if (lot < -odds[k] || drive->boundaries[side] == SFX_LG_OUTFLOW)
                *channel &= ~site;
            if (lot < odds[k])
                *channel |= site;
        }
    }
}

/* The frame is solid, so its particles have just been sent back. */
SFX_INLINE void sfx_lg_apply_side(enum sfx_lg_model model, const struct sfx_lg_drive *drive,
                                  enum sfx_side side, struct sfx_lg_word *word, uint32_t sites)
{
    uint32_t *n = word->n;
    if (drive->boundaries[side] >= SFX_LG_INFLOW) {
        sfx_lg_exchange_particles(drive, side, word, sites);
    } else if (drive->boundaries[side] == SFX_LG_SLIP && model != SFX_HPP) {
        sfx_lg_swap(&n[1], side < SFX_YMIN ? &n[5] : &n[2], sites);
        sfx_lg_swap(&n[4], side < SFX_YMIN ? &n[2] : &n[5], sites);
    }
}

/* Whether a column of words crosses the frame. */
SFX_INLINE bool sfx_lg_holds_frame(const struct sfx_lg_lattice *lattice, int index)
{
    return lattice->torus_width > lattice->width && index >= lattice->width / SFX_LG_WORD;
}

SFX_INLINE void sfx_lg_apply_frame(enum sfx_lg_model model, const struct sfx_lg_lattice *lattice,
                                   const struct sfx_lg_drive *drive, struct sfx_lg_word *word,
                                   struct sfx_lg_momentum *supplied)
{
    uint32_t inside = sfx_lg_sites_before(word->index, lattice->width);
    uint32_t frame = sfx_lg_sites_before(word->index, lattice->torus_width);
    if (word->row < lattice->height)
        frame &= ~inside;
    struct sfx_lg_momentum bounced = sfx_lg_momentum_on(model, word->n, frame);
    if (word->row < lattice->height) {
        uint32_t far = frame & sfx_lg_sites_before(word->index, lattice->width + 1);
        sfx_lg_apply_side(model, drive, SFX_XMAX, word, far);
        sfx_lg_apply_side(model, drive, SFX_XMIN, word, frame & ~far);
    } else if (word->row == lattice->height) {
        sfx_lg_apply_side(model, drive, SFX_YMAX, word, inside);
    } else if (word->row == lattice->torus_height - 1) {
        sfx_lg_apply_side(model, drive, SFX_YMIN, word, inside);
    }
    struct sfx_lg_momentum leaving = sfx_lg_momentum_on(model, word->n, frame);
    supplied->x += leaving.x + bounced.x;
    supplied->y += leaving.y + bounced.y;
}

/* Returns the momentum that the word was given. */
SFX_INLINE struct sfx_lg_momentum sfx_lg_drive_word(enum sfx_lg_model model,
                                                    const struct sfx_lg_lattice *lattice,
                                                    const struct sfx_lg_drive *drive,
                                                    struct sfx_lg_word *word)
{
    struct sfx_lg_momentum supplied = {0, 0};
    sfx_lg_kick(model, drive, word, &supplied);
    if (word->row >= lattice->height || sfx_lg_holds_frame(lattice, word->index))
        sfx_lg_apply_frame(model, lattice, drive, word, &supplied);
    return supplied;
}

#endif
