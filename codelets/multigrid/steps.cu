#define SFX_SINGLE
#include "codelets/launch.cuh"
#include "codelets/multigrid/line.h"
#include "codelets/multigrid/view.h"

enum {
    WIDTH = 16, /* columns to a block; a warp solves both halves of them at once */
    BATCH = 8,  /* levels whose loads are issued together */
    LONGEST_RUN = 32,
    PLAIN_SHARED_BYTES = 48 * 1024
};

/* The cells around one, which follow a thread up its column in registers: of the 15 values in the
 * stencil only 5 are loaded for each level. Beyond either end the last level is repeated. */
struct window {
    enum {
        ROW = 3,
        LEVEL = 9,
        CENTRE = 13
    };
    real cells[3 * LEVEL];
};

static __device__ __forceinline__ void push_level(const sfx_mg_view &v, window &w, int i, int j,
                                                  int k)
{
    SFX_UNROLL
    for (int n = 0; n < 2 * window::LEVEL; n++)
        w.cells[n] = w.cells[n + window::LEVEL];
    const real *p = sfx_at(&v.g, v.from, i, j, min(max(k, 0), v.g.levels - 1));
    real *top = w.cells + window::CENTRE + window::LEVEL;
    top[0] = __ldg(p);
    top[-1] = __ldg(p - 1);
    top[1] = __ldg(p + 1);
    top[-window::ROW] = __ldg(p - v.from.row);
    top[window::ROW] = __ldg(p + v.from.row);
}

/* Ready for next_residual at level k. */
static __device__ __forceinline__ window open_window(const sfx_mg_view &v, int i, int j, int k)
{
    window w = {};
    push_level(v, w, i, j, k - 1);
    push_level(v, w, i, j, k);
    return w;
}

template <bool terrain>
static __device__ __forceinline__ real next_residual(const sfx_mg_view &v, window &w, int i, int j,
                                                     int k)
{
    push_level(v, w, i, j, k + 1);
    sfx_layer layer = sfx_layer_at(&v.g, k);
    layer.face_decay[0] = layer.down ? layer.face_decay[0] : 0;
    layer.face_decay[1] = layer.up ? layer.face_decay[1] : 0;
    layer.down = -window::LEVEL;
    layer.up = window::LEVEL;
    return __ldg(sfx_at(&v.g, v.rhs, i, j, k)) -
           sfx_poisson(&v.g, terrain, &layer, i, j, w.cells + window::CENTRE, window::ROW);
}

static __device__ __forceinline__ void store(const sfx_mg_view &v, int i, int j, int k, real value)
{
    *sfx_mg_target(&v, i, j, k) = value;
    if (v.wraps && sfx_mg_on_border(&v, i, j))
        sfx_mg_wrap(&v, i, j, k, value);
}

/* One column in shared memory. An entry begins as the residual and the conductance of the face
 * towards the middle, becomes a front, and ends with x as its first member. */
struct line {
    float2 *entries;
    int stride;

    __device__ float2 &operator[](int k) const
    {
        return entries[k * stride];
    }
};

template <bool terrain, bool guess>
static __device__ __forceinline__ void
load_line(const sfx_mg_view &v, line entries, sfx_column column, int i, int j, int begin, int end)
{
    window w = {};
    if (guess)
        w = open_window(v, i, j, begin);
#pragma unroll 4
    for (int k = begin; k < end; k++) {
        sfx_layer layer = sfx_layer_at(&v.g, k);
        real r =
            guess ? next_residual<terrain>(v, w, i, j, k) : __ldg(sfx_at(&v.g, v.rhs, i, j, k));
        entries[k] = make_float2(r, k < sfx_mg_middle(v.g.levels)
                                        ? sfx_conductance(terrain, column, &layer, 1)
                                        : sfx_conductance(terrain, column, &layer, 0));
    }
}

/* Where an elimination has got to. */
struct progress {
    sfx_mg_front front;
    real conductance; /* of the face ahead */
};

