/* The states that the case gives: the initial one and the inflows. */
#include <stdatomic.h>

#include "base/key_paths.h"
#include "base/random.h"
#include "graphs/runtime/ranks.h"
#include "graphs/sides.h"
#include "graphs/two_fluid/parts.h"

/* The formulas of one section of the case, for one thread. */
struct sampler {
    const struct sfx_two_fluid *flow;
    struct sfx_path section;
    struct sfx_evaluator *evaluators[SFX_TF_PRIMITIVES]; /* NULL for a field that is not given */
    bool has_noise;
};

static struct sampler open_sampler(const struct sfx_two_fluid *flow, const char *section)
{
    struct sampler sampler = {flow, sfx_path_join("", section)};
    for (int field = 0; field < SFX_TF_PRIMITIVES; field++) {
        const struct sfx_formula *formula =
            sfx_field(flow->settings, sfx_path_join(section, sfx_tf_field_list[field].name).text);
        if (!formula)
            continue;
        sampler.evaluators[field] = sfx_evaluator_create(formula);
        sampler.has_noise |= (sfx_formula_uses(formula) & SFX_USES_NOISE) != 0;
    }
    return sampler;
}

static void close_sampler(struct sampler *sampler)
{
    for (int field = 0; field < SFX_TF_PRIMITIVES; field++) {
        if (sampler->evaluators[field])
            sfx_evaluator_destroy(sampler->evaluators[field]);
    }
}

/* Replaces the values that the section gives. */
static int sample(const struct sampler *sampler, struct sfx_point point, uint64_t cell,
                  double *values)
{
    for (int field = 0; field < SFX_TF_PRIMITIVES; field++) {
        if (sampler->has_noise)
            point.noise = sfx_noise(sfx_key(sampler->flow->seed, field), cell);
        if (sampler->evaluators[field])
            SFX_TRY(sfx_evaluate(sampler->evaluators[field], &point, &values[field]));
    }
    return SFX_OK;
}

static const struct sfx_tf_fluid *fluid_of(const struct sfx_two_fluid *flow, const double *values)
{
    return values[SFX_TF_PHI] == 0 ? &flow->domain.fluids.liquid : &flow->domain.fluids.gas;
}

static int check(const struct sampler *sampler, const struct sfx_point *point, const double *values)
{
    const struct sfx_two_fluid *flow = sampler->flow;
    int field = SFX_TF_PHI;
    const char *rule;
    if (values[SFX_TF_PHI] != 0 && values[SFX_TF_PHI] != 1) {
        rule = "it must be 0 in the liquid and 1 in the gas";
    } else if (values[SFX_TF_PHI] == 0 && !flow->has_liquid) {
        rule = "that is the liquid, which needs physics.liquid.gamma";
    } else if (values[SFX_TF_RHO] <= 0) {
        field = SFX_TF_RHO;
        rule = "a real sound speed needs a positive density";
    } else if (values[SFX_TF_P] + fluid_of(flow, values)->p_inf <= 0) {
        field = SFX_TF_P;
        rule = "a real sound speed needs p + p_inf > 0";
    } else {
        return SFX_OK;
    }
    return sfx_refuse(flow->settings,
                      sfx_path_join(sampler->section.text, sfx_tf_field_list[field].name).text,
                      "is %g at x = %g, y = %g; %s", values[field], point->x, point->y, rule);
}

/* Rankine-Hugoniot, in which a stiffened gas is an ideal one at the pressure p + p_inf. */
static void pass_shock(const struct sfx_tf_shock *shock, const struct sfx_tf_fluid *fluid,
                       double *values)
{
    double gamma = fluid->gamma, squared = shock->mach * shock->mach;
    double p = values[SFX_TF_P] + fluid->p_inf;
    double speed = shock->mach * sqrt(gamma * p / values[SFX_TF_RHO]);
    double compression = (gamma + 1) * squared / ((gamma - 1) * squared + 2);
    values[SFX_TF_RHO] *= compression;
    values[SFX_TF_U + shock->axis] += shock->sign * speed * (1 - 1 / compression);
    values[SFX_TF_P] += p * 2 * gamma / (gamma + 1) * (squared - 1);
}

static int sample_initial(const struct sampler *initial, struct sfx_point point, uint64_t cell,
                          double *values)
{
    const struct sfx_two_fluid *flow = initial->flow;
    const struct sfx_tf_shock *shock = &flow->shock;
    for (int field = 0; field < SFX_TF_PRIMITIVES; field++)
        values[field] = field == SFX_TF_PHI && !flow->has_liquid;
    SFX_TRY(sample(initial, point, cell, values));
    SFX_TRY(check(initial, &point, values));
    if (shock->mach > 0 && shock->sign * ((shock->axis ? point.y : point.x) - shock->at) <= 0)
        pass_shock(shock, fluid_of(flow, values), values);
    return SFX_OK;
}

/* Returns the cell's rate. */
static double store(const struct sfx_tf_domain *domain, int row, const double *values, double *to,
                    ptrdiff_t pitch)
{
    struct sfx_tf_cell cell = sfx_tf_load(values, 1, 1);
    cell.signed_rho *= values[SFX_TF_PHI] == 0 ? 1 : -1;
    sfx_tf_store(to, pitch, cell, 1);
    return sfx_tf_rate(domain, row, cell);
}

