#define SFX_SINGLE
#include "codelets/multigrid/jacobi.h"

static void jacobi_cpu(void *buffers[], void *arguments)
{
    SFX_SIMD(sfx_jacobi)(buffers, arguments);
}

SFX_CODELET(sfx_jacobi_codelet, "jacobi", jacobi_cpu, sfx_jacobi_cuda);
