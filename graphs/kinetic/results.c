/* The fields, series and pictures of each model. */
#include "graphs/kinetic/parts.h"

static void add_field(struct sfx_kinetic *kinetic, const char *name, const char *description)
{
    kinetic->fields[kinetic->solver.field_count++] = (struct sfx_quantity){name, "1", description};
}

static void add_vector(struct sfx_kinetic *kinetic, const char *const names[3], int count,
                       const char *description)
{
    for (int axis = 0; axis < SFX_MIN(count, 3); axis++)
        add_field(kinetic, names[axis], description);
}

void sfx_kinetic_name_fields(struct sfx_kinetic *kinetic)
{
    int dimension = kinetic->shape.dimension;
    kinetic->solver.fields = kinetic->fields;
    if (kinetic->variant.model == SFX_KINETIC_MAXWELL) {
        add_vector(kinetic, (const char *[]){"ex", "ey", "ez"}, 3, "electric field");
        add_vector(kinetic, (const char *[]){"hx", "hy", "hz"}, 3, "magnetic field");
        return;
    }
    add_field(kinetic, "rho", "density");
    add_vector(kinetic, (const char *[]){"u", "v", "w"}, dimension, "velocity");
    add_field(kinetic, "p", "pressure");
    if (kinetic->variant.model == SFX_MHD) {
        add_vector(kinetic, (const char *[]){"bx", "by", "bz"}, dimension, "magnetic field");
        add_field(kinetic, "current", "curl of the magnetic field; in 3D its magnitude");
    } else if (kinetic->variant.model == SFX_NAVIER_STOKES) {
        add_field(kinetic, "vorticity", "curl of the velocity; in 3D its magnitude");
    }
}

static void add_series(struct sfx_kinetic *kinetic, int total, const char *name,
                       const char *description)
{
    kinetic->series_totals[kinetic->solver.series_count] = total;
    kinetic->series[kinetic->solver.series_count++] = (struct sfx_quantity){name, "1", description};
}

static void name_fluid_series(struct sfx_kinetic *kinetic)
{
    static const char *const momenta[] = {"momentum_x", "momentum_y", "momentum_z"};
    static const char *const forces[] = {"force_x", "force_y", "force_z"};
    int dimension = SFX_MIN(kinetic->shape.dimension, 3);
    add_series(kinetic, SFX_KINETIC_CONSERVED, "mass", "integral of the density");
    for (int axis = 0; axis < dimension; axis++)
        add_series(kinetic, SFX_KINETIC_CONSERVED + 1 + axis, momenta[axis],
                   "integral of the momentum");
    for (int axis = 0; axis < dimension && kinetic->measures_force; axis++)
        add_series(kinetic, SFX_KINETIC_FORCE + axis, forces[axis],
                   "force on the measured boundaries");
    add_series(kinetic, SFX_KINETIC_NEGATED_DENSITY, "least_density", "at a node");
    if (kinetic->shape.pressure != SFX_NONE)
        add_series(kinetic, SFX_KINETIC_NEGATED_PRESSURE, "least_pressure", "at a node");
}

void sfx_kinetic_name_series(struct sfx_kinetic *kinetic)
{
    enum sfx_kinetic_model model = kinetic->variant.model;
    kinetic->solver.series = kinetic->series;
    kinetic->solver.sums = SFX_KINETIC_SUMS;
    kinetic->solver.maxima = SFX_KINETIC_TOTALS - SFX_KINETIC_SUMS;
    if (model != SFX_KINETIC_MAXWELL)
        name_fluid_series(kinetic);
    if (model == SFX_EULER)
        add_series(kinetic, SFX_KINETIC_CONSERVED + kinetic->shape.dimension + 1, "energy",
                   "integral of the total energy");
    if (model == SFX_MHD || model == SFX_KINETIC_MAXWELL)
        add_series(kinetic, SFX_KINETIC_ENERGY, "energy",
                   "integral of the energy of the flow and the fields");
    else
        add_series(kinetic, SFX_KINETIC_ENERGY, "kinetic_energy", "integral of the kinetic energy");
    if (kinetic->shape.curl_of != SFX_NONE)
        add_series(kinetic, SFX_KINETIC_CURL, model == SFX_MHD ? "peak_current" : "peak_vorticity",
                   "largest magnitude at a node");
    add_series(kinetic, SFX_KINETIC_SPEED, "needed_speed",
               "least lattice speed that suits the state");
}

/* Without `totals`, the fields are the snapshot's. */
static void submit_observe(struct sfx_kinetic *kinetic, struct sfx_reduction *totals)
{
    FOR_EACH_TILE (tile, &kinetic->solver.tiling) {
        struct sfx_buffers buffers = {0};
        struct sfx_kinetic_observe o = {sfx_kinetic_use_boundary(kinetic, tile, &buffers),
                                        kinetic->weights[tile].counts, kinetic->lead};
        o.buffers.quadrature = sfx_use(&buffers, kinetic->weights[tile].handle, STARPU_R);
        o.buffers.fields =
            totals ? sfx_use(&buffers, kinetic->scratch, STARPU_SCRATCH)
                   : sfx_use(&buffers, kinetic->solver.snapshot.handles[tile], STARPU_W);
        o.buffers.partials = sfx_use(&buffers, kinetic->partials, STARPU_SCRATCH);
        o.buffers.totals = sfx_use(&buffers, totals ? totals->parts[tile] : NULL, STARPU_W);
        sfx_submit(&sfx_kinetic_observe_codelet, &buffers, &o, sizeof o,
                   2e-9 * o.boundary.state.count * sfx_plane_count(kinetic->shape));
    }
}

