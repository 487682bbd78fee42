#include "codelets/fft/cufft_plans.h"

#include <cufft.h>
#include <stdlib.h>

#include "codelets/launch.cuh"

struct sfx_cufft_plan {
    sfx_cufft_batch batch;
    cufftHandle handle;
    size_t work_bytes;
    void *own_work; /* NULL as long as the scratch has sufficed */
    sfx_cufft_plan *next;
};

static void check(cufftResult result)
{
    if (result == CUFFT_ALLOC_FAILED)
        sfx_fatal("the GPU has no memory left for cuFFT; use fewer cells or more GPUs");
    if (result != CUFFT_SUCCESS)
        sfx_fatal("cuFFT failed with error %d", (int)result);
}

static cufftType type_of(const sfx_cufft_batch *batch)
{
    if (batch->kind == SFX_CUFFT_REAL_TO_COMPLEX)
        return batch->single ? CUFFT_R2C : CUFFT_D2Z;
    if (batch->kind == SFX_CUFFT_COMPLEX_TO_REAL)
        return batch->single ? CUFFT_C2R : CUFFT_Z2D;
    return batch->single ? CUFFT_C2C : CUFFT_Z2Z;
}

static bool share_a_plan(const sfx_cufft_batch *a, const sfx_cufft_batch *b)
{
    return type_of(a) == type_of(b) && a->length == b->length && a->count == b->count &&
           a->stride == b->stride && a->from_distance == b->from_distance &&
           a->to_distance == b->to_distance;
}

static sfx_cufft_plan *create_plan(sfx_cufft_batch batch)
{
    sfx_cufft_plan *plan = (sfx_cufft_plan *)calloc(1, sizeof *plan);
    if (!plan)
        sfx_fatal("out of memory");
    plan->batch = batch;
    /* Without these extents cuFFT would ignore the strides and distances. */
    long long modes = batch.length / 2 + 1;
    long long from_extent = batch.kind == SFX_CUFFT_COMPLEX_TO_REAL ? modes : batch.length;
    long long to_extent = batch.kind == SFX_CUFFT_REAL_TO_COMPLEX ? modes : batch.length;
    check(cufftCreate(&plan->handle));
    check(cufftSetAutoAllocation(plan->handle, 0));
    check(cufftMakePlanMany64(plan->handle, 1, &batch.length, &from_extent, batch.stride,
                              batch.from_distance, &to_extent, batch.stride, batch.to_distance,
                              type_of(&batch), batch.count, &plan->work_bytes));
    check(cufftSetStream(plan->handle, starpu_cuda_get_local_stream()));
    /* The planner uploads its tables on a stream that the worker's does not wait for. */
    sfx_cuda_check(cudaDeviceSynchronize());
    return plan;
}

static sfx_cufft_plan *find_plan(sfx_cufft_plans *plans, const sfx_cufft_batch *batch)
{
    sfx_cufft_plan **link = &plans->of_worker[starpu_worker_get_id()];
    while (*link && !share_a_plan(&(*link)->batch, batch))
        link = &(*link)->next;
    if (!*link)
        *link = create_plan(*batch);
    return *link;
}

static void place_work_area(sfx_cufft_plan *plan, void *spare, size_t spare_bytes)
{
    if (plan->work_bytes == 0)
        return;
    if (plan->work_bytes > spare_bytes && !plan->own_work)
        sfx_cuda_check(cudaMalloc(&plan->own_work, plan->work_bytes));
    check(cufftSetWorkArea(plan->handle, plan->own_work ? plan->own_work : spare));
}

static cufftResult execute(cufftHandle handle, const sfx_cufft_batch *batch, void *from, void *to)
{
    int sign = batch->kind == SFX_CUFFT_FORWARD ? CUFFT_FORWARD : CUFFT_INVERSE;
    switch (type_of(batch)) {
    case CUFFT_R2C:
        return cufftExecR2C(handle, (float *)from, (float2 *)to);
    case CUFFT_D2Z:
        return cufftExecD2Z(handle, (double *)from, (double2 *)to);
    case CUFFT_C2R:
        return cufftExecC2R(handle, (float2 *)from, (float *)to);
    case CUFFT_Z2D:
        return cufftExecZ2D(handle, (double2 *)from, (double *)to);
    case CUFFT_C2C:
        return cufftExecC2C(handle, (float2 *)from, (float2 *)to, sign);
    default:
        return cufftExecZ2Z(handle, (double2 *)from, (double2 *)to, sign);
    }
}

void sfx_cufft_run(sfx_cufft_plans *plans, sfx_cufft_batch batch, void *from, void *to, void *spare,
                   size_t spare_bytes)
{
    sfx_cufft_plan *plan = find_plan(plans, &batch);
    place_work_area(plan, spare, spare_bytes);
    check(execute(plan->handle, &batch, from, to));
}

static void release_on_worker(void *plans)
{
    sfx_cufft_plan **list = &((sfx_cufft_plans *)plans)->of_worker[starpu_worker_get_id()];
    while (*list) {
        sfx_cufft_plan *plan = *list;
        *list = plan->next;
        check(cufftDestroy(plan->handle));
        sfx_cuda_check(cudaFree(plan->own_work));
        free(plan);
    }
}

void sfx_cufft_plans_release(sfx_cufft_plans *plans)
{
    if (starpu_cuda_worker_get_count() > 0)
        starpu_execute_on_each_worker(release_on_worker, plans, STARPU_CUDA);
}
