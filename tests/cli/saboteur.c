/* A library to preload, which makes a chosen change to a file go wrong.
 *
 *   SABOTAGE_FILES  a shell pattern of the absolute paths that count
 *   SABOTAGE_LOG    a file that gets a line for each change to those: the call and the path
 *   SABOTAGE_AT     the number of the change that goes wrong, from 0
 *   SABOTAGE_KIND   "kill": half of it is done, and then the process gets SIGKILL;
 *                   "full": half of it is done, and no later write succeeds
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

enum verdict {
    ALL_OF_IT,
    HALF_OF_IT,
    NONE_OF_IT
};

static void note(const char *call, const char *path)
{
    const char *log = getenv("SABOTAGE_LOG");
    if (!log)
        return;
    int file = open(log, O_WRONLY | O_CREAT | O_APPEND, 0666);
    dprintf(file, "%s %s\n", call, path);
    close(file);
}

static enum verdict judge(const char *call, const char *path)
{
    static atomic_long changes;
    const char *pattern = getenv("SABOTAGE_FILES");
    const char *at = getenv("SABOTAGE_AT");
    if (!pattern || fnmatch(pattern, path, 0) != 0)
        return ALL_OF_IT;
    note(call, path);
    long number = changes++;
    if (!at || number < strtol(at, NULL, 10))
        return ALL_OF_IT;
    return number == strtol(at, NULL, 10) ? HALF_OF_IT : NONE_OF_IT;
}

static enum verdict judge_open_file(const char *call, int file)
{
    char link[32];
    char path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    return readlink(link, path, sizeof path - 1) > 0 ? judge(call, path) : ALL_OF_IT;
}

static void strike(enum verdict verdict)
{
    const char *kind = getenv("SABOTAGE_KIND");
    if (verdict != ALL_OF_IT && kind && strcmp(kind, "kill") == 0)
        raise(SIGKILL);
}

static size_t share(enum verdict verdict, size_t count)
{
    return verdict == ALL_OF_IT ? count : verdict == HALF_OF_IT ? count / 2 : 0;
}

/* A disk that fills up first writes short, and then fails. */
static ssize_t outcome(enum verdict verdict, ssize_t written)
{
    strike(verdict);
    if (verdict == ALL_OF_IT || written > 0)
        return written;
    errno = ENOSPC;
    return -1;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
ssize_t write(int file, const void *bytes, size_t count)
{
    enum verdict verdict = judge_open_file("write", file);
    return outcome(verdict, REAL(write)(file, bytes, share(verdict, count)));
}

ssize_t pwrite(int file, const void *bytes, size_t count, off_t offset)
{
    enum verdict verdict = judge_open_file("write", file);
    return outcome(verdict, REAL(pwrite)(file, bytes, share(verdict, count), offset));
}

ssize_t pwrite64(int file, const void *bytes, size_t count, off64_t offset)
{
    return pwrite(file, bytes, count, offset);
}

ssize_t sendfile(int to, int from, off_t *offset, size_t count)
{
    const size_t page = 4096;
    enum verdict verdict = judge_open_file("write", to);
    size_t allowed = verdict == ALL_OF_IT ? count : share(verdict, page);
    return outcome(verdict, REAL(sendfile)(to, from, offset, allowed));
}

/* A stream's own writes cannot be reached from here, so they are undone. */
int fclose(FILE *stream)
{
    int file = fileno(stream);
    bool writes = file >= 0 && (fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY;
    enum verdict verdict = writes ? judge_open_file("write", file) : ALL_OF_IT;
    if (verdict == ALL_OF_IT)
        return REAL(fclose)(stream);
    if (fflush(stream) != 0 || ftruncate(file, (off_t)share(verdict, ftell(stream))) != 0)
        abort();
    REAL(fclose)(stream);
    return (int)outcome(verdict, 0);
}

/* These need no room, so only a kill stops them. */
int rename(const char *from, const char *to)
{
    strike(judge("rename", from));
    return REAL(rename)(from, to);
}

int unlinkat(int folder, const char *name, int flags)
{
    if (faccessat(folder, name, F_OK, 0) == 0)
        strike(folder == AT_FDCWD ? judge("remove", name) : judge_open_file("remove", folder));
    return REAL(unlinkat)(folder, name, flags);
}

int unlink(const char *path)
{
    return unlinkat(AT_FDCWD, path, 0);
}

int remove(const char *path)
{
    if (access(path, F_OK) == 0)
        strike(judge("remove", path));
    return REAL(remove)(path);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
