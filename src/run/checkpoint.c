#include "src/run/checkpoint.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/random.h"
#include "graphs/runtime/ranks.h"
#include "graphs/site.h"
#include "src/case/case.h"
#include "src/output/slab.h"

enum {
    FORMAT_VERSION = 1
};

struct hex {
    char text[17];
};

static struct hex hex(uint64_t value)
{
    struct hex hex;
    snprintf(hex.text, sizeof hex.text, "%016" PRIx64, value);
    return hex;
}

uint64_t sfx_state_hash(struct sfx_solver *solver)
{
    uint64_t hash = 0;
    for (int i = 0; i < solver->array_count; i++) {
        if (!solver->arrays[i].is_average)
            hash = sfx_key(hash, sfx_array_hash(solver->arrays[i].array));
    }
    return hash;
}

static struct hex geometry_hash(const struct sfx_solver *solver)
{
    return hex(solver->geometry ? sfx_array_hash(solver->geometry) : solver->mesh_hash);
}

static uint64_t history_hash(const struct sfx_history *history)
{
    size_t words = (size_t)history->count * history->width * (sizeof(double) / sizeof(uint32_t));
    return sfx_hash_words(0, 0, history->values, words);
}

static struct sfx_nc_slab slab_of(const struct sfx_state_array *state, void **cells)
{
    return (struct sfx_nc_slab){state->name, 0, state->array, cells, 0, state->array->shape.planes};
}

/* A history that a checkpoint may lack. */
struct table {
    const char *name, *count_key;
    const struct sfx_history *history;
};

enum {
    OPTIONAL_TABLES = 4
};

static void list_tables(const struct sfx_checkpoint *checkpoint, struct table *tables)
{
    tables[0] = (struct table){"profiles", "profile_records", &checkpoint->profiles};
    tables[1] = (struct table){"probes", "probe_records", &checkpoint->probes};
    tables[2] = (struct table){"probe_sums", "probe_sum_records", &checkpoint->probe_sums};
    tables[3] = (struct table){"strokes", "stroke_records", &checkpoint->solver->strokes};
}

static struct hex probe_hash(const struct sfx_solver *solver)
{
    return hex(solver->site ? solver->site->probe_hash : 0);
}

/* All that is not an array, and the arrays' checksums. */
static char *format_metadata(const struct sfx_checkpoint *checkpoint)
{
    const struct sfx_solver *solver = checkpoint->solver;
    json_t *numbers = json_object();
    for (int i = 0; i < solver->number_count; i++)
        json_object_set_new(numbers, solver->numbers[i].name, json_real(*solver->numbers[i].value));
    json_t *checksums = json_pack("{ss}", "history", hex(history_hash(&checkpoint->history)).text);
    for (int i = 0; i < solver->array_count; i++)
        json_object_set_new(checksums, solver->arrays[i].name,
                            json_string(hex(sfx_array_hash(solver->arrays[i].array)).text));
    char *identity = sfx_case_identity(checkpoint->settings);
    json_t *metadata = json_pack(
        "{ss ss ss si sb so so}", "case", identity, "geometry", geometry_hash(solver).text,
        "probes", probe_hash(solver).text, "records", checkpoint->history.count, "last_is_extra",
        checkpoint->last_is_extra, "numbers", numbers, "checksums", checksums);
    struct table tables[OPTIONAL_TABLES];
    list_tables(checkpoint, tables);
    for (const struct table *table = tables; table < tables + OPTIONAL_TABLES; table++) {
        json_object_set_new(metadata, table->count_key, json_integer(table->history->count));
        if (table->history->count > 0)
            json_object_set_new(checksums, table->name,
                                json_string(hex(history_hash(table->history)).text));
    }
    char *text = json_dumps(metadata, JSON_COMPACT);
    json_decref(metadata);
    free(identity);
    return text;
}

static void define_variable(struct sfx_nc *file, const char *name, nc_type type, int rank,
                            const int *lengths)
{
    static const char *const suffixes[] = {"plane", "row", "column"};
    int dimensions[SFX_COUNT(suffixes)];
    for (int i = 0; i < rank; i++) {
        char *dimension = sfx_format("%s_%s", name, suffixes[SFX_COUNT(suffixes) - rank + i]);
        dimensions[i] = sfx_nc_dimension(file, dimension, lengths[i]);
        free(dimension);
    }
    sfx_nc_variable(file, &(struct sfx_quantity){name}, type, rank, dimensions);
}

static nc_type type_of(const struct sfx_state_array *state)
{
    if (state->holds_bits)
        return NC_UINT;
    return state->array->shape.item_size == sizeof(double) ? NC_DOUBLE : NC_FLOAT;
}

