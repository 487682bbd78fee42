#include "src/run/recorder.h"

#include <stdlib.h>
#include <string.h>

void sfx_recorder_start(struct sfx_recorder *recorder, int sums, int maxima)
{
    recorder->history.width = SFX_RECORD_TOTALS + sums + maxima;
    for (int i = 0; i < SFX_RECORDER_SLOTS; i++)
        sfx_reduction_create(&recorder->slots[i], recorder->solver->tiling.local, sums, maxima);
}

void sfx_recorder_release(struct sfx_recorder *recorder)
{
    for (int i = 0; i < SFX_RECORDER_SLOTS; i++)
        sfx_reduction_destroy(&recorder->slots[i]);
    free(recorder->history.values);
}

static void read_until(struct sfx_recorder *recorder, int unread)
{
    for (; recorder->unread > unread; recorder->unread--) {
        int index = recorder->history.count - recorder->unread;
        sfx_reduction_read(&recorder->slots[index % SFX_RECORDER_SLOTS],
                           sfx_record(&recorder->history, index) + SFX_RECORD_TOTALS);
    }
}

bool sfx_recorder_add(struct sfx_recorder *recorder, struct sfx_clock now)
{
    struct sfx_history *history = &recorder->history;
    if (history->count > 0 &&
        sfx_record(history, history->count - 1)[SFX_RECORD_STEP] == (double)now.step)
        return false;
    read_until(recorder, SFX_RECORDER_SLOTS - 1);
    struct sfx_reduction *slot = &recorder->slots[history->count % SFX_RECORDER_SLOTS];
    recorder->submit(recorder->solver, slot);
    sfx_reduction_submit(slot);

    double *record = sfx_history_add(history);
    record[SFX_RECORD_STEP] = (double)now.step;
    record[SFX_RECORD_TIME] = now.time;
    recorder->unread++;
    return true;
}

void sfx_recorder_peek(struct sfx_recorder *recorder, int index, double *record)
{
    const struct sfx_history *history = &recorder->history;
    memcpy(record, sfx_record(history, index), history->width * sizeof *record);
    if (index >= history->count - recorder->unread)
        sfx_reduction_read(&recorder->slots[index % SFX_RECORDER_SLOTS],
                           record + SFX_RECORD_TOTALS);
}

const struct sfx_history *sfx_recorder_history(struct sfx_recorder *recorder)
{
    read_until(recorder, 0);
    return &recorder->history;
}
