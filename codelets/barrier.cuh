/* A barrier between the blocks of a grid's row, which must all be on the GPU at once. It comes in
 * two halves, so that work which needs nothing from other blocks can fill the wait. */
#ifndef SFX_CODELETS_BARRIER_CUH
#define SFX_CODELETS_BARRIER_CUH

#include <cuda/atomic>

/* Counters count the blocks that have arrived, from zero at the kernel's start. */
struct sfx_barrier {
    unsigned *counter; /* NULL for a lone block that no row follows */
    unsigned *leader;  /* NULL, or the counter of a row to stay one barrier behind */
    unsigned arrivals;
};

typedef cuda::atomic_ref<unsigned, cuda::thread_scope_device> sfx_shared_counter;

static __device__ inline void sfx_await_count(unsigned *counter, unsigned count)
{
    while (sfx_shared_counter(*counter).load(cuda::memory_order_acquire) < count)
        continue;
}

/* The last warps of a block are the likeliest to have no other work. */
static __device__ inline void sfx_barrier_arrive(sfx_barrier *barrier)
{
    __syncthreads();
    barrier->arrivals += gridDim.x;
    if (barrier->counter && threadIdx.x == blockDim.x - 1)
        sfx_shared_counter(*barrier->counter).fetch_add(1, cuda::memory_order_release);
}

static __device__ inline void sfx_barrier_wait(const sfx_barrier *barrier)
{
    if (gridDim.x == 1 && !barrier->leader)
        return;
    if (gridDim.x > 1 && threadIdx.x == blockDim.x - 1)
        sfx_await_count(barrier->counter, barrier->arrivals);
    if (barrier->leader && threadIdx.x == blockDim.x - 1 - warpSize)
        sfx_await_count(barrier->leader, barrier->arrivals + gridDim.x);
    __syncthreads();
}

#endif
