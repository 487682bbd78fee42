#include "base/error.h"

#ifdef SFX_GDAL_LIBRARY
#include "meshes/gdal.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

struct sfx_gdal sfx_gdal;

struct job {
    int (*work)(void *context);
    void *context;
    int status;
    char message[SFX_MESSAGE_SIZE];
};

/* Dozens of formats can name a URL or a database, and GDAL has no one switch against that. So the
 * kernel denies sockets to this thread and to those that it starts; MPI's threads keep theirs. */
static int forbid_sockets(void)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {SFX_COUNT(rules), rules};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0)
        return SFX_OK;
    return sfx_fail(SFX_BAD_INPUT,
                    "this system cannot keep GDAL off the network (seccomp: %s); prepare the "
                    "surface elsewhere with `starflux check CASE -o surface.nc`, and name that",
                    strerror(errno));
}

static int load(void)
{
#define SLOT(name) {#name, &sfx_gdal.name},
    static const struct {
        const char *name;
        void *slot;
    } functions[] = {SFX_GDAL_FUNCTIONS(SLOT)};
    static bool loaded;
    if (loaded)
        return SFX_OK;
    /* An install that was moved looks for the same version wherever the system keeps it. */
    void *library = dlopen(SFX_GDAL_LIBRARY, RTLD_LAZY);
    if (!library)
        library = dlopen(strrchr(SFX_GDAL_LIBRARY, '/') + 1, RTLD_LAZY);
    for (int i = 0; i < SFX_COUNT(functions); i++) {
        void *function = library ? dlsym(library, functions[i].name) : NULL;
        if (!function)
            return sfx_fail(SFX_BAD_INPUT,
                            "cannot load GDAL: %s; install it, or name a surface that `starflux "
                            "check CASE -o surface.nc` prepared elsewhere",
                            dlerror());
        memcpy(functions[i].slot, &function, sizeof function);
    }
    sfx_gdal.CPLSetErrorHandler(sfx_gdal.CPLQuietErrorHandler);
    sfx_gdal.CPLSetConfigOption("GDAL_VRT_ENABLE_PYTHON", "NO");
    sfx_gdal.GDALAllRegister();
    loaded = true;
    return SFX_OK;
}

static void *run_job(void *argument)
{
    struct job *job = argument;
    job->status = forbid_sockets();
    if (job->status == SFX_OK)
        job->status = load();
    if (job->status == SFX_OK)
        job->status = job->work(job->context);
    snprintf(job->message, sizeof job->message, "%s", sfx_error_message());
    return NULL;
}

int sfx_gdal_run(int (*work)(void *context), void *context)
{
    struct job job = {work, context};
    pthread_t thread;
    int error = pthread_create(&thread, NULL, run_job, &job);
    if (error)
        return sfx_fail(SFX_FAILED, "cannot start a thread: %s", strerror(error));
    pthread_join(thread, NULL);
    return job.status == SFX_OK ? SFX_OK : sfx_fail(job.status, "%s", job.message);
}
#endif
