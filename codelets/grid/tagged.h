/* A stability rate and the cell that has it, in one number that orders as the rate does. The rate
 * is rounded to 16 bits, which also keeps round-off from changing the step. */
#ifndef SFX_CODELETS_GRID_TAGGED_H
#define SFX_CODELETS_GRID_TAGGED_H

#include "codelets/elementary.h"

enum {
    SFX_TAG_BITS = 36
};

/* The rate is finite and not negative. */
SFX_INLINE double sfx_tagged(double rate, uint64_t cell)
{
    return sfx_double_of(sfx_bits_of(rate) >> SFX_TAG_BITS << SFX_TAG_BITS | cell);
}

SFX_INLINE double sfx_tagged_rate(double tagged)
{
    return sfx_tagged(tagged, 0);
}

SFX_INLINE uint64_t sfx_tagged_cell(double tagged)
{
    return sfx_bits_of(tagged) % (1ULL << SFX_TAG_BITS);
}

#endif
