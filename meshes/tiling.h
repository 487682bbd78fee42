/* A grid cut into rectangular tiles, or a macrocell mesh into groups, and the tiles dealt out to
 * ranks by arithmetic on their numbers. */
#ifndef SFX_MESHES_TILING_H
#define SFX_MESHES_TILING_H

#include <stdbool.h>

struct sfx_tiling_axis {
    int cells;
    int unit;        /* cuts fall on multiples of this */
    int least;       /* no tile is narrower, unless the grid is */
    int most;        /* the width beyond which a tile slows down; 0 for none */
    double cut_cost; /* the extra work that a cut brings, in cells of width */
    bool periodic;
    int tiles; /* set by sfx_tiling_cut */
};

struct sfx_groups;

struct sfx_tiling {
    struct sfx_tiling_axis axis[2]; /* of a grid */
    int count; /* tile i lies in column i % axis[0].tiles and row i / axis[0].tiles */
    int ranks;
    int first, local;                /* this rank owns `local` tiles from `first` on */
    const struct sfx_groups *groups; /* NULL for a grid */
};

/* Cuts into `count` tiles of the cheapest shape, or the nearest smaller number that fits. */
void sfx_tiling_cut(struct sfx_tiling *tiling, int count, int rank, int ranks);
/* Tile i is group i. The groups must outlive the tiling. */
void sfx_tiling_of_groups(struct sfx_tiling *tiling, const struct sfx_groups *groups, int rank,
                          int ranks);

/* The first cell of the tile at `index` along an axis; the cell count for index == tiles. */
int sfx_tiling_start(const struct sfx_tiling_axis *axis, int index);
int sfx_tiling_owner(const struct sfx_tiling *tiling, int tile);
/* The tile dx columns and dy rows away, or -1 beyond an edge that is not periodic. */
int sfx_tiling_neighbour(const struct sfx_tiling *tiling, int tile, int dx, int dy);

/* Local tiles are numbered from 0. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): `tile` is declared here
#define FOR_EACH_TILE(tile, tiling) for (int tile = 0; (tile) < (tiling)->local; (tile)++)

#endif
