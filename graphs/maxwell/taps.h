/* Totals that are weighted sums of an array's values. */
#ifndef SFX_GRAPHS_MAXWELL_TAPS_H
#define SFX_GRAPHS_MAXWELL_TAPS_H

#include "codelets/maxwell/observe.h"
#include "graphs/solver.h"

struct sfx_tap_list {
    struct sfx_maxwell_tap *items;
    size_t count, capacity;
};

struct sfx_taps {
    struct sfx_maxwell_sums sums;
    const struct sfx_array *array;
    starpu_data_handle_t *lists; /* by tile */
};

/* `list` appends a tile's taps for one of the sums. */
void sfx_taps_create(struct sfx_taps *taps, const struct sfx_array *array, const void *context,
                     void (*list)(const void *context, int tile, int sum, struct sfx_tap_list *));
/* Accepts taps that were never created. Call it before their array is destroyed. */
void sfx_taps_destroy(struct sfx_taps *taps);
/* After the tasks that write the rest of the parts. Only the first tile of all adds the constants.
 */
void sfx_taps_submit(const struct sfx_taps *taps, struct sfx_reduction *totals);

#endif
