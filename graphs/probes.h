/* Points whose fields become columns of the time series: `output.probes.NAME: [x, y]`. */
#ifndef SFX_GRAPHS_PROBES_H
#define SFX_GRAPHS_PROBES_H

#include "base/settings.h"

enum {
    SFX_MOST_PROBES = 32,
    SFX_MOST_PROBE_NAME = 32
};

/* Refuses too many, and a name that no column can have. The caller frees them in any case. */
int sfx_read_probe_names(const struct sfx_settings *settings, struct sfx_names *names);
/* The key of a probe's coordinates. */
struct sfx_path sfx_probe_path(const char *name);

#endif
