#include "codelets/les/snapshot.h"

#include <string.h>

SFX_CPU_STAGE(sfx_les_gauge)
{
    const struct sfx_snapshot s = sfx_snapshot_of(arguments, buffers);
    double totals[SFX_LES_GAUGE_TOTALS] = {0};
    for (int j = 0; j < s.v.g.rows; j++) {
        for (int k = 0; k < s.v.g.levels; k++) {
            for (int i = 0; i < s.v.g.columns; i++)
                sfx_gauge_cell(&s, i, j, k, totals);
        }
    }
    memcpy(s.v.totals, totals, sizeof totals);
}

SFX_CPU_STAGE(sfx_les_snapshot)
{
    const struct sfx_snapshot s = sfx_snapshot_of(arguments, buffers);
    for (int j = 0; j < s.v.g.rows; j++) {
        for (int field = 0; field <= s.v.fields; field++) {
            for (int k = 0; k < s.v.g.levels; k++) {
                for (int i = 0; i < s.v.g.columns; i++)
                    sfx_snapshot_cell(&s, field, i, j, k);
            }
        }
    }
}
