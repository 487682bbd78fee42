/* The FFT inverse against a stencil written independently of it. Also runs under mpirun. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/random.h"
#include "tests/unit/domain_fixture.h"

static double thickness(const struct sfx_terrain *terrain, int k)
{
    return terrain->faces[k + 1] - terrain->faces[k];
}

static double mean_stretch(const struct sfx_terrain *terrain)
{
    double sum = 0;
    for (int j = 0; j < terrain->cells[1]; j++) {
        for (int i = 0; i < terrain->cells[0]; i++)
            sum += 1 - sfx_terrain_height(terrain, i, j) / terrain->size[2];
    }
    return sum / terrain->cells[0] / terrain->cells[1];
}

static void position_of(const struct sfx_array_shape *shape, size_t cell, int at[3])
{
    at[0] = (int)(cell % shape->columns);
    at[1] = (int)(cell / shape->columns / shape->planes);
    at[2] = (int)(cell / shape->columns % shape->planes);
}

/* Moves `at` to its neighbour and yields the weight of that; 0 beyond a wall. */
static double step_to_neighbour(const struct sfx_terrain *terrain, double stretch, int axis,
                                int step, int at[3])
{
    int from = at[axis];
    int cells = terrain->cells[axis];
    at[axis] = (from + step + cells) % cells;
    if (at[axis] != from + step && (axis == 2 || !terrain->periodic[axis]))
        return 0;
    if (axis < 2)
        return stretch / pow(sfx_terrain_spacing(terrain, axis), 2);
    double gap = (thickness(terrain, from) + thickness(terrain, at[2])) / 2;
    return 1 / (stretch * gap * thickness(terrain, from));
}

/* Yields the largest sum of the magnitudes of a cell's terms, which round-off scales with. */
static double apply_laplacian(const struct domain_fixture *f, const double *p, double *result)
{
    const struct sfx_array_shape *shape = &f->input.shape;
    double stretch = mean_stretch(&f->domain.terrain);
    double largest = 0;
    for (size_t cell = 0; cell < whole_count(shape); cell++) {
        double magnitude = 0;
        result[cell] = 0;
        for (int side = 0; side < 6; side++) {
            int at[3];
            position_of(shape, cell, at);
            double weight =
                step_to_neighbour(&f->domain.terrain, stretch, side / 2, side % 2 ? 1 : -1, at);
            double neighbour = p[whole_index(shape, at[0], at[1], at[2])];
            result[cell] += weight * (neighbour - p[cell]);
            magnitude += weight * (fabs(neighbour) + fabs(p[cell]));
        }
        largest = fmax(largest, magnitude);
    }
    return largest;
}

/* Noise whose integral is zero. */
static double *compatible_noise(const struct domain_fixture *f, uint64_t seed)
{
    const struct sfx_array_shape *shape = &f->input.shape;
    double *noise = sfx_alloc(whole_count(shape), sizeof *noise);
    double integral = 0;
    double volume = 0;
    for (size_t cell = 0; cell < whole_count(shape); cell++) {
        int at[3];
        position_of(shape, cell, at);
        noise[cell] = sfx_noise(seed, cell);
        integral += noise[cell] * thickness(&f->domain.terrain, at[2]);
        volume += thickness(&f->domain.terrain, at[2]);
    }
    for (size_t cell = 0; cell < whole_count(shape); cell++)
        noise[cell] -= integral / volume;
    return noise;
}

static double *solve(struct domain_fixture *f, const double *right_side)
{
    write_whole(&f->input, right_side);
    sfx_fft_inverse.submit(f->inverse);
    return read_whole(&f->output);
}

/* Infinite if any is not a number. */
static double largest_difference(const double *a, const double *b, size_t count)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = isnan(a[i] - b[i]) ? INFINITY : fmax(largest, fabs(a[i] - b[i]));
    return largest;
}

static void check_residual(const struct domain_case *c, uint64_t seed)
{
    struct domain_fixture f;
    create_domain(&f, c, &sfx_fft_inverse);
    size_t count = whole_count(&f.input.shape);
    double *right_side = compatible_noise(&f, seed);
    double *p = solve(&f, right_side);
    double *laplacian = sfx_alloc(count, sizeof *laplacian);
    double scale = 1 + apply_laplacian(&f, p, laplacian);
    double residual = largest_difference(laplacian, right_side, count) / scale;
    free(laplacian);
    free(p);
    free(right_side);
    destroy_domain(&f);
    if (!(residual < 20 * (c->single ? FLT_EPSILON : DBL_EPSILON)))
        fail_msg("residual %g on %d x %d x %d cells, walls %d %d, single %d, %d tiles", residual,
                 c->cells[0], c->cells[1], c->cells[2], c->walls[0], c->walls[1], c->single,
                 c->tiles);
}

