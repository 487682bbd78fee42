/* A pass on a GPU. A thread climbs one column of words through one band of rows, with all the steps
 * of the pass pipelined in its registers. Neighbouring columns are neighbouring lanes; the
 * outermost lanes of a warp, and the rows just beyond a band, are computed twice. */
#include <utility>

#include "codelets/lattice_gas/collide.h"
#include "codelets/lattice_gas/frame.h"
#include "codelets/lattice_gas/step.h"
#include "codelets/launch.cuh"

enum {
    THREADS = 128,
    RESIDENT_BLOCKS = 3, /* per multiprocessor, as the registers of the longest pass allow */
    SCHEDULERS = 4       /* per multiprocessor */
};

/* Each has kernels of its own, and includes the one before. */
enum flow {
    PLAIN,
    DRIVEN,
    WITH_ENDS
};

struct sweep {
    sfx_lg_work work; /* from the state to the scratch */
    sfx_lg_pass pass;
    int first_row, end_row;
    int band_rows;
    int columns, items; /* an item is a column of a band */
    int halo_lanes;
};

/* What a step remembers of the rows below the one that has just reached it. */
struct stage {
    uint32_t level[SFX_LG_CHANNELS]; /* the row that it will update next */
    uint32_t rising[2];              /* channels 1 and 2 of the row below that */
    uint32_t solid;
};

/* Multiplications stand in for shifts by a word's width, to spare the logic units. */
struct seam {
    uint32_t last_site; /* the bit of the word's last site */
    uint32_t lift;      /* moves that bit to bit 31 */
};

static __device__ uint32_t gather(uint32_t bits, int offset, seam seam)
{
    if (offset < 0)
        return __funnelshift_l(__shfl_up_sync(~0U, bits * seam.lift, 1), bits, 1);
    if (offset > 0)
        return sfx_select(seam.last_site, __shfl_down_sync(~0U, bits, 1) * seam.last_site,
                          bits >> 1);
    return bits;
}

/* Takes in a row, and returns the unshifted sources of the row below it. */
static __device__ sfx_lg_word advance(stage &stage, const sfx_lg_word &above)
{
    sfx_lg_word word = {{stage.level[0], stage.rising[0], stage.rising[1], stage.level[3],
                         above.n[4], above.n[5], stage.level[SFX_LG_REST]},
                        stage.solid};
    stage.rising[0] = stage.level[1];
    stage.rising[1] = stage.level[2];
    memcpy(stage.level, above.n, sizeof stage.level);
    stage.solid = above.solid;
    return word;
}

struct driven_word {
    uint32_t n[SFX_LG_CHANNELS];
    sfx_lg_momentum supplied;
};

/* Rare and long: one copy serves every step of the pipeline. */
template <sfx_lg_model Model>
static __device__ __noinline__ driven_word drive(const sfx_lg_work *work, sfx_lg_word word, int row,
                                                 int index)
{
    const sfx_lg_lattice *lattice = &work->sites.lattice;
    driven_word result = {};
    if (row < lattice->height) {
        sfx_lg_kick(Model, work->drive, &word, &result.supplied);
    } else {
        sfx_lg_impulse given =
            sfx_lg_apply_rows(Model, lattice, work->drive, word.n, word.chirality, index, row);
        result.supplied = {(int)given.x, (int)given.y};
    }
    memcpy(result.n, word.n, sizeof result.n);
    return result;
}

template <sfx_lg_model Model>
static __device__ sfx_lg_momentum drive_ends(const sfx_lg_ends &ends, sfx_lg_word &word, int row)
{
    sfx_lg_odds odds[2] = {};
    sfx_lg_find_odds(&ends.sides[SFX_XMIN], SFX_XMIN, row, &odds[SFX_XMIN]);
    sfx_lg_find_odds(&ends.sides[SFX_XMAX], SFX_XMAX, row, &odds[SFX_XMAX]);
    sfx_lg_impulse given = sfx_lg_apply_ends(Model, &ends, word.n, word.chirality, odds);
    return {(int)given.x, (int)given.y};
}

static __device__ void add_if(bool counts, sfx_lg_momentum &sum, sfx_lg_momentum more)
{
    if (counts)
        sum = {sum.x + more.x, sum.y + more.y};
}

template <sfx_lg_model Model>
static __device__ sfx_lg_word load(const sfx_lg_sites &sites, int row, int column)
{
    row = min(max(row, -sites.tile.ghost_y), sites.tile.rows + sites.tile.ghost_y - 1);
    const uint32_t *n = sites.state + sfx_tile_index(&sites.tile, row, 0, column);
    sfx_lg_word word = {{}, __ldg(sfx_lg_solid_at(&sites, row, column))};
    SFX_UNROLL
    for (int channel = 0; channel < SFX_LG_CHANNELS; channel++) {
        if (sfx_lg_has_channel(Model, channel))
            word.n[channel] = __ldg(n + channel * sites.tile.pitch);
    }
    return word;
}

