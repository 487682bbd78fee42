/* A core climbs a strip of columns row by row. The sweeps hand a row on in a line that stays in the
 * cache, like the pipelines of the strip's columns. */
#define SFX_PACKS
#include "codelets/two_fluid/pipeline.h"

enum {
    STRIP = 504, /* columns */
    LINE = STRIP + 24,
    BATCH = 8 /* packs */
};

/* Some cells of one row. */
struct run {
    double *cells;
    ptrdiff_t pitch;
};

/* Feeds `count` cells to one pipeline along x, or to a pipeline per pack along y. Each stage takes
 * a batch of packs in turn, so that their square roots and divisions overlap. */
SFX_INLINE void feed(const struct sfx_tf_step *step, struct sfx_tf_sweep sweep,
                     struct sfx_tf_pipeline *pipes, int row, struct run from, double *to, int count)
{
    const sfx_pack curvature = sfx_pack_of(sweep.radial ? sfx_tf_curvature(step, row) : 0);
    const int packs = SFX_CEIL_DIV(count, SFX_PACK_WIDTH);
    struct sfx_tf_parcel parcels[BATCH];
    for (int first = 0; first < packs; first += BATCH) {
        const int size = SFX_MIN(BATCH, packs - first);
        for (int i = 0; i < size; i++) {
            const int at = (first + i) * SFX_PACK_WIDTH;
            parcels[i].cell = sfx_tf_load(from.cells + at, from.pitch, count - at);
            parcels[i].curvature = curvature;
            sfx_tf_stage_sides(step, sweep, sweep.axis ? &pipes[first + i] : pipes, &parcels[i]);
        }
        for (int i = 0; i < size; i++)
            sfx_tf_stage_contact(step, sweep, &parcels[i]);
        for (int i = 0; i < size; i++)
            sfx_tf_stage_flux(step, &parcels[i]);
        for (int i = 0; i < size; i++) {
            const int at = (first + i) * SFX_PACK_WIDTH;
            sfx_tf_stage_move(step, sweep, sweep.axis ? &pipes[first + i] : pipes, &parcels[i]);
            sfx_tf_store(to + at, LINE, parcels[i].cell, SFX_PACK_WIDTH);
        }
    }
}

/* These two keep a copy of the step that no store can alias. This one reads the ghosts of its
 * cells too, and spoils twice as many cells before `to`. */
static __attribute__((noinline)) struct run along_x(const struct sfx_tf_step *given,
                                                    struct run from, double *to, int count)
{
    const struct sfx_tf_step step = *given;
    if (step.tile.ghost_x == 0)
        return from;
    const int spoilt = 2 * step.tile.ghost_x;
    struct sfx_tf_pipeline pipe = {0};
    from.cells -= step.tile.ghost_x;
    if (step.order == 1)
        feed(&step, (struct sfx_tf_sweep){0, 1}, &pipe, 0, from, to - spoilt, count + spoilt);
    else
        feed(&step, (struct sfx_tf_sweep){0, 2}, &pipe, 0, from, to - spoilt, count + spoilt);
    return (struct run){to, LINE};
}

static __attribute__((noinline)) struct run along_y(const struct sfx_tf_step *given,
                                                    struct sfx_tf_pipeline *pipes, int row,
                                                    struct run from, double *to, int count)
{
    const struct sfx_tf_step step = *given;
    if (step.tile.ghost_y == 0)
        return from;
    if (step.domain.axisymmetric)
        feed(&step, (struct sfx_tf_sweep){1, step.order, true}, pipes, row, from, to, count);
    else if (step.order == 1)
        feed(&step, (struct sfx_tf_sweep){1, 1}, pipes, row, from, to, count);
    else
        feed(&step, (struct sfx_tf_sweep){1, 2}, pipes, row, from, to, count);
    return (struct run){to, LINE};
}

/* Stores a finished run, and returns the bits of its largest tagged rate. */
static uint64_t finish(const struct sfx_tf_step *step, struct run from, int row, int column,
                       int count)
{
    const struct sfx_tf_domain domain = step->domain;
    const ptrdiff_t pitch = step->tile.pitch;
    const int in_domain = step->tile.y0 + row;
    double *to = step->next + sfx_tile_index(&step->tile, row, 0, column);
    double rates[LINE];
    for (int i = 0; i < count; i += SFX_PACK_WIDTH) {
        struct sfx_tf_cell cell = sfx_tf_load(from.cells + i, from.pitch, count - i);
        sfx_tf_store(to + i, pitch, cell, count - i);
        sfx_pack_store(rates + i, sfx_tf_rate(&domain, in_domain, cell));
    }
    uint64_t first = sfx_tf_cell_number(&domain, &step->tile, row, column), largest = 0;
    for (int i = 0; i < count; i++)
        largest = SFX_MAX(largest, sfx_bits_of(sfx_tagged(rates[i], first + i)));
    return largest;
}

static uint64_t climb_strip(const struct sfx_tf_step *step, int column, int count)
{
    const struct sfx_tile *tile = &step->tile;
    _Alignas(64) double lines[2][SFX_TF_PLANES * LINE];
    double *after_x = lines[0] + 8, *after_y = lines[1];
    struct sfx_tf_pipeline pipes[LINE / SFX_PACK_WIDTH];
    if (tile->ghost_y > 0)
        memset(pipes, 0, SFX_CEIL_DIV(count + 2 * tile->ghost_x, SFX_PACK_WIDTH) * sizeof *pipes);
    uint64_t largest = 0;
    for (int row = -tile->ghost_y; row < tile->rows + tile->ghost_y; row++) {
        struct run run = {step->state + sfx_tile_index(tile, row, 0, column), tile->pitch};
        if (step->x_first) {
            run = along_y(step, pipes, row, along_x(step, run, after_x, count), after_y, count);
        } else {
            run.cells -= tile->ghost_x;
            run = along_y(step, pipes, row, run, after_y, count + 2 * tile->ghost_x);
            run.cells += tile->ghost_x;
        }
        if (row < tile->ghost_y)
            continue;
        if (!step->x_first)
            run = along_x(step, run, after_x, count);
        uint64_t in_row = finish(step, run, row - tile->ghost_y, column, count);
        largest = SFX_MAX(largest, in_row);
    }
    return largest;
}

void SFX_SIMD_DEFINE(sfx_tf_sweeps)(const struct sfx_tf_step *step)
{
    uint64_t largest = 0;
    for (int column = 0; column < step->tile.columns; column += STRIP) {
        uint64_t in_strip = climb_strip(step, column, SFX_MIN(STRIP, step->tile.columns - column));
        largest = SFX_MAX(largest, in_strip);
    }
    *step->rate = sfx_double_of(largest);
}
