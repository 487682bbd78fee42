/* A global array of planes of rows of columns, held as one handle per local tile. On groups of
 * macrocells it has one row, with a column per node; a tile then holds its group's nodes. */
#ifndef SFX_GRAPHS_RUNTIME_ARRAY_H
#define SFX_GRAPHS_RUNTIME_ARRAY_H

#include "codelets/grid/tile.h"
#include "graphs/runtime/submit.h"
#include "meshes/tiling.h"

struct sfx_array_shape {
    int columns, rows, planes; /* global */
    /* The tiling's cells per item along x and y. The last tiles take whatever remains. */
    int cells_per_item[2];
    int ghost_x, ghost_y;
    int item_size;
    int lead;          /* items before the first own column, to align it; 0 for just the ghosts */
    int alignment;     /* of the pitch, in items; 0 for none */
    bool is_staggered; /* the pitch is an odd multiple of the alignment */
};

struct sfx_array {
    const struct sfx_tiling *tiling;
    struct sfx_array_shape shape;
    struct sfx_tile *tiles; /* local */
    starpu_data_handle_t *handles;
};

/* The pitch of a tile that is so many columns wide. */
int sfx_array_pitch(const struct sfx_array_shape *shape, int columns);
/* The place of any tile, by its global number. */
struct sfx_tile sfx_array_tile(const struct sfx_tiling *tiling, const struct sfx_array_shape *shape,
                               int number);
/* What this rank's tiles would take. */
double sfx_array_bytes(const struct sfx_tiling *tiling, const struct sfx_array_shape *shape);

/* Registers the tiles of an array whose shape is set. */
void sfx_array_create(struct sfx_array *array, const struct sfx_tiling *tiling);
/* Accepts an array that was never created. */
void sfx_array_destroy(struct sfx_array *array);
void sfx_array_submit_zero(struct sfx_array *array);
/* Moves no data. */
void sfx_array_swap(struct sfx_array *a, struct sfx_array *b);

/* Waits for the tasks submitted so far, and yields each local tile's memory on the host. */
void **sfx_array_acquire(struct sfx_array *array, enum starpu_data_access_mode mode);
void sfx_array_release(struct sfx_array *array, void **cells);

/* Some rows of one tile, on the host. */
struct sfx_rows {
    int tile; /* local */
    const struct sfx_tile *place;
    void *cells;
    int begin, end;
};

/* Calls `visit` on all of the rank's cores until it has seen every row, with the ghost rows when
 * the mode is STARPU_W. */
int sfx_array_visit(struct sfx_array *array, enum starpu_data_access_mode mode,
                    int (*visit)(void *context, struct sfx_rows rows), void *context);

/* The checksum of `count` items from a global position on. Those of all add up to the array's. */
uint64_t sfx_array_hash_run(const struct sfx_array_shape *shape, int plane, int row, int column,
                            const void *items, int count);
/* Collective. The same for any tiling. */
uint64_t sfx_array_hash(struct sfx_array *array);

#endif
