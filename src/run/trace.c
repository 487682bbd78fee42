#include "src/run/trace.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "graphs/runtime/runtime.h"
#include "src/run/print.h"
#include "src/run/trace_json.h"

static int read_limit(int *most_events)
{
    const int usual = 500000;
    const int highest = 100000000;
    const char *text = getenv("STARFLUX_TRACE_EVENTS");
    char *end = NULL;
    long value = text ? strtol(text, &end, 10) : usual;
    if ((end && *end) || value < 1 || value > highest)
        return sfx_fail(SFX_BAD_INPUT,
                        "STARFLUX_TRACE_EVENTS: '%s' is not a whole number from 1 to %d", text,
                        highest);
    *most_events = (int)value;
    return SFX_OK;
}

static void note_no_fxt(void)
{
    sfx_warn("there will be a " SFX_TRACE_NAME " but no FxT trace: %s", sfx_error_message());
}

int sfx_trace_prepare(const struct sfx_options *options, struct sfx_trace *trace)
{
    if (!options->trace)
        return SFX_OK;
    SFX_TRY(sfx_agree(read_limit(&trace->most_events)));
    /* A launcher may not pass the variable to other hosts. */
    MPI_Bcast(&trace->most_events, 1, MPI_INT, 0, MPI_COMM_WORLD);
    trace->with_fxt = sfx_fxt_prepare() == SFX_OK;
    if (!trace->with_fxt)
        note_no_fxt();
    return SFX_OK;
}

void sfx_trace_start(const struct sfx_trace *trace, const char *folder)
{
    if (trace->most_events == 0)
        return;
    sfx_runtime_wait();
    char *fxt_folder = sfx_format("%s/" SFX_FXT_FOLDER, folder);
    if (trace->with_fxt && sfx_agree(sfx_fxt_start(fxt_folder)) != SFX_OK)
        note_no_fxt();
    free(fxt_folder);
    sfx_timeline_start(trace->most_events);
}

static void note_cuts(const struct sfx_trace *trace, double cut)
{
    bool fxt_is_full = sfx_fxt_is_full();
    MPI_Allreduce(MPI_IN_PLACE, &fxt_is_full, 1, MPI_C_BOOL, MPI_LOR, MPI_COMM_WORLD);
    if (isfinite(cut))
        sfx_warn("the trace ends after %.3g s, at its limit of %d events; STARFLUX_TRACE_EVENTS "
                 "raises that",
                 cut, trace->most_events);
    if (fxt_is_full)
        sfx_say("note       the FxT trace has only each rank's first %d events; "
                "STARPU_TRACE_BUFFER_SIZE raises that\n",
                sfx_fxt_most_events());
}

static int write_timeline(const struct sfx_trace *trace, const char *folder)
{
    sfx_runtime_wait();
    struct sfx_timeline timeline = sfx_timeline_finish();
    char *path = sfx_format("%s/" SFX_TRACE_NAME, folder);
    int status = sfx_agree(sfx_rank() == 0 ? sfx_trace_json_write(&timeline, path) : SFX_OK);
    if (status == SFX_OK) {
        sfx_say("trace      %s, for ui.perfetto.dev\n", path);
        note_cuts(trace, timeline.cut);
    }
    free(path);
    free(timeline.events);
    return status;
}

int sfx_trace_finish(const struct sfx_trace *trace, const char *folder, int status)
{
    if (trace->most_events == 0)
        return status;
    if (status == SFX_OK)
        return write_timeline(trace, folder);
    char *message = sfx_format("%s", sfx_error_message());
    write_timeline(trace, folder);
    sfx_error_set("%s", message);
    free(message);
    return status;
}
