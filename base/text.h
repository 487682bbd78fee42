/* Names and numbers as users write and read them. */
#ifndef SFX_BASE_TEXT_H
#define SFX_BASE_TEXT_H

#include <stdbool.h>

#include "base/portable.h"

/* Names ignore letter case and treat `-` and `_` alike. */
char sfx_fold_letter(char letter);
bool sfx_same_name(const char *a, const char *b);

/* The closest of `names` by edit distance, or NULL if none is plausibly what was meant. */
const char *sfx_nearest_name(const char *name, const char *const *names, int count);

/* An ordered set of names, which owns them. All zero is the empty set. */
struct sfx_names {
    char **items;
    int count;
};

/* The names in "a|b|c"; none for NULL. */
struct sfx_names sfx_names_split(const char *list);
/* Adds the first `length` characters of `name`, unless the set has that very spelling. */
void sfx_names_add(struct sfx_names *names, const char *name, int length);
/* The index of the same name, or -1. */
int sfx_names_find(const struct sfx_names *names, const char *name);
const char *sfx_names_nearest(const struct sfx_names *names, const char *name);
/* "a, b or c". The caller frees it. */
char *sfx_names_join(const struct sfx_names *names);
/* "did you mean 'b'?", or else "expected a, b or c". The caller frees it. */
char *sfx_names_advice(const struct sfx_names *names, const char *name);
void sfx_names_free(struct sfx_names *names);

/* Extends an allocated string, which may be NULL. */
void sfx_append(char **text, const char *format, ...) SFX_PRINTF(2, 3);

struct sfx_short_text {
    char text[80];
};

/* The fewest digits that read back exactly; whole numbers are written out. */
struct sfx_short_text sfx_number_text(double value);

/* The start of a user's text, on one line, for a message. */
struct sfx_short_text sfx_excerpt(const char *text);

#endif
