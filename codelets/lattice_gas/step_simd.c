/* A pass on a core: a wavefront that climbs the tile, each step one row behind the last.
 *
 * Between the first step, which reads the tile, and the last, which writes it, the rows live in
 * small rings that stay in the first-level cache. A row of a channel keeps its slot in the ring as
 * its particles move up or down, so each step overwrites just what it has read. */
#define SFX_LG_VECTORS

#include <string.h>

#include "codelets/lattice_gas/collide.h"
#include "codelets/lattice_gas/step.h"

enum {
    LANES = sizeof(sfx_bits) / sizeof(uint32_t),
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
    const uint32_t *from[SFX_LG_CHANNELS];
    uint32_t *to[SFX_LG_CHANNELS];
    const uint32_t *solid;
    const uint32_t *upcoming; /* a line of the tile to fetch meanwhile */
    int local, global;
    uint64_t key;
};

SFX_INLINE sfx_bits load(const uint32_t *words)
{
    return *(const sfx_bits *)words;
}

SFX_INLINE bool any(sfx_bits bits)
{
#ifdef __AVX512F__
    return _mm512_test_epi32_mask((__m512i)bits, (__m512i)bits);
#else
    uint64_t halves[LANES / 2];
    uint64_t merged = 0;
    memcpy(halves, &bits, sizeof bits);
    for (int i = 0; i < LANES / 2; i++)
        merged |= halves[i];
    return merged;
#endif
}

static struct columns list_columns(const struct sfx_lg_work *work)
{
    const struct sfx_lg_lattice *lattice = &work->sites.lattice;
    const struct sfx_tile *tile = &work->sites.tile;
    ptrdiff_t pitch = tile->pitch;
    struct columns columns = {.index = work->scratch,
                              .chirality = work->scratch + pitch,
                              .last_bit = work->scratch + 3 * pitch};
    columns.last_bit[-1] = 0;
    int index = sfx_wrap(tile->x0 - tile->ghost_x, lattice->words);
    for (int i = 0; i < tile->pitch; i++) {
        columns.index[i] = index;
        columns.last_bit[i] = sfx_lg_last_bit(lattice, index);
        if (i < tile->columns + 2 * tile->ghost_x && sfx_lg_holds_frame(lattice, index))
            columns.frame[columns.frame_count++] = i;
        index = index + 1 < lattice->words ? index + 1 : 0;
    }
    return columns;
}

/* Returns whether a word of the row may be due a kick. */
SFX_INLINE bool stream_and_collide(enum sfx_lg_model model, bool odd,
                                   const struct sfx_lg_work *work, struct row row,
                                   struct columns columns)
{
    const ptrdiff_t count = work->sites.tile.columns + 2 * work->sites.tile.ghost_x;
    const uint32_t first_position = (uint32_t)row.global * work->sites.lattice.words;
    const uint32_t kick_odds = work->drive ? work->drive->kick_odds[SFX_LG_WORD] : 0;
    sfx_bits kicks = {0};
    /* Each channel's neighbouring words are loaded one round early, before they are overwritten. */
    sfx_bits neighbours[SFX_LG_CHANNELS];
    SFX_UNROLL
    for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
        neighbours[channel] = load(row.from[channel] + sfx_lg_source_column(model, channel, odd));

    for (ptrdiff_t i = 0; i < count; i += LANES) {
        sfx_bits n[SFX_LG_CHANNELS] = {0};
        SFX_UNROLL
        for (int channel = 0; channel < SFX_LG_CHANNELS; channel++) {
            int offset = sfx_lg_source_column(model, channel, odd);
            if (sfx_lg_has_channel(model, channel))
                n[channel] = sfx_lg_gather(load(row.from[channel] + i), neighbours[channel],
                                           load(columns.last_bit + i - (offset < 0)), offset);
            neighbours[channel] = load(row.from[channel] + i + LANES + offset);
        }
        sfx_bits chirality = first_position + load(columns.index + i);
        SFX_SCRAMBLE(chirality, row.key);
        sfx_lg_collide(model, n, load(row.solid + i), chirality);
        SFX_UNROLL
        for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
            *(sfx_bits *)(row.to[channel] + i) = n[channel];
        *(sfx_bits *)(columns.chirality + i) = chirality;
        kicks |= (sfx_bits)(SFX_LG_KICK_LOT(chirality) < kick_odds);
        __builtin_prefetch(row.upcoming + i, 0, 2);
    }
    return any(kicks);
}

SFX_INLINE void drive_word(enum sfx_lg_model model, const struct sfx_lg_work *work,
                           const struct columns *columns, const struct row *row, int i)
{
    const struct sfx_tile *tile = &work->sites.tile;
    struct sfx_lg_word word = {.solid = row->solid[i],
                               .chirality = columns->chirality[i],
                               .row = row->global,
                               .index = (int)columns->index[i]};
    SFX_UNROLL
    for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
        word.n[channel] = row->to[channel][i];
    struct sfx_lg_momentum supplied =
        sfx_lg_drive_word(model, &work->sites.lattice, work->drive, &word);
    SFX_UNROLL
    for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
        row->to[channel][i] = word.n[channel];
    int column = i - tile->ghost_x;
    if (row->local >= 0 && row->local < tile->rows && column >= 0 && column < tile->columns) {
        work->supplied[0] += supplied.x;
        work->supplied[1] += supplied.y;
    }
}

