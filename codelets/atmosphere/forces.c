#include "codelets/atmosphere/forces.h"

SFX_DEFINE_STAGE(sfx_forces, "les_forces");
