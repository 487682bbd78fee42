/* fields.nc */
#include <endian.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "src/output/family.h"
#include "src/output/output.h"

static bool has_variable(const struct sfx_nc *file, const char *name)
{
    int variable;
    return ncmpi_inq_varid(file->id, name, &variable) == NC_NOERR;
}

/* A restart may bring new fields, such as averages; their earlier records are filled with NaN. */
static void define_missing_fields(const struct sfx_solver *solver, struct sfx_nc *file)
{
    const struct sfx_family *family = sfx_family_of(&solver->tiling);
    const char *names[SFX_NC_MOST_DIMENSIONS] = {"time"};
    int dimensions[SFX_NC_MOST_DIMENSIONS] = {0};
    int rank = 1 + family->name_dimensions(solver, names + 1);
    for (int i = 0; i < rank; i++)
        SFX_NC(file, ncmpi_inq_dimid(file->id, names[i], &dimensions[i]));
    for (int i = 0; i < solver->field_count; i++) {
        const struct sfx_quantity *field = &solver->fields[i];
        if (has_variable(file, field->name))
            continue;
        int variable = sfx_nc_variable(file, field, NC_DOUBLE, rank - field->constant,
                                       dimensions + field->constant);
        SFX_NC(file, ncmpi_def_var_fill(file->id, variable, 0, &(double){NAN}));
        if (family->coordinates)
            sfx_nc_text(file, variable, "coordinates", family->coordinates);
    }
}

static int create(const struct sfx_target *target, const char *draft, struct sfx_nc *file)
{
    const struct sfx_solver *solver = target->solver;
    const struct sfx_family *family = sfx_family_of(&solver->tiling);
    SFX_TRY(sfx_nc_create(file, target->communicator, draft));
    sfx_nc_time_axis(file, solver->description, solver->time, NC_UNLIMITED);
    family->define_coordinates(solver, file);
    define_missing_fields(solver, file);
    SFX_NC(file, ncmpi_enddef(file->id));
    family->write_coordinates(solver, file);
    return SFX_OK;
}

static int extend(const struct sfx_target *target, const char *path, const char *draft,
                  struct sfx_nc *file)
{
    MPI_Comm all = target->communicator;
    SFX_TRY(sfx_agree_on(all, sfx_rank() == 0 ? sfx_copy_file(path, draft) : SFX_OK));
    SFX_TRY(sfx_nc_open(file, all, draft, true));
    SFX_NC(file, ncmpi_redef(file->id));
    define_missing_fields(target->solver, file);
    SFX_NC(file, ncmpi_enddef(file->id));
    return SFX_OK;
}

/* In a draft: new fields move every record, and a kill or a full disk would leave them mixed. */
static int define(const struct sfx_target *target, const char *path, bool resume)
{
    char *draft = sfx_draft_path(path);
    struct sfx_nc file = {0};
    int status = resume ? extend(target, path, draft, &file) : create(target, draft, &file);
    status = sfx_nc_close(&file, status);
    if (status == SFX_OK && resume)
        status = sfx_agree_on(target->communicator, sfx_sync_file(draft));
    free(draft);
    return sfx_agree_on(target->communicator,
                        sfx_rank() == 0 ? sfx_draft_finish(path, status) : status);
}

/* A record that a killed run only began reads as step 0. */
void sfx_fields_list(struct sfx_nc *file, int64_t last_step, struct sfx_records *records)
{
    int dimension = 0;
    int variables[2] = {0};
    MPI_Offset length = 0;
    SFX_NC(file, ncmpi_inq_dimid(file->id, "time", &dimension));
    SFX_NC(file, ncmpi_inq_dimlen(file->id, dimension, &length));
    SFX_NC(file, ncmpi_inq_varid(file->id, "step", &variables[0]));
    SFX_NC(file, ncmpi_inq_varid(file->id, "time", &variables[1]));
    long long *steps = sfx_alloc(length, sizeof *steps);
    double *times = sfx_alloc(length, sizeof *times);
    SFX_NC(file, ncmpi_get_var_longlong_all(file->id, variables[0], steps));
    SFX_NC(file, ncmpi_get_var_double_all(file->id, variables[1], times));
    records->clocks = sfx_alloc(length, sizeof *records->clocks);
    for (int i = 0; i < length && steps[i] <= last_step && (i == 0 || steps[i] > steps[i - 1]); i++)
        records->clocks[records->count++] = (struct sfx_clock){steps[i], times[i]};
    free(steps);
    free(times);
}

/* PnetCDF cannot drop records. In a CDF-5 file their count follows the four magic bytes. Their
 * bytes go too, or a record that is only begun in their place would show their step. */
static int keep_records(const char *path, int count, MPI_Offset end)
{
    uint64_t big_endian = htobe64(count);
    int file = open(path, O_WRONLY | O_CLOEXEC);
    bool written = file >= 0 &&
                   pwrite(file, &big_endian, sizeof big_endian, 4) == sizeof big_endian &&
                   ftruncate(file, end) == 0;
    int status = written ? SFX_OK : sfx_fail_file("write", path);
    if (file >= 0)
        close(file);
    return status;
}

