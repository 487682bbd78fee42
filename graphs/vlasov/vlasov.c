/* The task graph of the Vlasov model. */
#include "graphs/vlasov/vlasov.h"

#include <stdio.h>
#include <stdlib.h>

#include "codelets/vlasov/nodes.h"
#include "graphs/kinetic/keys.h"
#include "graphs/vlasov/parts.h"

static struct sfx_vlasov_nodes use_nodes(const struct sfx_vlasov *vlasov, int tile,
                                         struct sfx_buffers *buffers,
                                         enum starpu_data_access_mode mode)
{
    for (int i = 0; i < sfx_grid_arrays(vlasov->grid); i++)
        sfx_use(buffers, vlasov->f[i].handles[tile], mode);
    return (struct sfx_vlasov_nodes){
        {vlasov->grid, vlasov->f->tiles[tile].columns, vlasov->f->tiles[tile].pitch},
        .buffers = {SFX_NO_BUFFER, SFX_NO_BUFFER, SFX_NO_BUFFER, SFX_NO_BUFFER}};
}

static void submit_nodes(struct starpu_codelet *codelet, const struct sfx_buffers *buffers,
                         const struct sfx_vlasov_nodes *n, double seconds_per_unknown)
{
    sfx_submit(codelet, buffers, n, sizeof *n,
               seconds_per_unknown * n->state.count * sfx_grid_size(n->state.grid));
}

void sfx_vlasov_submit_moments(struct sfx_vlasov *vlasov)
{
    FOR_EACH_TILE (tile, &vlasov->solver.tiling) {
        struct sfx_buffers buffers = {0};
        struct sfx_vlasov_nodes n = use_nodes(vlasov, tile, &buffers, STARPU_R);
        n.buffers.moments = sfx_use(&buffers, vlasov->moments.handles[tile], STARPU_W);
        submit_nodes(&sfx_vlasov_moments_codelet, &buffers, &n, 0.5e-9);
    }
    if (vlasov->has_poisson)
        sfx_poisson_submit(&vlasov->poisson, &vlasov->moments);
}

static void submit_acceleration(struct sfx_vlasov *vlasov, double h)
{
    FOR_EACH_TILE (tile, &vlasov->solver.tiling) {
        struct sfx_buffers buffers = {0};
        struct sfx_vlasov_nodes n = use_nodes(vlasov, tile, &buffers, STARPU_RW);
        n.h = h;
        if (vlasov->is_pushed)
            n.buffers.acceleration =
                sfx_use(&buffers, vlasov->acceleration.handles[tile], STARPU_R);
        sfx_poisson_use(&vlasov->poisson, tile, &buffers, &n.buffers.field, &n.buffers.column_of);
        submit_nodes(&sfx_vlasov_accelerate_codelet, &buffers, &n, 1e-9 * vlasov->grid.axes);
    }
}

static void submit_collisions(struct sfx_vlasov *vlasov, double h)
{
    FOR_EACH_TILE (tile, &vlasov->solver.tiling) {
        struct sfx_buffers buffers = {0};
        struct sfx_vlasov_nodes n = use_nodes(vlasov, tile, &buffers, STARPU_RW);
        n.omega = h / (vlasov->relaxation_time + h / 2);
        submit_nodes(&sfx_vlasov_collide_codelet, &buffers, &n, 4e-9);
    }
}

/* Neither part changes the density, so the field is constant over h. They commute, since collisions
 * are the same in every frame, so the substep is symmetric in either order. */
static int submit_local(struct sfx_vlasov *vlasov, double time, double h)
{
    if (vlasov->push_varies)
        SFX_TRY(sfx_vlasov_sample_acceleration(vlasov, time));
    if (vlasov->has_poisson)
        sfx_vlasov_submit_moments(vlasov);
    if (vlasov->has_poisson || vlasov->is_pushed)
        submit_acceleration(vlasov, h);
    if (vlasov->collides)
        submit_collisions(vlasov, h);
    return SFX_OK;
}

static int submit_transport(struct sfx_vlasov *vlasov, double time, double h)
{
    if (vlasov->formulas.vary)
        SFX_TRY(sfx_vlasov_sample_inflow(
            vlasov, (struct sfx_moments){(double[]){time, time + h}, 2, true}));
    return sfx_streaming_submit(&vlasov->streaming, h, vlasov->has_inflow ? &vlasov->inflow : NULL);
}

/* Time passes in the transports. */
static int submit_step(struct sfx_vlasov *vlasov, const struct sfx_stride *stride, int step)
{
    const struct sfx_streaming *streaming = &vlasov->streaming;
    double done = 0;
    for (int i = 0; i < streaming->substep_count; i++) {
        struct sfx_substep substep = streaming->substeps[i];
        double time = sfx_stride_time(&streaming->stepper, stride, step, done);
        double h = substep.share * stride->length;
        SFX_TRY(substep.relaxes ? submit_local(vlasov, time, h)
                                : submit_transport(vlasov, time, h));
        done += substep.relaxes ? 0 : substep.share;
    }
    return SFX_OK;
}

