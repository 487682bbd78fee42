/* Arrays on a grid to and from NetCDF, a chunk at a time. */
#include <stdlib.h>

#include "base/memory.h"
#include "src/output/grid/chunks.h"
#include "src/output/grid/grid.h"

/* A variable of one plane may have no dimension for it. */
static void place_chunk(const struct sfx_chunk *chunk, struct sfx_nc_box *box)
{
    const int starts[] = {chunk->column, chunk->row, chunk->plane};
    const int counts[] = {chunk->columns, chunk->rows, chunk->planes};
    for (int i = 0; i < SFX_MIN(box->rank - box->has_records, SFX_COUNT(starts)); i++) {
        box->start[box->rank - 1 - i] = starts[i];
        box->count[box->rank - 1 - i] = counts[i];
    }
}

static int most_chunks(const struct sfx_nc *file, const struct sfx_nc_slab *slab)
{
    int count = 0;
    for (struct sfx_chunk chunk = {0}; sfx_chunk_next(slab, &chunk);)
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
    struct sfx_chunk chunk = {0};
    for (int rounds = most_chunks(file, slab); rounds > 0; rounds--) {
        bool active = sfx_chunk_next(slab, &chunk);
        size_t items = sfx_chunk_items(&chunk);
        place_chunk(&chunk, &box);
        if (active)
            packed = sfx_resize(packed, items, item_size);
        if (active && writing)
            sfx_chunk_pack(slab, &chunk, packed);
        sfx_nc_move(file, &box, packed, (MPI_Offset)items, item_size, writing);
        if (active && !writing)
            hash += sfx_chunk_unpack(slab, &chunk, packed);
    }
    free(packed);
    return hash;
}
