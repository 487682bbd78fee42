/* The task graph of the transport solver. */
#include "graphs/transport/transport.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "codelets/transport/measure.h"
#include "graphs/runtime/ranks.h"
#include "graphs/runtime/runtime.h"
#include "graphs/transport/parts.h"

enum {
    MOST_STEPS_PER_ROUND = 60
};

static void release_method(struct sfx_transport_method *method)
{
    if (method->factors)
        sfx_runtime_wait(); /* they are no handle, which StarPU would keep for its tasks */
    sfx_factors_destroy(method->factors);
    sfx_sweep_destroy(method->sweep);
    *method = (struct sfx_transport_method){0};
}

static int try_velocity(void *meter, struct sfx_local_subcell place)
{
    double fluxes[3][SFX_MOST_NODES];
    sfx_flow_in_subcell(meter, place.subcell, fluxes);
    return ((struct sfx_flow_meter *)meter)->status;
}

/* Collective. The step is to blame, unless the velocity's formula fails at some node. */
static int refuse_method(const struct sfx_transport *transport)
{
    const struct sfx_flow *flow = &transport->flow;
    struct sfx_flow_meter meter = sfx_flow_meter_open(flow);
    if (flow->fields[0] || flow->fields[1] || flow->fields[2])
        sfx_domain_visit(&transport->domain, 0, 1, try_velocity, &meter);
    SFX_TRY(sfx_agree(sfx_flow_meter_close(&meter)));
    return sfx_refuse(transport->settings, "time", "%s", sfx_error_message());
}

static struct sfx_transport_method *method_of(struct sfx_transport *transport,
                                              const struct sfx_stride *stride)
{
    return stride->is_short ? &transport->partial : &transport->whole;
}

static int prepare_method(struct sfx_transport *transport, const struct sfx_stride *stride)
{
    struct sfx_transport_method *method = method_of(transport, stride);
    double tau = transport->scheme->diagonal * stride->length;
    if (method->problem.tau == tau)
        return SFX_OK;
    release_method(method);
    double steps = sfx_stepper_steps_left(&transport->stepper, stride->from);
    method->problem = (struct sfx_implicit){&transport->domain,
                                            &transport->flow,
                                            tau,
                                            1,
                                            transport->domain.workers > 1,
                                            .lanes = 1,
                                            .solves_left = transport->scheme->stages * steps};
    int status = transport->direct ? sfx_direct_create(&method->problem, &method->factors)
                                   : sfx_sweeps_create(&method->problem, 1, &method->sweep);
    return status == SFX_OK ? SFX_OK : refuse_method(transport);
}

/* Before the run, so that a bad step is refused early. A run may be shorter than a whole step. */
static int prepare_first_method(struct sfx_transport *transport, struct sfx_clock now)
{
    const struct sfx_stepper *stepper = &transport->stepper;
    if (now.time >= stepper->end)
        return SFX_OK;
    struct sfx_stride stride =
        sfx_stepper_plan(stepper, now, (struct sfx_clock){now.step + 1, stepper->end}, 1);
    return prepare_method(transport, &stride);
}

/* A round is as long as it can be while signals are still heard, and given values stay small. */
static int steps_per_round(const struct sfx_transport *transport)
{
    const double longest_round = 0.5, most_given = 1 << 22;
    double solved = transport->solver.unknowns * transport->scheme->stages;
    double steps = longest_round * transport->domain.workers / (1.5e-9 * solved);
    if (transport->whole.sweep)
        steps = fmax(steps, ceil((double)transport->whole.sweep->solves_per_task /
                                 transport->scheme->stages));
    if (transport->varying_values > 0)
        steps = fmin(steps, most_given * sfx_rank_count() /
                                (transport->varying_values * transport->scheme->stages));
    return (int)fmax(1, fmin(steps, MOST_STEPS_PER_ROUND));
}

static struct sfx_moments list_moments(const struct sfx_transport *transport,
                                       const struct sfx_stride *stride, double *times)
{
    const struct sfx_transport_scheme *scheme = transport->scheme;
    struct sfx_moments moments = {times, stride->steps * scheme->stages + scheme->averaged,
                                  scheme->averaged};
    for (int i = 0; i < moments.count; i++)
        times[i] = sfx_stride_time(&transport->stepper, stride, i / scheme->stages,
                                   scheme->moments[i % scheme->stages]);
    return moments;
}

/* Round-off may put the last moment just beyond the stride, where a formula need not hold. Moving
 * it only after a failure keeps the bits of a run independent of where it stops. */
static int evaluate_given(const struct sfx_transport *transport, const struct sfx_stride *stride,
                          struct sfx_implicit_solves *solves)
{
    double times[MOST_STEPS_PER_ROUND * SFX_MOST_STAGES + 1];
    struct sfx_moments moments = list_moments(transport, stride, times);
    int status = sfx_transport_given_at(transport, moments, &solves->source, &solves->inflow);
    if (status == SFX_OK || times[moments.count - 1] <= stride->to.time)
        return status;
    sfx_transport_give_back(transport, solves->source);
    sfx_transport_give_back(transport, solves->inflow);
    times[moments.count - 1] = stride->to.time;
    return sfx_transport_given_at(transport, moments, &solves->source, &solves->inflow);
}

