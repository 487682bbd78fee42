/* The diagonal of the Poisson operator as a preconditioner. */
#include "codelets/multigrid/jacobi.h"

#include <stdlib.h>

#include "base/memory.h"
#include "graphs/les/inverse.h"

static const double seconds_per_cell = 1e-9;

struct jacobi {
    const struct sfx_terrain *terrain;
    struct sfx_array *input, *output;
    struct sfx_array ground; /* created only over terrain */
    starpu_data_handle_t levels;
};

static void constrain(const struct sfx_terrain *terrain, struct sfx_tiling *tiling)
{
    (void)terrain;
    (void)tiling;
}

static struct sfx_inverse_needs needs(const struct sfx_les_domain *domain, bool single)
{
    (void)single;
    struct sfx_array_shape ground = sfx_les_shape(&domain->terrain, SFX_LES_GROUND_PLANES, true);
    return (struct sfx_inverse_needs){
        .bytes = domain->terrain.heights ? sfx_array_bytes(domain->tiling, &ground) : 0};
}

static void *create(const struct sfx_les_domain *domain, struct sfx_array *input,
                    struct sfx_array *output)
{
    const struct sfx_terrain *terrain = &domain->terrain;
    struct jacobi *jacobi = sfx_alloc(1, sizeof *jacobi);
    *jacobi = (struct jacobi){.terrain = terrain,
                              .input = input,
                              .output = output,
                              .ground.shape = sfx_les_shape(terrain, SFX_LES_GROUND_PLANES, true),
                              .levels = sfx_les_levels_create(terrain, true)};
    if (terrain->heights) {
        sfx_array_create(&jacobi->ground, domain->tiling);
        sfx_les_ground_fill(terrain, &jacobi->ground);
    }
    return jacobi;
}

static void submit(void *inverse)
{
    const struct jacobi *jacobi = inverse;
    FOR_EACH_TILE (tile, jacobi->input->tiling) {
        struct sfx_buffers buffers = {0};
        struct sfx_jacobi_arguments a = {.mesh =
                                             sfx_les_mesh_of(jacobi->terrain, jacobi->input, tile)};
        a.levels = sfx_use(&buffers, jacobi->levels, STARPU_R);
        a.ground =
            sfx_use(&buffers, a.mesh.terrain ? jacobi->ground.handles[tile] : NULL, STARPU_R);
        a.input = sfx_use(&buffers, jacobi->input->handles[tile], STARPU_R);
        a.output = sfx_use(&buffers, jacobi->output->handles[tile], STARPU_W);
        sfx_submit(&sfx_jacobi_codelet, &buffers, &a, sizeof a,
                   seconds_per_cell * a.mesh.tile.columns * a.mesh.tile.rows * a.mesh.levels);
    }
}

static void destroy(void *inverse)
{
    struct jacobi *jacobi = inverse;
    if (!jacobi)
        return;
    sfx_array_destroy(&jacobi->ground);
    sfx_handle_destroy(jacobi->levels);
    free(jacobi);
}

const struct sfx_inverse_type sfx_jacobi_inverse = {"jacobi", constrain, needs,
                                                    create,   submit,    destroy};
