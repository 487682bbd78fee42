/* checkpoint.nc: the solver's state in global order, so that any layout can read it. The format is
 * described in docs/results.md. Both functions are collective, and need the output thread idle. */
#ifndef SFX_RUN_CHECKPOINT_H
#define SFX_RUN_CHECKPOINT_H

#include "graphs/solver.h"

struct sfx_checkpoint {
    const char *path;
    const struct sfx_settings *settings;
    struct sfx_solver *solver;
    /* Its last record is the moment of the checkpoint. */
    struct sfx_history history;
    struct sfx_history profiles; /* may have no records */
    bool last_is_extra;          /* that last record is no part of the time series */
    /* Of a site with probes. Reading puts the sums into the site itself. */
    struct sfx_history probes, probe_sums;
};

/* The old checkpoint is replaced only once the new one has been read back from the disk. */
int sfx_checkpoint_write(const struct sfx_checkpoint *checkpoint);

/* Fills the solver's state and the histories, whose widths must be set. */
int sfx_checkpoint_read(struct sfx_checkpoint *checkpoint);

/* Collective. Covers the state without the averages. */
uint64_t sfx_state_hash(struct sfx_solver *solver);

#endif
