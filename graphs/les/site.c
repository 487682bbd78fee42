/* The data and the tasks of the maps and the probes. Their sums take the weights of the LES's own
 * time averages. */
#include "graphs/les/site.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"
#include "graphs/les/results.h"
#include "graphs/runtime/ranks.h"

static const double sample_seconds = 8e-9; /* on a core */

/* The result is the sums times the first weight, plus the state's moments times the second. */
struct task {
    struct starpu_codelet *codelet;
    int count;
    double samples;
    starpu_data_handle_t stencils, sums, result; /* without a result, the sums take it */
    const double *weights;
};

static void submit_tile(struct sfx_les *les, int tile, struct task task)
{
    struct sfx_array *state = &les->arrays[SFX_LES_STATE];
    struct sfx_buffers buffers = {0};
    struct sfx_site_arguments arguments = {sfx_les_mesh_of(&les->domain.terrain, state, tile),
                                           les->physics.fields, task.count, task.weights[0],
                                           task.weights[1]};
    arguments.state = sfx_use(&buffers, state->handles[tile], STARPU_R);
    arguments.stencils = sfx_use(&buffers, task.stencils, STARPU_R);
    arguments.sums = sfx_use(&buffers, task.sums, task.result ? STARPU_R : STARPU_RW);
    arguments.result = task.result ? sfx_use(&buffers, task.result, STARPU_W) : arguments.sums;
    if (!task.sums) /* the stage reads none */
        arguments.sums = arguments.result;
    sfx_submit(task.codelet, &buffers, &arguments, sizeof arguments, sample_seconds * task.samples);
}

static void submit_maps(struct sfx_les *les, const double weights[2], struct sfx_array *result)
{
    struct sfx_les_site *own = sfx_les_site_of(&les->solver);
    int count = own->site.height_count;
    FOR_EACH_TILE (tile, les->domain.tiling) {
        const struct sfx_tile *place = &own->sums.tiles[tile];
        submit_tile(les, tile,
                    (struct task){&sfx_site_maps_codelet, count,
                                  (double)count * place->columns * place->rows,
                                  own->stencils.handles[tile], own->sums.handles[tile],
                                  result ? result->handles[tile] : NULL, weights});
    }
}

static void submit_taps(struct sfx_les *les, const double weights[2], struct sfx_reduction *result)
{
    struct sfx_les_site *own = sfx_les_site_of(&les->solver);
    FOR_EACH_TILE (tile, les->domain.tiling)
        submit_tile(les, tile,
                    (struct task){&sfx_site_taps_codelet, own->tapped, SFX_SITE_TAPS * own->tapped,
                                  own->tap_table, own->tap_sums[tile],
                                  result ? result->parts[tile] : NULL, weights});
}

static void submit_probes(struct sfx_solver *solver, struct sfx_reduction *totals)
{
    struct sfx_les_site *own = sfx_les_site_of(solver);
    int count = own->site.probe_count;
    FOR_EACH_TILE (tile, &solver->tiling)
        submit_tile((struct sfx_les *)solver, tile,
                    (struct task){&sfx_site_probes_codelet, count, SFX_SITE_TAPS * count,
                                  own->tap_table, NULL, totals->parts[tile], (double[]){0, 1}});
}

static int submit(struct sfx_les *les, void *state, struct sfx_clock now)
{
    (void)now;
    struct sfx_les_site *own = state;
    const double weights[2] = {1, les->average.weight - own->weight};
    own->weight = les->average.weight;
    if (weights[1] > 0 && own->site.height_count > 0)
        submit_maps(les, weights, NULL);
    if (weights[1] > 0 && own->tap_sums)
        submit_taps(les, weights, NULL);
    return SFX_OK;
}

static void read_taps(struct sfx_les *les, const double weights[2], double *values)
{
    struct sfx_reduction *results = &sfx_les_site_of(&les->solver)->tap_results;
    submit_taps(les, weights, results);
    sfx_reduction_submit(results);
    sfx_reduction_read(results, values);
}

static void fetch_probe_sums(struct sfx_solver *solver)
{
    if (solver->site->probe_sums.count > 0)
        read_taps((struct sfx_les *)solver, (double[]){1, 0}, solver->site->probe_sums.values);
}

static void average_weights(const struct sfx_les *les, double weights[2])
{
    double span = sfx_les_averaged_time(les);
    weights[0] = span > 0 ? 1 / span : NAN;
    weights[1] = les->average.pending * weights[0];
}

double *sfx_les_site_tap_moments(struct sfx_les *les)
{
    double weights[2];
    average_weights(les, weights);
    double *moments = sfx_alloc(les->solver.site->probe_sums.width, sizeof *moments);
    read_taps(les, weights, moments);
    return moments;
}

