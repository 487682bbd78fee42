/* A scalar's initial values and its emission, from their formulas. */
#include "graphs/les/atmosphere_cells.h"
#include "graphs/les/scalars.h"

enum noise {
    INITIAL_NOISE,
    SOURCE_NOISE,
    SURFACE_NOISE,
    NOISES
};

static int noise_branch(int index, enum noise noise)
{
    const int first = 128;
    return first + NOISES * index + (int)noise;
}

int sfx_scalar_fill_initial(const struct sfx_les *les, struct sfx_scalars *scalars, int index)
{
    struct sfx_scalar *scalar = &scalars->items[index];
    return sfx_les_fill_amount(les, &scalar->value, scalar->initial,
                               noise_branch(index, INITIAL_NOISE), 0, 1);
}

struct emitter {
    const struct sfx_les *les;
    const struct sfx_scalar *scalar;
    int index;
    double time;
};

/* Spreads a formula's value, times `per_area`, over a cell of the tile. */
static int emit(const struct sfx_les_sampler *sampler, struct sfx_rows rows, int i, int j, int k,
                double per_area)
{
    const struct sfx_terrain *terrain = &sampler->les->domain.terrain;
    const struct sfx_tile *place = rows.place;
    double value;
    SFX_TRY(sfx_les_sample_amount(sampler, place->x0 + i + 0.5, place->y0 + j + 0.5, k, &value));
    double ground = sfx_terrain_height(terrain, place->x0 + i, place->y0 + j);
    double thickness = sfx_terrain_z(terrain, ground, terrain->faces[k + 1]) -
                       sfx_terrain_z(terrain, ground, terrain->faces[k]);
    bool single = sampler->les->domain.single;
    ptrdiff_t at = sfx_tile_index(place, j, k, i);
    double before = single ? ((const float *)rows.cells)[at] : ((const double *)rows.cells)[at];
    sfx_store_real(rows.cells, at, before + value * per_area / thickness, single);
    return SFX_OK;
}

static int emit_from_ground(const struct emitter *emitter, struct sfx_rows rows)
{
    struct sfx_les_sampler sampler =
        sfx_les_sampler_open(emitter->les, emitter->scalar->surface_flux,
                             noise_branch(emitter->index, SURFACE_NOISE), emitter->time);
    int status = SFX_OK;
    for (int j = rows.begin; j < rows.end && sampler.formula; j++) {
        for (int i = 0; i < rows.place->columns && status == SFX_OK; i++)
            status = emit(&sampler, rows, i, j, 0, 1);
    }
    sfx_les_sampler_close(&sampler);
    return status;
}

static int emit_from_point(const struct emitter *emitter, const struct sfx_point_source *point,
                           struct sfx_rows rows)
{
    const struct sfx_terrain *terrain = &emitter->les->domain.terrain;
    int i = point->cell[0] - rows.place->x0;
    int j = point->cell[1] - rows.place->y0;
    if (i < 0 || i >= rows.place->columns || j < rows.begin || j >= rows.end)
        return SFX_OK;
    struct sfx_les_sampler sampler =
        sfx_les_sampler_open(emitter->les, point->rate, 0, emitter->time);
    double area = sfx_terrain_spacing(terrain, 0) * sfx_terrain_spacing(terrain, 1);
    int status = emit(&sampler, rows, i, j, point->cell[2], 1 / area);
    sfx_les_sampler_close(&sampler);
    return status;
}

static int emit_in_rows(void *context, struct sfx_rows rows)
{
    const struct emitter *emitter = context;
    for (int point = 0; point < emitter->scalar->point_count; point++)
        SFX_TRY(emit_from_point(emitter, &emitter->scalar->points[point], rows));
    return emit_from_ground(emitter, rows);
}

int sfx_scalar_fill_emission(const struct sfx_les *les, struct sfx_scalars *scalars, int index,
                             double time)
{
    struct sfx_scalar *scalar = &scalars->items[index];
    if (scalar->emission.shape.planes == 0)
        return SFX_OK;
    SFX_TRY(sfx_les_fill_amount(les, &scalar->emission, scalar->source,
                                noise_branch(index, SOURCE_NOISE), time, 1));
    return sfx_array_visit(&scalar->emission, STARPU_RW, emit_in_rows,
                           &(struct emitter){les, scalar, index, time});
}
