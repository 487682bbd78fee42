/* The multigrid codelet. A task is a list of steps, so that whatever lies between two exchanges of
 * ghosts is one task: on a lone tile, the whole cycle. All fields are floats. */
#ifndef SFX_CODELETS_MULTIGRID_STEPS_H
#define SFX_CODELETS_MULTIGRID_STEPS_H

#include "codelets/les/ghosts.h"

/* A is the Poisson operator, and L its part within a column. */
enum sfx_mg_kind {
    SFX_MG_SMOOTH,   /* to = from + weight L^-1 (rhs - A from); without `from`, from zero */
    SFX_MG_RESIDUAL, /* to = rhs - A from; if `nested`, its mean over each cell of `other` */
    SFX_MG_RESTRICT, /* to, on `other`, = the mean of from over each cell */
    SFX_MG_PROLONG,  /* to += from, interpolated from `other`; if `nested`, in the ghosts too */
    SFX_MG_GATHER,   /* copies from into its place in to, on `other` */
    SFX_MG_SCATTER,  /* sets to, with its ghosts, from its place in from, on `other` */
    SFX_MG_FILL,     /* the ghosts of to, from the task's edges */
    SFX_MG_PUBLISH   /* the edges of from */
};

struct sfx_mg_place {
    int buffer;
    size_t offset; /* bytes */
};

struct sfx_mg_step {
    enum sfx_mg_kind kind;
    bool nested; /* each cell of `other` is one or two whole cells of this tile along each axis */
    bool wraps;  /* on a whole grid: smoothing or prolongation also sets the ghosts of `to` */
    float weight;
    struct sfx_les_mesh mesh;
    struct sfx_les_mesh other; /* the next coarser; to gather or scatter, a larger tile */
    struct sfx_mg_place ground, rhs, from, to;
};

struct sfx_mg_arguments {
    int levels, scratch; /* buffers */
    struct sfx_edges edges;
    int count;
    struct sfx_mg_step steps[];
};

enum {
    SFX_MG_CHUNK = 256 /* the columns that a core takes at a time */
};

/* What the codelet needs for itself, at the start of the scratch. */
static inline size_t sfx_mg_work_bytes(int levels)
{
    return (size_t)levels * SFX_MG_CHUNK * sizeof(float);
}

static inline void *sfx_mg_items(struct sfx_mg_place place, void *buffers[])
{
    return place.buffer < 0 ? NULL : (char *)sfx_buffer(buffers, place.buffer) + place.offset;
}

/* The work of a step that gathers, scatters or publishes. */
SFX_C_LINKAGE struct sfx_copies sfx_mg_copies(const struct sfx_mg_arguments *a,
                                              const struct sfx_mg_step *step, void *buffers[]);

extern struct starpu_codelet sfx_mg_codelet;
SFX_SIMD_DECLARE(sfx_stage, sfx_mg_steps);
SFX_C_LINKAGE sfx_stage sfx_mg_steps_cuda;

#endif
