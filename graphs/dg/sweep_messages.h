/* The messages between the visits of a sweep, and how many solves each holds. */
#ifndef SFX_GRAPHS_DG_SWEEP_MESSAGES_H
#define SFX_GRAPHS_DG_SWEEP_MESSAGES_H

#include "graphs/dg/sweep.h"

/* Collective. Needs the rounds and the tiles; `cells` counts this rank's. */
int sfx_sweep_plan_messages(struct sfx_sweep *sweep, double cells);

#endif
