#include "graphs/runtime/array.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "graphs/runtime/runtime.h"
#include "meshes/groups.h"

static int item_start(const struct sfx_tiling_axis *axis, int index, int cells_per_item, int items)
{
    return index == axis->tiles ? items : sfx_tiling_start(axis, index) / cells_per_item;
}

/* The ghosts after a line may lie in the lead of the next. */
int sfx_array_pitch(const struct sfx_array_shape *shape, int columns)
{
    int alignment = SFX_MAX(shape->alignment, 1);
    int units = SFX_CEIL_DIV(SFX_MAX(shape->lead, 2 * shape->ghost_x) + columns, alignment);
    return (units | shape->is_staggered) * alignment;
}

static void place_in_grid(struct sfx_tile *tile, const struct sfx_tiling *tiling,
                          const struct sfx_array_shape *shape, int number)
{
    const struct sfx_tiling_axis *x = &tiling->axis[0];
    const struct sfx_tiling_axis *y = &tiling->axis[1];
    int i = number % x->tiles;
    int j = number / x->tiles;
    tile->x0 = item_start(x, i, shape->cells_per_item[0], shape->columns);
    tile->y0 = item_start(y, j, shape->cells_per_item[1], shape->rows);
    tile->columns = item_start(x, i + 1, shape->cells_per_item[0], shape->columns) - tile->x0;
    tile->rows = item_start(y, j + 1, shape->cells_per_item[1], shape->rows) - tile->y0;
}

struct sfx_tile sfx_array_tile(const struct sfx_tiling *tiling, const struct sfx_array_shape *shape,
                               int number)
{
    struct sfx_tile tile = {
        .rows = 1,
        .planes = shape->planes,
        .ghost_x = shape->ghost_x,
        .ghost_y = shape->ghost_y,
        .lead = SFX_MAX(shape->lead, shape->ghost_x),
        .item_size = shape->item_size,
    };
    if (tiling->groups)
        tile.columns = tiling->groups->nodes[number];
    else
        place_in_grid(&tile, tiling, shape, number);
    tile.pitch = sfx_array_pitch(shape, tile.columns);
    return tile;
}

double sfx_array_bytes(const struct sfx_tiling *tiling, const struct sfx_array_shape *shape)
{
    double bytes = 0;
    FOR_EACH_TILE (tile, tiling) {
        struct sfx_tile place = sfx_array_tile(tiling, shape, tiling->first + tile);
        bytes += (double)sfx_tile_bytes(&place);
    }
    return bytes;
}

void sfx_array_create(struct sfx_array *array, const struct sfx_tiling *tiling)
{
    array->tiling = tiling;
    array->tiles = sfx_alloc(tiling->local, sizeof *array->tiles);
    array->handles = sfx_alloc(tiling->local, sizeof(starpu_data_handle_t));
    FOR_EACH_TILE (tile, tiling) {
        array->tiles[tile] = sfx_array_tile(tiling, &array->shape, tiling->first + tile);
        array->handles[tile] = sfx_handle_create(sfx_tile_bytes(&array->tiles[tile]));
    }
}

void sfx_array_destroy(struct sfx_array *array)
{
    if (!array->tiling)
        return;
    FOR_EACH_TILE (tile, array->tiling)
        sfx_handle_destroy(array->handles[tile]);
    free(array->handles);
    free(array->tiles);
    *array = (struct sfx_array){0};
}

void sfx_array_submit_zero(struct sfx_array *array)
{
    FOR_EACH_TILE (tile, array->tiling)
        sfx_submit_zero(array->handles[tile]);
}

void sfx_array_swap(struct sfx_array *a, struct sfx_array *b)
{
    struct sfx_array first = *a;
    *a = *b;
    *b = first;
}

void **sfx_array_acquire(struct sfx_array *array, enum starpu_data_access_mode mode)
{
    void **cells = sfx_alloc(array->tiling->local, sizeof(void *));
    FOR_EACH_TILE (tile, array->tiling)
        cells[tile] = sfx_handle_acquire(array->handles[tile], mode);
    return cells;
}

void sfx_array_release(struct sfx_array *array, void **cells)
{
    FOR_EACH_TILE (tile, array->tiling)
        starpu_data_release(array->handles[tile]);
    free(cells);
}

