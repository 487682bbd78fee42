#include "base/parallel.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"

struct job {
    int (*work)(void *context, int part, int parts);
    void *context;
    int part, parts;
    pthread_t thread;
    int status;
    char *message;
};

static void *run_job(void *argument)
{
    struct job *job = argument;
    job->status = job->work(job->context, job->part, job->parts);
    if (job->status != SFX_OK)
        job->message = sfx_format("%s", sfx_error_message());
    return NULL;
}

int sfx_parallel(int parts, int (*work)(void *context, int part, int parts), void *context)
{
    struct job *jobs = sfx_alloc(parts, sizeof *jobs);
    for (int part = 0; part < parts; part++) {
        jobs[part] = (struct job){.work = work, .context = context, .part = part, .parts = parts};
        if (pthread_create(&jobs[part].thread, NULL, run_job, &jobs[part]) != 0)
            sfx_fatal("could not start a thread");
    }
    int status = SFX_OK;
    for (int part = 0; part < parts; part++) {
        pthread_join(jobs[part].thread, NULL);
        if (status == SFX_OK && jobs[part].status != SFX_OK)
            status = sfx_fail(jobs[part].status, "%s", jobs[part].message);
        free(jobs[part].message);
    }
    free(jobs);
    return status;
}
