#include "base/scratch.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"

static const char random_part[] = "XXXXXX";

const char *sfx_scratch_parent(void)
{
    const char *parent = getenv("TMPDIR");
    return parent && *parent ? parent : "/tmp";
}

/* On a shared disk the locks of other hosts may not show, so each host has names of its own. */
static char *name_stem(void)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, HOST_NAME_MAX);
    return sfx_format("starflux-scratch-%s-", host);
}

static int open_folder(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static void remove_if_abandoned(const char *parent, const char *name)
{
    char *path = sfx_format("%s/%s", parent, name);
    int folder = open_folder(path);
    if (folder >= 0) {
        struct stat status;
        if (fstat(folder, &status) == 0 && status.st_uid == geteuid() &&
            flock(folder, LOCK_EX | LOCK_NB) == 0)
            sfx_remove_tree(path);
        close(folder);
    }
    free(path);
}

static void remove_abandoned(const char *parent, const char *stem)
{
    DIR *listing = opendir(parent);
    if (!listing)
        return;
    for (struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        if (strncmp(entry->d_name, stem, strlen(stem)) == 0 &&
            strlen(entry->d_name) == strlen(stem) + strlen(random_part))
            remove_if_abandoned(parent, entry->d_name);
    }
    closedir(listing);
}

/* Leaves no path if another process took the folder for abandoned before it was locked. */
static int try_to_make(const char *parent, const char *stem, struct sfx_scratch *scratch)
{
    scratch->path = sfx_format("%s/%s%s", parent, stem, random_part);
    scratch->lock = -1;
    int status = mkdtemp(scratch->path) ? SFX_OK : sfx_fail_file("create a folder in", parent);
    if (status == SFX_OK) {
        scratch->lock = open_folder(scratch->path);
        flock(scratch->lock, LOCK_SH);
        if (sfx_exists(scratch->path))
            return SFX_OK;
        close(scratch->lock);
    }
    free(scratch->path);
    scratch->path = NULL;
    return status;
}

int sfx_scratch_make(const char *parent, struct sfx_scratch *scratch)
{
    char *stem = name_stem();
    remove_abandoned(parent, stem);
    int status;
    do
        status = try_to_make(parent, stem, scratch);
    while (status == SFX_OK && !scratch->path);
    free(stem);
    return status;
}

void sfx_scratch_remove(struct sfx_scratch *scratch)
{
    if (!scratch->path)
        return;
    sfx_remove_tree(scratch->path);
    close(scratch->lock);
    free(scratch->path);
    scratch->path = NULL;
}
