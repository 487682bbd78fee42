#include "codelets/lattice_gas/count.h"
#include "codelets/launch.cuh"

static __device__ void add_to_cell(const sfx_lg_lattice &lattice, const sfx_lg_cells &cells,
                                   int row, int column, const int *particles)
{
    if (column >= cells.tile.columns)
        return;
    int mass = 0;
    SFX_UNROLL
    for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
        mass += particles[channel];
    sfx_lg_momentum momentum = sfx_lg_momentum_of(lattice.model, particles);
    double *cell = cells.values + sfx_tile_index(&cells.tile, row, 0, column);
    atomicAdd(cell + SFX_LG_MASS * cells.tile.pitch, mass);
    atomicAdd(cell + SFX_LG_MOMENTUM_X * cells.tile.pitch, momentum.x);
    atomicAdd(cell + SFX_LG_MOMENTUM_Y * cells.tile.pitch, momentum.y);
}

/* A thread takes one word's width of one band, in the phase that its row of blocks stands for. */
static __global__ void count_kernel(sfx_lg_sites sites, sfx_lg_cells cells)
{
    unsigned item = sfx_item();
    int column = item % sites.tile.columns;
    int index = item / sites.tile.columns;
    if (index >= sfx_lg_band_count(&cells))
        return;
    sfx_lg_band band = sfx_lg_band_at(&sites, &cells, index);
    int first_bit = blockIdx.y * sfx_lg_phase_width(cells.block);
    uint32_t mask = sfx_lg_phase_mask(cells.block, first_bit);

    uint32_t counts[SFX_LG_CHANNELS] = {};
#pragma unroll 4
    for (int row = band.begin; row < band.end; row++) {
        uint32_t fluid = ~*sfx_lg_solid_at(&sites, row, column) & mask;
        const uint32_t *n = sites.state + sfx_tile_index(&sites.tile, row, 0, column);
        SFX_UNROLL
        for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
            counts[channel] += sfx_popcount_bytes(n[channel * sites.tile.pitch] & fluid);
    }

    int particles[SFX_LG_CHANNELS] = {};
    SFX_UNROLL
    for (int byte = 0; byte < 4; byte++) {
        unsigned x = column * SFX_LG_WORD + 8 * byte + first_bit;
        bool cell_ends = byte == 3 || x % cells.block + 8 >= cells.block;
        SFX_UNROLL
        for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
            particles[channel] += counts[channel] >> 8 * byte & 0xff;
        if (cell_ends) {
            add_to_cell(sites.lattice, cells, band.cell_row, x / cells.block, particles);
            memset(particles, 0, sizeof particles);
        }
    }
}

void sfx_lg_count_cuda(const sfx_lg_sites *sites, const sfx_lg_cells *cells)
{
    size_t threads = (size_t)sfx_lg_band_count(cells) * sites->tile.columns;
    dim3 blocks(SFX_CEIL_DIV(threads, SFX_BLOCK), 8 / sfx_lg_phase_width(cells->block));
    sfx_launch(count_kernel, blocks, SFX_BLOCK, *sites, *cells);
}
