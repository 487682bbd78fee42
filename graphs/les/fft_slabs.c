#include "graphs/les/fft_slabs.h"

#include "codelets/fft/scratch.h"
#include "graphs/runtime/ranks.h"

static struct sfx_fft_shape shape_of(const struct sfx_les_domain *domain)
{
    const struct sfx_terrain *terrain = &domain->terrain;
    const int x = domain->tiling->axis[0].tiles > 1, y = 1 - x;
    const int *cells = terrain->cells;
    /* One cell is its own mirror image. That spares cuFFT a real transform of length 1 along x,
     * and all of them along y. */
    bool mirror_y = !terrain->periodic[y] && cells[y] > 1;
    bool paired = !domain->uses_gpus && !terrain->periodic[x] && (mirror_y || cells[y] == 1);
    bool mirror_x = !paired && (!terrain->periodic[x] || cells[x] == 1);
    struct sfx_fft_shape shape = {
        .spanned = x,
        .paired = paired,
        .cells = {cells[x], cells[y], cells[2]},
        .lengths = {mirror_x ? 2 * cells[x] : cells[x], mirror_y ? 2 * cells[y] : cells[y]},
    };
    shape.modes = shape.lengths[0] / 2 + 1;
    return shape;
}

/* In modes: as many as hold `numbers`, at `per_mode` each, within 1 and `most`. */
static int width_for(double numbers, double per_mode, int most)
{
    return (int)fmax(1, fmin(numbers / per_mode, most));
}

/* The tiles are as many as keep the workers evenly busy, so a multiple of them does too. A level of
 * a core's slab should stay in its cache. Narrow slabs are moved in short runs, which only a large
 * task makes up for. */
static int count_slabs(const struct sfx_les_domain *domain, const struct sfx_fft_shape *shape)
{
    const int modes = shape->modes, tiles = domain->tiling->count;
    const int cached_width = width_for(8192, shape->cells[1], 8);
    const int least_width = width_for(65536, (double)shape->cells[1] * shape->cells[2], 4);
    int per_tile = domain->uses_gpus ? 1 : SFX_MAX(modes / cached_width / tiles, 1);
    int most = SFX_MAX(modes / least_width, SFX_MIN(domain->tiling->ranks, modes));
    return SFX_MIN(tiles * SFX_MIN(per_tile, SFX_FFT_MOST_BLOCKS / tiles), most);
}

struct sfx_fft_slabs sfx_fft_slabs_of(const struct sfx_les_domain *domain, bool single)
{
    struct sfx_fft_shape shape = shape_of(domain);
    return (struct sfx_fft_slabs){
        .tiling = domain->tiling,
        .shape = shape,
        .item_size = single ? sizeof(float) : sizeof(double),
        .count = count_slabs(domain, &shape),
    };
}

int sfx_fft_slab_start(const struct sfx_fft_slabs *slabs, int slab)
{
    /* Rounding up puts a wide slab first, so that it is not the last to start. */
    return (int)SFX_CEIL_DIV((int64_t)slabs->shape.modes * slab, slabs->count);
}

int sfx_fft_slab_width(const struct sfx_fft_slabs *slabs, int slab)
{
    return sfx_fft_slab_start(slabs, slab + 1) - sfx_fft_slab_start(slabs, slab);
}

int sfx_fft_slab_owner(const struct sfx_fft_slabs *slabs, int slab)
{
    const struct sfx_tiling *tiling = slabs->tiling;
    if (tiling->count < tiling->ranks)
        return sfx_tiling_owner(tiling, slab * tiling->count / slabs->count);
    return slab * tiling->ranks / slabs->count;
}

int sfx_fft_tile_start(const struct sfx_fft_slabs *slabs, int tile)
{
    return sfx_tiling_start(&slabs->tiling->axis[1 - slabs->shape.spanned], tile);
}

int sfx_fft_tile_rows(const struct sfx_fft_slabs *slabs, int tile)
{
    return sfx_fft_tile_start(slabs, tile + 1) - sfx_fft_tile_start(slabs, tile);
}

size_t sfx_fft_block_bytes(const struct sfx_fft_slabs *slabs, int tile, int slab)
{
    if (sfx_tiling_owner(slabs->tiling, tile) != sfx_rank() &&
        sfx_fft_slab_owner(slabs, slab) != sfx_rank())
        return 0;
    return 2 * slabs->item_size * sfx_fft_tile_rows(slabs, tile) * slabs->shape.cells[2] *
           sfx_fft_slab_width(slabs, slab);
}

static size_t scratch_reals(const struct sfx_fft_slabs *slabs, bool uses_gpus)
{
    const struct sfx_fft_shape *shape = &slabs->shape;
    int width = sfx_fft_slab_width(slabs, 0);
    int rows = 0;
    for (int tile = 0; tile < slabs->tiling->count; tile++)
        rows = SFX_MAX(rows, sfx_fft_tile_rows(slabs, tile));
    size_t on_core =
        SFX_MAX(sfx_fft_tile_scratch_of(shape).size, sfx_fft_slab_scratch_of(shape, width).size);
    size_t on_gpu = SFX_MAX(sfx_fft_gpu_scratch_of(shape, rows, shape->modes).size,
                            sfx_fft_gpu_scratch_of(shape, shape->lengths[1], width).size);
    return uses_gpus ? SFX_MAX(on_core, on_gpu) : on_core;
}

struct sfx_inverse_needs sfx_fft_needs(const struct sfx_les_domain *domain, bool single)
{
    struct sfx_fft_slabs slabs = sfx_fft_slabs_of(domain, single);
    struct sfx_inverse_needs needs = {.scratch_bytes = scratch_reals(&slabs, domain->uses_gpus) *
                                                       slabs.item_size};
    if (domain->uses_gpus && domain->tiling->count == 1)
        return needs;
    for (int tile = 0; tile < domain->tiling->count; tile++) {
        for (int slab = 0; slab < slabs.count; slab++)
            needs.bytes += (double)sfx_fft_block_bytes(&slabs, tile, slab);
    }
    return needs;
}