template <int count>
static __device__ __forceinline__ void
eliminate_levels(const sfx_mg_view &v, line entries, real sides, int first, int step, progress &p)
{
    float2 loaded[count];
    real scales[count];
    SFX_UNROLL
    for (int n = 0; n < count; n++) {
        loaded[n] = entries[first + n * step];
        scales[n] = sfx_level(&v.g, first + n * step, SFX_LES_INVERSE_THICKNESS);
    }
    SFX_UNROLL
    for (int n = 0; n < count; n++) {
        p.front = sfx_mg_eliminate(p.front, loaded[n].x, sides, p.conductance * scales[n],
                                   loaded[n].y * scales[n]);
        p.conductance = loaded[n].y;
        entries[first + n * step] = make_float2(p.front.value, p.front.leak);
    }
}

template <int count>
static __device__ __forceinline__ void substitute_levels(line entries, int first, int step, real &x)
{
    float2 loaded[count];
    SFX_UNROLL
    for (int n = 0; n < count; n++)
        loaded[n] = entries[first + n * step];
    SFX_UNROLL
    for (int n = 0; n < count; n++) {
        x = sfx_mg_substitute({loaded[n].x, loaded[n].y}, x);
        entries[first + n * step].x = x;
    }
}

/* By the threads of the block's first two rows, which lie in one warp: one for each half. */
static __device__ __forceinline__ void solve_line(const sfx_mg_view &v, line entries, real sides)
{
    int upper = threadIdx.y;
    int middle = sfx_mg_middle(v.g.levels);
    sfx_mg_half half = sfx_mg_half_of(v.g.levels, upper);
    real r = entries[middle].x;
    real scale = sfx_level(&v.g, middle, SFX_LES_INVERSE_THICKNESS);
    progress own = {};
    int n = 0;
    for (; n + BATCH <= half.count; n += BATCH)
        eliminate_levels<BATCH>(v, entries, sides, half.first + n * half.step, half.step, own);
    for (; n < half.count; n++)
        eliminate_levels<1>(v, entries, sides, half.first + n * half.step, half.step, own);

    unsigned lanes = ~0U >> (SFX_WARP - 2 * blockDim.x);
    progress other = {{__shfl_xor_sync(lanes, own.front.value, blockDim.x),
                       __shfl_xor_sync(lanes, own.front.leak, blockDim.x)},
                      __shfl_xor_sync(lanes, own.conductance, blockDim.x)};
    progress below = upper ? other : own;
    progress above = upper ? own : other;
    real x = sfx_mg_join(below.front, above.front, r, sides, below.conductance * scale,
                         above.conductance * scale);
    __syncwarp(lanes);
    if (!upper)
        entries[middle].x = x;

    for (n = half.count; n >= BATCH; n -= BATCH)
        substitute_levels<BATCH>(entries, half.first + (n - 1) * half.step, -half.step, x);
    for (; n > 0; n--)
        substitute_levels<1>(entries, half.first + (n - 1) * half.step, -half.step, x);
}

/* The line's matrix is -L. */
template <bool guess>
static __device__ __forceinline__ void store_line(const sfx_mg_view &v, line entries, int i, int j,
                                                  int begin, int end)
{
    for (int first = begin; first < end; first += BATCH) {
        real old[BATCH];
        SFX_UNROLL
        for (int n = 0; n < BATCH; n++)
            old[n] = guess ? __ldg(sfx_at(&v.g, v.from, i, j, min(first + n, end - 1))) : 0;
        SFX_UNROLL
        for (int n = 0; n < BATCH; n++) {
            if (first + n < end)
                store(v, i, j, first + n, old[n] - v.weight * entries[first + n].x);
        }
    }
}

/* A block takes a few columns of a row. All its threads form residuals, each over a run of levels;
 * the recurrences then run in shared memory, so that no intermediate value reaches the GPU's. */
