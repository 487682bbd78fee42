/* The fields that are written: block averages of the state and of its running sums, then their
 * curl, which needs the neighbouring tiles' edges. */
#ifndef SFX_CODELETS_LATTICE_GAS_FIELDS_H
#define SFX_CODELETS_LATTICE_GAS_FIELDS_H

#include <math.h>

#include "codelets/grid/edges.h"
#include "codelets/lattice_gas/count.h"

/* The planes of a snapshot. The first three hold the moments until they are converted. */
enum sfx_lg_field {
    SFX_LG_DENSITY,
    SFX_LG_U,
    SFX_LG_V,
    SFX_LG_VORTICITY,
    SFX_LG_SOLID_SHARE,
    SFX_LG_MEAN, /* plus one of the first four */
    SFX_LG_FIELDS = SFX_LG_MEAN + 4
};

struct sfx_lg_fields_arguments {
    struct sfx_lg_sites sites;
    struct sfx_lg_cells cells, sums;
    double samples;
    bool periodic[2];
    struct sfx_edges edges;
    struct {
        int state, solid, cells, sums;
    } buffers;
};

static inline void sfx_lg_find_fields(struct sfx_lg_fields_arguments *a, void *buffers[])
{
    a->sites.state = (uint32_t *)sfx_buffer(buffers, a->buffers.state);
    a->sites.solid = (const uint32_t *)sfx_buffer(buffers, a->buffers.solid);
    a->cells.values = (double *)sfx_buffer(buffers, a->buffers.cells);
    a->sums.values = (double *)sfx_buffer(buffers, a->buffers.sums);
}

/* The sites along one axis in the cell at a global index; the last cell may be short. */
SFX_INLINE int sfx_lg_cell_extent(int sites, int block, int index)
{
    return SFX_MIN(block, sites - index * block);
}

SFX_INLINE int sfx_lg_fluid_sites(const struct sfx_lg_sites *sites, int x, int y, int width,
                                  int height)
{
    int count = 0;
    for (int word = x / SFX_LG_WORD; word * SFX_LG_WORD < x + width; word++) {
        uint32_t mask = sfx_lg_sites_before(word, x + width) & ~sfx_lg_sites_before(word, x);
        for (int row = y; row < y + height; row++)
            count += sfx_popcount(~*sfx_lg_solid_at(sites, row, word) & mask);
    }
    return count;
}

/* From moments over `fluid` sites to density and velocity; the two may share their memory. */
SFX_INLINE void sfx_lg_convert(enum sfx_lg_model model, const double *moments, ptrdiff_t from_pitch,
                               double fluid, double *fields, ptrdiff_t pitch)
{
    double mass = moments[SFX_LG_MASS * from_pitch];
    double per_mass = mass > 0 ? 1 / mass : 0;
    fields[SFX_LG_DENSITY * pitch] = mass > 0 ? mass / (fluid * sfx_lg_capacity(model)) : 0;
    fields[SFX_LG_U * pitch] = moments[SFX_LG_MOMENTUM_X * from_pitch] * 0.5 * per_mass;
    fields[SFX_LG_V * pitch] =
        moments[SFX_LG_MOMENTUM_Y * from_pitch] * sfx_lg_row_spacing(model) * per_mass;
}

SFX_INLINE void sfx_lg_convert_cell(const struct sfx_lg_fields_arguments *a, int row, int column)
{
    const struct sfx_lg_lattice *lattice = &a->sites.lattice;
    const struct sfx_tile *tile = &a->cells.tile;
    int block = a->cells.block;
    int width = sfx_lg_cell_extent(lattice->width, block, tile->x0 + column);
    int height = sfx_lg_cell_extent(lattice->height, block, tile->y0 + row);
    double fluid = sfx_lg_fluid_sites(&a->sites, column * block, row * block, width, height);
    double *cell = a->cells.values + sfx_tile_index(tile, row, 0, column);
    ptrdiff_t pitch = tile->pitch;
    sfx_lg_convert(lattice->model, cell, pitch, fluid, cell, pitch);
    cell[SFX_LG_SOLID_SHARE * pitch] = 1 - fluid / (width * height);
    if (!a->sums.values)
        return;
    double *mean = cell + SFX_LG_MEAN * pitch;
    sfx_lg_convert(lattice->model, a->sums.values + sfx_tile_index(&a->sums.tile, row, 0, column),
                   a->sums.tile.pitch, fluid * a->samples, mean, pitch);
    for (int field = SFX_LG_DENSITY; field <= SFX_LG_V && a->samples == 0; field++)
        mean[field * pitch] = NAN;
}

/* Per site along the axis: a central difference, one-sided at a boundary. */
SFX_INLINE double sfx_lg_slope(const double *value, ptrdiff_t stride, int sites, int block,
                               int index, bool periodic)
{
    int cells = SFX_CEIL_DIV(sites, block);
    int own = sfx_lg_cell_extent(sites, block, index);
    double rise = 0;
    double run = 0;
    for (int side = -1; side <= 1; side += 2) {
        int beside = index + side;
        if (periodic)
            beside = beside < 0 ? cells - 1 : beside < cells ? beside : 0;
        if (beside >= 0 && beside < cells) {
            rise += side * (value[side * stride] - value[0]);
            run += 0.5 * (own + sfx_lg_cell_extent(sites, block, beside));
        }
    }
    return run > 0 ? rise / run : 0;
}

SFX_INLINE void sfx_lg_curl_cell(const struct sfx_lg_fields_arguments *a, int row, int column)
{
    const struct sfx_lg_lattice *lattice = &a->sites.lattice;
    const struct sfx_tile *tile = &a->cells.tile;
    ptrdiff_t pitch = tile->pitch;
    for (int first = 0; first < tile->planes; first += SFX_LG_MEAN) {
        double *cell = a->cells.values + sfx_tile_index(tile, row, first, column);
        double dv_dx = sfx_lg_slope(cell + SFX_LG_V * pitch, 1, lattice->width, a->cells.block,
                                    tile->x0 + column, a->periodic[0]);
        double du_dy = sfx_lg_slope(cell + SFX_LG_U * pitch, tile->planes * pitch, lattice->height,
                                    a->cells.block, tile->y0 + row, a->periodic[1]);
        cell[SFX_LG_VORTICITY * pitch] = dv_dx - du_dy / sfx_lg_row_spacing(lattice->model);
    }
}

typedef void sfx_lg_cells_function(const struct sfx_lg_fields_arguments *given);
SFX_SIMD_DECLARE(sfx_lg_cells_function, sfx_lg_convert_cells);
SFX_SIMD_DECLARE(sfx_lg_cells_function, sfx_lg_curl_cells);

extern struct starpu_codelet sfx_lg_fields_codelet, sfx_lg_curl_codelet;
SFX_C_LINKAGE void sfx_lg_fields_cuda(void *buffers[], void *arguments);
SFX_C_LINKAGE void sfx_lg_curl_cuda(void *buffers[], void *arguments);

#endif
