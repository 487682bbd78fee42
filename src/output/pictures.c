/* The solver's views as pictures, which rank 0 draws. */
#include <math.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "src/output/slice.h"

/* Where the slice lies, along the axis that it does not show. */
static double position_of(const struct sfx_slice *slice)
{
    const struct sfx_grid *grid = &slice->target->solver->grid;
    if (!grid->terrain)
        return 0;
    return sfx_grid_centre(grid, slice->cut.vertical ? 1 : 2, slice->cut.index);
}

static char *format_place(const struct sfx_slice *slice)
{
    const struct sfx_grid *grid = &slice->target->solver->grid;
    const char *length = slice->target->solver->length.name;
    const struct sfx_cut cut = slice->cut;
    if (grid->cells[cut.vertical ? 1 : 2] == 1)
        return sfx_format("%s", "");
    if (!cut.vertical && sfx_grid_has_relief(grid))
        return sfx_format(" about %.3g %s above the ground",
                          sfx_terrain_centre(grid->terrain, cut.index), length);
    return sfx_format(" at %s = %.4g %s", cut.vertical ? "y" : "z", position_of(slice), length);
}

static int save_streamlines(const struct sfx_slice *slice, struct sfx_streamlines *lines)
{
    lines->upright = slice->cut.vertical;
    lines->position = position_of(slice);
    char *path = sfx_format("%s/streamlines.vtp", slice->target->folder);
    int status = sfx_streamlines_write(lines, path);
    free(path);
    return status;
}

static int save_picture(const struct sfx_slice *slice, const struct sfx_view *view, double time,
                        const double *values, const struct sfx_streamlines *lines)
{
    const struct sfx_solver *solver = slice->target->solver;
    char *place = format_place(slice);
    char *texts[] = {
        sfx_format("%s%s after %.*g %s", view->title, place, time == floor(time) ? 10 : 5, time,
                   solver->time.name),
        sfx_format("x (%s)", solver->length.name),
        sfx_format("%s (%s)", slice->cut.vertical ? "z" : "y", solver->length.name),
        sfx_format("%s/%s.png", slice->target->folder, view->name),
    };
    struct sfx_picture picture = {&slice->plane, values,   view->diverging, texts[0],
                                  texts[1],      texts[2], view->label,     lines};
    int status = sfx_picture_write(&picture, texts[3]);
    for (int i = 0; i < SFX_COUNT(texts); i++)
        free(texts[i]);
    free(place);
    return status;
}

/* The streamlines of the first view are also saved for ParaView. */
static int draw(const struct sfx_slice *slice, const struct sfx_view *view, bool is_first,
                double time, double *values, const double *v)
{
    struct sfx_streamlines lines = {0};
    if (v)
        sfx_streamlines_trace(&slice->plane, values, v, &lines);
    for (size_t i = 0; i < (size_t)slice->plane.columns * slice->plane.rows; i++) {
        values[i] = v ? hypot(values[i], v[i]) : values[i];
        values[i] = view->zero_is_empty && values[i] == 0 ? NAN : values[i];
    }
    int status = v && is_first ? save_streamlines(slice, &lines) : SFX_OK;
    if (status == SFX_OK)
        status = save_picture(slice, view, time, values, v ? &lines : NULL);
    sfx_streamlines_release(&lines);
    return status;
}

int sfx_pictures_write(const struct sfx_target *target, const struct sfx_frame *frame)
{
    struct sfx_view views[SFX_MOST_VIEWS];
    int count = target->solver->type->views(target->solver, frame->clock, views);
    int status = SFX_OK;
    for (int i = 0; i < count; i++) {
        const struct sfx_view *view = &views[i];
        struct sfx_slice slice;
        sfx_slice_open(&slice, target, view->cut);
        double *values = sfx_slice_gather(&slice, frame, view->field);
        double *v =
            view->second_field < 0 ? NULL : sfx_slice_gather(&slice, frame, view->second_field);
        if (sfx_rank() == 0 && status == SFX_OK)
            status = draw(&slice, view, i == 0, frame->clock.time, values, v);
        free(values);
        free(v);
        sfx_slice_close(&slice);
    }
    return sfx_agree_on(target->communicator, status);
}
