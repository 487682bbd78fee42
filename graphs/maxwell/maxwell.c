/* The task graph of the Maxwell solver. */
#include "graphs/maxwell/maxwell.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "graphs/maxwell/parts.h"
#include "graphs/runtime/ranks.h"

/* Carpenter and Kennedy's scheme of order 4, in five stages: k = keep k + step rate, and then
 * fields += gain k. */
static const struct {
    double keep, gain, moment;
} stages[] = {
    {0, 1432997174477.0 / 9575080441755, 0},
    {-567301805773.0 / 1357537059087, 5161836677717.0 / 13612068292357,
     1432997174477.0 / 9575080441755},
    {-2404267990393.0 / 2016746695238, 1720146321549.0 / 2090206949498,
     2526269341429.0 / 6820363962896},
    {-3550918686646.0 / 2091501179385, 3134564353537.0 / 4481467310338,
     2006345519317.0 / 3224310063776},
    {-1275806237668.0 / 842570457699, 2277821191437.0 / 14882151754819,
     2802321613138.0 / 2924317926251},
};

/* The k of the stage before is the change that it made, over its gain. So k is never stored, which
 * saves a third of the memory and of its traffic. */
static struct sfx_maxwell_stage stage_of(const struct sfx_maxwell *maxwell, int i, double step)
{
    return (struct sfx_maxwell_stage){
        .keep = i > 0 ? stages[i].gain * stages[i].keep / stages[i - 1].gain : 0,
        .step = stages[i].gain * step,
        .layer_shift = maxwell->layers.shift};
}

/* What the tasks of one stage share. */
struct moment {
    struct sfx_maxwell_stage stage;
    struct sfx_maxwell_incident incident;
    starpu_data_handle_t pulse;
};

static int use(struct sfx_buffers *buffers, const struct sfx_array *array, int tile,
               enum starpu_data_access_mode mode)
{
    return sfx_use(buffers, array->handles ? array->handles[tile] : NULL, mode);
}

static void begin_task(const struct sfx_maxwell *maxwell, const struct moment *moment, int tile,
                       struct sfx_maxwell_arguments *a, struct sfx_buffers *buffers)
{
    const struct sfx_maxwell_tile *own = &maxwell->tiles[tile];
    a->stage = moment->stage;
    a->incident = moment->incident;
    a->layout = own->layout;
    a->dimension = maxwell->domain.space.mesh.dimension;
    a->stage.pitch = maxwell->fields.tiles[tile].pitch;
    a->stage.ghost_pitch = own->ghost_pitch;
    a->stage.layer_pitch = maxwell->layers.present ? maxwell->layers.memory.tiles[tile].pitch : 0;
    a->batch_count = a->gathers_before = a->gather_count = buffers->count = 0;
    a->buffers.plan = sfx_use(buffers, own->plan, STARPU_R);
    a->buffers.fields = use(buffers, &maxwell->fields, tile, STARPU_R);
    a->buffers.next = use(buffers, &maxwell->next, tile, STARPU_RW);
    a->buffers.ghosts = sfx_use(buffers, own->ghosts, STARPU_RW);
    a->buffers.current = use(buffers, &maxwell->current, tile, STARPU_R);
    a->buffers.layer = use(buffers, &maxwell->layers.memory, tile, STARPU_R);
    a->buffers.next_layer = use(buffers, &maxwell->layers.next, tile, STARPU_RW);
    a->buffers.pulse = sfx_use(buffers, moment->pulse, STARPU_R);
}

static void end_task(const struct sfx_maxwell_arguments *a, const struct sfx_buffers *buffers)
{
    double seconds = 0;
    for (int i = 0; i < a->batch_count; i++)
        seconds +=
            (a->batches[i].curved ? 14e-9 : 9e-9) * a->batches[i].count * a->batches[i].nodes;
    sfx_submit(&sfx_maxwell_stage_codelet, buffers, a,
               (const char *)(a->gathers + a->gather_count) - (const char *)a, seconds);
}

