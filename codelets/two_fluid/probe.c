#include "codelets/two_fluid/probe.h"

static void probe_cpu(void *buffers[], void *arguments)
{
    sfx_tf_read_probe(arguments, sfx_buffer(buffers, 0), sfx_buffer(buffers, 1));
}

SFX_CODELET(sfx_tf_probe_codelet, "two_fluid_probe", probe_cpu, sfx_tf_probe_cuda);
