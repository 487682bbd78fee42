/* The V-cycle, as a list of operations on the grids' fields. */
#ifndef SFX_GRAPHS_LES_MULTIGRID_CYCLE_H
#define SFX_GRAPHS_LES_MULTIGRID_CYCLE_H

#include "codelets/multigrid/steps.h"
#include "graphs/les/multigrid_grids.h"

enum {
    SFX_MG_MOST_OPERATIONS = 16 * SFX_MG_MOST_GRIDS
};

struct sfx_mg_operation {
    enum sfx_mg_kind kind;
    int grid; /* the finer, of a transfer */
    struct sfx_mg_operand {
        int grid;
        enum sfx_mg_field field;
    } from, to;
    float weight;
    bool refreshes; /* the ghosts of `to` are needed next */
};

struct sfx_mg_cycle {
    int count;
    int whole_begin, whole_end; /* the operations on whole grids */
    struct sfx_mg_operation operations[SFX_MG_MOST_OPERATIONS];
};

void sfx_mg_cycle_plan(struct sfx_mg_cycle *cycle, const struct sfx_mg_grids *grids);

#endif
