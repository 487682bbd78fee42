#include "src/picture/flow.h"

#include <math.h>

enum {
    SPEED_SAMPLES = 64, /* along each axis */
    MAX_WALL_PROBES = 64,
};

static const double rest_share = 1e-6; /* of the largest speed */

static double finite_or_zero(double value)
{
    return isfinite(value) ? value : 0;
}

static double along_row(const double *row, struct sfx_bracket x)
{
    double first = finite_or_zero(row[x.first]);
    return first + x.share * (finite_or_zero(row[x.second]) - first);
}

static double bilinear(const double *values, size_t columns, struct sfx_bracket x,
                       struct sfx_bracket y)
{
    double below = along_row(values + y.first * columns, x);
    return below + y.share * (along_row(values + y.second * columns, x) - below);
}

/* False at rest. */
static bool sample(const struct sfx_flow *flow, struct sfx_point at, struct sfx_flow_point *point)
{
    const struct sfx_view *view = flow->view;
    struct sfx_bracket x = sfx_view_bracket(&view->x, at.x);
    struct sfx_bracket y = sfx_view_bracket(&view->y, at.y);
    double u = bilinear(flow->u, view->x.cells, x, y);
    double v = bilinear(flow->v, view->x.cells, x, y);
    struct sfx_point rate = {u * view->x.scale, v * view->y.scale};
    double pace = sqrt(rate.x * rate.x + rate.y * rate.y);
    double speed = sqrt(u * u + v * v);
    if (!(speed > flow->rest_speed && isfinite(speed) && isnormal(pace)))
        return false;
    *point = (struct sfx_flow_point){at, {rate.x / pace, rate.y / pace}, speed};
    return true;
}

struct sfx_flow sfx_flow_create(const struct sfx_view *view, const double *u, const double *v)
{
    struct sfx_flow flow = {view, u, v, 0};
    double largest = 0;
    for (int row = 0; row < SPEED_SAMPLES; row++) {
        for (int column = 0; column < SPEED_SAMPLES; column++) {
            struct sfx_point at = {(column + 0.5) * view->x.pixels / SPEED_SAMPLES,
                                   (row + 0.5) * view->y.pixels / SPEED_SAMPLES};
            struct sfx_flow_point point;
            if (sfx_flow_probe(&flow, at, &point))
                largest = fmax(largest, point.speed);
        }
    }
    flow.rest_speed = rest_share * largest;
    return flow;
}

bool sfx_flow_probe(const struct sfx_flow *flow, struct sfx_point at, struct sfx_flow_point *point)
{
    const struct sfx_view *view = flow->view;
    bool inside = at.x >= 0 && at.x <= view->x.pixels && at.y >= 0 && at.y <= view->y.pixels;
    return inside && !sfx_view_is_solid(view, at.x, at.y) && sample(flow, at, point);
}

static struct sfx_point moved(struct sfx_point from, struct sfx_point direction, double length)
{
    return (struct sfx_point){from.x + length * direction.x, from.y + length * direction.y};
}

/* A wall of a fine mask may be thinner than a step. */
static bool crosses_wall(const struct sfx_view *view, struct sfx_point from, struct sfx_point to)
{
    const struct sfx_mask *mask = view->plane->solid;
    if (!mask)
        return false;
    struct sfx_point step = {to.x - from.x, to.y - from.y};
    double crossed =
        fabs(step.x) * mask->width / view->x.pixels + fabs(step.y) * mask->height / view->y.pixels;
    int probes = (int)SFX_MIN(2 * crossed + 1, MAX_WALL_PROBES);
    for (int i = 1; i < probes; i++) {
        struct sfx_point at = moved(from, step, (double)i / probes);
        if (sfx_view_is_solid(view, at.x, at.y))
            return true;
    }
    return false;
}

/* Shortens a step that would leave the view, so that the line ends on its edge. */
static struct sfx_point stop_at_edge(const struct sfx_view *view, struct sfx_point from,
                                     struct sfx_point step)
{
    double room_x = step.x > 0 ? view->x.pixels - from.x : from.x;
    double room_y = step.y > 0 ? view->y.pixels - from.y : from.y;
    double share = 1;
    if (room_x < fabs(step.x))
        share = room_x / fabs(step.x);
    if (room_y < share * fabs(step.y))
        share = room_y / fabs(step.y);
    struct sfx_point to = moved(from, step, share);
    return (struct sfx_point){SFX_MIN(SFX_MAX(to.x, 0), view->x.pixels),
                              SFX_MIN(SFX_MAX(to.y, 0), view->y.pixels)};
}

bool sfx_flow_advance(const struct sfx_flow *flow, struct sfx_flow_point *point, double length)
{
    struct sfx_point from = point->at;
    struct sfx_point k1 = point->heading;
    struct sfx_flow_point k2;
    struct sfx_flow_point k3;
    struct sfx_flow_point k4;
    if (!sample(flow, moved(from, k1, length / 2), &k2) ||
        !sample(flow, moved(from, k2.heading, length / 2), &k3) ||
        !sample(flow, moved(from, k3.heading, length), &k4))
        return false;
    struct sfx_point mean = {(k1.x + 2 * (k2.heading.x + k3.heading.x) + k4.heading.x) / 6,
                             (k1.y + 2 * (k2.heading.y + k3.heading.y) + k4.heading.y) / 6};
    /* Headings that disagree mean that the step has passed over a stagnation point. */
    if (mean.x * mean.x + mean.y * mean.y < 0.7)
        return false;

    struct sfx_point step = {length * mean.x, length * mean.y};
    struct sfx_point to = stop_at_edge(flow->view, from, step);
    bool was_on_edge = fabs(to.x - from.x) + fabs(to.y - from.y) < 1e-6;
    return !was_on_edge && !crosses_wall(flow->view, from, to) && sfx_flow_probe(flow, to, point);
}
