/* Users' formulas, through muParser. A formula is immutable and may be shared between threads;
 * each thread evaluates it through an evaluator of its own. */
#ifndef SFX_BASE_FORMULA_H
#define SFX_BASE_FORMULA_H

/* What a formula may depend on, beside `pi` and the constants. */
enum sfx_variable {
    SFX_USES_X = 1 << 0,
    SFX_USES_Y = 1 << 1,
    SFX_USES_Z = 1 << 2,
    SFX_USES_T = 1 << 3,
    SFX_USES_H = 1 << 4,
    SFX_USES_NOISE = 1 << 5,
    SFX_USES_SIZES = 1 << 6, /* Lx, Ly, Lz */
    SFX_USES_ALL = (1 << 7) - 1,
    SFX_USES_VELOCITY = 1 << 7, /* vx, vy; only for the keys that ask for them */
};

struct sfx_point {
    double x, y, z, t;
    double h;     /* height above ground */
    double noise; /* uniform in -1..1 */
    double lx, ly, lz;
    double vx, vy; /* in phase space */
};

struct sfx_constant {
    char *name;
    double value;
};

struct sfx_constants {
    struct sfx_constant *items;
    int count;
};

struct sfx_formula;
struct sfx_evaluator;

/* `label` says where the text came from and starts every message about the formula. `allowed` is a
 * set of sfx_variable. The formula keeps its own copy of what it needs. */
int sfx_formula_parse(const char *text, const char *label, const struct sfx_constants *constants,
                      unsigned allowed, struct sfx_formula **formula);
void sfx_formula_destroy(struct sfx_formula *formula);

/* The set of sfx_variable that the formula mentions. */
unsigned sfx_formula_uses(const struct sfx_formula *formula);
const char *sfx_formula_label(const struct sfx_formula *formula);
const char *sfx_formula_text(const struct sfx_formula *formula);

/* A text that formulas share if they differ only in spelling: the formula without spaces and the
 * values of the constants it uses, or its value if it is constant. The caller frees it. */
char *sfx_formula_identity(const struct sfx_formula *formula);

/* The finite value of a formula of `pi` and the constants. */
int sfx_formula_value(const char *text, const char *label, const struct sfx_constants *constants,
                      double *value);

/* Refuses a name that is malformed or that formulas already know. */
int sfx_constant_check_name(const char *name, const char *label);
void sfx_constants_add(struct sfx_constants *constants, const char *name, double value);
void sfx_constants_free(struct sfx_constants *constants);

struct sfx_evaluator *sfx_evaluator_create(const struct sfx_formula *formula);
void sfx_evaluator_destroy(struct sfx_evaluator *evaluator);

/* Fails, naming the formula and the point, where the value is not finite. */
int sfx_evaluate(struct sfx_evaluator *evaluator, const struct sfx_point *point, double *value);

#endif
