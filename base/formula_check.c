#include "base/formula_check.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/formula_names.h"
#include "base/memory.h"
#include "base/text.h"

enum {
    LONGEST_FORMULA = 10000,
    DEEPEST_PARENTHESES = 64,
};

static const char spaces[] = " \t\r\n";
static const char digits[] = "0123456789";

/* The whole formula, or what a pair of parentheses holds. */
struct group {
    const struct sfx_symbol *function; /* whose arguments these are, if any */
    int commas;
    int open_conditions; /* each a `?` that awaits its `:` */
    bool compared;
};

struct scan {
    struct sfx_formula *formula;
    const struct sfx_constants *constants;
    unsigned allowed;
    char *end;                         /* of the expression so far */
    bool after_value;                  /* so that an operator comes next */
    const struct sfx_symbol *function; /* just named, so that `(` comes next */
    struct group groups[DEEPEST_PARENTHESES + 1];
    int depth;
};

/* What other languages would accept. */
static const struct {
    const char *token, *remedy;
} foreign_tokens[] = {
    {"**", "write ^ for a power"},
    {"=", "write == to compare, or <= and >="},
    {"and", "write &&"},
    {"&", "write &&"},
    {"or", "write ||"},
    {"|", "write || for 'or', and abs(a) for |a|"},
    {"not", "write (a) == 0 for 'not a'"},
    {"!", "write (a) == 0 for 'not a'"},
    {"if", "write \"condition ? a : b\""},
    {"%", "write mod(a, b)"},
};

void sfx_formula_blame(const struct sfx_formula *formula)
{
    sfx_error_set("%s: in '%s', %s", formula->label, sfx_excerpt(formula->text).text,
                  sfx_error_message());
}

static bool starts_number(const char *text)
{
    return isdigit((unsigned char)text[text[0] == '.']);
}

static bool is_name_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

static size_t number_length(const char *text)
{
    size_t length = strspn(text, digits);
    if (text[length] == '.')
        length += 1 + strspn(text + length + 1, digits);
    if (text[length] != 'e' && text[length] != 'E')
        return length;
    size_t exponent = length + 1 + (text[length + 1] == '+' || text[length + 1] == '-');
    size_t exponent_digits = strspn(text + exponent, digits);
    return exponent_digits > 0 ? exponent + exponent_digits : length;
}

static size_t token_length(const char *text)
{
    static const char *const pairs[] = {"<=", ">=", "==", "!=", "&&", "||", "**"};
    if (starts_number(text))
        return number_length(text);
    for (int i = 0; i < SFX_COUNT(pairs); i++)
        if (strncmp(text, pairs[i], 2) == 0)
            return 2;
    size_t length = 0;
    while (is_name_letter(text[length]))
        length++;
    if (length > 0)
        return length;
    while ((unsigned char)text[length] > 127)
        length++;
    return SFX_MAX(length, 1);
}

static bool is_one_of(const char *token, const char *const *tokens)
{
    for (; *tokens; tokens++)
        if (strcmp(token, *tokens) == 0)
            return true;
    return false;
}

static int check_foreign(const struct scan *scan, const char *token)
{
    for (int i = 0; i < scan->constants->count; i++)
        if (strcmp(scan->constants->items[i].name, token) == 0)
            return SFX_OK;
    for (int i = 0; i < SFX_COUNT(foreign_tokens); i++)
        if (strcasecmp(token, foreign_tokens[i].token) == 0)
            return sfx_formula_refuse(scan->formula, "'%s' is not an operator; %s", token,
                                      foreign_tokens[i].remedy);
    return SFX_OK;
}

static int begin_value(const struct scan *scan, const char *token)
{
    if (scan->after_value)
        return sfx_formula_refuse(scan->formula,
                                  "an operator is missing before '%s'; write * for a product",
                                  sfx_excerpt(token).text);
    return SFX_OK;
}

static int take_number(struct scan *scan, const char *token)
{
    SFX_TRY(begin_value(scan, token));
    if (!isfinite(strtod(token, NULL)))
        return sfx_formula_refuse(scan->formula, "%s is too large; expected at most 1.79e308",
                                  sfx_excerpt(token).text);
    scan->after_value = true;
    return SFX_OK;
}

static int take_name(struct scan *scan, const char *token, const char **spelling)
{
    SFX_TRY(begin_value(scan, token));
    SFX_TRY(sfx_formula_resolve(scan->formula, scan->constants, scan->allowed, token, spelling));
    const struct sfx_symbol *symbol = sfx_symbol_find(*spelling);
    if (symbol && sfx_symbol_is_function(symbol))
        scan->function = symbol;
    else
        scan->after_value = true;
    return SFX_OK;
}

static int open_group(struct scan *scan)
{
    SFX_TRY(begin_value(scan, "("));
    if (scan->depth == DEEPEST_PARENTHESES)
        return sfx_formula_refuse(scan->formula, "parentheses nest too deeply; the limit is %d",
                                  DEEPEST_PARENTHESES);
    scan->groups[++scan->depth] = (struct group){.function = scan->function};
    scan->function = NULL;
    return SFX_OK;
}