template <bool terrain, bool guess>
static __global__ void __launch_bounds__(SFX_BLOCK, (terrain && guess) ? 3 : 4)
    smooth_kernel(const __grid_constant__ sfx_mg_view v, int run)
{
    extern __shared__ float2 shared_lines[];
    const line entries = {shared_lines + threadIdx.x, (int)blockDim.x};
    int row_blocks = SFX_CEIL_DIV(v.g.columns, blockDim.x);
    int wanted = blockIdx.x % row_blocks * blockDim.x + threadIdx.x;
    int i = min(wanted, v.g.columns - 1);
    int j = blockIdx.x / row_blocks;
    int begin = threadIdx.y * run;
    int end = min(begin + run, v.g.levels);
    sfx_column column = sfx_column_at(&v.g, terrain, i, j);
    load_line<terrain, guess>(v, entries, column, i, j, begin, end);
    __syncthreads();
    if (threadIdx.y < 2)
        solve_line(v, entries, v.sides * column.stretch);
    __syncthreads();
    if (wanted == i)
        store_line<guess>(v, entries, i, j, begin, end);
}

static void smooth(const sfx_mg_view &v, bool terrain)
{
    auto kernel = terrain
                      ? (v.from.origin ? smooth_kernel<true, true> : smooth_kernel<true, false>)
                      : (v.from.origin ? smooth_kernel<false, true> : smooth_kernel<false, false>);
    size_t line_bytes = v.g.levels * sizeof(float2);
    int width = WIDTH;
    while (width > 1 && (width * line_bytes > PLAIN_SHARED_BYTES || width >= 2 * v.g.columns))
        width /= 2;
    size_t bytes = width * line_bytes;
    if (bytes > PLAIN_SHARED_BYTES &&
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, (int)bytes) !=
            cudaSuccess)
        sfx_fatal("%d levels are too many for multigrid on this GPU; use another preconditioner",
                  v.g.levels);
    int run = SFX_MAX(SFX_CEIL_DIV(v.g.levels, SFX_BLOCK / width), 4);
    dim3 threads(width, SFX_MAX(SFX_CEIL_DIV(v.g.levels, run), 2));
    unsigned blocks = SFX_CEIL_DIV(v.g.columns, width) * v.g.rows;
    kernel<<<blocks, threads, bytes, starpu_cuda_get_local_stream()>>>(v, run);
    sfx_cuda_check(cudaGetLastError());
}

/* A warp has WIDTH columns of two rows, and so all the parts of its coarse cells. */
template <bool terrain>
static __global__ void __launch_bounds__(SFX_BLOCK, 4)
    residual_kernel(const __grid_constant__ sfx_mg_view v, int run)
{
    int row_blocks = SFX_CEIL_DIV(v.g.columns, WIDTH);
    int wanted_i = blockIdx.x % row_blocks * WIDTH + threadIdx.x;
    int wanted_j = blockIdx.x / row_blocks * blockDim.y + threadIdx.y;
    int i = min(wanted_i, v.g.columns - 1);
    int j = min(wanted_j, v.g.rows - 1);
    bool stores = wanted_i == i && wanted_j == j && !(i & v.pairs[0]) && !(j & v.pairs[1]);
    int begin = blockIdx.y * run;
    int end = min(begin + run, v.g.levels);
    /* They wait here: a store to global memory in the loop would have the metrics loaded anew. */
    __shared__ real residuals[LONGEST_RUN][SFX_BLOCK];
    int thread = threadIdx.y * WIDTH + threadIdx.x;
    window w = open_window(v, i, j, begin);
#pragma unroll 4
    for (int k = begin; k < end; k++)
        residuals[k - begin][thread] = next_residual<terrain>(v, w, i, j, k);
    __syncwarp();
    if (!stores)
        return;
    for (int k = begin; k < end; k++) {
        const real *a = &residuals[k - begin][thread];
        const real *b = a + v.pairs[1] * WIDTH;
        *sfx_mg_target(&v, i >> v.pairs[0], j >> v.pairs[1], k) =
            ((a[0] + b[0]) + (a[v.pairs[0]] + b[v.pairs[0]])) / 4;
    }
}

static void residual(const sfx_mg_view &v, bool terrain)
{
    /* Long runs reload fewer levels; short ones spread a small grid over the GPU. */
    int run = (size_t)v.g.columns * v.g.rows * v.g.levels > (1 << 21) ? LONGEST_RUN : 4;
    dim3 threads(WIDTH, SFX_BLOCK / WIDTH);
    dim3 blocks(SFX_CEIL_DIV(v.g.columns, WIDTH) * SFX_CEIL_DIV(v.g.rows, threads.y),
                SFX_CEIL_DIV(v.g.levels, run));
    sfx_launch(terrain ? residual_kernel<true> : residual_kernel<false>, blocks, threads, v, run);
}

