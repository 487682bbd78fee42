/* `starflux run` and `starflux check`. Both are collective and return the exit status. */
#ifndef SFX_RUN_RUN_H
#define SFX_RUN_RUN_H

#include "src/run/options.h"

int sfx_run(const struct sfx_options *options);
int sfx_check(const struct sfx_options *options);

#endif
