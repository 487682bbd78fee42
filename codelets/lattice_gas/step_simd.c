/* A pass on a core: a wavefront that climbs the tile, each step one row behind the last. The rows
 * between the steps stay in cache, and the last step writes in place. */
#include <string.h>

#include "codelets/lattice_gas/collide.h"
#include "codelets/lattice_gas/step.h"

enum {
    VECTOR = 16, /* words; the pitch is a multiple of it */
    MOST_FRAME_COLUMNS = 6
};

/* Per column of the padded tile. */
struct columns {
    uint32_t *index, *last_bit;
    uint32_t *chirality; /* of the row in hand */
    int frame[MOST_FRAME_COLUMNS];
    int frame_count;
};

struct row {
    const uint32_t *from[3]; /* the rows below, here and above, a step earlier */
    const uint32_t *solid;
    uint32_t *to;
    int local, global;
    uint64_t key;
};

static struct columns list_columns(const struct sfx_lg_work *work)
{
    const struct sfx_lg_lattice *lattice = &work->sites.lattice;
    const struct sfx_tile *tile = &work->sites.tile;
    ptrdiff_t pitch = tile->pitch;
    struct columns columns = {.index = work->scratch,
                              .chirality = work->scratch + pitch,
                              .last_bit = work->scratch + 3 * pitch};
    columns.last_bit[-1] = 0;
    for (int i = 0; i < tile->pitch; i++) {
        int index = sfx_wrap(tile->x0 - tile->ghost_x + i, lattice->words);
        columns.index[i] = index;
        columns.last_bit[i] = sfx_lg_last_bit(lattice, index);
        if (i < tile->columns + 2 * tile->ghost_x && sfx_lg_holds_frame(lattice, index))
            columns.frame[columns.frame_count++] = i;
    }
    return columns;
}

/* Returns the lowest kick lot of the row. */
SFX_INLINE uint32_t stream_and_collide(enum sfx_lg_model model, bool odd, struct row row,
                                       struct columns columns, ptrdiff_t pitch, uint32_t words)
{
    uint32_t lowest = UINT32_MAX;
    SFX_INDEPENDENT
    for (ptrdiff_t i = 0; i < pitch / VECTOR * VECTOR; i++) {
        uint32_t n[SFX_LG_CHANNELS] = {0};
        SFX_UNROLL
        for (int channel = 0; channel < SFX_LG_CHANNELS; channel++) {
            const uint32_t *from = row.from[1 - sfx_lg_velocity(model, channel).y];
            if (sfx_lg_has_channel(model, channel))
                n[channel] = sfx_lg_gather(from + channel * pitch + i, columns.last_bit + i,
                                           sfx_lg_source_column(model, channel, odd));
        }
        uint32_t chirality = sfx_random32(row.key, row.global * words + columns.index[i]);
        sfx_lg_collide(model, n, row.solid[i], chirality);
        SFX_UNROLL
        for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
            row.to[channel * pitch + i] = n[channel];
        columns.chirality[i] = chirality;
        lowest = SFX_MIN(lowest, sfx_lg_kick_lot(chirality));
    }
    return lowest;
}

static void drive_word(const struct sfx_lg_work *work, const struct columns *columns,
                       const struct row *row, int i)
{
    const struct sfx_tile *tile = &work->sites.tile;
    struct sfx_lg_word word = {.solid = row->solid[i],
                               .chirality = columns->chirality[i],
                               .row = row->global,
                               .index = (int)columns->index[i]};
    for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
        word.n[channel] = row->to[channel * tile->pitch + i];
    struct sfx_lg_momentum supplied =
        sfx_lg_drive_word(work->sites.lattice.model, &work->sites.lattice, work->drive, &word);
    for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
        row->to[channel * tile->pitch + i] = word.n[channel];
    int column = i - tile->ghost_x;
    if (row->local >= 0 && row->local < tile->rows && column >= 0 && column < tile->columns) {
        work->supplied[0] += supplied.x;
        work->supplied[1] += supplied.y;
    }
}

