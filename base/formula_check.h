/* What stands between a user's text and muParser. Private to the formula module. */
#ifndef SFX_BASE_FORMULA_CHECK_H
#define SFX_BASE_FORMULA_CHECK_H

#include "base/error.h"
#include "base/formula.h"

struct sfx_formula {
    char *text;
    char *label;
    char *expression;               /* the text without spaces, with each name as it is defined */
    struct sfx_constants constants; /* those that it uses */
    unsigned uses;
    double value; /* if it uses no variable */
};

/* Fills in `expression`, `constants` and `uses` from `text`. Refuses what muParser would misread,
 * or would reject without a remedy. */
int sfx_formula_check(struct sfx_formula *formula, const struct sfx_constants *constants,
                      unsigned allowed);

/* Sets the message "LABEL: in 'TEXT', ..." and yields SFX_BAD_INPUT. */
#define sfx_formula_refuse(formula, ...)                                                           \
    (sfx_error_set(__VA_ARGS__), sfx_formula_blame(formula), SFX_BAD_INPUT)

void sfx_formula_blame(const struct sfx_formula *formula);

#endif
