/* Turns a group's list of solves into a program: independent solves side by side in levels, and a
 * slot for each solution for as long as anything still reads it. */
#ifndef SFX_GRAPHS_DG_SCHEDULE_H
#define SFX_GRAPHS_DG_SCHEDULE_H

#include "graphs/dg/rounds.h"

/* Of the work array, in doubles: zeros, the imports, the exports, the slots, and a line for a
 * GPU's barrier. The imports and exports count from the boundary's values, which take no room. */
struct sfx_work_layout {
    int imports, exports, size;
};

struct sfx_schedule {
    struct sfx_sweep_level *levels;
    struct sfx_sweep_cell *cells;
    struct sfx_sweep_row *rows;
    struct sfx_sweep_term *terms;
    size_t level_count, cell_count, row_count, term_count;
    size_t level_capacity, row_capacity, term_capacity;
    struct sfx_work_layout work;
    int widest, usual_nodes; /* in the widest level, and in each of its cells */
};

struct sfx_level_range {
    int first, count;
};

/* Sets the ranges of the tile's visits; `ranges` has one for each visit of the rank. A GPU gets
 * whole wavefronts. A core gets a few cells at a time, which follow the memory. */
void sfx_schedule_make(struct sfx_schedule *schedule, const struct sfx_system *system,
                       const struct sfx_implicit *problem, const struct sfx_rounds *rounds,
                       struct sfx_level_range *ranges);
void sfx_schedule_release(struct sfx_schedule *schedule);

/* The layout of the lists in one buffer, and its size. */
size_t sfx_schedule_layout(const struct sfx_schedule *schedule, struct sfx_sweep_layout *layout);
void sfx_schedule_store(const struct sfx_schedule *schedule, char *buffer);

#endif
