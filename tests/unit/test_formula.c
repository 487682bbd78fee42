#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "base/error.h"
#include "base/formula.h"
#include "base/text.h"

static struct sfx_constant constant_items[] = {{"nu", 0.01}, {"T", 7}, {"Re", 100}, {"RE", 200}};
static const struct sfx_constants constants = {constant_items, SFX_COUNT(constant_items)};
static const struct sfx_point point = {0.3, -2, 5, 1.5, 4, -0.5, 10, 20, 30};

static struct sfx_formula *parse(const char *text)
{
    struct sfx_formula *formula = NULL;
    if (sfx_formula_parse(text, "here", &constants, SFX_USES_ALL, &formula) != SFX_OK)
        fail_msg("%s", sfx_error_message());
    return formula;
}

static void expect_result(const char *text, double expected)
{
    struct sfx_formula *formula = parse(text);
    struct sfx_evaluator *evaluator = sfx_evaluator_create(formula);
    double value = NAN;
    assert_int_equal(sfx_evaluate(evaluator, &point, &value), SFX_OK);
    if (value != expected)
        fail_msg("%s is %.17g, not %.17g", text, value, expected);
    sfx_evaluator_destroy(evaluator);
    sfx_formula_destroy(formula);
}

static void expect_message(const char *part)
{
    if (!strstr(sfx_error_message(), part))
        fail_msg("'%s' is not in: %s", part, sfx_error_message());
}

static void expect_refusal(const char *text, unsigned allowed, const char *part)
{
    struct sfx_formula *formula = NULL;
    if (sfx_formula_parse(text, "here", &constants, allowed, &formula) != SFX_BAD_INPUT)
        fail_msg("'%s' was accepted", text);
    expect_message("here: ");
    expect_message(part);
}

static void formulas_have_their_usual_values(void **state)
{
    (void)state;
    const struct {
        const char *text;
        double value;
    } cases[] = {
        {"pi", M_PI},
        {"-2^2", -4},
        {"-y^2", -4},
        {"2^3^2", 512},
        {"2^-1*3", 1.5},
        {"-(y - 1)^2 + 2*(z)^2/10 - -(y)^2", 0},
        {"2^(y)^2 + (y)^2^3 + 2^-(y)^2", 272.0625},
        {"(h)^2.5 + (y)^20 + (y)^2e1", 32 + 2 * 1048576},
        {"((y)^2)^2 + max((y)^2, 1)^2 - abs(y)^2", 28},
        {"y < 0 ? (y)^2 : (z)^2", 4},
        {"(y > 0 ? y : z)^2 - (3)^2", 16},
        {"1 - -2", 3},
        {"+1e5 + .5 + 5.", 100005.5},
        {"mod(-1, 3) + 10*mod(1, -3)", -18},
        {"mod(1, 0.1)", fmod(1, 0.1)},
        {"mod(-1, 0.1)", fmod(-1, 0.1) + 0.1},
        {"mod(1e300, 7)", fmod(1e300, 7)},
        {"floor(-0.5) + ceil(0.5) + pow(2, 3)", 8},
        {"hypot(3, 4) + atan2(0, 1) + erf(0)", 5},
        {"log(exp(1)) + log10(100)", 3},
        {"max(0, z, 2) + min(y, 1)", 3},
        {"sqrt (4)\n* 2", 4},
        {"0.2 < x && x < 0.4 ? 1 : 2", 1},
        {"x > 1 ? 1 : y < 0 ? 2 : 3", 2},
        {"(x < 1) == (y < 1)", 1},
        {"t + h + noise + Lx + Ly + Lz", 65},
        {"COS(Pi) + Z + lx", 14},
        {"T + Re + RE", 307},
        {"NU", 0.01},
    };
    for (int i = 0; i < SFX_COUNT(cases); i++)
        expect_result(cases[i].text, cases[i].value);
}

static void mistakes_are_refused_with_a_remedy(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"0,5", "0.5"},         {"2*(0,5)", "0.5"},     {"x = 1", "=="},
        {"0.2<x<0.4", "&&"},    {"x**2", "^"},          {"x<1 and y<1", "&&"},
        {"x<1 OR y<1", "||"},   {"not x", "== 0"},      {" ", "empty"},
        {"sqr(2)", "'sqrt'"},   {"nuu", "'nu'"},        {"re", "unknown"},
        {"2x", "write *"},      {"1 2", "write *"},     {"2(x)", "write *"},
        {"sin x", "sin(...)"},  {"sin", "sin(...)"},    {"sin(1, 2)", "1 argument"},
        {"max()", "missing"},   {"(1", "pairs"},        {"1)", "pairs"},
        {"1 +", "missing"},     {"x ? 1", "no ':'"},    {"1 : 2", "no '?'"},
        {"1/0", "infinite"},    {"1e999", "too large"}, {"max(0, sqrt(-1))", "undefined"},
        {"_pi", "'pi'"},        {"e^x", "exp("},        {"\"a\"", "not an operator"},
        {"--1", "parentheses"},
    };
    for (int i = 0; i < SFX_COUNT(cases); i++)
        expect_refusal(cases[i][0], SFX_USES_ALL, cases[i][1]);
    expect_refusal("x + z", SFX_USES_X | SFX_USES_Y, "'z' cannot be used");
}

