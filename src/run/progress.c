#include "src/run/progress.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "src/run/print.h"

/* mpirun hands its ranks a terminal whatever its own output is, so it is asked instead. */
static bool on_terminal(void)
{
    if (!getenv("OMPI_COMM_WORLD_SIZE"))
        return isatty(STDOUT_FILENO);
    char link[64];
    char target[64] = "";
    snprintf(link, sizeof link, "/proc/%d/fd/1", (int)getppid());
    return readlink(link, target, sizeof target - 1) > 0 && strncmp(target, "/dev/pts/", 9) == 0;
}

struct sfx_progress sfx_progress_start(struct sfx_clock first, struct sfx_clock end,
                                       double unknowns)
{
    double now = sfx_wall_seconds();
    return (struct sfx_progress){first, end, unknowns, now, now, on_terminal(), false};
}

static double share_done(const struct sfx_progress *progress, struct sfx_clock now)
{
    if (isinf(progress->end.time))
        return (double)now.step / (double)progress->end.step;
    return now.time / progress->end.time;
}

struct sfx_estimate sfx_progress_estimate(const struct sfx_progress *progress, struct sfx_clock now)
{
    double elapsed = sfx_wall_seconds() - progress->started;
    double done = share_done(progress, now);
    return (struct sfx_estimate){
        done, progress->unknowns * (double)(now.step - progress->first.step) / elapsed, elapsed,
        elapsed * (1 - done) / (done - share_done(progress, progress->first))};
}

void sfx_progress_show(struct sfx_progress *progress, struct sfx_clock now)
{
    enum {
        WIDTH = 24
    };
    double wall = sfx_wall_seconds();
    double elapsed = wall - progress->started;
    /* Lines in a log grow rarer as the run goes on. */
    double pause = progress->terminal ? 0.2 : fmin(fmax(2, elapsed / 4), 600);
    if (wall - progress->shown < pause)
        return;
    progress->shown = wall;
    struct sfx_estimate estimate = sfx_progress_estimate(progress, now);
    if (progress->terminal) {
        char bar[WIDTH + 1] = "";
        memset(bar, '-', WIDTH);
        memset(bar, '#', (size_t)(fmin(estimate.done, 1) * WIDTH));
        sfx_say("\r\033[K[%s] ", bar);
        progress->bar_drawn = true;
    }
    sfx_say("%3.0f%%  step %lld  %s updates/s  %s left%s", 100 * estimate.done, (long long)now.step,
            sfx_count_text(estimate.rate).text, sfx_seconds_text(estimate.left).text,
            progress->terminal ? "" : "\n");
}

void sfx_progress_end(struct sfx_progress *progress)
{
    if (progress->bar_drawn)
        sfx_say("\r\033[K");
    progress->bar_drawn = false;
}