static void write_contents(const struct sfx_checkpoint *checkpoint, struct sfx_nc *file)
{
    const struct sfx_solver *solver = checkpoint->solver;
    const struct sfx_history *history = &checkpoint->history;
    struct table tables[OPTIONAL_TABLES];
    list_tables(checkpoint, tables);
    char *metadata = format_metadata(checkpoint);
    SFX_NC(file, ncmpi_put_att_int(file->id, NC_GLOBAL, "format_version", NC_INT, 1,
                                   &(int){FORMAT_VERSION}));
    sfx_nc_text(file, NC_GLOBAL, "metadata", metadata);
    sfx_nc_text(file, NC_GLOBAL, "checksum", hex(sfx_hash_text(metadata)).text);
    free(metadata);
    define_variable(file, "history", NC_DOUBLE, 2, (int[]){history->count, history->width});
    for (const struct table *table = tables; table < tables + OPTIONAL_TABLES; table++) {
        if (table->history->count > 0)
            define_variable(file, table->name, NC_DOUBLE, 2,
                            (int[]){table->history->count, table->history->width});
    }
    for (int i = 0; i < solver->array_count; i++) {
        const struct sfx_array_shape *shape = &solver->arrays[i].array->shape;
        define_variable(file, solver->arrays[i].name, type_of(&solver->arrays[i]), 3,
                        (int[]){shape->planes, shape->rows, shape->columns});
    }
    SFX_NC(file, ncmpi_enddef(file->id));
    sfx_nc_put(file, "history", 0, history->count, history->values);
    for (const struct table *table = tables; table < tables + OPTIONAL_TABLES; table++) {
        if (table->history->count > 0)
            sfx_nc_put(file, table->name, 0, table->history->count, table->history->values);
    }
    for (int i = 0; i < solver->array_count; i++) {
        struct sfx_array *array = solver->arrays[i].array;
        struct sfx_nc_slab slab = slab_of(&solver->arrays[i], sfx_array_acquire(array, STARPU_R));
        sfx_nc_write_slab(file, &slab);
        sfx_array_release(array, slab.cells);
    }
}

static int damaged(const struct sfx_nc *file, const char *part)
{
    return sfx_fail(SFX_BAD_INPUT, "%s is damaged: %s does not match its checksum", file->path,
                    part);
}

static char *read_text(struct sfx_nc *file, const char *name)
{
    MPI_Offset length = 0;
    SFX_NC(file, ncmpi_inq_attlen(file->id, NC_GLOBAL, name, &length));
    char *text = sfx_alloc(length + 1, 1);
    SFX_NC(file, ncmpi_get_att_text(file->id, NC_GLOBAL, name, text));
    return text;
}

static int read_metadata(struct sfx_nc *file, json_t **metadata)
{
    int version = 0;
    MPI_Offset length = 0;
    if (ncmpi_inq_attlen(file->id, NC_GLOBAL, "format_version", &length) || length != 1 ||
        ncmpi_get_att_int(file->id, NC_GLOBAL, "format_version", &version))
        return sfx_fail(SFX_BAD_INPUT, "%s is damaged, or is no Starflux checkpoint", file->path);
    if (version != FORMAT_VERSION)
        return sfx_fail(SFX_BAD_INPUT, "%s has format version %d, and this release reads up to %d",
                        file->path, version, FORMAT_VERSION);
    char *text = read_text(file, "metadata");
    char *checksum = read_text(file, "checksum");
    if (strcmp(checksum, hex(sfx_hash_text(text)).text) == 0)
        *metadata = json_loads(text, 0, NULL);
    free(text);
    free(checksum);
    return *metadata ? SFX_OK : damaged(file, "its description");
}

static bool has_text(const json_t *object, const char *key, const char *text)
{
    const char *stored = json_string_value(json_object_get(object, key));
    return stored && strcmp(stored, text) == 0;
}

/* A history without records has no variable. */
static int read_history(struct sfx_nc *file, const json_t *metadata, const char *name,
                        const char *count_key, struct sfx_history *history)
{
    history->count = (int)json_integer_value(json_object_get(metadata, count_key));
    if (history->count == 0)
        return SFX_OK;
    history->values = sfx_alloc(history->count, history->width * sizeof(double));
    int variable = 0;
    SFX_NC(file, ncmpi_inq_varid(file->id, name, &variable));
    SFX_NC(file, ncmpi_get_vara_double_all(file->id, variable, (MPI_Offset[]){0, 0},
                                           (MPI_Offset[]){history->count, history->width},
                                           history->values));
    bool intact =
        has_text(json_object_get(metadata, "checksums"), name, hex(history_hash(history)).text);
    return sfx_agree(intact ? SFX_OK : damaged(file, "the time series"));
}

/* Those of other probes are left unread. The site gets their sums if `load`. */
static int read_probes(struct sfx_nc *file, const json_t *metadata,
                       struct sfx_checkpoint *checkpoint, bool load)
{
    struct sfx_site *site = checkpoint->solver->site;
    if (!site || site->probe_count == 0 ||
        !has_text(metadata, "probes", probe_hash(checkpoint->solver).text))
        return SFX_OK;
    SFX_TRY(read_history(file, metadata, "probes", "probe_records", &checkpoint->probes));
    struct sfx_history sums = {site->probe_sums.width};
    int status = read_history(file, metadata, "probe_sums", "probe_sum_records", &sums);
    if (status == SFX_OK && load && sums.count > 0)
        memcpy(site->probe_sums.values, sums.values, sums.width * sizeof(double));
    free(sums.values);
    return status;
}

