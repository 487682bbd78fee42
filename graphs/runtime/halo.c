#include "graphs/runtime/halo.h"

#include <stdlib.h>

#include "base/memory.h"
#include "graphs/runtime/ranks.h"

/* One side of one tile. With one set, both parities have the same handle. */
struct edge {
    int tile; /* global */
    enum sfx_side side;
    starpu_data_handle_t handles[2];
    int reader_ranks[3]; /* other than the owner */
    int reader_count;
};

struct sfx_halo {
    struct sfx_array *array;
    bool has_corners, has_two_sets;
    int64_t first_tag;
    int parity; /* of the handles that hold the last exchange */
    struct edge (*published)[SFX_SIDES];
    struct edge *received;
    int received_count;
    struct source {
        struct edge *edge; /* NULL for the tile's own cells, or none */
        struct sfx_edge_source description;
    } (*sources)[3][3];
};

/* The edge of the neighbour at (dx, dy) that holds a tile's ghosts. Corners come with the rows,
 * unless there is a single row of tiles. */
static enum sfx_side facing_side(const struct sfx_tiling *tiling, int dx, int dy)
{
    if (dy != 0 && tiling->axis[1].tiles > 1)
        return dy < 0 ? SFX_YMAX : SFX_YMIN;
    return dx < 0 ? SFX_XMAX : SFX_XMIN;
}

static bool is_local(const struct sfx_tiling *tiling, int number)
{
    return number >= tiling->first && number < tiling->first + tiling->local;
}

static struct edge *find_edge(struct sfx_halo *halo, int number, enum sfx_side side)
{
    const struct sfx_tiling *tiling = halo->array->tiling;
    bool local = is_local(tiling, number);
    struct edge *edge = local ? &halo->published[number - tiling->first][side] : halo->received;
    while (!local && edge->handles[0] && (edge->tile != number || edge->side != side))
        edge++;
    if (edge->handles[0])
        return edge;
    struct sfx_tile place = sfx_array_tile(tiling, &halo->array->shape, number);
    *edge = (struct edge){.tile = number, .side = side};
    edge->handles[0] = sfx_handle_create(sfx_edge_bytes(&place, side));
    edge->handles[1] = local && halo->has_two_sets ? sfx_handle_create(sfx_edge_bytes(&place, side))
                                                   : edge->handles[0];
    halo->received_count += !local;
    return edge;
}

static void add_reader(struct edge *edge, int rank)
{
    for (int i = 0; i < edge->reader_count; i++) {
        if (edge->reader_ranks[i] == rank)
            return;
    }
    if (rank != sfx_rank())
        edge->reader_ranks[edge->reader_count++] = rank;
}

static void connect_neighbour(struct sfx_halo *halo, int tile, int dx, int dy)
{
    const struct sfx_tiling *tiling = halo->array->tiling;
    struct source *source = &halo->sources[tile][dy + 1][dx + 1];
    int number = tiling->first + tile;
    int neighbour = sfx_tiling_neighbour(tiling, number, dx, dy);
    source->description.buffer = SFX_NO_BUFFER;
    if (neighbour < 0 || (dx == 0 && dy == 0) || (dx != 0 && dy != 0 && !halo->has_corners))
        return;
    if (neighbour == number) {
        source->description.buffer = SFX_OWN_CELLS;
        return;
    }
    source->edge = find_edge(halo, neighbour, facing_side(tiling, dx, dy));
    source->description.side = source->edge->side;
    source->description.columns = sfx_array_tile(tiling, &halo->array->shape, neighbour).columns;
    add_reader(find_edge(halo, number, facing_side(tiling, -dx, -dy)),
               sfx_tiling_owner(tiling, neighbour));
}

