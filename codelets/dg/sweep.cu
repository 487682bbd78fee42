/* One kernel runs all the levels of several passes, each on a row of blocks with a barrier of its
 * own: blockIdx.y is the component and blockIdx.z the pass. The passes are those of the lanes, or
 * successive solves of one lane, each a level behind the one before. */
#include "codelets/dg/small_cells.cuh"
#include "codelets/dg/sweep.h"

struct batch {
    struct {
        sfx_sweep_pass pass;
        int components, pitch, work_pitch, rim_pitch;
    } passes[SFX_MOST_LANES];
    int count;
    bool in_file;
};

typedef small_kind<3, 1> no_small_kind;

static __host__ __device__ double *counter_of(double *work, int work_pitch)
{
    return work + work_pitch - SFX_SWEEP_LINE;
}

template <typename Kind>
static __global__ void __launch_bounds__(THREADS, Kind::nodes == 1 ? 2 : 1)
    sweep_kernel(const __grid_constant__ batch all)
{
    __shared__ __align__(sizeof(double2)) double shared[Kind::shared_values];
    const auto &own = all.passes[blockIdx.z];
    if ((int)blockIdx.y >= own.components || own.pass.level_count == 0)
        return;
    sfx_sweep_pass pass = own.pass;
    sfx_sweep_select(&pass, blockIdx.y, own.pitch, own.work_pitch, own.rim_pitch);
    sfx_barrier barrier = {};
    if (gridDim.x > 1 || all.in_file)
        barrier.counter = (unsigned *)counter_of(pass.work, own.work_pitch);
    if (all.in_file && blockIdx.z > 0)
        barrier.leader = (unsigned *)((double *)barrier.counter - own.components * own.work_pitch);

    held_row<Kind> held = {~0U};
    sfx_sweep_level next = pass.levels[0];
    for (int index = 0; index < pass.level_count; index++) {
        sfx_sweep_level level = next;
        next = pass.levels[min(index + 1, pass.level_count - 1)];
        sfx_barrier_arrive(&barrier);
        if (level.nodes == 0)
            gather_rows(pass, level, &barrier);
        else if (Kind::nodes > 1 && level.nodes == Kind::nodes)
            solve_small_cells(pass, level, &barrier, shared, &held);
        else
            solve_cells(pass, level, &barrier, shared);
    }
    sfx_barrier_arrive(&barrier);
}

typedef void sweep_function(batch all);

static sweep_function *choose_kernel(int dimension, int nodes)
{
    static const struct {
        int dimension, nodes;
        sweep_function *kernel;
    } small[] = {
        {2, 4, sweep_kernel<small_kind<2, 4>>},   {2, 9, sweep_kernel<small_kind<2, 9>>},
        {2, 16, sweep_kernel<small_kind<2, 16>>}, {2, 25, sweep_kernel<small_kind<2, 25>>},
        {3, 8, sweep_kernel<small_kind<3, 8>>},   {3, 27, sweep_kernel<small_kind<3, 27>>}};
    for (int i = 0; i < SFX_COUNT(small); i++)
        if (small[i].dimension == dimension && small[i].nodes == nodes)
            return small[i].kernel;
    return sweep_kernel<no_small_kind>;
}

/* A barrier across blocks needs them all on the GPU at once, and costs more than a block's own. */
static void launch(const sfx_sweep_arguments *a, batch all)
{
    const int widest_for_one = 2 * THREADS;
    sweep_function *kernel = choose_kernel(a->dimension, a->lanes->usual_nodes);
    int widest = 0, components = 1, per_multiprocessor;
    for (int lane = 0; lane < a->lane_count; lane++) {
        widest = SFX_MAX(widest, a->lanes[lane].widest);
        components = SFX_MAX(components, a->lanes[lane].components);
    }
    sfx_cuda_check(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, kernel, THREADS, 0));
    int room = per_multiprocessor * sfx_cuda_multiprocessors() / (components * all.count);
    int wanted = widest <= widest_for_one ? 1 : SFX_CEIL_DIV(2 * widest, THREADS);
    dim3 blocks(SFX_MAX(SFX_MIN(wanted, room), 1), components, all.count);
    void *parameters[] = {&all};
    if (blocks.x == 1 && !all.in_file)
        sfx_launch(kernel, blocks, THREADS, all);
    else
        sfx_cuda_check(cudaLaunchCooperativeKernel(kernel, blocks, THREADS, parameters, 0,
                                                   starpu_cuda_get_local_stream()));
}

/* Ports are many and short, so one kernel moves them, a row of blocks each. */
struct moves {
    struct {
        double *to;
        const double *from;
        int count;
    } items[SFX_MOST_PORTS];
    int count, longest;
};

static __global__ void move_kernel(const __grid_constant__ moves all)
{
    const auto &move = all.items[blockIdx.y];
    for (size_t i = sfx_item(); i < (size_t)move.count; i += (size_t)gridDim.x * blockDim.x)
        move.to[i] = move.from ? move.from[i] : 0;
}

static void finish_moves(moves *all)
{
    const int per_thread = 4;
    if (all->count > 0)
        sfx_launch(move_kernel,
                   dim3(SFX_CEIL_DIV(all->longest, per_thread * SFX_BLOCK), all->count), SFX_BLOCK,
                   *all);
    all->count = all->longest = 0;
}

static void add_move(void *context, double *to, const double *from, int count)
{
    auto *all = (moves *)context;
    all->items[all->count++] = {to, from, count};
    all->longest = SFX_MAX(all->longest, count);
    if (all->count == SFX_COUNT(all->items))
        finish_moves(all);
}

static void add_pass(batch *all, const sfx_sweep_lane *lane, sfx_sweep_pass pass, moves *before)
{
    all->passes[all->count++] = {pass, lane->components, lane->pitch, lane->work_pitch,
                                 lane->rim_pitch};
    for (int c = 0; c < lane->components; c++)
        add_move(before, counter_of(pass.work + (size_t)c * lane->work_pitch, lane->work_pitch),
                 NULL, 1);
}

static void run_solves(const sfx_sweep_arguments *a, void *buffers[], int first, int count)
{
    batch all = {.in_file = count > 1};
    moves ports = {};
    for (int k = 0; k < count; k++) {
        sfx_sweep_turn turn = {first + k, k};
        for (const sfx_sweep_lane *lane = a->lanes; lane < a->lanes + a->lane_count; lane++)
            add_pass(&all, lane, sfx_sweep_pass_of(a, lane, buffers, turn), &ports);
        sfx_sweep_move(a, buffers, turn, false, add_move, &ports);
    }
    finish_moves(&ports);
    launch(a, all);
    for (int k = 0; k < count; k++)
        sfx_sweep_move(a, buffers, {first + k, k}, true, add_move, &ports);
    finish_moves(&ports);
}

void sfx_sweep_cuda(void *buffers[], void *arguments)
{
    static_assert(sizeof(batch) <= 4096 && sizeof(moves) <= 4096,
                  "a kernel's parameters are limited");
    auto *a = (const sfx_sweep_arguments *)arguments;
    int room = sfx_cuda_multiprocessors() / a->lanes->components;
    int at_once = a->lane_count == 1 ? SFX_MAX(SFX_MIN(a->lanes->work_arrays, room), 1) : 1;
    for (int first = 0; first < a->solves; first += at_once)
        run_solves(a, buffers, first, SFX_MIN(at_once, a->solves - first));
}
