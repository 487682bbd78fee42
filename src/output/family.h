/* What the driver does differently for the two families of meshes: grids (in grid/), and the nodes
 * of macrocell meshes (in nodes/). */
#ifndef SFX_OUTPUT_FAMILY_H
#define SFX_OUTPUT_FAMILY_H

#include "base/error.h"
#include "src/output/piece.h"
#include "src/output/slab.h"
#include "src/output/slice.h"
#include "src/output/writers.h"

/* A cell or a node, and what one field of the snapshot holds there. */
struct sfx_sample {
    struct sfx_point point;
    double volume, value;
};

/* One thread's way through its part of the rank's samples. The parts follow each other. */
struct sfx_walk {
    const struct sfx_solver *solver;
    int part, parts;
    void **cells; /* the snapshot's, per local tile; NULL if only the points are wanted */
    int field;
    int (*visit)(void *context, struct sfx_sample *sample);
    void *context;
};

/* Whether the walk's part holds an item, of `count` on the rank. */
static inline bool sfx_walk_takes(const struct sfx_walk *walk, int64_t item, int64_t count)
{
    return item * walk->parts / count == walk->part;
}

struct sfx_family {
    /* NetCDF. These are collective. */
    void (*define_coordinates)(const struct sfx_solver *solver, struct sfx_nc *file);
    void (*write_coordinates)(const struct sfx_solver *solver, struct sfx_nc *file);
    /* Names the dimensions of a field that follow time, and returns their count. */
    int (*name_dimensions)(const struct sfx_solver *solver, const char *names[3]);
    const char *coordinates; /* CF's attribute of that name, or NULL */
    /* Returns this rank's share of the checksum of what it read. */
    uint64_t (*transfer)(struct sfx_nc *file, const struct sfx_nc_slab *slab, struct sfx_nc_box box,
                         bool writing);

    /* ParaView. */
    const char *(*piece_suffix)(const struct sfx_solver *solver);
    /* Collective. */
    void (*fill_piece)(struct sfx_piece *piece, const struct sfx_target *target,
                       const struct sfx_frame *frame);

    /* Pictures. These are collective. */
    struct sfx_slice *(*open_slice)(const struct sfx_target *target, struct sfx_cut cut);
    /* A value for each cell of the plane, valid on rank 0. The caller frees them. */
    double *(*gather_slice)(const struct sfx_slice *slice, const struct sfx_frame *frame,
                            int field);
    void (*close_slice)(struct sfx_slice *slice);

    /* Stops at the first visit that fails. */
    int (*walk)(const struct sfx_walk *walk);
};

const struct sfx_family *sfx_family_of(const struct sfx_tiling *tiling);

#endif
