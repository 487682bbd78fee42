/* The collision rules as Boolean circuits, on 32 sites at once.
 *
 * The six moving channels form three axes, at 0, 120 and 240 degrees. An axis is *single* if it
 * holds one particle, and otherwise a *pair*, full or empty, without momentum. The three axis
 * vectors sum to zero, so only sites whose singles all point the same way along their axes can
 * collide:
 *
 *     no single      the pairs turn by 60 degrees, to the side that the chirality bit says
 *     one single     may split into two singles, which uses or makes a rest particle; failing
 *                    that, a full and an empty pair change places
 *     two singles    merge into one: the reverse of a split
 *     three singles  all reverse
 *
 * FHP-III has all of these; FHP-II leaves out those with a spectator pair, FHP-I also those with a
 * rest particle. Solid sites send every particle back. */
#ifndef SFX_CODELETS_LATTICE_GAS_COLLIDE_H
#define SFX_CODELETS_LATTICE_GAS_COLLIDE_H

#include "codelets/lattice_gas/lattice.h"

SFX_INLINE void sfx_lg_collide_hpp(uint32_t *n, uint32_t solid)
{
    uint32_t single_x = n[0] ^ n[3];
    uint32_t single_y = n[1] ^ n[4];
    uint32_t head_on = ~(single_x | single_y) & (n[0] ^ n[1]);
    uint32_t flip_x = sfx_select(solid, single_x, head_on);
    uint32_t flip_y = sfx_select(solid, single_y, head_on);
    n[0] ^= flip_x;
    n[3] ^= flip_x;
    n[1] ^= flip_y;
    n[4] ^= flip_y;
}

SFX_INLINE void sfx_lg_collide_fhp(enum sfx_lg_model model, uint32_t *n, uint32_t solid,
                                   uint32_t chirality)
{
    const uint32_t ahead[3] = {n[0], n[2], n[4]};
    const uint32_t behind[3] = {n[3], n[5], n[1]};
    const uint32_t single[3] = {n[0] ^ n[3], n[2] ^ n[5], n[4] ^ n[1]};
    const uint32_t rest = n[SFX_LG_REST];

    uint32_t forward = (ahead[0] & ~behind[0]) | (ahead[1] & ~behind[1]) | (ahead[2] & ~behind[2]);
    uint32_t backward = (behind[0] & ~ahead[0]) | (behind[1] & ~ahead[1]) | (behind[2] & ~ahead[2]);
    uint32_t aligned = ~(forward & backward) & ~solid;
    uint32_t odd_singles = single[0] ^ single[1] ^ single[2];
    uint32_t many_singles = sfx_select(single[0] ^ single[1], single[2], single[0]);

    /* With two singles, whether the pair is full; with one, whether just one pair is. */
    uint32_t parity = ahead[0] ^ ahead[1] ^ ahead[2];
    uint32_t one_full = parity ^ forward;
    /* With one single, whether the pair on the next axis is full. */
    uint32_t next_full = sfx_select(single[0], ahead[1], sfx_select(single[1], ahead[2], ahead[0]));

    uint32_t turn = ~(odd_singles | many_singles | solid);
    uint32_t split = next_full ^ sfx_select(one_full, ~chirality, rest);
    uint32_t merge = ~odd_singles;
    uint32_t trade_pairs = odd_singles & ~many_singles & one_full & ~solid;
    if (model != SFX_FHP3) {
        turn &= parity;
        split = rest & ~(next_full | one_full);
        merge &= ~(parity | rest);
        trade_pairs = 0;
    }
    uint32_t convert = aligned & sfx_select(many_singles, merge, odd_singles & split);
    if (model == SFX_FHP1)
        convert = 0;
    uint32_t reverse = (aligned & odd_singles & many_singles) | solid;

    /* The singles of a split or merge become pairs. A merge that fills one of its two new pairs
     * fills the one that the chirality favours. */
    uint32_t favoured_full = parity | rest;
    uint32_t other_full = sfx_select(odd_singles, ~(rest ^ one_full), parity & rest);

    SFX_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3;
        int previous = (axis + 2) % 3;
        uint32_t favoured = sfx_select(chirality, single[previous], single[next]);
        uint32_t converted =
            sfx_select(single[axis], sfx_select(favoured, favoured_full, other_full), backward);
        uint32_t turned = sfx_select(chirality, ahead[next], ahead[previous]);
        uint32_t flipped = ahead[axis] ^ sfx_select(single[axis], reverse, trade_pairs);
        uint32_t result = sfx_select(convert, converted, sfx_select(turn, turned, flipped));
        n[2 * axis] = result;
        n[(2 * axis + 3) % SFX_LG_MOVING] = result ^ single[axis] ^ convert;
    }
    n[SFX_LG_REST] = rest ^ convert;
}

SFX_INLINE void sfx_lg_collide(enum sfx_lg_model model, uint32_t *n, uint32_t solid,
                               uint32_t chirality)
{
    if (model == SFX_HPP)
        sfx_lg_collide_hpp(n, solid);
    else
        sfx_lg_collide_fhp(model, n, solid, chirality);
}

#endif
