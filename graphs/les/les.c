/* The task graph of the large-eddy simulation. */
#include "graphs/les/les.h"

#include <stdlib.h>

#include "base/memory.h"
#include "graphs/les/observe.h"
#include "graphs/les/open.h"
#include "graphs/les/parts.h"
#include "graphs/runtime/ranks.h"

/* The surface fluxes, the eddy viscosity and the stability rate of the present state. */
static void submit_closure(struct sfx_les *les, struct sfx_halo *eddy_halo)
{
    sfx_les_open_submit_ghosts(les);
    sfx_les_submit(les, &(struct sfx_les_task){&sfx_les_viscosity_codelet,
                                               6,
                                               {[SFX_LES_STATE] = STARPU_RW,
                                                [SFX_LES_EDDY] = STARPU_RW,
                                                [SFX_LES_SURFACE] = STARPU_RW,
                                                [SFX_LES_WALL_VALUES] = STARPU_R,
                                                [SFX_LES_WALL_OFFSETS] = STARPU_R,
                                                [SFX_LES_SCRATCH] = STARPU_SCRATCH,
                                                [SFX_LES_TOTALS] = STARPU_W},
                                               .fills = les->halos[SFX_LES_STATE],
                                               .publishes = eddy_halo,
                                               .totals = &les->rate});
}

void sfx_les_submit_closure(struct sfx_les *les)
{
    submit_closure(les, NULL);
    if (!les->physics.subgrid)
        sfx_array_submit_zero(&les->arrays[SFX_LES_EDDY]);
}

static void submit_predict(struct sfx_les *les)
{
    struct sfx_array *arrays = les->arrays;
    sfx_les_submit(les, &(struct sfx_les_task){&sfx_les_predict_codelet,
                                               20,
                                               {[SFX_LES_STATE] = STARPU_R,
                                                [SFX_LES_PREDICTED] = STARPU_RW,
                                                [SFX_LES_FLUX] = STARPU_R,
                                                [SFX_LES_OLDER] = STARPU_R,
                                                [SFX_LES_OLDEST] = STARPU_RW,
                                                [SFX_LES_EDDY] = STARPU_RW,
                                                [SFX_LES_SOURCE] = STARPU_R,
                                                [SFX_LES_SURFACE] = STARPU_R,
                                                [SFX_LES_SCRATCH] = STARPU_SCRATCH},
                                               .fills = les->halos[SFX_LES_EDDY],
                                               .publishes = les->halos[SFX_LES_PREDICTED]});
    sfx_array_swap(&arrays[SFX_LES_OLDEST], &arrays[SFX_LES_OLDER]);
}

static void submit_correct(struct sfx_les *les)
{
    struct sfx_halo *state_halo = les->open ? NULL : les->halos[SFX_LES_STATE];
    sfx_halo_submit(les->halos[SFX_LES_PRESSURE]);
    sfx_les_submit(les, &(struct sfx_les_task){&sfx_les_correct_codelet,
                                               7,
                                               {[SFX_LES_PREDICTED] = STARPU_R,
                                                [SFX_LES_PRESSURE] = STARPU_RW,
                                                [SFX_LES_STATE] = STARPU_RW,
                                                [SFX_LES_FLUX] = STARPU_RW,
                                                [SFX_LES_SCRATCH] = STARPU_SCRATCH},
                                               .fills = les->halos[SFX_LES_PRESSURE],
                                               .publishes = state_halo});
    sfx_les_open_submit_correct(les);
}

static double read_rate(struct sfx_les *les)
{
    double tagged;
    sfx_reduction_read(&les->rate, &tagged);
    return tagged;
}

/* The step's length depends on the sources, and the walls' values on the step's length. */
static int plan_step(struct sfx_les *les, double time, double limit, double *end)
{
    if (les->sources_vary) {
        SFX_TRY(sfx_agree(sfx_les_fill_sources(les, time)));
        sfx_les_heed_drive(les);
    }
    *end = sfx_les_choose_step(les, time, limit);
    if (les->walls_vary)
        SFX_TRY(sfx_agree(sfx_les_fill_walls(les, time, time + les->step.dt / 2)));
    return SFX_OK;
}

/* One fractional step: close, predict, solve for the pressure, correct. */
static int submit_steps(struct sfx_solver *solver, struct sfx_clock *now, struct sfx_clock limit)
{
    struct sfx_les *les = (struct sfx_les *)solver;
    struct sfx_clock next = {.step = now->step + 1};
    SFX_TRY(plan_step(les, now->time, limit.time, &next.time));
    if (now->step == 0) /* the first projection left a potential there, not a pressure */
        sfx_array_submit_zero(&les->arrays[SFX_LES_PRESSURE]);
    sfx_les_submit_average(les, now->time, les->step.dt);

    submit_closure(les, les->halos[SFX_LES_EDDY]);
    sfx_reduction_submit(&les->rate);
    SFX_TRY(sfx_les_additions_submit(les, *now));
    submit_predict(les);
    SFX_TRY(sfx_les_open_submit_faces(les, next.time, les->step.dt));
    int status = sfx_les_submit_pressure(les, *now);
    submit_correct(les);

    double rate = read_rate(les);
    SFX_TRY(sfx_les_check_rate(les, rate, *now));
    SFX_TRY(status);
    les->stepper.rate = sfx_les_untag_rate(rate);
    if (les->walls_vary)
        sfx_les_heed_drive(les);
    *now = next;
    return SFX_OK;
}

static double present_rate(struct sfx_les *les)
{
    submit_closure(les, NULL);
    sfx_reduction_submit(&les->rate);
    return read_rate(les);
}

