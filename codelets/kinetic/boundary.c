#include "codelets/kinetic/boundary.h"

static void boundary_cpu(void *buffers[], void *arguments)
{
    struct sfx_kinetic_boundary_arguments *b = arguments;
    sfx_kinetic_find_boundary(b, buffers);
    SFX_SIMD(sfx_kinetic_reflect_all)(b);
}

SFX_CODELET(sfx_kinetic_boundary_codelet, "kinetic_boundary", boundary_cpu,
            sfx_kinetic_boundary_cuda);
