#include "codelets/dg/sweep.h"

#include <string.h>

#include "codelets/denormals.h"

static void copy(double *to, const double *from, size_t bytes)
{
    if (from)
        memcpy(to, from, bytes);
    else
        memset(to, 0, bytes);
}

static void sweep_cpu(void *buffers[], void *arguments)
{
    const struct sfx_sweep_arguments *a = arguments;
    unsigned mode = sfx_flush_denormals();
    for (int solve = 0; solve < a->solves; solve++) {
        sfx_sweep_move(a, buffers, solve, false, copy);
        for (const struct sfx_sweep_lane *lane = a->lanes; lane < a->lanes + a->lane_count; lane++)
            for (int component = 0; component < lane->components; component++) {
                struct sfx_sweep_pass pass = sfx_sweep_pass_of(a, lane, buffers, solve);
                sfx_sweep_select(&pass, component, lane->pitch, lane->work_pitch);
                SFX_SIMD(sfx_sweep_levels)(&pass);
            }
        sfx_sweep_move(a, buffers, solve, true, copy);
    }
    sfx_restore_denormals(mode);
}

SFX_CODELET(sfx_sweep_codelet, "sweep", sweep_cpu, sfx_sweep_cuda);
