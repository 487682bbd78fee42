/* Rows for the table in graphs/les/keys.c, each followed by a comma. */
#ifndef SFX_GRAPHS_LES_SCALARS_KEYS_H
#define SFX_GRAPHS_LES_SCALARS_KEYS_H

enum {
    SFX_LES_MOST_POINTS = 64 /* sources of one scalar */
};

/* clang-format off */
#define SFX_LES_POINT_KEY(name, type, units, text)                                                 \
    {"physics.scalars.*.points." name, type, .length = SFX_LES_MOST_POINTS, .min_length = 1,       \
     .unit = (units), .help = (text), .variables = (type) == SFX_KEY_FIELD ? SFX_USES_T : 0}

#define SFX_LES_MAP_POINT_KEY(name, text)                                                          \
    {"physics.scalars.*.points." name, SFX_KEY_NUMBER, .length = SFX_LES_MOST_POINTS,              \
     .min_length = 1, .unit = "m", .help = (text),                                                 \
     .excludes = "physics.scalars.*.points.x|physics.scalars.*.points.y"}

#define SFX_LES_SCALARS_KEYS                                                                       \
    {"physics.scalars.*.initial", SFX_KEY_FIELD, .unit = "kg/m³",                                  \
     .help = "The concentration of a passive scalar; by default 0."},                              \
    {"physics.scalars.*.source", SFX_KEY_FIELD, .unit = "kg/(m³ s)",                               \
     .help = "Its emission per volume."},                                                          \
    {"physics.scalars.*.surface_flux", SFX_KEY_FIELD, .unit = "kg/(m² s)",                         \
     .help = "Its emission from the ground, per horizontal area."},                                \
    SFX_LES_POINT_KEY("x", SFX_KEY_NUMBER, "m", "Of each point source, in the domain."),           \
    SFX_LES_POINT_KEY("y", SFX_KEY_NUMBER, "m", "Likewise."),                                      \
    SFX_LES_MAP_POINT_KEY("east", "On the terrain's map; with `north`, in place of `x` and `y`."), \
    SFX_LES_MAP_POINT_KEY("north", "Likewise."),                                                   \
    SFX_LES_POINT_KEY("h", SFX_KEY_NUMBER, "m", "Its height above the ground."),                   \
    SFX_LES_POINT_KEY("rate", SFX_KEY_FIELD, "kg/s", "Its emission, which may vary with `t`."),    \
    {"physics.scalars.*.diffusivity", SFX_KEY_NUMBER, .min = 0, .max = 1e30, .unit = "m²/s",       \
     .help = "Beside that of the eddies; by default the molecular one of heat."},
/* clang-format on */

#endif
