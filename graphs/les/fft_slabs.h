/* How the modes along x are cut into slabs and dealt out to ranks, and the memory that this takes.
 * Tiles go by their global numbers. */
#ifndef SFX_GRAPHS_LES_FFT_SLABS_H
#define SFX_GRAPHS_LES_FFT_SLABS_H

#include "codelets/fft/fft.h"
#include "graphs/les/inverse.h"

struct sfx_fft_slabs {
    const struct sfx_tiling *tiling;
    struct sfx_fft_shape shape;
    size_t item_size;
    int count;
};

struct sfx_fft_slabs sfx_fft_slabs_of(const struct sfx_les_domain *domain, bool single);

/* The first mode of a slab; the number of modes for slab == count. Widths differ by one at most. */
int sfx_fft_slab_start(const struct sfx_fft_slabs *slabs, int slab);
int sfx_fft_slab_width(const struct sfx_fft_slabs *slabs, int slab);
int sfx_fft_slab_owner(const struct sfx_fft_slabs *slabs, int slab);

/* Likewise the first row of a tile, and their count. */
int sfx_fft_tile_start(const struct sfx_fft_slabs *slabs, int tile);
int sfx_fft_tile_rows(const struct sfx_fft_slabs *slabs, int tile);

/* 0 unless this rank owns the tile or the slab. */
size_t sfx_fft_block_bytes(const struct sfx_fft_slabs *slabs, int tile, int slab);

struct sfx_inverse_needs sfx_fft_needs(const struct sfx_les_domain *domain, bool single);

#endif
