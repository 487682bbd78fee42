#include "codelets/lattice_gas/fields.h"

#include <string.h>

static void fields_cpu(void *buffers[], void *arguments)
{
    struct sfx_lg_fields_arguments *a = arguments;
    const struct sfx_tile *tile = &a->cells.tile;
    sfx_lg_find_fields(a, buffers);
    memset(a->cells.values, 0, sfx_tile_bytes(tile));
    SFX_SIMD(sfx_lg_count)(&a->sites, &a->cells);
    SFX_SIMD(sfx_lg_convert_cells)(a);
    sfx_copy_cpu(sfx_edge_copies(&a->edges, tile, a->cells.values, buffers));
}

SFX_CODELET(sfx_lg_fields_codelet, "lattice_gas_fields", fields_cpu, sfx_lg_fields_cuda);

static void curl_cpu(void *buffers[], void *arguments)
{
    struct sfx_lg_fields_arguments *a = arguments;
    const struct sfx_tile *tile = &a->cells.tile;
    a->cells.values = sfx_buffer(buffers, a->buffers.cells);
    sfx_copy_cpu(sfx_ghost_copies(&a->edges, tile, a->cells.values, buffers));
    SFX_SIMD(sfx_lg_curl_cells)(a);
}

SFX_CODELET(sfx_lg_curl_codelet, "lattice_gas_curl", curl_cpu, sfx_lg_curl_cuda);