static bool exists(MPI_Comm communicator, const char *path)
{
    int found = sfx_exists(path);
    MPI_Bcast(&found, 1, MPI_INT, 0, communicator);
    return found;
}

/* What a restart finds in the file. */
struct earlier {
    struct sfx_records records;
    MPI_Offset end; /* of those records, in bytes */
    bool lacks_fields;
};

/* `time` is the first variable of a record. */
static MPI_Offset end_of_records(struct sfx_nc *file, int count)
{
    int variable = 0;
    MPI_Offset first = 0;
    MPI_Offset size = 0;
    SFX_NC(file, ncmpi_inq_varid(file->id, "time", &variable));
    SFX_NC(file, ncmpi_inq_varoffset(file->id, variable, &first));
    SFX_NC(file, ncmpi_inq_recsize(file->id, &size));
    return first + count * size;
}

static int survey(const struct sfx_target *target, const char *path, int64_t last_step,
                  struct earlier *earlier)
{
    const struct sfx_solver *solver = target->solver;
    struct sfx_nc file;
    int status = sfx_nc_open(&file, target->communicator, path, false);
    if (status == SFX_OK) {
        sfx_fields_list(&file, last_step, &earlier->records);
        earlier->end = end_of_records(&file, earlier->records.count);
        for (int i = 0; solver && i < solver->field_count; i++)
            earlier->lacks_fields |= !has_variable(&file, solver->fields[i].name);
    }
    if (sfx_nc_close(&file, status) == SFX_OK)
        return SFX_OK;
    return sfx_fail(SFX_BAD_INPUT, "%s; move it away to go on without its records",
                    sfx_error_message());
}

int sfx_output_check_earlier(const char *folder)
{
    const struct sfx_target target = {NULL, folder, MPI_COMM_WORLD};
    char *path = sfx_format("%s/fields.nc", folder);
    struct earlier earlier = {0};
    int status = exists(MPI_COMM_WORLD, path) ? survey(&target, path, 0, &earlier) : SFX_OK;
    free(earlier.records.clocks);
    free(path);
    return status;
}

static int rewind_to(const struct sfx_target *target, const char *path, int64_t last_step,
                     struct sfx_records *records)
{
    struct earlier earlier = {0};
    int status = survey(target, path, last_step, &earlier);
    *records = earlier.records;
    SFX_TRY(status);
    status = sfx_rank() == 0 ? keep_records(path, records->count, earlier.end) : SFX_OK;
    SFX_TRY(sfx_agree_on(target->communicator, status));
    return earlier.lacks_fields ? define(target, path, true) : SFX_OK;
}

int sfx_fields_open(const struct sfx_target *target, int64_t last_step, struct sfx_nc *file,
                    struct sfx_records *records)
{
    char *path = sfx_format("%s/fields.nc", target->folder);
    bool resume = last_step >= 0 && exists(target->communicator, path);
    int status = resume ? rewind_to(target, path, last_step, records) : define(target, path, false);
    if (status == SFX_OK)
        status = sfx_nc_open(file, target->communicator, path, true);
    free(path);
    return status;
}

/* A restart may also drop fields; their later records are filled with NaN, rather than read as 0.
 */
static void fill_dropped_fields(const struct sfx_solver *solver, struct sfx_nc *file, int record)
{
    int variables = 0;
    SFX_NC(file, ncmpi_inq_nvars(file->id, &variables));
    for (int variable = 0; variable < variables; variable++) {
        char name[NC_MAX_NAME + 1] = "";
        SFX_NC(file, ncmpi_inq_varname(file->id, variable, name));
        bool dropped = ncmpi_inq_att(file->id, variable, "_FillValue", NULL, NULL) == NC_NOERR;
        for (int i = 0; i < solver->field_count; i++)
            dropped &= strcmp(name, solver->fields[i].name) != 0;
        if (dropped)
            SFX_NC(file, ncmpi_fill_var_rec(file->id, variable, record));
    }
}

int sfx_fields_append(const struct sfx_target *target, struct sfx_nc *file, int record,
                      const struct sfx_frame *frame)
{
    struct sfx_solver *solver = target->solver;
    int levels = solver->snapshot.shape.planes / solver->field_count;
    fill_dropped_fields(solver, file, record);
    for (int i = 0; i < solver->field_count; i++) {
        struct sfx_nc_slab slab = {solver->fields[i].name, record,     &solver->snapshot,
                                   frame->cells,           i * levels, levels};
        if (record == 0 || !solver->fields[i].constant || solver->strokes.count > 0)
            sfx_nc_write_slab(file, &slab);
    }
    sfx_nc_put(file, "time", record, 1, &frame->clock.time);
    sfx_nc_put(file, "step", record, 1, &(double){(double)frame->clock.step});
    return sfx_nc_check(file);
}
