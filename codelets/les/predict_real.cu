/* A thread takes one field of one column. The fields of a patch share a block, and so its cache. */
#include "codelets/grid/threads.cuh"
#include "codelets/les/predict.h"

enum {
    PATCH = 128,
    AHEAD = 3,  /* levels that the climb prefetches */
    DESCENT = 6 /* levels that the descent loads at once */
};

struct carry {
    sfx_level_face below;
    sfx_eliminated lower;
};

/* Those of theta wait where the descent will put the buoyancy. */
static __device__ real *coupling_at(const sfx_les_view &v, int field, int i, int j, int k)
{
    if (field == SFX_LES_THETA)
        return sfx_cell(&v, SFX_LES_PREDICTED, SFX_LES_BUOYANCY, i, j, k);
    return (real *)v.scratch + (((j * 3 + field) * v.g.levels + k) * v.g.pitch + i);
}

template <bool Terrain, bool Subgrid, int Field>
static __device__ void climb_cell(const sfx_les_view &v, int i, int j, int k, carry &carry)
{
    const sfx_kind kind = {Terrain, Subgrid, Field};
    const sfx_layer layer = sfx_layer_at(&v.g, k);
    if (k + AHEAD < v.g.levels) {
        sfx_prefetch(sfx_cell(&v, SFX_LES_STATE, Field, i, j, k + AHEAD));
        sfx_prefetch(sfx_cell(&v, SFX_LES_OLDER, Field, i, j, k + AHEAD - 1));
        sfx_prefetch(sfx_cell(&v, SFX_LES_OLDEST, Field, i, j, k + AHEAD - 1));
        if (Field != SFX_LES_THETA) {
            sfx_prefetch(sfx_cell(&v, SFX_LES_PREDICTED, Field, i, j, k + AHEAD));
            sfx_prefetch(sfx_cell(&v, SFX_LES_FLUX, Field, i, j, k + AHEAD));
        }
        if (Subgrid && Field == SFX_LES_U)
            sfx_prefetch(sfx_cell(&v, SFX_LES_EDDY, 0, i, j, k + AHEAD));
    }
    if (k == 0)
        carry = {sfx_wall_face(&v, kind, 0, i, j), {0, 0}};
    real forcing = sfx_body_force(&v, Field);
    if (v.arrays[SFX_LES_SOURCE].origin)
        forcing += *sfx_cell(&v, SFX_LES_SOURCE, Field, i, j, k);
    if (k >= v.sponge_level)
        forcing += sfx_sponge(&v, kind, &layer, i, j);
    sfx_level_face above =
        layer.up ? sfx_inner_face(&v, kind, &layer, i, j) : sfx_wall_face(&v, kind, 1, i, j);
    SFX_UNROLL
    for (int top = 0; top < 2; top++) {
        if (Subgrid && sfx_near_wall(&v, top, Field, k))
            above = sfx_add_near_wall(&v, top, Field, i, j, k, above);
    }
    carry = {above,
             sfx_predict_cell(&v, kind, &layer, i, j, carry.below, above, carry.lower, forcing)};
    *coupling_at(v, Field, i, j, k) = carry.lower.coupling;
}

template <bool Terrain, bool Subgrid>
static __global__ void __launch_bounds__(4 * PATCH,
                                         Terrain || sizeof(real) == sizeof(double) ? 1 : 2)
    climb_kernel(const __grid_constant__ sfx_les_view v)
{
    const sfx_climb climb = sfx_own_climb(v.g.columns, v.g.rows, v.g.levels);
    const int field = climb.end > 0 ? (int)threadIdx.z : -1;
    carry carry = {};
    for (int k = 0; k < v.g.levels; k++) {
        if (field == SFX_LES_U)
            climb_cell<Terrain, Subgrid, SFX_LES_U>(v, climb.i, climb.j, k, carry);
        else if (field == SFX_LES_V)
            climb_cell<Terrain, Subgrid, SFX_LES_V>(v, climb.i, climb.j, k, carry);
        else if (field == SFX_LES_W)
            climb_cell<Terrain, Subgrid, SFX_LES_W>(v, climb.i, climb.j, k, carry);
        else if (field == SFX_LES_THETA)
            climb_cell<Terrain, Subgrid, SFX_LES_THETA>(v, climb.i, climb.j, k, carry);
        if (k % 4 == 3)
            __syncthreads();
    }
}

template <bool Terrain>
static __global__ void __launch_bounds__(SFX_BLOCK, 4)
    descend_kernel(const __grid_constant__ sfx_les_view v)
{
    const sfx_climb climb = sfx_own_climb(v.g.columns, v.g.rows, v.fields);
    const int field = v.fields - 1 - climb.begin; /* theta, which has most to do, goes first */
    const bool theta = field == SFX_LES_THETA;
    real upper = 0;
    for (int first = v.g.levels - 1; first >= 0 && climb.begin < climb.end; first -= DESCENT) {
        real values[DESCENT], couplings[DESCENT], before[DESCENT];
        SFX_UNROLL
        for (int n = 0; n < DESCENT; n++) {
            int k = max(first - n, 0);
            values[n] = *sfx_cell(&v, SFX_LES_PREDICTED, field, climb.i, climb.j, k);
            couplings[n] = *coupling_at(v, field, climb.i, climb.j, k);
            before[n] = theta ? *sfx_cell(&v, SFX_LES_STATE, field, climb.i, climb.j, k) : 0;
        }
        SFX_UNROLL
        for (int n = 0; n < DESCENT; n++) {
            if (first - n < 0)
                break;
            upper = values[n] + couplings[n] * upper;
            *sfx_cell(&v, SFX_LES_PREDICTED, field, climb.i, climb.j, first - n) = upper;
            if (theta)
                sfx_store_buoyancy(&v, Terrain, before[n], upper, climb.i, climb.j, first - n);
        }
    }
}

SFX_CUDA_STAGE(sfx_les_predict)
{
    auto *a = (const sfx_les_arguments *)arguments;
    const sfx_les_view v = sfx_les_view_of(a, buffers);
    const sfx_mirror mirror = sfx_eddy_mirror(a);
    if (a->physics.subgrid)
        sfx_les_fill(sfx_fill_ghosts_cuda, a, buffers, SFX_LES_EDDY, &mirror);
    /* A small tile has too few columns for large patches to reach every multiprocessor. */
    bool large = v.g.columns * v.g.rows >= 2 * PATCH * sfx_cuda_multiprocessors();
    int patch = large ? (int)PATCH : SFX_WARP;
    /* Without theta, more columns take up the registers that its threads would have. */
    int warps = large ? 4 * PATCH / v.fields / SFX_WARP : 1;
    sfx_spread spread = sfx_spread_over(v.g.columns, v.g.rows, warps * SFX_WARP, 1,
                                        warps % 2 ? SFX_WARP : 2 * SFX_WARP);
    spread.threads.z = v.fields;
    sfx_launch(SFX_INSTANCE(climb_kernel, a->mesh.terrain, a->physics.subgrid), spread.blocks,
               spread.threads, v);
    spread = sfx_spread_over(v.g.columns, v.g.rows, 2 * patch, v.fields, 2 * patch);
    sfx_launch(a->mesh.terrain ? descend_kernel<true> : descend_kernel<false>, spread.blocks,
               spread.threads, v);
    sfx_copy_cuda(sfx_les_published(a, buffers, SFX_LES_PREDICTED));
}