static int submit_steps(struct sfx_solver *solver, struct sfx_clock *now, struct sfx_clock limit)
{
    struct sfx_transport *transport = (struct sfx_transport *)solver;
    const struct sfx_transport_scheme *scheme = transport->scheme;
    struct sfx_stride stride =
        sfx_stepper_plan(&transport->stepper, *now, limit, steps_per_round(transport));
    struct sfx_transport_method *method = method_of(transport, &stride);
    SFX_TRY(prepare_method(transport, &stride));

    struct sfx_implicit_solves solves = {&transport->f, scheme->stages > 1 ? &transport->k : NULL,
                                         .updates = scheme->updates, .stages = scheme->stages,
                                         .count = stride.steps * scheme->stages};
    int status = evaluate_given(transport, &stride, &solves);
    if (solves.source.varies || solves.inflow.varies)
        status = sfx_agree(status);
    if (status == SFX_OK && transport->direct)
        sfx_direct_submit(&method->problem, method->factors, &solves);
    else if (status == SFX_OK)
        sfx_sweeps_submit(&method->sweep, &solves, 1);
    sfx_transport_give_back(transport, solves.source);
    sfx_transport_give_back(transport, solves.inflow);
    SFX_TRY(status);

    sfx_stepper_advance(&transport->stepper, &stride, now);
    transport->time = now->time;
    return SFX_OK;
}

/* The planning comes first, so that its memory is free again before the arrays take theirs. */
static int allocate(struct sfx_solver *solver)
{
    struct sfx_transport *transport = (struct sfx_transport *)solver;
    sfx_graph_release(&transport->upwind);
    SFX_TRY(prepare_first_method(transport, (struct sfx_clock){0}));
    sfx_array_create(&transport->f, &solver->tiling);
    sfx_array_create(&solver->snapshot, &solver->tiling);
    if (transport->scheme->stages > 1) {
        sfx_array_create(&transport->k, &solver->tiling);
        sfx_array_submit_zero(&transport->k);
    }
    solver->arrays[solver->array_count++] = (struct sfx_state_array){"f", &transport->f};
    sfx_stepper_register(&transport->stepper, solver);
    transport->weights = sfx_weights_create(&transport->domain, false);
    transport->scratch =
        sfx_handle_create(sizeof(double) * SFX_TRANSPORT_MEASURE_BLOCKS * SFX_TRANSPORT_TOTALS);
    return sfx_transport_given_create(transport);
}

static int initialise(struct sfx_solver *solver)
{
    return sfx_transport_fill_initial((struct sfx_transport *)solver);
}

static int start(struct sfx_solver *solver, struct sfx_clock now, const double *totals)
{
    (void)totals;
    struct sfx_transport *transport = (struct sfx_transport *)solver;
    transport->time = now.time;
    SFX_TRY(sfx_stepper_start(&transport->stepper, transport->settings, now));
    return prepare_first_method(transport, now);
}

static int verify(struct sfx_solver *solver, struct sfx_clock now)
{
    struct sfx_array *f = &((struct sfx_transport *)solver)->f;
    void **planes = sfx_array_acquire(f, STARPU_R);
    bool finite = true;
    FOR_EACH_TILE (tile, &solver->tiling)
        for (int node = 0; node < f->tiles[tile].columns; node++)
            finite &= isfinite(((const double *)planes[tile])[node]) != 0;
    sfx_array_release(f, planes);
    return sfx_agree(finite ? SFX_OK
                            : sfx_fail(SFX_FAILED,
                                       "f has overflowed by t = %g; scale down the "
                                       "source, the inflow or the step",
                                       now.time));
}

static void destroy(struct sfx_solver *solver)
{
    struct sfx_transport *transport = (struct sfx_transport *)solver;
    release_method(&transport->whole);
    release_method(&transport->partial);
    sfx_transport_given_destroy(transport);
    sfx_weights_destroy(transport->weights, &transport->domain);
    sfx_handle_destroy(transport->scratch);
    sfx_array_destroy(&transport->f);
    sfx_array_destroy(&transport->k);
    sfx_array_destroy(&solver->snapshot);
    sfx_graph_release(&transport->upwind);
    sfx_domain_release(&transport->domain);
    free(transport->inflow_formulas.formulas);
    free(transport);
}

const struct sfx_solver_type sfx_transport_solver = {
    .schema = {"transport", sfx_transport_keys, .iterations = "solves_per_subcell"},
    .configure = sfx_transport_configure,
    .decompose = sfx_transport_decompose,
    .allocate = allocate,
    .initialise = initialise,
    .start = start,
    .submit_steps = submit_steps,
    .verify = verify,
    .submit_measure = sfx_transport_submit_measure,
    .submit_snapshot = sfx_transport_submit_snapshot,
    .series_row = sfx_transport_series_row,
    .views = sfx_transport_views,
    .conclude = sfx_transport_conclude,
    .destroy = destroy,
};
