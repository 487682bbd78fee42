/* What a rank did, in the form that timelines and task graphs share. */
#ifndef SFX_GRAPHS_RUNTIME_EVENTS_H
#define SFX_GRAPHS_RUNTIME_EVENTS_H

#include <stddef.h>
#include <stdint.h>

enum sfx_event_kind {
    SFX_EVENT_TASK,
    SFX_EVENT_SEND,
    SFX_EVENT_RECEIVE,
    SFX_EVENT_DRIVER,     /* something that the submitting thread does itself */
    SFX_EVENT_RANK_NAME,  /* only names the rank's host */
    SFX_EVENT_WORKER_NAME /* only names a worker */
};

struct sfx_event {
    enum sfx_event_kind kind;
    int rank, worker;
    int peer; /* the rank at a message's other end */
    int64_t tag, bytes;
    double start, end; /* seconds */
    char name[32];
};

/* An event of this rank. A long name is cut. */
struct sfx_event sfx_event_named(enum sfx_event_kind kind, const char *name);

/* Collective. Rank 0 gets the `*count` items of every rank, in the order of the ranks, and the
 * others none. Updates the count; the caller frees the result. */
void *sfx_gather_lists(const void *items, int *count, size_t size);

/* For each event, the index of the other end of its message, or -1. Each rank's messages must be in
 * the order of their submission. The caller frees the result. */
int *sfx_events_pair(const struct sfx_event *events, int count);

#endif
