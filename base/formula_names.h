/* Finds what a name in a formula stands for. Private to the formula module. */
#ifndef SFX_BASE_FORMULA_NAMES_H
#define SFX_BASE_FORMULA_NAMES_H

#include "base/formula_check.h"
#include "base/formula_symbols.h"

/* Yields the name as it is defined, and records in `formula` that it is used. */
int sfx_formula_resolve(struct sfx_formula *formula, const struct sfx_constants *constants,
                        unsigned allowed, const char *name, const char **defined);

#endif
