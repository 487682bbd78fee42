/* A running StarPU, and small LES domains with an inverse of the Poisson operator on them. Works on
 * any number of ranks, and on a GPU where there is one, unless STARPU_NCUDA is 0. */
#ifndef SFX_TESTS_UNIT_DOMAIN_FIXTURE_H
#define SFX_TESTS_UNIT_DOMAIN_FIXTURE_H

#include <math.h>

#include "base/error.h"
#include "base/memory.h"
#include "graphs/les/inverse.h"
#include "graphs/runtime/ranks.h"
#include "graphs/runtime/runtime.h"

static struct sfx_layout fixture_layout;

/* The set-up of a cmocka group. MPI starts only once, so a program has one such group. */
static inline int start_runtime(void **state)
{
    (void)state;
    const struct sfx_workload worth_a_gpu = {.unknowns = 1e6, .core_seconds = 1e6};
    const struct sfx_layout_request request = {.device = SFX_DEVICE_AUTO};
    SFX_TRY(sfx_ranks_start());
    SFX_TRY(sfx_layout_choose(&request, worth_a_gpu, &fixture_layout));
    return sfx_runtime_start(&fixture_layout);
}

static inline int stop_runtime(void **state)
{
    (void)state;
    sfx_runtime_stop();
    sfx_ranks_stop();
    return 0;
}

struct domain_case {
    int cells[3];
    bool walls[2];
    bool stretched;
    bool single;
    int tiles;
    double hill; /* its height, in a box of 2 by 1.5 by 1 */
};

struct domain_fixture {
    const struct sfx_inverse_type *type;
    struct sfx_tiling tiling;
    struct sfx_les_domain domain;
    struct sfx_array input, output;
    void *inverse;
};

static inline void raise_hill(struct sfx_terrain *terrain, double height)
{
    int columns = terrain->cells[0];
    int rows = terrain->cells[1];
    double *heights = sfx_alloc((size_t)columns * rows, sizeof *heights);
    for (int j = 0; j < rows; j++) {
        for (int i = 0; i < columns; i++)
            heights[j * columns + i] =
                height * pow(sin(M_PI * (i + 0.5) / columns) * sin(M_PI * (j + 0.5) / rows), 2);
    }
    sfx_terrain_set_ground(terrain, heights);
}

static inline struct sfx_terrain terrain_of(const struct domain_case *c)
{
    struct sfx_terrain terrain = {.cells = {c->cells[0], c->cells[1], c->cells[2]},
                                  .size = {2, 1.5, 1},
                                  .periodic = {!c->walls[0], !c->walls[1]}};
    if (c->hill > 0)
        raise_hill(&terrain, c->hill);
    bool stretched = c->stretched && c->cells[2] > 1;
    sfx_terrain_set_levels(&terrain, stretched ? 0.2 * terrain.size[2] / c->cells[2] : 0, false);
    return terrain;
}

/* Collective. The fixture must stay where it is until it is destroyed. */
static inline void create_domain(struct domain_fixture *f, const struct domain_case *c,
                                 const struct sfx_inverse_type *type)
{
    *f = (struct domain_fixture){.type = type};
    f->domain = (struct sfx_les_domain){.terrain = terrain_of(c),
                                        .single = c->single,
                                        .tiling = &f->tiling,
                                        .uses_gpus = fixture_layout.all_cuda_workers > 0};
    for (int axis = 0; axis < 2; axis++)
        f->tiling.axis[axis] = (struct sfx_tiling_axis){
            .cells = c->cells[axis], .unit = 1, .least = 1, .periodic = !c->walls[axis]};
    type->constrain(&f->domain.terrain, &f->tiling);
    sfx_tiling_cut(&f->tiling, SFX_MAX(c->tiles, 1), sfx_rank(), sfx_rank_count());

    f->domain.scratch_bytes = SFX_MAX(type->needs(&f->domain, c->single).scratch_bytes, 1);
    f->domain.scratch = sfx_handle_create(f->domain.scratch_bytes);
    f->input.shape = sfx_les_shape(&f->domain.terrain, c->cells[2], c->single);
    f->output.shape = f->input.shape;
    sfx_array_create(&f->input, &f->tiling);
    sfx_array_create(&f->output, &f->tiling);
    f->inverse = type->create(&f->domain, &f->input, &f->output);
}

static inline void destroy_domain(struct domain_fixture *f)
{
    sfx_runtime_wait();
    f->type->destroy(f->inverse);
    sfx_array_destroy(&f->input);
    sfx_array_destroy(&f->output);
    sfx_handle_destroy(f->domain.scratch);
    sfx_terrain_release(&f->domain.terrain);
}

/* A whole field is held by every rank, as doubles without ghosts, in this order. */
static inline size_t whole_index(const struct sfx_array_shape *shape, int i, int j, int k)
{
    return ((size_t)j * shape->planes + k) * shape->columns + i;
}

static inline size_t whole_count(const struct sfx_array_shape *shape)
{
    return whole_index(shape, 0, shape->rows, 0);
}

/* Ghosts and padding become NaN, so that reading them shows. */
static inline void write_whole(struct sfx_array *array, const double *whole)
{
    void **cells = sfx_array_acquire(array, STARPU_W);
    FOR_EACH_TILE (tile, array->tiling) {
        const struct sfx_tile *t = &array->tiles[tile];
        bool single = t->item_size == sizeof(float);
        for (size_t item = 0; item < sfx_tile_bytes(t) / t->item_size; item++)
            sfx_store_real(cells[tile], (ptrdiff_t)item, NAN, single);
        for (int line = 0; line < t->rows * t->planes; line++) {
            int j = line / t->planes;
            int k = line % t->planes;
            const double *from = whole + whole_index(&array->shape, t->x0, t->y0 + j, k);
            for (int i = 0; i < t->columns; i++)
                sfx_store_real(cells[tile], sfx_tile_index(t, j, k, i), from[i], single);
        }
    }
    sfx_array_release(array, cells);
}

/* Collective. The caller frees the result. */
static inline double *read_whole(struct sfx_array *array)
{
    size_t count = whole_count(&array->shape);
    double *whole = sfx_alloc(count, sizeof *whole);
    sfx_runtime_wait();
    void **cells = sfx_array_acquire(array, STARPU_R);
    FOR_EACH_TILE (tile, array->tiling) {
        const struct sfx_tile *t = &array->tiles[tile];
        for (int line = 0; line < t->rows * t->planes; line++) {
            int j = line / t->planes;
            int k = line % t->planes;
            double *to = whole + whole_index(&array->shape, t->x0, t->y0 + j, k);
            ptrdiff_t first = sfx_tile_index(t, j, k, 0);
            for (int i = 0; i < t->columns; i++)
                to[i] = t->item_size == sizeof(float) ? ((float *)cells[tile])[first + i]
                                                      : ((double *)cells[tile])[first + i];
        }
    }
    sfx_array_release(array, cells);
    MPI_Allreduce(MPI_IN_PLACE, whole, (int)count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return whole;
}

#endif