static void solves_any_size_to_round_off(void **state)
{
    (void)state;
    const int sizes[][3] = {{1, 1, 1},    {1, 1, 9},    {7, 1, 1},   {1, 5, 1},     {2, 2, 2},
                            {33, 1, 12},  {1, 13, 6},   {17, 11, 1}, {13, 7, 19},   {64, 32, 24},
                            {29, 31, 3},  {74, 6, 2},   {5, 131, 2}, {1031, 58, 1}, {83, 5, 3},
                            {130, 8, 17}, {470, 29, 2}, {2, 8320, 2}};
    for (int size = 0; size < SFX_COUNT(sizes); size++) {
        for (int variant = 0; variant < 16; variant++) {
            const struct domain_case c = {.cells = {sizes[size][0], sizes[size][1], sizes[size][2]},
                                          .walls = {variant & 1, variant & 2},
                                          .single = variant & 4,
                                          .tiles = variant & 8 ? 2 + size % 4 : 1,
                                          .stretched = (size + variant) % 3 > 0};
            check_residual(&c, 16 * size + variant);
        }
    }
}

static void takes_the_most_tiles(void **state)
{
    (void)state;
    check_residual(&(struct domain_case){.cells = {40, 131, 3}, .tiles = 128}, 1);
}

static void takes_the_most_slabs(void **state)
{
    (void)state;
    check_residual(&(struct domain_case){.cells = {2200, 138, 2}, .tiles = 2}, 2);
}

static void inverts_the_mean_stretch_over_terrain(void **state)
{
    (void)state;
    check_residual(
        &(struct domain_case){.cells = {12, 10, 9}, .stretched = true, .tiles = 2, .hill = 0.4}, 3);
}

/* Here the eigenvalue is a millionth of the vertical coupling. */
static void single_precision_holds_the_gravest_mode(void **state)
{
    (void)state;
    struct domain_fixture f;
    create_domain(&f,
                  &(struct domain_case){.cells = {16, 2, 1024}, .stretched = true, .single = true},
                  &sfx_fft_inverse);
    size_t count = whole_count(&f.input.shape);
    double *exact = sfx_alloc(count, sizeof *exact);
    double *right_side = sfx_alloc(count, sizeof *right_side);
    for (size_t cell = 0; cell < count; cell++)
        exact[cell] = cos(2 * M_PI * (double)(cell % 16) / 16);
    apply_laplacian(&f, exact, right_side);
    double *p = solve(&f, right_side);
    assert_true(largest_difference(p, exact, count) < 2e-5);
    free(p);
    free(right_side);
    free(exact);
    destroy_domain(&f);
}

static void pins_the_top_even_if_the_integral_is_not_zero(void **state)
{
    (void)state;
    struct domain_fixture f;
    create_domain(&f, &(struct domain_case){.cells = {9, 8, 7}, .walls = {true}, .tiles = 3},
                  &sfx_fft_inverse);
    double *right_side = compatible_noise(&f, 4);
    right_side[0] += 1;
    double *p = solve(&f, right_side);
    double sum = 0;
    for (int column = 0; column < 9 * 8; column++)
        sum += p[whole_index(&f.output.shape, column % 9, column / 9, 6)];
    assert_true(fabs(sum) < 1e-14);
    free(p);
    free(right_side);
    destroy_domain(&f);
}

static void overlapping_solves_repeat_bit_for_bit(void **state)
{
    (void)state;
    struct domain_fixture f;
    create_domain(&f, &(struct domain_case){.cells = {48, 20, 18}, .tiles = 6}, &sfx_fft_inverse);
    double *right_side = compatible_noise(&f, 5);
    double *first = solve(&f, right_side);
    for (int repeat = 0; repeat < 10; repeat++)
        sfx_fft_inverse.submit(f.inverse);
    double *last = read_whole(&f.output);
    assert_memory_equal(first, last, whole_count(&f.output.shape) * sizeof *first);
    free(last);
    free(first);
    free(right_side);
    destroy_domain(&f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solves_any_size_to_round_off),
        cmocka_unit_test(takes_the_most_tiles),
        cmocka_unit_test(takes_the_most_slabs),
        cmocka_unit_test(inverts_the_mean_stretch_over_terrain),
        cmocka_unit_test(single_precision_holds_the_gravest_mode),
        cmocka_unit_test(pins_the_top_even_if_the_integral_is_not_zero),
        cmocka_unit_test(overlapping_solves_repeat_bit_for_bit),
    };
    return cmocka_run_group_tests(tests, start_runtime, stop_runtime);
}
