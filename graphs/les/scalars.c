/* The task graph of the passive scalars. */
#include "graphs/les/scalars.h"

#include <stdlib.h>

#include "graphs/les/observe.h"
#include "graphs/runtime/ranks.h"

static void submit_tile(struct sfx_les *les, int index, const struct sfx_scalar_task *task,
                        int tile)
{
    struct sfx_scalars *scalars = les->additions[SFX_LES_SCALARS];
    struct sfx_scalar *scalar = &scalars->items[index];
    const struct sfx_array *arrays[SFX_SCALAR_ROLES] = {
        &scalar->value, &scalar->emission, &scalars->sideways, &scalars->upright, &scalar->sums};
    struct sfx_buffers buffers = {0};
    struct sfx_scalar_arguments arguments = {
        .les = sfx_les_arguments_of(les, &task->les, tile, &buffers),
        .diffusivity = scalar->diffusivity,
        .inverse_schmidt = scalars->inverse_schmidt,
        .index = index,
        .count = scalars->count,
        .field = scalars->first_field,
    };
    for (int role = 0; role < SFX_SCALAR_ROLES; role++) {
        bool used = task->modes[role] && arrays[role]->shape.planes > 0;
        arguments.buffers[role] =
            sfx_use(&buffers, used ? arrays[role]->handles[tile] : NULL, task->modes[role]);
    }
    if (task->fills)
        sfx_halo_fill(task->fills, tile, &buffers, &arguments.edges);
    if (task->publishes)
        sfx_halo_publish(task->publishes, tile, &buffers, &arguments.edges);
    const struct sfx_tile *place = &arguments.les.mesh.tile;
    sfx_submit(task->les.codelet, &buffers, &arguments, sizeof arguments,
               1e-9 * task->les.nanoseconds * place->columns * place->rows * place->planes);
}

void sfx_scalar_submit(struct sfx_les *les, int index, const struct sfx_scalar_task *task)
{
    FOR_EACH_TILE (tile, les->domain.tiling)
        submit_tile(les, index, task, tile);
    if (task->publishes)
        sfx_halo_exchange(task->publishes);
}

static double shape(const struct sfx_les *les, struct sfx_array *array, int fields)
{
    const struct sfx_les_domain *domain = &les->domain;
    array->shape =
        sfx_les_shape(&domain->terrain, fields * domain->terrain.cells[2], domain->single);
    return sfx_array_bytes(domain->tiling, &array->shape);
}

static double decompose(struct sfx_les *les, void *own)
{
    struct sfx_scalars *scalars = own;
    double bytes = shape(les, &scalars->sideways, SFX_SIDES) +
                   shape(les, &scalars->upright, SFX_SCALAR_SHARES);
    for (int index = 0; index < scalars->count; index++) {
        struct sfx_scalar *scalar = &scalars->items[index];
        bool emits = scalar->source || scalar->surface_flux || scalar->point_count > 0;
        scalar->sums.shape = sfx_les_shape_of_doubles(&les->solver.grid, les->average.enabled);
        bytes += shape(les, &scalar->value, 1) + shape(les, &scalar->emission, emits) +
                 sfx_array_bytes(les->domain.tiling, &scalar->sums.shape);
    }
    return bytes;
}

static void create(struct sfx_les *les, struct sfx_array *array)
{
    if (array->shape.planes == 0)
        return;
    sfx_array_create(array, &les->solver.tiling);
    sfx_array_submit_zero(array);
}

static int allocate(struct sfx_les *les, void *own)
{
    struct sfx_scalars *scalars = own;
    struct sfx_solver *solver = &les->solver;
    create(les, &scalars->sideways);
    create(les, &scalars->upright);
    scalars->sideways_halo = sfx_halo_create(&scalars->sideways, SFX_HALO_CORNERS);
    for (int index = 0; index < scalars->count; index++) {
        struct sfx_scalar *scalar = &scalars->items[index];
        create(les, &scalar->value);
        create(les, &scalar->emission);
        create(les, &scalar->sums);
        scalar->halo = sfx_halo_create(&scalar->value, SFX_HALO_CORNERS);
        solver->arrays[solver->array_count++] =
            (struct sfx_state_array){scalar->labels[SFX_SCALAR_STORED], &scalar->value};
        if (les->average.enabled)
            solver->arrays[solver->array_count++] = (struct sfx_state_array){
                scalar->labels[SFX_SCALAR_STORED_SUMS], &scalar->sums, .is_average = true};
        SFX_TRY(sfx_agree(sfx_scalar_fill_emission(les, scalars, index, 0)));
    }
    return SFX_OK;
}

