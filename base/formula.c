#include "base/formula.h"

#include <math.h>
#include <muParserDLL.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/formula_check.h"
#include "base/formula_symbols.h"
#include "base/memory.h"
#include "base/text.h"

struct sfx_evaluator {
    const struct sfx_formula *formula;
    muParserHandle_t parser; /* NULL for a constant formula */
    struct sfx_point point;  /* where the parser reads its variables */
};

/* muParser shares a locale and a message buffer between its parsers while they compile. */
static pthread_mutex_t compiler_lock = PTHREAD_MUTEX_INITIALIZER;

static double *variable_in(struct sfx_point *point, const struct sfx_symbol *symbol)
{
    return (double *)((char *)point + symbol->offset);
}

static void define_symbol(muParserHandle_t parser, const struct sfx_symbol *symbol,
                          struct sfx_point *point)
{
    if (symbol->variable)
        mupDefineVar(parser, symbol->name, variable_in(point, symbol));
    else if (symbol->unary)
        mupDefineFun1(parser, symbol->name, symbol->unary, true);
    else if (symbol->binary)
        mupDefineFun2(parser, symbol->name, symbol->binary, true);
    else if (symbol->variadic)
        mupDefineMultFun(parser, symbol->name, symbol->variadic, true);
    else
        mupDefineConst(parser, symbol->name, symbol->value);
}

static double square(double value)
{
    return value * value;
}

/* muParser squares a variable by multiplying, but anything else through pow, which takes half the
 * time of a circle's formula. So each `)^2` becomes `)'`, with an operator that does multiply. */
static void set_expression(muParserHandle_t parser, const char *expression)
{
    char *text = sfx_format("%s", expression);
    for (char *at = text; (at = strstr(at, ")^2")); at++) {
        if (!at[3] || !strchr("0123456789.eE^", at[3]))
            memcpy(at, ")' ", 3); // NOLINT(bugprone-not-null-terminated-result): within the text
    }
    mupDefinePostfixOprt(parser, "'", square, true);
    mupSetExpr(parser, text);
    free(text);
}

/* Leaves a parser to release even if it fails. */
static int compile(struct sfx_evaluator *evaluator)
{
    const struct sfx_formula *formula = evaluator->formula;
    pthread_mutex_lock(&compiler_lock);
    muParserHandle_t parser = mupCreate(muBASETYPE_FLOAT);
    mupClearFun(parser);
    mupClearConst(parser);
    for (const struct sfx_symbol *symbol = sfx_symbols; symbol->name; symbol++)
        define_symbol(parser, symbol, &evaluator->point);
    for (int i = 0; i < formula->constants.count; i++)
        mupDefineConst(parser, formula->constants.items[i].name, formula->constants.items[i].value);
    set_expression(parser, formula->expression);
    mupEval(parser); /* muParser compiles on first use */

    int status = SFX_OK;
    if (mupError(parser))
        status = sfx_formula_refuse(formula, "'%s' is out of place; try parentheses",
                                    mupGetErrorToken(parser));
    pthread_mutex_unlock(&compiler_lock);
    evaluator->parser = parser;
    return status;
}

static int try_out(struct sfx_formula *formula)
{
    struct sfx_evaluator evaluator = {.formula = formula};
    int status = compile(&evaluator);
    if (status == SFX_OK)
        formula->value = mupEval(evaluator.parser);
    mupRelease(evaluator.parser);
    if (status == SFX_OK && !formula->uses && !isfinite(formula->value))
        return sfx_formula_refuse(formula, "the value is %s; expected a finite number",
                                  isnan(formula->value) ? "undefined" : "infinite");
    return status;
}

int sfx_formula_parse(const char *text, const char *label, const struct sfx_constants *constants,
                      unsigned allowed, struct sfx_formula **formula)
{
    static const struct sfx_constants none;
    struct sfx_formula *parsed = sfx_alloc(1, sizeof *parsed);
    parsed->text = sfx_format("%s", text);
    parsed->label = sfx_format("%s", label);
    int status = sfx_formula_check(parsed, constants ? constants : &none, allowed);
    if (status == SFX_OK)
        status = try_out(parsed);
    if (status != SFX_OK) {
        sfx_formula_destroy(parsed);
        parsed = NULL;
    }
    *formula = parsed;
    return status;
}

void sfx_formula_destroy(struct sfx_formula *formula)
{
    if (!formula)
        return;
    sfx_constants_free(&formula->constants);
    free(formula->expression);
    free(formula->label);
    free(formula->text);
    free(formula);
}

int sfx_formula_value(const char *text, const char *label, const struct sfx_constants *constants,
                      double *value)
{
    struct sfx_formula *formula = NULL;
    SFX_TRY(sfx_formula_parse(text, label, constants, 0, &formula));
    *value = formula->value;
    sfx_formula_destroy(formula);
    return SFX_OK;
}

unsigned sfx_formula_uses(const struct sfx_formula *formula)
{
    return formula->uses;
}

const char *sfx_formula_label(const struct sfx_formula *formula)
{
    return formula->label;
}

const char *sfx_formula_text(const struct sfx_formula *formula)
{
    return formula->text;
}

char *sfx_formula_identity(const struct sfx_formula *formula)
{
    if (!formula->uses)
        return sfx_format("%s", sfx_number_text(formula->value).text);
    char *identity = sfx_format("%s", formula->expression);
    for (int i = 0; i < formula->constants.count; i++) {
        const struct sfx_constant *constant = &formula->constants.items[i];
        sfx_append(&identity, "%s %s = %s", i == 0 ? " where" : ",", constant->name,
                   sfx_number_text(constant->value).text);
    }
    return identity;
}

struct sfx_evaluator *sfx_evaluator_create(const struct sfx_formula *formula)
{
    struct sfx_evaluator *evaluator = sfx_alloc(1, sizeof *evaluator);
    evaluator->formula = formula;
    if (formula->uses && compile(evaluator) != SFX_OK)
        sfx_fatal("%s", sfx_error_message());
    return evaluator;
}

void sfx_evaluator_destroy(struct sfx_evaluator *evaluator)
{
    if (evaluator && evaluator->parser)
        mupRelease(evaluator->parser);
    free(evaluator);
}

__attribute__((cold)) static int refuse_point(struct sfx_evaluator *evaluator, double value)
{
    char *where = NULL;
    for (const struct sfx_symbol *symbol = sfx_symbols; symbol->name; symbol++)
        if (symbol->variable & evaluator->formula->uses)
            sfx_append(&where, "%s%s = %g", where ? ", " : "", symbol->name,
                       *variable_in(&evaluator->point, symbol));
    int status =
        sfx_formula_refuse(evaluator->formula, "the value is %s at %s; expected a finite number",
                           isnan(value) ? "undefined" : "infinite", where ? where : "every point");
    free(where);
    return status;
}

int sfx_evaluate(struct sfx_evaluator *evaluator, const struct sfx_point *point, double *value)
{
    if (!evaluator->parser) {
        *value = evaluator->formula->value;
        return SFX_OK;
    }
    evaluator->point = *point;
    *value = mupEval(evaluator->parser);
    return isfinite(*value) ? SFX_OK : refuse_point(evaluator, *value);
}
