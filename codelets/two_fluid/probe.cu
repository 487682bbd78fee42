#include "codelets/launch.cuh"
#include "codelets/two_fluid/probe.h"

static __global__ void probe_kernel(sfx_tf_probe probe, const double *state, double *totals)
{
    sfx_tf_read_probe(&probe, state, totals);
}

void sfx_tf_probe_cuda(void *buffers[], void *arguments)
{
    sfx_launch(probe_kernel, 1, 1, *(const sfx_tf_probe *)arguments,
               (const double *)sfx_buffer(buffers, 0), (double *)sfx_buffer(buffers, 1));
}
