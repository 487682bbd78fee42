#include "codelets/dg/sweep.h"

#include <string.h>

#include "codelets/denormals.h"

static void copy(void *unused, double *to, const double *from, int count)
{
    (void)unused;
    if (from)
        memcpy(to, from, count * sizeof *to);
    else
        memset(to, 0, count * sizeof *to);
}

static void sweep_cpu(void *buffers[], void *arguments)
{
    const struct sfx_sweep_arguments *a = arguments;
    unsigned mode = sfx_flush_denormals();
    for (struct sfx_sweep_turn turn = {0}; turn.solve < a->solves; turn.solve++) {
        sfx_sweep_move(a, buffers, turn, false, copy, NULL);
        for (const struct sfx_sweep_lane *lane = a->lanes; lane < a->lanes + a->lane_count; lane++)
            for (int component = 0; component < lane->components; component++) {
                struct sfx_sweep_pass pass = sfx_sweep_pass_of(a, lane, buffers, turn);
                sfx_sweep_select(&pass, component, lane->pitch, lane->work_pitch, lane->rim_pitch);
                SFX_SIMD(sfx_sweep_levels)(&pass);
            }
        sfx_sweep_move(a, buffers, turn, true, copy, NULL);
    }
    sfx_restore_denormals(mode);
}

SFX_CODELET(sfx_sweep_codelet, "sweep", sweep_cpu, sfx_sweep_cuda);
