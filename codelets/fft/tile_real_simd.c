/* The transforms along x on a core. */
#include <string.h>

#include "codelets/fft/chirp.h"
#include "codelets/fft/cosine.h"
#include "codelets/fft/prefetch.h"
#include "codelets/fft/scratch.h"

/* Lines are numbered row * levels + level, and are evenly spaced in a block. */
struct tile {
    const struct sfx_fft_arguments *task;
    void **blocks;
    real *cells;
    real *gathered; /* NULL if lines can be transformed where they lie */
    real *group, *work;
    ptrdiff_t pitch; /* of the group */
    ptrdiff_t lines;
};

static struct tile tile_of(void *buffers[], const struct sfx_fft_arguments *task, int array)
{
    struct sfx_fft_tile_scratch parts = sfx_fft_tile_scratch_of(&task->shape);
    real *scratch = sfx_buffer(buffers, task->scratch);
    return (struct tile){
        .task = task,
        .blocks = buffers + task->first_block,
        .cells = (real *)sfx_buffer(buffers, array) + sfx_tile_index(&task->tile, 0, 0, 0),
        .gathered = sfx_fft_gathers(&task->shape) ? scratch + parts.gathered : NULL,
        .group = scratch + parts.lines,
        .work = scratch + parts.chirp,
        .pitch = sfx_fft_pitch(task->shape.modes),
        .lines = (ptrdiff_t)sfx_fft_rows_of(task) * task->tile.planes,
    };
}

/* Asks for the next group's run in one block after another, as the lines of this group go by. The
 * processor does not follow so many streams by itself. */
SFX_INLINE void prefetch_blocks(const struct tile *tile, ptrdiff_t first, int turn)
{
    const int *cuts = tile->task->cuts;
    ptrdiff_t end = SFX_MIN(first + SFX_FFT_TILE_GROUP, tile->lines);
    for (int block = turn; block < tile->task->blocks; block += SFX_FFT_TILE_GROUP) {
        ptrdiff_t reals = 2 * (ptrdiff_t)(cuts[block + 1] - cuts[block]);
        sfx_fft_prefetch(sfx_buffer(tile->blocks, block), first * reals, end * reals);
    }
}

SFX_INLINE void prefetch_line(const struct tile *tile, ptrdiff_t line)
{
    ptrdiff_t start = line * tile->task->tile.pitch;
    if (!tile->task->shape.spanned && line < tile->lines)
        sfx_fft_prefetch(tile->cells, start, start + tile->task->tile.columns);
}

static struct sfx_fft_line line_of(const struct tile *tile, ptrdiff_t line)
{
    return sfx_fft_line_of(&tile->task->tile, tile->task->shape.spanned, line);
}

SFX_INLINE void copy_line(real *restrict to, ptrdiff_t to_stride, const real *restrict from,
                          ptrdiff_t from_stride, ptrdiff_t count)
{
    if (to_stride == 1 && from_stride == 1) {
        memcpy(to, from, count * sizeof(real));
        return;
    }
    for (ptrdiff_t i = 0; i < count; i++)
        to[i * to_stride] = from[i * from_stride];
}

static void gather_line(const struct tile *tile, const real *cells, ptrdiff_t stride)
{
    const struct sfx_fft_shape *shape = &tile->task->shape;
    const ptrdiff_t count = shape->cells[0];
    if (shape->paired) {
        copy_line(tile->gathered, 1, cells, 2 * stride, (count + 1) / 2);
        copy_line(tile->gathered + count - 1, -1, cells + stride, 2 * stride, count / 2);
        return;
    }
    copy_line(tile->gathered, 1, cells, stride, count);
    if (sfx_fft_is_mirrored(shape, 0))
        copy_line(tile->gathered + count, 1, tile->gathered + count - 1, -1, count);
}

static void scatter_line(const struct tile *tile, real *cells, ptrdiff_t stride)
{
    const ptrdiff_t count = tile->task->shape.cells[0];
    if (tile->task->shape.paired) {
        copy_line(cells, 2 * stride, tile->gathered, 1, (count + 1) / 2);
        copy_line(cells + stride, 2 * stride, tile->gathered + count - 1, -1, count / 2);
    } else {
        copy_line(cells, stride, tile->gathered, 1, count);
    }
}

