#include "graphs/kinetic/keys.h"

#include <string.h>

#include "base/key_paths.h"
#include "graphs/dg/configure.h"

#define POSITIVE SFX_KEY_ABOVE_MIN
#define FREE SFX_KEY_RESTART_FREE

#define EXACT(name)                                                                                \
    {                                                                                              \
        "exact." name, SFX_KEY_FIELD, .flags = FREE, .help = "What `" name "` should be."          \
    }
#define FIELD(name, text)                                                                          \
    {"initial." name, SFX_KEY_FIELD, .help = (text)},                                              \
        {"boundaries.*." name, SFX_KEY_FIELD, .help = "The same on a boundary."}, EXACT(name)

const struct sfx_key sfx_kinetic_keys[] = {
    SFX_DG_MESH_KEYS,

    {"physics.model", SFX_KEY_CHOICE, .choices = "euler|navier-stokes|mhd|maxwell|vlasov",
     .flags = SFX_KEY_REQUIRED, .help = "The equations."},
    {"physics.gamma", SFX_KEY_NUMBER, .min = 1, .max = 10,
     .help = "`euler`: the ratio of specific heats; by default 1.4. With 1 the gas is isothermal."},
    {"physics.sound_speed", SFX_KEY_NUMBER, .flags = POSITIVE,
     .help = "Of an isothermal gas, by default 1. `navier-stokes`, `mhd`: by default 15 times the "
             "largest speed that the case gives."},
    {"physics.viscosity", SFX_KEY_NUMBER, .min = 0, .max = 1e30,
     .help = "`navier-stokes`, `mhd`: kinematic; required."},
    {"physics.resistivity", SFX_KEY_NUMBER, .min = 0, .max = 1e30,
     .help = "`mhd`: the magnetic diffusivity; required."},
    {"physics.force", SFX_KEY_NUMBER, .length = 3, .min_length = 2,
     .help = "`navier-stokes`, `mhd`: a uniform acceleration."},
    {"physics.lattice_speed", SFX_KEY_NUMBER, .flags = POSITIVE,
     .help = "`euler`, `maxwell`: by default chosen from the data."},
    {"physics.relaxation_time", SFX_KEY_NUMBER, .min = 0, .max = 1e30,
     .help = "`euler`, `maxwell`: by default 0, and for `euler` at order 2 raised in shocks. "
             "`vlasov`: that of BGK collisions; by default there are none."},
    {"physics.velocities.count", SFX_KEY_INTEGER, .length = 2, .min_length = 1, .min = 8,
     .max = 4096,
     .help = "`vlasov`: along `vx`, or along `vx` and `vy`; required. At most 4096 in all."},
    {"physics.velocities.limit", SFX_KEY_NUMBER, .length = 2, .min_length = 1, .min = 1e-30,
     .max = 1e30,
     .help = "`vlasov`: the grid spans -limit..limit, along every axis or along each; required."},
    {"physics.acceleration", SFX_KEY_FIELD, .length = 2, .min_length = 1,
     .variables = SFX_DG_POSITION | SFX_USES_T | SFX_USES_SIZES | SFX_USES_H,
     .help = "`vlasov`: along each axis of the velocities; by default 0."},
    {"physics.poisson", SFX_KEY_FLAG,
     .help = "`vlasov`: add the field of electrons on a neutralising background, along x."},

    {"boundaries.*.type", SFX_KEY_CHOICE, .choices = "periodic|wall|inflow|outflow|conductor",
     .flags = SFX_KEY_SHORTHAND,
     .help = "By default `wall`, for `maxwell` `conductor`, and for `vlasov` `outflow`."},
    {"boundaries.*.measure_force", SFX_KEY_FLAG, .flags = FREE,
     .help = "Count the force on this boundary in the series."},

    FIELD("rho", "The density; by default 1."),
    FIELD("u", "The velocity along x."),
    FIELD("v", "Along y."),
    FIELD("w", "Along z."),
    FIELD("p",
          "The pressure; by default 1. `navier-stokes`, `mhd`: by default 0; it adds to `rho`."),
    FIELD("bx", "`mhd`: the magnetic field, as an Alfven velocity at a density of 1."),
    FIELD("by", "Likewise."),
    FIELD("bz", "Likewise."),
    FIELD("ex", "`maxwell`: the electric field."),
    FIELD("ey", "Likewise."),
    FIELD("ez", "Likewise."),
    FIELD("hx", "`maxwell`: the magnetic field."),
    FIELD("hy", "Likewise."),
    FIELD("hz", "Likewise."),
    {"initial.f", SFX_KEY_FIELD, .variables = SFX_USES_ALL | SFX_USES_VELOCITY,
     .help = "`vlasov`: the distribution, which may use `vx` and `vy`; required."},
    {"boundaries.*.f", SFX_KEY_FIELD, .variables = SFX_USES_ALL | SFX_USES_VELOCITY,
     .help = "The same on an inflow; by default 0."},
    EXACT("temperature"),
    EXACT("vorticity"),
    EXACT("current"),

    {"time.order", SFX_KEY_CHOICE, .fallback = "2", .choices = "2|4|6", .flags = FREE,
     .help = "In time; 4 and 6 take 20 and 36 sweeps a step, and need a periodic mesh."},
    {"time.cfl", SFX_KEY_NUMBER, .flags = POSITIVE | FREE, .excludes = "time.step",
     .help = "The lattice speed x the step / the smallest gap between nodes; by default 1, "
             "or 2 for `euler` and `maxwell`."},
    {"time.step", SFX_KEY_NUMBER, .flags = POSITIVE | FREE, .unit = "time",
     .help = "A given step."},

    {"output.series.every", SFX_KEY_INTEGER, .fallback = "50", .min = 1,
     .excludes = "output.series.interval", .flags = FREE, .unit = "steps",
     .help = "How often the time series gets a record, and the state is checked."},
    {NULL},
};

