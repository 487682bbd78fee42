/* The task graph of the lattice gas. */
#include "graphs/lattice_gas/lattice_gas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "codelets/lattice_gas/fields.h"
#include "codelets/lattice_gas/measure.h"

static struct sfx_lg_sites sites_of(const struct sfx_lg *gas, int tile)
{
    return (struct sfx_lg_sites){.lattice = gas->lattice, .tile = gas->state.tiles[tile]};
}

static struct sfx_lg_cells cells_of(const struct sfx_lg *gas, const struct sfx_array *array,
                                    int tile)
{
    return (struct sfx_lg_cells){.block = gas->block, .tile = array->tiles[tile]};
}

static starpu_data_handle_t sums_of(const struct sfx_lg *gas, int tile)
{
    return gas->averaging.every ? gas->sums.handles[tile] : NULL;
}

/* The time that a core takes over a tile, for work that is worth so many steps. */
static double cost_of(const struct sfx_lg *gas, int tile, double steps)
{
    const struct sfx_tile *place = &gas->state.tiles[tile];
    return sfx_lg_core_seconds((double)place->columns * SFX_LG_WORD * place->rows, steps);
}

static void submit_tile_steps(struct sfx_lg *gas, int tile, int64_t first_step, int steps)
{
    struct sfx_buffers buffers = {0};
    struct sfx_lg_step_arguments arguments = {
        .sites = sites_of(gas, tile),
        .sums = cells_of(gas, &gas->sums, tile),
        .averaging = gas->averaging,
        .key = sfx_key(gas->seed, SFX_LG_COLLISION_KEY),
        .first_step = first_step,
        .steps = steps,
    };
    arguments.buffers.state = sfx_use(&buffers, gas->state.handles[tile], STARPU_RW);
    arguments.buffers.solid = sfx_use(&buffers, gas->solid.handles[tile], STARPU_R);
    arguments.buffers.scratch = sfx_use(&buffers, gas->scratch, STARPU_SCRATCH);
    arguments.buffers.drive = sfx_use(&buffers, gas->drive, STARPU_R);
    arguments.buffers.supplied =
        sfx_use(&buffers, gas->drive ? gas->supplied[tile] : NULL, STARPU_RW);
    arguments.buffers.sums = sfx_use(&buffers, sums_of(gas, tile), STARPU_RW);
    sfx_halo_fill(gas->state_halo, tile, &buffers, &arguments.edges);
    sfx_halo_publish(gas->state_halo, tile, &buffers, &arguments.edges);
    sfx_submit(&sfx_lg_step_codelet, &buffers, &arguments, sizeof arguments,
               cost_of(gas, tile, steps));
}

/* One round: every tile takes as many steps as its ghosts allow, then the edges are exchanged. */
static int submit_steps(struct sfx_solver *solver, struct sfx_clock *now, struct sfx_clock limit)
{
    struct sfx_lg *gas = (struct sfx_lg *)solver;
    SFX_TRY(sfx_lg_update_drive(gas, now->step));
    int64_t steps = SFX_MIN(limit.step, gas->drive_expiry) - now->step;
    steps = SFX_MIN(steps, (int64_t)fmin(gas->task_steps, ceil(limit.time - now->time)));

    FOR_EACH_TILE (tile, &solver->tiling)
        submit_tile_steps(gas, tile, now->step, (int)steps);
    sfx_halo_exchange(gas->state_halo);

    now->step += steps;
    now->time = (double)now->step;
    return SFX_OK;
}

static void submit_measure(struct sfx_solver *solver, struct sfx_reduction *totals)
{
    struct sfx_lg *gas = (struct sfx_lg *)solver;
    FOR_EACH_TILE (tile, &solver->tiling) {
        struct sfx_buffers buffers = {0};
        struct sfx_lg_measure_arguments arguments = {.sites = sites_of(gas, tile),
                                                     .sums = cells_of(gas, &gas->sums, tile)};
        arguments.buffers.state = sfx_use(&buffers, gas->state.handles[tile], STARPU_R);
        arguments.buffers.solid = sfx_use(&buffers, gas->solid.handles[tile], STARPU_R);
        arguments.buffers.supplied = sfx_use(&buffers, gas->supplied[tile], STARPU_R);
        arguments.buffers.sums = sfx_use(&buffers, sums_of(gas, tile), STARPU_R);
        arguments.buffers.totals = sfx_use(&buffers, totals->parts[tile], STARPU_W);
        sfx_submit(&sfx_lg_measure_codelet, &buffers, &arguments, sizeof arguments,
                   cost_of(gas, tile, 4));
    }
}

