/* What the lattice gas writes: its fields, its pictures and its time series. */
#include <math.h>

#include "base/memory.h"
#include "codelets/lattice_gas/fields.h"
#include "codelets/lattice_gas/measure.h"
#include "graphs/lattice_gas/lattice_gas.h"

static const struct sfx_quantity fields[SFX_LG_FIELDS] = {
    {"density", "1", "mean occupation of a channel on the fluid sites"},
    {"u", "1", "velocity along x, in links per step"},
    {"v", "1", "velocity along y, in links per step"},
    {"vorticity", "1", "vorticity, per step"},
    {"solid", "1", "share of the sites that are solid", .constant = true},
    {"mean_density", "1", "time average of density"},
    {"mean_u", "1", "time average of u, weighted by mass"},
    {"mean_v", "1", "time average of v, weighted by mass"},
    {"mean_vorticity", "1", "vorticity of the time average"},
};

enum {
    MASS,
    DENSITY,
    VELOCITY,
    FORCE = VELOCITY + 2
};

static const struct sfx_quantity series[] = {
    {"mass", "1", "particles on the fluid sites"},
    {"density", "1", "mean occupation of a channel on the fluid sites"},
    {"u", "1", "mean velocity of the fluid along x, in links per step"},
    {"v", "1", "mean velocity of the fluid along y, in links per step"},
    {"force_x", "1", "force on the obstacles along x, averaged since the last record"},
    {"force_y", "1", "force on the obstacles along y, averaged since the last record"},
};

void sfx_lg_describe_results(struct sfx_lg *gas)
{
    struct sfx_solver *solver = &gas->solver;
    const int sites[2] = {gas->lattice.width, gas->lattice.height};
    const double spacing[2] = {1, sfx_lg_row_spacing(gas->lattice.model)};
    for (int axis = 0; axis < 2; axis++) {
        int cells = SFX_CEIL_DIV(sites[axis], gas->block);
        solver->grid.cells[axis] = cells;
        solver->grid.edges[axis] = sfx_alloc(cells + 1, sizeof(double));
        for (int i = 0; i <= cells; i++)
            solver->grid.edges[axis][i] = SFX_MIN(i * gas->block, sites[axis]) * spacing[axis];
    }
    solver->grid.cells[2] = 1;
    solver->length = (struct sfx_unit){"1", "links"};
    solver->time = (struct sfx_unit){"1", "steps"};
    solver->fields = fields;
    solver->field_count = gas->averaging.every ? SFX_LG_FIELDS : SFX_LG_MEAN;
    solver->series = series;
    solver->series_count = SFX_COUNT(series);
    solver->sums = SFX_LG_TOTALS;
}

int sfx_lg_views(const struct sfx_solver *solver, struct sfx_clock now, struct sfx_view *views)
{
    const struct sfx_lg *gas = (const struct sfx_lg *)solver;
    bool averaged = sfx_lg_samples(gas->averaging, now.step) > 0;
    int first = averaged ? SFX_LG_MEAN : 0;
    views[0] = (struct sfx_view){"speed",          averaged ? "Mean speed" : "Speed",
                                 "links per step", first + SFX_LG_U,
                                 first + SFX_LG_V, false};
    views[1] = (struct sfx_view){"vorticity", averaged ? "Mean vorticity" : "Vorticity",
                                 "per step",  first + SFX_LG_VORTICITY,
                                 -1,          true};
    views[2] = (struct sfx_view){"density",
                                 averaged ? "Mean density" : "Density",
                                 "occupation per channel",
                                 first + SFX_LG_DENSITY,
                                 -1,
                                 false,
                                 true};
    return 3;
}

/* What the drive has supplied and the particles no longer carry. */
static double impulse(const double *totals, int axis)
{
    return totals[SFX_LG_SUPPLIED_MOMENTUM + axis] - totals[SFX_LG_FLUID_MOMENTUM + axis] -
           totals[SFX_LG_SOLID_MOMENTUM + axis];
}

double sfx_lg_obstacle_force(const struct sfx_lg *gas, const double *earlier, const double *later,
                             int axis)
{
    double gained =
        impulse(later + SFX_RECORD_TOTALS, axis) - impulse(earlier + SFX_RECORD_TOTALS, axis);
    double steps = later[SFX_RECORD_STEP] - earlier[SFX_RECORD_STEP];
    return steps > 0 ? gained * sfx_lg_momentum_unit(gas, axis) / steps : 0;
}

void sfx_lg_series_row(const struct sfx_solver *solver, const struct sfx_history *history,
                       int index, double *row)
{
    const struct sfx_lg *gas = (const struct sfx_lg *)solver;
    const double *record = sfx_record(history, index);
    const double *totals = record + SFX_RECORD_TOTALS;
    row[MASS] = totals[SFX_LG_FLUID_MASS];
    row[DENSITY] =
        row[MASS] / fmax(totals[SFX_LG_FLUID_SITES], 1) / sfx_lg_capacity(gas->lattice.model);
    for (int axis = 0; axis < 2; axis++) {
        row[VELOCITY + axis] = totals[SFX_LG_FLUID_MOMENTUM + axis] *
                               sfx_lg_momentum_unit(gas, axis) / fmax(row[MASS], 1);
        row[FORCE + axis] =
            sfx_lg_obstacle_force(gas, sfx_record(history, SFX_MAX(index - 1, 0)), record, axis);
    }
}
