/* Rows for the table in graphs/les/keys.c, each followed by a comma. */
#ifndef SFX_GRAPHS_LES_SITE_KEYS_H
#define SFX_GRAPHS_LES_SITE_KEYS_H

/* clang-format off */
#define SFX_LES_SITE_KEYS                                                                          \
    {"output.above_ground", SFX_KEY_NUMBER, .length = 16, .min_length = 1,                         \
     .flags = POSITIVE | FREE, .unit = "m",                                                        \
     .help = "Heights above the ground at which to map the mean wind."},                           \
    {"output.reference", SFX_KEY_NUMBER, .length = 2, .flags = FREE, .unit = "m",                  \
     .help = "East and north of the place that speed-up refers to. By default maps refer to "      \
             "the mean along the inflow, or without one to their own mean."},                      \
    {"output.masts.*.at", SFX_KEY_NUMBER, .length = 2, .flags = SFX_KEY_REQUIRED | FREE,           \
     .unit = "m", .help = "East and north on the terrain's map; x and y without one."},            \
    {"output.masts.*.heights", SFX_KEY_NUMBER, .length = 64, .min_length = 1,                      \
     .flags = SFX_KEY_REQUIRED | POSITIVE | FREE, .unit = "m",                                     \
     .help = "Of its probes, above the ground."},                                                  \
    {"output.lines.*.from", SFX_KEY_NUMBER, .length = 2, .flags = SFX_KEY_REQUIRED | FREE,         \
     .unit = "m", .help = "East and north of a line's first probe."},                              \
    {"output.lines.*.to", SFX_KEY_NUMBER, .length = 2, .flags = SFX_KEY_REQUIRED | FREE,           \
     .unit = "m", .help = "Those of its last."},                                                   \
    {"output.lines.*.points", SFX_KEY_INTEGER, .min = 2, .max = 10000,                             \
     .flags = SFX_KEY_REQUIRED | FREE, .help = "How many probes it has, evenly spaced."},          \
    {"output.lines.*.height", SFX_KEY_NUMBER, .flags = SFX_KEY_REQUIRED | POSITIVE | FREE,         \
     .unit = "m", .help = "Of its probes, above the ground."},                                     \
    {"output.probes.every", SFX_KEY_INTEGER, .fallback = "10", .min = 1,                           \
     .excludes = "output.probes.interval", .flags = FREE, .unit = "steps",                         \
     .help = "How often masts and lines get a record. Their means take every step."},              \
    {"output.probes.interval", SFX_KEY_NUMBER, .flags = POSITIVE | FREE, .unit = "s",              \
     .help = "The same in simulated time."},
/* clang-format on */

#endif
