#include "codelets/open/task.h"

SFX_DEFINE_STAGE(sfx_open_propose, "open_propose");
SFX_DEFINE_STAGE(sfx_open_balance, "open_balance");
SFX_DEFINE_STAGE(sfx_open_correct, "open_correct");
SFX_DEFINE_STAGE(sfx_open_ghosts, "open_ghosts");
