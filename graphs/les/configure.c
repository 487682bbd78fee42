/* From a case to a model, and from a model to tiles. */
#include <math.h>
#include <stdio.h>

#include "base/memory.h"
#include "graphs/les/observe.h"
#include "graphs/les/open.h"
#include "graphs/les/parts.h"
#include "graphs/runtime/ranks.h"

static const double cell_step_seconds = 60e-9; /* on a core */

static int read_sponge(struct sfx_les *les)
{
    const struct sfx_settings *settings = les->settings;
    const struct sfx_terrain *terrain = &les->domain.terrain;
    struct sfx_les_physics *physics = &les->physics;
    physics->sponge_level = terrain->cells[2];
    if (sfx_has(settings, "physics.sponge.from") != sfx_has(settings, "physics.sponge.rate"))
        return sfx_refuse(settings, "physics.sponge", "needs both `from` and `rate`");
    if (!sfx_has(settings, "physics.sponge.from"))
        return SFX_OK;
    physics->sponge_from = sfx_number(settings, "physics.sponge.from");
    physics->sponge_rate = sfx_number(settings, "physics.sponge.rate");
    if (physics->sponge_from >= terrain->size[2])
        return sfx_refuse(settings, "physics.sponge.from",
                          "%g is not below the top, %g above the lowest ground",
                          physics->sponge_from, terrain->size[2]);
    while (physics->sponge_level > 0 &&
           sfx_terrain_z(terrain, terrain->highest,
                         sfx_terrain_centre(terrain, physics->sponge_level - 1)) >
               physics->sponge_from)
        physics->sponge_level--;
    return SFX_OK;
}

static void read_formulas(struct sfx_les *les)
{
    for (int field = 0; field < SFX_COUNT(les->initial); field++) {
        struct sfx_path key;
        snprintf(key.text, sizeof key.text, "initial.%s", sfx_les_field_names[field]);
        les->initial[field] = sfx_field(les->settings, key.text);
        snprintf(key.text, sizeof key.text, "physics.source.%s", sfx_les_field_names[field]);
        les->sources[field] = sfx_field(les->settings, key.text);
        les->sources_vary |=
            les->sources[field] && sfx_formula_uses(les->sources[field]) & SFX_USES_T;
    }
}

static int read_physics(struct sfx_les *les)
{
    const struct sfx_settings *settings = les->settings;
    read_formulas(les);
    bool thermal = les->initial[SFX_LES_THETA] || les->sources[SFX_LES_THETA] ||
                   sfx_les_boundaries_heat(les) || sfx_les_open_heats(les) ||
                   sfx_has(settings, "exact.theta");
    double viscosity = sfx_number(settings, "physics.viscosity");
    double reference = sfx_number(settings, "physics.reference_theta");
    les->physics = (struct sfx_les_physics){
        .fields = thermal ? 4 : 3,
        .subgrid = sfx_choice(settings, "physics.subgrid"),
        .viscosity = viscosity,
        .diffusivity = thermal ? viscosity / sfx_number(settings, "physics.prandtl") : 0,
        .smagorinsky = sfx_number(settings, "physics.smagorinsky"),
        .inverse_turbulent_prandtl =
            thermal ? 1 / sfx_number(settings, "physics.turbulent_prandtl") : 0,
        .reference_theta = reference,
        .buoyancy = thermal ? sfx_number(settings, "physics.gravity") / reference : 0,
    };
    for (int axis = 0; axis < 2; axis++)
        les->physics.force[axis] =
            les->domain.terrain.periodic[axis] ? sfx_list(settings, "physics.force")[axis] : 0;
    return read_sponge(les);
}

static void describe(struct sfx_les *les, struct sfx_clock end)
{
    const struct sfx_terrain *terrain = &les->domain.terrain;
    struct sfx_solver *solver = &les->solver;
    const int *cells = terrain->cells;
    int length =
        snprintf(solver->description, sizeof solver->description, "%s on %d x %d x %d cells",
                 les->physics.subgrid ? "large-eddy simulation" : "direct simulation", cells[0],
                 cells[1], cells[2]);
    if (terrain->heights)
        snprintf(solver->description + length, sizeof solver->description - length,
                 " over slopes of up to %.2f", terrain->steepest);
    solver->unknowns = (double)cells[0] * cells[1] * cells[2];
    /* An adaptive run is guessed to cross the domain a few times. */
    double steps = les->fixed_step > 0 ? end.time / les->fixed_step
                                       : 4.0 * SFX_MAX(cells[0], SFX_MAX(cells[1], cells[2]));
    solver->core_seconds =
        cell_step_seconds * solver->unknowns * (isinf(end.time) ? (double)end.step : steps);
}

int sfx_les_configure(struct sfx_settings *settings, struct sfx_clock end,
                      struct sfx_solver **solver)
{
    struct sfx_les *les = sfx_alloc(1, sizeof *les);
    *solver = &les->solver;
    les->settings = settings;
    les->seed = sfx_integer(settings, "seed");
    les->domain.single = sfx_choice(settings, "precision") == 1;
    les->domain.tiling = &les->solver.tiling;
    les->duration = end.time;
    SFX_TRY(sfx_les_read_boundary_types(les));
    SFX_TRY(sfx_les_read_mesh(les));
    SFX_TRY(sfx_les_open_read(les));
    SFX_TRY(read_physics(les));
    SFX_TRY(sfx_les_read_boundaries(les));
    SFX_TRY(sfx_les_read_time(les));
    SFX_TRY(sfx_les_additions_configure(les));
    describe(les, end);
    sfx_les_describe_results(les);
    if (les->average.enabled && les->average.from > end.time)
        les->solver.warning = "output.average.from is beyond time.end, so the averages stay empty";
    return SFX_OK;
}

