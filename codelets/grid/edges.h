/* Ghost cells. A tile publishes its four edges in small buffers and fills its ghosts from those of
 * its neighbours. Any codelet can do either as part of its work. */
#ifndef SFX_CODELETS_GRID_EDGES_H
#define SFX_CODELETS_GRID_EDGES_H

#include "codelets/codelet.h"
#include "codelets/grid/tile.h"

enum sfx_side {
    SFX_XMIN,
    SFX_XMAX,
    SFX_YMIN,
    SFX_YMAX,
    SFX_SIDES
};

/* In place of a buffer index: the tile is its own periodic neighbour. */
enum {
    SFX_OWN_CELLS = -2
};

struct sfx_edge_source {
    int buffer;
    enum sfx_side side; /* which of the neighbour's edges the buffer holds */
    int columns;        /* the neighbour's */
};

struct sfx_edges {
    struct sfx_edge_source ghosts[3][3]; /* [dy + 1][dx + 1] */
    int published[SFX_SIDES];            /* buffer indices */
};

/* A rectangle of 32-bit words to copy. */
struct sfx_copy {
    uint32_t *to;
    const uint32_t *from;
    int to_pitch, from_pitch;
    int width, lines;
};

struct sfx_copies {
    int count;
    struct sfx_copy items[8];
};

SFX_C_LINKAGE size_t sfx_edge_bytes(const struct sfx_tile *tile, enum sfx_side side);

SFX_C_LINKAGE struct sfx_copies sfx_ghost_copies(const struct sfx_edges *edges,
                                                 const struct sfx_tile *tile, void *cells,
                                                 void *buffers[]);
SFX_C_LINKAGE struct sfx_copies sfx_edge_copies(const struct sfx_edges *edges,
                                                const struct sfx_tile *tile, void *cells,
                                                void *buffers[]);

/* `count` lines from `first` on, on a core. */
SFX_C_LINKAGE void sfx_copy_lines(const struct sfx_copy *copy, int first, int count);
SFX_C_LINKAGE void sfx_copy_cpu(struct sfx_copies copies);
SFX_C_LINKAGE void sfx_copy_cuda(struct sfx_copies copies);

/* The codelet that only publishes. */
struct sfx_publish_arguments {
    struct sfx_tile tile;
    struct sfx_edges edges;
    int cells;
};

extern struct starpu_codelet sfx_publish_codelet;
SFX_C_LINKAGE void sfx_publish_cuda(void *buffers[], void *arguments);

#endif
