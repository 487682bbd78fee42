#include "graphs/runtime/models.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/error.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/scratch.h"

static char cache[PATH_MAX]; /* empty for a user without a home */
static struct sfx_scratch copy;
static int lock = -1;
/* StarPU also looks for models under this variable's folder, and writes to those that it finds. */
static const char second_home[] = "XDG_CACHE_HOME";
static char *users_second_home;

static void find_cache(void)
{
    static const char *const homes[] = {"STARPU_PERF_MODEL_DIR", "STARPU_HOME", second_home,
                                        "HOME"};
    static bool searched; /* the variables have named a copy since */
    for (int i = 0; i < SFX_COUNT(homes) && !searched && !*cache; i++) {
        if (getenv(homes[i]))
            snprintf(cache, sizeof cache, "%s%s", getenv(homes[i]), i ? "/.starpu/sampling" : "");
    }
    searched = true;
    if (*cache)
        sfx_make_folders(cache);
}

static bool make_copy_in(const char *parent)
{
    const double room = 4 << 20;
    struct statvfs disk;
    return statvfs(parent, &disk) == 0 && (double)disk.f_bavail * (double)disk.f_frsize >= room &&
           sfx_scratch_make(parent, &copy) == SFX_OK;
}

static int make_copy_folder(void)
{
    if (make_copy_in(sfx_scratch_parent()) || make_copy_in(cache))
        return SFX_OK;
    return sfx_fail(SFX_FAILED, "cannot write to %s; set TMPDIR to a writable folder with room",
                    sfx_scratch_parent());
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

/* A copy keeps its original's time, so only what StarPU has rewritten travels back. Many processes
 * may be at it, so each has a draft of its own. */
static void update_file(const char *from, const char *to)
{
    struct stat source;
    struct stat target;
    if (stat(from, &source) != 0 || source.st_size == 0 ||
        (stat(to, &target) == 0 && target.st_size > 0 && target.st_mtime >= source.st_mtime))
        return;
    char *draft = sfx_format("%s%s", to, strrchr(copy.path, '-'));
    const struct timespec times[] = {source.st_atim, source.st_mtim};
    if (sfx_copy_file(from, draft) != SFX_OK || utimensat(AT_FDCWD, draft, times, 0) != 0 ||
        rename(draft, to) != 0)
        unlink(draft);
    free(draft);
}

static void update_entry(const char *from, const char *to, const char *name,
                         void (*update)(const char *from, const char *to))
{
    char *source = sfx_format("%s/%s", from, name);
    char *target = sfx_format("%s/%s", to, name);
    update(source, target);
    free(source);
    free(target);
}

/* Those entries of a folder whose names hold `word`. */
static void update_entries(const char *from, const char *to, const char *word,
                           void (*update)(const char *from, const char *to))
{
    DIR *listing = opendir(from);
    if (!listing)
        return;
    mkdir(to, 0777);
    for (struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        if (entry->d_name[0] != '.' && strstr(entry->d_name, word))
            update_entry(from, to, entry->d_name, update);
    }
    closedir(listing);
}

static void update_own_files(const char *from, const char *to)
{
    const char *host = getenv("STARPU_HOSTNAME");
    update_entries(from, to, host ? host : "", update_file);
}

/* There is a folder for each version of the format. */
static void update_codelets(const char *from, const char *to)
{
    update_entries(from, to, "", update_own_files);
}

static void update_models(const char *from, const char *to)
{
    if (!*cache)
        return;
    update_entry(from, to, "bus", update_own_files);
    update_entry(from, to, "codelets", update_codelets);
}

static void wait_for_calibration(void)
{
    lock = open(cache, O_RDONLY | O_CLOEXEC);
    flock(lock, LOCK_SH);
    char *calibration = sfx_format("%s/bus/%s.config", cache, getenv("STARPU_HOSTNAME"));
    if (access(calibration, F_OK) != 0 && access(cache, W_OK) == 0)
        flock(lock, LOCK_EX);
    free(calibration);
}

int sfx_models_open(int gpus)
{
    find_cache();
    SFX_TRY(make_copy_folder());
    name_host(gpus);
    wait_for_calibration();
    update_models(cache, copy.path);
    users_second_home = getenv(second_home) ? sfx_format("%s", getenv(second_home)) : NULL;
    setenv(second_home, copy.path, 1);
    setenv("STARPU_PERF_MODEL_DIR", copy.path, 1);
    return SFX_OK;
}

void sfx_models_calibrated(void)
{
    if (users_second_home)
        setenv(second_home, users_second_home, 1);
    else
        unsetenv(second_home);
    free(users_second_home);
    update_models(copy.path, cache);
    close(lock);
}

void sfx_models_close(void)
{
    update_models(copy.path, cache);
    sfx_scratch_remove(&copy);
}
