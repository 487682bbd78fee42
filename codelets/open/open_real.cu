#include "codelets/open/faces.h"
#include "codelets/reduce.cuh"

/* With the ghosts at the patch's ends. */
SFX_INLINE int face_count(const sfx_patch_view &v)
{
    return (v.length + 2) * v.g.levels;
}

/* Calls visit(k, along) for this thread's faces. */
template <typename Visit> static __device__ void visit_faces(const sfx_patch_view &v, Visit visit)
{
    for (int n = (int)sfx_item(); n < face_count(v); n += gridDim.x * blockDim.x)
        visit(n / (v.length + 2), n % (v.length + 2) - 1);
}

static __global__ void waves_kernel(const __grid_constant__ sfx_patch_view v)
{
    int index = (int)sfx_item() / (v.length + 2);
    if (index < SFX_OPEN_MODE_COUNT)
        sfx_find_wave(&v, (int)sfx_item() % (v.length + 2) - 1, index);
}

static __global__ void propose_kernel(const __grid_constant__ sfx_patch_view v)
{
    double totals[SFX_OPEN_TOTAL_COUNT] = {};
    visit_faces(v, [&](int k, int along) {
        if (v.a.inflow)
            sfx_propose_inflow(&v, k, along, totals);
        else
            sfx_propose_outflow(&v, k, along, totals);
    });
    sfx_block_reduce<SFX_OPEN_TOTAL_COUNT, 0>(totals, v.scratch);
}

SFX_CUDA_STAGE(sfx_open_propose)
{
    const sfx_patch_view v = sfx_patch_view_of(arguments, buffers);
    if (v.modes)
        sfx_launch_items(waves_kernel, (size_t)(v.length + 2) * SFX_OPEN_MODE_COUNT, v);
    int needed = SFX_CEIL_DIV(face_count(v), (int)SFX_BLOCK);
    dim3 blocks(SFX_MIN(needed, (int)SFX_OPEN_MOST_BLOCKS));
    sfx_launch(propose_kernel, blocks, SFX_BLOCK, v);
    sfx_finish_reduction(v.scratch, blocks, SFX_OPEN_TOTAL_COUNT, 0, v.totals);
}

static __global__ void balance_kernel(const __grid_constant__ sfx_patch_view v)
{
    visit_faces(v, [&](int k, int along) { sfx_balance_face(&v, k, along); });
}

SFX_CUDA_STAGE(sfx_open_balance)
{
    const sfx_patch_view v = sfx_patch_view_of(arguments, buffers);
    sfx_launch_items(balance_kernel, face_count(v), v);
}

static __global__ void release_kernel(const __grid_constant__ sfx_patch_view v)
{
    visit_faces(v, [&](int k, int along) {
        if (along >= 0 && along < v.length)
            sfx_release_cell(&v, k, along);
    });
}

SFX_CUDA_STAGE(sfx_open_correct)
{
    const sfx_patch_view v = sfx_patch_view_of(arguments, buffers);
    sfx_launch_items(release_kernel, face_count(v), v);
}

static __global__ void ghosts_kernel(const __grid_constant__ sfx_patch_view v)
{
    visit_faces(v, [&](int k, int along) {
        for (int field = 0; field < v.a.fields; field++) {
            if (v.a.inflow)
                sfx_set_inflow_ghost(&v, field, k, along);
            else
                sfx_set_outflow_ghost(&v, field, k, along);
        }
    });
}

SFX_CUDA_STAGE(sfx_open_ghosts)
{
    const sfx_patch_view v = sfx_patch_view_of(arguments, buffers);
    if (!v.a.inflow)
        sfx_fill_patch_ends(sfx_fill_ghosts_cuda, &v.a, buffers);
    sfx_launch_items(ghosts_kernel, face_count(v), v);
}
