#include "meshes/terrain.h"

#include <math.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/memory.h"

/* The share of the height that lies below a share `f` of the levels; more stretched as `a` grows.
 */
static double stretched(double f, double a, bool both_ends)
{
    return both_ends ? 0.5 + 0.5 * tanh(a * (2 * f - 1)) / tanh(a) : expm1(a * f) / expm1(a);
}

void sfx_terrain_set_levels(struct sfx_terrain *terrain, double first, bool both_ends)
{
    int levels = terrain->cells[2];
    double top = terrain->size[2];
    double low = 1e-9;
    double high = 100;
    for (int halving = 0; halving < 100; halving++) {
        double middle = 0.5 * (low + high);
        *(top * stretched(1.0 / levels, middle, both_ends) > first ? &low : &high) = middle;
    }
    terrain->faces = sfx_alloc(levels + 1, sizeof *terrain->faces);
    for (int k = 1; k < levels; k++)
        terrain->faces[k] =
            first > 0 ? top * stretched((double)k / levels, low, both_ends) : top * k / levels;
    terrain->faces[levels] = top;
}

static int image_of(int index, int count, bool periodic)
{
    if (index >= 0 && index < count)
        return index;
    int period = periodic ? count : 2 * count;
    index = (index % period + period) % period;
    return index < count ? index : period - 1 - index;
}

double sfx_terrain_height(const struct sfx_terrain *terrain, int i, int j)
{
    if (!terrain->heights)
        return 0;
    i = image_of(i, terrain->cells[0], terrain->periodic[0]);
    j = image_of(j, terrain->cells[1], terrain->periodic[1]);
    return terrain->heights[(size_t)j * terrain->cells[0] + i];
}

double sfx_terrain_steepest(const struct sfx_terrain *terrain)
{
    double steepest = 0;
    for (int j = 0; j < terrain->cells[1]; j++) {
        for (int i = 0; i < terrain->cells[0]; i++) {
            double here = sfx_terrain_height(terrain, i, j);
            double along_x =
                (sfx_terrain_height(terrain, i + 1, j) - here) / sfx_terrain_spacing(terrain, 0);
            double along_y =
                (sfx_terrain_height(terrain, i, j + 1) - here) / sfx_terrain_spacing(terrain, 1);
            steepest = fmax(steepest, hypot(along_x, along_y));
        }
    }
    return steepest;
}

void sfx_terrain_set_ground(struct sfx_terrain *terrain, double *heights)
{
    size_t count = sfx_terrain_columns(terrain);
    terrain->heights = heights;
    terrain->lowest = INFINITY;
    for (size_t column = 0; column < count; column++)
        terrain->lowest = fmin(terrain->lowest, heights[column]);
    for (size_t column = 0; column < count; column++) {
        heights[column] -= terrain->lowest;
        terrain->highest = fmax(terrain->highest, heights[column]);
    }
    terrain->steepest = sfx_terrain_steepest(terrain);
    if (terrain->highest == 0) {
        free(terrain->heights);
        terrain->heights = NULL;
    }
}

static uint64_t hash_numbers(uint64_t key, const double *numbers, size_t count)
{
    return numbers ? sfx_hash_words(key, 0, numbers, count * sizeof *numbers / sizeof(uint32_t))
                   : 0;
}

uint64_t sfx_terrain_hash(const struct sfx_terrain *terrain)
{
    const double place[] = {terrain->size[0],       terrain->size[1],       terrain->lowest,
                            terrain->map.origin[0], terrain->map.origin[1], terrain->map.angle};
    return hash_numbers(1, place, SFX_COUNT(place)) +
           hash_numbers(2, terrain->heights, sfx_terrain_columns(terrain)) +
           hash_numbers(3, terrain->roughness, sfx_terrain_columns(terrain));
}

void sfx_terrain_release(struct sfx_terrain *terrain)
{
    free(terrain->history);
    free(terrain->map.crs_wkt);
    free(terrain->roughness);
    free(terrain->faces);
    free(terrain->heights);
}