static __device__ void store(const sfx_lg_work &work, const sfx_lg_word &word, int row, int column,
                             uint32_t used_bits)
{
    uint32_t *n = work.scratch + sfx_tile_index(&work.sites.tile, row, 0, column);
    SFX_UNROLL
    for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
        n[channel * work.sites.tile.pitch] = word.n[channel] & used_bits;
}

static __device__ void add_supplied(double *total, sfx_lg_momentum supplied)
{
    supplied = {sfx_warp_sum(supplied.x), sfx_warp_sum(supplied.y)};
    if (threadIdx.x % SFX_WARP == 0 && (supplied.x || supplied.y)) {
        atomicAdd(total, supplied.x);
        atomicAdd(total + 1, supplied.y);
    }
}

template <sfx_lg_model Model, flow Flow, int Steps>
static __global__ void __launch_bounds__(THREADS, Steps > 4 ? RESIDENT_BLOCKS : 5)
    climb(const __grid_constant__ sweep sweep)
{
    const sfx_lg_lattice &lattice = sweep.work.sites.lattice;
    const sfx_tile &tile = sweep.work.sites.tile;

    int lane = threadIdx.x % SFX_WARP - sweep.halo_lanes;
    int useful_lanes = SFX_WARP - 2 * sweep.halo_lanes;
    int item = (int)(sfx_item() / SFX_WARP) * useful_lanes + lane;
    bool stores = lane >= 0 && lane < useful_lanes && item < sweep.items;
    item = min(max(item, 0), sweep.items - 1);
    const int column = item % sweep.columns - tile.ghost_x;
    const int first = sweep.first_row + item / sweep.columns * sweep.band_rows;
    const int end = stores ? min(first + sweep.band_rows, sweep.end_row) : first;
    const int own_end = column >= 0 && column < tile.columns ? min(end, tile.rows) : first;

    const int index = sfx_wrap(tile.x0 + column, lattice.words);
    const int last_bit = sfx_lg_last_bit(&lattice, index);
    const seam seam = {1U << last_bit, 0x80000000U >> last_bit};
    const uint32_t kick_odds = Flow >= DRIVEN ? sweep.work.drive->kick_odds[SFX_LG_WORD] : 0;
    const sfx_lg_ends ends =
        Flow == WITH_ENDS ? sfx_lg_ends_of(&lattice, sweep.work.drive, index) : sfx_lg_ends{};
    const unsigned rows_with_ends = ends.sides[0].site | ends.sides[1].site ? lattice.height : 0;

    stage stages[Steps] = {};
    sfx_lg_momentum supplied = {0, 0};
    int front = first - Steps;
    unsigned global_front = sfx_wrap(tile.y0 + front, lattice.torus_height);
    sfx_lg_word next = load<Model>(sweep.work.sites, front, column);
    for (int pair = 0; pair < sweep.band_rows / 2 + Steps; pair++) {
        SFX_UNROLL
        for (int parity = 0; parity < 2; parity++, front++) {
            sfx_lg_word word = next;
            next = load<Model>(sweep.work.sites, front + 1, column);
            unsigned row = global_front;
            global_front = global_front + 1 < lattice.torus_height ? global_front + 1 : 0;
            SFX_UNROLL
            for (int step = 0; step < Steps; step++) {
                word = advance(stages[step], word);
                row = min(row - 1, row + lattice.torus_height - 1); /* wraps below row 0 */
                bool odd = (parity + step + 1) % 2;
                SFX_UNROLL
                for (int channel = 0; channel < SFX_LG_MOVING; channel++)
                    word.n[channel] =
                        gather(word.n[channel], sfx_lg_source_column(Model, channel, odd), seam);
                word.chirality = sfx_random32(sweep.pass.keys[step], row * lattice.words + index);
                sfx_lg_collide(Model, word.n, word.solid, word.chirality);
                const bool own = front - step > max(first, 0) && front - step <= own_end;
                if (row < rows_with_ends)
                    add_if(own, supplied, drive_ends<Model>(ends, word, row));
                if (Flow >= DRIVEN &&
                    __builtin_expect(SFX_LG_KICK_LOT(word.chirality) < kick_odds ||
                                         (int)row >= lattice.height,
                                     0)) {
                    driven_word driven = drive<Model>(&sweep.work, word, row, index);
                    memcpy(word.n, driven.n, sizeof word.n);
                    add_if(own, supplied, driven.supplied);
                }
            }
            if (front - Steps >= first && front - Steps < end)
                store(sweep.work, word, front - Steps, column, 2 * seam.last_site - 1);
        }
    }
    if (Flow >= DRIVEN)
        add_supplied(sweep.work.supplied, supplied);
}

