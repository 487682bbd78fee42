#include "base/formula_symbols.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/formula.h"
#include "base/memory.h"
#include "base/text.h"

enum {
    LONGEST_CONSTANT_NAME = 64
};

static double sign(double value)
{
    return isnan(value) ? value : (value > 0) - (value < 0);
}

/* Takes the sign of the divisor, so that a pattern repeats across zero. fmod finds the quotient bit
 * by bit; where a division is off by one at most, a fused product leaves a rest as exact. */
static double modulo(double value, double divisor)
{
    double quotient = trunc(value / divisor);
    bool is_near = fabs(quotient) < 0x1p50 && isfinite(divisor);
    double rest = is_near ? fma(-quotient, divisor, value) : fmod(value, divisor);
    return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

/* Unlike fmin and fmax, these two do not hide an undefined argument. */
static double least(const double *values, int count)
{
    double result = values[0];
    for (int i = 1; i < count; i++)
        if (values[i] < result || isnan(values[i]))
            result = values[i];
    return result;
}

static double greatest(const double *values, int count)
{
    double result = values[0];
    for (int i = 1; i < count; i++)
        if (values[i] > result || isnan(values[i]))
            result = values[i];
    return result;
}

const struct sfx_symbol sfx_symbols[] = {
    {"x", .variable = SFX_USES_X, .offset = offsetof(struct sfx_point, x)},
    {"y", .variable = SFX_USES_Y, .offset = offsetof(struct sfx_point, y)},
    {"z", .variable = SFX_USES_Z, .offset = offsetof(struct sfx_point, z)},
    {"t", .variable = SFX_USES_T, .offset = offsetof(struct sfx_point, t)},
    {"h", .variable = SFX_USES_H, .offset = offsetof(struct sfx_point, h)},
    {"noise", .variable = SFX_USES_NOISE, .offset = offsetof(struct sfx_point, noise)},
    {"Lx", .variable = SFX_USES_SIZES, .offset = offsetof(struct sfx_point, lx)},
    {"Ly", .variable = SFX_USES_SIZES, .offset = offsetof(struct sfx_point, ly)},
    {"Lz", .variable = SFX_USES_SIZES, .offset = offsetof(struct sfx_point, lz)},
    {"vx", .variable = SFX_USES_VELOCITY, .offset = offsetof(struct sfx_point, vx)},
    {"vy", .variable = SFX_USES_VELOCITY, .offset = offsetof(struct sfx_point, vy)},
    {"pi", .value = M_PI},
    {"sin", .unary = sin},
    {"cos", .unary = cos},
    {"tan", .unary = tan},
    {"asin", .unary = asin},
    {"acos", .unary = acos},
    {"atan", .unary = atan},
    {"sinh", .unary = sinh},
    {"cosh", .unary = cosh},
    {"tanh", .unary = tanh},
    {"asinh", .unary = asinh},
    {"acosh", .unary = acosh},
    {"atanh", .unary = atanh},
    {"exp", .unary = exp},
    {"ln", .unary = log},
    {"log", .unary = log},
    {"log2", .unary = log2},
    {"log10", .unary = log10},
    {"sqrt", .unary = sqrt},
    {"cbrt", .unary = cbrt},
    {"erf", .unary = erf},
    {"erfc", .unary = erfc},
    {"abs", .unary = fabs},
    {"sign", .unary = sign},
    {"floor", .unary = floor},
    {"ceil", .unary = ceil},
    {"round", .unary = round},
    {"rint", .unary = rint},
    {"atan2", .binary = atan2},
    {"hypot", .binary = hypot},
    {"mod", .binary = modulo},
    {"pow", .binary = pow},
    {"min", .variadic = least},
    {"max", .variadic = greatest},
    {0},
};

const struct sfx_symbol *sfx_symbol_find(const char *name)
{
    for (const struct sfx_symbol *symbol = sfx_symbols; symbol->name; symbol++)
        if (strcmp(symbol->name, name) == 0)
            return symbol;
    return NULL;
}

static bool is_well_formed(const char *name)
{
    for (const char *letter = name; *letter; letter++)
        if (!isalnum((unsigned char)*letter) && *letter != '_')
            return false;
    return *name && !isdigit((unsigned char)*name) && strlen(name) <= LONGEST_CONSTANT_NAME;
}

int sfx_constant_check_name(const char *name, const char *label)
{
    if (!is_well_formed(name))
        return sfx_fail(SFX_BAD_INPUT,
                        "%s: '%s' cannot name a constant; expected at most %d letters, digits and "
                        "underscores, with no digit first",
                        label, sfx_excerpt(name).text, LONGEST_CONSTANT_NAME);
    if (sfx_symbol_find(name))
        return sfx_fail(SFX_BAD_INPUT,
                        "%s: '%s' already has a meaning in formulas; choose another name, such as "
                        "'%s0'",
                        label, name, name);
    return SFX_OK;
}

void sfx_constants_add(struct sfx_constants *constants, const char *name, double value)
{
    constants->items =
        sfx_resize(constants->items, (size_t)constants->count + 1, sizeof *constants->items);
    constants->items[constants->count++] = (struct sfx_constant){sfx_format("%s", name), value};
}

void sfx_constants_free(struct sfx_constants *constants)
{
    for (int i = 0; i < constants->count; i++)
        free(constants->items[i].name);
    free(constants->items);
    *constants = (struct sfx_constants){0};
}
