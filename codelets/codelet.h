/* What every codelet shares: its declaration, its buffers and its instruction set. */
#ifndef SFX_CODELETS_CODELET_H
#define SFX_CODELETS_CODELET_H

#include <starpu.h>

#include "base/portable.h"

#ifdef SFX_HAVE_CUDA
#define SFX_CUDA_IMPLEMENTATION(function)                                                          \
    .cuda_funcs = {function}, .cuda_flags = {STARPU_CUDA_ASYNC},
#else
#define SFX_CUDA_IMPLEMENTATION(function)
#endif

/* Defines the codelet `variable`. Its performance model tells tasks apart by their cost alone. */
#define SFX_CODELET(variable, label, cpu_function, cuda_function)                                  \
    static struct starpu_perfmodel variable##_model = {                                            \
        .type = STARPU_HISTORY_BASED, .symbol = "starflux_" label, .footprint = sfx_footprint};    \
    struct starpu_codelet variable = {.name = (label),                                             \
                                      .cpu_funcs = {cpu_function},                                 \
                                      SFX_CUDA_IMPLEMENTATION(cuda_function).nbuffers =            \
                                          STARPU_VARIABLE_NBUFFERS,                                \
                                      .model = &variable##_model}

uint32_t sfx_footprint(struct starpu_task *task);

/* The index that a task's arguments hold for a buffer that the task lacks. */
enum {
    SFX_NO_BUFFER = -1
};

static inline void *sfx_buffer(void *buffers[], int index)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): StarPU keeps addresses as integers
    return index < 0 ? NULL : (void *)STARPU_VECTOR_GET_PTR(buffers[index]);
}

#endif
