#include "graphs/sampler.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static const double seconds_per_term = 1.5e-9;

struct sfx_sampled_tile {
    int count;
    double terms;
    starpu_data_handle_t stencils, slots[SFX_FRAME_SLOTS]; /* none without a stencil */
};

void sfx_stencils_add(struct sfx_stencils *stencils, int pixel, struct sfx_stencil stencil)
{
    size_t room = stencils->capacity;
    stencils->pixels = sfx_grow(stencils->pixels, stencils->count, &room, sizeof pixel);
    stencils->pixels[stencils->count] = pixel;
    SFX_APPEND(stencils->items, stencils->count, stencils->capacity) = stencil;
}

int sfx_stencils_add_weights(struct sfx_stencils *stencils, const double *weights, int count)
{
    for (int i = 0; i < count; i++)
        SFX_APPEND(stencils->weights, stencils->weight_count, stencils->weight_capacity) =
            (float)weights[i];
    return (int)stencils->weight_count - count;
}

void sfx_stencils_release(struct sfx_stencils *stencils)
{
    free(stencils->items);
    free(stencils->pixels);
    free(stencils->weights);
}

static void create_tile(struct sfx_sampled_tile *tile, const struct sfx_stencils *stencils)
{
    size_t stencil_bytes = stencils->count * sizeof *stencils->items;
    size_t weight_bytes = stencils->weight_count * sizeof *stencils->weights;
    tile->count = (int)stencils->count;
    for (const struct sfx_stencil *s = stencils->items; s < stencils->items + tile->count; s++)
        tile->terms += s->counts[0] * s->counts[1] * s->counts[2];
    tile->stencils = sfx_handle_create(stencil_bytes + weight_bytes);
    char *table = sfx_handle_acquire(tile->stencils, STARPU_W);
    memcpy(table, stencils->items, stencil_bytes);
    memcpy(table + stencil_bytes, stencils->weights, weight_bytes);
    starpu_data_release(tile->stencils);
    for (int slot = 0; slot < SFX_FRAME_SLOTS; slot++)
        tile->slots[slot] = sfx_handle_create(stencils->count * SFX_MOST_CHANNELS * sizeof(float));
}

void sfx_sampler_create(struct sfx_sampler *sampler, const struct sfx_solver *solver,
                        const struct sfx_stencils *stencils)
{
    *sampler =
        (struct sfx_sampler){solver, sfx_alloc(solver->tiling.local, sizeof *sampler->tiles)};
    FOR_EACH_TILE (tile, &solver->tiling) {
        if (stencils[tile].count > 0)
            create_tile(&sampler->tiles[tile], &stencils[tile]);
    }
}

void sfx_sampler_destroy(struct sfx_sampler *sampler)
{
    if (!sampler->solver)
        return;
    FOR_EACH_TILE (tile, &sampler->solver->tiling) {
        sfx_handle_destroy(sampler->tiles[tile].stencils);
        for (int slot = 0; slot < SFX_FRAME_SLOTS; slot++)
            sfx_handle_destroy(sampler->tiles[tile].slots[slot]);
    }
    free(sampler->tiles);
    *sampler = (struct sfx_sampler){0};
}

static void submit_tile(const struct sfx_sampler *sampler, int tile, int slot,
                        struct sfx_channels channels)
{
    const struct sfx_array *snapshot = &sampler->solver->snapshot;
    const struct sfx_sampled_tile *own = &sampler->tiles[tile];
    ptrdiff_t levels = snapshot->shape.planes / sampler->solver->field_count;
    struct sfx_buffers buffers = {0};
    struct sfx_sample_arguments arguments = {own->count, channels.count};
    for (int c = 0; c < channels.count; c++)
        arguments.fields[c] = channels.fields[c] * levels * snapshot->tiles[tile].pitch;
    arguments.buffers.cells = sfx_use(&buffers, snapshot->handles[tile], STARPU_R);
    arguments.buffers.stencils = sfx_use(&buffers, own->stencils, STARPU_R);
    arguments.buffers.samples = sfx_use(&buffers, own->slots[slot], STARPU_W);
    sfx_submit(&sfx_frame_sample_codelet, &buffers, &arguments, sizeof arguments,
               seconds_per_term * own->terms * channels.count);
}

void sfx_sampler_submit(const struct sfx_sampler *sampler, int slot, struct sfx_channels channels)
{
    FOR_EACH_TILE (tile, &sampler->solver->tiling) {
        if (sampler->tiles[tile].count > 0)
            submit_tile(sampler, tile, slot, channels);
    }
}

void sfx_sampler_read(const struct sfx_sampler *sampler, int slot, int channels, float *samples)
{
    FOR_EACH_TILE (tile, &sampler->solver->tiling) {
        const struct sfx_sampled_tile *own = &sampler->tiles[tile];
        size_t count = (size_t)own->count * channels;
        if (count == 0)
            continue;
        memcpy(samples, sfx_handle_acquire(own->slots[slot], STARPU_R), count * sizeof *samples);
        starpu_data_release(own->slots[slot]);
        samples += count;
    }
}
