/* The passive scalars in the LES's results. Each function follows the LES's own of that name, and
 * does nothing in a case without scalars. */
#ifndef SFX_GRAPHS_LES_SCALARS_RESULTS_H
#define SFX_GRAPHS_LES_SCALARS_RESULTS_H

#include "graphs/les/les.h"

/* Extends the solver's fields, series and totals. */
void sfx_scalars_describe_results(struct sfx_les *les);

/* These take the LES's task, for its weights and its totals. */
void sfx_scalars_submit_average(struct sfx_les *les, const struct sfx_les_task *own);
void sfx_scalars_submit_measure(struct sfx_les *les, const struct sfx_les_task *own);
void sfx_scalars_submit_snapshot(struct sfx_les *les, const struct sfx_les_task *own);

void sfx_scalars_series_row(const struct sfx_les *les, const double *totals, double *row);
/* Reports each scalar's mass. */
void sfx_scalars_conclude(const struct sfx_les *les, const double *row,
                          struct sfx_diagnostics *diagnostics);

#endif
