#include "graphs/les/atmosphere_cells.h"

#include <string.h>

int sfx_les_sample_amount(const struct sfx_les_sampler *sampler, double i, double j, double k,
                          double *value)
{
    const struct sfx_terrain *terrain = &sampler->les->domain.terrain;
    SFX_TRY(sfx_les_sample(sampler, i, j, k, value));
    if (*value >= 0)
        return SFX_OK;
    return sfx_fail(SFX_BAD_INPUT, "%s: is %g at x = %g, y = %g, t = %g; expected at least 0",
                    sfx_formula_label(sampler->formula), *value,
                    i * sfx_terrain_spacing(terrain, 0), j * sfx_terrain_spacing(terrain, 1),
                    sampler->time);
}

struct filler {
    const struct sfx_les *les;
    const struct sfx_formula *formula;
    int noise_branch;
    double time, factor;
};

static int fill_row(const struct sfx_les_sampler *sampler, struct sfx_rows rows, int j,
                    double factor)
{
    const struct sfx_tile *place = rows.place;
    for (int k = 0; k < place->planes; k++) {
        for (int i = 0; i < place->columns; i++) {
            double value;
            SFX_TRY(sfx_les_sample_amount(sampler, place->x0 + i + 0.5, place->y0 + j + 0.5,
                                          k + 0.5, &value));
            sfx_store_real(rows.cells, sfx_tile_index(place, j, k, i), factor * value,
                           sampler->les->domain.single);
        }
    }
    return SFX_OK;
}

static int fill_rows(void *context, struct sfx_rows rows)
{
    const struct filler *filler = context;
    const struct sfx_tile *place = rows.place;
    size_t row_bytes = (size_t)place->planes * place->pitch * place->item_size;
    memset((char *)rows.cells + (rows.begin + place->ghost_y) * row_bytes, 0,
           (rows.end - rows.begin) * row_bytes);
    if (!filler->formula)
        return SFX_OK;
    struct sfx_les_sampler sampler =
        sfx_les_sampler_open(filler->les, filler->formula, filler->noise_branch, filler->time);
    int status = SFX_OK;
    for (int j = SFX_MAX(rows.begin, 0); j < SFX_MIN(rows.end, place->rows) && status == SFX_OK;
         j++)
        status = fill_row(&sampler, rows, j, filler->factor);
    sfx_les_sampler_close(&sampler);
    return status;
}

int sfx_les_fill_amount(const struct sfx_les *les, struct sfx_array *array,
                        const struct sfx_formula *formula, int noise_branch, double time,
                        double factor)
{
    return sfx_array_visit(array, STARPU_W, fill_rows,
                           &(struct filler){les, formula, noise_branch, time, factor});
}
