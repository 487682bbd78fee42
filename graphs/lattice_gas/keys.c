#include "graphs/lattice_gas/lattice_gas.h"

#define PLANE (SFX_USES_X | SFX_USES_Y | SFX_USES_H | SFX_USES_SIZES)

#define EXACT(name)                                                                                \
    {                                                                                              \
        "exact." name, SFX_KEY_FIELD, .flags = SFX_KEY_RESTART_FREE,                               \
                                      .help = "What `" name "` should be; its error is reported."  \
    }

const struct sfx_key sfx_lg_keys[] = {
    {"mesh.sites", SFX_KEY_INTEGER, .length = 2, .min = 1, .max = 1 << 24, .excludes = "mesh.image",
     .flags = SFX_KEY_GROWS, .help = "Columns and rows of the lattice."},
    {"mesh.solid", SFX_KEY_FIELD, .variables = PLANE | SFX_USES_NOISE,
     .help = "True inside obstacles."},
    {"mesh.image", SFX_KEY_FILE, .excludes = "mesh.sites", .flags = SFX_KEY_FIXES_SIZE,
     .help = "A PNG or TIFF image, dark where solid. It sets the size of the lattice."},
    {"mesh.scale", SFX_KEY_NUMBER, .fallback = "1", .min = 0.01, .max = 1000,
     .unit = "links per pixel", .help = "How finely the lattice resolves the image."},
    {"mesh.margin", SFX_KEY_INTEGER, .fallback = "0", .min = 0, .max = 1 << 20, .unit = "sites",
     .help = "Open columns before and after the image."},
    {"mesh.threshold", SFX_KEY_NUMBER, .fallback = "0.5", .min = 0, .max = 1,
     .flags = SFX_KEY_ABOVE_MIN | SFX_KEY_BELOW_MAX,
     .help = "Where solid ends, between the image's darkest grey (0) and its lightest (1)."},
    {"mesh.invert", SFX_KEY_FLAG, .fallback = "false", .help = "Light is solid."},
    {"mesh.pixel_size", SFX_KEY_NUMBER, .min = 0, .max = 1e6,
     .flags = SFX_KEY_ABOVE_MIN | SFX_KEY_RESTART_FREE, .unit = "m",
     .help = "The size of a pixel, or of a link without an image. Gives permeability in darcy."},

    {"physics.model", SFX_KEY_CHOICE, .fallback = "fhp3", .choices = "hpp|fhp1|fhp2|fhp3",
     .help = "The collision rules."},
    {"physics.density", SFX_KEY_NUMBER, .fallback = "0.3", .min = 0, .max = 1,
     .flags = SFX_KEY_ABOVE_MIN | SFX_KEY_BELOW_MAX, .help = "The mean occupation of one channel."},
    {"physics.force", SFX_KEY_NUMBER, .length = 2, .fallback = "[0, 0]", .unit = "links per step²",
     .help = "The acceleration by a body force."},
    {"physics.length", SFX_KEY_NUMBER, .min = 0, .max = 1e9,
     .flags = SFX_KEY_ABOVE_MIN | SFX_KEY_RESTART_FREE, .unit = "links",
     .help = "The length in the Reynolds number, such as an obstacle's diameter."},

    {"boundaries.*.type", SFX_KEY_CHOICE, .fallback = "periodic",
     .choices = "periodic|wall|slip|inflow|outflow", .flags = SFX_KEY_SHORTHAND,
     .help = "The kind of boundary."},
    {"boundaries.*.density", SFX_KEY_FIELD,
     .help = "At an inflow or outflow; by default `physics.density`."},
    {"boundaries.*.u", SFX_KEY_FIELD, .unit = "links per step",
     .help = "At an inflow, by default 0; beyond an outflow, by default the inflow's."},
    {"boundaries.*.v", SFX_KEY_FIELD, .unit = "links per step", .help = "Likewise along y."},

    {"initial.density", SFX_KEY_FIELD, .help = "By default `physics.density`."},
    {"initial.u", SFX_KEY_FIELD, .unit = "links per step",
     .help = "Velocity along x; by default 0."},
    {"initial.v", SFX_KEY_FIELD, .unit = "links per step",
     .help = "Velocity along y; by default 0."},

    EXACT("density"),
    EXACT("u"),
    EXACT("v"),
    EXACT("mean_u"),
    EXACT("mean_v"),

    {"output.block", SFX_KEY_INTEGER, .min = 1, .max = 4096, .unit = "sites",
     .help =
         "Sites averaged per output cell, each way. By default 8, doubled until there are at most "
         "2^20 cells."},
    {"output.average.enabled", SFX_KEY_FLAG, .fallback = "false",
     .flags = SFX_KEY_SHORTHAND | SFX_KEY_RESTART_FREE, .help = "Keep time averages."},
    {"output.average.from", SFX_KEY_INTEGER, .fallback = "0", .min = 0, .max = 1e15,
     .flags = SFX_KEY_RESTART_FREE, .unit = "steps", .help = "When the averages begin."},
    {"output.average.every", SFX_KEY_INTEGER, .fallback = "16", .min = 1, .max = 1e6,
     .flags = SFX_KEY_RESTART_FREE, .unit = "steps",
     .help = "How often the averages sample the state."},
    {NULL},
};
