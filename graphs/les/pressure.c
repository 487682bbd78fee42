/* The pressure solve: direct where the preconditioner is exact, and else by Bi-CGStab. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "graphs/krylov/bicgstab.h"
#include "graphs/les/inverse.h"
#include "graphs/les/parts.h"
#include "graphs/runtime/ranks.h"

struct sfx_les_pressure {
    const struct sfx_inverse_type *type;
    bool direct;
    void *inverse;
    struct sfx_array input, guess;
    struct sfx_halo *guess_halo;
    struct sfx_bicgstab bicgstab;
    double solves, applications, worst_residual;
};

/* Transposes suit few ranks, and the flat operator gentle ground. */
static const struct sfx_inverse_type *best_type(const struct sfx_terrain *terrain)
{
    const int most_ranks = 64;
    const double gentle_slope = 0.8;
    bool few_ranks = sfx_rank_count() <= SFX_MIN(most_ranks, SFX_MAX(terrain->cells[1], 4));
    return few_ranks && terrain->steepest < gentle_slope ? &sfx_fft_inverse
                                                         : &sfx_multigrid_inverse;
}

void sfx_les_choose_preconditioner(struct sfx_les *les, struct sfx_tiling *tiling)
{
    const struct sfx_terrain *terrain = &les->domain.terrain;
    const struct sfx_inverse_type *const types[] = {best_type(terrain), &sfx_fft_inverse,
                                                    &sfx_multigrid_inverse, &sfx_jacobi_inverse};
    if (!les->pressure)
        les->pressure = sfx_alloc(1, sizeof *les->pressure);
    struct sfx_les_pressure *pressure = les->pressure;
    pressure->type = types[sfx_choice(les->settings, "preconditioner")];
    pressure->direct = pressure->type == &sfx_fft_inverse && !terrain->heights;
    pressure->type->constrain(terrain, tiling);
}

bool sfx_les_solve_transposes(const struct sfx_les *les)
{
    return les->pressure->type == &sfx_fft_inverse;
}

double sfx_les_shape_pressure(struct sfx_les *les)
{
    struct sfx_les_pressure *pressure = les->pressure;
    struct sfx_les_domain *domain = &les->domain;
    struct sfx_inverse_needs needs =
        pressure->type->needs(domain, domain->single || !pressure->direct);
    domain->scratch_bytes = SFX_MAX(domain->scratch_bytes, needs.scratch_bytes);
    if (pressure->direct)
        return needs.bytes;
    pressure->input.shape = pressure->guess.shape =
        sfx_les_shape(&domain->terrain, domain->terrain.cells[2], true);
    return needs.bytes + 2 * sfx_array_bytes(domain->tiling, &pressure->input.shape);
}

static void use_krylov(struct sfx_les *les, int tile, struct sfx_buffers *buffers,
                       struct sfx_les_arguments *arguments)
{
    arguments->krylov = sfx_bicgstab_use(&les->pressure->bicgstab, tile, buffers);
    arguments->guess_mesh = sfx_les_mesh_of(&les->domain.terrain, &les->pressure->guess, tile);
}

static void submit_begin(void *context)
{
    struct sfx_les *les = context;
    sfx_les_submit(les, &(struct sfx_les_task){&sfx_les_residual_codelet,
                                               8,
                                               {[SFX_LES_PREDICTED] = STARPU_RW,
                                                [SFX_LES_OPEN_OFFSETS] = STARPU_R,
                                                [SFX_LES_PRESSURE] = STARPU_R,
                                                [SFX_LES_SCRATCH] = STARPU_SCRATCH,
                                                [SFX_LES_TOTALS] = STARPU_W},
                                               .fills = les->halos[SFX_LES_PREDICTED],
                                               .totals = &les->pressure->bicgstab.dots,
                                               .use_krylov = use_krylov});
}

static void submit_image(void *context)
{
    struct sfx_les *les = context;
    struct sfx_les_pressure *pressure = les->pressure;
    pressure->type->submit(pressure->inverse);
    sfx_halo_submit(pressure->guess_halo);
    sfx_les_submit(les, &(struct sfx_les_task){
                            &sfx_les_apply_codelet,
                            4,
                            {[SFX_LES_SCRATCH] = STARPU_SCRATCH, [SFX_LES_TOTALS] = STARPU_W},
                            .fills = pressure->guess_halo,
                            .totals = &pressure->bicgstab.dots,
                            .use_krylov = use_krylov});
}

