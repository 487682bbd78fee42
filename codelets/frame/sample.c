#include "codelets/frame/sample.h"

static void sample_cpu(void *buffers[], void *arguments)
{
    sfx_find_samples(arguments, buffers);
    SFX_SIMD(sfx_sample_tile)(arguments);
}

SFX_CODELET(sfx_frame_sample_codelet, "frame_sample", sample_cpu, sfx_frame_sample_cuda);
