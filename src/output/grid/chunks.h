/* A rank's part of a slab, cut into boxes that lie in a file in as few runs as can be. A box joins
 * neighbouring tiles: written one by one, each would have MPI-IO read and rewrite the gaps between
 * its runs. */
#ifndef SFX_OUTPUT_GRID_CHUNKS_H
#define SFX_OUTPUT_GRID_CHUNKS_H

#include "src/output/slab.h"

struct sfx_chunk {
    int first_tile, tiles;  /* local ones, which make a rectangle */
    int plane, row, column; /* the first: of the slab, and of the whole array */
    int planes, rows, columns;
};

/* Turns a zeroed chunk into the first, and each into the next; false after the last. */
bool sfx_chunk_next(const struct sfx_nc_slab *slab, struct sfx_chunk *chunk);

static inline size_t sfx_chunk_items(const struct sfx_chunk *chunk)
{
    return (size_t)chunk->planes * chunk->rows * chunk->columns;
}

/* From the tiles into the file's order. */
void sfx_chunk_pack(const struct sfx_nc_slab *slab, const struct sfx_chunk *chunk, void *packed);
/* Back, if the slab has cells. Returns the chunk's checksum. */
uint64_t sfx_chunk_unpack(const struct sfx_nc_slab *slab, const struct sfx_chunk *chunk,
                          void *packed);

#endif
