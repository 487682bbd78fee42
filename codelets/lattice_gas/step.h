/* Many steps of one tile in one task. A step streams, collides and drives.
 *
 * The ghost layer is as deep as a round has steps: each step spoils one more site of it from the
 * outside. A round is cut into passes, and a pass takes its steps in one sweep over memory. */
#ifndef SFX_CODELETS_LATTICE_GAS_STEP_H
#define SFX_CODELETS_LATTICE_GAS_STEP_H

#include "codelets/lattice_gas/count.h"
#include "codelets/lattice_gas/drive.h"

enum {
    SFX_LG_LONGEST_PASS = 8, /* the others are the smaller powers of two */
    SFX_LG_MOST_LANES = 16,
    /* A core's scratch has tables and then rings, and is read a little beyond. */
    SFX_LG_TABLE_LINES = 5,
    SFX_LG_SCRATCH_LINES = SFX_LG_TABLE_LINES + SFX_LG_CHANNELS * (SFX_LG_LONGEST_PASS + 1)
};

/* The state is sampled after each step beyond `from` that is a multiple of `every`. */
struct sfx_lg_averaging {
    int64_t from;
    int every; /* 0 for never */
};

struct sfx_lg_step_arguments {
    struct sfx_lg_sites sites;
    struct sfx_lg_cells sums;
    struct sfx_lg_averaging averaging;
    uint64_t key;
    int64_t first_step;
    int steps; /* more than one round's only if the tile is its own neighbour */
    struct sfx_edges edges;
    struct {
        int state, solid, scratch;
        int drive, supplied; /* none on a periodic lattice without a force */
        int sums;
    } buffers;
};

/* What a pass works on. */
struct sfx_lg_work {
    struct sfx_lg_sites sites;
    uint32_t *scratch;
    const struct sfx_lg_drive *drive;
    double *supplied; /* momentum along x and y, since the start */
};

struct sfx_lg_pass {
    int done, steps; /* steps of the task before this pass, and in it */
    int margin;      /* ghost rows that later passes of the round need */
    bool starts_round, ends_in_sample, is_last;
    uint64_t keys[SFX_LG_LONGEST_PASS];
};

SFX_C_LINKAGE int64_t sfx_lg_samples(struct sfx_lg_averaging averaging, int64_t step);

/* Turns a zeroed pass into the first, and each pass into the next; false after the last. */
SFX_C_LINKAGE bool sfx_lg_next_pass(const struct sfx_lg_step_arguments *arguments, int longest,
                                    struct sfx_lg_pass *pass);

/* Looks up the buffers, those of the sums too. */
SFX_C_LINKAGE struct sfx_lg_work sfx_lg_work_of(struct sfx_lg_step_arguments *arguments,
                                                void *buffers[]);

/* A tile without ghost columns spans the torus, and a core folds it into bands; see bands.h. */
static inline bool sfx_lg_is_folded(const struct sfx_tile *tile)
{
    return tile->ghost_x == 0;
}

size_t sfx_lg_scratch_bytes(const struct sfx_tile *tile, bool for_gpu);

typedef void sfx_lg_pass_function(const struct sfx_lg_work *work, const struct sfx_lg_pass *pass);
SFX_SIMD_DECLARE(sfx_lg_pass_function, sfx_lg_pass);

extern struct starpu_codelet sfx_lg_step_codelet;
SFX_C_LINKAGE void sfx_lg_step_cuda(void *buffers[], void *arguments);

#endif
