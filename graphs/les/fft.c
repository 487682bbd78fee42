/* The direct inverse of the Poisson operator on flat ground; see codelets/fft/fft.h. */
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "codelets/fft/cufft_plans.h"
#include "codelets/fft/fftw_plans.h"
#include "graphs/les/fft_slabs.h"
#include "graphs/les/fft_table.h"
#include "graphs/runtime/ranks.h"

/* On a core, for each real of a spectrum. */
static const double tile_seconds = 2e-9;
static const double slab_seconds = 4e-9;

struct fft {
    struct sfx_fft_slabs slabs;
    bool single;
    bool whole; /* one task does everything */
    struct sfx_array *input, *output;
    starpu_data_handle_t scratch, table;
    starpu_data_handle_t *blocks; /* NULL for those that this rank never sees */
    int64_t first_tag;
    struct sfx_fftw_plans *fftw;
    struct sfx_cufft_plans cufft;
};

enum direction {
    TO_SLABS,
    TO_TILES
};

/* Tiles span x, along which memory runs, unless that would cut a long mesh into thin ribbons. */
static void constrain(const struct sfx_terrain *terrain, struct sfx_tiling *tiling)
{
    const int long_mesh = 16; /* times its width */
    const int *cells = terrain->cells;
    const int spanned = cells[0] / cells[1] >= long_mesh;
    tiling->axis[spanned].least = cells[spanned];
}

static int block_count(const struct fft *fft)
{
    return fft->slabs.tiling->count * fft->slabs.count;
}

/* By the global number of the tile. */
static int block_number(const struct fft *fft, int tile, int slab)
{
    return tile * fft->slabs.count + slab;
}

static void create_blocks(struct fft *fft)
{
    for (int tile = 0; tile < fft->slabs.tiling->count; tile++) {
        for (int slab = 0; slab < fft->slabs.count; slab++) {
            size_t bytes = sfx_fft_block_bytes(&fft->slabs, tile, slab);
            if (bytes > 0)
                fft->blocks[block_number(fft, tile, slab)] = sfx_handle_create(bytes);
        }
    }
}

static void *create(const struct sfx_les_domain *domain, struct sfx_array *input,
                    struct sfx_array *output)
{
    if (domain->tiling->count > SFX_FFT_MOST_BLOCKS)
        sfx_fatal("the FFT solver takes at most %d tiles", SFX_FFT_MOST_BLOCKS);
    struct fft *fft = sfx_alloc(1, sizeof *fft);
    fft->single = input->shape.item_size == sizeof(float);
    fft->slabs = sfx_fft_slabs_of(domain, fft->single);
    fft->whole = domain->tiling->count == 1 && starpu_cuda_worker_get_count() > 0;
    fft->input = input;
    fft->output = output;
    fft->scratch = domain->scratch;
    fft->table = sfx_fft_table_create(&domain->terrain, &fft->slabs.shape, fft->single);
    fft->first_tag = sfx_tags_reserve((int64_t)2 * block_count(fft));
    fft->blocks = sfx_alloc(block_count(fft), sizeof(starpu_data_handle_t));
    if (!fft->whole)
        create_blocks(fft);
    int narrow = fft->slabs.shape.modes / fft->slabs.count;
    fft->fftw = fft->single ? sfx_fftw_plans_create_single(&fft->slabs.shape, narrow)
                            : sfx_fftw_plans_create_double(&fft->slabs.shape, narrow);
    return fft;
}

static struct sfx_fft_arguments begin_task(struct fft *fft, struct sfx_buffers *buffers)
{
    return (struct sfx_fft_arguments){.single = fft->single,
                                      .shape = fft->slabs.shape,
                                      .scratch = sfx_use(buffers, fft->scratch, STARPU_SCRATCH),
                                      .fftw = fft->fftw,
                                      .cufft = &fft->cufft};
}

static double spectrum_reals(const struct fft *fft, int rows, int modes)
{
    return 2.0 * rows * modes * fft->slabs.shape.cells[2];
}

static void submit_tile(struct fft *fft, int tile, enum direction direction)
{
    bool forward = direction == TO_SLABS;
    struct sfx_buffers buffers = {0};
    struct sfx_fft_arguments task = begin_task(fft, &buffers);
    task.tile = fft->input->tiles[tile];
    if (forward)
        task.input = sfx_use(&buffers, fft->input->handles[tile], STARPU_R);
    else
        task.output = sfx_use(&buffers, fft->output->handles[tile], STARPU_W);
    task.first_block = buffers.count;
    task.blocks = fft->slabs.count;
    for (int slab = 0; slab < task.blocks; slab++) {
        int block = block_number(fft, fft->slabs.tiling->first + tile, slab);
        sfx_use(&buffers, fft->blocks[block], forward ? STARPU_W : STARPU_R);
        task.cuts[slab + 1] = sfx_fft_slab_start(&fft->slabs, slab + 1);
    }
    sfx_submit(forward ? &sfx_fft_forward_codelet : &sfx_fft_backward_codelet, &buffers, &task,
               sizeof task,
               tile_seconds * spectrum_reals(fft, sfx_fft_rows_of(&task), task.shape.modes));
}

