/* `starflux graph`. Collective; returns the exit status. */
#ifndef SFX_RUN_GRAPH_H
#define SFX_RUN_GRAPH_H

#include "src/run/options.h"

int sfx_graph(const struct sfx_options *options);

#endif