static void limits_are_stated(void **state)
{
    (void)state;
    char text[10002] = {0};
    memset(text, '(', 100);
    expect_refusal(text, 0, "limit is 64");
    memset(text, '1', sizeof text - 1);
    expect_refusal(text, 0, "limit is 10000");
}

static void a_point_without_a_value_is_named(void **state)
{
    (void)state;
    struct sfx_formula *formula = parse("sqrt(y) * t");
    struct sfx_evaluator *evaluator = sfx_evaluator_create(formula);
    double value = 0;
    assert_int_equal(sfx_formula_uses(formula), SFX_USES_Y | SFX_USES_T);
    assert_int_equal(sfx_evaluate(evaluator, &point, &value), SFX_BAD_INPUT);
    expect_message("here: in 'sqrt(y) * t', the value is undefined at y = -2, t = 1.5");
    sfx_evaluator_destroy(evaluator);
    sfx_formula_destroy(formula);
}

static void *evaluate_often(void *formula)
{
    for (int i = 0; i < 50; i++) {
        struct sfx_evaluator *evaluator = sfx_evaluator_create(formula);
        double value = NAN;
        sfx_evaluate(evaluator, &(struct sfx_point){.x = i}, &value);
        sfx_evaluator_destroy(evaluator);
        if (value != 7 * i + 0.5)
            return NULL;
    }
    return formula;
}

static void threads_share_a_formula(void **state)
{
    (void)state;
    struct sfx_formula *formula = parse("T * abs(x) + 0.5");
    pthread_t threads[4];
    for (int i = 0; i < SFX_COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, evaluate_often, formula), 0);
    for (int i = 0; i < SFX_COUNT(threads); i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
    sfx_formula_destroy(formula);
}

static void any_number_reads_back_exactly(void **state)
{
    (void)state;
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < 500; i++) {
        double value = ldexp(2 * erand48(seed) - 1, (int)(nrand48(seed) % 2090) - 1070);
        expect_result(sfx_number_text(value).text, value);
    }
    assert_string_equal(sfx_number_text(0.1).text, "0.1");
    assert_string_equal(sfx_number_text(1e6).text, "1000000");
}

static void any_run_of_tokens_is_evaluated_or_refused(void **state)
{
    (void)state;
    static const char *const tokens[] = {"x", "1", "nu", "2.5", "(", ")", "max(", ",",
                                         "+", "-", "^",  "<",   "?", ":", "&&",   " "};
    unsigned short seed[3] = {4, 5, 6};
    for (int i = 0; i < 20000; i++) {
        char *text = NULL;
        for (long count = 1 + nrand48(seed) % 7; count > 0; count--)
            sfx_append(&text, "%s", tokens[nrand48(seed) % SFX_COUNT(tokens)]);
        struct sfx_formula *formula = NULL;
        if (sfx_formula_parse(text, "here", &constants, SFX_USES_ALL, &formula) == SFX_OK)
            sfx_evaluator_destroy(sfx_evaluator_create(formula));
        else
            expect_message("here: ");
        sfx_formula_destroy(formula);
        free(text);
    }
}

static void only_plausible_names_are_suggested(void **state)
{
    (void)state;
    static const char *const names[] = {"viscosity", "density", "u", "dmda"};
    assert_string_equal(sfx_nearest_name("desnity", names, 4), "density");
    assert_string_equal(sfx_nearest_name("visc", names, 4), "viscosity");
    assert_null(sfx_nearest_name("w", names, 4));
    assert_null(sfx_nearest_name("gravity", names, 4));
    assert_null(sfx_nearest_name("", names, 4));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_have_their_usual_values),
        cmocka_unit_test(mistakes_are_refused_with_a_remedy),
        cmocka_unit_test(limits_are_stated),
        cmocka_unit_test(a_point_without_a_value_is_named),
        cmocka_unit_test(threads_share_a_formula),
        cmocka_unit_test(any_number_reads_back_exactly),
        cmocka_unit_test(any_run_of_tokens_is_evaluated_or_refused),
        cmocka_unit_test(only_plausible_names_are_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
