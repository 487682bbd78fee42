#include "codelets/multigrid/steps.h"

/* The cell of `tile` that lies `margin` before the first own cell of `part` along both axes. */
static uint32_t *corner(void *items, const struct sfx_tile *tile, const struct sfx_tile *part,
                        int margin)
{
    return (uint32_t *)items +
           sfx_tile_index(tile, part->y0 - tile->y0 - margin, 0, part->x0 - tile->x0 - margin);
}

struct sfx_copies sfx_mg_copies(const struct sfx_mg_arguments *a, const struct sfx_mg_step *step,
                                void *buffers[])
{
    void *from = sfx_mg_items(step->from, buffers);
    if (step->kind == SFX_MG_PUBLISH)
        return sfx_les_edge_copies(&step->mesh, &a->edges, 1, from, buffers);
    bool scatters = step->kind == SFX_MG_SCATTER;
    int margin = scatters ? 1 : 0;
    const struct sfx_tile *part = &step->mesh.tile;
    const struct sfx_tile *source = scatters ? &step->other.tile : part;
    const struct sfx_tile *target = scatters ? part : &step->other.tile;
    const struct sfx_copy copy = {
        .to = corner(sfx_mg_items(step->to, buffers), target, part, margin),
        .from = corner(from, source, part, margin),
        .to_pitch = target->pitch,
        .from_pitch = source->pitch,
        .width = part->columns + 2 * margin,
        .lines = (part->rows + 2 * margin) * part->planes,
    };
    return (struct sfx_copies){1, {copy}};
}

static void steps_cpu(void *buffers[], void *arguments)
{
    SFX_SIMD(sfx_mg_steps)(buffers, arguments);
}

SFX_CODELET(sfx_mg_codelet, "multigrid", steps_cpu, sfx_mg_steps_cuda);
