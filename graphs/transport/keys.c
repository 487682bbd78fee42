#include "graphs/dg/configure.h"
#include "graphs/transport/parts.h"

#define POSITIVE SFX_KEY_ABOVE_MIN
#define FREE SFX_KEY_RESTART_FREE

const struct sfx_key sfx_transport_keys[] = {
    {"method", SFX_KEY_CHOICE, .fallback = "sweep", .choices = "sweep|direct", .flags = FREE,
     .help = "Upwind sweeps, or for comparison one sparse factorisation on one core."},

    SFX_DG_MESH_KEYS,

    {"physics.velocity", SFX_KEY_FIELD, .length = 3, .min_length = 2, .flags = SFX_KEY_REQUIRED,
     .variables = SFX_DG_POSITION | SFX_USES_SIZES | SFX_USES_H,
     .help = "Along each axis of the mesh; it may vary in space but not in time."},
    {"physics.source", SFX_KEY_FIELD, .help = "The rate at which `f` is made; by default 0."},

    {"boundaries.*.type", SFX_KEY_CHOICE, .fallback = "outflow",
     .choices = "periodic|inflow|outflow", .flags = SFX_KEY_SHORTHAND,
     .help = "Where the flow enters, it brings `f` through `inflow`, and 0 through `outflow`."},
    {"boundaries.*.f", SFX_KEY_FIELD, .help = "Of an inflow; by default 0."},

    {"initial.f", SFX_KEY_FIELD, .help = "By default 0."},

    {"time.scheme", SFX_KEY_CHOICE, .fallback = "crank-nicolson",
     .choices = "backward-euler|crank-nicolson|dirk3", .flags = FREE,
     .help = "Of order 1, 2 or 3. All are stable for any step; Crank-Nicolson does not damp."},
    {"time.cfl", SFX_KEY_NUMBER, .flags = POSITIVE | FREE, .excludes = "time.step",
     .help = "The largest speed x the step / the smallest gap between nodes; by default 1."},
    {"time.step", SFX_KEY_NUMBER, .flags = POSITIVE | FREE, .unit = "time",
     .help = "A given step."},

    {"exact.f", SFX_KEY_FIELD, .flags = FREE, .help = "What `f` should be; its error is reported."},

    {"output.series.every", SFX_KEY_INTEGER, .fallback = "60", .min = 1,
     .excludes = "output.series.interval", .flags = FREE, .unit = "steps",
     .help = "How often the time series gets a record."},
    {NULL},
};
