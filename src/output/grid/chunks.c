#include "src/output/grid/chunks.h"

#include <string.h>

/* About the most that is packed at once, so that writing needs little memory. */
static const size_t chunk_bytes = 2 << 20;

/* Whole rows of tiles, or else what the rank has of one row. */
static int tiles_in_rectangle(const struct sfx_tiling *tiling, int first)
{
    int across = tiling->axis[0].tiles, left = tiling->local - first;
    int column = (tiling->first + first) % across;
    return column == 0 && left >= across ? left - left % across : SFX_MIN(across - column, left);
}

static int end_row(const struct sfx_array *array, const struct sfx_chunk *chunk)
{
    const struct sfx_tile *last = &array->tiles[chunk->first_tile + chunk->tiles - 1];
    return last->y0 + last->rows;
}

/* Several planes of the whole rectangle, or some rows of one. */
static void fit(const struct sfx_nc_slab *slab, struct sfx_chunk *chunk)
{
    const struct sfx_array *array = slab->array;
    const struct sfx_tile *first = &array->tiles[chunk->first_tile];
    const struct sfx_tile *last = first + chunk->tiles - 1;
    chunk->column = first->x0;
    chunk->columns = last->x0 + last->columns - first->x0;
    int rows = (int)SFX_CEIL_DIV(chunk_bytes, (size_t)chunk->columns * first->item_size);
    int end = end_row(array, chunk);
    chunk->rows = SFX_MIN(rows, end - chunk->row);
    chunk->planes = SFX_MIN(SFX_MAX(rows / (end - first->y0), 1), slab->planes - chunk->plane);
}

bool sfx_chunk_next(const struct sfx_nc_slab *slab, struct sfx_chunk *chunk)
{
    const struct sfx_array *array = slab->array;
    chunk->row += chunk->rows;
    if (chunk->tiles > 0 && chunk->row == end_row(array, chunk)) {
        chunk->row = array->tiles[chunk->first_tile].y0;
        chunk->plane += chunk->planes;
    }
    if (chunk->tiles == 0 || chunk->plane == slab->planes) {
        int first = chunk->first_tile + chunk->tiles;
        *chunk = (struct sfx_chunk){first};
        if (first == array->tiling->local || slab->planes == 0)
            return false;
        chunk->tiles = tiles_in_rectangle(array->tiling, first);
        chunk->row = array->tiles[first].y0;
    }
    fit(slab, chunk);
    return true;
}

static uint64_t copy_tile(const struct sfx_nc_slab *slab, const struct sfx_chunk *chunk, int tile,
                          char *packed, bool packing)
{
    const struct sfx_tile *place = &slab->array->tiles[tile];
    size_t bytes = (size_t)place->columns * place->item_size;
    int end = SFX_MIN(chunk->row + chunk->rows, place->y0 + place->rows);
    uint64_t hash = 0;
    for (int k = 0; k < chunk->planes; k++) {
        int plane = slab->first_plane + chunk->plane + k;
        for (int row = SFX_MAX(chunk->row, place->y0); row < end; row++) {
            size_t lines = (size_t)k * chunk->rows + row - chunk->row;
            char *run =
                packed + (lines * chunk->columns + place->x0 - chunk->column) * place->item_size;
            ptrdiff_t offset = sfx_tile_index(place, row - place->y0, plane, 0) * place->item_size;
            if (packing) {
                memcpy(run, (char *)slab->cells[tile] + offset, bytes);
                continue;
            }
            hash +=
                sfx_array_hash_run(&slab->array->shape, plane, row, place->x0, run, place->columns);
            if (slab->cells)
                memcpy((char *)slab->cells[tile] + offset, run, bytes);
        }
    }
    return hash;
}

void sfx_chunk_pack(const struct sfx_nc_slab *slab, const struct sfx_chunk *chunk, void *packed)
{
    for (int i = 0; i < chunk->tiles; i++)
        copy_tile(slab, chunk, chunk->first_tile + i, packed, true);
}

uint64_t sfx_chunk_unpack(const struct sfx_nc_slab *slab, const struct sfx_chunk *chunk,
                          void *packed)
{
    uint64_t hash = 0;
    for (int i = 0; i < chunk->tiles; i++)
        hash += copy_tile(slab, chunk, chunk->first_tile + i, packed, false);
    return hash;
}
