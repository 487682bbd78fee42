/* Coarse-graining: adds the mass and momentum on the fluid sites of each block of sites to a cell.
 *
 * Particles are counted a byte at a time, four bytes to an operation. A block that is no multiple
 * of 8 wide takes several phases, each of which counts one part of every byte. All sums are whole
 * numbers, so their order does not matter. */
#ifndef SFX_CODELETS_LATTICE_GAS_COUNT_H
#define SFX_CODELETS_LATTICE_GAS_COUNT_H

#include "codelets/grid/tile.h"
#include "codelets/isa.h"
#include "codelets/lattice_gas/bits.h"

/* The first planes of an array of cells. */
enum {
    SFX_LG_MASS,
    SFX_LG_MOMENTUM_X,
    SFX_LG_MOMENTUM_Y,
    SFX_LG_MOMENTS
};

enum {
    SFX_LG_BAND = 16 /* rows counted together; more than 31 would overflow a byte */
};

/* A tile of the lattice in memory. The solid mask is laid out like the state, with one plane. */
struct sfx_lg_sites {
    struct sfx_lg_lattice lattice;
    struct sfx_tile tile;
    uint32_t *state;
    const uint32_t *solid;
};

struct sfx_lg_cells {
    int block;
    struct sfx_tile tile;
    double *values;
};

SFX_INLINE const uint32_t *sfx_lg_solid_at(const struct sfx_lg_sites *sites, int row, int column)
{
    const struct sfx_tile *tile = &sites->tile;
    return sites->solid + (ptrdiff_t)(row + tile->ghost_y) * tile->pitch + column + tile->ghost_x;
}

/* The sites of a byte that one phase counts. */
SFX_INLINE int sfx_lg_phase_width(int block)
{
    return SFX_MIN(block & -block, 8);
}

SFX_INLINE uint32_t sfx_lg_phase_mask(int block, int first_bit)
{
    return ((1U << sfx_lg_phase_width(block)) - 1) * 0x01010101U << first_bit;
}

struct sfx_lg_band {
    int cell_row;
    int begin, end; /* rows of sites */
};

SFX_INLINE int sfx_lg_band_count(const struct sfx_lg_cells *cells)
{
    return cells->tile.rows * SFX_CEIL_DIV(cells->block, SFX_LG_BAND);
}

SFX_INLINE struct sfx_lg_band sfx_lg_band_at(const struct sfx_lg_sites *sites,
                                             const struct sfx_lg_cells *cells, int index)
{
    int bands_per_cell = SFX_CEIL_DIV(cells->block, SFX_LG_BAND);
    int cell_row = index / bands_per_cell;
    int begin = cell_row * cells->block + index % bands_per_cell * SFX_LG_BAND;
    int end = SFX_MIN(begin + SFX_LG_BAND, (cell_row + 1) * cells->block);
    const struct sfx_lg_band band = {cell_row, begin, SFX_MIN(end, sites->tile.rows)};
    return band;
}

typedef void sfx_lg_count_function(const struct sfx_lg_sites *sites,
                                   const struct sfx_lg_cells *cells);
SFX_SIMD_DECLARE(sfx_lg_count_function, sfx_lg_count);
SFX_C_LINKAGE sfx_lg_count_function sfx_lg_count_cuda;

#endif