static int initialise(struct sfx_les *les, void *own)
{
    struct sfx_scalars *scalars = own;
    for (int index = 0; index < scalars->count; index++)
        SFX_TRY(sfx_scalar_fill_initial(les, scalars, index));
    return SFX_OK;
}

static int start(struct sfx_les *les, void *own, struct sfx_clock now, bool restarted)
{
    (void)now;
    (void)restarted;
    struct sfx_scalars *scalars = own;
    for (int index = 0; index < scalars->count; index++) {
        sfx_halo_submit(scalars->items[index].halo);
        if (les->average.enabled && sfx_les_averaged_time(les) == 0)
            sfx_array_submit_zero(&scalars->items[index].sums);
    }
    return SFX_OK;
}

static void submit_carry(struct sfx_les *les, struct sfx_scalars *scalars, int index)
{
    struct sfx_halo *halo = scalars->items[index].halo;
    bool subgrid = les->physics.subgrid;
    const struct sfx_scalar_task give = {
        {&sfx_scalar_give_codelet,
         10,
         {[SFX_LES_FLUX] = STARPU_R, [SFX_LES_EDDY] = subgrid ? STARPU_RW : STARPU_NONE},
         .fills = les->halos[SFX_LES_EDDY]},
        {[SFX_SCALAR_VALUE] = STARPU_RW,
         [SFX_SCALAR_SIDEWAYS] = STARPU_RW,
         [SFX_SCALAR_UPRIGHT] = STARPU_RW},
        .fills = halo,
        .publishes = scalars->sideways_halo};
    const struct sfx_scalar_task take = {
        {&sfx_scalar_take_codelet, 6, {[SFX_LES_EDDY] = subgrid ? STARPU_R : STARPU_NONE}},
        {[SFX_SCALAR_VALUE] = STARPU_RW,
         [SFX_SCALAR_EMISSION] = STARPU_R,
         [SFX_SCALAR_SIDEWAYS] = STARPU_RW,
         [SFX_SCALAR_UPRIGHT] = STARPU_RW},
        .fills = scalars->sideways_halo,
        .publishes = halo};
    sfx_scalar_submit(les, index, &give);
    sfx_scalar_submit(les, index, &take);
}

static int submit(struct sfx_les *les, void *own, struct sfx_clock now)
{
    struct sfx_scalars *scalars = own;
    double mid_step = now.time + les->step.dt / 2;
    for (int index = 0; index < scalars->count; index++) {
        if (scalars->items[index].emission_varies)
            SFX_TRY(sfx_agree(sfx_scalar_fill_emission(les, scalars, index, mid_step)));
        submit_carry(les, scalars, index);
    }
    return SFX_OK;
}

static void destroy(struct sfx_les *les, void *own)
{
    (void)les;
    struct sfx_scalars *scalars = own;
    for (int index = 0; index < scalars->count; index++) {
        struct sfx_scalar *scalar = &scalars->items[index];
        sfx_halo_destroy(scalar->halo);
        sfx_array_destroy(&scalar->value);
        sfx_array_destroy(&scalar->emission);
        sfx_array_destroy(&scalar->sums);
    }
    sfx_halo_destroy(scalars->sideways_halo);
    sfx_array_destroy(&scalars->sideways);
    sfx_array_destroy(&scalars->upright);
    free(scalars->fields);
    free(scalars->series);
    free(scalars);
}

const struct sfx_les_addition sfx_les_scalars = {
    sfx_scalars_configure, decompose, allocate, initialise, start, submit, destroy};
