#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

void sfx_error_set_file(const char *action, const char *path)
{
    sfx_error_set("cannot %s %s: %s", action, path, strerror(errno));
}

bool sfx_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

int sfx_make_folders(const char *path)
{
    int status = SFX_OK;
    char *prefix = sfx_format("%s/", path);
    for (char *slash = strchr(prefix + 1, '/'); slash && !status; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(prefix, 0777) != 0 && errno != EEXIST)
            status = sfx_fail_file("create the folder", prefix);
        *slash = '/';
    }
    free(prefix);
    return status;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

void sfx_remove_tree(const char *path)
{
    const int open_folders = 8;
    nftw(path, remove_entry, open_folders, FTW_DEPTH | FTW_PHYS);
}

int sfx_copy_file(const char *from, const char *to)
{
    int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return sfx_fail_file("read", from);
    int target = open(to, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    ssize_t copied = target < 0 ? -1 : 1;
    while (copied > 0)
        copied = sendfile(target, source, NULL, 1 << 30);
    if (target >= 0 && close(target) != 0)
        copied = -1;
    int status = copied < 0 ? sfx_fail_file("write", to) : SFX_OK;
    close(source);
    return status;
}

int sfx_sync_file(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return sfx_fail_file("open", path);
    int status = fsync(file) == 0 || errno == EINVAL ? SFX_OK : sfx_fail_file("write", path);
    close(file);
    return status;
}

char *sfx_draft_path(const char *path)
{
    return sfx_format("%s.new", path);
}

int sfx_draft_finish(const char *path, int status)
{
    char *draft = sfx_draft_path(path);
    if (status == SFX_OK && rename(draft, path) != 0)
        status = sfx_fail_file("write", path);
    if (status != SFX_OK)
        unlink(draft);
    free(draft);
    return status;
}

int sfx_write_text(const char *path, const char *text)
{
    char *draft = sfx_draft_path(path);
    FILE *file = fopen(draft, "we");
    bool written = file && fputs(text, file) >= 0;
    if (file && fclose(file) != 0)
        written = false;
    int status = written ? SFX_OK : sfx_fail_file("write", path);
    free(draft);
    return sfx_draft_finish(path, status);
}
