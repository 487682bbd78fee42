/* The base state, the initial state and the sources, from their formulas.
 *
 * The base state is the horizontal mean of the initial formulas without their noise, against true
 * height. The sponge relaxes to it, and the buoyancy counts from it, which keeps the large
 * hydrostatic pressure, and its truncation error on sloping levels, out of the solve. */
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "graphs/les/parts.h"

enum {
    SOURCE_NOISE = 4,
    SAMPLES = 8 /* along each axis, for a horizontal mean */
};

static bool varies_sideways(const struct sfx_les *les, const struct sfx_formula *formula)
{
    unsigned sideways = SFX_USES_X | SFX_USES_Y | (les->domain.terrain.heights ? SFX_USES_H : 0);
    return sfx_formula_uses(formula) & sideways;
}

/* Below the ground a column counts with its surface. */
static int mean_at_height(const struct sfx_les_sampler *sampler, double z, double *mean)
{
    const struct sfx_terrain *terrain = &sampler->les->domain.terrain;
    int samples = varies_sideways(sampler->les, sampler->formula) ? SAMPLES : 1;
    double sum = 0;
    for (int n = 0; n < samples * samples; n++) {
        int i = (2 * (n % samples) + 1) * terrain->cells[0] / (2 * samples);
        int j = (2 * (n / samples) + 1) * terrain->cells[1] / (2 * samples);
        double ground = sfx_terrain_height(terrain, i, j);
        double lowest = sfx_terrain_z(terrain, ground, sfx_terrain_centre(terrain, 0)) - ground;
        struct sfx_point point = {
            .x = (i + 0.5) * sfx_terrain_spacing(terrain, 0),
            .y = (j + 0.5) * sfx_terrain_spacing(terrain, 1),
            .z = terrain->lowest + z,
            .h = SFX_MAX(z - ground, lowest),
            .lx = terrain->size[0],
            .ly = terrain->size[1],
            .lz = terrain->size[2],
        };
        double value;
        SFX_TRY(sfx_evaluate(sampler->evaluator, &point, &value));
        sum += value;
    }
    *mean = sum / (samples * samples);
    return SFX_OK;
}

/* Formulas need not hold beyond the outermost cell centres. */
static int tabulate_base(const struct sfx_les *les, int field, double *table)
{
    const struct sfx_terrain *terrain = &les->domain.terrain;
    double lowest = sfx_terrain_centre(terrain, 0);
    double highest = sfx_terrain_z(terrain, terrain->highest,
                                   sfx_terrain_centre(terrain, terrain->cells[2] - 1));
    struct sfx_les_sampler sampler = sfx_les_sampler_open(les, les->initial[field], field, 0);
    int status = SFX_OK;
    for (int point = 0; point < SFX_LES_BASE_POINTS && sampler.formula && status == SFX_OK;
         point++) {
        double z = terrain->size[2] * point / (SFX_LES_BASE_POINTS - 1);
        status = mean_at_height(&sampler, z, &table[point]);
        if (status != SFX_OK && (z < lowest || z > highest))
            status = mean_at_height(&sampler, z < lowest ? lowest : highest, &table[point]);
        table[point] -= field == SFX_LES_THETA ? les->physics.reference_theta : 0;
    }
    sfx_les_sampler_close(&sampler);
    return status;
}

int sfx_les_create_base(struct sfx_les *les)
{
    const int count = 4 * SFX_LES_BASE_POINTS;
    les->base_table = sfx_alloc(count, sizeof(double));
    for (int field = 0; field < les->physics.fields; field++) {
        if (field == SFX_LES_THETA || (field != SFX_LES_W && les->physics.sponge_rate > 0))
            SFX_TRY(tabulate_base(les, field,
                                  les->base_table + (ptrdiff_t)field * SFX_LES_BASE_POINTS));
    }
    les->base = sfx_handle_create((count + 1) * sizeof(double));
    void *items = memset(sfx_handle_acquire(les->base, STARPU_W), 0, (count + 1) * sizeof(double));
    for (int i = 0; i < count; i++)
        sfx_store_real(items, i, les->base_table[i], les->domain.single);
    starpu_data_release(les->base);
    return SFX_OK;
}

/* What the kernels' interpolation of the base state adds to it at a cell. An initial theta that has
 * this too is at rest over terrain to round-off, whatever its profile. */
