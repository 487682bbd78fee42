/* A terrain-following grid on the host: its levels and the ground beneath it. */
#ifndef SFX_MESHES_TERRAIN_H
#define SFX_MESHES_TERRAIN_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Where the domain lies on a map whose unit is the metre. All zero for ground from a formula. */
struct sfx_georeference {
    double origin[2]; /* east and north of the corner x = y = 0 */
    double angle;     /* in radians, anticlockwise from map east to x */
    char *crs_wkt;    /* NULL if unknown */
};

static inline void sfx_map_from_domain(const struct sfx_georeference *map, const double xy[2],
                                       double east_north[2])
{
    double x = xy[0];
    double y = xy[1];
    east_north[0] = map->origin[0] + x * cos(map->angle) - y * sin(map->angle);
    east_north[1] = map->origin[1] + x * sin(map->angle) + y * cos(map->angle);
}

static inline void sfx_domain_from_map(const struct sfx_georeference *map,
                                       const double east_north[2], double xy[2])
{
    double east = east_north[0] - map->origin[0];
    double north = east_north[1] - map->origin[1];
    xy[0] = east * cos(map->angle) + north * sin(map->angle);
    xy[1] = north * cos(map->angle) - east * sin(map->angle);
}

struct sfx_terrain {
    int cells[3];
    double size[3]; /* the last from the lowest ground to the top */
    bool periodic[2];
    double *faces; /* cells[2] + 1 heights of the levels over the lowest ground */
    /* Of each column above the lowest, row after row; NULL where the ground is flat. */
    double *heights;
    double lowest;            /* the true height of the lowest ground */
    double highest, steepest; /* above the lowest; the largest slope */
    struct sfx_georeference map;
    double *roughness;   /* z0 of each column, row after row; NULL without a roughness map */
    const char *file;    /* that the heights came from; or NULL */
    char *history;       /* for the user: its file and what was done to it; NULL without a file */
    const char *warning; /* or NULL */
};

/* Sets the levels: even if `first` is 0, else growing geometrically from that thickness, or with
 * `both_ends` by a hyperbolic tangent towards the middle. `first` is less than the even thickness.
 */
void sfx_terrain_set_levels(struct sfx_terrain *terrain, double first, bool both_ends);

/* Takes over true heights, one per column, and finds the lowest, highest and steepest ground. */
void sfx_terrain_set_ground(struct sfx_terrain *terrain, double *heights);

double sfx_terrain_steepest(const struct sfx_terrain *terrain);

/* Of the ground, its roughness and its place on the map. */
uint64_t sfx_terrain_hash(const struct sfx_terrain *terrain);

void sfx_terrain_release(struct sfx_terrain *terrain);

/* Above the lowest ground. A column beyond an edge is its periodic or its mirror image. */
double sfx_terrain_height(const struct sfx_terrain *terrain, int i, int j);

/* The height above the lowest ground of level height `s` over ground of height `h`. */
static inline double sfx_terrain_z(const struct sfx_terrain *terrain, double h, double s)
{
    return h + (1 - h / terrain->size[2]) * s;
}

static inline size_t sfx_terrain_columns(const struct sfx_terrain *terrain)
{
    return (size_t)terrain->cells[0] * terrain->cells[1];
}

static inline double sfx_terrain_centre(const struct sfx_terrain *terrain, int k)
{
    return 0.5 * (terrain->faces[k] + terrain->faces[k + 1]);
}

static inline double sfx_terrain_spacing(const struct sfx_terrain *terrain, int axis)
{
    return terrain->size[axis] / terrain->cells[axis];
}

#endif
