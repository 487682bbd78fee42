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

#include "codelets/lattice_gas/bits.h"
#include "codelets/lattice_gas/lattice.h"

SFX_INLINE void sfx_lg_collide_hpp(sfx_bits *n, sfx_bits solid)
{
    sfx_bits single_x = n[0] ^ n[3];
    sfx_bits single_y = n[1] ^ n[4];
    sfx_bits head_on = ~(single_x | single_y) & (n[0] ^ n[1]);
    sfx_bits flip_x = sfx_select(solid, single_x, head_on);
    sfx_bits flip_y = sfx_select(solid, single_y, head_on);
    n[0] ^= flip_x;
    n[3] ^= flip_x;
    n[1] ^= flip_y;
    n[4] ^= flip_y;
}

SFX_INLINE void sfx_lg_collide_fhp(enum sfx_lg_model model, sfx_bits *n, sfx_bits solid,
                                   sfx_bits chirality)
{
    const sfx_bits ahead[3] = {n[0], n[2], n[4]};
    const sfx_bits behind[3] = {n[3], n[5], n[1]};
    const sfx_bits single[3] = {n[0] ^ n[3], n[2] ^ n[5], n[4] ^ n[1]};
    const sfx_bits rest = n[SFX_LG_REST];
    const sfx_bits none = {0};

    sfx_bits forward = (ahead[0] & ~behind[0]) | (ahead[1] & ~behind[1]) | (ahead[2] & ~behind[2]);
    sfx_bits backward = (behind[0] & ~ahead[0]) | (behind[1] & ~ahead[1]) | (behind[2] & ~ahead[2]);
    sfx_bits aligned = ~(forward & backward) & ~solid;
    sfx_bits odd_singles = single[0] ^ single[1] ^ single[2];
    sfx_bits many_singles = sfx_select(single[0] ^ single[1], single[2], single[0]);

    /* With two singles, whether the pair is full; with one, whether just one pair is. */
    sfx_bits parity = ahead[0] ^ ahead[1] ^ ahead[2];
    sfx_bits one_full = parity ^ forward;
    /* With one single, whether the pair on the next axis is full. */
    sfx_bits next_full = sfx_select(single[0], ahead[1], sfx_select(single[1], ahead[2], ahead[0]));

    sfx_bits turn = ~(odd_singles | many_singles | solid);
    sfx_bits split = next_full ^ sfx_select(one_full, ~chirality, rest);
    sfx_bits merge = ~odd_singles;
    sfx_bits trade_pairs = odd_singles & ~many_singles & one_full & ~solid;
    if (model != SFX_FHP3) {
        turn &= parity;
        split = rest & ~(next_full | one_full);
        merge &= ~(parity | rest);
        trade_pairs = none;
    }
    sfx_bits convert = aligned & sfx_select(many_singles, merge, odd_singles & split);
    if (model == SFX_FHP1)
        convert = none;
    sfx_bits reverse = (aligned & odd_singles & many_singles) | solid;

    /* The singles of a split or merge become pairs. A merge that fills one of its two new pairs
     * fills the one that the chirality favours. */
    sfx_bits favoured_full = parity | rest;
    sfx_bits other_full = sfx_select(odd_singles, ~(rest ^ one_full), parity & rest);

    SFX_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3;
        int previous = (axis + 2) % 3;
        sfx_bits favoured = sfx_select(chirality, single[previous], single[next]);
        sfx_bits converted =
            sfx_select(single[axis], sfx_select(favoured, favoured_full, other_full), backward);
        sfx_bits turned = sfx_select(chirality, ahead[next], ahead[previous]);
        sfx_bits flipped = ahead[axis] ^ sfx_select(single[axis], reverse, trade_pairs);
        sfx_bits result = sfx_select(convert, converted, sfx_select(turn, turned, flipped));
        int channel = 2 * axis;
        n[channel] = result;
        n[(channel + 3) % SFX_LG_MOVING] = result ^ single[axis] ^ convert;
    }
    n[SFX_LG_REST] = rest ^ convert;
}

SFX_INLINE void sfx_lg_collide(enum sfx_lg_model model, sfx_bits *n, sfx_bits solid,
                               sfx_bits chirality)
{
    if (model == SFX_HPP)
        sfx_lg_collide_hpp(n, solid);
    else
        sfx_lg_collide_fhp(model, n, solid, chirality);
}

#endif
