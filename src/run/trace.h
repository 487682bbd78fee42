/* `starflux run --trace`. The functions are collective, and do nothing for a run without it. */
#ifndef SFX_RUN_TRACE_H
#define SFX_RUN_TRACE_H

#include "graphs/runtime/fxt.h"
#include "src/run/options.h"

/* Within the results folder. */
#define SFX_TRACE_NAME "trace.json"
#define SFX_FXT_FOLDER "fxt"
#define SFX_FXT_NAME SFX_FXT_FOLDER "/" SFX_FXT_STEM "_"

struct sfx_trace {
    int most_events; /* 0 for no trace */
    bool with_fxt;
};

/* Before the runtime starts. */
int sfx_trace_prepare(const struct sfx_options *options, struct sfx_trace *trace);
/* Once the results folder exists. */
void sfx_trace_start(const struct sfx_trace *trace, const char *folder);
/* Writes the timeline, also of a run that failed, whose status and message then stand. */
int sfx_trace_finish(const struct sfx_trace *trace, const char *folder, int status);

#endif
