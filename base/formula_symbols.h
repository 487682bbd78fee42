/* The names that every formula knows. Private to the formula module. */
#ifndef SFX_BASE_FORMULA_SYMBOLS_H
#define SFX_BASE_FORMULA_SYMBOLS_H

#include <stdbool.h>
#include <stddef.h>

/* A variable, one of three kinds of function, or else a number. */
struct sfx_symbol {
    const char *name;
    unsigned variable; /* its sfx_variable */
    size_t offset;     /* of the variable in struct sfx_point */
    double (*unary)(double);
    double (*binary)(double, double);
    double (*variadic)(const double *, int);
    double value;
};

/* Ends with a symbol whose name is NULL. */
extern const struct sfx_symbol sfx_symbols[];

/* The symbol of exactly this name, or NULL. */
const struct sfx_symbol *sfx_symbol_find(const char *name);

static inline bool sfx_symbol_is_function(const struct sfx_symbol *symbol)
{
    return symbol->unary || symbol->binary || symbol->variadic;
}

#endif
