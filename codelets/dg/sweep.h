/* The codelet that runs sweep programs: some solves in a row, for some velocities at once. */
#ifndef SFX_CODELETS_DG_SWEEP_H
#define SFX_CODELETS_DG_SWEEP_H

#include "codelets/codelet.h"
#include "codelets/dg/program.h"
#include "codelets/isa.h"

enum {
    SFX_MOST_STAGES = 3,
    SFX_MOST_SOLVES_PER_TASK = 12,
    SFX_MOST_LANES = 27,
    SFX_MOST_PORTS = 128
};

/* Part of a buffer that changes from solve to solve: it starts at first + solve * stride. */
struct sfx_sweep_slices {
    int buffer;
    size_t first, stride;
};

/* Other groups' values that enter the work array before a solve, or leave it afterwards: `count`
 * for each component in turn. Without a buffer, zeros enter. */
struct sfx_sweep_port {
    struct sfx_sweep_slices slices;
    int place, count;
    int lane;
    bool leaves;
};

/* One velocity. Its components are planes of the same arrays. */
struct sfx_sweep_lane {
    struct {
        int program, blocks, f, k, work;
    } buffers;
    struct sfx_sweep_slices source, inflow, outflow;
    struct sfx_sweep_layout layout;
    int first_level, level_count;
    int first_plane, components, pitch, work_pitch, rim_pitch;
    int widest, usual_nodes; /* in the widest level, and in each of its cells */
    int work_arrays;         /* that follow each other; a GPU runs as many solves at once */
    double tau;
};

struct sfx_sweep_arguments {
    int dimension;
    int first_solve, solves, stages; /* solve i is stage (first_solve + i) % stages */
    struct sfx_sweep_update updates[SFX_MOST_STAGES];
    int lane_count, port_count;
    struct sfx_sweep_lane lanes[SFX_MOST_LANES];
    struct sfx_sweep_port ports[SFX_MOST_PORTS];
};

/* One of a task's solves, and the work array that it uses. */
struct sfx_sweep_turn {
    int solve, work_array;
};

static inline double *sfx_sweep_work(void *buffers[], const struct sfx_sweep_lane *lane, int array)
{
    return (double *)sfx_buffer(buffers, lane->buffers.work) +
           (size_t)array * lane->components * lane->work_pitch;
}

static inline double *sfx_sweep_slice(void *buffers[], struct sfx_sweep_slices slices, int solve)
{
    double *values = (double *)sfx_buffer(buffers, slices.buffer);
    return values ? values + slices.first + solve * slices.stride : NULL;
}

/* That of the lane's first component. */
static inline struct sfx_sweep_pass sfx_sweep_pass_of(const struct sfx_sweep_arguments *a,
                                                      const struct sfx_sweep_lane *lane,
                                                      void *buffers[], struct sfx_sweep_turn turn)
{
    const char *program = (const char *)sfx_buffer(buffers, lane->buffers.program);
    struct sfx_sweep_pass pass = {
        (const struct sfx_sweep_level *)(program + lane->layout.levels) + lane->first_level,
        (const struct sfx_sweep_cell *)(program + lane->layout.cells),
        (const struct sfx_sweep_row *)(program + lane->layout.rows),
        (const struct sfx_sweep_term *)program,
        (const double *)sfx_buffer(buffers, lane->buffers.blocks),
        sfx_sweep_slice(buffers, lane->source, turn.solve),
        sfx_sweep_slice(buffers, lane->inflow, turn.solve),
        (double *)sfx_buffer(buffers, lane->buffers.f) + (size_t)lane->first_plane * lane->pitch,
        (double *)sfx_buffer(buffers, lane->buffers.k),
        sfx_sweep_work(buffers, lane, turn.work_array),
        sfx_sweep_slice(buffers, lane->outflow, turn.solve),
        lane->tau,
        a->updates[(a->first_solve + turn.solve) % a->stages],
        lane->level_count,
        a->dimension,
    };
    return pass;
}

SFX_INLINE void sfx_sweep_select(struct sfx_sweep_pass *pass, int component, int pitch,
                                 int work_pitch, int rim_pitch)
{
    size_t offset = (size_t)component * pitch, along_rim = (size_t)component * rim_pitch;
    pass->f += offset;
    pass->k = pass->k ? pass->k + offset : NULL;
    pass->source = pass->source ? pass->source + offset : NULL;
    pass->inflow = pass->inflow ? pass->inflow + along_rim : NULL;
    pass->outflow = pass->outflow ? pass->outflow + along_rim : NULL;
    pass->work += (size_t)component * work_pitch;
}

/* Calls `copy` for all that enters, or all that leaves; `from` is NULL for zeros. */
static inline void
sfx_sweep_move(const struct sfx_sweep_arguments *a, void *buffers[], struct sfx_sweep_turn turn,
               bool leaving, void (*copy)(void *context, double *to, const double *from, int count),
               void *context)
{
    for (const struct sfx_sweep_port *port = a->ports; port < a->ports + a->port_count; port++) {
        const struct sfx_sweep_lane *lane = &a->lanes[port->lane];
        double *outer = sfx_sweep_slice(buffers, port->slices, turn.solve);
        double *inner = sfx_sweep_work(buffers, lane, turn.work_array) + port->place;
        for (int c = 0; c < lane->components && port->leaves == leaving; c++) {
            copy(context, leaving ? outer : inner, leaving ? inner : outer, port->count);
            outer = outer ? outer + port->count : NULL;
            inner += lane->work_pitch;
        }
    }
}

typedef void sfx_sweep_function(const struct sfx_sweep_pass *pass);
SFX_SIMD_DECLARE(sfx_sweep_function, sfx_sweep_levels);

extern struct starpu_codelet sfx_sweep_codelet;
SFX_C_LINKAGE void sfx_sweep_cuda(void *buffers[], void *arguments);

#endif
