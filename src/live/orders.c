#include "src/live/orders.h"

#include <math.h>
#include <string.h>

#include "graphs/runtime/timing.h"
#include "graphs/sampler.h"

static const double unwatched_seconds = 0.05; /* between orders */
static const double census_seconds = 0.5;
/* Unless a viewer names a rate, frames get this share of the workers' time, up to a rate. */
static const double spared_share = 0.03, spared_rate = 30;
static const double most_saved_seconds = 0.01;

enum {
    SPARED_FRAMES = 2, /* under way: what one costs is known only when it is done */
    FEWEST_STEPS = 32, /* of a round that is cut short */
    ORDERS_PER_FRAME = 4
};

bool sfx_same_choice(struct sfx_choice a, struct sfx_choice b)
{
    return a.scene == b.scene && a.depth == b.depth && a.streamlines == b.streamlines;
}

/* A stop waits for the strokes that came before it. */
static struct sfx_wishes take_wishes(struct sfx_orders *orders, struct sfx_board *board)
{
    sfx_board_lock(board);
    struct sfx_wishes wishes = board->wishes;
    int count = SFX_MIN(board->stroke_count, (int)SFX_STROKES_PER_ORDER);
    board->stroke_count -= count;
    memcpy(orders->strokes, board->strokes, count * sizeof *board->strokes);
    memmove(board->strokes, board->strokes + count, board->stroke_count * sizeof *board->strokes);
    orders->stroke_count = count;
    orders->watched = sfx_board_is_watched(board);
    orders->stop = wishes.stop && board->stroke_count == 0;
    sfx_board_unlock(board);
    orders->pause = wishes.pause;
    orders->choice = wishes.choice;
    return wishes;
}

/* The first rounds are submitted faster than they run, so the spacing grows slowly. */
static int rounds_between(int last_rounds, double last_seconds, double wanted_seconds)
{
    return (int)fmax(fmin(last_rounds * wanted_seconds / last_seconds, last_rounds + 1), 1);
}

static void settle_allowance(struct sfx_pacer *pacer, double elapsed, bool is_charged)
{
    int workers = (int)starpu_worker_get_count();
    double seconds = 0;
    for (int worker = 0; worker < workers; worker++)
        seconds += sfx_activity_of(worker).background_seconds / workers;
    double balance = spared_share * elapsed - (seconds - pacer->background_seconds);
    pacer->allowance = is_charged ? fmin(pacer->allowance + balance, most_saved_seconds) : 0;
    pacer->background_seconds = seconds;
}

static bool is_frame_due(const struct sfx_pacer *pacer, struct sfx_wishes wishes,
                         struct sfx_situation situation, double now)
{
    bool spared = wishes.rate == 0;
    if (situation.frames_under_way >= (spared ? SPARED_FRAMES : SFX_FRAME_SLOTS - 1))
        return false;
    if (!sfx_same_choice(wishes.choice, situation.shown))
        return true;
    if (wishes.pause)
        return !situation.frame_is_current;
    return now >= pacer->next_frame && pacer->allowance >= 0;
}

static int64_t steps_per_round(double steps_per_frame)
{
    return (int64_t)exp2(floor(log2(fmin(fmax(steps_per_frame / 2, FEWEST_STEPS), 1e9))));
}

void sfx_orders_renew(struct sfx_orders *orders, struct sfx_pacer *pacer, struct sfx_board *board,
                      struct sfx_situation situation)
{
    struct sfx_wishes wishes = take_wishes(orders, board);
    double now = sfx_wall_seconds(), elapsed = now - pacer->last_orders;
    double period = 1 / (wishes.rate > 0 ? wishes.rate : spared_rate);
    pacer->last_orders = now;
    settle_allowance(pacer, elapsed, wishes.rate == 0 && !wishes.pause);

    double spacing = fmin(orders->watched ? period / ORDERS_PER_FRAME : 1, unwatched_seconds);
    bool is_urgent = wishes.pause || orders->stroke_count > 0;
    orders->rounds = is_urgent ? 1 : rounds_between(orders->rounds, elapsed, spacing);
    orders->most_steps = orders->watched ? steps_per_round(situation.steps_per_second * period) : 0;
    orders->frame = orders->watched && is_frame_due(pacer, wishes, situation, now);
    orders->census = orders->frame && now - pacer->last_census > census_seconds;
    if (orders->frame)
        pacer->next_frame = fmin(fmax(pacer->next_frame + period, now), now + fmin(period, 1));
    if (orders->census)
        pacer->last_census = now;
}
