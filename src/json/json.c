#include "src/json/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/text.h"

const char *sfx_json_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

int sfx_json_count(const json_t *object, const char *key)
{
    return (int)json_integer_value(json_object_get(object, key));
}

double sfx_json_number(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

bool sfx_json_is(const json_t *object, const char *key, const char *text)
{
    return strcmp(sfx_json_text(object, key), text) == 0;
}

bool sfx_json_agree(const json_t *a, const json_t *b, const char *keys)
{
    struct sfx_names names = sfx_names_split(keys);
    bool agree = true;
    for (int i = 0; i < names.count; i++) {
        const json_t *left = json_object_get(a, names.items[i]);
        const json_t *right = json_object_get(b, names.items[i]);
        agree &= left == right || json_equal(left, right);
    }
    sfx_names_free(&names);
    return agree;
}

json_t *sfx_json_string(const char *text)
{
    json_t *string = json_string(text);
    if (string)
        return string;
    char *copy = sfx_format("%s", text);
    for (char *letter = copy; *letter; letter++)
        if ((unsigned char)*letter > 127)
            *letter = '?';
    string = json_string(copy);
    free(copy);
    return string;
}

void sfx_json_set_number(json_t *object, const char *key, double value)
{
    if (isfinite(value))
        json_object_set_new(object, key, json_real(value));
}

void sfx_add_word(json_t *words, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *word = sfx_format_list(format, arguments);
    va_end(arguments);
    json_array_append_new(words, json_string_nocheck(word));
    free(word);
}

json_t *sfx_json_load(const char *folder, const char *name)
{
    char *path = sfx_format("%s/%s", folder, name);
    json_t *value = json_load_file(path, 0, NULL);
    free(path);
    return value;
}

int sfx_json_save(const char *folder, const char *name, const json_t *value)
{
    char *text = json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    if (!text)
        return sfx_fail(SFX_FAILED, "cannot write %s/%s: its text is not UTF-8", folder, name);
    sfx_append(&text, "\n");
    return sfx_save_text(folder, name, text);
}

int sfx_save_text(const char *folder, const char *name, char *text)
{
    char *path = sfx_format("%s/%s", folder, name);
    int status = sfx_write_text(path, text);
    free(path);
    free(text);
    return status;
}
