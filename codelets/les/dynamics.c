/* The codelets of a step. */
#include "codelets/les/task.h"

SFX_DEFINE_STAGE(sfx_les_viscosity, "les_viscosity");
SFX_DEFINE_STAGE(sfx_les_predict, "les_predict");
SFX_DEFINE_STAGE(sfx_les_divergence, "les_divergence");
SFX_DEFINE_STAGE(sfx_les_residual, "les_residual");
SFX_DEFINE_STAGE(sfx_les_apply, "les_apply");
SFX_DEFINE_STAGE(sfx_les_correct, "les_correct");
