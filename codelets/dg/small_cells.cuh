/* A level of cells that fit a warp. A team of threads takes a run of them, a thread to a node, some
 * cells in each turn. A level is as slow as its chain of loads, so all but the upwind values is
 * fetched while the barrier is still closed, and a turn's loads are in flight together. */
#ifndef SFX_CODELETS_DG_SMALL_CELLS_CUH
#define SFX_CODELETS_DG_SMALL_CELLS_CUH

#include "codelets/dg/levels.cuh"

enum {
    TURN = 2 /* with more, registers spill */
};

template <int Dimension, int Nodes> struct small_kind {
    static const int dimension = Dimension, nodes = Nodes;
    static const int per_warp = SFX_WARP / Nodes, teams = THREADS / SFX_WARP * per_warp;
    static const int padded = SFX_ROUND_UP(Nodes, 2); /* right-hand sides are read in pairs */
    static const int shared_values = SFX_MAX(2 * THREADS, TURN *teams *padded);
};

/* A thread's row of a block. Affine cells share theirs, so it seldom changes. */
template <typename Kind> struct held_row {
    unsigned block;
    double g[Kind::dimension], inverse[Kind::nodes];
};

template <typename Kind>
static __device__ void hold(held_row<Kind> *held, const double *blocks, unsigned block, int pitch,
                            int i)
{
    if (block == held->block)
        return;
    held->block = block;
    const double *row = sfx_sweep_block(blocks, block) + i;
    SFX_UNROLL
    for (int axis = 0; axis < Kind::dimension; axis++, row += pitch)
        held->g[axis] = __ldg(row);
    SFX_UNROLL
    for (int j = 0; j < Kind::nodes; j++, row += pitch)
        held->inverse[j] = __ldg(row);
}

template <typename Kind>
static __device__ double multiply(const held_row<Kind> *held, const double *right)
{
    double sums[2] = {};
    right = (const double *)__builtin_assume_aligned(right, sizeof(double2));
    SFX_UNROLL
    for (int j = 0; j < Kind::nodes; j++)
        sums[j % 2] += held->inverse[j] * right[j];
    return sums[0] + sums[1];
}

static __device__ void prefetch(const void *address)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

static __device__ void prefetch_node(const sfx_sweep_pass &pass, int node)
{
    prefetch(pass.f + node);
    if (pass.source)
        prefetch(pass.source + node);
}

/* A thread's view of its team's run. */
struct run {
    const sfx_sweep_cell *cells;
    int begin, last; /* of the cells to read: any beyond the last repeat it */
    int count;       /* of those to write */
    int i;
};

static __device__ const sfx_sweep_cell *cell_of(const run &own, int k)
{
    return own.cells + min(own.begin + k, own.last);
}

/* `left` cells remain from `first` on, in the warp's longest run. */
template <typename Kind>
static __device__ void solve_turn(const sfx_sweep_pass &pass, const run &own,
                                  const sfx_sweep_cell *cells, int first, int left, int pitch,
                                  double *rights, held_row<Kind> *held)
{
    const int i = own.i, stride = Kind::teams * Kind::padded;
    double f[TURN], source[TURN], upwind[TURN][Kind::dimension];
    SFX_UNROLL
    for (int k = 0; k < TURN; k++) {
        f[k] = pass.f[sfx_sweep_node(&cells[k]) + i];
        source[k] = pass.source ? pass.source[sfx_sweep_node(&cells[k]) + i] : 0;
        SFX_UNROLL
        for (int axis = 0; axis < Kind::dimension; axis++)
            upwind[k][axis] = pass.work[cells[k].upwind[axis] + i];
    }
    if (left > TURN)
        prefetch_node(pass, sfx_sweep_node(cell_of(own, first + TURN + i % TURN)) + i);
    __syncwarp();
    SFX_UNROLL
    for (int k = 0; k < TURN && k < left; k++) {
        const bool writes = first + k < own.count;
        hold(held, pass.blocks, cells[k].block, pitch, i);
        double value;
        SFX_SWEEP_OWN_PART(value, &pass, f[k], source[k]);
        SFX_UNROLL
        for (int axis = 0; axis < Kind::dimension; axis++)
            value += held->g[axis] * upwind[k][axis];
        if (writes)
            rights[k * stride + i] = value;
        __syncwarp();
        double y = multiply(held, rights + k * stride);
        if (writes)
            pass.work[cells[k].slot + i] = y;
        if (writes && cells[k].node >= 0)
            SFX_SWEEP_REPLACE(f[k], y, &pass, cells[k].node + i, SFX_LOAD_NUMBER, SFX_STORE_NUMBER);
    }
}

static __device__ void fetch_turn(sfx_sweep_cell *cells, const run &own, int first, int level_count)
{
    SFX_UNROLL
    for (int k = 0; k < TURN; k++)
        cells[k] = *cell_of(own, first + k);
    if (own.i == 0) /* the next level follows this one */
        prefetch(own.cells + level_count + own.begin + first);
}

template <typename Kind>
static __device__ void solve_small_cells(const sfx_sweep_pass &pass, sfx_sweep_level level,
                                         const sfx_barrier *barrier, double *shared,
                                         held_row<Kind> *held)
{
    const int warp = threadIdx.x / SFX_WARP, lane = threadIdx.x % SFX_WARP;
    const int member = min(lane / Kind::nodes, Kind::per_warp - 1); /* spare threads only read */
    const bool is_spare = lane >= Kind::per_warp * Kind::nodes;
    const int length = SFX_CEIL_DIV(level.count, gridDim.x * Kind::teams);
    const int warp_begin = (warp * gridDim.x + blockIdx.x) * Kind::per_warp * length;
    const int begin = warp_begin + member * length, end = min(begin + length, level.count);
    const int longest = min(length, level.count - warp_begin);
    const run own = {pass.cells + level.first, begin, end - 1, is_spare ? 0 : end - begin,
                     lane % Kind::nodes};

    sfx_sweep_cell cells[TURN];
    if (longest > 0) {
        fetch_turn(cells, own, 0, level.count);
        SFX_UNROLL
        for (int k = 0; k < TURN; k++)
            prefetch_node(pass, sfx_sweep_node(&cells[k]) + own.i);
        hold(held, pass.blocks, cells[0].block, level.pitch, own.i);
    }
    sfx_barrier_wait(barrier);
    double *rights = shared + (warp * Kind::per_warp + member) * Kind::padded;
    for (int first = 0; first < longest; first += TURN) {
        if (first > 0)
            fetch_turn(cells, own, first, level.count);
        solve_turn(pass, own, cells, first, longest - first, level.pitch, rights, held);
    }
}

#endif