static struct sfx_lg_fields_arguments fields_arguments(const struct sfx_lg *gas, int tile)
{
    return (struct sfx_lg_fields_arguments){
        .sites = sites_of(gas, tile),
        .cells = cells_of(gas, &gas->solver.snapshot, tile),
        .sums = cells_of(gas, &gas->sums, tile),
        .periodic = {gas->boundaries[SFX_XMIN] == SFX_LG_PERIODIC,
                     gas->boundaries[SFX_YMIN] == SFX_LG_PERIODIC},
    };
}

static void submit_fields(struct sfx_lg *gas, int tile, int64_t step)
{
    struct sfx_buffers buffers = {0};
    struct sfx_lg_fields_arguments arguments = fields_arguments(gas, tile);
    arguments.samples = (double)sfx_lg_samples(gas->averaging, step);
    arguments.buffers.state = sfx_use(&buffers, gas->state.handles[tile], STARPU_R);
    arguments.buffers.solid = sfx_use(&buffers, gas->solid.handles[tile], STARPU_R);
    arguments.buffers.sums = sfx_use(&buffers, sums_of(gas, tile), STARPU_R);
    arguments.buffers.cells = sfx_use(&buffers, gas->solver.snapshot.handles[tile], STARPU_W);
    sfx_halo_publish(gas->snapshot_halo, tile, &buffers, &arguments.edges);
    sfx_submit(&sfx_lg_fields_codelet, &buffers, &arguments, sizeof arguments,
               cost_of(gas, tile, 10));
}

static void submit_curl(struct sfx_lg *gas, int tile)
{
    struct sfx_buffers buffers = {0};
    struct sfx_lg_fields_arguments arguments = fields_arguments(gas, tile);
    arguments.buffers.cells = sfx_use(&buffers, gas->solver.snapshot.handles[tile], STARPU_RW);
    sfx_halo_fill(gas->snapshot_halo, tile, &buffers, &arguments.edges);
    sfx_submit(&sfx_lg_curl_codelet, &buffers, &arguments, sizeof arguments, cost_of(gas, tile, 5));
}

static void submit_snapshot(struct sfx_solver *solver, struct sfx_clock now)
{
    struct sfx_lg *gas = (struct sfx_lg *)solver;
    FOR_EACH_TILE (tile, &solver->tiling)
        submit_fields(gas, tile, now.step);
    sfx_halo_exchange(gas->snapshot_halo);
    FOR_EACH_TILE (tile, &solver->tiling)
        submit_curl(gas, tile);
}

static void name_state(struct sfx_lg *gas)
{
    struct sfx_solver *solver = &gas->solver;
    solver->arrays[solver->array_count++] =
        (struct sfx_state_array){"particles", &gas->state, .holds_bits = true};
    if (gas->averaging.every)
        solver->arrays[solver->array_count++] = (struct sfx_state_array){"sums", &gas->sums, true};
    solver->numbers[solver->number_count++] =
        (struct sfx_state_number){"averaged_from", &gas->averaged_from};
    solver->numbers[solver->number_count++] =
        (struct sfx_state_number){"averaged_every", &gas->averaged_every};
}

