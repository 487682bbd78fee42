/* The scalars of Bi-CGStab, steering small dense systems without a preconditioner. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <string.h>

#include "codelets/krylov/decide.h"

enum {
    N = 3,
    MOST_HALF_STEPS = 200
};

static const double tolerance = 1e-10;

struct solve {
    const double (*matrix)[N];
    double x[N], residual[N], shadow[N], direction[N], first_image[N];
    struct sfx_krylov_scalars scalars;
};

static double dot(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static struct solve begin(const double matrix[N][N], const double *right, double round_off)
{
    struct solve s = {matrix};
    for (int i = 0; i < N; i++)
        s.residual[i] = s.shadow[i] = s.direction[i] = right[i];
    const double sums[SFX_KRYLOV_DOTS] = {dot(right, right), dot(right, right), round_off};
    sfx_krylov_decide((struct sfx_krylov_decide_arguments){true, tolerance}, &s.scalars, sums);
    return s;
}

static void half_step(struct solve *s)
{
    bool first = s->scalars.half_steps % 2 == 0;
    double guess[N];
    double image[N];
    memcpy(guess, first ? s->direction : s->residual, sizeof guess);
    for (int i = 0; i < N; i++)
        image[i] = dot(s->matrix[i], guess);
    const double dots[] = {dot(image, image), dot(s->residual, s->residual),
                           dot(image, s->residual), dot(image, s->shadow),
                           dot(s->residual, s->shadow)};
    sfx_krylov_decide((struct sfx_krylov_decide_arguments){false, tolerance}, &s->scalars, dots);
    double length = s->scalars.length;
    for (int i = 0; i < N && !s->scalars.idle; i++) {
        s->x[i] += length * guess[i];
        s->residual[i] -= length * image[i];
        if (first)
            s->first_image[i] = image[i];
        else if (s->scalars.restart)
            s->direction[i] = s->shadow[i] = s->residual[i];
        else
            s->direction[i] =
                s->residual[i] + s->scalars.beta * (s->direction[i] - length * s->first_image[i]);
    }
}

static void assert_solves(struct solve *s, const double *right)
{
    for (int i = 0; i < MOST_HALF_STEPS; i++)
        half_step(s);
    assert_true(s->scalars.converged);
    for (int i = 0; i < N; i++)
        assert_true(fabs(dot(s->matrix[i], s->x) - right[i]) < tolerance * sqrt(dot(right, right)));
}

static const double general[N][N] = {{4, 1, 0}, {-2, 5, 1}, {1, -3, 6}};
static const double first_axis[N] = {1, 0, 0};

static void test_ends_within_the_dimension_and_then_idles(void **state)
{
    (void)state;
    const double right[N] = {1, 2, 3};
    struct solve s = begin(general, right, 0);
    assert_solves(&s, right);
    assert_in_range(s.scalars.half_steps, 2 * N - 1, 2 * N);
    assert_true(s.scalars.idle);
}

static void test_converges_at_a_half_step(void **state)
{
    (void)state;
    const double nearly_even[N][N] = {{2, 0, 0}, {1e-6, 2, 0}, {0, 0, 2}};
    struct solve s = begin(nearly_even, first_axis, 1e-10);
    half_step(&s);
    assert_true(s.scalars.converged && !s.scalars.idle && s.scalars.half_steps == 1);
}

static void test_does_not_start_on_zero_round_off_or_nan(void **state)
{
    (void)state;
    assert_true(begin(general, (double[N]){0}, 0).scalars.converged);
    assert_true(begin(general, first_axis, 2).scalars.converged);
    struct solve lost = begin(general, (double[N]){NAN}, 0);
    assert_true(lost.scalars.converged && isnan(lost.scalars.residual));
}

static void test_restarts_when_the_residual_leaves_the_shadow(void **state)
{
    (void)state;
    const double lower[N][N] = {{2, 0, 0}, {1, 3, 0}, {1, 1, 5}};
    struct solve s = begin(lower, first_axis, 0);
    half_step(&s);
    half_step(&s);
    assert_true(s.scalars.restart && !s.scalars.converged);
    assert_solves(&s, first_axis);
}

static void test_restarts_when_the_image_leaves_the_shadow(void **state)
{
    (void)state;
    const double right[N] = {1, 2, 3};
    struct solve s = begin(general, right, 0);
    memcpy(s.shadow, (double[N]){11, -6, 0}, sizeof s.shadow); /* the image is (6, 11, 13) */
    half_step(&s);
    assert_true(s.scalars.restart);
    assert_solves(&s, right);
}

static void test_stalls_finitely_where_no_step_helps(void **state)
{
    (void)state;
    const double rotation[N][N] = {{0, 1, 0}, {-1, 0, 0}, {0, 0, 0}};
    for (int axis = 0; axis < N; axis++) {
        struct solve s = begin(rotation, (double[N]){axis == 0, axis == 1, axis == 2}, 0);
        for (int i = 0; i < MOST_HALF_STEPS; i++)
            half_step(&s);
        assert_true(!s.scalars.converged && s.scalars.residual == 1 && dot(s.x, s.x) == 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_ends_within_the_dimension_and_then_idles),
        cmocka_unit_test(test_converges_at_a_half_step),
        cmocka_unit_test(test_does_not_start_on_zero_round_off_or_nan),
        cmocka_unit_test(test_restarts_when_the_residual_leaves_the_shadow),
        cmocka_unit_test(test_restarts_when_the_image_leaves_the_shadow),
        cmocka_unit_test(test_stalls_finitely_where_no_step_helps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
