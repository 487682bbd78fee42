/* The multigrid and Jacobi preconditioners, inside a serial Bi-CGStab in double precision that
 * every rank repeats on the whole grid. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "codelets/les/poisson.h"
#include "tests/unit/domain_fixture.h"

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order suits the tables below
struct problem {
    int cells[3];
    double size[3];
    double slope; /* of the hill, roughly */
    bool walls[2];
    double first; /* the first level's thickness; 0 for even levels */
    int tiles[2]; /* 0 for one */
};

/* Vectors are laid out as one tile of doubles, `whole`. */
struct rig {
    struct sfx_les_domain domain;
    struct sfx_tiling tiling, lone;
    struct sfx_array input, output, ground;
    const struct sfx_inverse_type *type;
    void *inverse;
    struct sfx_les_mesh whole;
    starpu_data_handle_t levels;
    size_t length;
};

static void raise_gaussian_hill(struct sfx_terrain *terrain, double slope)
{
    const int *cells = terrain->cells;
    double width = fmin(cells[0] > 1 ? terrain->size[0] : INFINITY,
                        cells[1] > 1 ? terrain->size[1] : INFINITY) /
                   8;
    double *heights = sfx_alloc((size_t)cells[0] * cells[1], sizeof *heights);
    for (int j = 0; j < cells[1]; j++) {
        for (int i = 0; i < cells[0]; i++) {
            double x = ((i + 0.5) / cells[0] - 0.5) * terrain->size[0] / width;
            double y = ((j + 0.5) / cells[1] - 0.5) * terrain->size[1] / width;
            heights[j * cells[0] + i] = slope * width * exp((1 - x * x - y * y) / 2);
        }
    }
    sfx_terrain_set_ground(terrain, heights);
}

static void make_terrain(struct sfx_terrain *terrain, const struct problem *problem)
{
    memcpy(terrain->cells, problem->cells, sizeof terrain->cells);
    memcpy(terrain->size, problem->size, sizeof terrain->size);
    terrain->periodic[0] = !problem->walls[0];
    terrain->periodic[1] = !problem->walls[1];
    sfx_terrain_set_levels(terrain, problem->first, false);
    if (problem->slope > 0)
        raise_gaussian_hill(terrain, problem->slope);
}

/* As the problem says, even where the preconditioner would like rounder cuts. */
static void cut(struct rig *rig, const struct problem *problem)
{
    for (int axis = 0; axis < 2; axis++) {
        rig->lone.axis[axis] = (struct sfx_tiling_axis){
            .cells = problem->cells[axis], .unit = 1, .periodic = !problem->walls[axis]};
    }
    rig->tiling = rig->lone;
    sfx_tiling_cut(&rig->lone, 1, 0, 1);
    int tiles[2] = {SFX_MAX(problem->tiles[0], 1), SFX_MAX(problem->tiles[1], 1)};
    sfx_tiling_cut(&rig->tiling, tiles[0] * tiles[1], sfx_rank(), sfx_rank_count());
    rig->tiling.axis[0].tiles = tiles[0];
    rig->tiling.axis[1].tiles = tiles[1];
}

static void rig_create(struct rig *rig, const struct problem *problem,
                       const struct sfx_inverse_type *type)
{
    *rig = (struct rig){.type = type, .domain = {.tiling = &rig->tiling}};
    struct sfx_terrain *terrain = &rig->domain.terrain;
    make_terrain(terrain, problem);
    cut(rig, problem);
    rig->domain.scratch_bytes = type->needs(&rig->domain, true).scratch_bytes;
    rig->domain.scratch = sfx_handle_create(rig->domain.scratch_bytes + 1);
    rig->input.shape = rig->output.shape = sfx_les_shape(terrain, terrain->cells[2], true);
    sfx_array_create(&rig->input, &rig->tiling);
    sfx_array_create(&rig->output, &rig->tiling);
    rig->inverse = type->create(&rig->domain, &rig->input, &rig->output);

    rig->ground.shape = sfx_les_shape(terrain, SFX_LES_GROUND_PLANES, false);
    sfx_array_create(&rig->ground, &rig->lone);
    sfx_les_ground_fill(terrain, &rig->ground);
    rig->levels = sfx_les_levels_create(terrain, false);
    rig->whole = sfx_les_mesh_of(terrain, &rig->ground, 0);
    rig->length = sfx_tile_bytes(&rig->whole.tile) / sizeof(double);
}