void sfx_kinetic_submit_measure(struct sfx_solver *solver, struct sfx_reduction *totals)
{
    submit_observe((struct sfx_kinetic *)solver, totals);
}

void sfx_kinetic_submit_snapshot(struct sfx_solver *solver, struct sfx_clock now)
{
    (void)now;
    submit_observe((struct sfx_kinetic *)solver, NULL);
}

int sfx_kinetic_judge(const struct sfx_solver *solver, const double *record)
{
    const struct sfx_kinetic *kinetic = (const struct sfx_kinetic *)solver;
    const double *totals = record + SFX_RECORD_TOTALS;
    const char *fault = !isfinite(totals[SFX_KINETIC_ENERGY])       ? "the run diverged"
                        : totals[SFX_KINETIC_NEGATED_DENSITY] >= 0  ? "the density turned negative"
                        : totals[SFX_KINETIC_NEGATED_PRESSURE] >= 0 ? "the pressure turned negative"
                                                                    : NULL;
    if (!fault)
        return SFX_OK;
    return sfx_fail(
        SFX_FAILED,
        "%s by step %.0f, t = %g; try a finer mesh, a shorter step or a larger physics.%s", fault,
        record[SFX_RECORD_STEP], record[SFX_RECORD_TIME],
        kinetic->shape.has_lattice ? "sound_speed" : "lattice_speed");
}

void sfx_kinetic_series_row(const struct sfx_solver *solver, const struct sfx_history *history,
                            int index, double *row)
{
    const double *totals = sfx_record(history, index) + SFX_RECORD_TOTALS;
    for (int i = 0; i < solver->series_count; i++) {
        int total = ((const struct sfx_kinetic *)solver)->series_totals[i];
        bool negated =
            total == SFX_KINETIC_NEGATED_DENSITY || total == SFX_KINETIC_NEGATED_PRESSURE;
        row[i] = negated ? -totals[total] : totals[total];
    }
}

int sfx_kinetic_views(const struct sfx_solver *solver, struct sfx_clock now, struct sfx_view *views)
{
    (void)now;
    const struct sfx_kinetic *kinetic = (const struct sfx_kinetic *)solver;
    struct sfx_kinetic_shape s = kinetic->shape;
    if (kinetic->variant.model == SFX_KINETIC_MAXWELL) {
        views[0] = (struct sfx_view){"ez", "Electric field along z", "ez", 2, -1, true};
        views[1] = (struct sfx_view){"hz", "Magnetic field along z", "hz", 5, -1, true};
        return 2;
    }
    views[0] = (struct sfx_view){"speed", "Speed", "speed", 1, 2};
    views[1] = (struct sfx_view){"pressure", "Pressure", "p", s.dimension + 1, -1};
    if (s.curl_of == SFX_NONE) {
        views[2] = (struct sfx_view){"density", "Density", "rho", 0, -1};
        return 3;
    }
    const char *name = kinetic->fields[s.fields].name;
    views[2] = (struct sfx_view){
        name, s.vector ? "Current" : "Vorticity", name, s.fields, -1, s.dimension == 2};
    return 3;
}

void sfx_kinetic_conclude(const struct sfx_solver *solver, const struct sfx_history *history,
                          struct sfx_diagnostics *diagnostics)
{
    const struct sfx_kinetic *kinetic = (const struct sfx_kinetic *)solver;
    double row[SFX_MOST_KINETIC_SERIES] = {0}, needed = 0;
    sfx_kinetic_series_row(solver, history, history->count - 1, row);
    for (int i = 0; i < solver->series_count; i++)
        sfx_report(diagnostics, solver->series[i].name, row[i], "");
    for (int i = 0; i < history->count; i++)
        needed = fmax(needed, sfx_record(history, i)[SFX_RECORD_TOTALS + SFX_KINETIC_SPEED]);
    sfx_report(diagnostics, "lattice_speed", kinetic->physics.lambda, "");
    sfx_report_flag(diagnostics, "subcharacteristic", needed <= kinetic->physics.lambda);
    sfx_streaming_report(&kinetic->streaming, diagnostics);
    if (needed > kinetic->physics.lambda)
        diagnostics->remark =
            kinetic->shape.has_lattice
                ? "the flow passed a Mach number of 0.5, and so left the sub-characteristic "
                  "condition; raise physics.sound_speed"
                : "the run left the sub-characteristic condition; raise physics.lattice_speed "
                  "above "
                  "the largest needed_speed in series.nc";
}
