/* Where each of a group's subcells finds the values beyond its faces. */
#ifndef SFX_GRAPHS_MAXWELL_LINKS_H
#define SFX_GRAPHS_MAXWELL_LINKS_H

#include "graphs/maxwell/parts.h"

struct sfx_row_list {
    struct sfx_maxwell_row *items;
    size_t count, capacity;
};

struct sfx_maxwell_links {
    const struct sfx_maxwell *maxwell;
    int tile;
    struct sfx_row_list *imports; /* by border, as in struct sfx_maxwell_tile */
    struct sfx_maxwell_term *terms;
    size_t term_count, term_capacity;
    int ghost_count;
    /* By axis, the block of ghosts that is being filled: each face takes one of its layers. */
    struct sfx_ghost_block {
        const struct sfx_resolution *resolution;
        int first, used;
    } blocks[3];
};

struct sfx_maxwell_links sfx_maxwell_links_begin(const struct sfx_maxwell *maxwell, int tile);
void sfx_maxwell_links_release(struct sfx_maxwell_links *links);

/* Sets the links and contrasts of a macrocell's subcells, and marks those that touch another group.
 */
void sfx_maxwell_link(struct sfx_maxwell_links *links, int macrocell,
                      struct sfx_maxwell_cell *cells, bool *outer);

/* The rows that copy the group's own side of a border into a message. */
struct sfx_row_list sfx_maxwell_export_rows(const struct sfx_maxwell *maxwell, int tile,
                                            int border);

#endif
