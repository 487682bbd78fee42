#include "codelets/lattice_gas/count.h"

#include <string.h>

enum {
    WORDS = 128, /* counted together, to stay in the first-level cache */
    BYTES = 4 * WORDS
};

union counts {
    uint32_t words[SFX_LG_CHANNELS][WORDS];
    uint8_t bytes[SFX_LG_CHANNELS][BYTES];
};

static void count_channels(const struct sfx_lg_sites *sites, struct sfx_lg_band band, int column,
                           int words, uint32_t mask, union counts *restrict counts)
{
    for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
        memset(counts->words[channel], 0, words * sizeof(uint32_t));
    ptrdiff_t pitch = sites->tile.pitch;
    for (int row = band.begin; row < band.end; row++) {
        const uint32_t *solid = sfx_lg_solid_at(sites, row, column);
        const uint32_t *n = sites->state + sfx_tile_index(&sites->tile, row, 0, column);
        for (int i = 0; i < words; i++) {
            SFX_UNROLL
            for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
                counts->words[channel][i] +=
                    sfx_popcount_bytes(n[channel * pitch + i] & ~solid[i] & mask);
        }
    }
}

static void take_moments(enum sfx_lg_model model, const union counts *restrict counts, int bytes,
                         int (*restrict moments)[BYTES])
{
    for (int i = 0; i < bytes; i++) {
        int particles[SFX_LG_CHANNELS];
        int mass = 0;
        SFX_UNROLL
        for (int channel = 0; channel < SFX_LG_CHANNELS; channel++) {
            particles[channel] = counts->bytes[channel][i];
            mass += particles[channel];
        }
        struct sfx_lg_momentum momentum = sfx_lg_momentum_of(model, particles);
        moments[SFX_LG_MASS][i] = mass;
        moments[SFX_LG_MOMENTUM_X][i] = momentum.x;
        moments[SFX_LG_MOMENTUM_Y][i] = momentum.y;
    }
}

/* Byte i holds site x + 8 i of the tile. */
static void add_to_cells(double *restrict cells, int block, int x, const int *restrict bytes,
                         int count)
{
    if (block == 8) {
        for (int i = 0; i < count; i++)
            cells[x / 8 + i] += bytes[i];
        return;
    }
    int cell = x / block;
    int within = x % block;
    for (int i = 0; i < count;) {
        int sum = 0;
        for (; within < block && i < count; within += 8)
            sum += bytes[i++];
        cells[cell] += sum;
        for (; within >= block; within -= block)
            cell++;
    }
}

static void count_band(const struct sfx_lg_sites *sites, const struct sfx_lg_cells *cells,
                       struct sfx_lg_band band, int first_bit)
{
    int width = cells->tile.columns * cells->block;
    for (int column = 0; column < sites->tile.columns; column += WORDS) {
        int words = SFX_MIN(WORDS, sites->tile.columns - column);
        int x = column * SFX_LG_WORD + first_bit;
        int bytes = SFX_MIN(4 * words, SFX_CEIL_DIV(width - x, 8));
        union counts counts;
        int moments[SFX_LG_MOMENTS][BYTES];
        count_channels(sites, band, column, words, sfx_lg_phase_mask(cells->block, first_bit),
                       &counts);
        take_moments(sites->lattice.model, &counts, bytes, moments);
        for (int moment = 0; moment < SFX_LG_MOMENTS; moment++)
            add_to_cells(cells->values + sfx_tile_index(&cells->tile, band.cell_row, moment, 0),
                         cells->block, x, moments[moment], bytes);
    }
}

void SFX_SIMD_DEFINE(sfx_lg_count)(const struct sfx_lg_sites *sites,
                                   const struct sfx_lg_cells *cells)
{
    for (int band = 0; band < sfx_lg_band_count(cells); band++) {
        for (int bit = 0; bit < 8; bit += sfx_lg_phase_width(cells->block))
            count_band(sites, cells, sfx_lg_band_at(sites, cells, band), bit);
    }
}
