/* A pass on a core: a wavefront that climbs the tile, each step one row behind the last.
 *
 * Between the first step, which reads the tile, and the last, which writes it, the rows live in
 * small rings that stay in the first-level cache. A row of a channel keeps its slot in the ring as
 * its particles move up or down, so each step overwrites just what it has read. */
#define SFX_LG_VECTORS

#include "codelets/lattice_gas/collide.h"
#include "codelets/lattice_gas/drive_row.h"

SFX_INLINE struct columns list_columns(const struct sfx_lg_work *work, int lanes_per_word)
{
    const struct sfx_lg_lattice *lattice = &work->sites.lattice;
    const struct sfx_tile *tile = &work->sites.tile;
    ptrdiff_t pitch = tile->pitch;
    struct columns columns = {.count = tile->columns + 2 * tile->ghost_x,
                              .index = work->scratch + 2 * pitch,
                              .chirality = work->scratch,
                              .last_bit = work->scratch + 4 * pitch};
    int index = sfx_wrap(tile->x0 - tile->ghost_x - 1, lattice->words);
    for (int i = -lanes_per_word; i < tile->pitch;) {
        for (int lane = 0; lane < lanes_per_word; lane++, i++) {
            columns.index[i] = index;
            columns.last_bit[i] = sfx_lg_last_bit(lattice, index);
        }
        index = index + 1 < lattice->words ? index + 1 : 0;
    }
    return columns;
}

/* Streams one vector of a channel. What it needs of another, which may be overwritten by then, is
 * read early and `kept`. In a folded tile the neighbours are whole vectors, and the row closes. */
SFX_INLINE sfx_bits stream(bool folded, const uint32_t *line, struct columns columns, ptrdiff_t i,
                           int offset, sfx_bits *kept)
{
    const sfx_bits words = load(line + i);
    sfx_bits neighbours = *kept;
    if (!folded)
        *kept = load(line + i + LANES + offset);
    else if (offset < 0)
        *kept = words;
    else if (i + LANES < columns.count)
        neighbours = load(line + i + LANES);
    const ptrdiff_t western = offset < 0 ? i - (folded ? LANES : 1) : i;
    return sfx_lg_gather(words, neighbours, load(columns.last_bit + western), offset);
}

/* Returns whether a word of the row may be due a kick. */
SFX_INLINE bool stream_and_collide(struct kind kind, bool odd, const struct sfx_lg_work *work,
                                   struct row row, struct columns columns)
{
    const uint32_t words = work->sites.lattice.words;
    const sfx_bits first_position =
        kind.folded ? row.global * words : row.global[0] * words + (sfx_bits){0};
    const uint32_t kick_odds = work->drive ? work->drive->kick_odds[SFX_LG_WORD] : 0;
    sfx_bits kicks = {0};
    sfx_bits kept[SFX_LG_CHANNELS];
    SFX_UNROLL
    for (int channel = 0; channel < SFX_LG_CHANNELS; channel++) {
        int offset = sfx_lg_source_column(kind.model, channel, odd);
        int around = offset < 0 ? columns.count - LANES : 0;
        kept[channel] = load(row.from[channel] + (kind.folded ? around : offset));
    }

