/* What a core's pass works with. For step_simd.c alone. */
#ifndef SFX_CODELETS_LATTICE_GAS_WAVEFRONT_H
#define SFX_CODELETS_LATTICE_GAS_WAVEFRONT_H

#include "codelets/lattice_gas/bands.h"
#include "codelets/lattice_gas/frame.h"

enum {
    LANES = SFX_LG_LANES,
    MOST_ENDS = 6
};

/* The compiler makes a sweep for each. */
struct kind {
    enum sfx_lg_model model;
    bool folded;
};

/* Per column of the padded tile. */
struct columns {
    int count;
    uint32_t *index, *last_bit;
    uint32_t *chirality; /* of the row in hand */
};

struct sweep {
    struct sfx_lg_work work;
    struct sfx_lg_bands bands;
    struct columns columns;
    /* The vectors of a row that cross the frame. */
    struct end {
        int column;
        struct sfx_lg_ends ends;
        sfx_bits own_columns;
    } * ends;
    int end_count;
    struct sfx_lg_impulse *supplied; /* by the ends */
    struct sfx_lg_odds (*odds)[2];   /* at the ends of each row in the wavefront */
};

struct row {
    const uint32_t *from[SFX_LG_CHANNELS];
    uint32_t *to[SFX_LG_CHANNELS];
    const uint32_t *solid;
    const uint32_t *upcoming; /* a line of the tile to fetch meanwhile */
    int local;
    sfx_bits global;
    uint64_t key;
};

SFX_INLINE sfx_bits load(const uint32_t *words)
{
    return *(const sfx_bits *)words;
}

#endif
