#include "codelets/scalars/scalars.h"

SFX_DEFINE_STAGE(sfx_scalar_give, "scalar_give");
SFX_DEFINE_STAGE(sfx_scalar_take, "scalar_take");
SFX_DEFINE_STAGE(sfx_scalar_average, "scalar_average");
SFX_DEFINE_STAGE(sfx_scalar_snapshot, "scalar_snapshot");
SFX_DEFINE_STAGE(sfx_scalar_measure, "scalar_measure");