static void submit_cells(const struct sfx_maxwell *maxwell, const struct moment *moment, int tile,
                         int which)
{
    const struct sfx_maxwell_tile *own = &maxwell->tiles[tile];
    struct sfx_row_range local = own->borders[0].imports;
    struct sfx_maxwell_arguments a;
    struct sfx_buffers buffers;
    begin_task(maxwell, moment, tile, &a, &buffers);
    a.batch_count = own->batch_counts[which];
    memcpy(a.batches, own->batches[which], sizeof a.batches);
    if (which == SFX_OUTER_CELLS)
        sfx_maxwell_add_imports(maxwell, tile, &a, &buffers);
    else if (local.count > 0)
        a.gathers[a.gather_count++] = (struct sfx_maxwell_gather){
            local.first,      local.count,      a.stage.pitch,     own->ghost_pitch,
            a.buffers.fields, a.buffers.ghosts, SFX_MAXWELL_MARGIN};
    a.gathers_before = a.gather_count;
    if (which == SFX_OUTER_CELLS)
        sfx_maxwell_add_exports(maxwell, tile, a.buffers.next, &a, &buffers);
    if (a.batch_count + a.gather_count > 0)
        end_task(&a, &buffers);
}

/* A group's inner cells go on while the values for its outer ones are on their way. */
static void submit_stage(struct sfx_maxwell *maxwell, const struct moment *moment)
{
    FOR_EACH_TILE (tile, &maxwell->solver.tiling) {
        submit_cells(maxwell, moment, tile, SFX_INNER_CELLS);
        submit_cells(maxwell, moment, tile, SFX_OUTER_CELLS);
    }
    sfx_maxwell_exchange(maxwell);
    sfx_array_swap(&maxwell->fields, &maxwell->next);
    sfx_array_swap(&maxwell->layers.memory, &maxwell->layers.next);
}

static int submit_stride(struct sfx_maxwell *maxwell, const struct sfx_stride *stride,
                         struct moment *moment, struct sfx_evaluator *current)
{
    for (int step = 0; step < stride->steps; step++) {
        moment->incident.time = sfx_stride_time(&maxwell->stepper, stride, step, 0);
        if (maxwell->spectra.count > 0)
            sfx_maxwell_submit_transforms(maxwell, stride->length, &moment->incident);
        for (int i = 0; i < SFX_COUNT(stages); i++) {
            moment->stage = stage_of(maxwell, i, stride->length);
            moment->incident.time =
                sfx_stride_time(&maxwell->stepper, stride, step, stages[i].moment);
            if (current)
                SFX_TRY(sfx_evaluate(current, &(struct sfx_point){.t = moment->incident.time},
                                     &moment->stage.current_strength));
            submit_stage(maxwell, moment);
        }
    }
    return SFX_OK;
}

/* A new handle, so that the steps in flight need not be waited for; NULL for no samples. */
static starpu_data_handle_t share_samples(struct sfx_maxwell_samples samples)
{
    if (samples.count == 0)
        return NULL;
    return sfx_handle_holding(samples.values, samples.count * sizeof *samples.values);
}

/* Every rank evaluates the same pulses, so all fail alike. */
static int submit_steps(struct sfx_solver *solver, struct sfx_clock *now, struct sfx_clock limit)
{
    const double most_tasks = 400, longest_round = 0.25;
    struct sfx_maxwell *maxwell = (struct sfx_maxwell *)solver;
    double tasks = 2.0 * SFX_COUNT(stages) * ceil((double)solver->tiling.count / sfx_rank_count());
    double steps = fmin(most_tasks / tasks,
                        longest_round * maxwell->domain.workers / (1e-8 * solver->unknowns));
    struct sfx_stride stride =
        sfx_stepper_plan(&maxwell->stepper, *now, limit, (int)fmax(steps, 1));
    struct moment moment;
    struct sfx_maxwell_samples samples;
    struct sfx_evaluator *current =
        maxwell->current_pulse ? sfx_evaluator_create(maxwell->current_pulse) : NULL;
    int status = sfx_maxwell_sample_pulse(maxwell, stride.from.time, stride.to.time,
                                          &moment.incident, &samples);
    moment.pulse = share_samples(samples);
    if (status == SFX_OK)
        status = submit_stride(maxwell, &stride, &moment, current);
    free(samples.values);
    sfx_handle_destroy(moment.pulse);
    sfx_evaluator_destroy(current);
    SFX_TRY(status);
    sfx_stepper_advance(&maxwell->stepper, &stride, now);
    return SFX_OK;
}

