/* From a case to the model, its constants and its velocities. */
#include <stdio.h>

#include "base/memory.h"
#include "graphs/kinetic/keys.h"
#include "graphs/kinetic/parts.h"
#include "graphs/vlasov/vlasov.h"

static double number_or(const struct sfx_settings *settings, const char *path, double fallback)
{
    return sfx_has(settings, path) ? sfx_number(settings, path) : fallback;
}

static void choose_variant(struct sfx_kinetic *kinetic, struct sfx_settings *settings)
{
    static const enum sfx_kinetic_model models[] = {SFX_EULER, SFX_NAVIER_STOKES, SFX_MHD,
                                                    SFX_KINETIC_MAXWELL};
    enum sfx_kinetic_model model = models[sfx_choice(settings, "physics.model")];
    kinetic->physics.gamma = number_or(settings, "physics.gamma", 1.4);
    if (model == SFX_EULER && kinetic->physics.gamma == 1)
        model = SFX_ISOTHERMAL;
    kinetic->variant = (struct sfx_variant){model, kinetic->solver.space->mesh.dimension};
    kinetic->shape = sfx_model_shape(kinetic->variant);
}

static int read_gas(struct sfx_kinetic *kinetic, struct sfx_settings *settings)
{
    bool isothermal = kinetic->variant.model == SFX_ISOTHERMAL;
    if (!isothermal && sfx_has(settings, "physics.sound_speed"))
        return sfx_refuse(settings, "physics.sound_speed",
                          "only an isothermal gas, with gamma 1, takes this key");
    sfx_settings_derive(settings, "physics.gamma", kinetic->physics.gamma);
    sfx_settings_derive(settings, isothermal ? "physics.sound_speed" : "initial.p", 1);
    kinetic->physics.sound_speed = number_or(settings, "physics.sound_speed", 0);
    kinetic->seeks_shocks =
        kinetic->streaming.order == 2 && !sfx_has(settings, "physics.relaxation_time");
    return SFX_OK;
}

static int read_lattice(struct sfx_kinetic *kinetic, const struct sfx_settings *settings)
{
    const char *const needed[] = {"physics.viscosity",
                                  kinetic->shape.vector ? "physics.resistivity" : NULL};
    for (int i = 0; i < SFX_COUNT(needed); i++)
        if (needed[i] && !sfx_has(settings, needed[i]))
            return sfx_refuse(settings, needed[i], "this key is missing; expected a number >= 0");
    kinetic->physics.lambda = sqrt(3) * number_or(settings, "physics.sound_speed", 0);
    if (!sfx_has(settings, "physics.force"))
        return SFX_OK;
    int dimension = kinetic->shape.dimension;
    if (sfx_list_length(settings, "physics.force") != dimension)
        return sfx_refuse(settings, "physics.force", "a mesh in %dD needs %d components", dimension,
                          dimension);
    for (int axis = 0; axis < dimension; axis++)
        kinetic->physics.force[axis] = sfx_list(settings, "physics.force")[axis];
    kinetic->is_forced = true;
    return SFX_OK;
}

static int read_physics(struct sfx_kinetic *kinetic, struct sfx_settings *settings)
{
    kinetic->physics.lambda = number_or(settings, "physics.lattice_speed", 0);
    if (kinetic->shape.density != SFX_NONE)
        sfx_settings_derive(settings, "initial.rho", 1);
    if (kinetic->shape.has_lattice)
        return read_lattice(kinetic, settings);
    return kinetic->shape.pressure != SFX_NONE ? read_gas(kinetic, settings) : SFX_OK;
}

