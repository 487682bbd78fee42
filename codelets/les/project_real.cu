#include "codelets/grid/threads.cuh"
#include "codelets/les/project.h"

static void fill_predicted(const sfx_les_arguments *a, void *buffers[])
{
    const sfx_mirror mirror = sfx_predicted_mirror(a, buffers);
    sfx_les_fill(sfx_fill_ghosts_cuda, a, buffers, SFX_LES_PREDICTED, &mirror);
}

static __device__ void prefetch_level(const sfx_les_view &v, const sfx_climb &climb, int k,
                                      bool theta, bool pressure)
{
    if (k > climb.end || k >= v.g.levels)
        return;
    SFX_UNROLL
    for (int field = 0; field <= SFX_LES_BUOYANCY; field++) {
        if (field < SFX_LES_THETA ||
            (v.fields > SFX_LES_THETA && (theta || field != SFX_LES_THETA)))
            sfx_prefetch(sfx_cell(&v, SFX_LES_PREDICTED, field, climb.i, climb.j, k));
    }
    if (pressure)
        sfx_prefetch(sfx_cell(&v, SFX_LES_PRESSURE, 0, climb.i, climb.j, k));
}

static __global__ void divergence_kernel(const __grid_constant__ sfx_les_view v)
{
    const sfx_climb climb = sfx_own_climb(v.g.columns, v.g.rows, v.g.levels);
    for (int k = climb.begin; k < climb.end; k++) {
        const sfx_layer layer = sfx_layer_at(&v.g, k);
        *sfx_cell(&v, SFX_LES_EDDY, 0, climb.i, climb.j, k) =
            sfx_right_side_at(&v, false, &layer, climb.i, climb.j).value;
    }
}

SFX_CUDA_STAGE(sfx_les_divergence)
{
    auto *a = (const sfx_les_arguments *)arguments;
    const sfx_les_view v = sfx_les_view_of(a, buffers);
    fill_predicted(a, buffers);
    sfx_spread spread = sfx_spread_cells(v.g.columns, v.g.rows, v.g.levels);
    sfx_launch(divergence_kernel, spread.blocks, spread.threads, v);
}

template <bool Terrain>
static __global__ void __launch_bounds__(SFX_BLOCK, Terrain ? 2 : 3)
    residual_kernel(const __grid_constant__ sfx_les_view v,
                    const __grid_constant__ sfx_krylov_vectors vectors)
{
    const sfx_climb climb = sfx_own_climb(v.g.columns, v.g.rows, v.g.levels);
    double sums[SFX_KRYLOV_DOTS] = {};
    for (int k = climb.begin; k < climb.end; k++) {
        prefetch_level(v, climb, k + 3, false, true);
        const sfx_layer layer = sfx_layer_at(&v.g, k);
        sfx_krylov_add({sums, 1}, 0,
                       sfx_begin_cell(&v, &vectors, Terrain, &layer, climb.i, climb.j));
    }
    sfx_block_reduce<SFX_KRYLOV_DOTS, 0>(sums, (double *)v.scratch);
}

SFX_CUDA_STAGE(sfx_les_residual)
{
    auto *a = (const sfx_les_arguments *)arguments;
    const sfx_les_view v = sfx_les_view_of(a, buffers);
    fill_predicted(a, buffers);
    sfx_spread spread = sfx_spread_cells(v.g.columns, v.g.rows, v.g.levels);
    sfx_launch(a->mesh.terrain ? residual_kernel<true> : residual_kernel<false>, spread.blocks,
               spread.threads, v, sfx_krylov_vectors_of(&a->krylov, buffers));
    sfx_finish_reduction((double *)v.scratch, spread.blocks, SFX_KRYLOV_DOTS, 0, v.totals);
}

template <bool Terrain>
static __global__ void __launch_bounds__(SFX_BLOCK, Terrain ? 2 : 3)
    correct_kernel(const __grid_constant__ sfx_les_view v,
                   const __grid_constant__ sfx_les_mesh mesh)
{
    const sfx_climb climb = sfx_own_climb(v.g.columns, v.g.rows, v.g.levels);
    const int i = climb.i;
    const int j = climb.j;
    const bool on_side[SFX_SIDES] = {i == 0, i == v.g.columns - 1, j == 0, j == v.g.rows - 1};
    for (int k = climb.begin; k < climb.end; k++) {
        prefetch_level(v, climb, k + 3, true, true);
        const sfx_layer layer = sfx_layer_at(&v.g, k);
        const real weights[2] = {sfx_face_weight(&v.g, &layer, 0),
                                 sfx_face_weight(&v.g, &layer, 1)};
        real theta = *sfx_cell(&v, SFX_LES_PREDICTED, v.fields - 1, i, j, k);
        const sfx_corrected cell =
            layer.up && layer.down ? sfx_correct_cell(&v, Terrain, true, &layer, weights, i, j)
                                   : sfx_correct_cell(&v, Terrain, false, &layer, weights, i, j);
        SFX_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            *sfx_cell(&v, SFX_LES_STATE, axis, i, j, k) = cell.velocity[axis];
            *sfx_cell(&v, SFX_LES_FLUX, axis, i, j, k) = cell.flux[axis];
        }
        if (v.fields > SFX_LES_THETA)
            *sfx_cell(&v, SFX_LES_STATE, SFX_LES_THETA, i, j, k) = theta;
        SFX_UNROLL
        for (int side = 0; side < SFX_SIDES; side++) {
            if (on_side[side])
                sfx_correct_border(&v, Terrain, mesh.walls[side], side, &layer, i, j);
        }
    }
}

SFX_CUDA_STAGE(sfx_les_correct)
{
    auto *a = (const sfx_les_arguments *)arguments;
    const sfx_les_view v = sfx_les_view_of(a, buffers);
    const sfx_mirror even = {};
    sfx_les_fill(sfx_fill_ghosts_cuda, a, buffers, SFX_LES_PRESSURE, &even);
    sfx_spread spread = sfx_spread_cells(v.g.columns, v.g.rows, v.g.levels);
    sfx_launch(a->mesh.terrain ? correct_kernel<true> : correct_kernel<false>, spread.blocks,
               spread.threads, v, a->mesh);
    sfx_copy_cuda(sfx_les_published(a, buffers, SFX_LES_STATE));
}
