/* The stages on a GPU. Each works on a spectrum in the scratch that is laid out as a block. */
#include "codelets/fft/cufft_plans.h"
#include "codelets/fft/scratch.h"
#include "codelets/fft/sweep.cuh"

/* Evenly spaced lines of reals. */
struct lines {
    real *first;
    ptrdiff_t pitch;
};

static __global__ void copy_kernel(lines to, lines from, size_t count, size_t length)
{
    ptrdiff_t line = sfx_item() / length;
    ptrdiff_t i = sfx_item() % length;
    if (line < count)
        to.first[line * to.pitch + i] = from.first[line * from.pitch + i];
}

/* Between a tile's cells and `count` gathered lines, which end in their mirror images if they are
 * longer. */
static __global__ void gather_kernel(lines gathered, real *cells, sfx_tile tile,
                                     sfx_fft_shape shape, size_t count, bool back)
{
    ptrdiff_t line = sfx_item() / shape.cells[0];
    ptrdiff_t i = sfx_item() % shape.cells[0];
    if (line >= count)
        return;
    const sfx_fft_line place = sfx_fft_line_of(&tile, shape.spanned, line);
    real *cell = cells + place.start + i * place.stride;
    real *held = gathered.first + line * gathered.pitch;
    if (back)
        *cell = held[i];
    else if (sfx_fft_is_mirrored(&shape, 0))
        held[i] = held[shape.lengths[0] - 1 - i] = *cell;
    else
        held[i] = *cell;
}

static void copy_lines(lines to, lines from, size_t count, size_t length)
{
    sfx_launch_items(copy_kernel, count * length, to, from, count, length);
}

struct stage {
    const sfx_fft_arguments *task;
    void **buffers;
    real *scratch, *spectrum;
    sfx_fft_gpu_scratch parts;
    int width;
};

static stage stage_of(void *buffers[], const sfx_fft_arguments *task, int rows, int width)
{
    real *scratch = (real *)sfx_buffer(buffers, task->scratch);
    sfx_fft_gpu_scratch parts = sfx_fft_gpu_scratch_of(&task->shape, rows, width);
    return {task, buffers, scratch, scratch + parts.spectrum, parts, width};
}

/* The scratch is free from the offset `spare` on. */
static void transform(const stage &s, sfx_cufft_batch batch, real *from, real *to, size_t spare)
{
    void *scratch = s.buffers[s.task->scratch];
    size_t bytes = STARPU_VECTOR_GET_NX(scratch) * STARPU_VECTOR_GET_ELEMSIZE(scratch);
    sfx_cufft_run(s.task->cufft, batch, from, to, s.scratch + spare, bytes - spare * sizeof(real));
}

static long long tile_line_count(const stage &s)
{
    return (long long)sfx_fft_rows_of(s.task) * s.task->tile.planes;
}

static lines tile_lines(const stage &s, int buffer)
{
    const sfx_tile *tile = &s.task->tile;
    return {(real *)sfx_buffer(s.buffers, buffer) + sfx_tile_index(tile, 0, 0, 0), tile->pitch};
}

static lines gathered_lines(const stage &s)
{
    return {s.scratch + s.parts.spare, sfx_fft_gathered_pitch(&s.task->shape)};
}

static void move_lines(const stage &s, int buffer, bool back)
{
    size_t count = tile_line_count(s);
    sfx_launch_items(gather_kernel, count * s.task->shape.cells[0], gathered_lines(s),
                     tile_lines(s, buffer).first, s.task->tile, s.task->shape, count, back);
}

static void transform_along_x(const stage &s)
{
    const sfx_fft_shape *shape = &s.task->shape;
    long long count = tile_line_count(s);
    lines from = sfx_fft_gathers(shape) ? gathered_lines(s) : tile_lines(s, s.task->input);
    if (sfx_fft_gathers(shape))
        move_lines(s, s.task->input, false);
    const sfx_cufft_batch batch = {
        s.task->single, SFX_CUFFT_REAL_TO_COMPLEX, shape->lengths[0], count, 1, from.pitch,
        s.width};
    transform(s, batch, from.first, s.spectrum, s.parts.after_gathered);
}

static void restore_along_x(const stage &s)
{
    const sfx_fft_shape *shape = &s.task->shape;
    long long count = tile_line_count(s);
    lines to = sfx_fft_gathers(shape) ? gathered_lines(s) : tile_lines(s, s.task->output);
    const sfx_cufft_batch batch = {
        s.task->single, SFX_CUFFT_COMPLEX_TO_REAL, shape->lengths[0], count, 1, s.width, to.pitch};
    transform(s, batch, s.spectrum, to.first, s.parts.after_gathered);
    if (sfx_fft_gathers(shape))
        move_lines(s, s.task->output, true);
}