static int interpolation_error(const struct sfx_les_sampler *sampler, int i, int j, int k,
                               double *error)
{
    const struct sfx_les *les = sampler->les;
    const struct sfx_terrain *terrain = &les->domain.terrain;
    double z =
        sfx_terrain_z(terrain, sfx_terrain_height(terrain, i, j), sfx_terrain_centre(terrain, k));
    double place = z / terrain->size[2] * (SFX_LES_BASE_POINTS - 1);
    const double *below =
        les->base_table + (ptrdiff_t)SFX_LES_THETA * SFX_LES_BASE_POINTS + (int)place;
    double exact = 0;
    SFX_TRY(mean_at_height(sampler, z, &exact));
    *error = below[0] + (place - (int)place) * (below[1] - below[0]) +
             les->physics.reference_theta - exact;
    return SFX_OK;
}

struct filler {
    const struct sfx_les *les;
    bool initial; /* else the sources */
    double time;
    double largest[4];    /* magnitude of each field's values */
    pthread_mutex_t lock; /* on that */
};

static int fill_line(const struct filler *filler, const struct sfx_les_sampler *sampler,
                     struct sfx_rows rows, int field, int j, int k, double *largest)
{
    const struct sfx_les *les = filler->les;
    const struct sfx_tile *place = rows.place;
    bool theta = filler->initial && field == SFX_LES_THETA;
    bool follows_base = theta && les->domain.terrain.heights && les->physics.buoyancy > 0 &&
                        !varies_sideways(les, sampler->formula);
    for (int i = 0; i < place->columns; i++) {
        double value;
        double error = 0;
        SFX_TRY(sfx_les_sample(sampler, place->x0 + i + 0.5, place->y0 + j + 0.5, k + 0.5, &value));
        *largest = SFX_MAX(*largest, fabs(value));
        if (follows_base)
            SFX_TRY(interpolation_error(sampler, place->x0 + i, place->y0 + j, k, &error));
        sfx_store_real(
            rows.cells, sfx_tile_index(place, j, field * les->domain.terrain.cells[2] + k, i),
            theta ? value - les->physics.reference_theta + error : value, les->domain.single);
    }
    return SFX_OK;
}

static int fill_rows(void *context, struct sfx_rows rows)
{
    struct filler *filler = context;
    const struct sfx_les *les = filler->les;
    const struct sfx_tile *place = rows.place;
    size_t row_bytes = (size_t)place->planes * place->pitch * place->item_size;
    memset((char *)rows.cells + (rows.begin + place->ghost_y) * row_bytes, 0,
           (rows.end - rows.begin) * row_bytes);
    int status = SFX_OK;
    for (int field = 0; field < les->physics.fields; field++) {
        struct sfx_les_sampler sampler =
            filler->initial ? sfx_les_sampler_open(les, les->initial[field], field, 0)
                            : sfx_les_sampler_open(les, les->sources[field], SOURCE_NOISE + field,
                                                   filler->time);
        double largest = 0;
        for (int j = SFX_MAX(rows.begin, 0); j < SFX_MIN(rows.end, place->rows) && sampler.formula;
             j++) {
            for (int k = 0; k < les->domain.terrain.cells[2] && status == SFX_OK; k++)
                status = fill_line(filler, &sampler, rows, field, j, k, &largest);
        }
        sfx_les_sampler_close(&sampler);
        pthread_mutex_lock(&filler->lock);
        filler->largest[field] = fmax(filler->largest[field], largest);
        pthread_mutex_unlock(&filler->lock);
    }
    return status;
}

int sfx_les_fill_initial(struct sfx_les *les)
{
    return sfx_array_visit(&les->arrays[SFX_LES_PREDICTED], STARPU_W, fill_rows,
                           &(struct filler){les, true, .lock = PTHREAD_MUTEX_INITIALIZER});
}

/* The inverse of the time in which a source moves a fluid at rest by a cell. */
static double onset_rate(const struct sfx_les *les, int field, double source)
{
    const struct sfx_terrain *terrain = &les->domain.terrain;
    if (field == SFX_LES_THETA)
        return cbrt(les->physics.buoyancy * source / sfx_terrain_spacing(terrain, 2));
    return terrain->cells[field] > 1 ? sqrt(source / sfx_terrain_spacing(terrain, field)) : 0;
}

int sfx_les_fill_sources(struct sfx_les *les, double time)
{
    if (les->arrays[SFX_LES_SOURCE].shape.planes == 0)
        return SFX_OK;
    struct filler filler = {les, false, time, .lock = PTHREAD_MUTEX_INITIALIZER};
    SFX_TRY(sfx_array_visit(&les->arrays[SFX_LES_SOURCE], STARPU_W, fill_rows, &filler));
    for (int field = 0; field < les->physics.fields; field++)
        les->drive.onset = fmax(les->drive.onset, onset_rate(les, field, filler.largest[field]));
    return SFX_OK;
}
