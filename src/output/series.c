/* series.nc, which is small: rank 0 writes it anew each time. */
#include <stdlib.h>

#include "base/files.h"
#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "src/output/writers.h"

/* Column after column: step, time, then the solver's. */
static double *tabulate(const struct sfx_solver *solver, const struct sfx_history *history)
{
    size_t count = history->count;
    int width = SFX_RECORD_TOTALS + solver->series_count;
    double *table = sfx_alloc(width * count, sizeof *table);
    double *row = sfx_alloc(width, sizeof *row);
    for (int i = 0; i < history->count; i++) {
        row[SFX_RECORD_STEP] = sfx_record(history, i)[SFX_RECORD_STEP];
        row[SFX_RECORD_TIME] = sfx_record(history, i)[SFX_RECORD_TIME];
        solver->type->series_row(solver, history, i, row + SFX_RECORD_TOTALS);
        for (int column = 0; column < width; column++)
            table[column * count + i] = row[column];
    }
    free(row);
    return table;
}

static int write_file(const struct sfx_solver *solver, const struct sfx_history *history,
                      const char *path, struct sfx_nc *file)
{
    SFX_TRY(sfx_nc_create(file, MPI_COMM_SELF, path));
    int time = sfx_nc_time_axis(file, solver->description, solver->time, history->count);
    for (int i = 0; i < solver->series_count; i++)
        sfx_nc_variable(file, &solver->series[i], NC_DOUBLE, 1, &time);
    SFX_NC(file, ncmpi_enddef(file->id));
    MPI_Offset count = history->count;
    double *table = tabulate(solver, history);
    sfx_nc_put(file, "step", 0, count, table + SFX_RECORD_STEP * count);
    sfx_nc_put(file, "time", 0, count, table + SFX_RECORD_TIME * count);
    for (int i = 0; i < solver->series_count; i++)
        sfx_nc_put(file, solver->series[i].name, 0, count, table + (SFX_RECORD_TOTALS + i) * count);
    free(table);
    return SFX_OK;
}

int sfx_series_write(const struct sfx_target *target, const struct sfx_history *history)
{
    int status = SFX_OK;
    if (sfx_rank() == 0) {
        char *path = sfx_format("%s/series.nc", target->folder);
        char *draft = sfx_draft_path(path);
        struct sfx_nc file;
        status = write_file(target->solver, history, draft, &file);
        status = sfx_draft_finish(path, sfx_nc_close(&file, status));
        free(draft);
        free(path);
    }
    return sfx_agree_on(target->communicator, status);
}
