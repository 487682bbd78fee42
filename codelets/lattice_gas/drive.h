/* What drives the flow: the body force and the boundaries. Both touch few words in a step, so they
 * run after the collision, and count the momentum that they supply. Collisions conserve momentum,
 * so whatever else the lattice gains or loses is the force on the obstacles. */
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

struct sfx_lg_word {
    uint32_t n[SFX_LG_CHANNELS];
    uint32_t solid, chirality;
};

/* Those of the first site of an open side. */
SFX_INLINE const int32_t *sfx_lg_odds_of(const struct sfx_lg_drive *drive, enum sfx_side side)
{
    return (const int32_t *)(drive + 1) + (size_t)drive->first_site[side] * SFX_LG_INWARD;
}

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

#endif
