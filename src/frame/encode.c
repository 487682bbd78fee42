#include "src/frame/encode.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "src/picture/ticks.h"
#include "src/run/print.h"

enum {
    NO_SHADE = UINT8_MAX,
    MOST_FLOW_BLOCKS = 96 /* along an axis */
};

static json_t *describe_axis(const char *name, struct sfx_unit unit, double low, double high,
                             double intervals)
{
    struct sfx_ticks ticks = sfx_ticks_choose(low, high, intervals);
    json_t *list = json_array();
    for (const struct sfx_tick *tick = ticks.items; tick < ticks.items + ticks.count; tick++)
        json_array_append_new(list, json_pack("[fs]", tick->share, tick->label));
    return json_pack("{so sf sf so}", "label",
                     json_sprintf("%s%s%s%s", name, SFX_UNIT_TEXT(" (", unit, ")")), "low", low,
                     "high", high, "ticks", list);
}

json_t *sfx_frame_describe(const struct sfx_shot *shot, const double range[2])
{
    const struct sfx_lens *lens = shot->lens;
    const struct sfx_view *view = &shot->scene->view;
    struct sfx_unit length = lens->slice.target->solver->length;
    const char *up = view->cut.vertical ? "z" : "y";
    return json_pack("{so si si sb so so so}", "title",
                     json_sprintf("%s%s", view->title, lens->slice.place), "columns",
                     lens->pixels[0], "rows", lens->pixels[1], "diverging", view->diverging, "x",
                     describe_axis("x", length, lens->low[0], lens->high[0], 6), "y",
                     describe_axis(up, length, lens->low[1], lens->high[1], 4), "scale",
                     describe_axis(view->label, (struct sfx_unit){"", ""}, range[0], range[1], 4));
}

json_t *sfx_frame_moment(const struct sfx_solver *solver, struct sfx_clock clock)
{
    return json_string(sfx_moment_text(clock, solver->time).text);
}

void sfx_frame_shades(const float *values, size_t count, const double range[2], uint8_t *shades)
{
    double low = range[0], scale = SFX_SHADES / (range[1] - range[0]);
    for (size_t i = 0; i < count; i++) {
        double shade = SFX_MIN(SFX_MAX((values[i] - low) * scale, 0), SFX_SHADES - 1);
        shades[i] = isnan(values[i]) ? NO_SHADE : (uint8_t)shade;
    }
}

bool sfx_frame_cover(const struct sfx_shot *shot, uint8_t *cover)
{
    const float *shares = shot->cover;
    size_t count = sfx_lens_pixels(shot->lens);
    uint8_t any = 0;
    for (size_t i = 0; i < count; i++) {
        cover[i] = (uint8_t)(shares[i] * UINT8_MAX + 0.01F);
        any |= cover[i];
    }
    return any;
}

static float *sum_blocks(const struct sfx_shot *shot, const struct sfx_coarse_flow *flow)
{
    const int *pixels = shot->lens->pixels;
    float *sums = sfx_alloc((size_t)flow->blocks[0] * flow->blocks[1], 2 * sizeof *sums);
    for (int row = 0, pixel = 0; row < pixels[1]; row++) {
        float *line = sums + (ptrdiff_t)2 * flow->blocks[0] * (row / flow->pixels_per_block[1]);
        for (int column = 0; column < pixels[0]; column++, pixel++) {
            float *pair = line + (ptrdiff_t)2 * (column / flow->pixels_per_block[0]);
            if (isfinite(shot->flow[0][pixel] + shot->flow[1][pixel])) {
                pair[0] += shot->flow[0][pixel];
                pair[1] += shot->flow[1][pixel];
            }
        }
    }
    return sums;
}

struct sfx_coarse_flow sfx_frame_flow(const struct sfx_shot *shot)
{
    struct sfx_coarse_flow flow;
    for (int axis = 0; axis < 2; axis++) {
        flow.pixels_per_block[axis] = SFX_CEIL_DIV(shot->lens->pixels[axis], MOST_FLOW_BLOCKS);
        flow.blocks[axis] = SFX_CEIL_DIV(shot->lens->pixels[axis], flow.pixels_per_block[axis]);
    }
    int count = 2 * flow.blocks[0] * flow.blocks[1];
    float *sums = sum_blocks(shot, &flow);
    float largest = 0;
    for (int i = 0; i < count; i++)
        largest = SFX_MAX(largest, fabsf(sums[i]));
    flow.pairs = sfx_alloc(count, sizeof *flow.pairs);
    for (int i = 0; i < count && isnormal(largest); i++)
        flow.pairs[i] = (int16_t)(sums[i] / largest * INT16_MAX);
    free(sums);
    return flow;
}
