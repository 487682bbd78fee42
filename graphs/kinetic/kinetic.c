/* The task graph of the kinetic solver. */
#include "graphs/kinetic/kinetic.h"

#include <stdlib.h>

#include "base/memory.h"
#include "codelets/kinetic/relax.h"
#include "graphs/kinetic/keys.h"
#include "graphs/kinetic/parts.h"
#include "graphs/runtime/ranks.h"

struct sfx_kinetic_state sfx_kinetic_use(const struct sfx_kinetic *kinetic,
                                         const struct sfx_array *arrays, int tile,
                                         struct sfx_buffers *buffers,
                                         enum starpu_data_access_mode mode)
{
    struct sfx_kinetic_state state = {kinetic->variant, kinetic->physics};
    state.count = arrays ? arrays->tiles[tile].columns : 0;
    state.pitch = arrays ? arrays->tiles[tile].pitch : 0;
    for (int k = 0; k < sfx_velocity_count(kinetic->shape); k++)
        state.buffers[k] =
            sfx_use(buffers, arrays && arrays[k].handles ? arrays[k].handles[tile] : NULL, mode);
    return state;
}

static void submit_relaxation(struct sfx_kinetic *kinetic, double h, double kept)
{
    starpu_data_handle_t *memory = kinetic->memory.handles;
    FOR_EACH_TILE (tile, &kinetic->solver.tiling) {
        struct sfx_buffers buffers = {0};
        struct sfx_kinetic_relax r = {
            sfx_kinetic_use(kinetic, kinetic->f, tile, &buffers, STARPU_RW), h, kept,
            kinetic->is_forced, kinetic->weights[tile].counts};
        bool seeks = kinetic->seeks_shocks;
        r.buffers.quadrature =
            sfx_use(&buffers, seeks ? kinetic->weights[tile].handle : NULL, STARPU_R);
        r.buffers.scratch = sfx_use(&buffers, seeks ? kinetic->scratch : NULL, STARPU_SCRATCH);
        r.buffers.memory =
            sfx_use(&buffers, memory ? memory[tile] : NULL, h == 0 ? STARPU_W : STARPU_RW);
        sfx_submit(&sfx_kinetic_relax_codelet, &buffers, &r, sizeof r,
                   0.4e-9 * r.state.count * sfx_plane_count(kinetic->shape));
    }
}

/* A transport first takes the inflow of the one before, and is then corrected. */
static int submit_step(struct sfx_kinetic *kinetic, double length, starpu_data_handle_t *given,
                       int *moment)
{
    struct sfx_streaming *streaming = &kinetic->streaming;
    double kept = sfx_streaming_kept(streaming, length);
    length = sfx_streaming_stretch(streaming, length);
    for (int i = 0; i < streaming->substep_count; i++) {
        double h = streaming->substeps[i].share * length;
        if (streaming->substeps[i].relaxes) {
            submit_relaxation(kinetic, h, kept);
            continue;
        }
        SFX_TRY(sfx_streaming_submit(streaming, h, given ? &kinetic->inflow : NULL));
        kinetic->has_traces = true;
        if (!given)
            continue;
        sfx_kinetic_submit_boundary(kinetic, given, *moment, kept);
        sfx_streaming_correct(streaming, h, &kinetic->change);
        *moment += kinetic->formulas.vary;
    }
    kinetic->lead = streaming->order == 2 ? length / 2 : 0;
    return SFX_OK;
}

/* The given values after each of a stride's transports: those of its own middle where it is then
 * corrected, else those of the next one's. With boundaries, all transports are equally long. */
static int sample_boundaries(const struct sfx_kinetic *kinetic, const struct sfx_stride *stride,
                             starpu_data_handle_t **given)
{
    const struct sfx_streaming *streaming = &kinetic->streaming;
    int per_step = streaming->substep_count / 2, count = stride->steps * per_step;
    double ahead = stride->length / per_step <= streaming->longest_corrected ? 0.5 : 1.5;
    double *times = sfx_alloc(count, sizeof *times);
    for (int i = 0; i < count; i++)
        times[i] = sfx_stride_time(&streaming->stepper, stride, i / per_step,
                                   (i % per_step + ahead) / per_step);
    int status = sfx_rim_sample(&kinetic->rim, &kinetic->formulas,
                                (struct sfx_moments){times, count}, given);
    free(times);
    return sfx_agree(status);
}

static int submit_steps(struct sfx_solver *solver, struct sfx_clock *now, struct sfx_clock limit)
{
    struct sfx_kinetic *kinetic = (struct sfx_kinetic *)solver;
    struct sfx_stride stride = sfx_streaming_stride(&kinetic->streaming, solver, *now, limit);
    starpu_data_handle_t *varying = NULL;
    int status = kinetic->formulas.vary ? sample_boundaries(kinetic, &stride, &varying) : SFX_OK;
    for (int step = 0, moment = 0; step < stride.steps && status == SFX_OK; step++)
        status = submit_step(kinetic, stride.length, varying ? varying : kinetic->given, &moment);
    sfx_handles_destroy(varying, solver->tiling.local);
    SFX_TRY(status);
    sfx_stepper_advance(&kinetic->streaming.stepper, &stride, now);
    return SFX_OK;
}

