/* One slab on a core. Each level is eliminated as soon as it is transformed along y, and
 * transformed back as soon as it is solved, while it is still in the cache. */
#include <string.h>

#include "codelets/fft/cosine.h"
#include "codelets/fft/scratch.h"
#include "codelets/fft/split.h"
#include "codelets/fft/tridiagonal.h"

struct slab {
    const struct sfx_fft_arguments *task;
    void **blocks;
    int width, length, levels;
    ptrdiff_t pitch, plane, pivot_plane;
    const real *along_x, *partners, *along_y, *lower, *upper;
    const real *turns; /* NULL if y is periodic */
    real *turned, *group, *carried, *shares, *spectrum, *ratios, *work;
    void *plans[2]; /* forward and backward */
};

static struct slab slab_of(void *buffers[], const struct sfx_fft_arguments *task)
{
    struct sfx_fft_slab_scratch parts = sfx_fft_slab_scratch_of(&task->shape, task->width);
    struct sfx_fft_table starts = sfx_fft_table_of(&task->shape);
    real *scratch = sfx_buffer(buffers, task->scratch);
    const real *table = sfx_buffer(buffers, task->table);
    return (struct slab){
        .task = task,
        .blocks = buffers + task->first_block,
        .width = task->width,
        .length = task->shape.cells[1],
        .levels = task->shape.cells[2],
        .pitch = sfx_fft_pitch(task->shape.cells[1]),
        .plane = (ptrdiff_t)parts.plane,
        .pivot_plane = (ptrdiff_t)parts.pivot_plane,
        .partners = table + starts.partners + task->first_mode,
        .along_x = table + starts.along_x + task->first_mode,
        .along_y = table + starts.along_y,
        .lower = table + starts.lower,
        .upper = table + starts.upper,
        .turns = task->fftw->turns[1],
        .turned = scratch + parts.turned,
        .group = scratch + parts.group,
        .carried = scratch + parts.carried,
        .shares = scratch + parts.shares,
        .spectrum = scratch + parts.spectrum,
        .ratios = scratch + parts.ratios,
        .work = scratch + parts.work,
        .plans = {task->fftw->forward_y[task->width - task->fftw->narrow],
                  task->fftw->backward_y[task->width - task->fftw->narrow]},
    };
}

/* Between the group and `count` levels of the blocks, which are its transpose. */
SFX_INLINE void move_group(const struct slab *slab, int first, int count, bool to_blocks)
{
    const int *cuts = slab->task->cuts;
    const ptrdiff_t pitch = slab->pitch;
    const ptrdiff_t row = 2 * (ptrdiff_t)slab->width * slab->levels;
    const int lines = count * slab->width;
    for (int block = 0; block < slab->task->blocks; block++) {
        real *run = (real *)sfx_buffer(slab->blocks, block) + 2 * (ptrdiff_t)first * slab->width;
        for (ptrdiff_t j = cuts[block]; j < cuts[block + 1]; j++, run += row) {
            real *stored = run;
            real *held = slab->group + 2 * (slab->turns ? sfx_cosine_place(j, slab->length) : j);
            for (int line = 0; line < lines; line++, stored += 2, held += pitch)
                memcpy(to_blocks ? stored : held, to_blocks ? held : stored, 2 * sizeof(real));
        }
    }
}

static void transform_plane(const struct slab *slab, bool backward, real *from, real *to)
{
    const struct sfx_chirp *chirp = slab->task->fftw->chirps_y[backward];
    const struct sfx_split *split = slab->task->fftw->splits_y[backward];
    if (!chirp && !split)
        SFX_FFTW(execute_dft)(slab->plans[backward], (void *)from, (void *)to);
    for (ptrdiff_t line = 0; chirp && line < slab->plane; line += slab->pitch)
        sfx_chirp_transform(chirp, SFX_CHIRP_COMPLEX, from + line, to + line, slab->work);
    for (ptrdiff_t line = 0; split && line < slab->plane; line += slab->pitch)
        sfx_split_transform(split, from + line, to + line, slab->work);
}

static void analyse_plane(const struct slab *slab, real *cells, real *modes)
{
    transform_plane(slab, false, cells, slab->turns ? slab->turned : modes);
    for (ptrdiff_t line = 0; slab->turns && line < slab->plane; line += slab->pitch)
        sfx_cosine_from_fourier(slab->turns, slab->turned + line, slab->length, modes + line);
}

