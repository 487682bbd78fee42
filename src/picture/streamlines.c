/* Evenly spaced streamlines after Jobard and Lefer: a line starts one spacing beside an earlier one
 * and ends when it comes within half a spacing of any. Lengths are in the pixels of the view, so
 * that the spacing is even in a stretched picture too. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "src/picture/flow.h"

enum {
    NONE = -1,
    STEPS_PER_SPACING = 8,
    /* A line's own points crowd it only from further back than this. */
    RECENT_STEPS = 2 * STEPS_PER_SPACING,
    FEWEST_POINTS = 3 * STEPS_PER_SPACING / 2,
    POINTS_PER_SEED = 3,
    FEWEST_LINES_ACROSS = 14,
};

static const double widest_spacing = 20;
static const double end_clearance = 0.5;   /* in spacings */
static const double seed_clearance = 0.95; /* in spacings */

struct node {
    struct sfx_flow_point point;
    int step; /* from the seed of its line; negative upstream */
    int next_in_bin;
};

struct tracer {
    struct sfx_flow flow;
    double spacing;
    /* Line after line, each as its seed, the points downstream, then those upstream. */
    struct node *nodes;
    int count, capacity;
    /* The newest node in each square of one spacing, with a border of empty squares. */
    int *bins;
    int bin_columns;
};

static int *bin_at(const struct tracer *tracer, struct sfx_point at)
{
    int column = (int)(at.x / tracer->spacing) + 1;
    int row = (int)(at.y / tracer->spacing) + 1;
    return &tracer->bins[row * tracer->bin_columns + column];
}

static void push(struct tracer *tracer, struct sfx_flow_point point, int step)
{
    if (tracer->count == tracer->capacity) {
        tracer->capacity *= 2;
        tracer->nodes = sfx_resize(tracer->nodes, tracer->capacity, sizeof *tracer->nodes);
    }
    int *bin = bin_at(tracer, point.at);
    tracer->nodes[tracer->count] = (struct node){point, step, *bin};
    *bin = tracer->count++;
}

static void pop(struct tracer *tracer)
{
    const struct node *node = &tracer->nodes[--tracer->count];
    *bin_at(tracer, node->point.at) = node->next_in_bin;
}

/* Points of its own that still lie ahead do not stop a line, so that a closed orbit closes. */
static bool may_approach(const struct node *own, const struct sfx_flow_point *point, int step)
{
    double downstream = (own->point.at.x - point->at.x) * point->heading.x +
                        (own->point.at.y - point->at.y) * point->heading.y;
    return abs(own->step - step) <= RECENT_STEPS || downstream * step > 0;
}

/* `point` would be at `step` of the line whose seed is node `seed`. */
static bool is_crowded(const struct tracer *tracer, const struct sfx_flow_point *point, int seed,
                       int step)
{
    double clearance = tracer->spacing * (step == 0 ? seed_clearance : end_clearance);
    const int *home = bin_at(tracer, point->at);
    for (int square = 0; square < 9; square++) {
        int newest = home[(square / 3 - 1) * tracer->bin_columns + square % 3 - 1];
        for (int i = newest; i != NONE; i = tracer->nodes[i].next_in_bin) {
            const struct node *node = &tracer->nodes[i];
            double dx = node->point.at.x - point->at.x;
            double dy = node->point.at.y - point->at.y;
            if (dx * dx + dy * dy < clearance * clearance &&
                (i < seed || !may_approach(node, point, step)))
                return true;
        }
    }
    return false;
}

static void extend(struct tracer *tracer, int seed, int sense)
{
    struct sfx_flow_point point = tracer->nodes[seed].point;
    double length = sense * tracer->spacing / STEPS_PER_SPACING;
    for (int step = sense; sfx_flow_advance(&tracer->flow, &point, length); step += sense) {
        if (is_crowded(tracer, &point, seed, step))
            return;
        push(tracer, point, step);
    }
}