static void list_velocities(struct sfx_kinetic *kinetic)
{
    struct sfx_kinetic_shape s = kinetic->shape;
    struct sfx_streaming *streaming = &kinetic->streaming;
    for (int plane = 0; plane < sfx_plane_count(s); plane++)
        kinetic->f[sfx_place_of_plane(s, plane).velocity].shape.planes++;
    /* A late reflection would drag a gas that slips along a wall. The other models lose less by it,
     * and would lose their stability by a correction: in corners, or across a single subcell. */
    streaming->may_correct = s.pressure != SFX_NONE;
    streaming->may_keep = s.has_lattice && streaming->order == 2;
    streaming->velocity_count = sfx_velocity_count(s) / 2 * 2;
    streaming->velocities = sfx_alloc(streaming->velocity_count, sizeof *streaming->velocities);
    for (int k = 0; k < streaming->velocity_count; k++)
        streaming->velocities[k] = (struct sfx_velocity){
            .opposite = k ^ 1,
            .f = &kinetic->f[k],
            .components = kinetic->f[k].shape.planes,
            .inflow_plane = sfx_inflow_plane(s, (struct sfx_plane_place){k}),
            .traces = sfx_kinetic_has_boundary(kinetic) ? &kinetic->traces[k] : NULL};
}

/* A diffusivity is a relaxation time, times the mean square of a velocity along an axis. */
void sfx_kinetic_set_speed(struct sfx_kinetic *kinetic)
{
    const struct sfx_settings *settings = kinetic->streaming.settings;
    struct sfx_kinetic_physics *p = &kinetic->physics;
    double square = p->lambda * p->lambda;
    p->lattice_time = number_or(settings, "physics.viscosity", 0) / (square / 3);
    p->vector_time = number_or(settings, "physics.relaxation_time", 0) +
                     number_or(settings, "physics.resistivity", 0) /
                         (2 * sfx_vector_weight(kinetic->shape) * square);
    for (int k = 0; k < kinetic->streaming.velocity_count; k++)
        for (int axis = 0; axis < kinetic->shape.dimension; axis++)
            kinetic->streaming.velocities[k].v[axis] =
                p->lambda * sfx_direction(kinetic->shape, k, axis);
}

int sfx_kinetic_configure(struct sfx_settings *settings, struct sfx_clock end,
                          struct sfx_solver **made)
{
    if (sfx_choice(settings, "physics.model") == SFX_CHOSE_VLASOV)
        return sfx_vlasov_solver.configure(settings, end, made);
    struct sfx_kinetic *kinetic = sfx_alloc(1, sizeof *kinetic);
    struct sfx_solver *solver = *made = &kinetic->solver;
    int model = sfx_choice(settings, "physics.model");
    bool is_viscous = model == SFX_CHOSE_NAVIER_STOKES || model == SFX_CHOSE_MHD;
    SFX_TRY(sfx_streaming_configure(&kinetic->streaming, solver, settings, end,
                                    is_viscous ? SFX_SPLIT_PLAIN : SFX_SPLIT_TWICE));
    choose_variant(kinetic, settings);
    sfx_kinetic_name_fields(kinetic);
    SFX_TRY(sfx_kinetic_check_keys(
        settings, solver, kinetic->shape.fields - (kinetic->variant.model == SFX_ISOTHERMAL)));
    SFX_TRY(read_physics(kinetic, settings));
    SFX_TRY(sfx_kinetic_read_boundaries(kinetic));
    list_velocities(kinetic);
    sfx_kinetic_name_series(kinetic);
    solver->unknowns *= sfx_plane_count(kinetic->shape);
    sfx_streaming_estimate(&kinetic->streaming, solver);
    char name[64];
    snprintf(name, sizeof name, "kinetic %s",
             sfx_kinetic_model_names[sfx_choice(settings, "physics.model")]);
    sfx_dg_describe(solver, name);
    return SFX_OK;
}

void sfx_kinetic_decompose(struct sfx_solver *solver, const struct sfx_layout *layout)
{
    struct sfx_kinetic *kinetic = (struct sfx_kinetic *)solver;
    sfx_streaming_decompose(&kinetic->streaming, solver, layout);
    for (int k = 0; k < sfx_velocity_count(kinetic->shape); k++)
        kinetic->f[k].shape = sfx_streaming_shape(&kinetic->streaming, kinetic->f[k].shape.planes);
    kinetic->memory.shape =
        sfx_streaming_shape(&kinetic->streaming, sfx_conserved_count(kinetic->shape));
    if (kinetic->streaming.may_keep)
        solver->bytes += sfx_array_bytes(&solver->tiling, &kinetic->memory.shape);
}
