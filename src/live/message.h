/* A frame as it goes to a viewer. docs/live.md has the format. */
#ifndef SFX_LIVE_MESSAGE_H
#define SFX_LIVE_MESSAGE_H

#include "src/frame/camera.h"
#include "src/live/courier.h"

/* A colour scale that follows the field without flickering. */
struct sfx_steady_scale {
    double range[2];
    double fitted; /* when, on the wall clock */
};

struct sfx_bytes sfx_frame_message(const struct sfx_shot *shot, const struct sfx_parcel *parcel,
                                   int64_t number, struct sfx_steady_scale *scale);

#endif
