#include "src/run/keys.h"

#include <stddef.h>

#define FREE SFX_KEY_RESTART_FREE

/* The two ways to say how often something happens. */
#define CADENCE(section, what)                                                                     \
    {section ".every",                                                                             \
     SFX_KEY_INTEGER,                                                                              \
     .min = 1,                                                                                     \
     .excludes = section ".interval",                                                              \
     .flags = FREE,                                                                                \
     .unit = "steps",                                                                              \
     .help = "How often " what "."},                                                               \
    {                                                                                              \
        section ".interval", SFX_KEY_NUMBER, .flags = FREE | SFX_KEY_ABOVE_MIN, .unit = "time",    \
                                             .help = "The same in simulated time."                 \
    }

const struct sfx_key sfx_common_keys[] = {
    {"seed", SFX_KEY_INTEGER, .fallback = "0", .help = "Keys all random numbers."},
    {"time.steps", SFX_KEY_INTEGER, .min = 0, .max = 1e15, .excludes = "time.end",
     .flags = FREE | SFX_KEY_REQUIRED, .help = "The step at which the run ends."},
    {"time.end", SFX_KEY_NUMBER, .min = 0, .max = 1e15, .flags = FREE, .unit = "time",
     .help = "The time at which it ends, in place of `time.steps`."},
    {"output.fields", SFX_KEY_FLAG, .fallback = "true", .flags = FREE,
     .help = "Write the fields: at the start, at the end, and as often as asked."},
    CADENCE("output", "the fields are written"),
    {"output.paraview", SFX_KEY_FLAG, .fallback = "true", .flags = FREE,
     .help = "Write the fields for ParaView too."},
    {"output.pictures", SFX_KEY_FLAG, .flags = FREE,
     .help = "Draw the final state; by default, if the fields are written."},
    CADENCE("output.series", "the time series gets a record; by default a few hundred times"),
    {"checkpoint.enabled", SFX_KEY_FLAG, .fallback = "true", .flags = FREE | SFX_KEY_SHORTHAND,
     .help = "Write checkpoints. A run that is stopped early writes one in any case."},
    CADENCE("checkpoint", "a checkpoint is written"),
    {"checkpoint.wall_minutes", SFX_KEY_NUMBER, .fallback = "30", .flags = FREE | SFX_KEY_ABOVE_MIN,
     .unit = "minutes", .help = "The longest wall time between checkpoints."},
    {NULL},
};