static void rig_destroy(struct rig *rig)
{
    rig->type->destroy(rig->inverse);
    sfx_array_destroy(&rig->input);
    sfx_array_destroy(&rig->output);
    sfx_array_destroy(&rig->ground);
    sfx_handle_destroy(rig->levels);
    sfx_handle_destroy(rig->domain.scratch);
    sfx_runtime_wait();
    sfx_terrain_release(&rig->domain.terrain);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH_CELL(i, j, k, tile)                                                               \
    for (int j = 0; j < (tile)->rows; j++)                                                         \
        for (int k = 0; k < (tile)->planes; k++)                                                   \
            for (int i = 0; i < (tile)->columns; i++)
// NOLINTEND(bugprone-macro-parentheses)

static int image(const struct rig *rig, int axis, int index)
{
    int count = rig->whole.cells[axis];
    return rig->domain.terrain.periodic[axis] ? (index + count) % count
                                              : SFX_MAX(SFX_MIN(index, count - 1), 0);
}

static void apply_operator(struct rig *rig, const double *x, double *result)
{
    const struct sfx_tile *tile = &rig->whole.tile;
    double *padded = sfx_alloc(rig->length, sizeof *padded);
    for (int j = -1; j <= tile->rows; j++) {
        for (int k = 0; k < tile->planes; k++) {
            for (int i = -1; i <= tile->columns; i++)
                padded[sfx_tile_index(tile, j, k, i)] =
                    x[sfx_tile_index(tile, image(rig, 1, j), k, image(rig, 0, i))];
        }
    }
    struct sfx_geometry g = sfx_geometry_of(&rig->whole, sfx_handle_acquire(rig->levels, STARPU_R),
                                            sfx_handle_acquire(rig->ground.handles[0], STARPU_R));
    FOR_EACH_CELL(i, j, k, tile)
    {
        struct sfx_layer layer = sfx_layer_at(&g, k);
        ptrdiff_t cell = sfx_tile_index(tile, j, k, i);
        result[cell] =
            sfx_poisson(&g, true, &layer, i, j, padded + cell, tile->planes * tile->pitch);
    }
    starpu_data_release(rig->levels);
    starpu_data_release(rig->ground.handles[0]);
    free(padded);
}

/* Everything but the input's own cells begins as NaN. */
static void load_input(struct rig *rig, const double *r)
{
    void **inputs = sfx_array_acquire(&rig->input, STARPU_W);
    void **outputs = sfx_array_acquire(&rig->output, STARPU_W);
    FOR_EACH_TILE (number, &rig->tiling) {
        const struct sfx_tile *tile = &rig->input.tiles[number];
        memset(outputs[number], 0xff, sfx_tile_bytes(tile));
        float *cells = memset(inputs[number], 0xff, sfx_tile_bytes(tile));
        FOR_EACH_CELL(i, j, k, tile)
        cells[sfx_tile_index(tile, j, k, i)] =
            (float)r[sfx_tile_index(&rig->whole.tile, tile->y0 + j, k, tile->x0 + i)];
    }
    sfx_array_release(&rig->input, inputs);
    sfx_array_release(&rig->output, outputs);
}

static void precondition(struct rig *rig, const double *r, double *z)
{
    load_input(rig, r);
    rig->type->submit(rig->inverse);
    memset(z, 0, rig->length * sizeof *z);
    void **outputs = sfx_array_acquire(&rig->output, STARPU_R);
    FOR_EACH_TILE (number, &rig->tiling) {
        const struct sfx_tile *tile = &rig->output.tiles[number];
        const float *cells = outputs[number];
        FOR_EACH_CELL(i, j, k, tile)
        z[sfx_tile_index(&rig->whole.tile, tile->y0 + j, k, tile->x0 + i)] =
            cells[sfx_tile_index(tile, j, k, i)];
    }
    sfx_array_release(&rig->output, outputs);
    sfx_runtime_wait();
    MPI_Allreduce(MPI_IN_PLACE, z, (int)rig->length, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static double dot(const struct rig *rig, const double *a, const double *b)
{
    double sum = 0;
    for (size_t n = 0; n < rig->length; n++)
        sum += a[n] * b[n];
    return sum;
}

static void add_scaled(const struct rig *rig, double *y, double factor, const double *x)
{
    for (size_t n = 0; n < rig->length; n++)
        y[n] += factor * x[n];
}

/* Noise and a broad blob near the ground, whose integral is all but zero. */
static double *right_hand_side(const struct rig *rig)
{
    const struct sfx_tile *tile = &rig->whole.tile;
    const struct sfx_terrain *terrain = &rig->domain.terrain;
    double *b = sfx_alloc(rig->length, sizeof *b);
    double integral = 0;
    FOR_EACH_CELL(i, j, k, tile)
    {
        ptrdiff_t cell = sfx_tile_index(tile, j, k, i);
        double x = (i + 0.5) / tile->columns - 0.4;
        double y = (j + 0.5) / tile->rows - 0.55;
        double z = sfx_terrain_centre(terrain, k) / terrain->size[2];
        b[cell] = (double)(sfx_key(1, cell) % 1001) / 1000 + 4 * exp(-20 * (x * x + y * y + z * z));
        integral += b[cell] * (terrain->faces[k + 1] - terrain->faces[k]);
    }
    double mean = integral / (terrain->size[2] * tile->columns * tile->rows);
    FOR_EACH_CELL(i, j, k, tile)
    b[sfx_tile_index(tile, j, k, i)] -= (1 - 1e-7) * mean;
    return b;
}

/* That reduce the residual by 10^4; `most` + 1 if there are more. */
static int count_applications(struct rig *rig, int most)
{
    double *shadow = right_hand_side(rig);
    double *r = right_hand_side(rig);
    double *p = right_hand_side(rig);
    double *z = sfx_alloc(3 * rig->length, sizeof *z);
    double *v = z + rig->length;
    double *t = v + rig->length;
    double rho = dot(rig, shadow, r);
    double goal = 1e-8 * rho;
    int count = 0;
    while (++count <= most) {
        precondition(rig, p, z);
        apply_operator(rig, z, v);
        double alpha = rho / dot(rig, shadow, v);
        add_scaled(rig, r, -alpha, v);
        if (dot(rig, r, r) <= goal || ++count > most)
            break;
        precondition(rig, r, z);
        apply_operator(rig, z, t);
        double omega = dot(rig, t, r) / dot(rig, t, t);
        add_scaled(rig, r, -omega, t);
        if (dot(rig, r, r) <= goal)
            break;
        double beta = dot(rig, shadow, r) / rho * alpha / omega;
        rho = dot(rig, shadow, r);
        for (size_t n = 0; n < rig->length; n++)
            p[n] = r[n] + beta * (p[n] - omega * v[n]);
    }
    free(shadow);
    free(r);
    free(p);
    free(z);
    return count;
}

static void check_convergence(const struct sfx_inverse_type *type, struct problem problem, int most)
{
    struct rig rig;
    rig_create(&rig, &problem, type);
    int count = count_applications(&rig, most);
    if (sfx_rank() == 0)
        print_message("%d x %d x %d cells, slope %.2f: %d applications\n", problem.cells[0],
                      problem.cells[1], problem.cells[2], rig.domain.terrain.steepest, count);
    rig_destroy(&rig);
    assert_in_range(count, 1, most);
}

static void check_multigrid(struct problem problem, int most)
{
    check_convergence(&sfx_multigrid_inverse, problem, most);
}

static void converges_at_any_size_and_slope(void **state)
{
    (void)state;
    for (int n = 32; n <= 128; n *= 4) {
        check_multigrid((struct problem){{n, n, n / 2}, {2, 2, 1}}, 4);
        check_multigrid((struct problem){{n, n, n / 2}, {2, 2, 1}, .slope = 0.5}, 4);
        check_multigrid((struct problem){{n, n, n / 2}, {2, 2, 1}, .slope = 1.1}, 5);
    }
}

static void converges_on_thin_levels(void **state)
{
    (void)state;
    check_multigrid((struct problem){{48, 48, 48}, {2, 2, 1}, .first = 1e-3}, 4);
    check_multigrid((struct problem){{48, 48, 48}, {2, 2, 1}, 1.1, .first = 1e-3}, 6);
    check_multigrid((struct problem){{32, 32, 48}, {20, 20, 1}, 0.1, .first = 2e-3}, 6);
}

static void converges_on_awkward_grids(void **state)
{
    (void)state;
    const struct problem problems[] = {
        {{63, 47, 31}, {2, 1.5, 1}, 0.5},
        {{51, 51, 20}, {2, 2, 1}, 0.5, {true, true}},
        {{64, 64, 16}, {8, 1, 1}, 0.5, {false, true}},
        {{40, 54, 16}, {2, 2, 1}, 0, {true, false}},
        {{300, 1, 33}, {4, 1, 1}, 0.5, {true, false}},
        {{1, 37, 16}, {1, 2, 1}, 0.5},
        {{31, 32, 1}, {1, 1, 1}, 0, {true, true}},
        {{3, 2, 2}, {1, 1, 1}, 0, {true, false}},
    };
    for (int n = 0; n < SFX_COUNT(problems); n++)
        check_multigrid(problems[n], 5);
}

static void solves_one_column_exactly(void **state)
{
    (void)state;
    check_multigrid((struct problem){{1, 1, 40}, {1, 1, 1}, .first = 5e-3}, 1);
}

static void jacobi_converges(void **state)
{
    (void)state;
    check_convergence(&sfx_jacobi_inverse,
                      (struct problem){{16, 15, 8}, {2, 2, 1}, 0.5, {true, false}}, 100);
}

static double *apply_once(const struct sfx_inverse_type *type, struct problem problem,
                          size_t *length)
{
    struct rig rig;
    rig_create(&rig, &problem, type);
    double *x = right_hand_side(&rig);
    /* The second application meets whatever the first has left behind. */
    double *z = sfx_alloc(rig.length, sizeof *z);
    precondition(&rig, x, z);
    precondition(&rig, x, z);
    *length = rig.length;
    free(x);
    rig_destroy(&rig);
    return z;
}

static void check_against_one_tile(const struct sfx_inverse_type *type, struct problem problem)
{
    size_t length;
    double *tiled = apply_once(type, problem, &length);
    problem.tiles[0] = problem.tiles[1] = 1;
    double *lone = apply_once(type, problem, &length);
    double largest = 0;
    for (size_t n = 0; n < length; n++)
        largest = fmax(largest, fabs(lone[n]));
    for (size_t n = 0; n < length; n++)
        assert_true(fabs(tiled[n] - lone[n]) <= 1e-5 * largest);
    free(tiled);
    free(lone);
}

static void tilings_agree(void **state)
{
    (void)state;
    const struct problem problems[] = {
        {{128, 128, 24}, {2, 2, 1}, 0.8, .tiles = {2, 2}},
        {{127, 103, 30}, {2, 2, 1}, 0.8, {true, false}, .tiles = {3, 2}},
        {{90, 70, 50}, {6, 1, 1}, 0.5, {false, true}, .tiles = {1, 3}},
        {{22, 19, 5}, {1, 1, 1}, 0, {true, true}, .tiles = {9, 7}},
        {{75, 1, 9}, {4, 1, 1}, 0.5, .tiles = {37, 1}},
        {{4, 3, 3}, {1, 1, 1}, .tiles = {2, 1}},
    };
    for (int n = 0; n < SFX_COUNT(problems); n++) {
        check_against_one_tile(&sfx_multigrid_inverse, problems[n]);
        check_against_one_tile(&sfx_jacobi_inverse, problems[n]);
    }
}

static void any_tile_count_is_usable(void **state)
{
    (void)state;
    const struct domain_case crowded = {{7, 5, 4}, .single = true, .tiles = 35, .hill = 0.2};
    struct domain_fixture f;
    create_domain(&f, &crowded, &sfx_multigrid_inverse);
    size_t count = whole_count(&f.input.shape);
    double *zeros = sfx_alloc(count, sizeof *zeros);
    write_whole(&f.input, zeros);
    f.type->submit(f.inverse);
    double *result = read_whole(&f.output);
    for (size_t n = 0; n < count; n++)
        assert_true(result[n] == 0);
    free(zeros);
    free(result);
    destroy_domain(&f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(converges_at_any_size_and_slope),
        cmocka_unit_test(converges_on_thin_levels),
        cmocka_unit_test(converges_on_awkward_grids),
        cmocka_unit_test(solves_one_column_exactly),
        cmocka_unit_test(jacobi_converges),
        cmocka_unit_test(tilings_agree),
        cmocka_unit_test(any_tile_count_is_usable),
    };
    return cmocka_run_group_tests(tests, start_runtime, stop_runtime);
}
