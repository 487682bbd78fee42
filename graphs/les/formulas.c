/* Evaluating the case's formulas on the mesh. */
#include <math.h>

#include "base/random.h"
#include "graphs/les/parts.h"

const char *const sfx_les_field_names[4] = {"u", "v", "w", "theta"};

struct sfx_les_sampler sfx_les_sampler_open(const struct sfx_les *les,
                                            const struct sfx_formula *formula, int noise_branch,
                                            double time)
{
    return (struct sfx_les_sampler){les, formula, formula ? sfx_evaluator_create(formula) : NULL,
                                    noise_branch, time};
}

void sfx_les_sampler_close(struct sfx_les_sampler *sampler)
{
    if (sampler->evaluator)
        sfx_evaluator_destroy(sampler->evaluator);
}

/* A place beyond a periodic side is its image; one beyond a wall is on the wall. */
static double inside(const struct sfx_terrain *terrain, int axis, double place)
{
    int cells = terrain->cells[axis];
    if (place >= 0 && place <= cells)
        return place;
    if (terrain->periodic[axis])
        return place < 0 ? place + cells : place - cells;
    return place < 0 ? 0 : cells;
}

int sfx_les_sample(const struct sfx_les_sampler *sampler, double i, double j, double k,
                   double *value)
{
    const struct sfx_terrain *terrain = &sampler->les->domain.terrain;
    *value = 0;
    if (!sampler->evaluator)
        return SFX_OK;
    i = inside(terrain, 0, i);
    j = inside(terrain, 1, j);
    double ground = sfx_terrain_height(terrain, (int)i, (int)j);
    double level = k == (int)k ? terrain->faces[(int)k] : sfx_terrain_centre(terrain, (int)k);
    double z = sfx_terrain_z(terrain, ground, level);
    struct sfx_point point = {
        .x = i * sfx_terrain_spacing(terrain, 0),
        .y = j * sfx_terrain_spacing(terrain, 1),
        .z = terrain->lowest + z,
        .t = sampler->time,
        .h = z - ground,
        .lx = terrain->size[0],
        .ly = terrain->size[1],
        .lz = terrain->size[2],
    };
    if (sfx_formula_uses(sampler->formula) & SFX_USES_NOISE)
        point.noise = sfx_noise(sfx_key(sampler->les->seed, sampler->noise_branch),
                                (uint64_t)k << 40 | (uint64_t)j << 20 | (uint64_t)i);
    return sfx_evaluate(sampler->evaluator, &point, value);
}