static int check_conditions_closed(const struct scan *scan)
{
    if (scan->groups[scan->depth].open_conditions > 0)
        return sfx_formula_refuse(scan->formula, "a '?' has no ':'; write \"condition ? a : b\"");
    return SFX_OK;
}

static int close_group(struct scan *scan)
{
    if (scan->depth == 0)
        return sfx_formula_refuse(scan->formula, "a ')' has no '('; expected them in pairs");
    SFX_TRY(check_conditions_closed(scan));
    const struct group *group = &scan->groups[scan->depth--];
    const struct sfx_symbol *function = group->function;
    int arguments = group->commas + 1;
    if (function && !function->variadic && arguments != (function->unary ? 1 : 2))
        return sfx_formula_refuse(scan->formula, "%s takes %s, not %d", function->name,
                                  function->unary ? "1 argument" : "2 arguments", arguments);
    scan->after_value = true;
    return SFX_OK;
}

static int take_comma(struct scan *scan)
{
    struct group *group = &scan->groups[scan->depth];
    if (!group->function)
        return sfx_formula_refuse(scan->formula,
                                  "a comma stands outside a function's arguments; write decimals "
                                  "with a point, as in 0.5");
    group->commas++;
    return check_conditions_closed(scan);
}

static int take_comparison(struct scan *scan)
{
    struct group *group = &scan->groups[scan->depth];
    if (group->compared)
        return sfx_formula_refuse(scan->formula, "comparisons are chained; join them with &&, as "
                                                 "in a < x && x < b");
    group->compared = true;
    return SFX_OK;
}

static int take_operator(struct scan *scan, const char *token)
{
    static const char *const comparisons[] = {"<", ">", "<=", ">=", "==", "!=", NULL};
    static const char *const separators[] = {"&&", "||", "?", ":", ",", NULL};
    static const char *const others[] = {"+", "-", "*", "/", "^", ")", NULL};
    if (!is_one_of(token, comparisons) && !is_one_of(token, separators) &&
        !is_one_of(token, others))
        return sfx_formula_refuse(scan->formula,
                                  "'%s' is not an operator; expected one of + - * / ^ ( ) < <= > "
                                  ">= == != && || ? :",
                                  sfx_excerpt(token).text);
    if (!scan->after_value && *token != '+' && *token != '-')
        return sfx_formula_refuse(scan->formula, "a value is missing before '%s'", token);
    scan->after_value = false;

    struct group *group = &scan->groups[scan->depth];
    if (is_one_of(token, separators))
        group->compared = false;
    group->open_conditions += (*token == '?') - (*token == ':');
    if (group->open_conditions < 0)
        return sfx_formula_refuse(scan->formula, "a ':' has no '?'; write \"condition ? a : b\"");
    if (is_one_of(token, comparisons))
        return take_comparison(scan);
    if (*token == ',')
        return take_comma(scan);
    return *token == ')' ? close_group(scan) : SFX_OK;
}

static int refuse_bare_function(const struct scan *scan)
{
    const char *name = scan->function->name;
    return sfx_formula_refuse(scan->formula, "%s is a function; write %s(...)", name, name);
}

static int take_token(struct scan *scan, const char *token)
{
    SFX_TRY(check_foreign(scan, token));
    const char *spelling = token;
    if (*token == '(')
        SFX_TRY(open_group(scan));
    else if (scan->function)
        return refuse_bare_function(scan);
    else if (starts_number(token))
        SFX_TRY(take_number(scan, token));
    else if (is_name_letter(*token))
        SFX_TRY(take_name(scan, token, &spelling));
    else
        SFX_TRY(take_operator(scan, token));
    scan->end = stpcpy(scan->end, spelling);
    return SFX_OK;
}

static int check_complete(const struct scan *scan)
{
    if (scan->function)
        return refuse_bare_function(scan);
    if (!scan->after_value)
        return sfx_formula_refuse(scan->formula, "a value is missing at the end");
    if (scan->depth > 0)
        return sfx_formula_refuse(scan->formula, "a '(' has no ')'; expected them in pairs");
    return check_conditions_closed(scan);
}

int sfx_formula_check(struct sfx_formula *formula, const struct sfx_constants *constants,
                      unsigned allowed)
{
    const char *rest = formula->text + strspn(formula->text, spaces);
    size_t length = strlen(rest);
    if (length == 0)
        return sfx_fail(SFX_BAD_INPUT, "%s: the value is empty; expected a number or a formula",
                        formula->label);
    if (length > LONGEST_FORMULA)
        return sfx_formula_refuse(formula, "there are %zu characters; the limit is %d", length,
                                  LONGEST_FORMULA);

    formula->expression = sfx_alloc(length + 1, 1);
    struct scan scan = {formula, constants, allowed, .end = formula->expression};
    while (*rest) {
        char *token = sfx_format("%.*s", (int)token_length(rest), rest);
        int status = take_token(&scan, token);
        rest += strlen(token);
        rest += strspn(rest, spaces);
        free(token);
        SFX_TRY(status);
    }
    return check_complete(&scan);
}
