/* Case files: YAML in, validated settings out, and back. */
#ifndef SFX_CASE_CASE_H
#define SFX_CASE_CASE_H

#include <stdio.h>

#include "base/settings.h"

struct sfx_case_request {
    const char *path;
    char *const *overrides; /* each "KEY=VALUE", from --set */
    int override_count;
    const struct sfx_key *common_keys; /* of every solver, beside `solver` and `constants` */
    const struct sfx_schema *const *schemas;
    int schema_count;
};

/* `*solver` is the index of the schema that the case names. */
int sfx_case_read(const struct sfx_case_request *request, int *solver,
                  struct sfx_settings **settings);

/* The case with every default filled in, as YAML that reads back to the same settings from any
 * folder. The caller frees it. */
char *sfx_case_format(const struct sfx_settings *settings);

/* What a checkpoint remembers of its case, as JSON text: the value of every key that is not
 * SFX_KEY_RESTART_FREE. The caller frees it. */
char *sfx_case_identity(const struct sfx_settings *settings);

/* Refuses settings that differ from a stored identity, naming the key and both values. */
int sfx_case_match(const struct sfx_settings *settings, const char *identity);

/* Prints a key table as a Markdown table. */
void sfx_keys_print(const struct sfx_key *keys, FILE *stream);

#endif