static void synthesise_plane(const struct slab *slab, real *modes, real *cells)
{
    for (ptrdiff_t line = 0; slab->turns && line < slab->plane; line += slab->pitch)
        sfx_fourier_from_cosine(slab->turns, modes + line, slab->length, slab->turned + line);
    transform_plane(slab, true, slab->turns ? slab->turned : modes, cells);
}

/* A complex number has two `pivots` if it is a pair of modes, and else one. */
SFX_INLINE void eliminate_level(const struct slab *slab, int pivots, int k)
{
    const struct sfx_fft_level level = {slab->lower[k], slab->upper[k],
                                        sfx_fft_scale(&slab->task->shape)};
    const real *along_y = slab->along_y;
    for (int mode = 0; mode < slab->width; mode++) {
        ptrdiff_t line = mode * slab->pitch;
        const real along_x[2] = {slab->along_x[mode], slab->partners[mode]};
        real *values = slab->spectrum + k * slab->plane + line;
        const real *below = k > 0 ? values - slab->plane : slab->carried + line;
        real *shares = slab->shares + line / 2 * pivots;
        real *ratios = slab->ratios + k * slab->pivot_plane + line / 2 * pivots;
        SFX_INDEPENDENT
        for (ptrdiff_t j = 0; j < slab->length; j++) {
            struct sfx_fft_pivot pivot[2];
            SFX_UNROLL
            for (int n = 0; n < pivots; n++) {
                pivot[n] = sfx_fft_pivot_of(level, along_x[n] + along_y[j], shares[pivots * j + n]);
                shares[pivots * j + n] = pivot[n].share;
                ratios[pivots * j + n] = pivot[n].ratio;
            }
            values[2 * j] = sfx_fft_eliminate(level, pivot[0], values[2 * j], below[2 * j]);
            values[2 * j + 1] =
                sfx_fft_eliminate(level, pivot[pivots - 1], values[2 * j + 1], below[2 * j + 1]);
        }
    }
}

/* Takes the carried plane from the solution above level k to that on it. */
SFX_INLINE void substitute_level(const struct slab *slab, int pivots, int k)
{
    for (int mode = 0; mode < slab->width; mode++) {
        ptrdiff_t line = mode * slab->pitch;
        const real *values = slab->spectrum + k * slab->plane + line;
        const real *ratios = slab->ratios + k * slab->pivot_plane + line / 2 * pivots;
        real *p = slab->carried + line;
        SFX_INDEPENDENT
        for (ptrdiff_t j = 0; j < slab->length; j++) {
            p[2 * j] = sfx_fft_substitute(values[2 * j], ratios[pivots * j], p[2 * j]);
            p[2 * j + 1] = sfx_fft_substitute(values[2 * j + 1], ratios[pivots * j + pivots - 1],
                                              p[2 * j + 1]);
        }
    }
}

static void sweep_up(const struct slab *slab, int first, int count)
{
    move_group(slab, first, count, false);
    for (int k = first; k < first + count; k++) {
        real *plane = slab->group + (k - first) * slab->plane;
        real *modes = slab->spectrum + k * slab->plane;
        analyse_plane(slab, plane, modes);
        slab->task->shape.paired ? eliminate_level(slab, 2, k) : eliminate_level(slab, 1, k);
    }
}

static void sweep_down(const struct slab *slab, int first, int count)
{
    for (int k = first + count - 1; k >= first; k--) {
        real *plane = slab->group + (k - first) * slab->plane;
        slab->task->shape.paired ? substitute_level(slab, 2, k) : substitute_level(slab, 1, k);
        synthesise_plane(slab, slab->carried, plane);
    }
    move_group(slab, first, count, true);
}

SFX_CPU_STAGE(sfx_fft_slab)
{
    const struct slab slab = slab_of(buffers, arguments);
    const int group = SFX_FFT_SLAB_GROUP;
    /* These zeros stand for the levels beyond both ends. */
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): the task always has scratch
    memset(slab.carried, 0, slab.plane * sizeof(real));
    memset(slab.shares, 0, slab.pivot_plane * sizeof(real));
    for (int first = 0; first < slab.levels; first += group)
        sweep_up(&slab, first, SFX_MIN(group, slab.levels - first));
    for (int first = (slab.levels - 1) / group * group; first >= 0; first -= group)
        sweep_down(&slab, first, SFX_MIN(group, slab.levels - first));
}
