/* The file is read back, so a run that was restarted shows all its records, and the stepping pays
 * nothing. */
#include "src/run/report_animation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "src/frame/encode.h"
#include "src/output/slab.h"
#include "src/page/assets.h"
#include "src/page/page.h"

enum {
    FEWEST_FRAMES = 3,
    FRAMES_OF_A_LARGE_RUN = 6,
    MOST_FRAMES = 60,
    MOST_PIXELS = 5000000 /* of all frames, to keep the page small enough to send */
};

/* Of the records that a rank goes through, so that the end of a run is not put off. */
static const double most_bytes = 4e9;

struct film {
    struct sfx_camera camera;
    struct sfx_scene scene;
    int count;
    /* On rank 0. */
    struct sfx_shot last;
    float *values;
    json_t *moments;
};

static int load_record(struct film *film, struct sfx_nc *file, int record)
{
    struct sfx_solver *solver = film->camera.target.solver;
    struct sfx_channels channels = sfx_scene_channels(&film->scene);
    int levels = solver->snapshot.shape.planes / solver->field_count;
    void **cells = sfx_array_acquire(&solver->snapshot, STARPU_W);
    for (const int *field = channels.fields; field < channels.fields + channels.count; field++)
        sfx_nc_read_slab(file,
                         &(struct sfx_nc_slab){solver->fields[*field].name, record,
                                               &solver->snapshot, cells, *field * levels, levels});
    sfx_array_release(&solver->snapshot, cells);
    return sfx_nc_check(file);
}

static int most_frames(const struct sfx_camera *camera)
{
    const struct sfx_array_shape *shape = &camera->target.solver->snapshot.shape;
    double bytes = (double)shape->columns * shape->rows * shape->planes * shape->item_size;
    double affordable = fmax(most_bytes * sfx_rank_count() / bytes, FRAMES_OF_A_LARGE_RUN);
    return (int)fmin(fmin(affordable, MOST_FRAMES),
                     MOST_PIXELS / (double)sfx_lens_pixels(&camera->lens));
}

static int shoot(struct film *film, struct sfx_nc *file, const struct sfx_records *records)
{
    sfx_camera_aim(&film->camera, &film->scene);
    size_t pixels = sfx_lens_pixels(&film->camera.lens);
    int most = most_frames(&film->camera);
    int stride = SFX_CEIL_DIV(records->count - 1, most - 1);
    film->count = SFX_CEIL_DIV(records->count - 1, stride) + 1;
    film->values = sfx_alloc(sfx_rank() == 0 ? film->count * pixels : 0, sizeof *film->values);
    for (int frame = 0; frame < film->count; frame++) {
        int record = SFX_MIN(frame * stride, records->count - 1);
        SFX_TRY(load_record(film, file, record));
        sfx_camera_submit(&film->camera, &film->scene, 0);
        sfx_camera_fetch(&film->camera, &film->scene, 0);
        film->last = sfx_camera_gather(&film->camera, &film->scene);
        if (sfx_rank() == 0)
            memcpy(film->values + frame * pixels, film->last.values, pixels * sizeof(float));
        json_array_append_new(
            film->moments, sfx_frame_moment(film->camera.target.solver, records->clocks[record]));
    }
    return SFX_OK;
}

/* The frames share one colour scale. They stand one above the other in a grey picture, and the
 * cover follows them. */
static char *format_film(const struct film *film)
{
    const struct sfx_lens *lens = &film->camera.lens;
    size_t pixels = sfx_lens_pixels(lens), all = film->count * pixels;
    double range[2];
    sfx_picture_range(film->values, all, film->scene.view.diverging, range);
    uint8_t *planes = sfx_alloc(all + pixels, 1);
    sfx_frame_shades(film->values, all, range, planes);
    sfx_frame_cover(&film->last, planes + all);
    json_t *description = sfx_frame_describe(&film->last, range);
    json_object_set(description, "moments", film->moments);
    char *text = json_dumps(description, JSON_COMPACT);

    struct sfx_page page;
    sfx_page_begin_fragment(&page);
    sfx_page_element(&page, "h2", "Animation");
    fputs("<div id=film>\n", page.stream);
    sfx_page_element(&page, "span hidden", text);
    sfx_page_hidden_greys(&page, planes, lens->pixels[0], (film->count + 1) * lens->pixels[1]);
    fputs("</div>\n", page.stream);
    sfx_page_viewer_script(&page, sfx_asset_animation_js);
    free(text);
    json_decref(description);
    free(planes);
    return sfx_page_finish_fragment(&page);
}

static int animate(struct sfx_solver *solver, struct sfx_nc *file,
                   const struct sfx_records *records, char **html)
{
    struct sfx_scene *scenes;
    sfx_scenes_list(solver, &scenes);
    struct film film = {.scene = scenes[0], .moments = json_array()};
    free(scenes);
    film.scene.flow[0] = SFX_NO_FIELD;
    if (solver->strokes.count > 0) { /* the file has only the last obstacles */
        film.scene.solid = SFX_NO_FIELD;
        film.scene.view.zero_is_empty = true;
    }
    sfx_camera_open(&film.camera, solver);
    int status = shoot(&film, file, records);
    if (status == SFX_OK && sfx_rank() == 0)
        *html = format_film(&film);
    sfx_camera_close(&film.camera);
    json_decref(film.moments);
    free(film.values);
    return status;
}

int sfx_report_animation(struct sfx_solver *solver, const char *folder, char **html)
{
    char *path = sfx_format("%s/fields.nc", folder);
    struct sfx_nc file;
    struct sfx_records records = {0};
    int status = sfx_nc_open(&file, MPI_COMM_WORLD, path, false);
    if (status == SFX_OK)
        sfx_fields_list(&file, INT64_MAX, &records);
    if (status == SFX_OK && records.count >= FEWEST_FRAMES)
        status = animate(solver, &file, &records, html);
    free(records.clocks);
    free(path);
    return sfx_nc_close(&file, status);
}
