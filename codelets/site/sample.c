#include "codelets/site/sample.h"

SFX_DEFINE_STAGE(sfx_site_maps, "site_maps");
SFX_DEFINE_STAGE(sfx_site_taps, "site_taps");
SFX_DEFINE_STAGE(sfx_site_probes, "site_probes");
