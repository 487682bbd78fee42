/* From the totals that the LES reduces to the figures and pictures that it presents. */
#ifndef SFX_GRAPHS_LES_RESULTS_H
#define SFX_GRAPHS_LES_RESULTS_H

#include "graphs/solver.h"

void sfx_les_series_row(const struct sfx_solver *solver, const struct sfx_history *history,
                        int index, double *row);
void sfx_les_profile_row(const struct sfx_solver *solver, const double *totals, int level,
                         double *row);
int sfx_les_views(const struct sfx_solver *solver, struct sfx_clock now, struct sfx_view *views);
void sfx_les_conclude(const struct sfx_solver *solver, const struct sfx_history *history,
                      struct sfx_diagnostics *diagnostics);

#endif
