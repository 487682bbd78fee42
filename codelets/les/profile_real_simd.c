#include "codelets/les/profile.h"

SFX_CPU_STAGE(sfx_les_profile)
{
    const struct sfx_les_arguments *a = arguments;
    const struct sfx_les_view v = sfx_les_view_of(a, buffers);
    for (int k = 0; k <= v.g.levels; k++) {
        double moments[SFX_LES_MOMENTS] = {0};
        for (int j = 0; j < v.g.rows; j++) {
            for (int i = 0; i < v.g.columns; i++)
                sfx_add_moments(&v, a->mesh.terrain, i, j, k, moments);
        }
        for (int moment = 0; moment < SFX_LES_MOMENTS; moment++)
            v.totals[sfx_les_moment_index(v.g.levels, moment, k)] = moments[moment];
    }
}