const char *const sfx_kinetic_model_names[] = {"euler", "navier-stokes", "mhd", "maxwell",
                                               "vlasov"};

enum {
    EULER = 1 << SFX_CHOSE_EULER,
    MHD = 1 << SFX_CHOSE_MHD,
    LATTICES = 1 << SFX_CHOSE_NAVIER_STOKES | MHD,
    MAXWELL = 1 << SFX_CHOSE_MAXWELL,
    VLASOV = 1 << SFX_CHOSE_VLASOV
};

static const struct {
    const char *path;
    unsigned models;
} owners[] = {
    {"physics.gamma", EULER},
    {"physics.sound_speed", EULER | LATTICES},
    {"physics.viscosity", LATTICES},
    {"physics.resistivity", MHD},
    {"physics.force", LATTICES},
    {"physics.lattice_speed", EULER | MAXWELL},
    {"physics.relaxation_time", EULER | MAXWELL | VLASOV},
    {"boundaries.*.measure_force", EULER | LATTICES},
    {"physics.velocities.count", VLASOV},
    {"physics.velocities.limit", VLASOV},
    {"physics.acceleration", VLASOV},
    {"physics.poisson", VLASOV},
    {"initial.f", VLASOV},
    {"boundaries.*.f", VLASOV},
};

static bool takes(const struct sfx_key *key, int model, const struct sfx_solver *solver,
                  int settable)
{
    for (int i = 0; i < SFX_COUNT(owners); i++)
        if (strcmp(owners[i].path, key->path) == 0)
            return owners[i].models >> model & 1;
    if (key->type != SFX_KEY_FIELD || sfx_path_within(key->path, "mesh"))
        return true;
    for (int i = 0; i < (sfx_path_within(key->path, "exact") ? solver->field_count : settable); i++)
        if (strcmp(solver->fields[i].name, sfx_path_name(key->path)) == 0)
            return true;
    return false;
}

int sfx_kinetic_check_keys(const struct sfx_settings *settings, const struct sfx_solver *solver,
                           int settable)
{
    int model = sfx_choice(settings, "physics.model");
    struct sfx_names entries = sfx_entries_of(settings, "boundaries");
    int status = SFX_OK;
    for (const struct sfx_key *key = sfx_kinetic_keys; key->path && !status; key++) {
        int count = sfx_path_within(key->path, "boundaries") ? entries.count : 1;
        for (int i = 0; i < count && !status && !takes(key, model, solver, settable); i++) {
            struct sfx_path path = sfx_key_path(key, entries.count ? entries.items[i] : "all");
            if (sfx_given(settings, path.text))
                status =
                    sfx_refuse(settings, path.text, "the model %s in %dD does not take this key",
                               sfx_kinetic_model_names[model], solver->space->mesh.dimension);
        }
    }
    sfx_names_free(&entries);
    return status;
}
