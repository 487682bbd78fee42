#include "graphs/les/observe.h"

#include <stdlib.h>

#include "base/memory.h"
#include "codelets/les/average.h"
#include "codelets/les/measure.h"
#include "codelets/les/profile.h"
#include "codelets/les/snapshot.h"
#include "graphs/les/scalars_results.h"

struct sfx_les_observer {
    struct sfx_reduction gauge;
};

static const double nothing_summed = -1;

void sfx_les_describe_results(struct sfx_les *les)
{
    les->average = (struct sfx_les_average){.summed_from = nothing_summed};
    les->average.enabled = sfx_flag(les->settings, "output.average.enabled");
    if (les->average.enabled && sfx_has(les->settings, "output.average.from"))
        les->average.from = sfx_number(les->settings, "output.average.from");

    struct sfx_solver *solver = &les->solver;
    sfx_grid_follow(&solver->grid, &les->domain.terrain);
    solver->length = (struct sfx_unit){"m", "m"};
    solver->time = (struct sfx_unit){"s", "s"};
    solver->sums = SFX_LES_TOTAL_SUMS;
    solver->maxima = SFX_LES_TOTAL_MAXIMA;
    solver->profile_sums = SFX_LES_MOMENTS * (solver->grid.cells[2] + 1);
    sfx_les_name_quantities(les);
    sfx_scalars_describe_results(les);
}

struct sfx_array_shape sfx_les_shape_of_doubles(const struct sfx_grid *grid, int fields)
{
    return (struct sfx_array_shape){.columns = grid->cells[0],
                                    .rows = grid->cells[1],
                                    .planes = fields * grid->cells[2],
                                    .cells_per_item = {1, 1},
                                    .item_size = sizeof(double)};
}

double sfx_les_shape_observer(struct sfx_les *les)
{
    struct sfx_solver *solver = &les->solver;
    struct sfx_array *sums = &les->arrays[SFX_LES_SUMS];
    solver->snapshot.shape = sfx_les_shape_of_doubles(&solver->grid, solver->field_count);
    sums->shape =
        sfx_les_shape_of_doubles(&solver->grid, les->average.enabled ? les->physics.fields + 1 : 0);
    /* No stage has more totals to a level than the profiles. */
    size_t scratch_bytes = sizeof(double) * solver->profile_sums * SFX_LES_BLOCKS_PER_LEVEL;
    les->domain.scratch_bytes = SFX_MAX(les->domain.scratch_bytes, scratch_bytes);
    return sfx_array_bytes(&solver->tiling, &sums->shape);
}

void sfx_les_observer_create(struct sfx_les *les)
{
    struct sfx_solver *solver = &les->solver;
    les->observer = sfx_alloc(1, sizeof *les->observer);
    sfx_reduction_create(&les->observer->gauge, solver->tiling.local, SFX_LES_GAUGE_TOTALS, 0);
    sfx_array_create(&solver->snapshot, &solver->tiling);

    if (les->average.enabled)
        solver->arrays[solver->array_count++] =
            (struct sfx_state_array){"sums", &les->arrays[SFX_LES_SUMS], .is_average = true};
    const struct sfx_state_number numbers[] = {
        {"averaged_from", &les->average.summed_from},
        {"average_weight", &les->average.weight},
        {"average_pending", &les->average.pending},
    };
    for (int i = 0; i < SFX_COUNT(numbers); i++)
        solver->numbers[solver->number_count++] = numbers[i];
}

int sfx_les_observer_start(struct sfx_les *les, struct sfx_clock now)
{
    struct sfx_les_average *average = &les->average;
    if (average->enabled && average->summed_from == average->from)
        return SFX_OK;
    average->summed_from = average->enabled ? average->from : nothing_summed;
    average->weight = 0;
    average->pending = 0;
    if (!average->enabled)
        return SFX_OK;
    if (average->from < now.time)
        return sfx_refuse(les->settings, "output.average",
                          "the checkpoint does not hold these averages; let them begin at its "
                          "time, %.17g, or later",
                          now.time);
    sfx_array_submit_zero(&les->arrays[SFX_LES_SUMS]);
    return SFX_OK;
}

void sfx_les_observer_destroy(struct sfx_les *les)
{
    if (les->observer)
        sfx_reduction_destroy(&les->observer->gauge);
    free(les->observer);
    les->observer = NULL;
    sfx_array_destroy(&les->solver.snapshot);
    sfx_grid_release(&les->solver.grid);
}

/* There is no pressure before the first step. */
static enum starpu_data_access_mode pressure_mode(double time)
{
    return time > 0 ? STARPU_R : STARPU_NONE;
}

