#include "codelets/site/sample.h"

SFX_CPU_STAGE(sfx_site_maps)
{
    const struct sfx_site_view v = sfx_site_view_of(arguments, buffers);
    for (int j = 0; j < v.g.rows; j++) {
        for (int height = 0; height < v.count; height++) {
            SFX_INDEPENDENT
            for (ptrdiff_t i = 0; i < v.g.columns; i++)
                sfx_site_map_column(&v, i, j, height);
        }
    }
}

SFX_CPU_STAGE(sfx_site_taps)
{
    const struct sfx_site_view v = sfx_site_view_of(arguments, buffers);
    for (int tap = 0; tap < v.count * SFX_SITE_TAPS; tap++)
        sfx_site_tap(&v, tap);
}

SFX_CPU_STAGE(sfx_site_probes)
{
    const struct sfx_site_view v = sfx_site_view_of(arguments, buffers);
    for (int probe = 0; probe < v.count; probe++)
        sfx_site_probe(&v, probe);
}
