#include "src/case/case.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "src/case/constants.h"
#include "src/case/overrides.h"
#include "src/case/validate.h"

struct reader {
    const struct sfx_case_request *request;
    struct sfx_node_pool pool;
    struct sfx_entries entries;
    struct sfx_entries *overrides; /* a list for each --set */
    struct sfx_names constants;    /* of the file */
    struct sfx_settings *settings;
};

static int parse_inputs(struct reader *reader)
{
    const struct sfx_case_request *request = reader->request;
    const struct sfx_node *root = NULL;
    SFX_TRY(sfx_document_read(&reader->pool, request->path, &root));
    SFX_TRY(sfx_entries_add_file(&reader->entries, root));
    reader->constants = sfx_constant_names(&reader->entries);
    for (int i = 0; i < request->override_count; i++) {
        reader->overrides[i].case_path = request->path;
        SFX_TRY(sfx_override_parse(&reader->pool, request->overrides[i], &reader->overrides[i]));
    }
    return SFX_OK;
}

static const struct sfx_entry *solver_entry(const struct reader *reader)
{
    for (int i = reader->request->override_count - 1; i >= 0; i--)
        if (sfx_entries_find(&reader->overrides[i], "solver") == 0)
            return &reader->overrides[i].items[0];
    int index = sfx_entries_find(&reader->entries, "solver");
    return index < 0 ? NULL : &reader->entries.items[index];
}

static int refuse_no_solver(const struct sfx_entries *entries, const char *solvers)
{
    static const char *const key = "solver";
    for (int i = 0; i < entries->count; i++) {
        const struct sfx_place *place = &entries->items[i].place;
        if (sfx_nearest_name(place->path.text, &key, 1))
            return sfx_entry_refuse(entries, place, "unknown key '%s'; did you mean 'solver'?",
                                    place->path.text);
    }
    return sfx_fail(SFX_BAD_INPUT, "%s: solver: this key is missing; expected %s",
                    entries->case_path, solvers);
}

static int refuse_solver(const struct reader *reader, const struct sfx_entry *entry,
                         const struct sfx_names *names)
{
    char *solvers = sfx_names_join(names);
    const char *nearest = entry ? sfx_names_nearest(names, entry->value->text) : NULL;
    if (nearest)
        sfx_append(&solvers, "; did you mean '%s'?", nearest);
    int status =
        entry ? sfx_entry_refuse(&reader->entries, &entry->place, "%s is not a solver; expected %s",
                                 sfx_node_description(entry->value).text, solvers)
              : refuse_no_solver(&reader->entries, solvers);
    free(solvers);
    return status;
}

static int choose_solver(const struct reader *reader, int *solver)
{
    struct sfx_names names = {0};
    for (int i = 0; i < reader->request->schema_count; i++) {
        const char *name = reader->request->schemas[i]->solver;
        sfx_names_add(&names, name, (int)strlen(name));
    }
    const struct sfx_entry *entry = solver_entry(reader);
    *solver = entry ? sfx_names_find(&names, entry->value->text) : -1;
    int status = *solver < 0 ? refuse_solver(reader, entry, &names) : SFX_OK;
    sfx_names_free(&names);
    return status;
}

static int read_case(struct reader *reader, int *solver)
{
    const struct sfx_case_request *request = reader->request;
    SFX_TRY(parse_inputs(reader));
    SFX_TRY(choose_solver(reader, solver));
    reader->settings =
        sfx_settings_create(request->path, request->schemas[*solver], request->common_keys);

    const struct sfx_schema *schema = &reader->settings->schema;
    SFX_TRY(sfx_entries_expand(&reader->entries, schema->keys));
    for (int i = 0; i < request->override_count; i++) {
        SFX_TRY(sfx_entries_expand(&reader->overrides[i], schema->keys));
        SFX_TRY(sfx_override_apply(&reader->entries, &reader->overrides[i], schema));
    }
    SFX_TRY(sfx_case_validate(&reader->entries, reader->settings));
    SFX_TRY(sfx_check_added_constants(&reader->entries, &reader->constants));
    return sfx_override_check_all(&reader->entries, reader->settings);
}

int sfx_case_read(const struct sfx_case_request *request, int *solver,
                  struct sfx_settings **settings)
{
    struct reader reader = {request, .entries = {.case_path = request->path}};
    reader.overrides = sfx_alloc((size_t)request->override_count, sizeof *reader.overrides);
    int status = read_case(&reader, solver);
    if (status != SFX_OK) {
        sfx_settings_destroy(reader.settings);
        reader.settings = NULL;
    }
    *settings = reader.settings;
    for (int i = 0; i < request->override_count; i++)
        free(reader.overrides[i].items);
    free(reader.overrides);
    free(reader.entries.items);
    sfx_names_free(&reader.constants);
    sfx_node_pool_free(&reader.pool);
    return status;
}
