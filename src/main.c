#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "graphs/runtime/ranks.h"
#include "src/case/surface_file.h"
#include "src/cli/arguments.h"
#include "src/run/print.h"
#include "src/run/run.h"
#include "src/run/watch.h"
#include "src/study/study.h"

int main(int argc, char **argv)
{
    sfx_surface_reader = &sfx_netcdf_surface_reader;
    /* A process that has initialised MPI cannot start mpirun. */
    if (argc > 1 && strcmp(argv[1], "study") == 0)
        return sfx_study_main(argc - 1, argv + 1);

    struct sfx_options options = {.started = sfx_wall_seconds()};
    sfx_command *command = NULL;
    int status = sfx_arguments_parse(argc, argv, &command, &options);
    if (command == sfx_run)
        sfx_watch_signals();
    /* A limit on file sizes is then a failed write, with a message. */
    signal(SIGXFSZ, SIG_IGN);

    if (sfx_ranks_start() != SFX_OK)
        status = SFX_FAILED;
    sfx_print_quietly(options.quiet);
    if (status == SFX_OK)
        status = command(&options);
    if ((status == SFX_FAILED || status == SFX_BAD_INPUT) && sfx_rank() == 0)
        fprintf(stderr, "starflux: error: %s\n", sfx_error_message());
    sfx_ranks_stop();
    free(options.overrides);
    return status;
}
