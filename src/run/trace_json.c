#include "src/run/trace_json.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"

enum {
    DRIVER_TRACK,
    MESSAGE_TRACK,
    FIRST_WORKER_TRACK
};

/* Viewers take these for Linux's numbers: none is 0, and no two threads share one. */
static int process_of(const struct sfx_event *event)
{
    const int tracks_per_rank = 10000;
    return tracks_per_rank * (event->rank + 1);
}

/* Leaves the object open. */
static void open_event(FILE *file, const struct sfx_event *event, int track, char phase,
                       const char *name)
{
    bool is_first = event->rank == 0 && strcmp(name, "process_name") == 0;
    fprintf(file, "%s\n{\"ph\":\"%c\",\"name\":\"%s\",\"pid\":%d,\"tid\":%d", is_first ? "" : ",",
            phase, name, process_of(event), process_of(event) + track);
}

static void name_track(FILE *file, const struct sfx_event *event, int track, const char *name)
{
    open_event(file, event, track, 'M', "thread_name");
    fprintf(file, ",\"args\":{\"name\":\"%s\"}}", name);
}

static void name_rank(FILE *file, const struct sfx_event *event)
{
    open_event(file, event, DRIVER_TRACK, 'M', "process_name");
    fprintf(file, ",\"args\":{\"name\":\"rank %d on ", event->rank);
    for (const char *letter = event->name; *letter; letter++)
        fputc(isalnum((unsigned char)*letter) || *letter == '.' ? *letter : '-', file);
    fputs("\"}}", file);
    name_track(file, event, DRIVER_TRACK, "driver");
    name_track(file, event, MESSAGE_TRACK, "messages");
}

/* Both ends are rounded to nanoseconds, so that slices that touch do not overlap. */
static void open_slice(FILE *file, const struct sfx_event *event, int track, const char *category,
                       double start, double end)
{
    double first = round(1e9 * start);
    open_event(file, event, track, 'X', event->name);
    fprintf(file, ",\"cat\":\"%s\",\"ts\":%.3f,\"dur\":%.3f", category, 1e-3 * first,
            1e-3 * (round(1e9 * end) - first));
}

static void write_slice(FILE *file, const struct sfx_event *event, int track, const char *category,
                        double cut)
{
    if (event->start >= cut)
        return;
    open_slice(file, event, track, category, event->start, fmin(event->end, cut));
    fputc('}', file);
}

static void write_message_end(FILE *file, const struct sfx_event *event, double time, int number)
{
    bool leaves = event->kind == SFX_EVENT_SEND;
    open_slice(file, event, MESSAGE_TRACK, "message", time, time);
    fprintf(file, ",\"bind_id\":\"0x%x\",\"%s\":true,\"args\":{\"%s\":%d,\"bytes\":%lld}}", number,
            leaves ? "flow_out" : "flow_in", leaves ? "to" : "from", event->peer,
            (long long)event->bytes);
}

/* Two hosts' clocks may differ by more than a message takes, and a viewer drops an arrow that
 * points back in time. */
static void write_message(FILE *file, const struct sfx_timeline *timeline, int send, int receive)
{
    const double least_flight = 2e-9;
    double departure = timeline->events[send].start;
    double arrival = fmax(timeline->events[receive].end, departure + least_flight);
    if (arrival > timeline->cut)
        return;
    write_message_end(file, &timeline->events[send], departure, send);
    write_message_end(file, &timeline->events[receive], arrival, send);
}

static void write_events(FILE *file, const struct sfx_timeline *timeline)
{
    int *partners = sfx_events_pair(timeline->events, timeline->count);
    for (int i = 0; i < timeline->count; i++) {
        const struct sfx_event *event = &timeline->events[i];
        int worker_track = FIRST_WORKER_TRACK + event->worker;
        if (event->kind == SFX_EVENT_RANK_NAME)
            name_rank(file, event);
        else if (event->kind == SFX_EVENT_WORKER_NAME)
            name_track(file, event, worker_track, event->name);
        else if (event->kind == SFX_EVENT_TASK)
            write_slice(file, event, worker_track, "task", timeline->cut);
        else if (event->kind == SFX_EVENT_DRIVER)
            write_slice(file, event, DRIVER_TRACK, "driver", timeline->cut);
        else if (event->kind == SFX_EVENT_SEND && partners[i] >= 0)
            write_message(file, timeline, i, partners[i]);
    }
    free(partners);
}

static void write_document(FILE *file, const struct sfx_timeline *timeline)
{
    fputs("{\"traceEvents\":[", file);
    write_events(file, timeline);
    fprintf(file, "\n],\"otherData\":{\"version\":\"Starflux %s\",\"complete\":%s}}\n", SFX_VERSION,
            isfinite(timeline->cut) ? "false" : "true");
}

int sfx_trace_json_write(const struct sfx_timeline *timeline, const char *path)
{
    char *draft = sfx_draft_path(path);
    FILE *file = fopen(draft, "we");
    free(draft);
    if (!file)
        return sfx_fail_file("write", path);
    write_document(file, timeline);
    bool failed = ferror(file);
    failed |= fclose(file) != 0;
    return sfx_draft_finish(path, failed ? sfx_fail_file("write", path) : SFX_OK);
}