static void transform_line(const struct tile *tile, ptrdiff_t line, real *modes)
{
    const struct sfx_fft_line place = line_of(tile, line);
    real *cells = tile->cells + place.start;
    if (tile->gathered) {
        gather_line(tile, cells, place.stride);
        cells = tile->gathered;
    }
    const struct sfx_fftw_plans *plans = tile->task->fftw;
    if (plans->chirps_x[0])
        sfx_chirp_transform(plans->chirps_x[0], SFX_CHIRP_FROM_REAL, cells, modes, tile->work);
    else
        SFX_FFTW(execute_dft_r2c)(plans->forward_x, cells, (void *)modes);
    if (plans->turns[0])
        sfx_turn_pairs(plans->turns[0], 1, tile->task->shape.modes, modes);
}

static void restore_line(const struct tile *tile, ptrdiff_t line, real *modes)
{
    const struct sfx_fft_line place = line_of(tile, line);
    real *cells = tile->cells + place.start;
    real *target = tile->gathered ? tile->gathered : cells;
    const struct sfx_fftw_plans *plans = tile->task->fftw;
    if (plans->turns[0])
        sfx_turn_pairs(plans->turns[0], -1, tile->task->shape.modes, modes);
    if (plans->chirps_x[1])
        sfx_chirp_transform(plans->chirps_x[1], SFX_CHIRP_TO_REAL, modes, target, tile->work);
    else
        SFX_FFTW(execute_dft_c2r)(plans->backward_x, (void *)modes, target);
    if (tile->gathered)
        scatter_line(tile, cells, place.stride);
}

/* A single mode is not worth a call. */
SFX_INLINE void copy_modes(real *to, const real *from, ptrdiff_t reals)
{
    // NOLINTBEGIN(clang-analyzer-core.NonNullParamChecker): the task always has scratch
    if (reals == 2)
        memcpy(to, from, 2 * sizeof(real));
    else
        memcpy(to, from, reals * sizeof(real));
    // NOLINTEND(clang-analyzer-core.NonNullParamChecker)
}

/* Between the group and `count` lines of every block. */
SFX_INLINE void move_group(const struct tile *tile, ptrdiff_t first, int count, bool to_blocks)
{
    const int *cuts = tile->task->cuts;
    for (int block = 0; block < tile->task->blocks; block++) {
        ptrdiff_t reals = 2 * (ptrdiff_t)(cuts[block + 1] - cuts[block]);
        real *stored = (real *)sfx_buffer(tile->blocks, block) + first * reals;
        real *held = tile->group + 2 * (ptrdiff_t)cuts[block];
        for (int line = 0; line < count; line++, stored += reals, held += tile->pitch)
            copy_modes(to_blocks ? stored : held, to_blocks ? held : stored, reals);
    }
}

SFX_CPU_STAGE(sfx_fft_forward)
{
    const struct sfx_fft_arguments *task = arguments;
    const struct tile tile = tile_of(buffers, task, task->input);
    for (ptrdiff_t first = 0; first < tile.lines; first += SFX_FFT_TILE_GROUP) {
        int count = (int)SFX_MIN(tile.lines - first, SFX_FFT_TILE_GROUP);
        for (int line = 0; line < count; line++) {
            prefetch_blocks(&tile, first + count, line);
            prefetch_line(&tile, first + line + 2);
            transform_line(&tile, first + line, tile.group + line * tile.pitch);
        }
        move_group(&tile, first, count, true);
    }
}

SFX_CPU_STAGE(sfx_fft_backward)
{
    const struct sfx_fft_arguments *task = arguments;
    const struct tile tile = tile_of(buffers, task, task->output);
    for (ptrdiff_t first = 0; first < tile.lines; first += SFX_FFT_TILE_GROUP) {
        int count = (int)SFX_MIN(tile.lines - first, SFX_FFT_TILE_GROUP);
        move_group(&tile, first, count, false);
        for (int line = 0; line < count; line++) {
            prefetch_blocks(&tile, first + count, line);
            prefetch_line(&tile, first + line + 2);
            restore_line(&tile, first + line, tile.group + line * tile.pitch);
        }
    }
}
