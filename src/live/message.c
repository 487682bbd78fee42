#include "src/live/message.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "src/frame/encode.h"

static const double seconds_between_fits = 0.2;
static const double slack = 0.15; /* of the span: how far an end may be off before it moves */

static void follow(struct sfx_steady_scale *scale, const struct sfx_shot *shot, bool refit)
{
    double now = sfx_wall_seconds(), fit[2];
    if (!refit && now - scale->fitted < seconds_between_fits)
        return;
    scale->fitted = now;
    sfx_picture_range(shot->values, sfx_lens_pixels(shot->lens), shot->scene->view.diverging, fit);
    double off = fmax(fabs(fit[0] - scale->range[0]), fabs(fit[1] - scale->range[1]));
    if (refit || off > slack * (fit[1] - fit[0]))
        memcpy(scale->range, fit, sizeof fit);
}

static char *format_header(const struct sfx_shot *shot, const struct sfx_parcel *parcel,
                           int64_t number, const double range[2], bool covered,
                           const struct sfx_coarse_flow *flow)
{
    json_t *header = sfx_frame_describe(shot, range);
    json_object_update_new(
        header, json_pack("{sI sI so ss sb s[iiii]}", "number", (json_int_t)number, "step",
                          (json_int_t)parcel->clock.step, "moment",
                          sfx_frame_moment(shot->lens->slice.target->solver, parcel->clock),
                          "state", parcel->state, "covered", covered, "blocks", flow->blocks[0],
                          flow->blocks[1], flow->pixels_per_block[0], flow->pixels_per_block[1]));
    char *text = json_dumps(header, JSON_COMPACT);
    json_decref(header);
    return text;
}

struct sfx_bytes sfx_frame_message(const struct sfx_shot *shot, const struct sfx_parcel *parcel,
                                   int64_t number, struct sfx_steady_scale *scale)
{
    size_t pixels = sfx_lens_pixels(shot->lens);
    uint8_t *planes = sfx_resize(NULL, pixels, 2);
    follow(scale, shot, parcel->refit);
    sfx_frame_shades(shot->values, pixels, scale->range, planes);
    bool covered = sfx_frame_cover(shot, planes + pixels);
    struct sfx_coarse_flow flow = {0};
    if (shot->flow[0])
        flow = sfx_frame_flow(shot);
    char *header = format_header(shot, parcel, number, scale->range, covered, &flow);

    const struct sfx_bytes parts[] = {
        {header, strlen(header) + 1},
        {(char *)planes, (1 + covered) * pixels},
        {(char *)flow.pairs, 2 * sizeof *flow.pairs * flow.blocks[0] * flow.blocks[1]},
    };
    struct sfx_bytes message = {sfx_resize(NULL, parts[0].size + parts[1].size + parts[2].size, 1)};
    for (int i = 0; i < SFX_COUNT(parts) && parts[i].data; i++) {
        memcpy(message.data + message.size, parts[i].data, parts[i].size);
        message.size += parts[i].size;
        free(parts[i].data);
    }
    return message;
}