static int verify(struct sfx_solver *solver, struct sfx_clock now)
{
    return sfx_judge_now(solver, &((struct sfx_kinetic *)solver)->totals, now);
}

static int allocate(struct sfx_solver *solver)
{
    static const char *const names[SFX_MOST_VELOCITIES] = {
        "f0",  "f1",  "f2",  "f3",  "f4",  "f5",  "f6",  "f7",  "f8", "f9",
        "f10", "f11", "f12", "f13", "f14", "f15", "f16", "f17", "f18"};
    struct sfx_kinetic *kinetic = (struct sfx_kinetic *)solver;
    for (int k = 0; k < sfx_velocity_count(kinetic->shape); k++) {
        sfx_array_create(&kinetic->f[k], &solver->tiling);
        solver->arrays[solver->array_count++] = (struct sfx_state_array){names[k], &kinetic->f[k]};
    }
    solver->numbers[solver->number_count++] =
        (struct sfx_state_number){"lattice_speed", &kinetic->physics.lambda};
    solver->numbers[solver->number_count++] =
        (struct sfx_state_number){"force_lead", &kinetic->lead};
    sfx_stepper_register(&kinetic->streaming.stepper, solver);
    sfx_array_create(&solver->snapshot, &solver->tiling);
    size_t largest = 0;
    FOR_EACH_TILE (tile, &solver->tiling)
        largest = SFX_MAX(largest, sfx_tile_bytes(&solver->snapshot.tiles[tile]));
    kinetic->scratch = sfx_handle_create(largest);
    kinetic->partials =
        sfx_handle_create(sizeof(double) * SFX_KINETIC_OBSERVE_BLOCKS * SFX_KINETIC_TOTALS);
    kinetic->weights = sfx_weights_create(&kinetic->streaming.domain, true);
    sfx_reduction_create(&kinetic->totals, solver->tiling.local, solver->sums, solver->maxima);
    return sfx_kinetic_has_boundary(kinetic) ? sfx_kinetic_boundary_create(kinetic) : SFX_OK;
}

int sfx_kinetic_prepare(struct sfx_kinetic *kinetic, struct sfx_clock now)
{
    sfx_kinetic_set_speed(kinetic);
    SFX_TRY(sfx_streaming_start(&kinetic->streaming, now, kinetic->physics.lambda));
    SFX_TRY(sfx_streaming_check_relaxation(&kinetic->streaming, kinetic->physics.lattice_time));
    return sfx_streaming_check_relaxation(&kinetic->streaming, kinetic->physics.vector_time);
}

/* A checkpoint brings the first inflow along. */
static int start(struct sfx_solver *solver, struct sfx_clock now, const double *totals)
{
    struct sfx_kinetic *kinetic = (struct sfx_kinetic *)solver;
    if (totals)
        SFX_TRY(sfx_kinetic_prepare(kinetic, now));
    else if (kinetic->given)
        sfx_kinetic_submit_boundary(kinetic, kinetic->given, 0, 0);
    if (sfx_streaming_kept(&kinetic->streaming, kinetic->streaming.stepper.step) > 0) {
        sfx_array_create(&kinetic->memory, &solver->tiling);
        submit_relaxation(kinetic, 0, 0);
    }
    return SFX_OK;
}

static void destroy(struct sfx_solver *solver)
{
    struct sfx_kinetic *kinetic = (struct sfx_kinetic *)solver;
    sfx_kinetic_boundary_destroy(kinetic);
    sfx_reduction_destroy(&kinetic->totals);
    sfx_weights_destroy(kinetic->weights, &kinetic->streaming.domain);
    sfx_handle_destroy(kinetic->scratch);
    sfx_handle_destroy(kinetic->partials);
    for (int k = 0; k < SFX_MOST_VELOCITIES; k++)
        sfx_array_destroy(&kinetic->f[k]);
    sfx_array_destroy(&kinetic->memory);
    sfx_array_destroy(&solver->snapshot);
    sfx_streaming_release(&kinetic->streaming);
    free(kinetic);
}

const struct sfx_solver_type sfx_kinetic_solver = {
    .schema = SFX_KINETIC_SCHEMA,
    .configure = sfx_kinetic_configure,
    .decompose = sfx_kinetic_decompose,
    .allocate = allocate,
    .initialise = sfx_kinetic_initialise,
    .start = start,
    .submit_steps = submit_steps,
    .verify = verify,
    .submit_measure = sfx_kinetic_submit_measure,
    .submit_snapshot = sfx_kinetic_submit_snapshot,
    .judge = sfx_kinetic_judge,
    .series_row = sfx_kinetic_series_row,
    .views = sfx_kinetic_views,
    .conclude = sfx_kinetic_conclude,
    .destroy = destroy,
};