SFX_INLINE void drive_row(enum sfx_lg_model model, const struct sfx_lg_work *work,
                          const struct columns *columns, const struct row *row, bool kicks)
{
    const struct sfx_lg_lattice *lattice = &work->sites.lattice;
    const int count = work->sites.tile.columns + 2 * work->sites.tile.ghost_x;
    const uint32_t odds = work->drive->kick_odds[SFX_LG_WORD];
    const bool all_frame = row->global >= lattice->height;
    for (int i = 0; i < columns->frame_count; i++)
        drive_word(model, work, columns, row, columns->frame[i]);
    for (int first = 0; first < count && (kicks || all_frame); first += LANES) {
        if (!all_frame &&
            !any((sfx_bits)(SFX_LG_KICK_LOT(load(columns->chirality + first)) < odds)))
            continue;
        for (int i = first; i < SFX_MIN(first + LANES, count); i++) {
            if ((all_frame || SFX_LG_KICK_LOT(columns->chirality[i]) < odds) &&
                !sfx_lg_holds_frame(lattice, (int)columns->index[i]))
                drive_word(model, work, columns, row, i);
        }
    }
}

/* Where a row of a channel is after so many steps of the pass. Rising particles stay in the
 * wavefront twice as long as level ones, and falling ones cross it at once. */
SFX_INLINE uint32_t *ring_line(const struct sfx_lg_work *work, int channel, int row, int steps)
{
    enum {
        PASS = SFX_LG_LONGEST_PASS
    };
    const int slots[SFX_LG_CHANNELS] = {PASS, 2 * PASS, 2 * PASS, PASS, 2, 2, PASS};
    int line = SFX_LG_TABLE_LINES;
    for (int earlier = 0; earlier < channel; earlier++)
        line += slots[earlier];
    line += (row - steps * sfx_lg_velocity(SFX_FHP1, channel).y) & (slots[channel] - 1);
    return work->scratch + (ptrdiff_t)line * work->sites.tile.pitch;
}

SFX_INLINE uint32_t *tile_line(const struct sfx_lg_work *work, int channel, int row)
{
    const struct sfx_tile *tile = &work->sites.tile;
    return work->sites.state + sfx_tile_index(tile, row, channel, -tile->ghost_x);
}

SFX_INLINE void update_row(enum sfx_lg_model model, const struct sfx_lg_work *work,
                           const struct sfx_lg_pass *pass, const struct columns *columns, int step,
                           int local, int global)
{
    const struct sfx_tile *tile = &work->sites.tile;
    int upcoming = local + step + 2;
    struct row row = {
        .solid = sfx_lg_solid_at(&work->sites, local, -tile->ghost_x),
        .upcoming = step < SFX_LG_CHANNELS
                        ? tile_line(work, step, upcoming)
                        : sfx_lg_solid_at(&work->sites, upcoming, -tile->ghost_x),
        .local = local,
        .global = global,
        .key = pass->keys[step],
    };
    SFX_UNROLL
    for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
        row.from[channel] = row.to[channel] = ring_line(work, channel, local, step + 1);
    if (step == 0) {
        SFX_UNROLL
        for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
            row.from[channel] = tile_line(work, channel, local - sfx_lg_velocity(model, channel).y);
    } else if (step == pass->steps - 1) {
        SFX_UNROLL
        for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
            row.to[channel] = tile_line(work, channel, local);
    }
    bool kicks = model != SFX_HPP && global % 2
                     ? stream_and_collide(model, true, work, row, *columns)
                     : stream_and_collide(model, false, work, row, *columns);
    if (work->drive)
        drive_row(model, work, columns, &row, kicks);
}

/* A pass of one step still needs the row that it would replace, so it writes back a row late. */
static void write_back(const struct sfx_lg_work *work, int row)
{
    for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
        memcpy(tile_line(work, channel, row), ring_line(work, channel, row, 1),
               work->sites.tile.pitch * sizeof(uint32_t));
}

SFX_INLINE void sweep(enum sfx_lg_model model, struct sfx_lg_work work,
                      const struct sfx_lg_pass *pass)
{
    const struct sfx_tile *tile = &work.sites.tile;
    const int height = work.sites.lattice.torus_height;
    const struct columns columns = list_columns(&work);
    const int reach = pass->margin + pass->steps - 1;
    for (int front = -reach; front < tile->rows + reach; front++) {
        int global = sfx_wrap(tile->y0 + front, height);
        for (int step = 0; step < pass->steps && front - step >= step - reach; step++) {
            update_row(model, &work, pass, &columns, step, front - step, global);
            global = (global > 0 ? global : height) - 1;
        }
        if (pass->steps == 1 && front > -reach)
            write_back(&work, front - 1);
    }
    if (pass->steps == 1)
        write_back(&work, tile->rows + reach - 1);
}

void SFX_SIMD_DEFINE(sfx_lg_pass)(const struct sfx_lg_work *work, const struct sfx_lg_pass *pass)
{
    switch (work->sites.lattice.model) {
    case SFX_HPP:
        sweep(SFX_HPP, *work, pass);
        break;
    case SFX_FHP1:
        sweep(SFX_FHP1, *work, pass);
        break;
    case SFX_FHP2:
        sweep(SFX_FHP2, *work, pass);
        break;
    case SFX_FHP3:
        sweep(SFX_FHP3, *work, pass);
        break;
    }
}
