#include "codelets/les/average.h"
#include "codelets/les/measure.h"
#include "codelets/les/profile.h"
#include "codelets/les/snapshot.h"

SFX_DEFINE_STAGE(sfx_les_measure, "les_measure");
SFX_DEFINE_STAGE(sfx_les_profile, "les_profile");
SFX_DEFINE_STAGE(sfx_les_average, "les_average");
SFX_DEFINE_STAGE(sfx_les_gauge, "les_gauge");
SFX_DEFINE_STAGE(sfx_les_snapshot, "les_snapshot");
