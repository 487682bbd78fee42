/* The Earth's rotation, a canopy, and an initial wind by the compass. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "codelets/atmosphere/forces.h"
#include "graphs/les/atmosphere_cells.h"
#include "graphs/les/atmosphere_wind.h"
#include "graphs/runtime/ranks.h"

enum {
    CANOPY_NOISE = 64
};

static const double earth_rotation = 7.292115e-5; /* rad/s */
static const double usual_drag = 0.2;
/* Stability rates per |f|: an inertial oscillation then loses 0.1% in a period. */
static const double turning_rate = 10;
/* And per c_d a |u|: disturbances decay at twice that, and get under half the stable step. */
static const double braking_rate = 6;

struct atmosphere {
    double coriolis, geostrophic[2];
    const struct sfx_formula *leaf_density; /* or NULL */
    double drag_coefficient;
    struct sfx_formula *initial_wind[2]; /* or NULL */

    /* Arrays with no planes are absent. */
    struct sfx_array drag;
    struct sfx_array given; /* the sources from formulas, which the forces would overwrite */
    struct sfx_reduction largest_drag;
    double drag_rate;  /* the stability rate of the canopy, before the last step */
    double least_rate; /* the LES's own */
};

static double number_or(const struct sfx_settings *settings, const char *path, double fallback)
{
    return sfx_has(settings, path) ? sfx_number(settings, path) : fallback;
}

static int read_rotation(const struct sfx_les *les, struct atmosphere *air)
{
    const struct sfx_settings *settings = les->settings;
    double latitude = number_or(settings, "physics.latitude", 0) * M_PI / 180;
    air->coriolis = number_or(settings, "physics.coriolis", 2 * earth_rotation * sin(latitude));
    air->geostrophic[0] = number_or(settings, "physics.geostrophic.u", 0);
    air->geostrophic[1] = number_or(settings, "physics.geostrophic.v", 0);
    SFX_TRY(sfx_les_read_wind(les, "physics.geostrophic", air->geostrophic));
    if (air->coriolis == 0 && hypot(air->geostrophic[0], air->geostrophic[1]) > 0)
        return sfx_refuse(settings, "physics.geostrophic",
                          "drives nothing without rotation; give a physics.latitude or a "
                          "physics.coriolis other than 0");
    return SFX_OK;
}

static int read_canopy(const struct sfx_settings *settings, struct atmosphere *air)
{
    air->leaf_density = sfx_field(settings, "physics.canopy.density");
    air->drag_coefficient = number_or(settings, "physics.canopy.drag", usual_drag);
    if (!air->leaf_density && sfx_has(settings, "physics.canopy.drag"))
        return sfx_refuse(settings, "physics.canopy", "needs `density`, the leaf area per volume");
    return SFX_OK;
}

static bool has_forces(const struct atmosphere *air)
{
    return air->coriolis != 0 || air->leaf_density;
}

static void bound_step(struct sfx_les *les, const struct atmosphere *air)
{
    const struct sfx_terrain *terrain = &les->domain.terrain;
    struct sfx_les_drive *drive = &les->drive;
    double f = fabs(air->coriolis);
    drive->steady = fmax(drive->steady, f);
    drive->onset = fmax(drive->onset, turning_rate * f);
    for (int axis = 0; axis < 2; axis++) {
        double push = f * fabs(air->geostrophic[1 - axis]);
        if (terrain->cells[axis] > 1)
            drive->onset = fmax(drive->onset, sqrt(push / sfx_terrain_spacing(terrain, axis)));
    }
}

static int configure(struct sfx_les *les, void **own)
{
    struct atmosphere read = {0};
    SFX_TRY(read_rotation(les, &read));
    SFX_TRY(read_canopy(les->settings, &read));
    if (!has_forces(&read) && !sfx_has(les->settings, "initial.speed") &&
        !sfx_has(les->settings, "initial.direction"))
        return SFX_OK;
    struct atmosphere *air = *own = sfx_alloc(1, sizeof *air);
    *air = read;
    SFX_TRY(sfx_les_read_wind_formulas(les, "initial", air->initial_wind));
    for (int axis = 0; axis < 2 && air->initial_wind[axis]; axis++)
        les->initial[axis] = air->initial_wind[axis];
    les->sourced_by_additions |= has_forces(air);
    bound_step(les, air);
    return SFX_OK;
}

static double decompose(struct sfx_les *les, void *own)
{
    struct atmosphere *air = own;
    const struct sfx_les_domain *domain = &les->domain;
    bool given = has_forces(air) && (les->sources[0] || les->sources[1] || les->sources[2]);
    air->given.shape = les->arrays[SFX_LES_SOURCE].shape;
    air->given.shape.planes *= given;
    air->drag.shape = sfx_les_shape(
        &domain->terrain, air->leaf_density ? domain->terrain.cells[2] : 0, domain->single);
    return sfx_array_bytes(domain->tiling, &air->given.shape) +
           sfx_array_bytes(domain->tiling, &air->drag.shape);
}

