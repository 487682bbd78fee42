/* From a case to a lattice, and from a lattice to tiles. */
#include <math.h>
#include <stdio.h>

#include "base/memory.h"
#include "codelets/lattice_gas/fields.h"
#include "graphs/lattice_gas/lattice_gas.h"
#include "graphs/runtime/ranks.h"

/* The search for a path is serial, and an enlarged image has shown its paths long before this. */
static const double most_searched_sites = 0x1p30;

double sfx_lg_core_seconds(double sites, double steps)
{
    return sites * steps / 25e9;
}

static int read_size(struct sfx_lg *gas)
{
    const struct sfx_settings *settings = gas->settings;
    if (sfx_has(settings, "mesh.image"))
        return sfx_lg_read_image(gas);
    if (!sfx_has(settings, "mesh.sites"))
        return sfx_refuse(settings, "mesh", "needs `sites: [columns, rows]` or `image: FILE`");
    if (sfx_integer(settings, "mesh.margin") != 0 || sfx_number(settings, "mesh.scale") != 1 ||
        sfx_flag(settings, "mesh.invert"))
        return sfx_refuse(settings, "mesh", "margin, scale and invert apply only to an image");
    gas->lattice.width = (int)sfx_list(settings, "mesh.sites")[0];
    gas->lattice.height = (int)sfx_list(settings, "mesh.sites")[1];
    if (gas->boundaries[SFX_YMIN] == SFX_LG_PERIODIC && gas->lattice.model != SFX_HPP &&
        gas->lattice.height % 2)
        return sfx_refuse(settings, "mesh.sites",
                          "a periodic y needs an even number of rows, not %d; use %d",
                          gas->lattice.height, gas->lattice.height + 1);
    return SFX_OK;
}

static void add_frame(struct sfx_lg *gas)
{
    struct sfx_lg_lattice *lattice = &gas->lattice;
    lattice->torus_width = lattice->width;
    lattice->torus_height = lattice->height;
    if (gas->boundaries[SFX_XMIN] != SFX_LG_PERIODIC)
        lattice->torus_width += 2;
    if (gas->boundaries[SFX_YMIN] != SFX_LG_PERIODIC)
        lattice->torus_height += 2 + lattice->height % 2;
    lattice->words = SFX_CEIL_DIV(lattice->torus_width, SFX_LG_WORD);
}

static int read_output(struct sfx_lg *gas, struct sfx_settings *settings, int64_t steps)
{
    if (!sfx_has(settings, "output.block")) {
        int block = 8;
        while (gas->solver.unknowns / block / block > 1 << 20 && block < 4096)
            block *= 2;
        sfx_settings_derive(settings, "output.block", block);
    }
    gas->block = (int)sfx_integer(settings, "output.block");
    if (!sfx_has(settings, "output.series.every") && !sfx_has(settings, "output.series.interval")) {
        const int64_t usual = 256; /* both the record count and the multiple of their spacing */
        int64_t spacing = SFX_ROUND_UP(SFX_MAX(steps / usual, 1), usual);
        while (spacing > 1 && 8 * spacing > steps)
            spacing /= 2;
        sfx_settings_derive(settings, "output.series.every", (double)spacing);
    }
    if (sfx_flag(settings, "output.average.enabled"))
        gas->averaging =
            (struct sfx_lg_averaging){sfx_integer(settings, "output.average.from"),
                                      (int)sfx_integer(settings, "output.average.every")};
    else if (sfx_has(settings, "exact.mean_u") || sfx_has(settings, "exact.mean_v"))
        return sfx_refuse(settings, "exact", "mean_u and mean_v need `output.average`");
    return SFX_OK;
}

static void describe(struct sfx_lg *gas)
{
    static const char *const names[] = {"HPP", "FHP-I", "FHP-II", "FHP-III"};
    snprintf(gas->solver.description, sizeof gas->solver.description,
             "%s lattice gas on %d x %d sites", names[gas->lattice.model], gas->lattice.width,
             gas->lattice.height);
    if (gas->obstacles.blocked)
        gas->solver.warning = "no path leads through the image, so its permeability is zero; if "
                              "light is solid there, set mesh.invert";
}

int sfx_lg_configure(struct sfx_settings *settings, struct sfx_clock end,
                     struct sfx_solver **solver)
{
    struct sfx_lg *gas = sfx_alloc(1, sizeof *gas);
    *solver = &gas->solver;
    gas->settings = settings;
    gas->seed = sfx_integer(settings, "seed");
    gas->lattice.model = sfx_choice(settings, "physics.model");
    gas->density = sfx_number(settings, "physics.density");
    gas->obstacles.formula = sfx_field(settings, "mesh.solid");
    gas->initial =
        (struct sfx_lg_flow){{sfx_field(settings, "initial.density"),
                              sfx_field(settings, "initial.u"), sfx_field(settings, "initial.v")}};

    if (end.time != floor(end.time))
        return sfx_refuse(settings, "time.end", "%g is not a whole number of steps", end.time);
    SFX_TRY(sfx_lg_read_drive(gas));
    SFX_TRY(read_size(gas));
    add_frame(gas);

