/* One stage of the LES on every tile. */
#include "graphs/les/open.h"

static struct sfx_array *array_of(struct sfx_les *les, enum sfx_les_role role)
{
    return role == SFX_LES_SNAPSHOT ? &les->solver.snapshot : &les->arrays[role];
}

static starpu_data_handle_t handle_of(struct sfx_les *les, const struct sfx_les_task *task,
                                      enum sfx_les_role role, int tile)
{
    switch (role) {
    case SFX_LES_LEVELS:
        return les->levels;
    case SFX_LES_BASE:
        return les->base;
    case SFX_LES_WALL_OFFSETS:
        return les->wall_offsets[tile];
    case SFX_LES_OPEN_OFFSETS:
        return sfx_les_open_offsets(les, tile);
    case SFX_LES_SCRATCH:
        return les->domain.scratch;
    case SFX_LES_TOTALS:
        return task->modes[role] == STARPU_R ? task->totals->total : task->totals->parts[tile];
    default:
        return array_of(les, role)->shape.planes > 0 ? array_of(les, role)->handles[tile] : NULL;
    }
}

struct sfx_les_arguments sfx_les_arguments_of(struct sfx_les *les, const struct sfx_les_task *task,
                                              int tile, struct sfx_buffers *buffers)
{
    struct sfx_les_arguments arguments = {
        .mesh = sfx_les_mesh_of(&les->domain.terrain, &les->arrays[SFX_LES_STATE], tile),
        .physics = les->physics,
        .step = les->step,
        .edges.published = {SFX_NO_BUFFER, SFX_NO_BUFFER, SFX_NO_BUFFER, SFX_NO_BUFFER},
        .weights = {task->weights[0], task->weights[1]},
    };
    for (enum sfx_les_role role = 0; role < SFX_LES_ROLES; role++) {
        bool always = role == SFX_LES_LEVELS || role == SFX_LES_GROUND || role == SFX_LES_BASE;
        enum starpu_data_access_mode mode = always ? STARPU_R : task->modes[role];
        arguments.buffers[role] =
            sfx_use(buffers, mode ? handle_of(les, task, role, tile) : NULL, mode);
        if (role < SFX_LES_ARRAYS)
            arguments.planes[role] = array_of(les, role)->shape.planes;
    }
    if (task->fills)
        sfx_halo_fill(task->fills, tile, buffers, &arguments.edges);
    if (task->publishes)
        sfx_halo_publish(task->publishes, tile, buffers, &arguments.edges);
    if (task->use_krylov)
        task->use_krylov(les, tile, buffers, &arguments);
    return arguments;
}

static void submit_tile(struct sfx_les *les, const struct sfx_les_task *task, int tile)
{
    struct sfx_buffers buffers = {0};
    struct sfx_les_arguments arguments = sfx_les_arguments_of(les, task, tile, &buffers);
    const struct sfx_tile *place = &arguments.mesh.tile;
    sfx_submit(task->codelet, &buffers, &arguments, sizeof arguments,
               1e-9 * task->nanoseconds * place->columns * place->rows * place->planes);
}

void sfx_les_submit(struct sfx_les *les, const struct sfx_les_task *task)
{
    FOR_EACH_TILE (tile, les->domain.tiling)
        submit_tile(les, task, tile);
    if (task->publishes)
        sfx_halo_exchange(task->publishes);
}
