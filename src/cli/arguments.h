/* The command line. */
#ifndef SFX_CLI_ARGUMENTS_H
#define SFX_CLI_ARGUMENTS_H

#include "src/cli/usage.h"

/* The caller frees options->overrides, also after a failure. */
int sfx_arguments_parse(int argc, char **argv, sfx_command **function, struct sfx_options *options);

#endif