static void submit_slab(struct fft *fft, int slab)
{
    const struct sfx_tiling *tiling = fft->slabs.tiling;
    struct sfx_buffers buffers = {0};
    struct sfx_fft_arguments task = begin_task(fft, &buffers);
    task.first_mode = sfx_fft_slab_start(&fft->slabs, slab);
    task.width = sfx_fft_slab_width(&fft->slabs, slab);
    task.table = sfx_use(&buffers, fft->table, STARPU_R);
    task.first_block = buffers.count;
    task.blocks = tiling->count;
    for (int tile = 0; tile < task.blocks; tile++) {
        sfx_use(&buffers, fft->blocks[block_number(fft, tile, slab)], STARPU_RW);
        task.cuts[tile + 1] = sfx_fft_tile_start(&fft->slabs, tile + 1);
    }
    sfx_submit(&sfx_fft_slab_codelet, &buffers, &task, sizeof task,
               slab_seconds * spectrum_reals(fft, task.shape.lengths[1], task.width));
}

static void submit_whole(struct fft *fft, int tile)
{
    struct sfx_buffers buffers = {0};
    struct sfx_fft_arguments task = begin_task(fft, &buffers);
    task.tile = fft->input->tiles[tile];
    task.table = sfx_use(&buffers, fft->table, STARPU_R);
    task.input = sfx_use(&buffers, fft->input->handles[tile], STARPU_R);
    task.output = sfx_use(&buffers, fft->output->handles[tile], STARPU_W);
    double reals = spectrum_reals(fft, task.shape.lengths[1], task.shape.modes);
    sfx_submit(&sfx_fft_whole_codelet, &buffers, &task, sizeof task,
               (2 * tile_seconds + slab_seconds) * reals);
}

static void submit_transpose(struct fft *fft, enum direction direction)
{
    for (int block = 0; block < block_count(fft); block++) {
        int tile_owner = sfx_tiling_owner(fft->slabs.tiling, block / fft->slabs.count);
        int slab_owner = sfx_fft_slab_owner(&fft->slabs, block % fft->slabs.count);
        if (!fft->blocks[block] || tile_owner == slab_owner)
            continue;
        int from = direction == TO_SLABS ? tile_owner : slab_owner;
        int to = direction == TO_SLABS ? slab_owner : tile_owner;
        int64_t tag = fft->first_tag + (int64_t)2 * block + direction;
        if (from == sfx_rank())
            sfx_submit_send(fft->blocks[block], to, tag);
        else
            sfx_submit_receive(fft->blocks[block], from, tag);
    }
}

static void submit(void *inverse)
{
    struct fft *fft = inverse;
    const struct sfx_tiling *tiling = fft->slabs.tiling;
    if (fft->whole) {
        FOR_EACH_TILE (tile, tiling)
            submit_whole(fft, tile);
        return;
    }
    FOR_EACH_TILE (tile, tiling)
        submit_tile(fft, tile, TO_SLABS);
    submit_transpose(fft, TO_SLABS);
    for (int slab = 0; slab < fft->slabs.count; slab++) {
        if (sfx_fft_slab_owner(&fft->slabs, slab) == sfx_rank())
            submit_slab(fft, slab);
    }
    submit_transpose(fft, TO_TILES);
    FOR_EACH_TILE (tile, tiling)
        submit_tile(fft, tile, TO_TILES);
}

static void destroy(void *inverse)
{
    struct fft *fft = inverse;
    if (!fft)
        return;
    /* Tasks point to the plans. */
    starpu_task_wait_for_all();
#ifdef SFX_HAVE_CUDA
    sfx_cufft_plans_release(&fft->cufft);
#endif
    (fft->single ? sfx_fftw_plans_destroy_single : sfx_fftw_plans_destroy_double)(fft->fftw);
    for (int block = 0; block < block_count(fft); block++)
        sfx_handle_destroy(fft->blocks[block]);
    sfx_handle_destroy(fft->table);
    free(fft->blocks);
    free(fft);
}

const struct sfx_inverse_type sfx_fft_inverse = {
    .name = "fft",
    .constrain = constrain,
    .needs = sfx_fft_needs,
    .create = create,
    .submit = submit,
    .destroy = destroy,
};