/* The reals in one row of the spectrum. */
static ptrdiff_t row_size(const stage &s)
{
    return (ptrdiff_t)2 * s.width * s.task->shape.cells[2];
}

static void mirror_rows(const stage &s)
{
    int rows = s.task->shape.cells[1];
    ptrdiff_t row = row_size(s);
    copy_lines({s.spectrum + (2 * rows - 1) * row, -row}, {s.spectrum, row}, rows, row);
}

static void transform_along_y(const stage &s, sfx_cufft_kind kind)
{
    long long count = row_size(s) / 2;
    const sfx_cufft_batch batch = {
        s.task->single, kind, s.task->shape.lengths[1], count, count, 1, 1};
    if (batch.length > 1)
        transform(s, batch, s.spectrum, s.spectrum, s.parts.spare);
}

static void solve_along_z(const stage &s)
{
    const sfx_fft_shape *shape = &s.task->shape;
    const real *table = (const real *)sfx_buffer(s.buffers, s.task->table);
    sfx_fft_table starts = sfx_fft_table_of(shape);
    launch_sweep({s.spectrum, s.scratch + s.parts.spare,
                  table + starts.along_x + s.task->first_mode, table + starts.along_y,
                  table + starts.lower, table + starts.upper, sfx_fft_scale(shape), s.width,
                  shape->lengths[1], shape->cells[2]});
}

static void solve_slab(const stage &s)
{
    if (sfx_fft_is_mirrored(&s.task->shape, 1))
        mirror_rows(s);
    transform_along_y(s, SFX_CUFFT_FORWARD);
    solve_along_z(s);
    transform_along_y(s, SFX_CUFFT_BACKWARD);
}

static real *block_at(const stage &s, int block)
{
    return (real *)sfx_buffer(s.buffers, s.task->first_block + block);
}

static void move_tile(const stage &s, bool to_blocks)
{
    const int *cuts = s.task->cuts;
    for (int block = 0; block < s.task->blocks; block++) {
        int length = 2 * (cuts[block + 1] - cuts[block]);
        const lines stored = {block_at(s, block), length};
        const lines held = {s.spectrum + 2 * cuts[block], 2 * s.width};
        copy_lines(to_blocks ? stored : held, to_blocks ? held : stored, tile_line_count(s),
                   length);
    }
}

static void move_slab(const stage &s, bool to_blocks)
{
    const int *cuts = s.task->cuts;
    for (int block = 0; block < s.task->blocks; block++) {
        real *stored = block_at(s, block);
        real *held = s.spectrum + cuts[block] * row_size(s);
        size_t bytes = (cuts[block + 1] - cuts[block]) * row_size(s) * sizeof(real);
        sfx_cuda_check(cudaMemcpyAsync(to_blocks ? stored : held, to_blocks ? held : stored, bytes,
                                       cudaMemcpyDeviceToDevice, starpu_cuda_get_local_stream()));
    }
}

SFX_CUDA_STAGE(sfx_fft_forward)
{
    const sfx_fft_arguments *task = (const sfx_fft_arguments *)arguments;
    const stage s = stage_of(buffers, task, sfx_fft_rows_of(task), task->shape.modes);
    transform_along_x(s);
    move_tile(s, true);
}

SFX_CUDA_STAGE(sfx_fft_slab)
{
    const sfx_fft_arguments *task = (const sfx_fft_arguments *)arguments;
    const stage s = stage_of(buffers, task, task->shape.lengths[1], task->width);
    move_slab(s, false);
    solve_slab(s);
    move_slab(s, true);
}

SFX_CUDA_STAGE(sfx_fft_backward)
{
    const sfx_fft_arguments *task = (const sfx_fft_arguments *)arguments;
    const stage s = stage_of(buffers, task, sfx_fft_rows_of(task), task->shape.modes);
    move_tile(s, false);
    restore_along_x(s);
}

SFX_CUDA_STAGE(sfx_fft_whole)
{
    const sfx_fft_arguments *task = (const sfx_fft_arguments *)arguments;
    const stage s = stage_of(buffers, task, task->shape.lengths[1], task->shape.modes);
    transform_along_x(s);
    solve_slab(s);
    restore_along_x(s);
}