/* The corrector rewrites the state and the fluxes, so until then they lend their memory. */
static void create_bicgstab(struct sfx_les *les)
{
    struct sfx_les_pressure *pressure = les->pressure;
    struct sfx_array *arrays = les->arrays;
    int levels = les->domain.terrain.cells[2];
    pressure->bicgstab = (struct sfx_bicgstab){
        .vectors = {[SFX_KRYLOV_X] = {&arrays[SFX_LES_PRESSURE], 0},
                    [SFX_KRYLOV_RESIDUAL] = {&arrays[SFX_LES_FLUX], 0},
                    [SFX_KRYLOV_SHADOW] = {&arrays[SFX_LES_FLUX], levels},
                    [SFX_KRYLOV_DIRECTION] = {&arrays[SFX_LES_FLUX], 2 * levels},
                    [SFX_KRYLOV_FIRST_IMAGE] = {&arrays[SFX_LES_STATE], 0},
                    [SFX_KRYLOV_SECOND_IMAGE] = {&arrays[SFX_LES_STATE], levels},
                    [SFX_KRYLOV_INPUT] = {&pressure->input, 0},
                    [SFX_KRYLOV_GUESS] = {&pressure->guess, 0}},
        .planes = levels,
        .tolerance = sfx_number(les->settings, "tolerance"),
        .most_half_steps = pressure->type == &sfx_jacobi_inverse ? 20000 : 1000,
        .context = les,
        .submit_begin = submit_begin,
        .submit_image = submit_image,
    };
    sfx_bicgstab_create(&pressure->bicgstab);
}

void sfx_les_pressure_create(struct sfx_les *les)
{
    struct sfx_les_pressure *pressure = les->pressure;
    if (pressure->direct) {
        pressure->inverse = pressure->type->create(&les->domain, &les->arrays[SFX_LES_EDDY],
                                                   &les->arrays[SFX_LES_PRESSURE]);
        return;
    }
    sfx_array_create(&pressure->input, les->domain.tiling);
    sfx_array_create(&pressure->guess, les->domain.tiling);
    sfx_array_submit_zero(&pressure->input);
    sfx_array_submit_zero(&pressure->guess);
    pressure->guess_halo = sfx_halo_create(&pressure->guess, 0);
    pressure->inverse = pressure->type->create(&les->domain, &pressure->input, &pressure->guess);
    create_bicgstab(les);
}

void sfx_les_pressure_destroy(struct sfx_les *les)
{
    struct sfx_les_pressure *pressure = les->pressure;
    if (!pressure)
        return;
    if (pressure->inverse)
        pressure->type->destroy(pressure->inverse);
    sfx_bicgstab_destroy(&pressure->bicgstab);
    sfx_halo_destroy(pressure->guess_halo);
    sfx_array_destroy(&pressure->input);
    sfx_array_destroy(&pressure->guess);
    free(pressure);
}

void sfx_les_submit_divergence(struct sfx_les *les)
{
    sfx_les_submit(les, &(struct sfx_les_task){&sfx_les_divergence_codelet,
                                               3,
                                               {[SFX_LES_PREDICTED] = STARPU_RW,
                                                [SFX_LES_OPEN_OFFSETS] = STARPU_R,
                                                [SFX_LES_EDDY] = STARPU_RW,
                                                [SFX_LES_SCRATCH] = STARPU_SCRATCH},
                                               .fills = les->halos[SFX_LES_PREDICTED]});
}

int sfx_les_submit_pressure(struct sfx_les *les, struct sfx_clock now)
{
    struct sfx_les_pressure *pressure = les->pressure;
    pressure->solves++;
    if (pressure->direct) {
        sfx_les_submit_divergence(les);
        pressure->type->submit(pressure->inverse);
        pressure->applications++;
        return SFX_OK;
    }
    struct sfx_krylov_scalars result = sfx_bicgstab_solve(&pressure->bicgstab);
    double residual = result.right_side > 0 ? sqrt(result.residual / result.right_side) : 0;
    pressure->applications += result.half_steps;
    if (result.goal <= pow(pressure->bicgstab.tolerance, 2) * result.right_side * (1 + 1e-9))
        pressure->worst_residual = fmax(pressure->worst_residual, residual);
    if (result.converged)
        return SFX_OK;
    return sfx_fail(SFX_FAILED,
                    "at step %lld, t = %g, the pressure solve stalled at a relative residual of "
                    "%.2g with the %s preconditioner; try another, or a larger tolerance",
                    (long long)now.step, now.time, residual, pressure->type->name);
}

const char *sfx_les_preconditioner_name(const struct sfx_les *les)
{
    return les->pressure->type->name;
}

void sfx_les_solver_effort(const struct sfx_les *les, double *applications, double *residual)
{
    *applications = les->pressure->applications / fmax(les->pressure->solves, 1);
    *residual = les->pressure->direct ? NAN : les->pressure->worst_residual;
}
