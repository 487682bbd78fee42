#include "codelets/lattice_gas/step.h"

int64_t sfx_lg_samples(struct sfx_lg_averaging averaging, int64_t step)
{
    if (averaging.every == 0 || step <= averaging.from)
        return 0;
    return step / averaging.every - averaging.from / averaging.every;
}

bool sfx_lg_next_pass(const struct sfx_lg_step_arguments *arguments, int longest,
                      struct sfx_lg_pass *pass)
{
    pass->done += pass->steps;
    pass->starts_round = pass->margin == 0;
    if (pass->starts_round)
        pass->margin = SFX_MIN(arguments->steps - pass->done, arguments->sites.tile.ghost_y);
    int64_t first = arguments->first_step + pass->done;
    int64_t samples = sfx_lg_samples(arguments->averaging, first);
    pass->steps = 0;
    pass->ends_in_sample = false;
    while (pass->steps < longest && pass->margin > 0 && !pass->ends_in_sample) {
        pass->keys[pass->steps] = sfx_key(arguments->key, first + pass->steps);
        pass->steps++;
        pass->margin--;
        pass->ends_in_sample = sfx_lg_samples(arguments->averaging, first + pass->steps) > samples;
    }
    return pass->steps > 0;
}

struct sfx_lg_work sfx_lg_work_of(struct sfx_lg_step_arguments *arguments, void *buffers[])
{
    arguments->sites.state = sfx_buffer(buffers, arguments->buffers.state);
    arguments->sites.solid = sfx_buffer(buffers, arguments->buffers.solid);
    arguments->sums.values = sfx_buffer(buffers, arguments->buffers.sums);
    return (struct sfx_lg_work){
        .sites = arguments->sites,
        .scratch = sfx_buffer(buffers, arguments->buffers.scratch),
        .drive = sfx_buffer(buffers, arguments->buffers.drive),
        .supplied = sfx_buffer(buffers, arguments->buffers.supplied),
    };
}

/* A core keeps three rows per step of a pass, and one for its tables; a GPU a second state. */
size_t sfx_lg_scratch_bytes(const struct sfx_tile *tile, bool for_gpu)
{
    size_t row = (size_t)tile->planes * tile->pitch * tile->item_size;
    size_t rows = (3 * SFX_LG_LONGEST_PASS + 1) * row;
    return for_gpu ? SFX_MAX(rows, sfx_tile_bytes(tile)) : rows;
}

/* Streaming pushes particles past the last site of a partly filled word, whence none returns. */
static void clear_unused_bits(const struct sfx_lg_sites *sites)
{
    const struct sfx_tile *tile = &sites->tile;
    uint32_t used = sfx_lg_sites_before(tile->x0 + tile->columns - 1, sites->lattice.torus_width);
    for (int row = 0; row < tile->rows && used != ~0U; row++) {
        for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
            sites->state[sfx_tile_index(tile, row, channel, tile->columns - 1)] &= used;
    }
}

static void step_cpu(void *buffers[], void *arguments)
{
    struct sfx_lg_step_arguments *a = arguments;
    struct sfx_lg_work work = sfx_lg_work_of(a, buffers);
    const struct sfx_tile *tile = &work.sites.tile;
    int longest = getenv("K") ? atoi(getenv("K")) : SFX_LG_LONGEST_PASS;
    for (struct sfx_lg_pass pass = {0}; sfx_lg_next_pass(a, longest, &pass);) {
        if (pass.starts_round)
            sfx_copy_cpu(sfx_ghost_copies(&a->edges, tile, work.sites.state, buffers));
        SFX_SIMD(sfx_lg_pass)(&work, &pass);
        if (pass.ends_in_sample)
            SFX_SIMD(sfx_lg_count)(&work.sites, &a->sums);
    }
    clear_unused_bits(&work.sites);
    sfx_copy_cpu(sfx_edge_copies(&a->edges, tile, work.sites.state, buffers));
}

SFX_CODELET(sfx_lg_step_codelet, "lattice_gas_step", step_cpu, sfx_lg_step_cuda);
