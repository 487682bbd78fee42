#include "src/live/live.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "src/live/courier.h"
#include "src/live/orders.h"
#include "src/live/routes.h"
#include "src/run/print.h"

enum {
    REST_MICROSECONDS = 15000,
    FAREWELL_MICROSECONDS = 600000, /* the page asks for the status four times a second */
    SETTLED_ROUNDS = 8              /* after so many, the tasks of a round are done */
};

struct sfx_live {
    struct sfx_run *run;
    struct sfx_subject subject;
    struct sfx_server server; /* of rank 0 */
    struct sfx_courier *courier;

    /* Those on their way from rank 0, and the last that arrived. */
    struct sfx_orders coming, standing;
    MPI_Comm communicator;
    MPI_Request request;
    int rounds_left;
    struct sfx_pacer pacer;

    struct sfx_choice shown;
    bool frame_is_current;
    bool frame_is_owed;
    bool recorded_since_orders;
    int64_t rounds, recent_steps[SETTLED_ROUNDS];
};

int sfx_live_open(struct sfx_run *run)
{
    struct sfx_live *live = run->live = sfx_alloc(1, sizeof *live);
    *live = (struct sfx_live){run, {basename(run->options->operand), run->plan.solver}};
    live->server = (struct sfx_server){-1, .answer = sfx_live_answer, .context = &live->subject};
    SFX_TRY(sfx_agree(sfx_rank() == 0 ? sfx_server_listen(&live->server, run->options->live_port)
                                      : SFX_OK));
    if (sfx_rank() == 0) { /* even in a quiet run, since nobody could guess it */
        printf("live       http://127.0.0.1:%d/?token=%s\n", live->server.port, live->server.token);
        fflush(stdout);
    }
    if (run->options->paused)
        sfx_say("paused     until Resume is pressed on that page\n");
    return SFX_OK;
}

static void post_orders(struct sfx_live *live, double rate)
{
    if (sfx_rank() == 0) {
        struct sfx_situation situation = {rate / live->run->plan.solver->unknowns,
                                          sfx_courier_under_way(live->courier),
                                          live->frame_is_current, live->shown};
        sfx_orders_renew(&live->coming, &live->pacer, live->subject.board, situation);
        live->coming.snapshot_is_free = !sfx_output_holds_snapshot(live->run->output);
    }
    MPI_Ibcast(&live->coming, sizeof live->coming, MPI_BYTE, 0, live->communicator, &live->request);
    live->recorded_since_orders = false;
}

void sfx_live_begin(struct sfx_live *live)
{
    struct sfx_subject *subject = &live->subject;
    subject->scene_count = sfx_scenes_list(subject->solver, &subject->scenes);
    subject->board = sfx_board_create((struct sfx_wishes){{0, subject->scenes[0].depth, true},
                                                          .pause = live->run->options->paused});
    live->courier = sfx_courier_start(live->run->plan.solver, subject->board);
    live->shown.scene = -1;
    live->rounds_left = 1;
    MPI_Comm_dup(MPI_COMM_WORLD, &live->communicator);
    post_orders(live, 0);
    if (sfx_rank() == 0)
        sfx_server_start(&live->server);
}

void sfx_live_limit(const struct sfx_live *live, struct sfx_clock *limit)
{
    int64_t steps = live->standing.most_steps;
    if (steps > 0 && live->subject.solver->type->schema.bit_identical)
        limit->step = SFX_MIN(limit->step, (live->run->now.step / steps + 1) * steps);
}

static int draw(struct sfx_live *live, const struct sfx_orders *orders)
{
    struct sfx_solver *solver = live->run->plan.solver;
    struct sfx_history *all = &solver->strokes;
    SFX_TRY(sfx_output_wait(live->run->output)); /* it looks at the obstacles */
    solver->type->draw(solver, orders->strokes, orders->stroke_count);
    all->width = SFX_STROKE_WIDTH;
    for (int i = 0; i < orders->stroke_count; i++)
        memcpy(sfx_history_add(all), &orders->strokes[i], sizeof *orders->strokes);
    live->run->checkpointed_step = -1;
    live->frame_is_current = false;
    return SFX_OK;
}

/* Copies the records of the series up to a step, whose tasks must be done. */
static void post_series(struct sfx_live *live, int64_t step)
{
    struct sfx_board *board = live->subject.board;
    struct sfx_recorder *recorder = &live->run->series;
    struct sfx_history fresh = {recorder->history.width};
    for (int index = board->series.count; index < recorder->history.count; index++) {
        if (sfx_record(&recorder->history, index)[SFX_RECORD_STEP] > (double)step)
            break;
        sfx_recorder_peek(recorder, index, sfx_history_add(&fresh));
    }
    sfx_board_lock(board);
    board->series.width = fresh.width;
    for (int index = 0; index < fresh.count; index++)
        memcpy(sfx_history_add(&board->series), sfx_record(&fresh, index),
               fresh.width * sizeof(double));
    sfx_board_unlock(board);
    free(fresh.values);
}