static int verify(struct sfx_solver *solver, struct sfx_clock now)
{
    return sfx_judge_now(solver, &((struct sfx_maxwell *)solver)->totals, now);
}

static int allocate(struct sfx_solver *solver)
{
    struct sfx_maxwell *maxwell = (struct sfx_maxwell *)solver;
    sfx_array_create(&maxwell->fields, &solver->tiling);
    sfx_array_create(&maxwell->next, &solver->tiling);
    sfx_array_create(&solver->snapshot, &solver->tiling);
    sfx_array_submit_zero(&maxwell->next);
    solver->arrays[solver->array_count++] = (struct sfx_state_array){"fields", &maxwell->fields};
    sfx_stepper_register(&maxwell->stepper, solver);
    maxwell->partials =
        sfx_handle_create(sizeof(double) * SFX_MAXWELL_MEASURE_BLOCKS * SFX_MAXWELL_TOTALS);
    sfx_reduction_create(&maxwell->totals, solver->tiling.local, solver->sums, solver->maxima);
    if (maxwell->layers.present)
        sfx_maxwell_layers_create(maxwell);
    if (maxwell->spectra.count > 0)
        sfx_maxwell_spectra_create(maxwell);
    sfx_maxwell_probes_create(maxwell);
    sfx_maxwell_radar_create(maxwell);
    SFX_TRY(sfx_maxwell_plan_tiles(maxwell));
    sfx_maxwell_exchange_create(maxwell);
    return maxwell->current_pulse ? sfx_maxwell_fill_current(maxwell) : SFX_OK;
}

static int start(struct sfx_solver *solver, struct sfx_clock now, const double *totals)
{
    (void)totals;
    struct sfx_maxwell *maxwell = (struct sfx_maxwell *)solver;
    FOR_EACH_TILE (tile, &solver->tiling) {
        struct sfx_maxwell_arguments a;
        struct sfx_buffers buffers;
        begin_task(maxwell, &(struct moment){0}, tile, &a, &buffers);
        sfx_maxwell_add_exports(maxwell, tile, a.buffers.fields, &a, &buffers);
        end_task(&a, &buffers);
    }
    sfx_maxwell_exchange(maxwell);
    return sfx_stepper_start(&maxwell->stepper, maxwell->settings, now);
}

static void destroy(struct sfx_solver *solver)
{
    struct sfx_maxwell *maxwell = (struct sfx_maxwell *)solver;
    struct sfx_array *arrays[] = {
        &maxwell->fields,      &maxwell->next,         &maxwell->current, &maxwell->layers.memory,
        &maxwell->layers.next, &maxwell->spectra.sums, &solver->snapshot};
    sfx_taps_destroy(&maxwell->probes.taps);
    sfx_taps_destroy(&maxwell->radar.taps);
    for (int i = 0; i < SFX_COUNT(arrays); i++)
        sfx_array_destroy(arrays[i]);
    sfx_maxwell_tiles_destroy(maxwell);
    sfx_subset_destroy(&maxwell->layers.subset);
    sfx_reduction_destroy(&maxwell->totals);
    sfx_handle_destroy(maxwell->partials);
    sfx_domain_release(&maxwell->domain);
    sfx_names_free(&maxwell->probes.names);
    free(maxwell->results);
    free(maxwell->materials);
    free(maxwell->boundaries);
    free(maxwell);
}

const struct sfx_solver_type sfx_maxwell_solver = {
    .schema = {"maxwell", sfx_maxwell_keys},
    .configure = sfx_maxwell_configure,
    .decompose = sfx_maxwell_decompose,
    .allocate = allocate,
    .initialise = sfx_maxwell_fill_initial,
    .start = start,
    .submit_steps = submit_steps,
    .verify = verify,
    .judge = sfx_maxwell_judge,
    .submit_measure = sfx_maxwell_submit_measure,
    .submit_snapshot = sfx_maxwell_submit_snapshot,
    .series_row = sfx_maxwell_series_row,
    .views = sfx_maxwell_views,
    .conclude = sfx_maxwell_conclude,
    .destroy = destroy,
};
