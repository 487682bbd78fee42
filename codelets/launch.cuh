/* Launching kernels from a codelet. */
#ifndef SFX_CODELETS_LAUNCH_CUH
#define SFX_CODELETS_LAUNCH_CUH

#include "base/error.h"
#include "codelets/codelet.h"

enum {
    SFX_WARP = 32,
    SFX_BLOCK = 256
};

static inline void sfx_cuda_check(cudaError_t error)
{
    if (error != cudaSuccess)
        sfx_fatal("CUDA: %s", cudaGetErrorString(error));
}

/* On the stream of the worker that runs the task. */
template <typename... Parameters, typename... Arguments>
static void sfx_launch(void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
                       Arguments... arguments)
{
    kernel<<<blocks, threads, 0, starpu_cuda_get_local_stream()>>>(arguments...);
    sfx_cuda_check(cudaGetLastError());
}

/* A thread for each of `count` items; the kernel asks sfx_item() which one it has. */
template <typename... Parameters, typename... Arguments>
static void sfx_launch_items(void (*kernel)(Parameters...), size_t count, Arguments... arguments)
{
    sfx_launch(kernel, (unsigned)SFX_CEIL_DIV(count, SFX_BLOCK), SFX_BLOCK, arguments...);
}

static __device__ inline size_t sfx_item()
{
    return (size_t)blockIdx.x * blockDim.x + threadIdx.x;
}

static inline void sfx_cuda_zero(void *memory, size_t bytes)
{
    sfx_cuda_check(cudaMemsetAsync(memory, 0, bytes, starpu_cuda_get_local_stream()));
}

static inline void sfx_cuda_copy(void *to, const void *from, size_t bytes)
{
    sfx_cuda_check(
        cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, starpu_cuda_get_local_stream()));
}

static inline int sfx_cuda_multiprocessors()
{
    return starpu_cuda_get_device_properties(starpu_worker_get_id())->multiProcessorCount;
}

/* The sum over a warp, valid in its first lane. */
template <typename Number> static __device__ Number sfx_warp_sum(Number value)
{
    for (int offset = SFX_WARP / 2; offset > 0; offset /= 2)
        value += __shfl_down_sync(~0U, value, offset);
    return value;
}

#endif
