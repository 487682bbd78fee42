#include "src/output/output.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "graphs/runtime/ranks.h"
#include "src/output/family.h"
#include "src/output/writers.h"

struct sfx_output {
    struct sfx_target target;
    struct sfx_target paraview; /* the same, with a communicator for another thread */
    struct sfx_output_options options;
    struct sfx_nc fields;
    struct sfx_records records;
    int profiles_written;

    /* The job in hand. */
    bool busy;
    atomic_bool holds_snapshot;
    pthread_t thread;
    struct job {
        struct sfx_clock clock;
        bool record, pictures;
        struct sfx_history series, profiles; /* copies; no values in the job of a frame */
    } job;
    int status;
    char *message;
};

struct record {
    struct sfx_output *output;
    const struct sfx_frame *frame;
    struct sfx_piece piece;
};

static int write_format(void *context, int format, int formats)
{
    (void)formats;
    struct record *record = context;
    struct sfx_output *output = record->output;
    if (format == 0)
        return sfx_fields_append(&output->target, &output->fields, output->records.count - 1,
                                 record->frame);
    sfx_family_of(&output->target.solver->tiling)
        ->fill_piece(&record->piece, &output->paraview, record->frame);
    return SFX_OK;
}

/* Each format has a thread, so that one packs while the other writes. MPI-IO holds one lock through
 * every call, so only one of them may make collective calls to it, or two ranks would deadlock. */
static int write_record(struct sfx_output *output, const struct sfx_frame *frame)
{
    struct record record = {output, frame};
    if (!output->options.paraview)
        return write_format(&record, 0, 1);
    SFX_TRY(sfx_paraview_open(&output->paraview, output->records.count - 1, &record.piece));
    int status = sfx_parallel(2, write_format, &record);
    return sfx_paraview_close(&output->paraview, &output->records, &record.piece, status);
}

static int write_frame(struct sfx_output *output, const struct sfx_frame *frame)
{
    if (output->job.record)
        SFX_TRY(write_record(output, frame));
    return output->job.pictures ? sfx_pictures_write(&output->target, frame) : SFX_OK;
}

static void *run_job(void *argument)
{
    struct sfx_output *output = argument;
    if (output->job.series.values) {
        output->status =
            sfx_tables_write(&output->target, &output->job.series, &output->job.profiles);
        free(output->job.series.values);
        free(output->job.profiles.values);
    } else {
        struct sfx_array *snapshot = &output->target.solver->snapshot;
        struct sfx_frame frame = {output->job.clock, sfx_array_acquire(snapshot, STARPU_R)};
        output->status = write_frame(output, &frame);
        sfx_array_release(snapshot, frame.cells);
        output->holds_snapshot = false;
    }
    if (output->status != SFX_OK)
        output->message = sfx_format("%s", sfx_error_message());
    return NULL;
}

static void start_job(struct sfx_output *output, struct job job)
{
    output->job = job;
    output->busy = true;
    if (pthread_create(&output->thread, NULL, run_job, output) != 0)
        sfx_fatal("could not start a thread");
}

bool sfx_output_holds_snapshot(const struct sfx_output *output)
{
    return output->holds_snapshot;
}

int sfx_output_wait(struct sfx_output *output)
{
    if (output->busy)
        pthread_join(output->thread, NULL);
    output->busy = false;
    return output->status == SFX_OK ? SFX_OK : sfx_fail(output->status, "%s", output->message);
}

static int post_frame(struct sfx_output *output, struct sfx_clock now, bool pictures)
{
    struct sfx_records *records = &output->records;
    bool record = output->options.fields &&
                  (records->count == 0 || records->clocks[records->count - 1].step < now.step);
    if (!record && !pictures)
        return SFX_OK;
    SFX_TRY(sfx_output_wait(output)); /* the job before may still be reading the snapshot */
    if (record) {
        records->clocks = sfx_resize(records->clocks, records->count + 1, sizeof now);
        records->clocks[records->count++] = now;
    }
    struct sfx_solver *solver = output->target.solver;
    solver->type->submit_snapshot(solver, now);
    output->holds_snapshot = true;
    start_job(output, (struct job){.clock = now, .record = record, .pictures = pictures});
    return SFX_OK;
}

int sfx_output_record(struct sfx_output *output, struct sfx_clock now)
{
    return post_frame(output, now, false);
}

int sfx_output_final(struct sfx_output *output, struct sfx_clock now)
{
    return post_frame(output, now, output->options.pictures);
}

int sfx_output_tables(struct sfx_output *output, const struct sfx_history *series,
                      const struct sfx_history *profiles)
{
    SFX_TRY(sfx_output_wait(output));
    struct job job = {.series = sfx_history_copy(series)};
    if (profiles->count > output->profiles_written)
        job.profiles = sfx_history_copy(profiles);
    output->profiles_written = profiles->count;
    start_job(output, job);
    return SFX_OK;
}

int sfx_output_sync(struct sfx_output *output)
{
    SFX_TRY(sfx_output_wait(output));
    return output->options.fields ? sfx_agree(sfx_sync_file(output->fields.path)) : SFX_OK;
}

int sfx_output_open(struct sfx_solver *solver, const char *folder,
                    struct sfx_output_options options, int64_t resumed_step,
                    struct sfx_output **opened)
{
    struct sfx_output *output = sfx_alloc(1, sizeof *output);
    *opened = output;
    *output = (struct sfx_output){.target = {solver, folder, MPI_COMM_NULL}, .options = options};
    output->paraview = output->target;
    MPI_Comm_dup(MPI_COMM_WORLD, &output->target.communicator);
    MPI_Comm_dup(MPI_COMM_WORLD, &output->paraview.communicator);
    if (!options.fields)
        return SFX_OK;
    SFX_TRY(sfx_fields_open(&output->target, resumed_step, &output->fields, &output->records));
    return sfx_paraview_trim(&output->target, &output->records);
}

int sfx_output_close(struct sfx_output *output, int status)
{
    if (status == SFX_OK)
        status = sfx_output_wait(output);
    else if (output->busy)
        pthread_join(output->thread, NULL);
    status = sfx_nc_close(&output->fields, status);
    MPI_Comm_free(&output->target.communicator);
    MPI_Comm_free(&output->paraview.communicator);
    free(output->records.clocks);
    free(output->message);
    free(output);
    return status;
}
