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
    SFX_LG_INWARD = 3, /* the most channels that lead from a boundary into the fluid */
    SFX_LG_STATES = 1 << SFX_LG_CHANNELS, /* of a site, with a bit per channel */
    SFX_LG_CERTAIN_KICK = 1 << 15
};

/* What a kick does to a site in one state. */
struct sfx_lg_kick {
    uint16_t odds; /* in SFX_LG_CERTAIN_KICK: that it does anything */
    uint8_t result;
};

/* Followed in memory by SFX_LG_INWARD odds per site of each open boundary: in 2^31, of filling the
 * channel if positive, and of emptying it if negative. */
struct sfx_lg_drive {
    /* In 2^32, by the word's number of fluid sites: the odds that a kick is tried on one. */
    uint32_t kick_odds[SFX_LG_WORD + 1];
    uint32_t y_kick_odds;                       /* in 2^32: that a kick is along y */
    struct sfx_lg_kick kicks[3][SFX_LG_STATES]; /* along x, and along the two slants */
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
#define SFX_LG_KICK_LOT(chirality) ((chirality)*0x2c9277b5U + 0xac564b05U)

/* One of the given sites, chosen evenly by 16 random bits. */
SFX_INLINE uint32_t sfx_lg_choose_site(uint32_t sites, uint32_t random)
{
    uint32_t skip = (random & 0xffff) * sfx_popcount(sites) >> 16;
    if (sites == ~0U)
        return 1U << skip;
    for (; skip > 0; skip--)
        sites &= sites - 1;
    return sites & (0 - sites);
}

/* The outcome depends on the particles of the kicked site alone, as the ghost layers require. */
SFX_INLINE void sfx_lg_kick(enum sfx_lg_model model, const struct sfx_lg_drive *drive,
                            struct sfx_lg_word *word, struct sfx_lg_momentum *supplied)
{
    if (SFX_LG_KICK_LOT(word->chirality) >= drive->kick_odds[sfx_popcount(~word->solid)])
        return;
    uint32_t random = sfx_random32(1, word->chirality);
    int axis = sfx_random32(2, word->chirality) >= drive->y_kick_odds ? 0 : 1 + (int)(random >> 31);
    uint32_t site = sfx_lg_choose_site(~word->solid, random);
    int state = 0;
    SFX_UNROLL
    for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
        state |= ((word->n[channel] & site) != 0) << channel;
    const struct sfx_lg_kick kick = drive->kicks[axis][state];
    if ((random >> 16) % SFX_LG_CERTAIN_KICK >= kick.odds)
        return;

    int gained[SFX_LG_CHANNELS];
    SFX_UNROLL
    for (int channel = 0; channel < SFX_LG_CHANNELS; channel++) {
        gained[channel] = (kick.result >> channel & 1) - (state >> channel & 1);
        word->n[channel] ^= gained[channel] ? site : 0;
    }
    struct sfx_lg_momentum momentum = sfx_lg_momentum_of(model, gained);
    supplied->x += momentum.x;
    supplied->y += momentum.y;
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
