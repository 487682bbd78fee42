/* Whether the open sites of a periodic lattice hold a path that winds around it. */
#ifndef SFX_MESHES_PERCOLATION_H
#define SFX_MESHES_PERCOLATION_H

#include <stdbool.h>
#include <stdint.h>

struct sfx_torus {
    int width, height;
    /* Six neighbours, with odd rows half a link to the right and an even height; else four. */
    bool triangular;
    /* Sets bit x % 32 of solid[x / 32] for each blocked site of row y, and clears the others. */
    void (*read_row)(const void *context, int y, uint32_t *solid);
    const void *context;
};

/* winds[0]: some closed path has a net displacement along x; winds[1]: along y. */
void sfx_percolation(const struct sfx_torus *torus, bool winds[2]);

#endif
