#include "codelets/krylov/decide.h"

static void decide_cpu(void *buffers[], void *arguments)
{
    sfx_krylov_decide(*(struct sfx_krylov_decide_arguments *)arguments, sfx_buffer(buffers, 0),
                      sfx_buffer(buffers, 1));
}

SFX_CODELET(sfx_krylov_decide_codelet, "krylov_decide", decide_cpu, sfx_krylov_decide_cuda);
SFX_DEFINE_STAGE(sfx_krylov_update, "krylov_update");
