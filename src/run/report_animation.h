/* The report's animation: the solver's first view, from the records of fields.nc. */
#ifndef SFX_RUN_REPORT_ANIMATION_H
#define SFX_RUN_REPORT_ANIMATION_H

#include "graphs/solver.h"

/* Collective, and overwrites the snapshot. On rank 0 it sets `*html`, which the caller frees,
 * unless there are too few records. */
int sfx_report_animation(struct sfx_solver *solver, const char *folder, char **html);

#endif
