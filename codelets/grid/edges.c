#include "codelets/grid/edges.h"

#include <string.h>

/* A dense rectangle of cells in memory: the own cells of a tile, or one of its edges. */
struct patch {
    uint32_t *words;
    int columns, rows;
    int pitch; /* words from one plane to the next */
};

static int words_per_item(const struct sfx_tile *tile)
{
    return tile->item_size / (int)sizeof(uint32_t);
}

static struct patch own_cells(const struct sfx_tile *tile, void *cells)
{
    int size = words_per_item(tile);
    return (struct patch){(uint32_t *)cells + sfx_tile_index(tile, 0, 0, 0) * size, tile->columns,
                          tile->rows, tile->pitch * size};
}

static struct patch edge(const struct sfx_tile *tile, enum sfx_side side, int columns, void *words)
{
    if (side == SFX_XMIN || side == SFX_XMAX)
        return (struct patch){words, tile->ghost_x, tile->rows,
                              tile->ghost_x * words_per_item(tile)};
    return (struct patch){words, columns, tile->ghost_y, columns * words_per_item(tile)};
}

static struct patch part(const struct sfx_tile *tile, struct patch whole, int column, int row,
                         int columns, int rows)
{
    ptrdiff_t offset =
        (ptrdiff_t)row * tile->planes * whole.pitch + (ptrdiff_t)column * words_per_item(tile);
    return (struct patch){whole.words + offset, columns, rows, whole.pitch};
}

static void add_copy(struct sfx_copies *copies, const struct sfx_tile *tile, struct patch to,
                     struct patch from)
{
    if (to.columns == 0)
        return;
    copies->items[copies->count++] = (struct sfx_copy){
        .to = to.words,
        .from = from.words,
        .to_pitch = to.pitch,
        .from_pitch = from.pitch,
        .width = to.columns * words_per_item(tile),
        .lines = to.rows * tile->planes,
    };
}

size_t sfx_edge_bytes(const struct sfx_tile *tile, enum sfx_side side)
{
    struct patch patch = edge(tile, side, tile->columns, NULL);
    return (size_t)patch.rows * tile->planes * patch.pitch * sizeof(uint32_t);
}

struct sfx_copies sfx_ghost_copies(const struct sfx_edges *edges, const struct sfx_tile *tile,
                                   void *cells, void *buffers[])
{
    const int columns[3] = {tile->ghost_x, tile->columns, tile->ghost_x};
    const int rows[3] = {tile->ghost_y, tile->rows, tile->ghost_y};
    const int first_column[3] = {-tile->ghost_x, 0, tile->columns};
    const int first_row[3] = {-tile->ghost_y, 0, tile->rows};
    struct patch own = own_cells(tile, cells);
    struct sfx_copies copies = {0};
    for (int j = 0; j < 3; j++) {
        for (int i = 0; i < 3; i++) {
            struct sfx_edge_source source = edges->ghosts[j][i];
            if (source.buffer == SFX_NO_BUFFER)
                continue;
            struct patch from = own;
            if (source.buffer != SFX_OWN_CELLS)
                from = edge(tile, source.side, source.columns, sfx_buffer(buffers, source.buffer));
            /* Ghosts before the tile are the neighbour's last cells; the others its first. */
            int column = i == 0 ? from.columns - columns[i] : 0;
            int row = j == 0 ? from.rows - rows[j] : 0;
            add_copy(&copies, tile,
                     part(tile, own, first_column[i], first_row[j], columns[i], rows[j]),
                     part(tile, from, column, row, columns[i], rows[j]));
        }
    }
    return copies;
}

struct sfx_copies sfx_edge_copies(const struct sfx_edges *edges, const struct sfx_tile *tile,
                                  void *cells, void *buffers[])
{
    struct sfx_copies copies = {0};
    for (enum sfx_side side = 0; side < SFX_SIDES; side++) {
        if (edges->published[side] == SFX_NO_BUFFER)
            continue;
        struct patch to =
            edge(tile, side, tile->columns, sfx_buffer(buffers, edges->published[side]));
        int column = side == SFX_XMAX ? tile->columns - to.columns : 0;
        int row = side == SFX_YMAX ? tile->rows - to.rows : 0;
        add_copy(&copies, tile, to,
                 part(tile, own_cells(tile, cells), column, row, to.columns, to.rows));
    }
    return copies;
}

SFX_INLINE void copy_lines(struct sfx_copy copy, int first, int count, int width)
{
    for (ptrdiff_t line = first; line < first + count; line++)
        memcpy(copy.to + line * copy.to_pitch, copy.from + line * copy.from_pitch,
               width * sizeof *copy.to);
}

/* A constant width makes a line a single move rather than a call, so that cache misses overlap. */
void sfx_copy_lines(const struct sfx_copy *copy, int first, int count)
{
    if (copy->width == 1)
        copy_lines(*copy, first, count, 1);
    else if (copy->width == 2)
        copy_lines(*copy, first, count, 2);
    else
        copy_lines(*copy, first, count, copy->width);
}

void sfx_copy_cpu(struct sfx_copies copies)
{
    for (int i = 0; i < copies.count; i++)
        sfx_copy_lines(&copies.items[i], 0, copies.items[i].lines);
}

static void publish_cpu(void *buffers[], void *arguments)
{
    const struct sfx_publish_arguments *a = arguments;
    sfx_copy_cpu(sfx_edge_copies(&a->edges, &a->tile, sfx_buffer(buffers, a->cells), buffers));
}

SFX_CODELET(sfx_publish_codelet, "publish_edges", publish_cpu, sfx_publish_cuda);
