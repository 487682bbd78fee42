/* series.nc and profiles.nc, which are small: rank 0 writes them anew each time. */
#include <stdlib.h>

#include "base/files.h"
#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "src/output/grid/axes.h"
#include "src/output/writers.h"

typedef void table_writer(const struct sfx_solver *solver, const struct sfx_history *history,
                          int time_dimension, struct sfx_nc *file);

/* Writes a variable from every `stride`-th of `values`, `length` of them to a record. */
static void put_column(struct sfx_nc *file, const char *name, const double *values, size_t stride,
                       int records, int length)
{
    size_t count = (size_t)records * length;
    double *column = sfx_alloc(count, sizeof *column);
    for (size_t i = 0; i < count; i++)
        column[i] = values[i * stride];
    sfx_nc_put(file, name, 0, records, column);
    free(column);
}

static void write_series(const struct sfx_solver *solver, const struct sfx_history *history,
                         int time_dimension, struct sfx_nc *file)
{
    size_t width = solver->series_count;
    for (size_t i = 0; i < width; i++)
        sfx_nc_variable(file, &solver->series[i], NC_DOUBLE, 1, &time_dimension);
    SFX_NC(file, ncmpi_enddef(file->id));
    double *rows = sfx_alloc(history->count * width, sizeof *rows);
    for (int record = 0; record < history->count; record++)
        solver->type->series_row(solver, history, record, rows + record * width);
    for (size_t i = 0; i < width; i++)
        put_column(file, solver->series[i].name, rows + i, width, history->count, 1);
    free(rows);
}

static int define_faces(const struct sfx_solver *solver, struct sfx_nc *file)
{
    const struct sfx_quantity faces = {"z_face", solver->length.symbol,
                                       "z of the faces between the levels, and of both ends"};
    int dimension = sfx_nc_dimension(file, faces.name, solver->grid.cells[2] + 1);
    int variable = sfx_nc_variable(file, &faces, NC_DOUBLE, 1, &dimension);
    sfx_nc_text(file, variable, "axis", "Z");
    sfx_nc_text(file, variable, "positive", "up");
    return dimension;
}

/* Those on the faces, or the others. */
static void put_profiles(const struct sfx_solver *solver, const struct sfx_history *history,
                         bool on_faces, struct sfx_nc *file)
{
    int length = solver->grid.cells[2] + on_faces;
    size_t width = solver->profile_count;
    double *rows = sfx_alloc((size_t)history->count * length, width * sizeof *rows);
    double *row = rows;
    for (int record = 0; record < history->count; record++) {
        const double *totals = sfx_record(history, record) + SFX_RECORD_TOTALS;
        for (int level = 0; level < length; level++, row += width)
            solver->type->profile_row(solver, totals, level, row);
    }
    for (size_t i = 0; i < width; i++) {
        if (solver->profiles[i].on_faces == on_faces)
            put_column(file, solver->profiles[i].name, rows + i, width, history->count, length);
    }
    free(rows);
}

static void write_profiles(const struct sfx_solver *solver, const struct sfx_history *history,
                           int time_dimension, struct sfx_nc *file)
{
    const struct sfx_grid *grid = &solver->grid;
    int centres = sfx_axis_define(solver, 2, file);
    int faces = define_faces(solver, file);
    for (int i = 0; i < solver->profile_count; i++) {
        const struct sfx_quantity *profile = &solver->profiles[i];
        const int dimensions[] = {time_dimension, profile->on_faces ? faces : centres};
        sfx_nc_variable(file, profile, NC_DOUBLE, SFX_COUNT(dimensions), dimensions);
    }
    SFX_NC(file, ncmpi_enddef(file->id));
    sfx_axis_write(grid, 2, file);
    sfx_nc_put(file, "z_face", 0, grid->cells[2] + 1, grid->edges[2]);
    put_profiles(solver, history, false, file);
    put_profiles(solver, history, true, file);
}

static int write_file(const struct sfx_solver *solver, const struct sfx_history *history,
                      table_writer *writer, const char *path, struct sfx_nc *file)
{
    SFX_TRY(sfx_nc_create(file, MPI_COMM_SELF, path));
    int time = sfx_nc_time_axis(file, solver->description, solver->time, history->count);
    writer(solver, history, time, file);
    put_column(file, "step", history->values + SFX_RECORD_STEP, history->width, history->count, 1);
    put_column(file, "time", history->values + SFX_RECORD_TIME, history->width, history->count, 1);
    return SFX_OK;
}

static int replace_file(const struct sfx_target *target, const struct sfx_history *history,
                        table_writer *writer, const char *name)
{
    int status = SFX_OK;
    if (sfx_rank() == 0 && history->count > 0) {
        char *path = sfx_format("%s/%s", target->folder, name);
        char *draft = sfx_draft_path(path);
        struct sfx_nc file;
        status = write_file(target->solver, history, writer, draft, &file);
        status = sfx_draft_finish(path, sfx_nc_close(&file, status));
        free(draft);
        free(path);
    }
    return sfx_agree_on(target->communicator, status);
}

int sfx_tables_write(const struct sfx_target *target, const struct sfx_history *series,
                     const struct sfx_history *profiles)
{
    SFX_TRY(replace_file(target, series, write_series, "series.nc"));
    return replace_file(target, profiles, write_profiles, "profiles.nc");
}