struct filler {
    const struct sfx_two_fluid *flow;
    _Atomic double rate;
};

static int fill_row(const struct sampler *initial, struct sfx_rows rows, int row, double *rate)
{
    const struct sfx_two_fluid *flow = initial->flow;
    const struct sfx_tile *tile = rows.place;
    double *cells = (double *)rows.cells + sfx_tile_index(tile, row, 0, 0);
    for (int column = 0; column < tile->columns; column++) {
        double values[SFX_TF_PRIMITIVES], volume;
        struct sfx_point point =
            sfx_grid_point(&flow->solver.grid, tile->x0 + column, tile->y0 + row, 0, &volume);
        SFX_TRY(sample_initial(initial, point, sfx_tf_cell_number(&flow->domain, tile, row, column),
                               values));
        *rate =
            fmax(*rate, store(&flow->domain, tile->y0 + row, values, cells + column, tile->pitch));
    }
    return SFX_OK;
}

static int fill_rows(void *context, struct sfx_rows rows)
{
    struct filler *filler = context;
    struct sampler initial = open_sampler(filler->flow, "initial");
    int status = SFX_OK, end = SFX_MIN(rows.end, rows.place->rows);
    double rate = 0;
    for (int row = SFX_MAX(rows.begin, 0); row < end && status == SFX_OK; row++)
        status = fill_row(&initial, rows, row, &rate);
    close_sampler(&initial);
    double seen = filler->rate;
    while (rate > seen && !atomic_compare_exchange_weak(&filler->rate, &seen, rate))
        continue;
    return status;
}

int sfx_tf_initialise(struct sfx_solver *solver)
{
    struct sfx_two_fluid *flow = (struct sfx_two_fluid *)solver;
    struct filler filler = {flow};
    int status = sfx_array_visit(&flow->state, STARPU_W, fill_rows, &filler);
    flow->stepper.latest_rate = filler.rate;
    return status;
}

/* The formulas are evaluated on the side itself, also beside the tile's ghosts. */
static int fill_side(struct sfx_two_fluid *flow, const struct sampler *initial,
                     const struct sampler *inflow, const struct sfx_tile *tile, int side,
                     double time, double *table)
{
    const int along = side < SFX_YMIN, cells = flow->domain.cells[along];
    const int first = along ? tile->y0 : tile->x0, count = along ? tile->rows : tile->columns;
    const int ghosts = along ? tile->ghost_y : tile->ghost_x;
    const struct sfx_grid *grid = &flow->solver.grid;
    for (int position = -ghosts; position < count + ghosts; position++) {
        int at[2];
        at[along] = sfx_tf_origin_of(flow->sides, along, first + position, cells).index;
        at[!along] = side % 2 ? grid->cells[!along] - 1 : 0;
        double values[SFX_TF_PRIMITIVES], volume;
        struct sfx_point point = sfx_grid_point(grid, at[0], at[1], 0, &volume);
        *(along ? &point.x : &point.y) = grid->edges[!along][at[!along] + side % 2];
        uint64_t cell = (uint64_t)at[1] * grid->cells[0] + at[0];
        SFX_TRY(sample_initial(initial, point, cell, values));
        point.t = time;
        SFX_TRY(sample(inflow, point, cell, values));
        SFX_TRY(check(inflow, &point, values));
        double rate = store(&flow->domain, at[1], values,
                            table + sfx_tf_inflow_index(tile, side, position), 1);
        flow->stepper.inflow_rate = fmax(flow->stepper.inflow_rate, sfx_tagged_rate(rate));
    }
    return SFX_OK;
}

/* The table is a new handle, so that the steps in flight need not be waited for. */
static int fill_table(struct sfx_two_fluid *flow, const struct sampler *initial, int tile,
                      double time)
{
    const struct sfx_tile *place = &flow->state.tiles[tile];
    enum sfx_tf_side sides[SFX_SIDES];
    sfx_tf_sides_of(flow, tile, sides);
    double *table = NULL;
    int status = SFX_OK;
    for (int side = 0; side < SFX_SIDES && status == SFX_OK; side++) {
        if (sides[side] != SFX_TF_INFLOW)
            continue;
        if (!table) {
            sfx_handle_destroy(flow->inflows[tile]);
            flow->inflows[tile] =
                sfx_handle_create(sfx_tf_inflow_index(place, SFX_SIDES, 0) * sizeof *table);
            table = sfx_handle_acquire(flow->inflows[tile], STARPU_W);
        }
        struct sfx_path type = sfx_boundary_path(flow->settings, sfx_side_names[side], "type");
        struct sampler inflow = open_sampler(flow, sfx_path_parent(type.text).text);
        status = fill_side(flow, initial, &inflow, place, side, time, table);
        close_sampler(&inflow);
    }
    if (table)
        starpu_data_release(flow->inflows[tile]);
    return status;
}

int sfx_tf_fill_inflows(struct sfx_two_fluid *flow, double time)
{
    struct sampler initial = open_sampler(flow, "initial");
    int status = SFX_OK;
    flow->stepper.inflow_rate = 0;
    for (int tile = 0; tile < flow->solver.tiling.local && status == SFX_OK; tile++)
        status = fill_table(flow, &initial, tile, time);
    close_sampler(&initial);
    MPI_Allreduce(MPI_IN_PLACE, &flow->stepper.inflow_rate, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return sfx_agree(status);
}
