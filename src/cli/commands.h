/* The commands that run no case. Each returns the exit status. */
#ifndef SFX_CLI_COMMANDS_H
#define SFX_CLI_COMMANDS_H

#include <stdio.h>

#include "src/run/options.h"

int sfx_examples(const struct sfx_options *options);
int sfx_info(const struct sfx_options *options);
int sfx_keys(const struct sfx_options *options);
int sfx_schema(const struct sfx_options *options);

/* What `starflux schema` prints. */
void sfx_schema_print(FILE *stream);

#endif