static int allocate(struct sfx_solver *solver)
{
    struct sfx_lg *gas = (struct sfx_lg *)solver;
    const struct sfx_tiling *tiling = &solver->tiling;
    sfx_array_create(&gas->state, tiling);
    sfx_array_create(&gas->solid, tiling);
    sfx_array_create(&gas->sums, tiling);
    sfx_array_create(&solver->snapshot, tiling);
    gas->state_halo = sfx_halo_create(&gas->state, SFX_HALO_CORNERS | SFX_HALO_TWO_SETS);
    gas->snapshot_halo = sfx_halo_create(&solver->snapshot, SFX_HALO_CORNERS);
    gas->supplied = sfx_alloc(tiling->local, sizeof(starpu_data_handle_t));
    size_t scratch_bytes = 1;
    FOR_EACH_TILE (tile, tiling) {
        gas->supplied[tile] = sfx_handle_create(2 * sizeof(double));
        sfx_submit_zero(gas->supplied[tile]);
        scratch_bytes =
            SFX_MAX(scratch_bytes, sfx_lg_scratch_bytes(&gas->state.tiles[tile], gas->uses_gpus));
    }
    gas->scratch = sfx_handle_create(scratch_bytes);
    name_state(gas);
    int status = sfx_lg_fill_solid(gas);
    solver->geometry = &gas->solid;
    return status;
}

/* Averages go on from a checkpoint if their keys are the same, and else may only begin later. */
static int start_averages(struct sfx_lg *gas, int64_t step)
{
    struct sfx_lg_averaging wanted = gas->averaging;
    bool same = gas->averaged_from == (double)wanted.from && gas->averaged_every == wanted.every;
    gas->averaged_from = (double)wanted.from;
    gas->averaged_every = wanted.every;
    if (same || !wanted.every)
        return SFX_OK;
    if (sfx_lg_samples(wanted, step) > 0)
        return sfx_refuse(
            gas->settings, "output.average",
            "the checkpoint does not hold these averages; let them begin at its step, "
            "%lld, or later",
            (long long)step);
    sfx_array_submit_zero(&gas->sums);
    return SFX_OK;
}

static int start(struct sfx_solver *solver, struct sfx_clock now, const double *totals)
{
    struct sfx_lg *gas = (struct sfx_lg *)solver;
    if (solver->strokes.count > 0)
        sfx_lg_draw(solver, (const struct sfx_stroke *)solver->strokes.values,
                    solver->strokes.count);
    sfx_halo_submit(gas->state_halo);
    if (totals && solver->tiling.first == 0) {
        memcpy(sfx_handle_acquire(gas->supplied[0], STARPU_W), totals + SFX_LG_SUPPLIED_MOMENTUM,
               2 * sizeof(double));
        starpu_data_release(gas->supplied[0]);
    }
    SFX_TRY(start_averages(gas, now.step));
    return sfx_lg_update_drive(gas, now.step);
}

static void destroy(struct sfx_solver *solver)
{
    struct sfx_lg *gas = (struct sfx_lg *)solver;
    for (int tile = 0; gas->supplied && tile < solver->tiling.local; tile++)
        sfx_handle_destroy(gas->supplied[tile]);
    free(gas->supplied);
    sfx_handle_destroy(gas->scratch);
    sfx_handle_destroy(gas->drive);
    sfx_halo_destroy(gas->state_halo);
    sfx_halo_destroy(gas->snapshot_halo);
    sfx_array_destroy(&gas->state);
    sfx_array_destroy(&gas->solid);
    sfx_array_destroy(&gas->sums);
    sfx_mask_release(&gas->obstacles.image);
    sfx_array_destroy(&solver->snapshot);
    sfx_grid_release(&solver->grid);
    free(solver->strokes.values);
    free(gas);
}

const struct sfx_solver_type sfx_lattice_gas = {
    .schema = {"lattice-gas", sfx_lg_keys, "xmin|xmax|ymin|ymax|x|y|all", .bit_identical = true},
    .configure = sfx_lg_configure,
    .decompose = sfx_lg_decompose,
    .allocate = allocate,
    .initialise = sfx_lg_initialise,
    .start = start,
    .submit_steps = submit_steps,
    .submit_measure = submit_measure,
    .submit_snapshot = submit_snapshot,
    .draw = sfx_lg_draw,
    .series_row = sfx_lg_series_row,
    .views = sfx_lg_views,
    .conclude = sfx_lg_conclude,
    .destroy = destroy,
};
