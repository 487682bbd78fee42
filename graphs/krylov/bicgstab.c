#include "graphs/krylov/bicgstab.h"

enum {
    BEGINNING = -1
};

void sfx_bicgstab_create(struct sfx_bicgstab *solver)
{
    sfx_reduction_create(&solver->dots, solver->vectors[SFX_KRYLOV_X].array->tiling->local,
                         SFX_KRYLOV_DOTS, 0);
    solver->scalars = sfx_handle_create(sizeof(struct sfx_krylov_scalars));
    sfx_submit_zero(solver->scalars);
}

void sfx_bicgstab_destroy(struct sfx_bicgstab *solver)
{
    sfx_reduction_destroy(&solver->dots);
    sfx_handle_destroy(solver->scalars);
}

static struct sfx_vector vector_now(const struct sfx_bicgstab *solver, enum sfx_krylov_vector name)
{
    if (name == SFX_KRYLOV_IMAGE)
        name = solver->half_step % 2 ? SFX_KRYLOV_SECOND_IMAGE : SFX_KRYLOV_FIRST_IMAGE;
    else if (name == SFX_KRYLOV_OLD_DIRECTION)
        name = solver->half_step < 2 ? SFX_KRYLOV_SHADOW : SFX_KRYLOV_DIRECTION;
    return solver->vectors[name];
}

static struct sfx_krylov_buffers use_vectors(const struct sfx_bicgstab *solver, int tile,
                                             bool with_x, struct sfx_buffers *buffers)
{
    struct sfx_krylov_buffers places = {.scalars = sfx_use(buffers, solver->scalars, STARPU_R)};
    for (enum sfx_krylov_vector name = 0; name < SFX_KRYLOV_VECTORS; name++) {
        struct sfx_vector vector = vector_now(solver, name);
        const struct sfx_tile *place = &vector.array->tiles[tile];
        bool used = name != SFX_KRYLOV_X || with_x;
        places.vectors[name] = (struct sfx_krylov_place){
            sfx_use(buffers, used ? vector.array->handles[tile] : NULL, STARPU_RW),
            sfx_tile_index(place, 0, vector.first_plane, 0), place->planes * place->pitch,
            place->pitch};
    }
    return places;
}

struct sfx_krylov_buffers sfx_bicgstab_use(const struct sfx_bicgstab *solver, int tile,
                                           struct sfx_buffers *buffers)
{
    return use_vectors(solver, tile, false, buffers);
}

static void submit_decision(struct sfx_bicgstab *solver)
{
    struct sfx_krylov_decide_arguments arguments = {solver->half_step == BEGINNING,
                                                    solver->tolerance};
    struct sfx_buffers buffers = {0};
    sfx_reduction_submit(&solver->dots);
    sfx_use(&buffers, solver->scalars, STARPU_RW);
    sfx_use(&buffers, solver->dots.total, STARPU_R);
    sfx_submit(&sfx_krylov_decide_codelet, &buffers, &arguments, sizeof arguments, 1e-6);
}

static void submit_update(const struct sfx_bicgstab *solver, int tile)
{
    const struct sfx_tile *place = &solver->vectors[SFX_KRYLOV_X].array->tiles[tile];
    struct sfx_buffers buffers = {0};
    struct sfx_krylov_update_arguments arguments = {place->item_size == sizeof(float),
                                                    place->columns, place->rows, solver->planes,
                                                    use_vectors(solver, tile, true, &buffers)};
    sfx_submit(&sfx_krylov_update_codelet, &buffers, &arguments, sizeof arguments,
               4e-9 * place->columns * place->rows * solver->planes);
}

static void submit_half_step(struct sfx_bicgstab *solver)
{
    solver->submit_image(solver->context);
    submit_decision(solver);
    FOR_EACH_TILE (tile, solver->vectors[SFX_KRYLOV_X].array->tiling)
        submit_update(solver, tile);
}

static struct sfx_krylov_scalars read_scalars(const struct sfx_bicgstab *solver)
{
    struct sfx_krylov_scalars scalars =
        *(struct sfx_krylov_scalars *)sfx_handle_acquire(solver->scalars, STARPU_R);
    starpu_data_release(solver->scalars);
    return scalars;
}

/* As many half steps as the last solve took are submitted unseen, so that the host usually waits
 * once. Every rank reads the same scalars at the same point. */
struct sfx_krylov_scalars sfx_bicgstab_solve(struct sfx_bicgstab *solver)
{
    solver->half_step = BEGINNING;
    solver->submit_begin(solver->context);
    submit_decision(solver);
    solver->half_step = 0;
    struct sfx_krylov_scalars scalars;
    int target = solver->expected;
    do {
        for (; solver->half_step < target; solver->half_step++)
            submit_half_step(solver);
        scalars = read_scalars(solver);
        target = SFX_MIN(target + 1 + target / 8, solver->most_half_steps);
    } while (!scalars.converged && solver->half_step < solver->most_half_steps);
    solver->expected = scalars.half_steps;
    return scalars;
}
