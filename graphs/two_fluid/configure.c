/* Reading the case, and cutting it into tiles. */
#include <stdio.h>

#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "graphs/sides.h"
#include "graphs/two_fluid/parts.h"
#include "graphs/two_fluid/two_fluid.h"

static const double cell_seconds = 15e-9; /* per step, on a core */

static double number_or(const struct sfx_settings *settings, const char *path, double otherwise)
{
    return sfx_has(settings, path) ? sfx_number(settings, path) : otherwise;
}

static int read_mesh(struct sfx_two_fluid *flow)
{
    const double *cells = sfx_list(flow->settings, "mesh.cells");
    const double *size = sfx_list(flow->settings, "mesh.size");
    struct sfx_tf_domain *domain = &flow->domain;
    struct sfx_grid *grid = &flow->solver.grid;
    flow->solver.unknowns = cells[0] * cells[1];
    if (flow->solver.unknowns < 2 || flow->solver.unknowns > ldexp(1, SFX_TAG_BITS))
        return sfx_refuse(flow->settings, "mesh.cells", "a grid has from 2 to 2^%d cells",
                          SFX_TAG_BITS);
    domain->axisymmetric = sfx_choice(flow->settings, "mesh.geometry") == 1;
    grid->cells[2] = 1;
    for (int axis = 0; axis < 2; axis++) {
        domain->cells[axis] = grid->cells[axis] = (int)cells[axis];
        domain->spacing[axis] = size[axis] / cells[axis];
        domain->per_length[axis] = cells[axis] > 1 ? cells[axis] / size[axis] : 0;
        grid->edges[axis] = sfx_alloc(grid->cells[axis] + 1, sizeof(double));
        for (int i = 0; i <= grid->cells[axis]; i++)
            grid->edges[axis][i] = size[axis] * i / cells[axis];
    }
    return SFX_OK;
}

static struct sfx_tf_fluid fluid_of(double gamma, double p_inf)
{
    return (struct sfx_tf_fluid){gamma, p_inf, 1 / (gamma - 1)};
}

static int read_fluids(struct sfx_two_fluid *flow)
{
    const struct sfx_settings *settings = flow->settings;
    struct sfx_tf_fluids *fluids = &flow->domain.fluids;
    fluids->gas = fluids->liquid = fluid_of(sfx_number(settings, "physics.gas.gamma"),
                                            sfx_number(settings, "physics.gas.p_inf"));
    flow->has_liquid = sfx_has(settings, "physics.liquid.gamma");
    if (flow->has_liquid)
        fluids->liquid = fluid_of(sfx_number(settings, "physics.liquid.gamma"),
                                  number_or(settings, "physics.liquid.p_inf", 0));
    else if (sfx_has(settings, "physics.liquid.p_inf"))
        return sfx_refuse(settings, "physics.liquid.gamma", "a liquid needs it too");
    return SFX_OK;
}

static int read_side(struct sfx_two_fluid *flow, int side)
{
    const struct sfx_settings *settings = flow->settings;
    struct sfx_path type = sfx_boundary_path(settings, sfx_side_names[side], "type");
    flow->sides[side] = sfx_choice(settings, type.text);
    bool is_inflow = flow->sides[side] == SFX_TF_INFLOW;
    if (is_inflow && flow->domain.cells[side / 2] == 1)
        return sfx_refuse(settings, type.text, "%s cannot be an inflow with one cell along %c",
                          sfx_side_names[side], "xy"[side / 2]);
    for (int field = 0; field < SFX_TF_PRIMITIVES; field++) {
        struct sfx_path path =
            sfx_boundary_path(settings, sfx_side_names[side], sfx_tf_field_list[field].name);
        const struct sfx_formula *formula = sfx_field(settings, path.text);
        if (formula && !is_inflow)
            return sfx_refuse(settings, path.text, "only an inflow takes values");
        flow->inflows_vary |= formula && sfx_formula_uses(formula) & SFX_USES_T;
    }
    if (side == SFX_YMIN && flow->domain.axisymmetric && !sfx_tf_is_mirror(flow->sides[side]))
        return sfx_refuse(settings, type.text, "ymin is the axis, so its type must be symmetry");
    return SFX_OK;
}

static int read_sides(struct sfx_two_fluid *flow)
{
    unsigned periodic = 0;
    for (int side = 0; side < SFX_SIDES; side++) {
        SFX_TRY(read_side(flow, side));
        periodic |= (unsigned)(flow->sides[side] == SFX_TF_PERIODIC) << side;
    }
    return sfx_check_periodic_sides(flow->settings, periodic);
}

static int read_shock(struct sfx_two_fluid *flow)
{
    const struct sfx_settings *settings = flow->settings;
    const char *mach = "initial.shock.mach", *at = "initial.shock.at";
    const char *towards = "initial.shock.towards";
    if (!sfx_has(settings, mach) && !sfx_has(settings, at) && !sfx_has(settings, towards))
        return SFX_OK;
    if (!sfx_has(settings, mach) || !sfx_has(settings, at))
        return sfx_refuse(settings, "initial.shock", "a shock needs both `mach` and `at`");
    int side = sfx_has(settings, towards) ? sfx_choice(settings, towards) : SFX_XMAX;
    struct sfx_tf_shock *shock = &flow->shock;
    *shock = (struct sfx_tf_shock){sfx_number(settings, mach), sfx_number(settings, at), side / 2,
                                   side % 2 ? 1 : -1};
    if (flow->domain.cells[shock->axis] == 1)
        return sfx_refuse(settings, towards, "there is only one cell along %c", "xy"[shock->axis]);
    double size = sfx_list(settings, "mesh.size")[shock->axis];
    if (shock->at < 0 || shock->at > size)
        return sfx_refuse(settings, at, "%g lies outside the domain, 0 to %g", shock->at, size);
    return SFX_OK;
}

