/* How the stages divide their scratch. Offsets and sizes are in reals. */
#ifndef SFX_CODELETS_FFT_SCRATCH_H
#define SFX_CODELETS_FFT_SCRATCH_H

#include "codelets/fft/fft.h"

enum {
    /* A core moves this many levels to or from a block at once, to touch long runs of memory. */
    SFX_FFT_TILE_GROUP = 16,
    SFX_FFT_SLAB_GROUP = 8,
    SFX_FFT_SPLIT_PARTS = 8
};

/* Takes `count` reals, and leaves the next part aligned as cuFFT wants its work area. */
static inline size_t sfx_fft_take(size_t *used, size_t count)
{
    const size_t alignment = 64;
    size_t start = *used;
    *used += SFX_ROUND_UP(count, alignment);
    return start;
}

/* From one line of complex numbers to the next on a core: aligned, and no large power of two, which
 * would put all lines in the same sets of the cache. */
static inline int sfx_fft_pitch(int length)
{
    int pitch = SFX_ROUND_UP(2 * length, 8);
    return pitch % 64 == 0 ? pitch + 16 : pitch;
}

/* Whether a length has so large a prime factor that a core does better with chirp.h. */
static inline bool sfx_fft_is_awkward(int length)
{
    const int largest_good_factor = 28;
    for (int factor = 2; factor <= largest_good_factor; factor++)
        while (length % factor == 0)
            length /= factor;
    return length > 1;
}

/* Whether a core does better with split.h, along y. */
static inline bool sfx_fft_is_long(int length)
{
    return length >= 8192 && length % SFX_FFT_SPLIT_PARTS == 0 && !sfx_fft_is_awkward(length);
}

/* The next of 4, 5 or 6 times a power of two. */
static inline int sfx_fft_round_length(int least)
{
    int unit = 8;
    while (6 * unit < least)
        unit *= 2;
    return SFX_MAX(SFX_CEIL_DIV(least, unit), 4) * unit;
}

static inline size_t sfx_fft_chirp_reals(int length)
{
    return sfx_fft_is_awkward(length) ? 4 * (size_t)sfx_fft_round_length(2 * length - 1) : 0;
}

struct sfx_fft_tile_scratch {
    size_t gathered; /* one real line */
    size_t lines;    /* a group of transformed ones */
    size_t chirp;
    size_t size;
};

static inline struct sfx_fft_tile_scratch sfx_fft_tile_scratch_of(const struct sfx_fft_shape *shape)
{
    struct sfx_fft_tile_scratch s = {0};
    s.gathered = sfx_fft_take(&s.size, shape->lengths[0]);
    s.lines = sfx_fft_take(&s.size, (size_t)SFX_FFT_TILE_GROUP * sfx_fft_pitch(shape->modes));
    s.chirp = sfx_fft_take(&s.size, sfx_fft_chirp_reals(shape->lengths[0]));
    return s;
}

/* A plane is one level of a slab, with a line along y for each mode. Pivots are real, so their
 * planes are half as large, unless the modes are paired. */
struct sfx_fft_slab_scratch {
    size_t plane, pivot_plane;
    size_t turned;           /* a plane between a Fourier and a cosine transform */
    size_t group;            /* planes, before or after their transforms */
    size_t carried, shares;  /* one plane each: what a sweep takes to the next level */
    size_t spectrum, ratios; /* all levels */
    size_t work;             /* for chirp.h or split.h */
    size_t size;
};

static inline struct sfx_fft_slab_scratch sfx_fft_slab_scratch_of(const struct sfx_fft_shape *shape,
                                                                  int width)
{
    struct sfx_fft_slab_scratch s = {0};
    s.plane = (size_t)width * sfx_fft_pitch(shape->cells[1]);
    s.pivot_plane = shape->paired ? s.plane : s.plane / 2;
    s.turned = sfx_fft_take(&s.size, sfx_fft_is_mirrored(shape, 1) ? s.plane : 0);
    s.group = sfx_fft_take(&s.size, s.plane * SFX_MIN(shape->cells[2], SFX_FFT_SLAB_GROUP));
    s.carried = sfx_fft_take(&s.size, s.plane);
    s.shares = sfx_fft_take(&s.size, s.pivot_plane);
    s.spectrum = sfx_fft_take(&s.size, s.plane * shape->cells[2]);
    s.ratios = sfx_fft_take(&s.size, s.pivot_plane * shape->cells[2]);
    const int length = shape->cells[1];
    s.work = sfx_fft_take(&s.size, sfx_fft_is_long(length) ? 2 * (size_t)length
                                                           : sfx_fft_chirp_reals(length));
    return s;
}

/* On a GPU each gathered line is aligned as a complex number. */
SFX_INLINE int sfx_fft_gathered_pitch(const struct sfx_fft_shape *shape)
{
    return SFX_ROUND_UP(shape->lengths[0], 2);
}

/* On a GPU, for `rows` rows of `width` modes. */
struct sfx_fft_gpu_scratch {
    size_t spectrum; /* laid out as a block */
    size_t spare;    /* in turn: gathered lines, the sweep's ratios, and cuFFT's work area */
    size_t after_gathered;
    size_t size;
};

static inline struct sfx_fft_gpu_scratch sfx_fft_gpu_scratch_of(const struct sfx_fft_shape *shape,
                                                                int rows, int width)
{
    size_t lines = (size_t)rows * shape->cells[2];
    struct sfx_fft_gpu_scratch s = {0};
    s.spectrum = sfx_fft_take(&s.size, 2 * lines * width);
    s.spare = s.size;
    s.after_gathered = s.spare;
    if (sfx_fft_gathers(shape) && width == shape->modes) {
        size_t own_lines = (size_t)SFX_MIN(rows, shape->cells[1]) * shape->cells[2];
        sfx_fft_take(&s.after_gathered, own_lines * sfx_fft_gathered_pitch(shape));
    }
    sfx_fft_take(&s.size, SFX_MAX(lines * width, s.after_gathered - s.spare));
    return s;
}

#endif
