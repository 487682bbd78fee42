/* The program reads and writes files in memory, so neither side can block the other. */
#include "src/run/graphviz.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"

static int run_dot(int input, int output)
{
    char *arguments[] = {"dot", "-Tsvg", NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    pid_t child;
    int error = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        return sfx_fail(SFX_FAILED,
                        "SVG needs Graphviz's `dot`, which did not start (%s); install graphviz, "
                        "or name a .dot file",
                        strerror(error));
    int outcome = 0;
    while (waitpid(child, &outcome, 0) < 0 && errno == EINTR)
        continue;
    if (!WIFEXITED(outcome) || WEXITSTATUS(outcome) != 0)
        return sfx_fail(SFX_FAILED, "Graphviz's `dot` failed; a .dot file does not need it");
    return SFX_OK;
}

static int convert(const char *dot, int input, int output, char **svg)
{
    if (input < 0 || output < 0 || dprintf(input, "%s", dot) < 0 || lseek(input, 0, SEEK_SET) != 0)
        return sfx_fail_file("pass the graph to", "Graphviz");
    SFX_TRY(run_dot(input, output));
    off_t length = lseek(output, 0, SEEK_END);
    char *text = sfx_alloc(SFX_MAX(length, 0) + 1, 1);
    if (length <= 0 || pread(output, text, length, 0) != length) {
        free(text);
        return sfx_fail(SFX_FAILED, "Graphviz's `dot` drew nothing; a .dot file does not need it");
    }
    *svg = text;
    return SFX_OK;
}

int sfx_graphviz_svg(const char *dot, char **svg)
{
    int input = memfd_create("dot", MFD_CLOEXEC);
    int output = memfd_create("svg", MFD_CLOEXEC);
    int status = convert(dot, input, output, svg);
    if (input >= 0)
        close(input);
    if (output >= 0)
        close(output);
    return status;
}

int sfx_graphviz_check(void)
{
    char *svg = NULL;
    int status = sfx_graphviz_svg("digraph {}", &svg);
    free(svg);
    return status == SFX_OK ? SFX_OK : SFX_BAD_INPUT;
}
