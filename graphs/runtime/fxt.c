/* StarPU must know at its start that it will trace, and then always writes a file. But the results
 * folder may be made only once the input has proved good. So until then the file is bound for a
 * temporary folder. */
#include "graphs/runtime/fxt.h"

#include <starpu.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/scratch.h"
#include "graphs/runtime/ranks.h"

#ifdef STARPU_USE_FXT
static const bool available = true;
#else
static const bool available = false;
#endif

static struct sfx_scratch temporary;
static bool started, full;
static int most_events;

int sfx_fxt_prepare(void)
{
    if (!available)
        return sfx_fail(SFX_FAILED, "this StarPU was configured without --enable-fxt");
    /* StarPU's ranks wait for each other if they trace, so all do or none. */
    SFX_TRY(sfx_agree(sfx_scratch_make(sfx_scratch_parent(), &temporary)));
    setenv("STARPU_FXT_TRACE", "1", 1);
    setenv("STARPU_FXT_PREFIX", temporary.path, 1);
    setenv("STARPU_FXT_SUFFIX", SFX_FXT_STEM, 1);
    starpu_fxt_autostart_profiling(0);
    return SFX_OK;
}

/* A task or message takes 2 to 4 KiB of the buffer. */
static int events_in_buffer(void)
{
    const int events_per_mib = 200;
    const int most_mib = 1 << 20;
    int mib = starpu_getenv_number_default("STARPU_TRACE_BUFFER_SIZE", 64);
    return events_per_mib * SFX_MIN(mib, most_mib);
}

int sfx_fxt_start(const char *folder)
{
    const size_t longest_folder = 960; /* StarPU cuts a path at 1,024 bytes */
    if (strlen(folder) > longest_folder)
        return sfx_fail(SFX_FAILED, "the folder's path is too long for StarPU");
    SFX_TRY(sfx_make_folders(folder));
    setenv("STARPU_FXT_PREFIX", folder, 1);
#ifdef STARPU_USE_FXT
    starpu_profiling_set_id(sfx_rank()); /* which works out the file's name again */
#endif
    starpu_fxt_start_profiling();
    most_events = events_in_buffer();
    started = true;
    return SFX_OK;
}

void sfx_fxt_heed_events(int count)
{
    if (count != most_events)
        return;
    full = true;
    sfx_fxt_stop();
}

int sfx_fxt_most_events(void)
{
    return most_events;
}

bool sfx_fxt_is_full(void)
{
    return full;
}

void sfx_fxt_stop(void)
{
    if (started)
        starpu_fxt_stop_profiling();
}

void sfx_fxt_release(void)
{
    sfx_scratch_remove(&temporary);
}
