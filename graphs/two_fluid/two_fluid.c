/* The task graph of the two-fluid solver. */
#include "graphs/two_fluid/two_fluid.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "graphs/two_fluid/parts.h"

/* Glimm's sample for a sweep: the fraction of step x 1/golden ratio along x, and of step x sqrt(2)
 * along y. Unlike van der Corput's numbers, these do not keep time with the order of the sweeps. */
static double glimm_sample(uint64_t seed, int64_t step, int axis)
{
    const uint64_t strides[2] = {0x9e3779b97f4a7c15U, 0x6a09e667f3bcc909U};
    uint64_t fraction = sfx_key(seed, SFX_TF_PRIMITIVES + axis) + (uint64_t)step * strides[axis];
    return ((double)(fraction >> 12) + 0.5) * 0x1p-52;
}

/* The sweeps change places at every step, so two steps make one of Strang's. */
static void submit_sweeps(struct sfx_two_fluid *flow, int tile, int64_t step, double dt,
                          struct sfx_reduction *rate)
{
    struct sfx_buffers buffers = {0};
    struct sfx_tf_step_arguments a = {.step = {flow->domain, flow->state.tiles[tile],
                                               .order = flow->order, .x_first = step % 2 == 0}};
    sfx_tf_sides_of(flow, tile, a.step.sides);
    for (int axis = 0; axis < 2; axis++) {
        a.step.ratios[axis] = dt * flow->domain.per_length[axis];
        a.step.fastest[axis] = flow->domain.spacing[axis] / dt;
        a.step.samples[axis] = glimm_sample(flow->seed, step, axis);
    }
    a.buffers.state = sfx_use(&buffers, flow->state.handles[tile], STARPU_RW);
    a.buffers.next = sfx_use(&buffers, flow->next.handles[tile], STARPU_W);
    a.buffers.inflows = sfx_use(&buffers, flow->inflows[tile], STARPU_R);
    a.buffers.rate = sfx_use(&buffers, rate->parts[tile], STARPU_W);
    sfx_halo_fill(flow->halo, tile, &buffers, &a.edges);
    sfx_halo_publish(flow->halo, tile, &buffers, &a.edges);
    sfx_submit(&sfx_tf_step_codelet, &buffers, &a, sizeof a, sfx_tf_cost(flow, tile, 1));
}

static void swap_states(struct sfx_two_fluid *flow)
{
    sfx_array_swap(&flow->state, &flow->next);
}

/* One step. While it runs, the host reads the rate of the state that it started from. */
static int submit_steps(struct sfx_solver *solver, struct sfx_clock *now, struct sfx_clock limit)
{
    struct sfx_two_fluid *flow = (struct sfx_two_fluid *)solver;
    struct sfx_tf_stepper *stepper = &flow->stepper;
    /* The step's length depends on the inflows, so its middle is reckoned from the last one. */
    if (flow->inflows_vary)
        SFX_TRY(sfx_tf_fill_inflows(flow, fmin(now->time + stepper->step / 2, limit.time)));
    double dt;
    struct sfx_clock next = {now->step + 1, sfx_tf_choose_step(flow, now->time, limit.time, &dt)};
    struct sfx_reduction *rate = &stepper->rates[next.step % 2];

    FOR_EACH_TILE (tile, &solver->tiling)
        submit_sweeps(flow, tile, now->step, dt, rate);
    swap_states(flow);
    sfx_halo_exchange(flow->halo);
    sfx_reduction_submit(rate);

    SFX_TRY(sfx_tf_verify(solver, *now));
    stepper->rate = stepper->latest_rate;
    stepper->is_unread = true;
    *now = next;
    return SFX_OK;
}

static int allocate(struct sfx_solver *solver)
{
    struct sfx_two_fluid *flow = (struct sfx_two_fluid *)solver;
    struct sfx_tf_stepper *stepper = &flow->stepper;
    sfx_array_create(&flow->state, &solver->tiling);
    sfx_array_create(&flow->next, &solver->tiling);
    sfx_array_create(&solver->snapshot, &solver->tiling);
    flow->halo = sfx_halo_create(&flow->state, SFX_HALO_CORNERS | SFX_HALO_TWO_SETS);
    flow->inflows = sfx_alloc(solver->tiling.local, sizeof(starpu_data_handle_t));
    flow->partials = sfx_handle_create(sizeof(double) * SFX_TF_TOTALS * SFX_TF_MEASURE_BLOCKS);
    for (int i = 0; i < SFX_COUNT(stepper->rates); i++)
        sfx_reduction_create(&stepper->rates[i], solver->tiling.local, 0, 1);

    solver->arrays[solver->array_count++] = (struct sfx_state_array){"cells", &flow->state};
    const struct sfx_state_number numbers[] = {{"rate", &stepper->rate},
                                               {"latest_rate", &stepper->latest_rate},
                                               {"last_step", &stepper->step},
                                               {"longest_step", &stepper->longest}};
    for (int i = 0; i < SFX_COUNT(numbers); i++)
        solver->numbers[solver->number_count++] = numbers[i];
    return SFX_OK;
}

static int start(struct sfx_solver *solver, struct sfx_clock now, const double *totals)
{
    struct sfx_two_fluid *flow = (struct sfx_two_fluid *)solver;
    (void)totals;
    SFX_TRY(sfx_tf_fill_inflows(flow, now.time));
    SFX_TRY(sfx_tf_first_rate(flow));
    sfx_halo_submit(flow->halo);
    return SFX_OK;
}

static void destroy(struct sfx_solver *solver)
{
    struct sfx_two_fluid *flow = (struct sfx_two_fluid *)solver;
    for (int i = 0; i < SFX_COUNT(flow->stepper.rates); i++)
        sfx_reduction_destroy(&flow->stepper.rates[i]);
    sfx_handles_destroy(flow->inflows, solver->tiling.local);
    sfx_handle_destroy(flow->partials);
    sfx_halo_destroy(flow->halo);
    sfx_array_destroy(&flow->state);
    sfx_array_destroy(&flow->next);
    sfx_array_destroy(&solver->snapshot);
    sfx_grid_release(&solver->grid);
    sfx_names_free(&flow->probes.names);
    free(flow);
}

const struct sfx_solver_type sfx_two_fluid_solver = {
    .schema = {"two-fluid", sfx_tf_keys, "xmin|xmax|ymin|ymax|x|y|all"},
    .configure = sfx_tf_configure,
    .decompose = sfx_tf_decompose,
    .allocate = allocate,
    .initialise = sfx_tf_initialise,
    .start = start,
    .submit_steps = submit_steps,
    .verify = sfx_tf_verify,
    .submit_measure = sfx_tf_submit_measure,
    .submit_snapshot = sfx_tf_submit_snapshot,
    .series_row = sfx_tf_series_row,
    .views = sfx_tf_views,
    .conclude = sfx_tf_conclude,
    .destroy = destroy,
};
