/* A group holds whole macrocells, so a mesh of a few large ones would leave most workers idle. Its
 * macrocells are therefore cut into blocks of subcells, which take their place. The nodes keep
 * their positions and their global order, so no file shows the blocks. */
#ifndef SFX_MESHES_BLOCKS_H
#define SFX_MESHES_BLOCKS_H

#include "meshes/space.h"

/* Leaves a space as it is if it has enough macrocells, or only small ones. What is known of its
 * macrocells by number holds afterwards only for sfx_given_space. */
void sfx_space_cut_blocks(struct sfx_space *space);

/* The block at a place in a given macrocell. */
static inline int sfx_block_at(const struct sfx_space *space, int macrocell, const int place[3])
{
    const int *blocks = space->blocks;
    return ((macrocell * blocks[2] + place[2]) * blocks[1] + place[1]) * blocks[0] + place[0];
}

/* The block that holds a point of a given macrocell; `reference` becomes its place in that. */
int sfx_block_holding(const struct sfx_space *space, int macrocell, double reference[3]);

#endif
