#include "src/case/case.h"

#include <stdlib.h>

#include "base/key_paths.h"
#include "src/case/values.h"

static void print_cell(const char *text, FILE *stream)
{
    fputc(' ', stream);
    for (; text && *text; text++) {
        if (*text == '|')
            fputc('\\', stream);
        fputc(*text, stream);
    }
    fputs(" |", stream);
}

static void print_default(const struct sfx_key *key, FILE *stream)
{
    if (key->fallback)
        fprintf(stream, " `%s` |", key->fallback);
    else
        print_cell(key->flags & SFX_KEY_REQUIRED ? "required" : "", stream);
}

static void print_meaning(const struct sfx_key *key, FILE *stream)
{
    char *meaning = NULL;
    sfx_append(&meaning, "%s", key->help ? key->help : "");
    if (key->flags & SFX_KEY_SHORTHAND)
        sfx_append(&meaning, " (short form: `%s: VALUE`)",
                   sfx_path_parent(sfx_key_path(key, "NAME").text).text);
    struct sfx_names rivals = sfx_names_split(key->excludes);
    for (int i = 0; i < rivals.count; i++) {
        const struct sfx_key rival = {.path = rivals.items[i]};
        sfx_append(&meaning, " (not with `%s`)", sfx_key_path(&rival, "NAME").text);
    }
    print_cell(meaning, stream);
    sfx_names_free(&rivals);
    free(meaning);
}

void sfx_keys_print(const struct sfx_key *keys, FILE *stream)
{
    fputs("| key | type | default | unit | meaning |\n| --- | --- | --- | --- | --- |\n", stream);
    for (const struct sfx_key *key = keys; key->path; key++) {
        char *type = sfx_key_expectation(key);
        fprintf(stream, "| `%s` |", sfx_key_path(key, "NAME").text);
        print_cell(type, stream);
        print_default(key, stream);
        print_cell(key->unit, stream);
        print_meaning(key, stream);
        fputc('\n', stream);
        free(type);
    }
}
