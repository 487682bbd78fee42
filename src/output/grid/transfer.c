/* Arrays on a grid to and from NetCDF, some rows of a tile at a time. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "src/output/grid/grid.h"

/* The most that is packed at once, so that writing needs little memory. */
static const size_t chunk_bytes = 4 << 20;

/* Some rows of a slab's planes in one tile. */
struct chunk {
    int tile, row, rows;
};

static bool next_chunk(const struct sfx_nc_slab *slab, struct chunk *chunk)
{
    const struct sfx_array *array = slab->array;
    chunk->row += chunk->rows;
    if (chunk->tile < array->tiling->local && chunk->row == array->tiles[chunk->tile].rows)
        *chunk = (struct chunk){chunk->tile + 1, 0, 0};
    if (chunk->tile == array->tiling->local)
        return false;
    const struct sfx_tile *place = &array->tiles[chunk->tile];
    size_t row_bytes = (size_t)slab->planes * place->columns * place->item_size;
    chunk->rows =
        (int)SFX_MIN(SFX_CEIL_DIV(chunk_bytes, row_bytes), (size_t)(place->rows - chunk->row));
    return true;
}

/* Copies between the tile and the file's order; returns the checksum of a chunk that was read. */
static uint64_t repack(const struct sfx_nc_slab *slab, struct chunk chunk, char *packed,
                       bool writing)
{
    const struct sfx_tile *place = &slab->array->tiles[chunk.tile];
    size_t bytes = (size_t)place->columns * place->item_size;
    uint64_t hash = 0;
    for (int plane = slab->first_plane; plane < slab->first_plane + slab->planes; plane++) {
        for (int row = chunk.row; row < chunk.row + chunk.rows; row++, packed += bytes) {
            ptrdiff_t offset = sfx_tile_index(place, row, plane, 0) * place->item_size;
            if (writing) {
                memcpy(packed, (char *)slab->cells[chunk.tile] + offset, bytes);
                continue;
            }
            hash += sfx_array_hash_run(&slab->array->shape, plane, place->y0 + row, place->x0,
                                       packed, place->columns);
            if (slab->cells)
                memcpy((char *)slab->cells[chunk.tile] + offset, packed, bytes);
        }
    }
    return hash;
}

static MPI_Offset place_chunk(const struct sfx_nc_slab *slab, struct chunk chunk,
                              struct sfx_nc_box *box)
{
    const struct sfx_tile *place = &slab->array->tiles[chunk.tile];
    box->start[box->rank - 2] = place->y0 + chunk.row;
    box->count[box->rank - 2] = chunk.rows;
    box->start[box->rank - 1] = place->x0;
    box->count[box->rank - 1] = place->columns;
    return (MPI_Offset)slab->planes * chunk.rows * place->columns;
}

static int most_chunks(const struct sfx_nc *file, const struct sfx_nc_slab *slab)
{
    int count = 0;
    for (struct chunk chunk = {0}; next_chunk(slab, &chunk);)
        count++;
    MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT, MPI_MAX, file->communicator);
    return count;
}

/* In rounds of one chunk per rank. */
uint64_t sfx_grid_transfer(struct sfx_nc *file, const struct sfx_nc_slab *slab,
                           struct sfx_nc_box box, bool writing)
{
    if (box.rank < 2) {
        sfx_nc_note(file, NC_EBADDIM);
        return 0;
    }
    size_t item_size = slab->array->shape.item_size;
    char *packed = NULL;
    uint64_t hash = 0;
    struct chunk chunk = {0};
    for (int rounds = most_chunks(file, slab); rounds > 0; rounds--) {
        bool active = next_chunk(slab, &chunk);
        MPI_Offset items = active ? place_chunk(slab, chunk, &box) : 0;
        if (active)
            packed = sfx_resize(packed, items, item_size);
        if (active && writing)
            repack(slab, chunk, packed, true);
        sfx_nc_move(file, &box, packed, items, item_size, writing);
        if (active && !writing)
            hash += repack(slab, chunk, packed, false);
    }
    free(packed);
    return hash;
}