static int submit_steps(struct sfx_solver *solver, struct sfx_clock *now, struct sfx_clock limit)
{
    struct sfx_vlasov *vlasov = (struct sfx_vlasov *)solver;
    struct sfx_stride stride = sfx_streaming_stride(&vlasov->streaming, solver, *now, limit);
    for (int step = 0; step < stride.steps; step++)
        SFX_TRY(submit_step(vlasov, &stride, step));
    sfx_stepper_advance(&vlasov->streaming.stepper, &stride, now);
    return SFX_OK;
}

static int verify(struct sfx_solver *solver, struct sfx_clock now)
{
    return sfx_judge_now(solver, &((struct sfx_vlasov *)solver)->totals, now);
}

static int allocate(struct sfx_solver *solver)
{
    struct sfx_vlasov *vlasov = (struct sfx_vlasov *)solver;
    const struct sfx_domain *domain = &vlasov->streaming.domain;
    for (int i = 0; i < sfx_grid_arrays(vlasov->grid); i++) {
        snprintf(vlasov->names[i], sizeof *vlasov->names, "f%d", i);
        sfx_array_create(&vlasov->f[i], &solver->tiling);
        solver->arrays[solver->array_count++] =
            (struct sfx_state_array){vlasov->names[i], &vlasov->f[i]};
    }
    sfx_stepper_register(&vlasov->streaming.stepper, solver);
    sfx_array_create(&vlasov->moments, &solver->tiling);
    sfx_array_create(&solver->snapshot, &solver->tiling);
    vlasov->partials =
        sfx_handle_create(sizeof(double) * SFX_VLASOV_OBSERVE_BLOCKS * SFX_VLASOV_TOTALS);
    vlasov->weights = sfx_weights_create(domain, false);
    sfx_reduction_create(&vlasov->totals, solver->tiling.local, solver->sums, 0);
    if (vlasov->has_poisson)
        sfx_poisson_create(&vlasov->poisson, vlasov->streaming.settings, domain, &vlasov->moments);
    if (vlasov->has_inflow)
        sfx_rim_create(&vlasov->rim, domain);
    return SFX_OK;
}

static int start(struct sfx_solver *solver, struct sfx_clock now, const double *totals)
{
    (void)totals;
    struct sfx_vlasov *vlasov = (struct sfx_vlasov *)solver;
    const double *corner = vlasov->streaming.velocities->v;
    if (vlasov->is_pushed)
        SFX_TRY(sfx_vlasov_sample_acceleration(vlasov, now.time));
    if (vlasov->has_inflow)
        SFX_TRY(sfx_vlasov_sample_inflow(vlasov, (struct sfx_moments){&now.time, 1}));
    SFX_TRY(sfx_streaming_start(&vlasov->streaming, now, hypot(corner[0], corner[1])));
    return sfx_streaming_check_relaxation(&vlasov->streaming, vlasov->relaxation_time);
}

static void destroy(struct sfx_solver *solver)
{
    struct sfx_vlasov *vlasov = (struct sfx_vlasov *)solver;
    sfx_array_destroy(&vlasov->inflow);
    sfx_rim_destroy(&vlasov->rim);
    free(vlasov->formulas.formulas);
    sfx_poisson_destroy(&vlasov->poisson);
    sfx_reduction_destroy(&vlasov->totals);
    sfx_weights_destroy(vlasov->weights, &vlasov->streaming.domain);
    sfx_handle_destroy(vlasov->partials);
    for (int i = 0; i < SFX_VLASOV_ARRAYS; i++)
        sfx_array_destroy(&vlasov->f[i]);
    sfx_array_destroy(&vlasov->moments);
    sfx_array_destroy(&vlasov->acceleration);
    sfx_array_destroy(&solver->snapshot);
    sfx_streaming_release(&vlasov->streaming);
    free(vlasov);
}

const struct sfx_solver_type sfx_vlasov_solver = {
    .schema = SFX_KINETIC_SCHEMA,
    .configure = sfx_vlasov_configure,
    .decompose = sfx_vlasov_decompose,
    .allocate = allocate,
    .initialise = sfx_vlasov_initialise,
    .start = start,
    .submit_steps = submit_steps,
    .verify = verify,
    .submit_measure = sfx_vlasov_submit_measure,
    .submit_snapshot = sfx_vlasov_submit_snapshot,
    .judge = sfx_vlasov_judge,
    .series_row = sfx_vlasov_series_row,
    .views = sfx_vlasov_views,
    .conclude = sfx_vlasov_conclude,
    .destroy = destroy,
};