static int read_strokes(struct sfx_nc *file, const json_t *metadata, struct sfx_solver *solver,
                        bool load)
{
    struct sfx_history strokes = {SFX_STROKE_WIDTH};
    int status = read_history(file, metadata, "strokes", "stroke_records", &strokes);
    if (load)
        solver->strokes = strokes;
    else
        free(strokes.values);
    return status;
}

/* Checks every array that the file holds, and keeps it if `load`. */
static int read_arrays(struct sfx_nc *file, const json_t *metadata, struct sfx_solver *solver,
                       bool load)
{
    const json_t *checksums = json_object_get(metadata, "checksums");
    for (int i = 0; i < solver->array_count; i++) {
        const struct sfx_state_array *state = &solver->arrays[i];
        if (state->is_average && !json_object_get(checksums, state->name))
            continue;
        if (load)
            sfx_array_submit_zero(state->array); /* the ghosts */
        struct sfx_nc_slab slab =
            slab_of(state, load ? sfx_array_acquire(state->array, STARPU_RW) : NULL);
        uint64_t hash = sfx_nc_read_slab(file, &slab);
        if (load)
            sfx_array_release(state->array, slab.cells);
        MPI_Allreduce(MPI_IN_PLACE, &hash, 1, MPI_UINT64_T, MPI_SUM, file->communicator);
        if (!has_text(checksums, state->name, hex(hash).text))
            return damaged(file, "the state");
    }
    return SFX_OK;
}

static int match_case(struct sfx_checkpoint *checkpoint, const json_t *metadata)
{
    struct sfx_solver *solver = checkpoint->solver;
    SFX_TRY(
        sfx_case_match(checkpoint->settings, json_string_value(json_object_get(metadata, "case"))));
    if (!has_text(metadata, "geometry", geometry_hash(solver).text))
        return sfx_refuse(checkpoint->settings, "mesh",
                          "the geometry differs from that with which the checkpoint was written");
    for (int i = 0; i < solver->number_count; i++) {
        const json_t *number =
            json_object_get(json_object_get(metadata, "numbers"), solver->numbers[i].name);
        *solver->numbers[i].value = json_number_value(number);
    }
    checkpoint->last_is_extra = json_is_true(json_object_get(metadata, "last_is_extra"));
    return SFX_OK;
}

static int read_file(struct sfx_checkpoint *checkpoint, bool load)
{
    struct sfx_nc file;
    json_t *metadata = NULL;
    int status = sfx_nc_open(&file, MPI_COMM_WORLD, checkpoint->path, false);
    if (status != SFX_OK)
        sfx_error_set("the checkpoint is damaged or unreadable: %s", sfx_error_message());
    else
        status = sfx_agree(read_metadata(&file, &metadata));
    if (status == SFX_OK && load)
        status = match_case(checkpoint, metadata);
    if (status == SFX_OK)
        status = read_history(&file, metadata, "history", "records", &checkpoint->history);
    if (status == SFX_OK)
        status =
            read_history(&file, metadata, "profiles", "profile_records", &checkpoint->profiles);
    if (status == SFX_OK)
        status = read_probes(&file, metadata, checkpoint, load);
    if (status == SFX_OK)
        status = read_strokes(&file, metadata, checkpoint->solver, load);
    if (status == SFX_OK)
        status = read_arrays(&file, metadata, checkpoint->solver, load);
    json_decref(metadata);
    return sfx_nc_close(&file, status);
}

int sfx_checkpoint_read(struct sfx_checkpoint *checkpoint)
{
    return read_file(checkpoint, true) == SFX_OK ? SFX_OK : SFX_BAD_INPUT;
}

static int write_draft(const struct sfx_checkpoint *checkpoint, const char *draft)
{
    struct sfx_nc file;
    int status = sfx_nc_create(&file, MPI_COMM_WORLD, draft);
    if (status == SFX_OK)
        write_contents(checkpoint, &file);
    SFX_TRY(sfx_nc_close(&file, status));
    SFX_TRY(sfx_agree(sfx_sync_file(draft)));

    struct sfx_checkpoint copy = {
        draft, NULL, checkpoint->solver, {checkpoint->history.width}, {checkpoint->profiles.width}};
    copy.probes.width = checkpoint->probes.width;
    status = read_file(&copy, false);
    free(copy.probes.values);
    free(copy.history.values);
    free(copy.profiles.values);
    if (status != SFX_OK)
        return sfx_fail(SFX_FAILED, "the new checkpoint did not read back; is the disk full? (%s)",
                        sfx_error_message());
    return SFX_OK;
}

int sfx_checkpoint_write(const struct sfx_checkpoint *checkpoint)
{
    char *draft = sfx_draft_path(checkpoint->path);
    int status = write_draft(checkpoint, draft);
    free(draft);
    return sfx_agree(sfx_rank() == 0 ? sfx_draft_finish(checkpoint->path, status) : status);
}
