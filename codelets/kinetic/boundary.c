#include "codelets/kinetic/boundary.h"

static void boundary_cpu(void *buffers[], void *arguments)
{
    struct sfx_kinetic_boundary_arguments *b = arguments;
    sfx_kinetic_find_boundary(b, buffers);
    const struct sfx_kinetic_boundary_arguments own = *b; /* which no store can change */
#define REFLECT(model, dimension)                                                                  \
    for (int index = 0; index < b->traces.count; index++)                                          \
    sfx_kinetic_reflect((struct sfx_variant){model, dimension}, &own, index)
    SFX_WITH_VARIANT(b->state.variant, REFLECT);
}

SFX_CODELET(sfx_kinetic_boundary_codelet, "kinetic_boundary", boundary_cpu,
            sfx_kinetic_boundary_cuda);
