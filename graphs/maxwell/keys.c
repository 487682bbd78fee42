#include "graphs/dg/configure.h"
#include "graphs/maxwell/parts.h"

#define POSITIVE SFX_KEY_ABOVE_MIN
#define FREE SFX_KEY_RESTART_FREE

#define FIELD(name, units)                                                                         \
    {"initial." name, SFX_KEY_FIELD, .unit = (units),                                              \
     .help = "By default 0; an incident wave is added."},                                          \
    {                                                                                              \
        "exact." name, SFX_KEY_FIELD, .flags = FREE, .help = "What `" name "` should be."          \
    }

const struct sfx_key sfx_maxwell_keys[] = {
    SFX_DG_MESH_KEYS,

    {"physics.units", SFX_KEY_CHOICE, .fallback = "normalised", .choices = "normalised|si",
     .help = "In normalised units a vacuum has permittivity, permeability and c equal to 1."},
    {"physics.materials.*.permittivity", SFX_KEY_NUMBER, .flags = POSITIVE | SFX_KEY_SHORTHAND,
     .help = "Of a region, over that of a vacuum; by default 1. With no materials, all is vacuum."},
    {"physics.materials.*.permeability", SFX_KEY_NUMBER, .flags = POSITIVE, .help = "Likewise."},
    {"physics.materials.*.conductivity", SFX_KEY_NUMBER, .min = 0, .max = 1e30, .unit = "S/m",
     .help = "By default 0."},
    {"physics.incident.pulse", SFX_KEY_FIELD, .variables = SFX_USES_T, .unit = "V/m",
     .help = "The electric field of a plane wave, at the origin."},
    {"physics.incident.direction", SFX_KEY_NUMBER, .length = 3, .min_length = 2,
     .help = "In which it travels."},
    {"physics.incident.polarisation", SFX_KEY_NUMBER, .length = 3,
     .help = "Of its electric field, across that."},
    {"physics.current.density", SFX_KEY_FIELD, .length = 3, .variables = SFX_USES_ALL & ~SFX_USES_T,
     .unit = "A/m²", .help = "A source, along x, y and z."},
    {"physics.current.pulse", SFX_KEY_FIELD, .variables = SFX_USES_T,
     .help = "The factor by which it varies in time."},

    {"boundaries.*.type", SFX_KEY_CHOICE, .fallback = "conductor",
     .choices = "periodic|conductor|magnetic|silver-muller|pml", .flags = SFX_KEY_SHORTHAND,
     .help = "`pml` makes the macrocells along a flat side of the mesh an absorbing layer."},
    {"boundaries.*.thickness", SFX_KEY_NUMBER, .flags = POSITIVE, .unit = "m",
     .help = "Of that layer; by default one macrocell."},
    {"boundaries.*.reflection", SFX_KEY_NUMBER, .min = 1e-30, .max = 0.5, .flags = FREE,
     .help = "Makes its damping quadratic, to return this share of a wave that meets it head on. "
             "By default the damping is fitted to its nodes."},

    FIELD("ex", "V/m"),
    FIELD("ey", "V/m"),
    FIELD("ez", "V/m"),
    FIELD("hx", "A/m"),
    FIELD("hy", "A/m"),
    FIELD("hz", "A/m"),

    {"time.cfl", SFX_KEY_NUMBER, .min = 0, .max = 1, .flags = POSITIVE | FREE,
     .excludes = "time.step", .help = "The step over the longest stable one; by default 0.9."},
    {"time.step", SFX_KEY_NUMBER, .flags = POSITIVE | FREE, .unit = "time",
     .help = "A given step."},

    {"output.probes.*.at", SFX_KEY_NUMBER, .length = 3, .min_length = 2,
     .flags = SFX_KEY_REQUIRED | SFX_KEY_SHORTHAND, .unit = "m",
     .help = "A point whose six fields go into the time series."},
    {"output.frequencies", SFX_KEY_NUMBER, .length = SFX_MOST_FREQUENCIES, .min_length = 1,
     .flags = POSITIVE, .unit = "Hz",
     .help = "At which to Fourier transform the fields while they run."},
    {"output.cross_section", SFX_KEY_FLAG, .fallback = "false",
     .help = "Report the radar cross-section at those frequencies."},
    {"output.receiver", SFX_KEY_NUMBER, .length = 3, .min_length = 2,
     .help = "The direction from the body to the receiver; by default against the incident wave."},
    {"output.series.every", SFX_KEY_INTEGER, .min = 1, .excludes = "output.series.interval",
     .flags = FREE, .unit = "steps",
     .help = "How often the time series gets a record; by default 10, or 1 with probes."},
    {NULL},
};
