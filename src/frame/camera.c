#include "src/frame/camera.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "graphs/runtime/ranks.h"

/* Beyond it, a cell has so little fluid that its values are noise. */
static const float fullest_cover = 0.9F;

/* After those of the channels. */
enum {
    VALUES = SFX_MOST_CHANNELS,
    COVER,
    OUTSIDE, /* NaN there, and 0 within the mesh */
    PLANES
};

void sfx_camera_open(struct sfx_camera *camera, struct sfx_solver *solver)
{
    *camera = (struct sfx_camera){.target = {solver}};
    MPI_Comm_dup(MPI_COMM_WORLD, &camera->target.communicator);
    camera->counts = sfx_alloc(sfx_rank_count(), sizeof *camera->counts);
    camera->starts = sfx_alloc(sfx_rank_count(), sizeof *camera->starts);
}

static void release_cut(struct sfx_camera *camera)
{
    sfx_sampler_destroy(&camera->sampler);
    free(camera->own);
    free(camera->pixels);
    free(camera->samples);
    free(camera->planes);
}

void sfx_camera_close(struct sfx_camera *camera)
{
    release_cut(camera);
    free(camera->counts);
    free(camera->starts);
    MPI_Comm_free(&camera->target.communicator);
}

bool sfx_camera_sees(const struct sfx_camera *camera, const struct sfx_scene *scene)
{
    return camera->sampler.solver && camera->lens.slice.cut.vertical == scene->view.cut.vertical &&
           camera->lens.depth == scene->depth;
}

/* `width` items of a type for each stencil. */
static void gather(const struct sfx_camera *camera, const void *own, int width, MPI_Datatype item,
                   void *all)
{
    MPI_Datatype type;
    MPI_Request request;
    MPI_Type_contiguous(width, item, &type);
    MPI_Type_commit(&type);
    MPI_Igatherv(own, camera->count, type, all, camera->counts, camera->starts, type, 0,
                 camera->target.communicator, &request);
    sfx_wait_politely(&request);
    MPI_Type_free(&type);
}

static void gather_pixels(struct sfx_camera *camera, const struct sfx_stencils *stencils)
{
    int *own = NULL;
    camera->count = 0;
    FOR_EACH_TILE (tile, &camera->target.solver->tiling) {
        own = sfx_resize(own, camera->count + stencils[tile].count, sizeof *own);
        for (size_t i = 0; i < stencils[tile].count; i++)
            own[camera->count++] = stencils[tile].pixels[i];
    }
    MPI_Gather(&camera->count, 1, MPI_INT, camera->counts, 1, MPI_INT, 0,
               camera->target.communicator);
    camera->total = 0;
    for (int rank = 0; rank < sfx_rank_count(); rank++) {
        camera->starts[rank] = camera->total;
        camera->total += camera->counts[rank];
    }
    camera->pixels = sfx_alloc(camera->total, sizeof *camera->pixels);
    gather(camera, own, 1, MPI_INT, camera->pixels);
    free(own);
}

static float *plane_of(const struct sfx_camera *camera, int plane)
{
    return camera->planes + plane * sfx_lens_pixels(&camera->lens);
}

static void make_room(struct sfx_camera *camera)
{
    size_t pixels = sfx_rank() == 0 ? sfx_lens_pixels(&camera->lens) : 0;
    camera->own = sfx_alloc(camera->count, SFX_MOST_CHANNELS * sizeof(float));
    camera->samples = sfx_alloc(camera->total, SFX_MOST_CHANNELS * sizeof(float));
    camera->planes = sfx_alloc(pixels, PLANES * sizeof(float));
    for (size_t pixel = 0; pixel < pixels; pixel++)
        plane_of(camera, OUTSIDE)[pixel] = NAN;
    for (int i = 0; i < camera->total; i++)
        plane_of(camera, OUTSIDE)[camera->pixels[i]] = 0;
}