/* The transfers have a thread for each column and batch of levels. */
static void launch_columns(void (*kernel)(sfx_mg_view), const sfx_mg_view &v, int columns, int rows)
{
    sfx_launch(
        kernel,
        dim3(SFX_CEIL_DIV((size_t)columns * rows, SFX_BLOCK), SFX_CEIL_DIV(v.g.levels, BATCH)),
        SFX_BLOCK, v);
}

static __global__ void restrict_kernel(const __grid_constant__ sfx_mg_view v)
{
    int i = (unsigned)sfx_item() % v.coarse_columns;
    int j = (unsigned)sfx_item() / v.coarse_columns;
    if (j >= v.coarse_rows)
        return;
    sfx_mg_overlap x = sfx_mg_overlap_of(&v.axes[0], i);
    sfx_mg_overlap y = sfx_mg_overlap_of(&v.axes[1], j);
    int first = blockIdx.y * BATCH;
    real means[BATCH];
    SFX_UNROLL
    for (int n = 0; n < BATCH; n++) {
        int k = min(first + n, v.g.levels - 1);
        means[n] = sfx_mg_mean(&x, &y, sfx_at(&v.g, v.from, x.first, y.first, k), v.from.row);
    }
    SFX_UNROLL
    for (int n = 0; n < BATCH; n++) {
        if (first + n < v.g.levels)
            *sfx_mg_target(&v, i, j, first + n) = means[n];
    }
}

static __global__ void prolong_kernel(const __grid_constant__ sfx_mg_view v)
{
    unsigned width = v.g.columns + 2 * v.margin;
    int i = (int)((unsigned)sfx_item() % width) - v.margin;
    int j = (int)((unsigned)sfx_item() / width) - v.margin;
    if (j >= v.g.rows + v.margin)
        return;
    sfx_mg_bracket x = sfx_mg_bracket_of(&v.axes[0], i);
    sfx_mg_bracket y = sfx_mg_bracket_of(&v.axes[1], j);
    int first = blockIdx.y * BATCH;
    real sums[BATCH];
    SFX_UNROLL
    for (int n = 0; n < BATCH; n++) {
        int k = min(first + n, v.g.levels - 1);
        sums[n] = *sfx_mg_target(&v, i, j, k) + sfx_mg_interpolate(&v, x, y, k);
    }
    SFX_UNROLL
    for (int n = 0; n < BATCH; n++) {
        if (first + n < v.g.levels)
            store(v, i, j, first + n, sums[n]);
    }
}

static void transfer(const sfx_mg_view &v, sfx_mg_kind kind)
{
    if (kind == SFX_MG_RESTRICT)
        launch_columns(restrict_kernel, v, v.coarse_columns, v.coarse_rows);
    else
        launch_columns(prolong_kernel, v, v.g.columns + 2 * v.margin, v.g.rows + 2 * v.margin);
}

void sfx_mg_steps_cuda(void *buffers[], void *arguments)
{
    const sfx_mirror even = {};
    auto *a = (const sfx_mg_arguments *)arguments;
    for (const sfx_mg_step *step = a->steps; step < a->steps + a->count; step++) {
        switch (step->kind) {
        case SFX_MG_SMOOTH:
            smooth(sfx_mg_view_of(a, step, buffers), step->mesh.terrain);
            break;
        case SFX_MG_RESIDUAL:
            residual(sfx_mg_view_of(a, step, buffers), step->mesh.terrain);
            break;
        case SFX_MG_RESTRICT:
        case SFX_MG_PROLONG:
            transfer(sfx_mg_view_of(a, step, buffers), step->kind);
            break;
        case SFX_MG_FILL:
            sfx_fill_ghosts_cuda(&step->mesh, &a->edges, &even, 1, sfx_mg_items(step->to, buffers),
                                 buffers);
            break;
        default:
            sfx_copy_cuda(sfx_mg_copies(a, step, buffers));
        }
    }
}
