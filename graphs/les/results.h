/* From the totals that the LES reduces to the figures and pictures that it presents. */
#ifndef SFX_GRAPHS_LES_RESULTS_H
#define SFX_GRAPHS_LES_RESULTS_H

#include "graphs/les/les.h"

/* The span of the time averages so far. */
static inline double sfx_les_averaged_time(const struct sfx_les *les)
{
    return les->average.weight + les->average.pending;
}

/* Sets the solver's fields, series and profiles. */
void sfx_les_name_quantities(struct sfx_les *les);

void sfx_les_series_row(const struct sfx_solver *solver, const struct sfx_history *history,
                        int index, double *row);
void sfx_les_profile_row(const struct sfx_solver *solver, const double *totals, int level,
                         double *row);
int sfx_les_views(const struct sfx_solver *solver, struct sfx_clock now, struct sfx_view *views);
void sfx_les_conclude(const struct sfx_solver *solver, const struct sfx_history *history,
                      struct sfx_diagnostics *diagnostics);

#endif
