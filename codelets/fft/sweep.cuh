/* The tridiagonal systems on a GPU, with a thread for the real or imaginary part of each. */
#ifndef SFX_CODELETS_FFT_SWEEP_CUH
#define SFX_CODELETS_FFT_SWEEP_CUH

#include "codelets/fft/tridiagonal.h"
#include "codelets/launch.cuh"

enum {
    /* There are too few systems to hide the latency of memory behind other threads, so each loads
     * this many levels before it works on them: the same bytes in either precision. */
    SWEEP_AHEAD = 64 / sizeof(real),
    SWEEP_BLOCK = 64 /* small, to spread few threads evenly */
};

struct sweep {
    real *spectrum; /* laid out as a block */
    real *ratios;   /* likewise, with one real for each complex number */
    const real *along_x, *along_y, *lower, *upper;
    real scale;
    int width, rows, levels;
};

/* One thread's part of a sweep. Both threads of a system store the same ratios in the same place.
 */
struct sweep_column {
    real *values, *ratios;
    real lambda;
};

static __device__ __forceinline__ void sweep_up(const sweep &s, const sweep_column &column)
{
    real share = 0;
    real g = 0;
    for (int first = 0; first < s.levels; first += SWEEP_AHEAD) {
        real f[SWEEP_AHEAD];
        SFX_UNROLL
        for (int n = 0; n < SWEEP_AHEAD; n++)
            f[n] = column.values[SFX_MIN(first + n, s.levels - 1) * 2 * s.width];
        SFX_UNROLL
        for (int n = 0; n < SWEEP_AHEAD; n++) {
            int k = first + n;
            if (k < s.levels) {
                const sfx_fft_level level = {__ldg(s.lower + k), __ldg(s.upper + k), s.scale};
                sfx_fft_pivot pivot = sfx_fft_pivot_of(level, column.lambda, share);
                share = pivot.share;
                g = sfx_fft_eliminate(level, pivot, f[n], g);
                column.values[k * 2 * s.width] = g;
                column.ratios[k * s.width] = pivot.ratio;
            }
        }
    }
}

static __device__ __forceinline__ void sweep_down(const sweep &s, const sweep_column &column)
{
    real p = 0;
    for (int first = s.levels - 1; first >= 0; first -= SWEEP_AHEAD) {
        real g[SWEEP_AHEAD];
        real ratios[SWEEP_AHEAD];
        SFX_UNROLL
        for (int n = 0; n < SWEEP_AHEAD; n++) {
            int k = SFX_MAX(first - n, 0);
            g[n] = column.values[k * 2 * s.width];
            ratios[n] = column.ratios[k * s.width];
        }
        SFX_UNROLL
        for (int n = 0; n < SWEEP_AHEAD; n++) {
            p = sfx_fft_substitute(g[n], ratios[n], p);
            if (first - n >= 0)
                column.values[(first - n) * 2 * s.width] = p;
        }
    }
}

static __global__ void __launch_bounds__(SWEEP_BLOCK) sweep_kernel(const __grid_constant__ sweep s)
{
    size_t row = sfx_item() / (2 * s.width);
    int part = sfx_item() % (2 * s.width);
    if (row >= s.rows)
        return;
    size_t first = row * s.levels * s.width;
    const sweep_column column = {s.spectrum + 2 * first + part, s.ratios + first + part / 2,
                                 s.along_x[part / 2] + s.along_y[row]};
    sweep_up(s, column);
    sweep_down(s, column);
}

static void launch_sweep(const sweep &s)
{
    size_t threads = (size_t)2 * s.width * s.rows;
    sfx_launch(sweep_kernel, (unsigned)SFX_CEIL_DIV(threads, SWEEP_BLOCK), SWEEP_BLOCK, s);
}

#endif
