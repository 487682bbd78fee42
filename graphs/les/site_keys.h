/* Rows for the table in graphs/les/keys.c, each followed by a comma. */
#ifndef SFX_GRAPHS_LES_SITE_KEYS_H
#define SFX_GRAPHS_LES_SITE_KEYS_H

/* clang-format off */
#define SFX_LES_SITE_KEYS                                                                          \
    {"output.above_ground", SFX_KEY_NUMBER, .length = 16, .min_length = 1,                         \
     .flags = POSITIVE | FREE, .unit = "m",                                                        \
     .help = "Heights above the ground at which to map the mean wind."},
/* clang-format on */

#endif
