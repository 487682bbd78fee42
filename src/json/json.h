/* Short ways to read and write JSON. */
#ifndef SFX_JSON_JSON_H
#define SFX_JSON_JSON_H

#include <jansson.h>
#include <stdbool.h>

#include "base/portable.h"

/* Declares `item` for each of an array's items. The body may return, but not break. */
#define SFX_EACH(item, array)                                                                      \
    for (size_t item##_index = 0, item##_once = 1; item##_index < json_array_size(array);          \
         item##_index++, item##_once = 1)                                                          \
        for (json_t * (item) = json_array_get(array, item##_index); item##_once; item##_once = 0)

/* An absent member reads as "", 0 or NaN. */
const char *sfx_json_text(const json_t *object, const char *key);
int sfx_json_count(const json_t *object, const char *key);
double sfx_json_number(const json_t *object, const char *key);
bool sfx_json_is(const json_t *object, const char *key, const char *text);
/* Whether two objects agree in each of the members "a|b|c". */
bool sfx_json_agree(const json_t *a, const json_t *b, const char *keys);

/* A string in which text that is not UTF-8 has its odd bytes marked. */
json_t *sfx_json_string(const char *text);
/* A number that is not finite is left out. */
void sfx_json_set_number(json_t *object, const char *key, double value);
/* Appends a string, whatever its bytes, to the words of a command. */
void sfx_add_word(json_t *words, const char *format, ...) SFX_PRINTF(2, 3);

/* NULL where the file is absent or damaged. */
json_t *sfx_json_load(const char *folder, const char *name);
int sfx_json_save(const char *folder, const char *name, const json_t *value);
/* Frees the text. */
int sfx_save_text(const char *folder, const char *name, char *text);

#endif
