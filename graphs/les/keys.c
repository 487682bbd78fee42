#include "graphs/les/atmosphere_keys.h"
#include "graphs/les/les.h"
#include "graphs/les/scalars_keys.h"
#include "graphs/les/site_keys.h"
#include "graphs/les/terrain_keys.h"

#define POSITIVE SFX_KEY_ABOVE_MIN
#define FREE SFX_KEY_RESTART_FREE

#define FIELD(path, units, text)                                                                   \
    {                                                                                              \
        path, SFX_KEY_FIELD, .unit = (units), .help = (text)                                       \
    }
#define EXACT(name)                                                                                \
    {                                                                                              \
        "exact." name, SFX_KEY_FIELD, .flags = FREE,                                               \
                                      .help = "What `" name "` should be; its error is reported."  \
    }

const struct sfx_key sfx_les_keys[] = {
    {"precision", SFX_KEY_CHOICE, .fallback = "double", .choices = "double|single",
     .help = "Of the fields. Sums are always in double."},
    {"preconditioner", SFX_KEY_CHOICE, .fallback = "auto", .choices = "auto|fft|multigrid|jacobi",
     .flags = FREE | SFX_KEY_PINNED,
     .help = "Of the pressure solve. On flat ground `fft` is exact."},
    {"tolerance", SFX_KEY_NUMBER, .fallback = "1.0e-4", .min = 1e-14, .max = 0.1, .flags = FREE,
     .help = "Of the pressure solve, relative to its right-hand side."},

    /* clang-format off */
    SFX_LES_TERRAIN_KEYS
    SFX_LES_ATMOSPHERE_KEYS
    SFX_LES_SCALARS_KEYS
    SFX_LES_SITE_KEYS
    /* clang-format on */

    {"physics.viscosity", SFX_KEY_NUMBER, .fallback = "1.5e-5", .min = 0, .max = 1e30,
     .unit = "m²/s", .help = "Molecular and kinematic."},
    {"physics.prandtl", SFX_KEY_NUMBER, .fallback = "0.71", .flags = POSITIVE,
     .help = "Molecular viscosity over molecular diffusivity."},
    {"physics.subgrid", SFX_KEY_CHOICE, .fallback = "smagorinsky", .choices = "none|smagorinsky",
     .help = "The subgrid model."},
    {"physics.smagorinsky", SFX_KEY_NUMBER, .fallback = "0.18", .min = 0, .max = 1,
     .flags = POSITIVE, .help = "Its constant."},
    {"physics.near_wall_reach", SFX_KEY_NUMBER, .fallback = "5", .min = 0, .max = 20, .flags = FREE,
     .help =
         "Over how many grid spacings that model spreads a rough surface's stress; 0 for none."},
    {"physics.turbulent_prandtl", SFX_KEY_NUMBER, .fallback = "1/3", .flags = POSITIVE,
     .help = "Eddy viscosity over eddy diffusivity."},
    {"physics.reference_theta", SFX_KEY_NUMBER, .fallback = "300", .flags = POSITIVE, .unit = "K",
     .help = "The buoyancy is gravity x (theta - this) / this."},
    {"physics.gravity", SFX_KEY_NUMBER, .fallback = "9.81", .min = 0, .max = 1e30, .unit = "m/s²",
     .help = "0 makes theta a passive scalar."},
    {"physics.force", SFX_KEY_NUMBER, .length = 3, .min_length = 2, .fallback = "[0, 0, 0]",
     .unit = "m/s²",
     .help = "A uniform body force. Between walls it only adds a pressure, which is left out."},
    FIELD("physics.source.u", "m/s²", "A force that may vary."),
    FIELD("physics.source.v", "m/s²", "Likewise."),
    FIELD("physics.source.w", "m/s²", "Likewise."),
    FIELD("physics.source.theta", "K/s", "A heating that may vary."),
    {"physics.sponge.from", SFX_KEY_NUMBER, .min = 0, .max = 1e30, .unit = "m",
     .help = "Above this height over the lowest ground, the flow relaxes to its initial profile."},
    {"physics.sponge.rate", SFX_KEY_NUMBER, .min = 0, .max = 1e30, .unit = "1/s",
     .help = "The rate of that at the top; it grows with the square of the height."},

    {"boundaries.*.type", SFX_KEY_CHOICE, .choices = "periodic|wall|slip|rough|inflow|outflow",
     .flags = SFX_KEY_SHORTHAND,
     .help =
         "By default x and y are periodic, and z slips. Only the ground and the top can be rough, "
         "and only the sides open."},
    FIELD("boundaries.*.u", "m/s", "Of a wall, along itself, or the mean of an inflow."),
    FIELD("boundaries.*.v", "m/s", "Likewise."),
    FIELD("boundaries.*.w", "m/s", "Likewise."),
    {"boundaries.*.theta", SFX_KEY_FIELD, .unit = "K",
     .excludes = "boundaries.*.heat_flux|boundaries.*.theta_gradient", .help = "Of the boundary."},
    {"boundaries.*.heat_flux", SFX_KEY_FIELD, .unit = "K m/s",
     .excludes = "boundaries.*.theta_gradient",
     .help = "Into the fluid, per true area; by default 0."},
    FIELD("boundaries.*.theta_gradient", "K/m", "Along the boundary's axis."),
    {"boundaries.*.speed", SFX_KEY_FIELD, .unit = "m/s",
     .excludes = "boundaries.*.u|boundaries.*.v",
     .help = "Of an inflow; with `direction`, in place of `u` and `v`."},
    {"boundaries.*.direction", SFX_KEY_FIELD, .unit = "degrees",
     .excludes = "boundaries.*.u|boundaries.*.v",
     .help = "From which its wind blows, clockwise from the map's north."},
    {"boundaries.*.table", SFX_KEY_FILE,
     .help =
         "An inflow's profiles as CSV, with the columns `height` and some of `speed`, `u`, `v`, "
         "`w`, `theta` and `turbulence`."},
    {"boundaries.*.turbulence", SFX_KEY_FIELD,
     .help = "An inflow's intensity: the standard deviation over the local mean speed."},
    {"boundaries.*.eddy_size", SFX_KEY_NUMBER, .min = 1e-9, .max = 1e9, .unit = "m",
     .help =
         "Its integral scale; by default a tenth of the side's height or width, if that is less."},
    {"boundaries.*.z0", SFX_KEY_NUMBER, .flags = POSITIVE, .unit = "m",
     .help = "The roughness length."},
    {"boundaries.*.z0_heat", SFX_KEY_NUMBER, .flags = POSITIVE, .unit = "m",
     .help = "That for heat; by default `z0`."},

    FIELD("initial.u", "m/s", "By default 0. The velocity is made free of divergence."),
    FIELD("initial.v", "m/s", "Likewise."),
    FIELD("initial.w", "m/s", "Likewise."),
    FIELD("initial.theta", "K", "Potential temperature; by default `physics.reference_theta`."),

    {"time.scheme", SFX_KEY_CHOICE, .fallback = "ab3", .choices = "ab2|ab3",
     .help = "The order of Adams-Bashforth."},
    {"time.cfl", SFX_KEY_NUMBER, .min = 0, .max = 1, .flags = POSITIVE | FREE,
     .excludes = "time.step", .help = "Of the adaptive step; by default 0.7, or 0.25 for `ab2`."},
    {"time.step", SFX_KEY_NUMBER, .flags = POSITIVE | FREE, .unit = "s", .help = "A fixed step."},

    EXACT("u"),
    EXACT("v"),
    EXACT("w"),
    EXACT("theta"),
    EXACT("p"),

    {"output.series.every", SFX_KEY_INTEGER, .fallback = "10", .min = 1,
     .excludes = "output.series.interval", .flags = FREE, .unit = "steps",
     .help = "How often the time series gets a record."},
    {"output.profiles.every", SFX_KEY_INTEGER, .min = 1, .excludes = "output.profiles.interval",
     .flags = FREE, .unit = "steps",
     .help = "How often the profiles get a record, beside the start and the end."},
    {"output.profiles.interval", SFX_KEY_NUMBER, .flags = FREE | POSITIVE, .unit = "s",
     .help = "The same in simulated time."},
    {"output.average.enabled", SFX_KEY_FLAG, .fallback = "false", .flags = SFX_KEY_SHORTHAND | FREE,
     .help = "Keep time averages."},
    {"output.average.from", SFX_KEY_NUMBER, .fallback = "0", .min = 0, .max = 1e15, .flags = FREE,
     .unit = "s", .help = "When the averages begin."},
    {NULL},
};
