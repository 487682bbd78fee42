#include "graphs/runtime/events.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "graphs/runtime/ranks.h"

struct sfx_event sfx_event_named(enum sfx_event_kind kind, const char *name)
{
    struct sfx_event event = {.kind = kind, .rank = sfx_rank()};
    memcpy(event.name, name, strnlen(name, sizeof event.name - 1));
    return event;
}

void *sfx_gather_lists(const void *items, int *count, size_t size)
{
    int ranks = sfx_rank_count();
    int *counts = sfx_alloc(ranks, sizeof *counts);
    int *firsts = sfx_alloc(ranks + 1, sizeof *firsts);
    MPI_Gather(count, 1, MPI_INT, counts, 1, MPI_INT, 0, MPI_COMM_WORLD);
    for (int rank = 0; rank < ranks; rank++)
        firsts[rank + 1] = firsts[rank] + counts[rank];

    void *all = sfx_alloc(firsts[ranks] + 1, size);
    MPI_Datatype item;
    MPI_Type_contiguous((int)size, MPI_BYTE, &item);
    MPI_Type_commit(&item);
    MPI_Gatherv(items, *count, item, all, counts, firsts, item, 0, MPI_COMM_WORLD);
    MPI_Type_free(&item);
    *count = firsts[ranks];
    free(firsts);
    free(counts);
    return all;
}

/* One end of a message. Those of one sender, receiver and tag arrive in order. */
struct end {
    int from, to;
    int64_t tag;
    int event;
};

static int compare_channels(const struct end *a, const struct end *b)
{
    if (a->from != b->from)
        return a->from - b->from;
    return a->to != b->to ? a->to - b->to : (a->tag > b->tag) - (a->tag < b->tag);
}

static int compare_ends(const void *first, const void *second)
{
    const struct end *a = first;
    const struct end *b = second;
    int order = compare_channels(a, b);
    return order != 0 ? order : a->event - b->event;
}

static int sorted_ends(const struct sfx_event *events, int count, enum sfx_event_kind kind,
                       struct end **ends)
{
    bool sends = kind == SFX_EVENT_SEND;
    int found = 0;
    *ends = sfx_alloc(count + 1, sizeof **ends);
    for (int i = 0; i < count; i++) {
        const struct sfx_event *event = &events[i];
        if (event->kind == kind)
            (*ends)[found++] = (struct end){sends ? event->rank : event->peer,
                                            sends ? event->peer : event->rank, event->tag, i};
    }
    qsort(*ends, found, sizeof **ends, compare_ends);
    return found;
}

int *sfx_events_pair(const struct sfx_event *events, int count)
{
    int *partners = sfx_alloc(count + 1, sizeof *partners);
    for (int i = 0; i < count; i++)
        partners[i] = -1;
    struct end *sends;
    struct end *receives;
    int send_count = sorted_ends(events, count, SFX_EVENT_SEND, &sends);
    int receive_count = sorted_ends(events, count, SFX_EVENT_RECEIVE, &receives);
    for (int send = 0, receive = 0; send < send_count && receive < receive_count;) {
        int order = compare_channels(&sends[send], &receives[receive]);
        if (order == 0) {
            partners[sends[send].event] = receives[receive].event;
            partners[receives[receive].event] = sends[send].event;
        }
        send += order <= 0;
        receive += order >= 0;
    }
    free(receives);
    free(sends);
    return partners;
}