/* Adds one plane of all ranks' tiles to the zeros of rank 0. */
static void gather_plane(const struct sfx_array *array, void **cells, int plane, double *values)
{
    FOR_EACH_TILE (tile, array->tiling) {
        const struct sfx_tile *place = &array->tiles[tile];
        for (int j = 0; j < place->rows; j++)
            memcpy(values + (size_t)(place->y0 + j) * array->shape.columns + place->x0,
                   (double *)cells[tile] + sfx_tile_index(place, j, plane, 0),
                   place->columns * sizeof *values);
    }
    MPI_Reduce(sfx_rank() == 0 ? MPI_IN_PLACE : values, values,
               array->shape.columns * array->shape.rows, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
}

double *sfx_les_site_map_moments(struct sfx_les *les)
{
    struct sfx_les_site *own = sfx_les_site_of(&les->solver);
    struct sfx_array result = {.shape = own->sums.shape};
    double weights[2];
    average_weights(les, weights);
    sfx_array_create(&result, les->domain.tiling);
    submit_maps(les, weights, &result);

    size_t area = (size_t)result.shape.columns * result.shape.rows;
    double *moments = sfx_alloc(sfx_rank() == 0 ? result.shape.planes : 1, area * sizeof *moments);
    void **cells = sfx_array_acquire(&result, STARPU_R);
    for (int plane = 0; plane < result.shape.planes; plane++) {
        int place = plane % SFX_SITE_MOMENTS * own->site.height_count + plane / SFX_SITE_MOMENTS;
        gather_plane(&result, cells, plane, moments + (sfx_rank() == 0 ? place * area : 0));
    }
    sfx_array_release(&result, cells);
    sfx_array_destroy(&result);
    return moments;
}

/* Small enough for a double to hold. */
static uint64_t short_hash(const void *items, size_t bytes)
{
    return bytes ? sfx_hash_words(0, 0, items, bytes / sizeof(uint32_t)) >> 16 : 0;
}

static uint64_t height_hash(const struct sfx_site *site)
{
    return short_hash(site->heights, site->height_count * sizeof *site->heights);
}

/* Of what the case says, since the taps' last bits may differ between machines. */
static uint64_t probe_hash(const struct sfx_les *les, const struct sfx_site *site)
{
    uint64_t hash = 0;
    for (int i = 0; i < site->probe_count; i++) {
        const struct sfx_probe *probe = &site->probes[i];
        const double place[] = {(double)hash, probe->east, probe->north, probe->height};
        hash = short_hash(place, sizeof place);
    }
    if (hash && sfx_has(les->settings, "output.reference"))
        hash ^= short_hash(sfx_list(les->settings, "output.reference"), 2 * sizeof(double));
    return hash;
}

static void destroy(struct sfx_les *les, void *state)
{
    struct sfx_les_site *own = state;
    sfx_array_destroy(&own->stencils);
    sfx_array_destroy(&own->sums);
    sfx_handle_destroy(own->tap_table);
    sfx_handles_destroy(own->tap_sums, les->solver.tiling.local);
    sfx_reduction_destroy(&own->tap_results);
    sfx_names_free(&own->masts);
    sfx_names_free(&own->lines);
    free(own->site.probe_sums.values);
    free(own->site.probes);
    free(own->taps);
    free(own);
}

static int configure(struct sfx_les *les, void **state)
{
    struct sfx_les_site *own = sfx_alloc(1, sizeof *own);
    struct sfx_site *site = &own->site;
    int status = sfx_les_site_read(les, own);
    if (status != SFX_OK || site->height_count + site->probe_count == 0) {
        destroy(les, own);
        return status;
    }
    *state = own;
    les->solver.site = site;
    sfx_les_site_describe(les, own);
    site->submit_probes = submit_probes;
    site->signal_row = sfx_les_site_signal_row;
    site->fetch_probe_sums = fetch_probe_sums;
    site->find_means = sfx_les_site_find_means;
    site->probe_hash = probe_hash(les, site);
    int width = own->tapped * SFX_SITE_TAPS * SFX_SITE_MOMENTS;
    if (width > 0 && site->statistic_count > 0)
        site->probe_sums = (struct sfx_history){width, 1, sfx_alloc(width, sizeof(double))};
    snprintf(own->sums_name, sizeof own->sums_name, "map_sums_%012" PRIx64, height_hash(site));
    return SFX_OK;
}

static double decompose(struct sfx_les *les, void *state)
{
    struct sfx_les_site *own = state;
    const int *cells = les->domain.terrain.cells;
    own->sums.shape = (struct sfx_array_shape){cells[0], cells[1], .cells_per_item = {1, 1},
                                               .item_size = sizeof(double)};
    own->stencils.shape = own->sums.shape;
    own->sums.shape.planes = own->site.height_count * SFX_SITE_MOMENTS;
    own->stencils.shape.planes = own->site.height_count * SFX_SITE_STENCIL_ITEMS;
    const struct sfx_tiling *tiling = les->domain.tiling;
    return 2 * sfx_array_bytes(tiling, &own->sums.shape) +
           sfx_array_bytes(tiling, &own->stencils.shape) +
           2.0 * tiling->local * own->site.probe_sums.width * sizeof(double);
}

static int fill_stencils(void *context, struct sfx_rows rows)
{
    const struct sfx_les *les = context;
    const struct sfx_site *site = les->solver.site;
    const struct sfx_tile *place = rows.place;
    for (int j = rows.begin; j < rows.end; j++) {
        for (int n = 0; n < site->height_count * place->columns; n++) {
            int height = n / place->columns;
            int i = n % place->columns;
            double stencil[SFX_SITE_STENCIL_ITEMS];
            sfx_les_site_stencil(les, place->x0 + i, place->y0 + j, site->heights[height], stencil);
            for (int item = 0; item < SFX_SITE_STENCIL_ITEMS; item++) {
                int plane = height * SFX_SITE_STENCIL_ITEMS + item;
                ((double *)rows.cells)[sfx_tile_index(place, j, plane, i)] = stencil[item];
            }
        }
    }
    return SFX_OK;
}

static int allocate(struct sfx_les *les, void *state)
{
    struct sfx_les_site *own = state;
    struct sfx_solver *solver = &les->solver;
    if (own->site.height_count > 0) {
        sfx_array_create(&own->stencils, &solver->tiling);
        sfx_array_visit(&own->stencils, STARPU_W, fill_stencils, les);
        sfx_array_create(&own->sums, &solver->tiling);
        solver->arrays[solver->array_count++] =
            (struct sfx_state_array){own->sums_name, &own->sums, .is_average = true};
    }
    if (own->tapped > 0)
        own->tap_table =
            sfx_handle_holding(own->taps, sizeof *own->taps * SFX_SITE_TAPS * own->tapped);
    if (own->site.probe_sums.count > 0)
        sfx_reduction_create(&own->tap_results, solver->tiling.local, own->site.probe_sums.width,
                             0);
    solver->numbers[solver->number_count++] =
        (struct sfx_state_number){"summed_maps", &own->summed[0]};
    solver->numbers[solver->number_count++] =
        (struct sfx_state_number){"summed_probes", &own->summed[1]};
    return SFX_OK;
}

/* Maps and probes may change at a restart only while the averages are empty. */
static int check_sums(const struct sfx_les *les, struct sfx_les_site *own, struct sfx_clock now)
{
    const double hashes[] = {(double)height_hash(&own->site), (double)own->site.probe_hash};
    const char *const keys[] = {"output.above_ground",
                                own->masts.count > 0 ? "output.masts" : "output.lines"};
    for (int i = 0; i < SFX_COUNT(hashes); i++) {
        if (sfx_les_averaged_time(les) > 0 && hashes[i] != 0 && hashes[i] != own->summed[i])
            return sfx_refuse(les->settings, keys[i],
                              "the checkpoint holds no averages at these places; let "
                              "output.average.from be its time, %.17g, or later",
                              now.time);
        own->summed[i] = hashes[i];
    }
    return SFX_OK;
}

static int start(struct sfx_les *les, void *state, struct sfx_clock now, bool restarted)
{
    (void)restarted;
    struct sfx_les_site *own = state;
    struct sfx_history *sums = &own->site.probe_sums;
    SFX_TRY(check_sums(les, own, now));
    own->weight = les->average.weight;
    bool is_empty = sfx_les_averaged_time(les) == 0;
    if (is_empty && own->site.height_count > 0)
        sfx_array_submit_zero(&own->sums);
    if (sums->count == 0)
        return SFX_OK;
    size_t bytes = sums->width * sizeof(double);
    if (is_empty)
        memset(sums->values, 0, bytes);
    own->tap_sums = sfx_alloc(les->solver.tiling.local, sizeof(starpu_data_handle_t));
    FOR_EACH_TILE (tile, les->domain.tiling)
        own->tap_sums[tile] = sfx_handle_holding(sums->values, bytes);
    return SFX_OK;
}

const struct sfx_les_addition sfx_les_site = {.configure = configure,
                                              .decompose = decompose,
                                              .allocate = allocate,
                                              .start = start,
                                              .submit = submit,
                                              .destroy = destroy};