static int allocate(struct sfx_les *les, void *own)
{
    struct atmosphere *air = own;
    struct sfx_solver *solver = &les->solver;
    if (air->given.shape.planes > 0)
        sfx_array_create(&air->given, &solver->tiling);
    if (!air->leaf_density)
        return SFX_OK;
    sfx_array_create(&air->drag, &solver->tiling);
    sfx_reduction_create(&air->largest_drag, solver->tiling.local, 0, 1);
    solver->numbers[solver->number_count++] =
        (struct sfx_state_number){"drag_rate", &air->drag_rate};
    return sfx_agree(sfx_les_fill_amount(les, &air->drag, air->leaf_density, CANOPY_NOISE, 0,
                                         air->drag_coefficient));
}

static starpu_data_handle_t handle_of(const struct sfx_array *array, int tile)
{
    return array->shape.planes > 0 ? array->handles[tile] : NULL;
}

static void keep_given_sources(struct sfx_les *les, struct atmosphere *air)
{
    if (air->given.shape.planes == 0)
        return;
    FOR_EACH_TILE (tile, les->domain.tiling)
        sfx_submit_copy(air->given.handles[tile], les->arrays[SFX_LES_SOURCE].handles[tile]);
}

static void submit_forces(struct sfx_les *les, struct atmosphere *air)
{
    const double cell_seconds = 2e-9;
    const struct sfx_les_task task = {
        .modes = {[SFX_LES_STATE] = STARPU_R,
                  [SFX_LES_SOURCE] = STARPU_RW,
                  [SFX_LES_SCRATCH] = STARPU_SCRATCH,
                  [SFX_LES_TOTALS] = air->leaf_density ? STARPU_W : STARPU_NONE},
        .totals = &air->largest_drag};
    FOR_EACH_TILE (tile, les->domain.tiling) {
        struct sfx_buffers buffers = {0};
        struct sfx_forces_arguments arguments = {sfx_les_arguments_of(les, &task, tile, &buffers),
                                                 air->coriolis,
                                                 {air->geostrophic[0], air->geostrophic[1]}};
        arguments.given = sfx_use(&buffers, handle_of(&air->given, tile), STARPU_R);
        arguments.drag = sfx_use(&buffers, handle_of(&air->drag, tile), STARPU_R);
        const struct sfx_tile *place = &arguments.les.mesh.tile;
        sfx_submit(&sfx_forces_codelet, &buffers, &arguments, sizeof arguments,
                   cell_seconds * place->columns * place->rows * place->planes);
    }
}

/* Waits for the forces. Rounding keeps round-off from changing the step. */
static double read_drag_rate(struct atmosphere *air)
{
    double largest;
    sfx_reduction_submit(&air->largest_drag);
    sfx_reduction_read(&air->largest_drag, &largest);
    return braking_rate * (float)largest;
}

static int start(struct sfx_les *les, void *own, struct sfx_clock now, bool restarted)
{
    (void)restarted;
    struct atmosphere *air = own;
    keep_given_sources(les, air);
    if (!air->leaf_density)
        return SFX_OK;
    if (now.step == 0) {
        submit_forces(les, air);
        air->drag_rate = read_drag_rate(air);
    }
    air->least_rate = les->least_rate;
    les->least_rate = fmax(air->least_rate, air->drag_rate);
    if (air->drag_rate * les->fixed_step > 1)
        return sfx_refuse(les->settings, "time.step",
                          "%g is beyond stability in the canopy; use at most %.3g, or leave it out "
                          "for an adaptive step",
                          les->fixed_step, les->cfl / air->drag_rate);
    return SFX_OK;
}

static int submit(struct sfx_les *les, void *own, struct sfx_clock now)
{
    (void)now;
    struct atmosphere *air = own;
    if (!has_forces(air))
        return SFX_OK;
    if (les->sources_vary)
        keep_given_sources(les, air);
    submit_forces(les, air);
    if (air->leaf_density) {
        air->drag_rate = read_drag_rate(air);
        les->least_rate = fmax(air->least_rate, air->drag_rate);
    }
    return SFX_OK;
}

static void destroy(struct sfx_les *les, void *own)
{
    (void)les;
    struct atmosphere *air = own;
    sfx_array_destroy(&air->drag);
    sfx_array_destroy(&air->given);
    sfx_reduction_destroy(&air->largest_drag);
    for (int axis = 0; axis < 2 && air->initial_wind[axis]; axis++)
        sfx_formula_destroy(air->initial_wind[axis]);
    free(air);
}

const struct sfx_les_addition sfx_les_atmosphere = {
    .configure = configure,
    .decompose = decompose,
    .allocate = allocate,
    .start = start,
    .submit = submit,
    .destroy = destroy,
};
