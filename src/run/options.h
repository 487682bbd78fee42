/* What the command line asks of a run. */
#ifndef SFX_RUN_OPTIONS_H
#define SFX_RUN_OPTIONS_H

#include "graphs/runtime/layout.h"

struct sfx_options {
    const char *operand; /* the case file, or an example's name */
    const char *folder;  /* NULL for a new one; for a graph, its file */
    char **overrides;
    int override_count;
    bool restart, overwrite, quiet, trace, live, paused;
    int live_port; /* 0 for any free one */
    struct sfx_layout_request layout;
    double wall_limit; /* seconds; 0 for none */
    double started;    /* when the program did, on the wall clock */
};

#endif
