#include "codelets/lattice_gas/fields.h"
#include "codelets/launch.cuh"

template <void (*Stage)(const sfx_lg_fields_arguments *, int, int)>
static __global__ void for_each_cell(const __grid_constant__ sfx_lg_fields_arguments a)
{
    size_t row = sfx_item() / a.cells.tile.columns;
    if (row < a.cells.tile.rows)
        Stage(&a, row, sfx_item() % a.cells.tile.columns);
}

void sfx_lg_fields_cuda(void *buffers[], void *arguments)
{
    auto *a = (sfx_lg_fields_arguments *)arguments;
    const sfx_tile &tile = a->cells.tile;
    sfx_lg_find_fields(a, buffers);
    sfx_cuda_zero(a->cells.values, sfx_tile_bytes(&tile));
    sfx_lg_count_cuda(&a->sites, &a->cells);
    sfx_launch_items(for_each_cell<sfx_lg_convert_cell>, (size_t)tile.rows * tile.columns, *a);
    sfx_copy_cuda(sfx_edge_copies(&a->edges, &tile, a->cells.values, buffers));
}

void sfx_lg_curl_cuda(void *buffers[], void *arguments)
{
    auto *a = (sfx_lg_fields_arguments *)arguments;
    const sfx_tile &tile = a->cells.tile;
    a->cells.values = (double *)sfx_buffer(buffers, a->buffers.cells);
    sfx_copy_cuda(sfx_ghost_copies(&a->edges, &tile, a->cells.values, buffers));
    sfx_launch_items(for_each_cell<sfx_lg_curl_cell>, (size_t)tile.rows * tile.columns, *a);
}
