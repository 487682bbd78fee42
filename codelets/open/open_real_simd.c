#include <string.h>

#include "codelets/open/faces.h"

static void find_waves(const struct sfx_patch_view *v)
{
    for (int along = -1; along <= v->length; along++) {
        for (int mode = 0; mode < SFX_OPEN_MODE_COUNT; mode++)
            sfx_find_wave(v, along, mode);
    }
}

SFX_CPU_STAGE(sfx_open_propose)
{
    const struct sfx_patch_view v = sfx_patch_view_of(arguments, buffers);
    double totals[SFX_OPEN_TOTAL_COUNT] = {0};
    if (v.modes)
        find_waves(&v);
    for (int k = 0; k < v.g.levels; k++) {
        for (int along = -1; along <= v.length; along++) {
            if (v.a.inflow)
                sfx_propose_inflow(&v, k, along, totals);
            else
                sfx_propose_outflow(&v, k, along, totals);
        }
    }
    memcpy(v.totals, totals, sizeof totals);
}

SFX_CPU_STAGE(sfx_open_balance)
{
    const struct sfx_patch_view v = sfx_patch_view_of(arguments, buffers);
    for (int k = 0; k < v.g.levels; k++) {
        SFX_INDEPENDENT
        for (int along = -1; along <= v.length; along++)
            sfx_balance_face(&v, k, along);
    }
}

SFX_CPU_STAGE(sfx_open_correct)
{
    const struct sfx_patch_view v = sfx_patch_view_of(arguments, buffers);
    for (int k = 0; k < v.g.levels; k++) {
        SFX_INDEPENDENT
        for (int along = 0; along < v.length; along++)
            sfx_release_cell(&v, k, along);
    }
}

SFX_CPU_STAGE(sfx_open_ghosts)
{
    const struct sfx_patch_view v = sfx_patch_view_of(arguments, buffers);
    if (!v.a.inflow)
        sfx_fill_patch_ends(sfx_fill_end_rows_cpu, &v.a, buffers);
    for (int field = 0; field < v.a.fields; field++) {
        for (int k = 0; k < v.g.levels; k++) {
            SFX_INDEPENDENT
            for (int along = -1; along <= v.length; along++) {
                if (v.a.inflow)
                    sfx_set_inflow_ghost(&v, field, k, along);
                else
                    sfx_set_outflow_ghost(&v, field, k, along);
            }
        }
    }
}
