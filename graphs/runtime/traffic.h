/* The bytes that move between memories and between ranks. For the submitting thread only. */
#ifndef SFX_GRAPHS_RUNTIME_TRAFFIC_H
#define SFX_GRAPHS_RUNTIME_TRAFFIC_H

#include <stdbool.h>
#include <stdint.h>

struct sfx_traffic {
    int64_t host_to_gpu, gpu_to_host, gpu_to_gpu, between_ranks; /* bytes */
    int64_t messages;
};

/* Whether what moves from now on counts; at first it does not. Call with no task running. */
void sfx_traffic_enable(bool enabled);
void sfx_traffic_add_message(int64_t bytes);

/* What this rank has copied and sent, up to the last call of sfx_traffic_enable. */
struct sfx_traffic sfx_traffic_counted(void);

#endif
