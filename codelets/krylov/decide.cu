#include "codelets/krylov/decide.h"
#include "codelets/launch.cuh"

static __global__ void decide_kernel(sfx_krylov_decide_arguments a, sfx_krylov_scalars *scalars,
                                     const double *dots)
{
    sfx_krylov_decide(a, scalars, dots);
}

void sfx_krylov_decide_cuda(void *buffers[], void *arguments)
{
    sfx_launch(decide_kernel, 1, 1, *(sfx_krylov_decide_arguments *)arguments,
               (sfx_krylov_scalars *)sfx_buffer(buffers, 0),
               (const double *)sfx_buffer(buffers, 1));
}