struct shape {
    int longest_pass;
    int warps; /* to divide the tile among */
};

/* Short bands and long passes waste work; few warps and short passes leave the GPU waiting. */
static shape choose_shape(const sfx_lg_sites &sites)
{
    const sfx_tile &tile = sites.tile;
    int schedulers = SCHEDULERS * sfx_cuda_multiprocessors();
    double rows_each = (double)tile.columns * tile.rows / SFX_WARP / schedulers;
    /* A warp that crosses the ends is slow, and with short bands and passes fewer wait for it. */
    if (sfx_lg_has_ends(&sites.lattice) && rows_each < 256)
        return {2, max((int)(rows_each / 8), 3) * schedulers};
    if (sfx_lg_has_ends(&sites.lattice))
        return {4, (int)(rows_each / 24) * schedulers};
    if (rows_each < 16)
        return {4, schedulers};
    if (rows_each < 128)
        return {SFX_LG_LONGEST_PASS, 2 * schedulers};
    return {SFX_LG_LONGEST_PASS, RESIDENT_BLOCKS * (int)ceil(rows_each / 512) * schedulers};
}

static sweep plan_sweep(const sfx_lg_work &work, const sfx_lg_pass &pass, int warps)
{
    const sfx_lg_lattice &lattice = work.sites.lattice;
    const sfx_tile &tile = work.sites.tile;
    sweep sweep = {work, pass};
    /* Every band starts to read at an even row, so that the compiler knows each row's parity. */
    sweep.first_row = -pass.margin - (tile.y0 + pass.margin + pass.steps) % 2;
    sweep.end_row = tile.rows + pass.margin;
    sweep.columns = tile.columns + 2 * tile.ghost_x;
    sweep.halo_lanes = sfx_lg_last_bit(&lattice, lattice.words - 1) + 1 < pass.steps ? 2 : 1;
    int rows = sweep.end_row - sweep.first_row;
    int bands = max(warps * (SFX_WARP - 2 * sweep.halo_lanes) / sweep.columns, 1);
    sweep.band_rows = SFX_ROUND_UP(SFX_CEIL_DIV(rows, bands), 2);
    sweep.items = SFX_CEIL_DIV(rows, sweep.band_rows) * sweep.columns;
    return sweep;
}

typedef void (*kernel)(sweep);

template <sfx_lg_model Model, flow Flow> static kernel kernel_for(int steps)
{
    return steps == 8   ? climb<Model, Flow, 8>
           : steps == 4 ? climb<Model, Flow, 4>
           : steps == 2 ? climb<Model, Flow, 2>
                        : climb<Model, Flow, 1>;
}

template <sfx_lg_model Model> static kernel kernel_for(const sweep &sweep)
{
    if (sfx_lg_has_ends(&sweep.work.sites.lattice))
        return kernel_for<Model, WITH_ENDS>(sweep.pass.steps);
    return sweep.work.drive ? kernel_for<Model, DRIVEN>(sweep.pass.steps)
                            : kernel_for<Model, PLAIN>(sweep.pass.steps);
}

static void launch_pass(const sweep &sweep)
{
    static kernel (*const choosers[])(const struct sweep &) = {
        kernel_for<SFX_HPP>, kernel_for<SFX_FHP1>, kernel_for<SFX_FHP2>, kernel_for<SFX_FHP3>};
    int warps = SFX_CEIL_DIV(sweep.items, SFX_WARP - 2 * sweep.halo_lanes);
    sfx_launch(choosers[sweep.work.sites.lattice.model](sweep),
               SFX_CEIL_DIV(warps, THREADS / SFX_WARP), THREADS, sweep);
}

void sfx_lg_step_cuda(void *buffers[], void *arguments)
{
    auto *a = (sfx_lg_step_arguments *)arguments;
    sfx_lg_work work = sfx_lg_work_of(a, buffers);
    const sfx_tile &tile = work.sites.tile;
    shape shape = choose_shape(work.sites);
    for (sfx_lg_pass pass = {}; sfx_lg_next_pass(a, shape.longest_pass, &pass);) {
        if (pass.starts_round)
            sfx_copy_cuda(sfx_ghost_copies(&a->edges, &tile, work.sites.state, buffers));
        launch_pass(plan_sweep(work, pass, shape.warps));
        std::swap(work.sites.state, work.scratch);
        if (pass.ends_in_sample)
            sfx_lg_count_cuda(&work.sites, &a->sums);
    }
    if (work.sites.state != a->sites.state)
        sfx_cuda_check(cudaMemcpyAsync(a->sites.state, work.sites.state, sfx_tile_bytes(&tile),
                                       cudaMemcpyDeviceToDevice, starpu_cuda_get_local_stream()));
    sfx_copy_cuda(sfx_edge_copies(&a->edges, &tile, a->sites.state, buffers));
}
