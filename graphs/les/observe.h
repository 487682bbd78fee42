/* All that looks at the LES without changing it: series, profiles, time averages and snapshots. */
#ifndef SFX_GRAPHS_LES_OBSERVE_H
#define SFX_GRAPHS_LES_OBSERVE_H

#include "graphs/les/les.h"
#include "graphs/les/results.h"

/* At the end of configure: the grid, the quantities, their units, and the keys of the averages. */
void sfx_les_describe_results(struct sfx_les *les);
/* As struct sfx_doubles expects it. */
struct sfx_array_shape sfx_les_shape_of_doubles(const struct sfx_grid *grid, int fields);
/* At the end of decompose: shapes the sums and the snapshot, and asks for scratch. Returns the
 * bytes of the sums. */
double sfx_les_shape_observer(struct sfx_les *les);
/* Once the arrays exist. Adds the averages to what a checkpoint holds. */
void sfx_les_observer_create(struct sfx_les *les);
/* Averages go on from a checkpoint if they begin at the same time, and else may only begin later.
 */
int sfx_les_observer_start(struct sfx_les *les, struct sfx_clock now);
/* Before each step, which leads from `time` to `time + dt`. */
void sfx_les_submit_average(struct sfx_les *les, double time, double dt);
/* Accepts an observer that was never created. Releases the solver's grid too. */
void sfx_les_observer_destroy(struct sfx_les *les);

void sfx_les_submit_measure(struct sfx_solver *solver, struct sfx_reduction *totals);
void sfx_les_submit_profiles(struct sfx_solver *solver, struct sfx_reduction *totals);
void sfx_les_submit_snapshot(struct sfx_solver *solver, struct sfx_clock now);

/* The observer's members of struct sfx_solver_type. */
#define SFX_LES_OBSERVER_HOOKS                                                                     \
    .submit_measure = sfx_les_submit_measure, .submit_profiles = sfx_les_submit_profiles,          \
    .submit_snapshot = sfx_les_submit_snapshot, .series_row = sfx_les_series_row,                  \
    .profile_row = sfx_les_profile_row, .views = sfx_les_views, .conclude = sfx_les_conclude

#endif
