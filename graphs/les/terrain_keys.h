/* Rows for the table in graphs/les/keys.c, each followed by a comma. */
#ifndef SFX_GRAPHS_LES_TERRAIN_KEYS_H
#define SFX_GRAPHS_LES_TERRAIN_KEYS_H

/* clang-format off */
#define SFX_LES_TERRAIN_KEYS \
    {"mesh.cells", SFX_KEY_INTEGER, .length = 3, .min = 1, .max = 1 << 16, \
     .flags = SFX_KEY_REQUIRED | SFX_KEY_GROWS, .help = "Along x, y and z."}, \
    {"mesh.size", SFX_KEY_NUMBER, .length = 3, .min_length = 2, \
     .flags = SFX_KEY_ABOVE_MIN | SFX_KEY_GROWS, .unit = "m", \
     .help = "Along x, y and, unless `mesh.top` says it, z. By default, all that fits on a raster."}, \
    {"mesh.top", SFX_KEY_NUMBER, .flags = SFX_KEY_ABOVE_MIN, .unit = "m", \
     .help = "Above the lowest ground."}, \
    {"mesh.terrain.height", SFX_KEY_FIELD, .flags = SFX_KEY_SHORTHAND, \
     .variables = SFX_USES_X | SFX_USES_Y | SFX_USES_SIZES | SFX_USES_NOISE, .unit = "m", \
     .help = "Of the ground; by default 0."}, \
    {"mesh.terrain.file", SFX_KEY_FILE, .excludes = "mesh.terrain.height", \
     .flags = SFX_KEY_FIXES_SIZE, .help = "A raster of heights, or a prepared surface."}, \
    {"mesh.terrain.crs", SFX_KEY_TEXT, \
     .help = "The raster's coordinate system, such as `EPSG:4326`, or `local` for plain metres."}, \
    {"mesh.terrain.map_crs", SFX_KEY_TEXT, .help = "A projection to put the raster on."}, \
    {"mesh.terrain.centre", SFX_KEY_NUMBER, .length = 2, \
     .help = "Of the domain, in the raster's own coordinates, east first; by default its middle."}, \
    {"mesh.terrain.wind_from", SFX_KEY_NUMBER, .min = 0, .max = 360, .unit = "degrees", \
     .help = "Turns the domain so that a wind from there blows along x; by default 270."}, \
    {"mesh.terrain.extend", SFX_KEY_FLAG, \
     .help = "Lets the domain reach beyond the raster, whose edges are continued."}, \
    {"mesh.terrain.missing", SFX_KEY_NUMBER, \
     .help = "A value that marks missing cells, besides the raster's own."}, \
    {"mesh.terrain.edges", SFX_KEY_CHOICE, .choices = "periodic|flat|keep", \
     .help = "Whether periodic sides are made to meet (the default), or all sides made level."}, \
    {"mesh.terrain.blend", SFX_KEY_NUMBER, .flags = SFX_KEY_ABOVE_MIN, .unit = "m", \
     .help = "The width of the band that `edges` changes; by default a tenth of the domain."}, \
    {"mesh.terrain.smooth", SFX_KEY_NUMBER, .min = 0, .max = 1e6, .unit = "m", \
     .help = "The standard deviation of a Gaussian filter."}, \
    {"mesh.terrain.max_slope", SFX_KEY_NUMBER, .min = 0.01, .max = 3, \
     .help = "Smooths until no slope, as rise over run, is steeper."}, \
    {"mesh.terrain.roughness", SFX_KEY_FILE, .help = "A raster of roughness lengths in m."}, \
    {"mesh.first_cell", SFX_KEY_NUMBER, .flags = SFX_KEY_ABOVE_MIN, .unit = "m", \
     .help = "The thickness of the first level over the lowest ground; by default all are equal."}, \
    {"mesh.stretch", SFX_KEY_CHOICE, .fallback = "ground", .choices = "ground|both", \
     .help = "Whether levels grow from the ground upwards, or from both ends to the middle."},
/* clang-format on */

#endif
