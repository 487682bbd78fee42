#include "src/study/process.h"

#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/memory.h"

enum wait_end {
    EXITED,
    TIMED_OUT,
    INTERRUPTED
};

static sigset_t held;

void sfx_process_hold_signals(void)
{
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP, SIGUSR1};
    sigemptyset(&held);
    for (int i = 0; i < SFX_COUNT(stops); i++) {
        struct sigaction action;
        sigaction(stops[i], NULL, &action);
        if (action.sa_handler != SIG_IGN) /* as under nohup */
            sigaddset(&held, stops[i]);
    }
    signal(SIGCHLD, SIG_DFL);
    sigaddset(&held, SIGCHLD);
    sigprocmask(SIG_BLOCK, &held, NULL);
}

const char *sfx_program(void)
{
    static char path[PATH_MAX];
    if (!*path && readlink("/proc/self/exe", path, sizeof path - 1) < 0)
        return "starflux";
    return path;
}

/* In a process group of its own, so that a launcher can be ended with all that it started. */
static int spawn(const json_t *words, int output, pid_t *child)
{
    size_t count = json_array_size(words);
    char **argv = sfx_alloc(count + 1, sizeof(char *));
    for (size_t i = 0; i < count; i++)
        argv[i] = (char *)json_string_value(json_array_get(words, i));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    int error = posix_spawnp(child, argv[0], &actions, &attributes, argv, environ);
    if (error)
        sfx_error_set("cannot start %s: %s; --launcher names what starts the ranks", argv[0],
                      strerror(error));
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    free(argv);
    return error ? SFX_BAD_INPUT : SFX_OK;
}

/* Leaves the child unreaped, so that its number stays that of its group. */
static enum wait_end wait_for(pid_t child, double timeout)
{
    double deadline = sfx_wall_seconds() + timeout;
    for (;;) {
        double left = fmin(deadline - sfx_wall_seconds(), 0.999);
        if (left <= 0)
            return TIMED_OUT;
        int received = sigtimedwait(&held, NULL, &(struct timespec){0, (long)(1e9 * left)});
        if (received > 0 && received != SIGCHLD)
            return INTERRUPTED;
        siginfo_t info = {0};
        if (waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0)
            return EXITED;
    }
}

/* A launcher needs a moment to end its ranks on other hosts. */
static bool end_group(pid_t child)
{
    const double grace = 4;
    kill(-child, SIGTERM);
    bool interrupted = wait_for(child, grace) == INTERRUPTED;
    kill(-child, SIGKILL);
    return interrupted;
}

static char *read_end(int file)
{
    const off_t most = 1 << 16;
    char *text = sfx_alloc(most + 1, 1);
    off_t size = lseek(file, 0, SEEK_END);
    if (pread(file, text, most, SFX_MAX(size - most, 0)) < 0)
        *text = '\0';
    return text;
}

static int supervise(pid_t child, double timeout, struct sfx_process *process)
{
    double start = sfx_wall_seconds();
    enum wait_end end = wait_for(child, timeout);
    process->seconds = sfx_wall_seconds() - start;
    if (end != EXITED && end_group(child))
        end = INTERRUPTED;
    int status = 0;
    waitpid(child, &status, 0);
    process->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    process->timed_out = end == TIMED_OUT;
    return end == INTERRUPTED ? SFX_STOPPED : SFX_OK;
}

int sfx_process_run(const json_t *words, const char *log, double timeout,
                    struct sfx_process *process)
{
    *process = (struct sfx_process){0};
    int output = log ? open(log, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)
                     : memfd_create("output", MFD_CLOEXEC);
    if (output < 0)
        return sfx_fail_file("write", log ? log : "a file in memory");
    pid_t child;
    int status = spawn(words, output, &child);
    if (status == SFX_OK)
        status = supervise(child, timeout, process);
    process->output = read_end(output);
    close(output);
    return status;
}

static int line_length(const char *line)
{
    return (int)strcspn(line, "\n");
}

char *sfx_process_complaint(const struct sfx_process *process)
{
    static const char prefix[] = "starflux: error: ";
    if (process->timed_out)
        return sfx_format("no end after %.3g s", process->seconds);
    const char *line = strstr(process->output, prefix);
    if (line)
        return sfx_format("%.*s", line_length(line + strlen(prefix)), line + strlen(prefix));
    if (process->exit_status > 128)
        return sfx_format("%s", strsignal(process->exit_status - 128));
    for (line = process->output; *line && !isalnum((unsigned char)*line);)
        line++;
    return sfx_format("exit status %d%s%.*s", process->exit_status, *line ? ": " : "",
                      SFX_MIN(line_length(line), 160), line);
}
