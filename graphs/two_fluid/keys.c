#include "graphs/two_fluid/parts.h"

#define POSITIVE SFX_KEY_ABOVE_MIN
#define FREE SFX_KEY_RESTART_FREE
#define PLANE (SFX_USES_X | SFX_USES_Y | SFX_USES_T | SFX_USES_SIZES)

#define FIELD(name, units, initial_flags, text)                                                    \
    {"initial." name,          SFX_KEY_FIELD,   .variables = PLANE | SFX_USES_NOISE,               \
     .flags = (initial_flags), .unit = (units), .help = (text)},                                   \
        {"boundaries.*." name, SFX_KEY_FIELD, .variables = PLANE | SFX_USES_NOISE,                 \
         .unit = (units), .help = "Of an inflow; by default the initial value there."},            \
    {                                                                                              \
        "exact." name, SFX_KEY_FIELD, .variables = PLANE, .flags = FREE,                           \
                                      .help = "What `" name "` should be."                         \
    }

const struct sfx_key sfx_tf_keys[] = {
    {"order", SFX_KEY_INTEGER, .fallback = "2", .min = 1, .max = 2,
     .help = "Of the scheme, away from the interface."},

    {"mesh.cells", SFX_KEY_INTEGER, .length = 2, .min = 1, .max = 1 << 24,
     .flags = SFX_KEY_REQUIRED | SFX_KEY_GROWS,
     .help = "Along x and y. Nothing moves along an axis of one cell."},
    {"mesh.size", SFX_KEY_NUMBER, .length = 2, .min = 1e-30, .max = 1e30,
     .flags = SFX_KEY_REQUIRED | SFX_KEY_GROWS, .unit = "m", .help = "Along x and y."},
    {"mesh.geometry", SFX_KEY_CHOICE, .fallback = "planar", .choices = "planar|axisymmetric",
     .help = "In an axisymmetric case, y is the radius and `ymin` the axis."},

    {"physics.liquid.gamma", SFX_KEY_NUMBER, .min = 1, .max = 100, .flags = POSITIVE,
     .help = "Of the fluid where `phi` is 0: p = (gamma - 1) rho e - gamma p_inf."},
    {"physics.liquid.p_inf", SFX_KEY_NUMBER, .min = 0, .max = 1e30, .unit = "Pa",
     .help = "By default 0, which makes it a second gas."},
    {"physics.gas.gamma", SFX_KEY_NUMBER, .fallback = "1.4", .min = 1, .max = 100,
     .flags = POSITIVE, .help = "Of the fluid where `phi` is 1."},
    {"physics.gas.p_inf", SFX_KEY_NUMBER, .fallback = "0", .min = 0, .max = 1e30, .unit = "Pa",
     .help = "Likewise."},

    {"boundaries.*.type", SFX_KEY_CHOICE, .fallback = "wall",
     .choices = "periodic|wall|symmetry|inflow|outflow", .flags = SFX_KEY_SHORTHAND,
     .help = "The flow slips along a wall, which is the same as a plane of symmetry."},

    FIELD("phi", NULL, 0, "0 in the liquid and 1 in the gas; by default 0 if there is a liquid."),
    FIELD("rho", "kg/m³", SFX_KEY_REQUIRED, "Density."),
    FIELD("u", "m/s", 0, "By default 0."),
    FIELD("v", "m/s", 0, "Likewise."),
    FIELD("p", "Pa", SFX_KEY_REQUIRED, "Pressure."),
    {"initial.shock.mach", SFX_KEY_NUMBER, .min = 1, .max = 1000,
     .help = "Of a plane shock. Behind it, the initial fields are those that it has run into."},
    {"initial.shock.at", SFX_KEY_NUMBER, .unit = "m", .help = "Where it starts."},
    {"initial.shock.towards", SFX_KEY_CHOICE, .choices = "xmin|xmax|ymin|ymax",
     .help = "The side that it runs to; by default `xmax`."},

    {"time.cfl", SFX_KEY_NUMBER, .min = 0, .max = 1, .flags = POSITIVE | FREE,
     .excludes = "time.step",
     .help = "The share of a cell that the fastest wave crosses in a step; by default 0.7."},
    {"time.step", SFX_KEY_NUMBER, .flags = POSITIVE | FREE, .unit = "s", .help = "A fixed step."},

    {"output.probes.*.at", SFX_KEY_NUMBER, .length = 2,
     .flags = SFX_KEY_REQUIRED | SFX_KEY_SHORTHAND, .unit = "m",
     .help = "A point whose cell's five fields go into the time series."},
    {"output.series.every", SFX_KEY_INTEGER, .fallback = "10", .min = 1,
     .excludes = "output.series.interval", .flags = FREE, .unit = "steps",
     .help = "How often the time series gets a record."},
    {NULL},
};
