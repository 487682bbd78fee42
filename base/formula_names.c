#include "base/formula_names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

static const struct sfx_constant *find_constant(const struct sfx_constants *constants,
                                                const char *name)
{
    for (int i = 0; i < constants->count; i++)
        if (strcmp(constants->items[i].name, name) == 0)
            return &constants->items[i];
    return NULL;
}

/* The exact name, else the only one that differs from it in letter case alone, else NULL. */
static const char *find_spelling(const struct sfx_constants *constants, const char *name)
{
    const char *spelling = NULL;
    int matches = 0;
    for (const struct sfx_symbol *symbol = sfx_symbols; symbol->name; symbol++) {
        if (strcmp(symbol->name, name) == 0)
            return symbol->name;
        if (strcasecmp(symbol->name, name) == 0) {
            spelling = symbol->name;
            matches++;
        }
    }
    for (int i = 0; i < constants->count; i++) {
        if (strcmp(constants->items[i].name, name) == 0)
            return constants->items[i].name;
        if (strcasecmp(constants->items[i].name, name) == 0) {
            spelling = constants->items[i].name;
            matches++;
        }
    }
    return matches == 1 ? spelling : NULL;
}

static struct sfx_names usable_names(const struct sfx_constants *constants, unsigned allowed,
                                     bool with_functions)
{
    struct sfx_names names = {0};
    for (int i = 0; i < constants->count; i++)
        sfx_names_add(&names, constants->items[i].name, (int)strlen(constants->items[i].name));
    for (const struct sfx_symbol *symbol = sfx_symbols; symbol->name; symbol++) {
        bool usable = symbol->variable ? (symbol->variable & allowed) != 0
                                       : with_functions || !sfx_symbol_is_function(symbol);
        if (usable)
            sfx_names_add(&names, symbol->name, (int)strlen(symbol->name));
    }
    return names;
}

static bool ends_like_a_file(const char *text)
{
    const char *dot = strrchr(text, '.');
    size_t letters = 0;
    while (dot && isalpha((unsigned char)dot[1 + letters]))
        letters++;
    return letters >= 3 && !dot[1 + letters];
}

static int refuse_unknown(const struct sfx_formula *formula, const struct sfx_constants *constants,
                          unsigned allowed, const char *name)
{
    if (ends_like_a_file(sfx_formula_text(formula)))
        return sfx_formula_refuse(formula, "'%s' is unknown; this key takes a formula, not a file",
                                  sfx_excerpt(name).text);
    struct sfx_names names = usable_names(constants, allowed, true);
    char *advice = sfx_names_advice(&names, name);
    int status = sfx_formula_refuse(formula, "'%s' is unknown; %s", sfx_excerpt(name).text, advice);
    free(advice);
    sfx_names_free(&names);
    return status;
}

static int refuse_variable(const struct sfx_formula *formula, const struct sfx_constants *constants,
                           unsigned allowed, const char *name)
{
    struct sfx_names names = usable_names(constants, allowed, false);
    char *usable = sfx_names_join(&names);
    int status = sfx_formula_refuse(
        formula, "'%s' cannot be used for this key; expected a formula of %s", name, usable);
    free(usable);
    sfx_names_free(&names);
    return status;
}

int sfx_formula_resolve(struct sfx_formula *formula, const struct sfx_constants *constants,
                        unsigned allowed, const char *name, const char **defined)
{
    *defined = find_spelling(constants, name);
    if (!*defined && strcasecmp(name, "e") == 0)
        return sfx_formula_refuse(formula, "'%s' is unknown; write exp(a) for e^a", name);
    if (!*defined)
        return refuse_unknown(formula, constants, allowed, name);

    const struct sfx_symbol *symbol = sfx_symbol_find(*defined);
    if (symbol && (symbol->variable & ~allowed))
        return refuse_variable(formula, constants, allowed, name);
    if (symbol)
        formula->uses |= symbol->variable;

    const struct sfx_constant *constant = find_constant(constants, *defined);
    if (constant && !find_constant(&formula->constants, constant->name))
        sfx_constants_add(&formula->constants, constant->name, constant->value);
    return SFX_OK;
}
