#include "src/live/routes.h"

#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "src/frame/encode.h"
#include "src/json/json.h"
#include "src/run/print.h"
#include "src/run/report_charts.h"

static const char html[] = "text/html; charset=utf-8";
static const double farthest = 1e9, most_frames = 1e15, fastest_rate = 1000;
static const struct sfx_reply nothing = {MHD_HTTP_NO_CONTENT};

struct parameter {
    const char *name;
    double least, most;
    double *value; /* a NaN must be replaced; any other is the default */
};

static int read_parameters(const struct sfx_request *request, const struct parameter *parameters,
                           int count)
{
    for (const struct parameter *p = parameters; p < parameters + count; p++) {
        const char *text = sfx_request_value(request, p->name);
        char *end = NULL;
        if (text)
            *p->value = strtod(text, &end);
        if ((text && (*end || !*text)) || !(*p->value >= p->least && *p->value <= p->most))
            return sfx_fail(SFX_BAD_INPUT, "%s needs a number from %g to %g", p->name, p->least,
                            p->most);
    }
    return SFX_OK;
}

static struct sfx_reply bad_request(void)
{
    return sfx_reply_refusal(MHD_HTTP_BAD_REQUEST, sfx_error_message());
}

static struct sfx_reply get_page(const struct sfx_subject *subject,
                                 const struct sfx_request *request)
{
    (void)request;
    return sfx_reply_text(MHD_HTTP_OK, html, sfx_live_page(subject));
}

static struct sfx_reply get_frame(const struct sfx_subject *subject,
                                  const struct sfx_request *request)
{
    double after = 0;
    if (read_parameters(request, &(struct parameter){"after", 0, most_frames, &after}, 1) != SFX_OK)
        return bad_request();
    struct sfx_bytes frame = sfx_board_await(subject->board, after);
    return frame.data ? (struct sfx_reply){MHD_HTTP_OK, "application/octet-stream", frame}
                      : nothing;
}

static struct sfx_reply get_status(const struct sfx_subject *subject,
                                   const struct sfx_request *request)
{
    (void)request;
    sfx_board_lock(subject->board);
    const struct sfx_news news = subject->board->news;
    const struct sfx_wishes wishes = subject->board->wishes;
    json_t *workers = json_incref(subject->board->workers);
    sfx_board_unlock(subject->board);
    bool is_timed = news.estimate.rate > 0; /* not before the first step */
    const struct sfx_words left = sfx_seconds_text(is_timed ? news.estimate.left : 0);
    json_t *status = json_pack(
        "{ss sI so sf sf ss ss s{si sf sb sf} so}", "state", news.state, "step",
        (json_int_t)news.clock.step, "moment", sfx_frame_moment(subject->solver, news.clock),
        "seconds", news.estimate.elapsed, "done", news.estimate.done, "rate",
        sfx_count_text(news.estimate.rate).text, "left", is_timed ? left.text : "", "shown",
        "scene", wishes.choice.scene, "depth", wishes.choice.depth, "streamlines",
        wishes.choice.streamlines, "rate", wishes.rate, "workers", workers);
    if (news.ending)
        json_object_set_new(status, "ending", sfx_json_string(news.ending));
    char *text = json_dumps(status, JSON_COMPACT);
    json_decref(status);
    return sfx_reply_text(MHD_HTTP_OK, "application/json", text);
}

static struct sfx_reply get_charts(const struct sfx_subject *subject,
                                   const struct sfx_request *request)
{
    (void)request;
    sfx_board_lock(subject->board);
    struct sfx_history series = sfx_history_copy(&subject->board->series);
    sfx_board_unlock(subject->board);
    struct sfx_page page;
    sfx_page_begin_fragment(&page);
    sfx_chart_series(&page, subject->solver, &series);
    free(series.values);
    return sfx_reply_text(MHD_HTTP_OK, html, sfx_page_finish_fragment(&page));
}

static struct sfx_reply post_show(const struct sfx_subject *subject,
                                  const struct sfx_request *request)
{
    double scene = 0, streamlines = 1, rate = 0;
    const struct parameter parameters[] = {{"scene", 0, subject->scene_count - 1, &scene},
                                           {"streamlines", 0, 1, &streamlines},
                                           {"rate", 0, fastest_rate, &rate}};
    if (read_parameters(request, parameters, SFX_COUNT(parameters)) != SFX_OK)
        return bad_request();
    const struct sfx_scene *chosen = &subject->scenes[(int)scene];
    double depth = chosen->depth;
    if (read_parameters(request, &(struct parameter){"depth", 0, 1, &depth}, 1) != SFX_OK)
        return bad_request();
    sfx_board_lock(subject->board);
    subject->board->wishes.choice =
        (struct sfx_choice){(int)scene, chosen->movable ? depth : chosen->depth, streamlines > 0};
    subject->board->wishes.rate = rate;
    sfx_board_unlock(subject->board);
    return nothing;
}

static struct sfx_reply post_button(const struct sfx_subject *subject,
                                    const struct sfx_request *request)
{
    sfx_board_lock(subject->board);
    if (strcmp(request->path, "/stop") == 0)
        subject->board->wishes.stop = true;
    else
        subject->board->wishes.pause = strcmp(request->path, "/pause") == 0;
    sfx_board_unlock(subject->board);
    return nothing;
}

static struct sfx_reply post_stroke(const struct sfx_subject *subject,
                                    const struct sfx_request *request)
{
    struct sfx_stroke stroke = {{NAN, NAN}, {NAN, NAN}, NAN, 1};
    const struct parameter parameters[] = {
        {"x0", -farthest, farthest, &stroke.from[0]}, {"y0", -farthest, farthest, &stroke.from[1]},
        {"x1", -farthest, farthest, &stroke.to[0]},   {"y1", -farthest, farthest, &stroke.to[1]},
        {"radius", 0, farthest, &stroke.radius},      {"solid", 0, 1, &stroke.solid}};
    if (!subject->solver->type->draw)
        return sfx_reply_refusal(MHD_HTTP_BAD_REQUEST, "this solver takes no drawn obstacles");
    if (read_parameters(request, parameters, SFX_COUNT(parameters)) != SFX_OK)
        return bad_request();
    struct sfx_board *board = subject->board;
    sfx_board_lock(board);
    bool taken = board->stroke_count < SFX_MOST_WAITING_STROKES && !board->wishes.stop;
    if (taken)
        board->strokes[board->stroke_count++] = stroke;
    sfx_board_unlock(board);
    return taken ? nothing : sfx_reply_refusal(MHD_HTTP_CONFLICT, "the run takes no stroke now");
}

struct sfx_reply sfx_live_answer(void *context, const struct sfx_request *request)
{
    static const struct route {
        const char *method, *path;
        struct sfx_reply (*answer)(const struct sfx_subject *, const struct sfx_request *);
    } routes[] = {
        {"GET", "/", get_page},           {"GET", "/frame", get_frame},
        {"GET", "/status", get_status},   {"GET", "/charts", get_charts},
        {"POST", "/show", post_show},     {"POST", "/pause", post_button},
        {"POST", "/resume", post_button}, {"POST", "/stop", post_button},
        {"POST", "/draw", post_stroke},
    };
    for (const struct route *route = routes; route < routes + SFX_COUNT(routes); route++) {
        if (strcmp(request->method, route->method) == 0 && strcmp(request->path, route->path) == 0)
            return route->answer(context, request);
    }
    return sfx_reply_refusal(MHD_HTTP_NOT_FOUND, "the live page makes no such request");
}
