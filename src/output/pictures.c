/* The solver's views as pictures, which rank 0 draws. */
#include <math.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "src/output/family.h"

static int save_streamlines(const struct sfx_slice *slice, struct sfx_streamlines *lines)
{
    lines->upright = slice->cut.vertical;
    lines->position = slice->position;
    char *path = sfx_format("%s/streamlines.vtp", slice->target->folder);
    int status = sfx_streamlines_write(lines, path);
    free(path);
    return status;
}

static int save_picture(const struct sfx_slice *slice, const struct sfx_view *view, double time,
                        const double *values, const struct sfx_streamlines *lines)
{
    const struct sfx_solver *solver = slice->target->solver;
    char *texts[] = {
        sfx_format("%s%s %s %.*g%s%s%s", view->title, slice->place,
                   *solver->time.name ? "after" : "at t =", time == floor(time) ? 10 : 5, time,
                   SFX_UNIT_TEXT(" ", solver->time, "")),
        sfx_format("x%s%s%s", SFX_UNIT_TEXT(" (", solver->length, ")")),
        sfx_format("%s%s%s%s", slice->cut.vertical ? "z" : "y",
                   SFX_UNIT_TEXT(" (", solver->length, ")")),
        sfx_format("%s/%s.png", slice->target->folder, view->name),
    };
    struct sfx_picture picture = {&slice->plane, values,   view->diverging, texts[0],
                                  texts[1],      texts[2], view->label,     lines};
    int status = sfx_picture_write(&picture, texts[3]);
    for (int i = 0; i < SFX_COUNT(texts); i++)
        free(texts[i]);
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

static bool share_a_cut(const struct sfx_view *a, const struct sfx_view *b)
{
    return a->cut.vertical == b->cut.vertical && a->cut.index == b->cut.index;
}

int sfx_pictures_write(const struct sfx_target *target, const struct sfx_frame *frame)
{
    const struct sfx_family *family = sfx_family_of(&target->solver->tiling);
    struct sfx_view views[SFX_MOST_VIEWS];
    int count = target->solver->type->views(target->solver, frame->clock, views);
    struct sfx_slice *slice = NULL;
    int status = SFX_OK;
    for (int i = 0; i < count; i++) {
        const struct sfx_view *view = &views[i];
        if (!slice)
            slice = family->open_slice(target, view->cut);
        double *values = family->gather_slice(slice, frame, view->field);
        double *v =
            view->second_field < 0 ? NULL : family->gather_slice(slice, frame, view->second_field);
        if (sfx_rank() == 0 && status == SFX_OK)
            status = draw(slice, view, i == 0, frame->clock.time, values, v);
        free(values);
        free(v);
        if (i + 1 == count || !share_a_cut(view, view + 1)) {
            family->close_slice(slice);
            slice = NULL;
        }
    }
    return sfx_agree_on(target->communicator, status);
}