/* Every stage waits for its neighbours and the solve for all, so spare tiles balance nothing. */
static void cut_tiles(struct sfx_les *les, const struct sfx_layout *layout)
{
    const int stages = 4;               /* that take a noticeable share of a step */
    const double most_tile_cells = 3e8; /* GPU kernels index a tile's five fields in 32 bits */
    /* Between ranks, square tiles send least and leave the multigrid the smallest grid to gather.
     */
    const double message_cost = sfx_rank_count() > 1 ? 64 : 0;
    const struct sfx_terrain *terrain = &les->domain.terrain;
    struct sfx_tiling *tiling = &les->solver.tiling;
    for (int axis = 0; axis < 2; axis++)
        tiling->axis[axis] =
            (struct sfx_tiling_axis){.cells = terrain->cells[axis],
                                     .unit = 1,
                                     .least = les->open ? 2 : 1, /* an outflow extrapolates */
                                     .cut_cost = (axis == 0 ? 24 : 1) + message_cost,
                                     .periodic = terrain->periodic[axis]};
    sfx_les_choose_preconditioner(les, tiling);
    int count = sfx_layout_tiles(layout, cell_step_seconds * les->solver.unknowns / stages);
    int ranks = sfx_rank_count();
    if (layout->tiles == 0 && !les->domain.uses_gpus)
        count = SFX_MIN(count, SFX_ROUND_UP(layout->all_cpu_workers, ranks));
    count = SFX_MAX(count, (int)ceil(les->solver.unknowns / most_tile_cells));
    if (sfx_les_solve_transposes(les))
        count = SFX_MIN(count, SFX_MOST_BUFFERS - 8); /* a transpose reads a block from each */
    sfx_tiling_cut(tiling, count, sfx_rank(), ranks);
}

static double shape_arrays(struct sfx_les *les)
{
    const struct sfx_les_domain *domain = &les->domain;
    int levels = domain->terrain.cells[2];
    int fields = les->physics.fields;
    bool sourced = les->sourced_by_additions || les->sources[0] || les->sources[1] ||
                   les->sources[2] || les->sources[3];
    const int planes[SFX_LES_ARRAYS] = {
        [SFX_LES_STATE] = fields * levels,
        [SFX_LES_PREDICTED] = (fields > SFX_LES_THETA ? SFX_LES_BUOYANCY + 1 : fields) * levels,
        [SFX_LES_FLUX] = 3 * levels,
        [SFX_LES_OLDER] = fields * levels,
        [SFX_LES_OLDEST] = fields * levels,
        [SFX_LES_EDDY] = levels,
        [SFX_LES_PRESSURE] = levels,
        [SFX_LES_SOURCE] = sourced ? fields * levels : 0,
        [SFX_LES_GROUND] = SFX_LES_GROUND_PLANES,
        [SFX_LES_WALL_VALUES] = SFX_LES_WALL_PLANES,
        [SFX_LES_SURFACE] = 2 * SFX_LES_SURFACE_ITEMS,
    };
    double bytes = 0;
    for (int role = 0; role < SFX_LES_ARRAYS; role++) {
        les->arrays[role].shape = sfx_les_shape(&domain->terrain, planes[role], domain->single);
        les->arrays[role].shape.ghost_y = sfx_les_ghost_rows(role);
        bytes += sfx_array_bytes(domain->tiling, &les->arrays[role].shape);
    }
    return bytes;
}

/* The predictor's: on a core for a row of columns, on a GPU for the velocities of all. */
static size_t scratch_bytes(const struct sfx_les *les)
{
    const size_t for_sums = 4096;
    const struct sfx_tiling *tiling = les->domain.tiling;
    size_t most = for_sums;
    FOR_EACH_TILE (tile, tiling) {
        struct sfx_tile place =
            sfx_array_tile(tiling, &les->arrays[SFX_LES_STATE].shape, tiling->first + tile);
        size_t on_gpu =
            (size_t)les->domain.uses_gpus * 3 * les->domain.terrain.cells[2] * place.rows;
        size_t lines = SFX_MAX(on_gpu, (size_t)place.planes) + (size_t)4 * SFX_LES_PREDICTOR_LINES;
        most = SFX_MAX(most, for_sums + lines * place.pitch * place.item_size);
    }
    return most;
}

void sfx_les_decompose(struct sfx_solver *solver, const struct sfx_layout *layout)
{
    struct sfx_les *les = (struct sfx_les *)solver;
    les->domain.uses_gpus = layout->all_cuda_workers > 0;
    cut_tiles(les, layout);
    solver->bytes = shape_arrays(les);
    les->domain.scratch_bytes = scratch_bytes(les);
    solver->bytes += sfx_les_shape_pressure(les);
    solver->bytes += sfx_les_additions_decompose(les);
    solver->bytes += sfx_les_shape_observer(les);
    int workers = layout->cuda_workers > 0 ? layout->cuda_workers : layout->cpu_workers;
    solver->bytes += (double)les->domain.scratch_bytes * workers;
}
