/* The reference page of case keys; docs/keys.md is its output. */
#include "src/run/keys.h"

#include "graphs/runtime/ranks.h"
#include "graphs/solver.h"
#include "src/case/case.h"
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
