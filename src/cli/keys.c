/* The case keys, as the page docs/keys.md and as a JSON Schema. */
#include "src/run/keys.h"

#include "graphs/runtime/ranks.h"
#include "graphs/solver.h"
#include "src/case/case.h"
#include "src/case/json_schema.h"
#include "src/cli/commands.h"

int sfx_keys(const struct sfx_options *options)
{
    (void)options;
    if (sfx_rank() != 0)
        return SFX_OK;
    printf("# Case keys\n\nThis page is the output of `starflux keys`.\n\n## Every solver\n\n");
    sfx_keys_print(sfx_common_keys, stdout);
    for (int i = 0; i < sfx_solver_type_count; i++) {
        printf("\n## `solver: %s`\n\n", sfx_solver_types[i]->schema.solver);
        sfx_keys_print(sfx_solver_types[i]->schema.keys, stdout);
    }
    return SFX_OK;
}

void sfx_schema_print(FILE *stream)
{
    json_t *document = sfx_json_schema_create();
    for (int i = 0; i < sfx_solver_type_count; i++)
        sfx_json_schema_add(document, &sfx_solver_types[i]->schema, sfx_common_keys);
    json_dumpf(document, stream, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
    fputc('\n', stream);
    json_decref(document);
}

int sfx_schema(const struct sfx_options *options)
{
    (void)options;
    if (sfx_rank() == 0)
        sfx_schema_print(stdout);
    return SFX_OK;
}
