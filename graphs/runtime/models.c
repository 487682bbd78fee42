#include "graphs/runtime/models.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/error.h"
#include "base/files.h"
#include "base/memory.h"

static char *folder;
static bool temporary;
static int lock = -1;

static char *usual_folder(void)
{
    static const char *const homes[] = {"STARPU_HOME", "XDG_CACHE_HOME", "HOME"};
    if (getenv("STARPU_PERF_MODEL_DIR"))
        return sfx_format("%s", getenv("STARPU_PERF_MODEL_DIR"));
    for (int i = 0; i < SFX_COUNT(homes); i++) {
        if (getenv(homes[i]))
            return sfx_format("%s/.starpu/sampling", getenv(homes[i]));
    }
    return NULL;
}

/* StarPU aborts where it cannot write. */
static int choose_folder(void)
{
    folder = usual_folder();
    temporary = !folder || sfx_make_folders(folder) != SFX_OK || access(folder, W_OK) != 0;
    if (!temporary)
        return SFX_OK;
    free(folder);
    folder = sfx_format("%s/starflux-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    if (!mkdtemp(folder))
        return sfx_fail(SFX_FAILED, "cannot create %s: %s; set STARPU_HOME to a writable folder",
                        folder, strerror(errno));
    return SFX_OK;
}

/* StarPU calibrates again whenever the GPU count changes, so each count gets a name of its own. */
static void name_host(int gpus)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, HOST_NAME_MAX);
    host[strcspn(host, ".")] = '\0';
    char *name = sfx_format("%s-%dgpu", host, gpus);
    setenv("STARPU_HOSTNAME", name, 0);
    free(name);
}

int sfx_models_open(int gpus)
{
    SFX_TRY(choose_folder());
    setenv("STARPU_PERF_MODEL_DIR", folder, 1);
    name_host(gpus);
    lock = open(folder, O_RDONLY | O_CLOEXEC);
    flock(lock, LOCK_SH);
    char *calibration = sfx_format("%s/bus/%s.config", folder, getenv("STARPU_HOSTNAME"));
    if (access(calibration, F_OK) != 0)
        flock(lock, LOCK_EX);
    free(calibration);
    return SFX_OK;
}

void sfx_models_calibrated(void)
{
    close(lock);
}

void sfx_models_close(void)
{
    if (temporary)
        sfx_remove_tree(folder);
    free(folder);
}