struct visitor {
    struct sfx_array *array;
    void **cells;
    int ghost_rows;
    int (*visit)(void *context, struct sfx_rows rows);
    void *context;
};

/* Each part takes a run of whole tiles, or a band of each tile where there are few. */
static int visit_part(void *argument, int part, int parts)
{
    const struct visitor *visitor = argument;
    int tiles = visitor->array->tiling->local;
    int bands = tiles % parts == 0 ? 1 : parts;
    int64_t pieces = (int64_t)tiles * bands;
    for (int64_t piece = pieces * part / parts; piece < pieces * (part + 1) / parts; piece++) {
        int tile = (int)(piece / bands);
        int64_t band = piece % bands;
        const struct sfx_tile *place = &visitor->array->tiles[tile];
        int count = place->rows + 2 * visitor->ghost_rows;
        struct sfx_rows rows = {tile, place, visitor->cells[tile],
                                (int)(count * band / bands) - visitor->ghost_rows,
                                (int)(count * (band + 1) / bands) - visitor->ghost_rows};
        if (rows.begin < rows.end)
            SFX_TRY(visitor->visit(visitor->context, rows));
    }
    return SFX_OK;
}

int sfx_array_visit(struct sfx_array *array, enum starpu_data_access_mode mode,
                    int (*visit)(void *context, struct sfx_rows rows), void *context)
{
    struct visitor visitor = {array, sfx_array_acquire(array, mode),
                              mode == STARPU_W ? array->shape.ghost_y : 0, visit, context};
    int status = sfx_runtime_on_host(visit_part, &visitor);
    sfx_array_release(array, visitor.cells);
    return status;
}

uint64_t sfx_array_hash_run(const struct sfx_array_shape *shape, int plane, int row, int column,
                            const void *items, int count)
{
    uint64_t words = shape->item_size / sizeof(uint32_t);
    uint64_t first = ((uint64_t)plane * shape->rows + row) * shape->columns + column;
    return sfx_hash_words(0, first * words, items, count * words);
}

struct hasher {
    const struct sfx_array *array;
    void **cells;
    _Atomic uint64_t sum;
};

/* A part takes every so many of each tile's rows. */
static int hash_rows(void *context, int part, int parts)
{
    struct hasher *hasher = context;
    const struct sfx_array *array = hasher->array;
    uint64_t sum = 0;
    FOR_EACH_TILE (tile, array->tiling) {
        const struct sfx_tile *place = &array->tiles[tile];
        const char *cells = hasher->cells[tile];
        for (int plane = 0; plane < place->planes; plane++)
            for (int row = part; row < place->rows; row += parts)
                sum += sfx_array_hash_run(&array->shape, plane, place->y0 + row, place->x0,
                                          cells + sfx_tile_index(place, row, plane, 0) *
                                                      place->item_size,
                                          place->columns);
    }
    hasher->sum += sum;
    return SFX_OK;
}

/* On groups, it takes every so many of the runs of nodes. */
static int hash_runs(void *context, int part, int parts)
{
    struct hasher *hasher = context;
    const struct sfx_array *array = hasher->array;
    const struct sfx_groups *groups = array->tiling->groups;
    uint64_t sum = 0;
    for (int i = part; i < sfx_node_run_count(groups->space); i += parts) {
        struct sfx_node_run run = sfx_node_run_of(groups->space, i);
        int tile = groups->group_of[run.macrocell] - array->tiling->first;
        if (tile < 0 || tile >= array->tiling->local)
            continue;
        const struct sfx_tile *place = &array->tiles[tile];
        const char *cells = hasher->cells[tile];
        int column = groups->offset[run.macrocell] + run.offset;
        for (int plane = 0; plane < place->planes; plane++)
            sum += sfx_array_hash_run(
                &array->shape, plane, 0, run.first,
                cells + sfx_tile_index(place, 0, plane, column) * place->item_size, run.count);
    }
    hasher->sum += sum;
    return SFX_OK;
}

uint64_t sfx_array_hash(struct sfx_array *array)
{
    struct hasher hasher = {array, sfx_array_acquire(array, STARPU_R)};
    sfx_runtime_on_host(array->tiling->groups ? hash_runs : hash_rows, &hasher);
    sfx_array_release(array, hasher.cells);
    uint64_t sum = hasher.sum;
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}