static void post_news(struct sfx_live *live, const char *state, struct sfx_estimate estimate)
{
    struct sfx_board *board = live->subject.board;
    sfx_board_lock(board);
    board->news = (struct sfx_news){state, live->run->now, estimate};
    sfx_board_unlock(board);
    if (sfx_rank() == 0 && live->standing.watched)
        post_series(live, live->recent_steps[(live->rounds + 1) % SETTLED_ROUNDS]);
}

static int send_frame(struct sfx_live *live, const char *state, bool has_snapshot)
{
    struct sfx_run *run = live->run;
    const struct sfx_choice choice = live->standing.choice;
    struct sfx_parcel parcel = {live->subject.scenes[choice.scene], run->now, state,
                                live->standing.census, !sfx_same_choice(choice, live->shown)};
    parcel.scene.depth = choice.depth;
    if (!choice.streamlines)
        parcel.scene.flow[0] = SFX_NO_FIELD;
    if (!has_snapshot)
        SFX_TRY(sfx_output_wait(run->output));
    sfx_submit_in_background(true);
    if (!has_snapshot)
        run->plan.solver->type->submit_snapshot(run->plan.solver, run->now);
    sfx_courier_send(live->courier, parcel);
    sfx_submit_in_background(false);
    live->shown = choice;
    live->frame_is_current = true;
    live->frame_is_owed = false;
    return SFX_OK;
}

/* While the output holds the snapshot, a frame is put off, or shares the next that it takes. */
static int carry_out(struct sfx_live *live, const struct sfx_progress *progress, bool recorded)
{
    const struct sfx_orders *orders = &live->standing;
    sfx_wait_politely(&live->request);
    live->standing = live->coming;
    live->rounds_left = orders->rounds;
    if (orders->stroke_count > 0)
        SFX_TRY(draw(live, orders));
    const char *state = orders->pause ? "paused" : "running";
    bool is_free = orders->snapshot_is_free && !live->recorded_since_orders;
    live->frame_is_owed = orders->watched && (live->frame_is_owed || orders->frame);
    if (live->frame_is_owed && (is_free || recorded))
        SFX_TRY(send_frame(live, state, recorded && orders->stroke_count == 0));
    struct sfx_estimate estimate = sfx_progress_estimate(progress, live->run->now);
    post_news(live, state, estimate);
    post_orders(live, estimate.rate);
    return SFX_OK;
}

int sfx_live_attend(struct sfx_live *live, const struct sfx_progress *progress, bool recorded,
                    struct sfx_steering *steering)
{
    int64_t step = live->run->now.step;
    live->frame_is_current &= live->recent_steps[live->rounds++ % SETTLED_ROUNDS] == step;
    live->recent_steps[live->rounds % SETTLED_ROUNDS] = step;
    live->recorded_since_orders |= recorded;
    sfx_courier_age(live->courier);
    if (--live->rounds_left == 0)
        SFX_TRY(carry_out(live, progress, recorded));
    else if (recorded && live->frame_is_owed)
        SFX_TRY(send_frame(live, "running", true));
    *steering = (struct sfx_steering){live->standing.pause, live->standing.stop};
    return SFX_OK;
}

void sfx_live_rest(struct sfx_live *live)
{
    sfx_courier_wait(live->courier);
    starpu_pause();
    usleep(REST_MICROSECONDS);
    starpu_resume();
}

int sfx_live_end(struct sfx_live *live, int status)
{
    const char *state = "writing results";
    struct sfx_board *board = live->subject.board;
    sfx_wait_politely(&live->request);
    MPI_Comm_free(&live->communicator);
    sfx_board_lock(board);
    board->wishes.stop = true; /* so that no further stroke is taken */
    sfx_board_unlock(board);
    post_news(live, state, board->news.estimate);
    if (status == SFX_OK && live->standing.watched)
        status = send_frame(live, state, false);
    sfx_courier_stop(live->courier);
    return status;
}

/* The last output can fail too, so only now is the outcome known. */
static void post_ending(struct sfx_live *live, int status, const char *ending)
{
    struct sfx_board *board = live->subject.board;
    post_series(live, live->run->now.step);
    sfx_board_lock(board);
    board->news.state = status == SFX_OK        ? "finished"
                        : status == SFX_STOPPED ? "stopped"
                                                : "failed";
    board->news.ending = ending;
    bool is_watched = sfx_board_is_watched(board);
    sfx_board_unlock(board);
    if (is_watched)
        usleep(FAREWELL_MICROSECONDS);
}

static char *describe_ending(const struct sfx_run *run, int status)
{
    if (status == SFX_OK)
        return sfx_format("The results and report.html are in %s", run->folder.path);
    if (status == SFX_STOPPED)
        return sfx_format("To go on, run the case with --restart -o %s", run->folder.path);
    return sfx_format("%s", sfx_error_message());
}

void sfx_live_close(struct sfx_live *live, int status)
{
    if (!live)
        return;
    char *ending = NULL;
    if (live->server.daemon) {
        ending = describe_ending(live->run, status);
        post_ending(live, status, ending);
        sfx_board_close(live->subject.board);
    }
    sfx_server_stop(&live->server);
    if (live->subject.board)
        sfx_board_destroy(live->subject.board);
    free(ending);
    free(live->subject.scenes);
    free(live);
}