struct sfx_halo *sfx_halo_create(struct sfx_array *array, unsigned needs)
{
    const struct sfx_tiling *tiling = array->tiling;
    struct sfx_halo *halo = sfx_alloc(1, sizeof *halo);
    halo->array = array;
    halo->has_corners = needs & SFX_HALO_CORNERS;
    halo->has_two_sets = needs & SFX_HALO_TWO_SETS;
    halo->first_tag = sfx_tags_reserve((int64_t)2 * SFX_SIDES * tiling->count);
    halo->published = sfx_alloc(tiling->local, sizeof *halo->published);
    halo->sources = sfx_alloc(tiling->local, sizeof *halo->sources);
    halo->received = sfx_alloc((size_t)8 * tiling->local + 1, sizeof *halo->received);
    FOR_EACH_TILE (tile, tiling) {
        for (int dy = -1; dy <= 1; dy++) {
            for (int dx = -1; dx <= 1; dx++)
                connect_neighbour(halo, tile, dx, dy);
        }
    }
    return halo;
}

void sfx_halo_destroy(struct sfx_halo *halo)
{
    if (!halo)
        return;
    FOR_EACH_TILE (tile, halo->array->tiling) {
        for (int side = 0; side < SFX_SIDES; side++) {
            sfx_handle_destroy(halo->published[tile][side].handles[0]);
            if (halo->has_two_sets)
                sfx_handle_destroy(halo->published[tile][side].handles[1]);
        }
    }
    for (int i = 0; i < halo->received_count; i++)
        sfx_handle_destroy(halo->received[i].handles[0]);
    free(halo->published);
    free(halo->received);
    free(halo->sources);
    free(halo);
}

void sfx_halo_fill(const struct sfx_halo *halo, int tile, struct sfx_buffers *buffers,
                   struct sfx_edges *edges)
{
    for (int j = 0; j < 3; j++) {
        for (int i = 0; i < 3; i++) {
            const struct source *source = &halo->sources[tile][j][i];
            edges->ghosts[j][i] = source->description;
            if (source->edge)
                edges->ghosts[j][i].buffer =
                    sfx_use(buffers, source->edge->handles[halo->parity], STARPU_R);
        }
    }
}

void sfx_halo_publish(const struct sfx_halo *halo, int tile, struct sfx_buffers *buffers,
                      struct sfx_edges *edges)
{
    for (int side = 0; side < SFX_SIDES; side++)
        edges->published[side] =
            sfx_use(buffers, halo->published[tile][side].handles[!halo->parity], STARPU_W);
}

static int64_t tag_of(const struct sfx_halo *halo, const struct edge *edge)
{
    return halo->first_tag + ((int64_t)edge->tile * SFX_SIDES + edge->side) * 2 + halo->parity;
}

void sfx_halo_exchange(struct sfx_halo *halo)
{
    const struct sfx_tiling *tiling = halo->array->tiling;
    halo->parity = !halo->parity;
    for (const struct edge *edge = halo->received; edge->handles[0]; edge++)
        sfx_submit_receive(edge->handles[0], sfx_tiling_owner(tiling, edge->tile),
                           tag_of(halo, edge));
    FOR_EACH_TILE (tile, tiling) {
        for (int side = 0; side < SFX_SIDES; side++) {
            const struct edge *edge = &halo->published[tile][side];
            for (int i = 0; i < edge->reader_count; i++)
                sfx_submit_send(edge->handles[halo->parity], edge->reader_ranks[i],
                                tag_of(halo, edge));
        }
    }
}

void sfx_halo_submit(struct sfx_halo *halo)
{
    FOR_EACH_TILE (tile, halo->array->tiling) {
        struct sfx_buffers buffers = {0};
        struct sfx_publish_arguments arguments = {.tile = halo->array->tiles[tile]};
        arguments.cells = sfx_use(&buffers, halo->array->handles[tile], STARPU_R);
        sfx_halo_publish(halo, tile, &buffers, &arguments.edges);
        if (buffers.count > 1)
            sfx_submit(&sfx_publish_codelet, &buffers, &arguments, sizeof arguments,
                       1e-11 * (double)sfx_tile_bytes(&arguments.tile));
    }
    sfx_halo_exchange(halo);
}