static void try_seed(struct tracer *tracer, struct sfx_point at)
{
    int seed = tracer->count;
    struct sfx_flow_point point;
    if (!sfx_flow_probe(&tracer->flow, at, &point) || is_crowded(tracer, &point, seed, 0))
        return;
    push(tracer, point, 0);
    extend(tracer, seed, 1);
    extend(tracer, seed, -1);
    if (tracer->count - seed < FEWEST_POINTS)
        while (tracer->count > seed)
            pop(tracer);
}

/* Starts a line, then its neighbours, then theirs. */
static void spread_from(struct tracer *tracer, struct sfx_point at)
{
    int first = tracer->count;
    try_seed(tracer, at);
    for (int i = first; i < tracer->count; i += POINTS_PER_SEED) {
        struct sfx_flow_point point = tracer->nodes[i].point;
        double dx = -point.heading.y * tracer->spacing;
        double dy = point.heading.x * tracer->spacing;
        try_seed(tracer, (struct sfx_point){point.at.x + dx, point.at.y + dy});
        try_seed(tracer, (struct sfx_point){point.at.x - dx, point.at.y - dy});
    }
}

static void fill_view(struct tracer *tracer, const struct sfx_view *view)
{
    /* Off the centre line, where a symmetric flow often stagnates, and symmetric about it. */
    double half = tracer->spacing / 2;
    spread_from(tracer, (struct sfx_point){half, view->y.pixels / 2.0 + half});
    /* Obstacles and still water cut off regions that no neighbour reaches. */
    for (int row = 1; row * half < view->y.pixels; row++)
        for (int column = 1; column * half < view->x.pixels; column++)
            spread_from(tracer, (struct sfx_point){column * half, row * half});
}

static void collect_line(const struct tracer *tracer, int seed, int end,
                         struct sfx_streamlines *lines)
{
    const struct sfx_view *view = tracer->flow.view;
    int upstream = SFX_MAX(-tracer->nodes[end - 1].step, 0);
    for (int i = seed; i < end; i++) {
        const struct node *node = &tracer->nodes[i];
        int place = seed + upstream + node->step;
        lines->points[place][0] = view->x.low + node->point.at.x / view->x.scale;
        lines->points[place][1] = view->y.low + node->point.at.y / view->y.scale;
        lines->speeds[place] = node->point.speed;
    }
    lines->ends[lines->count++] = end;
}

static void collect(const struct tracer *tracer, struct sfx_streamlines *lines)
{
    lines->count = 0;
    lines->ends = sfx_alloc(tracer->count / FEWEST_POINTS, sizeof *lines->ends);
    lines->points = sfx_alloc(tracer->count, sizeof *lines->points);
    lines->speeds = sfx_alloc(tracer->count, sizeof *lines->speeds);
    int seed = 0;
    for (int end = 1; end <= tracer->count; end++) {
        if (end == tracer->count || tracer->nodes[end].step == 0) {
            collect_line(tracer, seed, end, lines);
            seed = end;
        }
    }
}

void sfx_streamlines_trace(const struct sfx_plane *plane, const double *u, const double *v,
                           struct sfx_streamlines *lines)
{
    struct sfx_view view = sfx_view_create(plane);
    struct tracer tracer = {.flow = sfx_flow_create(&view, u, v), .capacity = 1024};
    tracer.nodes = sfx_alloc(tracer.capacity, sizeof *tracer.nodes);
    tracer.spacing = fmin(widest_spacing, fmin(view.x.pixels, view.y.pixels) / FEWEST_LINES_ACROSS);
    tracer.bin_columns = (int)(view.x.pixels / tracer.spacing) + 3;
    int bins = tracer.bin_columns * ((int)(view.y.pixels / tracer.spacing) + 3);
    tracer.bins = sfx_alloc(bins, sizeof *tracer.bins);
    for (int i = 0; i < bins; i++)
        tracer.bins[i] = NONE;

    fill_view(&tracer, &view);
    collect(&tracer, lines);
    free(tracer.nodes);
    free(tracer.bins);
    sfx_view_release(&view);
}

void sfx_streamlines_release(struct sfx_streamlines *lines)
{
    free(lines->ends);
    free(lines->points);
    free(lines->speeds);
    *lines = (struct sfx_streamlines){0};
}