    for (ptrdiff_t i = 0; i < columns.count; i += LANES) {
        sfx_bits n[SFX_LG_CHANNELS] = {0};
        SFX_UNROLL
        for (int channel = 0; channel < SFX_LG_CHANNELS; channel++) {
            if (sfx_lg_has_channel(kind.model, channel))
                n[channel] = stream(kind.folded, row.from[channel], columns, i,
                                    sfx_lg_source_column(kind.model, channel, odd), &kept[channel]);
        }
        sfx_bits chirality = first_position + load(columns.index + i);
        SFX_SCRAMBLE(chirality, row.key);
        sfx_lg_collide(kind.model, n, load(row.solid + i), chirality);
        SFX_UNROLL
        for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
            *(sfx_bits *)(row.to[channel] + i) = n[channel];
        *(sfx_bits *)(columns.chirality + i) = chirality;
        kicks |= (sfx_bits)(SFX_LG_KICK_LOT(chirality) < kick_odds);
        __builtin_prefetch(row.upcoming + i, 0, 2);
    }
    return sfx_any(kicks);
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

/* Each lane's row of the torus, from that of the first band. */
SFX_INLINE sfx_bits global_rows(struct kind kind, const struct sweep *sweep, uint32_t global)
{
    const uint32_t height = sweep->work.sites.lattice.torus_height;
    if (!kind.folded)
        return global + (sfx_bits){0};
    sfx_bits rows = global + sweep->bands.first_rows;
    return rows - ((sfx_bits)(rows >= height) & height);
}

SFX_INLINE void update_row(struct kind kind, const struct sweep *sweep,
                           const struct sfx_lg_pass *pass, int step, int local, int global)
{
    const enum sfx_lg_model model = kind.model;
    const struct sfx_lg_work *work = &sweep->work;
    const struct sfx_tile *tile = &work->sites.tile;
    int upcoming = local + step + 2;
    struct row row = {
        .solid = sfx_lg_solid_at(&work->sites, local, -tile->ghost_x),
        .upcoming = step < SFX_LG_CHANNELS
                        ? tile_line(work, step, upcoming)
                        : sfx_lg_solid_at(&work->sites, upcoming, -tile->ghost_x),
        .local = local,
        .global = global_rows(kind, sweep, global),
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
    if (work->drive && step == 0)
        find_odds(sweep, &row);
    bool kicks = model != SFX_HPP && global % 2
                     ? stream_and_collide(kind, true, work, row, sweep->columns)
                     : stream_and_collide(kind, false, work, row, sweep->columns);
    if (work->drive)
        drive_row(model, sweep, &row, kicks);
}

/* A pass of one step still needs the row that it would replace, so it writes back a row late. */
SFX_INLINE void write_back(const struct sfx_lg_work *work, int row)
{
    for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
        memcpy(tile_line(work, channel, row), ring_line(work, channel, row, 1),
               work->sites.tile.pitch * sizeof(uint32_t));
}

SFX_INLINE void climb(struct kind kind, struct sweep sweep, const struct sfx_lg_pass *pass)
{
    const struct sfx_tile *tile = &sweep.work.sites.tile;
    const int height = sweep.work.sites.lattice.torus_height;
    const int reach = pass->margin + pass->steps - 1;
    for (int front = -reach; front < tile->rows + reach; front++) {
        int global = sfx_wrap(tile->y0 + front, height);
        for (int step = 0; step < pass->steps && front - step >= step - reach; step++) {
            update_row(kind, &sweep, pass, step, front - step, global);
            global = (global > 0 ? global : height) - 1;
        }
        if (pass->steps == 1 && front > -reach)
            write_back(&sweep.work, front - 1);
    }
    if (pass->steps == 1)
        write_back(&sweep.work, tile->rows + reach - 1);
}

/* Streaming pushes particles past the last site of a partly filled word, whence none returns. */
SFX_INLINE void clear_unused_bits(const struct sfx_lg_sites *sites, int lanes_per_word)
{
    const struct sfx_tile *tile = &sites->tile;
    const int last = tile->columns - lanes_per_word;
    const uint32_t used =
        sfx_lg_sites_before(tile->x0 + last / lanes_per_word, sites->lattice.torus_width);
    uint32_t *words = sites->state + sfx_tile_index(tile, 0, 0, last);
    const ptrdiff_t lines = used == ~0U ? 0 : (ptrdiff_t)tile->rows * SFX_LG_CHANNELS;
    for (ptrdiff_t line = 0, pitch = tile->pitch; line < lines; line++) {
        for (int lane = 0; lane < lanes_per_word; lane++)
            words[line * pitch + lane] &= used;
    }
}

SFX_INLINE void take_pass(bool folded, const struct sfx_lg_work *work, struct sfx_lg_bands bands,
                          const struct sfx_lg_pass *pass)
{
    const int lanes_per_word = folded ? LANES : 1;
    struct end ends[MOST_ENDS];
    struct sfx_lg_odds odds[SFX_LG_LONGEST_PASS][2];
    struct sfx_lg_impulse supplied = {0};
    struct sweep sweep = {
        *work,       bands, list_columns(work, lanes_per_word), ends, .supplied = &supplied,
        .odds = odds};
    sweep.end_count = list_ends(work, sweep.columns, ends);
    switch (work->sites.lattice.model) {
    case SFX_HPP:
        climb((struct kind){SFX_HPP, folded}, sweep, pass);
        break;
    case SFX_FHP1:
        climb((struct kind){SFX_FHP1, folded}, sweep, pass);
        break;
    case SFX_FHP2:
        climb((struct kind){SFX_FHP2, folded}, sweep, pass);
        break;
    case SFX_FHP3:
        climb((struct kind){SFX_FHP3, folded}, sweep, pass);
        break;
    }
    if (work->drive)
        add_supplied(work, supplied);
    if (pass->is_last)
        clear_unused_bits(&work->sites, lanes_per_word);
}

SFX_INLINE void take_folded_pass(const struct sfx_lg_work *work, int words,
                                 const struct sfx_lg_pass *pass)
{
    const struct sfx_lg_bands bands = sfx_lg_bands_of(&work->sites.tile);
    const struct sfx_lg_work folded = sfx_lg_folded_work(work, words, &bands);
    if (pass->starts_round)
        sfx_lg_fold(&work->sites, &bands, folded.sites);
    take_pass(true, &folded, bands, pass);
    if (pass->margin == 0 || pass->ends_in_sample)
        sfx_lg_unfold(folded.sites, &bands, &work->sites);
}

/* These three stay apart, as one function of them all takes long to compile. */
static __attribute__((noinline)) void pass_along_rows(const struct sfx_lg_work *work,
                                                      const struct sfx_lg_pass *pass)
{
    take_pass(false, work, sfx_lg_one_band(&work->sites.tile), pass);
}

static __attribute__((noinline)) void pass_in_bands(const struct sfx_lg_work *work,
                                                    const struct sfx_lg_pass *pass)
{
    take_folded_pass(work, work->sites.tile.columns, pass);
}

/* A row of one vector would spend a third of its time on a loop and its addresses. */
static __attribute__((noinline)) void pass_of_one_word(const struct sfx_lg_work *work,
                                                       const struct sfx_lg_pass *pass)
{
    take_folded_pass(work, 1, pass);
}

void SFX_SIMD_DEFINE(sfx_lg_pass)(const struct sfx_lg_work *work, const struct sfx_lg_pass *pass)
{
    if (!sfx_lg_is_folded(&work->sites.tile))
        pass_along_rows(work, pass);
    else if (work->sites.tile.columns > 1)
        pass_in_bands(work, pass);
    else
        pass_of_one_word(work, pass);
}