void sfx_camera_aim(struct sfx_camera *camera, const struct sfx_scene *scene)
{
    const struct sfx_solver *solver = camera->target.solver;
    release_cut(camera);
    camera->lens = (struct sfx_lens){{&camera->target, scene->view.cut}, scene->depth};
    struct sfx_stencils *stencils = sfx_alloc(solver->tiling.local, sizeof *stencils);
    (solver->space ? sfx_lens_on_nodes : sfx_lens_on_grid)(&camera->lens, stencils);
    sfx_sampler_create(&camera->sampler, solver, stencils);
    gather_pixels(camera, stencils);
    make_room(camera);
    FOR_EACH_TILE (tile, &solver->tiling)
        sfx_stencils_release(&stencils[tile]);
    free(stencils);
}

/* Adds the field if it is new. */
static int channel_of(struct sfx_channels *channels, int field)
{
    int channel = 0;
    while (channel < channels->count && channels->fields[channel] != field)
        channel++;
    if (channel == channels->count)
        channels->fields[channels->count++] = field;
    return channel;
}

/* A speed's two fields are also its flow's, so four channels are enough. */
struct sfx_channels sfx_scene_channels(const struct sfx_scene *scene)
{
    struct sfx_channels channels = {1, {scene->view.field}};
    if (scene->view.second_field != SFX_NO_FIELD)
        channel_of(&channels, scene->view.second_field);
    for (int axis = 0; axis < 2 && sfx_scene_has_flow(scene); axis++)
        channel_of(&channels, scene->flow[axis]);
    if (scene->solid != SFX_NO_FIELD)
        channel_of(&channels, scene->solid);
    return channels;
}

void sfx_camera_submit(struct sfx_camera *camera, const struct sfx_scene *scene, int slot)
{
    sfx_sampler_submit(&camera->sampler, slot, sfx_scene_channels(scene));
}

void sfx_camera_fetch(struct sfx_camera *camera, const struct sfx_scene *scene, int slot)
{
    sfx_sampler_read(&camera->sampler, slot, sfx_scene_channels(scene).count, camera->own);
}

static void sum_channel(const struct sfx_camera *camera, int channel, int channels)
{
    float *plane = plane_of(camera, channel);
    memcpy(plane, plane_of(camera, OUTSIDE), sfx_lens_pixels(&camera->lens) * sizeof *plane);
    for (ptrdiff_t i = 0; i < camera->total; i++)
        plane[camera->pixels[i]] += camera->samples[i * channels + channel];
}

static void develop(const struct sfx_camera *camera, struct sfx_shot *shot, const float *solid)
{
    const struct sfx_view *view = &shot->scene->view;
    const float *first = plane_of(camera, 0), *second = plane_of(camera, 1);
    const float *outside = plane_of(camera, OUTSIDE);
    for (size_t i = 0; i < sfx_lens_pixels(shot->lens); i++) {
        double value = first[i];
        if (view->second_field != SFX_NO_FIELD)
            value = sqrt(value * value + (double)second[i] * second[i]);
        shot->cover[i] = isnan(outside[i]) ? 1 : solid ? solid[i] : 0;
        bool empty = shot->cover[i] > fullest_cover || (view->zero_is_empty && value == 0);
        shot->values[i] = empty ? NAN : (float)value;
    }
}

struct sfx_shot sfx_camera_gather(struct sfx_camera *camera, const struct sfx_scene *scene)
{
    struct sfx_channels channels = sfx_scene_channels(scene);
    struct sfx_shot shot = {&camera->lens, scene};
    gather(camera, camera->own, channels.count, MPI_FLOAT, camera->samples);
    if (sfx_rank() != 0)
        return shot;
    for (int channel = 0; channel < channels.count; channel++)
        sum_channel(camera, channel, channels.count);
    for (int axis = 0; axis < 2 && sfx_scene_has_flow(scene); axis++)
        shot.flow[axis] = plane_of(camera, channel_of(&channels, scene->flow[axis]));
    shot.values = plane_of(camera, VALUES);
    shot.cover = plane_of(camera, COVER);
    bool has_solid = scene->solid != SFX_NO_FIELD;
    develop(camera, &shot,
            has_solid ? plane_of(camera, channel_of(&channels, scene->solid)) : NULL);
    return shot;
}
