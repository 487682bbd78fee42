#include "codelets/fft/fft.h"

SFX_DEFINE_STAGE(sfx_fft_forward, "fft_forward");
SFX_DEFINE_STAGE(sfx_fft_slab, "fft_slab");
SFX_DEFINE_STAGE(sfx_fft_backward, "fft_backward");

SFX_CUDA_DISPATCH(sfx_fft_whole)
SFX_CODELET(sfx_fft_whole_codelet, "fft_whole", NULL, sfx_fft_whole_cuda);
