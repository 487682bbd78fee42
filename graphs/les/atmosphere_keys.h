/* Rows for the table in graphs/les/keys.c, each followed by a comma. */
#ifndef SFX_GRAPHS_LES_ATMOSPHERE_KEYS_H
#define SFX_GRAPHS_LES_ATMOSPHERE_KEYS_H

/* clang-format off */
#define SFX_LES_ATMOSPHERE_KEYS                                                                    \
    {"physics.coriolis", SFX_KEY_NUMBER, .unit = "1/s", .excludes = "physics.latitude",            \
     .help = "The Coriolis parameter; positive in the north."},                                    \
    {"physics.latitude", SFX_KEY_NUMBER, .min = -90, .max = 90, .unit = "degrees",                 \
     .help = "Gives the Earth's Coriolis parameter there."},                                       \
    {"physics.geostrophic.u", SFX_KEY_NUMBER, .unit = "m/s",                                       \
     .excludes = "physics.geostrophic.speed|physics.geostrophic.direction",                        \
     .help = "The wind whose Coriolis force the large-scale pressure balances; by default 0."},    \
    {"physics.geostrophic.v", SFX_KEY_NUMBER, .unit = "m/s",                                       \
     .excludes = "physics.geostrophic.speed|physics.geostrophic.direction", .help = "Likewise."},  \
    {"physics.geostrophic.speed", SFX_KEY_NUMBER, .min = 0, .max = 1e30, .unit = "m/s",            \
     .help = "With `direction`, in place of `u` and `v`."},                                        \
    {"physics.geostrophic.direction", SFX_KEY_NUMBER, .min = 0, .max = 360, .unit = "degrees",     \
     .help = "From which it blows, clockwise from the map's north."},                              \
    {"physics.canopy.density", SFX_KEY_FIELD, .unit = "m²/m³",                                     \
     .variables = SFX_USES_ALL & ~SFX_USES_T, .help = "The leaf area per volume."},                \
    {"physics.canopy.drag", SFX_KEY_NUMBER, .flags = SFX_KEY_ABOVE_MIN,                            \
     .help = "The leaves' drag coefficient; by default 0.2."},                                     \
    {"initial.speed", SFX_KEY_FIELD, .unit = "m/s", .excludes = "initial.u|initial.v",             \
     .help = "With `direction`, in place of `u` and `v`."},                                        \
    {"initial.direction", SFX_KEY_FIELD, .unit = "degrees", .excludes = "initial.u|initial.v",     \
     .help = "From which the wind blows, clockwise from the map's north."},
/* clang-format on */

#endif
