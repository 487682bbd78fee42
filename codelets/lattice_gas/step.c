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
    pass->steps = longest;
    while (pass->steps > pass->margin ||
           sfx_lg_samples(arguments->averaging, first + pass->steps - 1) > samples)
        pass->steps /= 2;
    pass->margin -= pass->steps;
    pass->ends_in_sample = sfx_lg_samples(arguments->averaging, first + pass->steps) > samples;
    pass->is_last = pass->done + pass->steps == arguments->steps;
    for (int step = 0; step < pass->steps; step++)
        pass->keys[step] = sfx_key(arguments->key, first + step);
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

/* A GPU keeps a second state there, and a core any bands after its lines. */
size_t sfx_lg_scratch_bytes(const struct sfx_tile *tile, bool for_gpu)
{
    size_t line = (size_t)tile->pitch * tile->item_size;
    if (!sfx_lg_is_folded(tile))
        return SFX_MAX(SFX_LG_SCRATCH_LINES * line, for_gpu ? sfx_tile_bytes(tile) : 0);
    size_t lanes = SFX_LG_MOST_LANES;
    size_t rows = tile->rows + lanes * (2 * tile->ghost_y + 3); /* bands are rounded up */
    return (lanes * SFX_LG_SCRATCH_LINES + rows * (SFX_LG_CHANNELS + 1)) * line;
}

static void step_cpu(void *buffers[], void *arguments)
{
    struct sfx_lg_step_arguments *a = arguments;
    struct sfx_lg_work work = sfx_lg_work_of(a, buffers);
    const struct sfx_tile *tile = &work.sites.tile;
    for (struct sfx_lg_pass pass = {0}; sfx_lg_next_pass(a, SFX_LG_LONGEST_PASS, &pass);) {
        if (pass.starts_round)
            sfx_copy_cpu(sfx_ghost_copies(&a->edges, tile, work.sites.state, buffers));
        SFX_SIMD(sfx_lg_pass)(&work, &pass);
        if (pass.ends_in_sample)
            SFX_SIMD(sfx_lg_count)(&work.sites, &a->sums);
    }
    sfx_copy_cpu(sfx_edge_copies(&a->edges, tile, work.sites.state, buffers));
}

SFX_CODELET(sfx_lg_step_codelet, "lattice_gas_step", step_cpu, sfx_lg_step_cuda);