static void drive_row(const struct sfx_lg_work *work, const struct columns *columns,
                      const struct row *row, uint32_t lowest_lot)
{
    const struct sfx_lg_lattice *lattice = &work->sites.lattice;
    const struct sfx_tile *tile = &work->sites.tile;
    uint32_t odds = work->drive->kick_odds[SFX_LG_WORD];
    bool all_frame = row->global >= lattice->height;
    for (int i = 0; i < columns->frame_count; i++)
        drive_word(work, columns, row, columns->frame[i]);
    if (!all_frame && lowest_lot >= odds)
        return;
    for (int i = 0; i < tile->columns + 2 * tile->ghost_x; i++) {
        if ((all_frame || sfx_lg_kick_lot(columns->chirality[i]) < odds) &&
            !sfx_lg_holds_frame(lattice, (int)columns->index[i]))
            drive_word(work, columns, row, i);
    }
}

SFX_INLINE void update_row(enum sfx_lg_model model, const struct sfx_lg_work *work,
                           const struct columns *columns, const struct row *row)
{
    int pitch = work->sites.tile.pitch;
    int words = work->sites.lattice.words;
    uint32_t lowest_lot = model != SFX_HPP && row->global % 2
                              ? stream_and_collide(model, true, *row, *columns, pitch, words)
                              : stream_and_collide(model, false, *row, *columns, pitch, words);
    if (work->drive)
        drive_row(work, columns, row, lowest_lot);
}

/* The rows that one step has produced, or the tile itself, as the next step reads them. */
struct window {
    uint32_t *rows[3];
};

/* Drops the lowest row and returns its memory for the new top one. */
static uint32_t *slide(struct window *window)
{
    *window = (struct window){{window->rows[1], window->rows[2], window->rows[0]}};
    return window->rows[2];
}

SFX_INLINE void sweep(enum sfx_lg_model model, const struct sfx_lg_work *work,
                      const struct sfx_lg_pass *pass)
{
    const struct sfx_tile *tile = &work->sites.tile;
    const int height = work->sites.lattice.torus_height;
    const ptrdiff_t row_words = (ptrdiff_t)SFX_LG_CHANNELS * tile->pitch;
    const struct columns columns = list_columns(work);
    uint32_t *origin = work->sites.state + sfx_tile_index(tile, 0, 0, -tile->ghost_x);
    struct window windows[SFX_LG_LONGEST_PASS + 1];
    for (int step = 1; step <= pass->steps; step++) {
        for (int i = 0; i < 3; i++)
            windows[step].rows[i] = work->scratch + (3 * step - 2 + i) * row_words;
    }

    const int reach = pass->margin + pass->steps - 1;
    for (int front = -reach; front < tile->rows + reach; front++) {
        for (int i = 0; i < 3; i++)
            windows[0].rows[i] = origin + (front - 1 + i) * row_words;
        int global = sfx_wrap(tile->y0 + front, height);
        for (int step = 0; step < pass->steps && front - step >= step - reach; step++) {
            uint32_t *const *from = windows[step].rows;
            bool in_place = step > 0 && step == pass->steps - 1;
            struct row row = {
                .from = {from[0], from[1], from[2]},
                .solid = sfx_lg_solid_at(&work->sites, front - step, -tile->ghost_x),
                .to = in_place ? origin + (front - step) * row_words : slide(&windows[step + 1]),
                .local = front - step,
                .global = global,
                .key = pass->keys[step],
            };
            update_row(model, work, &columns, &row);
            global = (global > 0 ? global : height) - 1;
        }
        /* A lone step still needs the row that it replaces, so it writes back one row late. */
        if (pass->steps == 1 && front > -reach)
            memcpy(windows[0].rows[0], windows[1].rows[1], row_words * sizeof(uint32_t));
        if (pass->steps == 1 && front == tile->rows + reach - 1)
            memcpy(windows[0].rows[1], windows[1].rows[2], row_words * sizeof(uint32_t));
    }
}

void SFX_SIMD_DEFINE(sfx_lg_pass)(const struct sfx_lg_work *work, const struct sfx_lg_pass *pass)
{
    switch (work->sites.lattice.model) {
    case SFX_HPP:
        sweep(SFX_HPP, work, pass);
        break;
    case SFX_FHP1:
        sweep(SFX_FHP1, work, pass);
        break;
    case SFX_FHP2:
        sweep(SFX_FHP2, work, pass);
        break;
    case SFX_FHP3:
        sweep(SFX_FHP3, work, pass);
        break;
    }
}
