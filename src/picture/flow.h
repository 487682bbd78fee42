/* Following a velocity field across a view. Positions and lengths are in its pixels. */
#ifndef SFX_PICTURE_FLOW_H
#define SFX_PICTURE_FLOW_H

#include "src/picture/canvas.h"
#include "src/picture/view.h"

struct sfx_flow {
    const struct sfx_view *view;
    const double *u, *v;
    double rest_speed; /* at or below it, the flow has no direction */
};

struct sfx_flow_point {
    struct sfx_point at;
    struct sfx_point heading; /* a unit vector */
    double speed;             /* in the plane's units */
};

struct sfx_flow sfx_flow_create(const struct sfx_view *view, const double *u, const double *v);

/* False outside the view, in an obstacle and at rest. */
bool sfx_flow_probe(const struct sfx_flow *flow, struct sfx_point at, struct sfx_flow_point *point);

/* One RK4 step along the streamline, upstream if `length` is negative. False where it ends. */
bool sfx_flow_advance(const struct sfx_flow *flow, struct sfx_flow_point *point, double length);

#endif
