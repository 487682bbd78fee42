/* Records when tasks, messages and the driver's phases happen. Until it is started, and once it is
 * full, the calls that add to it do nothing. Any thread may make them. */
#ifndef SFX_GRAPHS_RUNTIME_TIMELINE_H
#define SFX_GRAPHS_RUNTIME_TIMELINE_H

#include <starpu.h>
#include <stdbool.h>

#include "graphs/runtime/events.h"

/* Collective, with no task running. The ranks share `most_events` equally. */
void sfx_timeline_start(int most_events);

/* Times are those of sfx_wall_seconds. */
void sfx_timeline_task(const char *codelet, int worker, double start, double end);

/* Call just before submitting the send. It starts when its data is ready, and has no end. */
void sfx_timeline_send(starpu_data_handle_t handle, struct sfx_event message);

/* These two return an event, or NULL, for sfx_timeline_end. */
void *sfx_timeline_phase(const char *name);
void *sfx_timeline_receive(struct sfx_event message);
void sfx_timeline_end(void *event);

struct sfx_timeline {
    struct sfx_event *events; /* of all ranks, on rank 0; in seconds from the start */
    int count;
    double cut; /* when the first rank was full, or infinity; what lies beyond has gaps */
};

/* Collective, with no task or message under way. The caller frees the events. */
struct sfx_timeline sfx_timeline_finish(void);

#endif