static int read_probes(struct sfx_two_fluid *flow)
{
    struct sfx_tf_probes *probes = &flow->probes;
    const double *size = sfx_list(flow->settings, "mesh.size");
    SFX_TRY(sfx_read_probe_names(flow->settings, &probes->names));
    for (int i = 0; i < probes->names.count; i++) {
        struct sfx_path path = sfx_probe_path(probes->names.items[i]);
        const double *point = sfx_list(flow->settings, path.text);
        for (int axis = 0; axis < 2; axis++) {
            int cells = flow->domain.cells[axis];
            if (point[axis] < 0 || point[axis] > size[axis])
                return sfx_refuse(flow->settings, path.text, "the probe lies outside the mesh");
            probes->cells[i][axis] = SFX_MIN((int)(point[axis] / size[axis] * cells), cells - 1);
        }
    }
    return SFX_OK;
}

int sfx_tf_configure(struct sfx_settings *settings, struct sfx_clock end,
                     struct sfx_solver **solver)
{
    struct sfx_two_fluid *flow = sfx_alloc(1, sizeof *flow);
    *solver = &flow->solver;
    flow->solver.type = &sfx_two_fluid_solver;
    flow->settings = settings;
    flow->order = (int)sfx_integer(settings, "order");
    flow->seed = (uint64_t)sfx_integer(settings, "seed");
    flow->stepper.cfl = number_or(settings, "time.cfl", 0.7);
    flow->stepper.fixed_step = number_or(settings, "time.step", 0);
    SFX_TRY(read_mesh(flow));
    SFX_TRY(read_fluids(flow));
    SFX_TRY(read_sides(flow));
    SFX_TRY(read_shock(flow));
    SFX_TRY(read_probes(flow));
    sfx_tf_name_results(flow);

    /* Unless the steps are given, guess that sound crosses the domain a few times. */
    const int *cells = flow->domain.cells;
    double steps = isinf(end.time)                ? (double)end.step
                   : flow->stepper.fixed_step > 0 ? end.time / flow->stepper.fixed_step
                                                  : 4.0 * SFX_MAX(cells[0], cells[1]);
    flow->solver.core_seconds = cell_seconds * flow->solver.unknowns * steps;
    snprintf(flow->solver.description, sizeof flow->solver.description,
             "two fluids on %d x %d cells, %s, order %d", cells[0], cells[1],
             flow->domain.axisymmetric ? "axisymmetric" : "planar", flow->order);
    return SFX_OK;
}

void sfx_tf_decompose(struct sfx_solver *solver, const struct sfx_layout *layout)
{
    struct sfx_two_fluid *flow = (struct sfx_two_fluid *)solver;
    const int *cells = flow->domain.cells;
    const int reach = sfx_tf_reach(flow->order);
    /* A halo cannot wrap an axis that is shorter than its ghosts; the step does that itself. */
    for (int axis = 0; axis < 2; axis++)
        solver->tiling.axis[axis] = (struct sfx_tiling_axis){
            .cells = cells[axis],
            .unit = 1,
            .least = reach,
            .cut_cost = axis == 0 ? 24 : 2 * reach,
            .periodic =
                flow->sides[axis ? SFX_YMIN : SFX_XMIN] == SFX_TF_PERIODIC && cells[axis] >= reach};
    sfx_tiling_cut(&solver->tiling, sfx_layout_tiles(layout, cell_seconds * solver->unknowns),
                   sfx_rank(), sfx_rank_count());

    struct sfx_array_shape shape = {
        cells[0], cells[1], SFX_TF_FIELDS, {1, 1}, .item_size = sizeof(double)};
    solver->snapshot.shape = shape;
    shape.planes = SFX_TF_PLANES;
    shape.ghost_x = cells[0] > 1 ? reach : 0;
    shape.ghost_y = cells[1] > 1 ? reach : 0;
    shape.lead = shape.alignment = cells[0] >= 64 ? 8 : 0;
    flow->state.shape = flow->next.shape = shape;
    solver->bytes = 2 * sfx_array_bytes(&solver->tiling, &shape);
}

void sfx_tf_sides_of(const struct sfx_two_fluid *flow, int tile, enum sfx_tf_side *sides)
{
    static const int towards[SFX_SIDES][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    const struct sfx_tiling *tiling = &flow->solver.tiling;
    for (int side = 0; side < SFX_SIDES; side++) {
        int neighbour =
            sfx_tiling_neighbour(tiling, tiling->first + tile, towards[side][0], towards[side][1]);
        sides[side] = neighbour < 0 ? flow->sides[side] : SFX_TF_JOINED;
    }
}

double sfx_tf_cost(const struct sfx_two_fluid *flow, int tile, double steps)
{
    return steps * cell_seconds * flow->state.tiles[tile].columns * flow->state.tiles[tile].rows;
}
