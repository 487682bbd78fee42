/* A timeline in the Trace Event Format, which Perfetto opens. */
#ifndef SFX_RUN_TRACE_JSON_H
#define SFX_RUN_TRACE_JSON_H

#include "graphs/runtime/timeline.h"

int sfx_trace_json_write(const struct sfx_timeline *timeline, const char *path);

#endif
