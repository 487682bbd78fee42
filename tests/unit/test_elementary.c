/* The functions that vectorise, against the C library's. */
#include <float.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/random.h"
#include "codelets/elementary.h"

static void check_near(const char *name, double x, double found, long double expected)
{
    if (!(fabsl(found - expected) <= 4 * DBL_EPSILON * fabsl(expected)))
        fail_msg("%s of %.17g is %.17g, not %.17Lg", name, x, found, expected);
}

static void check(double x)
{
    check_near("the logarithm", x, sfx_log(x), logl(x));
    check_near("the power", x, sfx_two_thirds_power(x), cbrtl(x) * cbrtl(x));
}

static void agree_over_all_magnitudes(void **state)
{
    (void)state;
    for (int n = 0; n < 100000; n++)
        check(exp(700 * sfx_noise(1, n)));
    check(DBL_MIN);
}

static void agree_close_to_one(void **state)
{
    (void)state;
    for (int n = 0; n < 100000; n++)
        check(1 + ldexp(sfx_noise(2, n), -1 - n % 50));
    check(1);
    check(M_SQRT2);
    check(M_SQRT1_2);
}

static void the_power_of_zero_is_zero(void **state)
{
    (void)state;
    assert_true(sfx_two_thirds_power(0) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agree_over_all_magnitudes),
        cmocka_unit_test(agree_close_to_one),
        cmocka_unit_test(the_power_of_zero_is_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