static enum starpu_data_access_mode eddy_mode(const struct sfx_les *les)
{
    return les->physics.subgrid ? STARPU_R : STARPU_NONE;
}

/* The fields are taken as linear in time over the step, of which the average may cover only the
 * end. The state at that end gets its share with the next step's, in one pass. */
void sfx_les_submit_average(struct sfx_les *les, double time, double dt)
{
    struct sfx_les_average *average = &les->average;
    double covered = fmin(dt, time + dt - average->from);
    if (!average->enabled || covered <= 0)
        return;
    double first_share = covered * covered / (2 * dt);
    const struct sfx_les_task task = {
        .codelet = &sfx_les_average_codelet,
        .nanoseconds = 4,
        .modes = {[SFX_LES_STATE] = STARPU_R,
                  [SFX_LES_PRESSURE] = pressure_mode(time),
                  [SFX_LES_SUMS] = STARPU_RW},
        .weights = {average->pending + first_share},
    };
    sfx_les_submit(les, &task);
    sfx_scalars_submit_average(les, &task);
    average->weight += task.weights[0];
    average->pending = covered - first_share;
}

/* The surface's coefficients are those of the last step, which spares a pass over the cells. */
void sfx_les_submit_measure(struct sfx_solver *solver, struct sfx_reduction *totals)
{
    struct sfx_les *les = (struct sfx_les *)solver;
    bool needs_eddy = les->physics.surfaces[0].heating == SFX_LES_THETA_GRADIENT;
    if (needs_eddy)
        sfx_les_submit_closure(les);
    const struct sfx_les_task task = {
        .codelet = &sfx_les_measure_codelet,
        .nanoseconds = 4,
        .modes = {[SFX_LES_STATE] = STARPU_R,
                  [SFX_LES_FLUX] = STARPU_R,
                  [SFX_LES_EDDY] = needs_eddy ? eddy_mode(les) : STARPU_NONE,
                  [SFX_LES_SURFACE] = STARPU_R,
                  [SFX_LES_SCRATCH] = STARPU_SCRATCH,
                  [SFX_LES_TOTALS] = STARPU_W},
        .totals = totals,
    };
    sfx_les_submit(les, &task);
    sfx_scalars_submit_measure(les, &task);
}

void sfx_les_submit_profiles(struct sfx_solver *solver, struct sfx_reduction *totals)
{
    struct sfx_les *les = (struct sfx_les *)solver;
    sfx_les_submit_closure(les);
    const struct sfx_les_task task = {
        .codelet = &sfx_les_profile_codelet,
        .nanoseconds = 12,
        .modes = {[SFX_LES_STATE] = STARPU_R,
                  [SFX_LES_FLUX] = STARPU_R,
                  [SFX_LES_EDDY] = eddy_mode(les),
                  [SFX_LES_SURFACE] = STARPU_R,
                  [SFX_LES_SCRATCH] = STARPU_SCRATCH,
                  [SFX_LES_TOTALS] = STARPU_W},
        .totals = totals,
    };
    sfx_les_submit(les, &task);
}

/* What the gauge and the snapshot both read. An average over no time is NaN. */
static struct sfx_les_task snapshot_task(struct sfx_les *les, struct sfx_clock now,
                                         struct starpu_codelet *codelet)
{
    double span = sfx_les_averaged_time(les);
    double inverse_span = span > 0 ? 1 / span : NAN;
    return (struct sfx_les_task){
        .codelet = codelet,
        .nanoseconds = 8,
        .modes = {[SFX_LES_STATE] = STARPU_R,
                  [SFX_LES_PRESSURE] = pressure_mode(now.time),
                  [SFX_LES_SUMS] = les->average.enabled ? STARPU_R : STARPU_NONE},
        .totals = &les->observer->gauge,
        .weights = {inverse_span, les->average.pending * inverse_span},
    };
}

void sfx_les_submit_snapshot(struct sfx_solver *solver, struct sfx_clock now)
{
    struct sfx_les *les = (struct sfx_les *)solver;
    struct sfx_les_task gauge = snapshot_task(les, now, &sfx_les_gauge_codelet);
    gauge.modes[SFX_LES_SCRATCH] = STARPU_SCRATCH;
    gauge.modes[SFX_LES_TOTALS] = STARPU_W;
    sfx_les_submit(les, &gauge);
    sfx_reduction_submit(gauge.totals);

    struct sfx_les_task snapshot = snapshot_task(les, now, &sfx_les_snapshot_codelet);
    snapshot.modes[SFX_LES_SNAPSHOT] = STARPU_W;
    snapshot.modes[SFX_LES_TOTALS] = STARPU_R;
    sfx_les_submit(les, &snapshot);
    sfx_scalars_submit_snapshot(les, &snapshot);
}
