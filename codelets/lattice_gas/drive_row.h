/* The drive of the row that a core has just updated. For step_simd.c alone. */
#ifndef SFX_CODELETS_LATTICE_GAS_DRIVE_ROW_H
#define SFX_CODELETS_LATTICE_GAS_DRIVE_ROW_H

#include "codelets/lattice_gas/wavefront.h"

/* The lanes of the vector at a column that are no ghosts. */
SFX_INLINE sfx_bits own_columns(const struct sfx_tile *tile, int first)
{
    sfx_bits columns = {0};
    for (int lane = 0; lane < LANES; lane++)
        columns[lane] = lane;
    return (sfx_bits)(columns + (uint32_t)(first - tile->ghost_x) < (uint32_t)tile->columns);
}

/* The lanes in which a row is the tile's own, and no other band's. */
SFX_INLINE sfx_bits own_rows(const struct sweep *sweep, const struct row *row)
{
    return (sfx_bits)((uint32_t)row->local < sweep->bands.own_rows);
}

/* The lanes in which a row is none of the frame's. */
SFX_INLINE sfx_bits inner_rows(const struct sweep *sweep, const struct row *row)
{
    return (sfx_bits)(row->global < (uint32_t)sweep->work.sites.lattice.height);
}

SFX_INLINE void load_moving(const struct row *row, int column, sfx_bits *n)
{
    SFX_UNROLL
    for (int channel = 0; channel < SFX_LG_MOVING; channel++)
        n[channel] = load(row->to[channel] + column);
}

SFX_INLINE void store_moving(const struct row *row, int column, const sfx_bits *n)
{
    SFX_UNROLL
    for (int channel = 0; channel < SFX_LG_MOVING; channel++)
        *(sfx_bits *)(row->to[channel] + column) = n[channel];
}

SFX_INLINE void add_impulse(struct sfx_lg_impulse *sum, struct sfx_lg_impulse given, sfx_bits lanes)
{
    sum->x += given.x & lanes;
    sum->y += given.y & lanes;
}

SFX_INLINE void add_supplied(const struct sfx_lg_work *work, struct sfx_lg_impulse impulse)
{
    int64_t x = 0, y = 0;
    for (int lane = 0; lane < LANES; lane++) {
        x += (int32_t)impulse.x[lane];
        y += (int32_t)impulse.y[lane];
    }
    work->supplied[0] += (double)x;
    work->supplied[1] += (double)y;
}

SFX_INLINE int list_ends(const struct sfx_lg_work *work, struct columns columns, struct end *ends)
{
    const struct sfx_lg_lattice *lattice = &work->sites.lattice;
    int count = 0;
    for (int i = 0; i < columns.count && sfx_lg_has_ends(lattice); i += LANES) {
        const struct end end = {i, sfx_lg_ends_of(lattice, work->drive, load(columns.index + i)),
                                own_columns(&work->sites.tile, i)};
        if (sfx_any(end.ends.sides[SFX_XMIN].site | end.ends.sides[SFX_XMAX].site))
            ends[count++] = end;
    }
    return count;
}

SFX_INLINE struct sfx_lg_odds *odds_of(const struct sweep *sweep, const struct row *row)
{
    return sweep->odds[row->local & (SFX_LG_LONGEST_PASS - 1)];
}

/* As a row enters the wavefront. */
SFX_INLINE void find_odds(const struct sweep *sweep, const struct row *row)
{
    const sfx_bits rows = row->global & inner_rows(sweep, row);
    for (int side = SFX_XMIN; side <= SFX_XMAX && sweep->end_count > 0; side++)
        sfx_lg_find_odds(&sweep->ends->ends.sides[side], side, rows, &odds_of(sweep, row)[side]);
}

SFX_INLINE void drive_end(enum sfx_lg_model model, const struct sweep *sweep, const struct row *row,
                          const struct end *end)
{
    struct sfx_lg_ends ends = end->ends;
    for (int side = SFX_XMIN; side <= SFX_XMAX; side++)
        ends.sides[side].site &= inner_rows(sweep, row);
    sfx_bits n[SFX_LG_MOVING];
    load_moving(row, end->column, n);
    const sfx_bits chirality = load(sweep->columns.chirality + end->column);
    add_impulse(sweep->supplied, sfx_lg_apply_ends(model, &ends, n, chirality, odds_of(sweep, row)),
                own_rows(sweep, row) & end->own_columns);
    store_moving(row, end->column, n);
}

/* Rare and long. It takes copies, so that the caller's can stay in registers. */
static __attribute__((noinline)) void
drive_frame_row(struct sfx_lg_work work, struct columns columns, struct row row, sfx_bits counted)
{
    const struct sfx_lg_lattice *lattice = &work.sites.lattice;
    struct sfx_lg_impulse supplied = {0};
    for (int i = 0; i < columns.count; i += LANES) {
        sfx_bits n[SFX_LG_MOVING];
        load_moving(&row, i, n);
        add_impulse(&supplied,
                    sfx_lg_apply_rows(lattice->model, lattice, work.drive, n,
                                      load(columns.chirality + i), load(columns.index + i),
                                      row.global),
                    counted & own_columns(&work.sites.tile, i));
        store_moving(&row, i, n);
    }
    add_supplied(&work, supplied);
}

SFX_INLINE void kick_word(enum sfx_lg_model model, const struct sweep *sweep, const struct row *row,
                          int i, bool counts)
{
    struct sfx_lg_word word = {.solid = row->solid[i], .chirality = sweep->columns.chirality[i]};
    SFX_UNROLL
    for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
        word.n[channel] = row->to[channel][i];
    struct sfx_lg_momentum supplied = {0, 0};
    sfx_lg_kick(model, sweep->work.drive, &word, &supplied);
    SFX_UNROLL
    for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
        row->to[channel][i] = word.n[channel];
    sweep->work.supplied[0] += counts ? supplied.x : 0;
    sweep->work.supplied[1] += counts ? supplied.y : 0;
}

SFX_INLINE void kick_row(enum sfx_lg_model model, const struct sweep *sweep, const struct row *row)
{
    const uint32_t odds = sweep->work.drive->kick_odds[SFX_LG_WORD];
    for (int first = 0; first < sweep->columns.count; first += LANES) {
        sfx_bits due = (sfx_bits)(SFX_LG_KICK_LOT(load(sweep->columns.chirality + first)) < odds);
        if (!sfx_any(due))
            continue;
        const sfx_bits own = own_rows(sweep, row) & own_columns(&sweep->work.sites.tile, first);
        for (int lane = 0; lane < LANES; lane++) {
            if (due[lane])
                kick_word(model, sweep, row, first + lane, own[lane]);
        }
    }
}

SFX_INLINE void drive_row(enum sfx_lg_model model, const struct sweep *sweep, const struct row *row,
                          bool kicks)
{
    for (int i = 0; i < sweep->end_count; i++)
        drive_end(model, sweep, row, &sweep->ends[i]);
    if (__builtin_expect(sfx_any(~inner_rows(sweep, row)), 0))
        drive_frame_row(sweep->work, sweep->columns, *row, own_rows(sweep, row));
    if (kicks)
        kick_row(model, sweep, row);
}

#endif