static int verify(struct sfx_solver *solver, struct sfx_clock now)
{
    struct sfx_les *les = (struct sfx_les *)solver;
    return sfx_les_check_rate(les, present_rate(les), now);
}

/* The corrector rebuilds the state and the fluxes from these. */
static void name_state(struct sfx_les *les)
{
    struct sfx_solver *solver = &les->solver;
    struct sfx_les_stepper *stepper = &les->stepper;
    const struct sfx_state_array arrays[] = {{"predicted", &les->arrays[SFX_LES_PREDICTED]},
                                             {"pressure", &les->arrays[SFX_LES_PRESSURE]},
                                             {"older_tendencies", &les->arrays[SFX_LES_OLDER]},
                                             {"oldest_tendencies", &les->arrays[SFX_LES_OLDEST]}};
    const struct sfx_state_number numbers[] = {{"last_step", &stepper->past[0]},
                                               {"step_before", &stepper->past[1]},
                                               {"rate", &stepper->rate},
                                               {"longest_step", &stepper->longest}};
    for (int i = 0; i < SFX_COUNT(arrays); i++)
        solver->arrays[solver->array_count++] = arrays[i];
    for (int i = 0; i < SFX_COUNT(numbers); i++)
        solver->numbers[solver->number_count++] = numbers[i];
}

static int allocate(struct sfx_solver *solver)
{
    struct sfx_les *les = (struct sfx_les *)solver;
    struct sfx_les_domain *domain = &les->domain;
    for (enum sfx_les_role role = 0; role < SFX_LES_ARRAYS; role++) {
        struct sfx_array *array = &les->arrays[role];
        if (array->shape.planes == 0)
            continue;
        sfx_array_create(array, &solver->tiling);
        if (role != SFX_LES_PREDICTED && role != SFX_LES_SOURCE)
            sfx_array_submit_zero(array);
        if (role == SFX_LES_STATE || (role == SFX_LES_EDDY && les->physics.subgrid))
            les->halos[role] = sfx_halo_create(array, SFX_HALO_CORNERS);
        else if (role == SFX_LES_PREDICTED || role == SFX_LES_PRESSURE)
            les->halos[role] = sfx_halo_create(array, 0);
    }
    domain->scratch = sfx_handle_create(domain->scratch_bytes);
    les->levels = sfx_les_levels_create(&domain->terrain, domain->single);
    les->wall_offsets = sfx_alloc(solver->tiling.local, sizeof(starpu_data_handle_t));
    sfx_les_ground_fill(&domain->terrain, &les->arrays[SFX_LES_GROUND]);
    sfx_reduction_create(&les->rate, solver->tiling.local, 0, 1);
    sfx_les_pressure_create(les);
    name_state(les);
    sfx_les_observer_create(les);
    SFX_TRY(sfx_les_additions_allocate(les));
    SFX_TRY(sfx_les_open_allocate(les));
    SFX_TRY(sfx_les_create_base(les));
    SFX_TRY(sfx_les_fill_walls(les, 0, 0));
    return sfx_les_fill_sources(les, 0);
}

static int initialise(struct sfx_solver *solver)
{
    SFX_TRY(sfx_les_fill_initial((struct sfx_les *)solver));
    return sfx_les_additions_initialise((struct sfx_les *)solver);
}

/* The initial fields are projected like a prediction; a checkpoint brings its pressure along. */
static int start(struct sfx_solver *solver, struct sfx_clock now, const double *totals)
{
    struct sfx_les *les = (struct sfx_les *)solver;
    SFX_TRY(sfx_les_open_match_tables(les));
    les->step.dt = now.step > 0 ? les->stepper.past[0] : 1;
    sfx_halo_submit(les->halos[SFX_LES_PREDICTED]);
    struct sfx_les_drive first_drive = les->drive; /* which a restart must not change */
    SFX_TRY(sfx_les_open_submit_faces(les, now.time, 0));
    les->drive = first_drive;
    if (totals)
        sfx_les_submit_divergence(les);
    else
        SFX_TRY(sfx_les_submit_pressure(les, now));
    submit_correct(les);
    SFX_TRY(sfx_les_first_rate(les, present_rate(les), now));
    SFX_TRY(sfx_les_observer_start(les, now));
    return sfx_les_additions_start(les, now, totals != NULL);
}

static void destroy(struct sfx_solver *solver)
{
    struct sfx_les *les = (struct sfx_les *)solver;
    sfx_les_additions_destroy(les);
    sfx_les_observer_destroy(les);
    sfx_les_pressure_destroy(les);
    sfx_les_open_destroy(les);
    for (int role = 0; role < SFX_LES_ARRAYS; role++) {
        sfx_halo_destroy(les->halos[role]);
        sfx_array_destroy(&les->arrays[role]);
    }
    for (int tile = 0; les->wall_offsets && tile < solver->tiling.local; tile++)
        sfx_handle_destroy(les->wall_offsets[tile]);
    sfx_reduction_destroy(&les->rate);
    sfx_handle_destroy(les->levels);
    sfx_handle_destroy(les->base);
    sfx_handle_destroy(les->domain.scratch);
    sfx_terrain_release(&les->domain.terrain);
    free(les->wall_offsets);
    free(les->base_table);
    free(les);
}

const struct sfx_solver_type sfx_les_solver = {
    .schema = {"les", sfx_les_keys, "xmin|xmax|ymin|ymax|zmin|zmax|x|y|z|all",
               .iterations = "pressure_iterations", .incidental = "pressure_residual|divergence"},
    .configure = sfx_les_configure,
    .decompose = sfx_les_decompose,
    .allocate = allocate,
    .initialise = initialise,
    .start = start,
    .submit_steps = submit_steps,
    .verify = verify,
    SFX_LES_OBSERVER_HOOKS,
    .destroy = destroy,
};
