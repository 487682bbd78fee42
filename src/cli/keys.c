/* The case keys, as the page docs/keys.md and as a JSON Schema. */
#include "src/run/keys.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "graphs/runtime/ranks.h"
#include "graphs/solver.h"
#include "src/case/case.h"
#include "src/case/json_schema.h"
#include "src/cli/commands.h"

static int check_solver(const char *name)
{
    struct sfx_names solvers = {0};
    for (int i = 0; i < sfx_solver_type_count; i++) {
        const char *solver = sfx_solver_types[i]->schema.solver;
        sfx_names_add(&solvers, solver, (int)strlen(solver));
    }
    char *advice = sfx_names_advice(&solvers, name);
    int status = sfx_names_find(&solvers, name) >= 0
                     ? SFX_OK
                     : sfx_fail(SFX_BAD_INPUT, "keys: '%s' is not a solver; %s", name, advice);
    free(advice);
    sfx_names_free(&solvers);
    return status;
}

int sfx_keys(const struct sfx_options *options)
{
    const char *wanted = options->operand;
    if (wanted)
        SFX_TRY(check_solver(wanted));
    if (sfx_rank() != 0)
        return SFX_OK;
    if (!wanted)
        printf("# Case keys\n\nThis page is the output of `starflux keys`.\n\n");
    printf("## Every solver\n\n");
    sfx_keys_print(sfx_common_keys, stdout);
    for (int i = 0; i < sfx_solver_type_count; i++) {
        const struct sfx_schema *schema = &sfx_solver_types[i]->schema;
        if (!wanted || sfx_same_name(wanted, schema->solver)) {
            printf("\n## `solver: %s`\n\n", schema->solver);
            sfx_keys_print(schema->keys, stdout);
        }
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
