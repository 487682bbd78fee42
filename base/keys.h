/* Key tables. A table is the one description of the keys that a case file may hold: validation,
 * defaults and the reference page all come from it. It ends with a key whose path is NULL. */
#ifndef SFX_BASE_KEYS_H
#define SFX_BASE_KEYS_H

#include <stdbool.h>

enum sfx_key_type {
    SFX_KEY_NUMBER,  /* a formula of pi and the constants */
    SFX_KEY_INTEGER, /* the same, with a whole value */
    SFX_KEY_FLAG,
    SFX_KEY_CHOICE,
    SFX_KEY_FIELD, /* a formula that may also use position and time */
    SFX_KEY_FILE,  /* a path, relative to the case file, of a file that exists */
    SFX_KEY_TEXT,
};

enum sfx_key_flag {
    SFX_KEY_REQUIRED = 1 << 0,
    /* A scalar given to the key's section is this key's value: `xmin: wall`, `checkpoint: false`.
     * A shorthand flag that is not given is true wherever its section is present. */
    SFX_KEY_SHORTHAND = 1 << 1,
    SFX_KEY_ABOVE_MIN = 1 << 2, /* the bound itself is refused */
    SFX_KEY_BELOW_MAX = 1 << 3,
    SFX_KEY_RESTART_FREE = 1 << 4, /* may differ from the run that wrote the checkpoint */
    /* For studies. */
    SFX_KEY_GROWS = 1 << 5,      /* counts or sizes by axis, which weak scaling multiplies */
    SFX_KEY_ORIGIN = 1 << 6,     /* the lowest corner, from which it repeats the formulas */
    SFX_KEY_FIXES_SIZE = 1 << 7, /* a mesh with this key cannot be grown */
    SFX_KEY_PINNED = 1 << 8,     /* held at what the pilot run's diagnostic of this name says */
};

struct sfx_key {
    /* Dotted and in lower case. A `*` component stands for an entry: the name of a boundary or a
     * region, or `all` for the rest. */
    const char *path;
    enum sfx_key_type type;
    int length;           /* of a list of numbers, integers or fields; 0 for a single value */
    const char *fallback; /* the default, as YAML; NULL for none */
    double min, max;      /* of numbers and integers; unbounded if both are 0 */
    const char *choices;  /* "hpp|fhp1"; an index into this list is the value */
    const char *excludes; /* a key that cannot be given together with this one */
    unsigned flags;
    const char *unit;
    const char *help;
    int min_length;     /* of a list that may be shorter than `length`; 0 if it may not */
    unsigned variables; /* the set of sfx_variable that a field may use; 0 for all */
};

/* Everything that a case for one solver may say. */
struct sfx_schema {
    const char *solver;
    const struct sfx_key *keys;
    const char *boundaries; /* its entries, "xmin|xmax|x|all"; NULL for any */
    /* For studies. */
    bool bit_identical;     /* on every layout and device */
    const char *iterations; /* the diagnostic that counts them, or NULL */
    const char *incidental; /* others that may differ between right answers, "a|b", or NULL */
};

#endif
