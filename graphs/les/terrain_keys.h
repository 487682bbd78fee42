/* Rows for the table in graphs/les/keys.c, each followed by a comma. */
#ifndef SFX_GRAPHS_LES_TERRAIN_KEYS_H
#define SFX_GRAPHS_LES_TERRAIN_KEYS_H

/* clang-format off */
#define SFX_LES_TERRAIN_KEYS \
    {"mesh.cells", SFX_KEY_INTEGER, .length = 3, .min = 1, .max = 1 << 16, \
     .flags = SFX_KEY_REQUIRED | SFX_KEY_GROWS, .help = "Along x, y and z."}, \
    {"mesh.size", SFX_KEY_NUMBER, .length = 3, .min_length = 2, \
     .flags = SFX_KEY_REQUIRED | SFX_KEY_ABOVE_MIN | SFX_KEY_GROWS, .unit = "m", \
     .help = "Along x, y and, unless `mesh.top` says it, z."}, \
    {"mesh.top", SFX_KEY_NUMBER, .flags = SFX_KEY_ABOVE_MIN, .unit = "m", \
     .help = "Above the lowest ground."}, \
    {"mesh.terrain.height", SFX_KEY_FIELD, .flags = SFX_KEY_SHORTHAND, \
     .variables = SFX_USES_X | SFX_USES_Y | SFX_USES_SIZES | SFX_USES_NOISE, .unit = "m", \
     .help = "Of the ground; by default 0."}, \
    {"mesh.first_cell", SFX_KEY_NUMBER, .flags = SFX_KEY_ABOVE_MIN, .unit = "m", \
     .help = "The thickness of the first level over the lowest ground; by default all are equal."}, \
    {"mesh.stretch", SFX_KEY_CHOICE, .fallback = "ground", .choices = "ground|both", \
     .help = "Whether levels grow from the ground upwards, or from both ends to the middle."},
/* clang-format on */

#endif
