#include "graphs/maxwell/taps.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void sfx_taps_create(struct sfx_taps *taps, const struct sfx_array *array, const void *context,
                     void (*list)(const void *context, int tile, int sum, struct sfx_tap_list *))
{
    size_t heads = taps->sums.count + 1;
    taps->array = array;
    taps->lists = sfx_alloc(array->tiling->local, sizeof(starpu_data_handle_t));
    FOR_EACH_TILE (tile, array->tiling) {
        struct sfx_tap_list own = {sfx_alloc(heads, sizeof *own.items), heads, heads};
        own.items[0].index = heads;
        for (int sum = 0; sum < taps->sums.count; sum++) {
            list(context, tile, sum, &own);
            own.items[sum + 1].index = own.count;
        }
        taps->lists[tile] = sfx_handle_holding(own.items, own.count * sizeof *own.items);
        free(own.items);
    }
}

void sfx_taps_destroy(struct sfx_taps *taps)
{
    if (taps->array)
        sfx_handles_destroy(taps->lists, taps->array->tiling->local);
}

void sfx_taps_submit(const struct sfx_taps *taps, struct sfx_reduction *totals)
{
    if (!taps->array)
        return;
    FOR_EACH_TILE (tile, taps->array->tiling) {
        struct sfx_maxwell_sums sums = taps->sums;
        struct sfx_buffers buffers = {0};
        if (taps->array->tiling->first + tile > 0)
            memset(sums.constants, 0, sizeof sums.constants);
        sfx_use(&buffers, taps->lists[tile], STARPU_R);
        sfx_use(&buffers, taps->array->handles[tile], STARPU_R);
        sfx_use(&buffers, totals->parts[tile], STARPU_RW);
        sfx_submit(&sfx_maxwell_sums_codelet, &buffers, &sums, sizeof sums, 1e-5);
    }
}
