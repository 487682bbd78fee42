#include "graphs/runtime/timeline.h"

#include <limits.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/memory.h"
#include "graphs/runtime/clocks.h"
#include "graphs/runtime/fxt.h"
#include "graphs/runtime/ranks.h"

static atomic_bool recording;
static struct sfx_event *events;
static int capacity;
static atomic_int taken;
static double filled_at;
static struct sfx_clock_reading first_reading;

static struct sfx_event *add(struct sfx_event event)
{
    int index = taken++;
    sfx_fxt_heed_events(index + 1);
    if (index < capacity) {
        events[index] = event;
        return &events[index];
    }
    if (atomic_exchange(&recording, false)) {
        filled_at = sfx_wall_seconds();
        sfx_fxt_stop();
    }
    return NULL;
}

static void add_names(void)
{
    char name[HOST_NAME_MAX + 1] = "";
    gethostname(name, sizeof name - 1);
    add(sfx_event_named(SFX_EVENT_RANK_NAME, name));
    for (int worker = 0; worker < (int)starpu_worker_get_count(); worker++) {
        bool is_core = starpu_worker_get_type(worker) == STARPU_CPU_WORKER;
        snprintf(name, sizeof name, "%s %d", is_core ? "CPU" : "CUDA",
                 starpu_worker_get_devid(worker));
        struct sfx_event event = sfx_event_named(SFX_EVENT_WORKER_NAME, name);
        event.worker = worker;
        add(event);
    }
}

void sfx_timeline_start(int most_events)
{
    int names = 1 + (int)starpu_worker_get_count();
    capacity = names + most_events / sfx_rank_count();
    events = sfx_alloc(capacity, sizeof *events);
    taken = 0;
    filled_at = INFINITY;
    add_names();
    first_reading = sfx_clocks_compare();
    recording = true;
}

void sfx_timeline_task(const char *codelet, int worker, double start, double end)
{
    if (!recording)
        return;
    struct sfx_event event = sfx_event_named(SFX_EVENT_TASK, codelet);
    event.worker = worker;
    event.start = start;
    event.end = end;
    add(event);
}

static struct sfx_event *begin(struct sfx_event event)
{
    if (!recording)
        return NULL;
    event.start = sfx_wall_seconds();
    return add(event);
}

void *sfx_timeline_phase(const char *name)
{
    return begin(sfx_event_named(SFX_EVENT_DRIVER, name));
}

struct departure {
    starpu_data_handle_t handle;
    struct sfx_event *event;
};

static void note_departure(void *argument)
{
    struct departure *departure = argument;
    departure->event->start = sfx_wall_seconds();
    starpu_data_release_on_node(departure->handle, STARPU_ACQUIRE_NO_NODE);
    free(departure);
}

/* StarPU-MPI tells only when a send is over, which may be after its arrival. So a reader that moves
 * no data waits beside it. */
void sfx_timeline_send(starpu_data_handle_t handle, struct sfx_event message)
{
    struct sfx_event *event = begin(message);
    if (!event)
        return;
    struct departure *departure = sfx_alloc(1, sizeof *departure);
    *departure = (struct departure){handle, event};
    if (starpu_data_acquire_on_node_cb(handle, STARPU_ACQUIRE_NO_NODE, STARPU_R, note_departure,
                                       departure) != 0)
        sfx_fatal("StarPU could not watch a message's data");
}

void *sfx_timeline_receive(struct sfx_event message)
{
    return begin(message);
}

void sfx_timeline_end(void *event)
{
    if (event)
        ((struct sfx_event *)event)->end = sfx_wall_seconds();
}

struct sfx_timeline sfx_timeline_finish(void)
{
    recording = false;
    struct sfx_clock_reading last_reading = sfx_clocks_compare();
    double origin = sfx_clocks_convert(first_reading, last_reading, first_reading.local);
    MPI_Allreduce(MPI_IN_PLACE, &origin, 1, MPI_DOUBLE, MPI_MIN, MPI_COMM_WORLD);

    struct sfx_timeline timeline = {.count = SFX_MIN(taken, capacity), .cut = INFINITY};
    for (struct sfx_event *event = events; event < events + timeline.count; event++) {
        event->start = sfx_clocks_convert(first_reading, last_reading, event->start) - origin;
        event->end = sfx_clocks_convert(first_reading, last_reading, event->end) - origin;
    }
    if (isfinite(filled_at))
        timeline.cut = sfx_clocks_convert(first_reading, last_reading, filled_at) - origin;
    MPI_Allreduce(MPI_IN_PLACE, &timeline.cut, 1, MPI_DOUBLE, MPI_MIN, MPI_COMM_WORLD);
    timeline.events = sfx_gather_lists(events, &timeline.count, sizeof *events);
    free(events);
    events = NULL;
    return timeline;
}
