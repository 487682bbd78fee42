/* A direct Poisson solve: Fourier transforms along x and y, and a tridiagonal system along z.
 *
 * Tiles span x. Their transforms along x are cut into slabs, each a run of modes over all rows and
 * levels. What a tile holds of a slab is a block: complex numbers laid out [row][level][mode].
 *
 * The tiles of a long mesh span y instead. In this folder x and y then stand for the mesh's y and
 * x. */
#ifndef SFX_CODELETS_FFT_FFT_H
#define SFX_CODELETS_FFT_FFT_H

#include "codelets/grid/tile.h"
#include "codelets/real.h"

enum {
    SFX_FFT_MOST_BLOCKS = 128 /* of a task */
};

struct sfx_fft_shape {
    int spanned; /* the mesh's axis that is x here */
    int cells[3];
    /* Of the transforms. Between walls it is twice the cells: a line, then its mirror image. */
    int lengths[2];
    int modes; /* along x; the others are their conjugates */
    /* On cores, between walls all round, x has no mirror image, and the two parts of mode m are the
     * cosine modes m and cells - m; see cosine.h. */
    bool paired;
};

SFX_INLINE bool sfx_fft_is_mirrored(const struct sfx_fft_shape *shape, int axis)
{
    return shape->lengths[axis] > shape->cells[axis];
}

/* Whether lines along x are copied out of their tile, to be transformed. */
SFX_INLINE bool sfx_fft_gathers(const struct sfx_fft_shape *shape)
{
    return shape->spanned || shape->paired || sfx_fft_is_mirrored(shape, 0);
}

/* Where the parts of the table of coefficients start, in reals. The operator is
 *     lower (p[k - 1] - p[k]) + upper (p[k + 1] - p[k]) - (along_x + along_y) p[k]. */
struct sfx_fft_table {
    int along_x, along_y; /* for each mode */
    int partners;         /* along x, for the imaginary parts */
    int lower, upper;     /* for each level */
    int count;
};

SFX_INLINE struct sfx_fft_table sfx_fft_table_of(const struct sfx_fft_shape *shape)
{
    int partners = shape->paired ? shape->modes : 0;
    int along_y = partners + shape->modes;
    int lower = along_y + shape->lengths[1];
    const struct sfx_fft_table table = {
        0, along_y, partners, lower, lower + shape->cells[2], lower + 2 * shape->cells[2]};
    return table;
}

struct sfx_fft_arguments {
    bool single;
    struct sfx_fft_shape shape;
    struct sfx_tile tile;  /* of the input and the output, for a task on a tile */
    int first_mode, width; /* for a task on a slab */
    /* Block b holds the modes of a tile, or the rows of a slab, from cuts[b] to cuts[b + 1]. */
    int blocks;
    int cuts[SFX_FFT_MOST_BLOCKS + 1];
    int scratch, table, input, output, first_block; /* buffers */
    const struct sfx_fftw_plans *fftw;
    struct sfx_cufft_plans *cufft;
};

SFX_INLINE int sfx_fft_rows_of(const struct sfx_fft_arguments *task)
{
    return task->shape.spanned ? task->tile.columns : task->tile.rows;
}

/* Where line row * levels + level of a tile starts, from its first own cell, and its stride. */
struct sfx_fft_line {
    ptrdiff_t start, stride;
};

SFX_INLINE struct sfx_fft_line sfx_fft_line_of(const struct sfx_tile *tile, int spanned,
                                               ptrdiff_t line)
{
    struct sfx_fft_line place = {line * tile->pitch, 1};
    if (spanned) {
        place.start = line % tile->planes * tile->pitch + line / tile->planes;
        place.stride = (ptrdiff_t)tile->planes * tile->pitch;
    }
    return place;
}

SFX_DECLARE_STAGE(sfx_fft_forward);  /* from a tile of the input to its blocks */
SFX_DECLARE_STAGE(sfx_fft_slab);     /* along y, along z and back along y, in a slab's blocks */
SFX_DECLARE_STAGE(sfx_fft_backward); /* from its blocks to a tile of the output */

/* All three on the only tile, without blocks. For GPUs alone. */
extern struct starpu_codelet sfx_fft_whole_codelet;
SFX_C_LINKAGE sfx_stage sfx_fft_whole_cuda_single;
SFX_C_LINKAGE sfx_stage sfx_fft_whole_cuda_double;

#endif