    double steps = fmin((double)end.step, end.time);
    gas->solver.unknowns = (double)gas->lattice.width * gas->lattice.height;
    gas->solver.core_seconds = sfx_lg_core_seconds(gas->solver.unknowns, steps);
    SFX_TRY(read_output(gas, settings, (int64_t)steps));
    if (gas->obstacles.image.bits && gas->solver.unknowns <= most_searched_sites)
        sfx_lg_find_path(gas);
    sfx_lg_describe_results(gas);
    describe(gas);
    return SFX_OK;
}

/* Tiles hold whole words and whole blocks. */
static void cut_tiles(struct sfx_lg *gas, const struct sfx_layout *layout)
{
    struct sfx_tiling *tiling = &gas->solver.tiling;
    const int widest_on_core = 4608; /* for the rings of a pass to fit the first-level cache */
    int unit = gas->block;
    while (unit % SFX_LG_WORD)
        unit *= 2;
    tiling->axis[0] = (struct sfx_tiling_axis){
        .cells = gas->lattice.width,
        .unit = unit,
        .least = 2 * SFX_LG_WORD,
        .most = gas->uses_gpus ? 0 : widest_on_core,
        .cut_cost = 320, /* ghost words, and on average half a vector of padding */
        .periodic = true,
    };
    tiling->axis[1] = (struct sfx_tiling_axis){
        .cells = gas->lattice.height,
        .unit = gas->block,
        .least = 2,
        .cut_cost = SFX_LG_LONGEST_ROUND,
        .periodic = true,
    };
    double round_seconds = sfx_lg_core_seconds(gas->solver.unknowns, SFX_LG_LONGEST_ROUND);
    int count = sfx_layout_tiles(layout, round_seconds);
    if (!gas->uses_gpus && layout->tiles == 0)
        count *= SFX_CEIL_DIV(gas->lattice.width, count * widest_on_core);
    sfx_tiling_cut(tiling, count, sfx_rank(), sfx_rank_count());
}

/* Longer rounds repeat more of the neighbours' rows; shorter ones pay for more exchanges. */
static int choose_round(const struct sfx_lg *gas)
{
    const struct sfx_tiling *tiling = &gas->solver.tiling;
    const struct sfx_tiling_axis *y = &tiling->axis[1];
    double exchange_seconds = gas->uses_gpus ? 500e-6 : tiling->count > 1 ? 30e-6 : 0;
    double row_seconds = sfx_lg_core_seconds((double)gas->lattice.width / tiling->axis[0].tiles, 1);
    int steps = SFX_LG_LONGEST_ROUND;
    while (steps > SFX_LG_LONGEST_PASS && 0.5 * steps * steps * row_seconds > exchange_seconds &&
           steps * 32 > y->cells / y->tiles)
        steps /= 2;
    int fewest_rows = y->tiles > 1 ? sfx_tiling_start(y, 1) : gas->lattice.torus_height;
    return SFX_MIN(steps, SFX_MIN(fewest_rows, gas->lattice.torus_width));
}

static void shape_arrays(struct sfx_lg *gas, int round_steps)
{
    const struct sfx_lg_lattice *lattice = &gas->lattice;
    struct sfx_solver *solver = &gas->solver;
    gas->state.shape = (struct sfx_array_shape){
        .columns = lattice->words,
        .rows = lattice->torus_height,
        .planes = SFX_LG_CHANNELS,
        .cells_per_item = {SFX_LG_WORD, 1},
        .ghost_x = sfx_lg_last_bit(lattice, lattice->words - 1) + 1 < round_steps ? 2 : 1,
        .ghost_y = round_steps,
        .item_size = sizeof(uint32_t),
        .alignment = 16,
    };
    gas->solid.shape = gas->state.shape;
    gas->solid.shape.planes = 1;
    gas->sums.shape = (struct sfx_array_shape){
        .columns = solver->grid.cells[0],
        .rows = solver->grid.cells[1],
        .planes = gas->averaging.every ? SFX_LG_MOMENTS : 0,
        .cells_per_item = {gas->block, gas->block},
        .item_size = sizeof(double),
    };
    struct sfx_array_shape *snapshot = &solver->snapshot.shape;
    *snapshot = gas->sums.shape;
    snapshot->planes = solver->field_count;
    snapshot->ghost_x = snapshot->ghost_y = 1;
}

void sfx_lg_decompose(struct sfx_solver *solver, const struct sfx_layout *layout)
{
    struct sfx_lg *gas = (struct sfx_lg *)solver;
    const struct sfx_tiling *tiling = &solver->tiling;
    gas->uses_gpus = layout->all_cuda_workers > 0;
    cut_tiles(gas, layout);
    int round_steps = choose_round(gas);
    shape_arrays(gas, round_steps);

    /* A lone tile needs nobody's edges, so its tasks can be as long as is comfortable. */
    double task_seconds = gas->uses_gpus ? 0.2 : 0.002;
    double rounds = fmin(task_seconds / sfx_lg_core_seconds(solver->unknowns, round_steps), 32);
    gas->task_steps = round_steps * (tiling->count == 1 ? (int)ceil(rounds) : 1);

    double state_bytes = sfx_array_bytes(tiling, &gas->state.shape);
    double scratch_bytes = layout->cuda_workers * state_bytes / SFX_MAX(tiling->local, 1);
    solver->bytes = state_bytes + scratch_bytes + sfx_array_bytes(tiling, &gas->solid.shape) +
                    sfx_array_bytes(tiling, &gas->sums.shape);
}
