/* From a lattice to tiles, and to the rounds in which they step. */
#include <math.h>

#include "graphs/lattice_gas/lattice_gas.h"
#include "graphs/runtime/ranks.h"

/* Wider rows fill the vectors well enough, and their bands would overflow the caches. */
static const int most_folded_words = 32;

struct round {
    int steps;
    bool folded;
};

double sfx_lg_core_seconds(double sites, double steps)
{
    return sites * steps / 25e9;
}

/* On a core, for some whole rows. The ghost rows are updated too, half of them on average. */
static double round_seconds(const struct sfx_lg *gas, int rows, struct round round)
{
    const double row_start = 0.3, folding = 2; /* each worth so many updates of a vector */
    const int words = gas->lattice.words, lanes = SFX_LG_MOST_LANES, steps = round.steps;
    const double vector = sfx_lg_core_seconds(lanes * SFX_LG_WORD, 1);
    if (!round.folded)
        return vector * steps * (rows + steps) * (ceil((words + 2.0) / lanes) + row_start);
    double band = 2 * ceil(0.5 * rows / lanes);
    return vector * words * (steps * (band + steps) + folding * (band + 2 * steps));
}

static bool may_fold(const struct sfx_lg *gas)
{
    return !gas->uses_gpus && gas->lattice.words <= most_folded_words;
}

static int count_tiles(const struct sfx_lg *gas, const struct sfx_layout *layout)
{
    const int rows = gas->lattice.height;
    double plain = round_seconds(gas, rows, (struct round){SFX_LG_LONGEST_ROUND, false});
    double folded = round_seconds(gas, rows, (struct round){SFX_LG_LONGEST_ROUND, true});
    return sfx_layout_tiles(layout, may_fold(gas) ? fmin(plain, folded) : plain);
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
    int count = count_tiles(gas, layout);
    if (!gas->uses_gpus && layout->tiles == 0)
        count *= SFX_CEIL_DIV(gas->lattice.width, count * widest_on_core);
    sfx_tiling_cut(tiling, count, sfx_rank(), sfx_rank_count());
}

static double exchange_seconds(const struct sfx_lg *gas)
{
    return gas->uses_gpus ? 500e-6 : gas->solver.tiling.count > 1 ? 30e-6 : 0;
}

static int fewest_rows(const struct sfx_lg *gas)
{
    const struct sfx_tiling_axis *y = &gas->solver.tiling.axis[1];
    return y->tiles > 1 ? sfx_tiling_start(y, 1) : gas->lattice.torus_height;
}

/* Longer rounds repeat more of the neighbours' rows; shorter ones pay for more exchanges. */
static int unfolded_steps(const struct sfx_lg *gas)
{
    const struct sfx_tiling *tiling = &gas->solver.tiling;
    const struct sfx_tiling_axis *y = &tiling->axis[1];
    double row_seconds = sfx_lg_core_seconds((double)gas->lattice.width / tiling->axis[0].tiles, 1);
    int steps = SFX_LG_LONGEST_ROUND;
    while (steps > SFX_LG_LONGEST_PASS &&
           0.5 * steps * steps * row_seconds > exchange_seconds(gas) &&
           steps * 32 > y->cells / y->tiles)
        steps /= 2;
    return SFX_MIN(steps, SFX_MIN(fewest_rows(gas), gas->lattice.torus_width));
}

static double step_seconds(const struct sfx_lg *gas, struct round round)
{
    return (round_seconds(gas, fewest_rows(gas), round) + exchange_seconds(gas)) / round.steps;
}

static struct round choose_round(const struct sfx_lg *gas)
{
    struct round best = {unfolded_steps(gas), false};
    if (!may_fold(gas) || gas->solver.tiling.axis[0].tiles > 1)
        return best;
    const int longest = SFX_MIN(SFX_LG_LONGEST_ROUND, fewest_rows(gas));
    for (struct round round = {SFX_LG_LONGEST_PASS, true}; round.steps <= longest;
         round.steps *= 2) {
        if (step_seconds(gas, round) < step_seconds(gas, best))
            best = round;
    }
    return best;
}

/* The tiles are handed out one by one. */
static double parallel_step_seconds(const struct sfx_lg *gas)
{
    const double handing_out = 1e-6;
    const struct sfx_tiling *tiling = &gas->solver.tiling;
    const struct sfx_tiling_axis *y = &tiling->axis[1];
    struct round round = choose_round(gas);
    int most_rows = SFX_CEIL_DIV(SFX_CEIL_DIV(y->cells, y->unit), y->tiles) * y->unit;
    return (round_seconds(gas, most_rows, round) + exchange_seconds(gas) +
            handing_out * tiling->count / tiling->ranks) /
           round.steps;
}

/* Ghost rows make a small tile's task longer than its share, so more tiles may pay than the work
 * alone suggests, or fewer. */
static void recut_for_idle_cores(struct sfx_lg *gas, const struct sfx_layout *layout)
{
    struct sfx_tiling *tiling = &gas->solver.tiling, best = *tiling;
    double shortest = parallel_step_seconds(gas);
    for (int count = tiling->ranks; count <= layout->all_cpu_workers; count += tiling->ranks) {
        sfx_tiling_cut(tiling, count, sfx_rank(), sfx_rank_count());
        double seconds = parallel_step_seconds(gas);
        if (tiling->axis[0].tiles == 1 && tiling->count == count && seconds < shortest) {
            shortest = seconds;
            best = *tiling;
        }
    }
    *tiling = best;
}

static void shape_arrays(struct sfx_lg *gas, const struct sfx_layout *layout, struct round round)
{
    const struct sfx_lg_lattice *lattice = &gas->lattice;
    struct sfx_solver *solver = &gas->solver;
    gas->state.shape = (struct sfx_array_shape){
        .columns = lattice->words,
        .rows = lattice->torus_height,
        .planes = SFX_LG_CHANNELS,
        .cells_per_item = {SFX_LG_WORD, 1},
        .ghost_x = sfx_lg_last_bit(lattice, lattice->words - 1) + 1 < round.steps ? 2 : 1,
        .ghost_y = round.steps,
        .item_size = sizeof(uint32_t),
        .alignment = 16,
    };
    if (round.folded)
        gas->state.shape.ghost_x = 0;
    /* Only a core's vectors along rows need the padding, which would be most of a narrow row. */
    if (round.folded || (layout->all_cpu_workers == 0 && lattice->words <= most_folded_words))
        gas->state.shape.alignment = 0;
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
    if (!gas->uses_gpus && layout->tiles == 0 && tiling->count < layout->all_cpu_workers &&
        tiling->axis[0].tiles == 1)
        recut_for_idle_cores(gas, layout);
    struct round round = choose_round(gas);
    shape_arrays(gas, layout, round);

    /* A lone tile needs nobody's edges, so its tasks can be as long as is comfortable. */
    double task_seconds = gas->uses_gpus ? 0.2 : 0.002;
    double rounds = fmin(task_seconds / sfx_lg_core_seconds(solver->unknowns, round.steps), 32);
    gas->task_steps = round.steps * (tiling->count == 1 ? (int)ceil(rounds) : 1);

    double state_bytes = sfx_array_bytes(tiling, &gas->state.shape);
    int copies = round.folded ? SFX_MIN(layout->cpu_workers, tiling->local) : layout->cuda_workers;
    double scratch_bytes = copies * state_bytes / SFX_MAX(tiling->local, 1);
    solver->bytes = state_bytes + scratch_bytes + sfx_array_bytes(tiling, &gas->solid.shape) +
                    sfx_array_bytes(tiling, &gas->sums.shape);
}
