/* Everything that is decided before a run starts. `starflux check` stops here. */
#ifndef SFX_RUN_PLAN_H
#define SFX_RUN_PLAN_H

#include "graphs/solver.h"
#include "src/output/output.h"
#include "src/run/options.h"

struct sfx_plan {
    struct sfx_settings *settings;
    struct sfx_solver *solver;
    struct sfx_clock end;
    struct sfx_output_options output;
    bool live;
    struct sfx_layout layout;
    double bytes; /* of the data, over all ranks */
};

/* Collective. The plan starts out zeroed, and is to be released also after a failure. */
int sfx_plan_make(const struct sfx_options *options, struct sfx_plan *plan);
void sfx_plan_release(struct sfx_plan *plan);

/* Collective. Builds the geometry and, unless a checkpoint will supply it, the initial state. */
int sfx_plan_allocate(struct sfx_plan *plan, bool initial_state);

void sfx_plan_print(const struct sfx_plan *plan);

#endif
