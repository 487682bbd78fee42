/* A narrow tile on a core. Its rows would leave most of a vector empty, so for the length of a
 * round it is folded: cut into a band of rows for each lane, with ghost rows like a tile's. The
 * result is again a tile, in which each word has become a vector. */
#ifndef SFX_CODELETS_LATTICE_GAS_BANDS_H
#define SFX_CODELETS_LATTICE_GAS_BANDS_H

#include "codelets/lattice_gas/bits.h"
#include "codelets/lattice_gas/step.h"

struct sfx_lg_bands {
    int rows;
    sfx_bits first_rows; /* even, so that all lanes stream alike */
    sfx_bits own_rows;   /* up to the next band; the last bands overlap */
};

SFX_INLINE struct sfx_lg_bands sfx_lg_one_band(const struct sfx_tile *tile)
{
    return (struct sfx_lg_bands){.rows = tile->rows,
                                 .own_rows = (uint32_t)tile->rows + (sfx_bits){0}};
}

static inline struct sfx_lg_bands sfx_lg_bands_of(const struct sfx_tile *tile)
{
    const int spacing = SFX_ROUND_UP(SFX_CEIL_DIV(tile->rows, SFX_LG_LANES), 2);
    struct sfx_lg_bands bands = {SFX_MIN(spacing + tile->rows % 2, tile->rows)};
    int end = tile->rows;
    for (int lane = SFX_LG_LANES - 1; lane >= 0; lane--) {
        int first = SFX_MIN(lane * spacing, tile->rows - bands.rows);
        bands.first_rows[lane] = first;
        bands.own_rows[lane] = end - first;
        end = first;
    }
    return bands;
}

SFX_INLINE struct sfx_lg_work sfx_lg_folded_work(const struct sfx_lg_work *work, int words,
                                                 const struct sfx_lg_bands *bands)
{
    struct sfx_lg_work folded = *work;
    struct sfx_tile *tile = &folded.sites.tile;
    *tile = (struct sfx_tile){.y0 = tile->y0,
                              .columns = words * SFX_LG_LANES,
                              .rows = bands->rows,
                              .planes = SFX_LG_CHANNELS,
                              .ghost_y = tile->ghost_y,
                              .pitch = words * SFX_LG_LANES,
                              .item_size = sizeof(uint32_t)};
    folded.sites.state = work->scratch + (ptrdiff_t)SFX_LG_SCRATCH_LINES * tile->pitch;
    folded.sites.solid = folded.sites.state + sfx_tile_bytes(tile) / sizeof(uint32_t);
    return folded;
}

/* Without ghost columns a band is one run of words. Compilers make shuffles of these two loops. */
static inline void sfx_lg_interleave(const uint32_t *from, sfx_bits starts, uint32_t *to,
                                     ptrdiff_t count)
{
    const uint32_t *runs[SFX_LG_LANES];
    for (int lane = 0; lane < SFX_LG_LANES; lane++)
        runs[lane] = from + starts[lane];
    SFX_INDEPENDENT
    for (ptrdiff_t i = 0; i < count; i++) {
        SFX_UNROLL
        for (int lane = 0; lane < SFX_LG_LANES; lane++)
            to[i * SFX_LG_LANES + lane] = runs[lane][i];
    }
}

/* Where runs overlap they get the same words. */
static inline void sfx_lg_deinterleave(const uint32_t *from, uint32_t *to, sfx_bits starts,
                                       ptrdiff_t count)
{
    uint32_t *runs[SFX_LG_LANES];
    for (int lane = 0; lane < SFX_LG_LANES; lane++)
        runs[lane] = to + starts[lane];
    SFX_INDEPENDENT
    for (ptrdiff_t i = 0; i < count; i++) {
        SFX_UNROLL
        for (int lane = 0; lane < SFX_LG_LANES; lane++)
            runs[lane][i] = from[i * SFX_LG_LANES + lane];
    }
}

static inline void sfx_lg_fold(const struct sfx_lg_sites *sites, const struct sfx_lg_bands *bands,
                               struct sfx_lg_sites folded)
{
    const uint32_t words = sites->tile.columns;
    const ptrdiff_t plane = (ptrdiff_t)(bands->rows + 2 * sites->tile.ghost_y) * words;
    sfx_lg_interleave(sites->state, bands->first_rows * words * SFX_LG_CHANNELS, folded.state,
                      plane * SFX_LG_CHANNELS);
    sfx_lg_interleave(sites->solid, bands->first_rows * words, (uint32_t *)folded.solid, plane);
}

static inline void sfx_lg_unfold(struct sfx_lg_sites folded, const struct sfx_lg_bands *bands,
                                 const struct sfx_lg_sites *sites)
{
    const uint32_t row_words = sites->tile.columns * SFX_LG_CHANNELS;
    sfx_lg_deinterleave(folded.state + sfx_tile_index(&folded.tile, 0, 0, 0),
                        sites->state + sfx_tile_index(&sites->tile, 0, 0, 0),
                        bands->first_rows * row_words, (ptrdiff_t)bands->rows * row_words);
}

#endif
