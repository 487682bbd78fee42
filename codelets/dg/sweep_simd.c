/* Vectors run along the nodes of one cell; the cells of a level fill the core's pipelines. */
#include "codelets/dg/sweep.h"
#include "codelets/vector.h"

enum {
    BATCH = 16,                    /* cells whose right-hand sides are made before any is solved */
    TEAM = 4,                      /* cells that share the loads of one block */
    SUMS = SFX_LANES == 8 ? 6 : 3, /* vectors that each keeps in registers */
    LARGEST_CELL = 512
};

#define LOAD(from) sfx_vector_load(from, nodes - i)
#define STORE(to, vector) sfx_vector_store(to, vector, nodes - i)

/* The cells between a prefetch and its use. Small ones pass too quickly for the least. */
SFX_INLINE int cells_ahead(int nodes)
{
    const int least = 24, nodes_ahead = 512;
    return SFX_MIN(SFX_MAX(nodes_ahead / nodes, least), (int)SFX_SWEEP_PADDING);
}

SFX_INLINE void prefetch(const struct sfx_sweep_pass *pass, const struct sfx_sweep_cell *cell,
                         int nodes)
{
    for (int i = 0; i < nodes; i += SFX_SWEEP_LINE) {
        __builtin_prefetch(pass->f + sfx_sweep_node(cell) + i, 1);
        if (pass->source)
            __builtin_prefetch(pass->source + sfx_sweep_node(cell) + i);
    }
}

SFX_INLINE void make_right_side(const struct sfx_sweep_pass *pass,
                                const struct sfx_sweep_cell *cell, int nodes, int dimension,
                                int pitch)
{
    double *slot = pass->work + cell->slot;
    for (int i = 0; i < nodes; i += SFX_LANES) {
        sfx_vector value;
        SFX_SWEEP_RIGHT_SIDE(value, pass, cell, i, dimension, pitch, LOAD);
        sfx_vector_store(slot + i, value, SFX_LANES);
    }
}

/* The rows from `first` on of B times the right-hand sides. */
SFX_INLINE void multiply(const double *column, double *const *right, int team, int nodes, int pitch,
                         int first, int vectors, sfx_vector (*y)[LARGEST_CELL / SFX_LANES])
{
    sfx_vector sums[TEAM][SUMS] = {0};
    column += first;
#pragma GCC unroll 9
    for (int j = 0; j < nodes; j++, column += pitch) {
        SFX_UNROLL
        for (int v = 0; v < vectors; v++) {
            sfx_vector entries = sfx_vector_load(column + (ptrdiff_t)v * SFX_LANES, SFX_LANES);
            SFX_UNROLL
            for (int c = 0; c < team; c++)
                sums[c][v] += right[c][j] * entries;
        }
    }
    SFX_UNROLL
    for (int c = 0; c < team; c++) {
        SFX_UNROLL
        for (int v = 0; v < vectors; v++)
            y[c][first / SFX_LANES + v] = sums[c][v];
    }
}

SFX_INLINE void solve(const struct sfx_sweep_pass *pass, const struct sfx_sweep_cell *cells,
                      int team, int nodes, int dimension, int pitch)
{
    const double *inverse = sfx_sweep_block(pass->blocks, cells->block) + (size_t)dimension * pitch;
    double *slots[TEAM];
    sfx_vector y[TEAM][LARGEST_CELL / SFX_LANES];
    SFX_UNROLL
    for (int c = 0; c < team; c++)
        slots[c] = pass->work + cells[c].slot;
    int first = 0;
    SFX_UNROLL
    for (int vectors = SUMS; vectors > 0; vectors--)
        for (; first + (vectors - 1) * SFX_LANES < nodes; first += vectors * SFX_LANES)
            multiply(inverse, slots, team, nodes, pitch, first, vectors, y);
    SFX_UNROLL
    for (int c = 0; c < team; c++) {
        int node = cells[c].node;
        for (int i = 0; i < nodes; i += SFX_LANES) {
            sfx_vector_store(slots[c] + i, y[c][i / SFX_LANES], SFX_LANES);
            if (node >= 0)
                SFX_SWEEP_UPDATE(y[c][i / SFX_LANES], pass, node + i, LOAD, STORE);
        }
    }
}

SFX_INLINE bool is_team(const struct sfx_sweep_cell *cells)
{
    unsigned differences = 0;
    for (int c = 1; c < TEAM; c++)
        differences |= cells[c].block ^ cells[0].block;
    return differences == 0;
}

SFX_INLINE void solve_level(const struct sfx_sweep_pass *pass, const struct sfx_sweep_level *level,
                            int nodes, int dimension)
{
    const struct sfx_sweep_cell *cells = pass->cells + level->first, *end = cells + level->count;
    int pitch = level->pitch, ahead = cells_ahead(nodes);
    for (; cells < end; cells += BATCH) {
        int count = (int)SFX_MIN(end - cells, BATCH);
        for (int c = 0; c < count; c++) {
            prefetch(pass, cells + c + ahead, nodes);
            make_right_side(pass, cells + c, nodes, dimension, pitch);
        }
        int c = 0;
        for (; c + TEAM <= count && is_team(cells + c); c += TEAM)
            solve(pass, cells + c, TEAM, nodes, dimension, pitch);
        for (; c < count; c++)
            solve(pass, cells + c, 1, nodes, dimension, pitch);
    }
}

SFX_INLINE void copy_run(const struct sfx_sweep_pass *pass, struct sfx_sweep_row row)
{
    const double *origin = sfx_sweep_origin(pass, row);
    double *target = sfx_sweep_target(pass, row);
    for (int i = 0, nodes = -row.count; i < nodes; i += SFX_LANES)
        STORE(target + i, origin ? LOAD(origin + i) : (sfx_vector){0});
}

/* Only parts of the boundary's arrays are used, so the processor does not foresee which.
 * Inlined, this slows the solves around it. */
static __attribute__((noinline)) void gather_level(const struct sfx_sweep_pass *pass,
                                                   const struct sfx_sweep_level *level)
{
    const struct sfx_sweep_row *row = pass->rows + level->first, *end = row + level->count;
    for (; row < end; row++) {
        const struct sfx_sweep_row *later = row + SFX_SWEEP_ROW_PADDING;
        if (later->from < 0 && pass->inflow)
            __builtin_prefetch(pass->inflow + ~later->from);
        if (later->to < 0)
            __builtin_prefetch(pass->outflow + ~later->to, 1);
        if (row->count < 0)
            copy_run(pass, *row);
        else
            sfx_sweep_gather(pass, *row);
    }
}

/* Runs levels for as long as they suit it; `nodes` is 0 for any size. The copy of the pass tells
 * the compiler that no store changes it. */
SFX_INLINE const struct sfx_sweep_level *run(const struct sfx_sweep_pass *given,
                                             const struct sfx_sweep_level *level, int nodes,
                                             int dimension)
{
    const struct sfx_sweep_pass pass = *given;
    int size = nodes ? nodes : level->nodes;
    for (; level < pass.levels + pass.level_count; level++) {
        if (level->nodes == 0) {
            gather_level(given, level);
        } else if (level->nodes == size) {
            solve_level(&pass, level, size, dimension);
        } else {
            break;
        }
    }
    return level;
}

void SFX_SIMD_DEFINE(sfx_sweep_levels)(const struct sfx_sweep_pass *pass)
{
    const struct sfx_sweep_level *level = pass->levels;
    while (level < pass->levels + pass->level_count) {
        int size = pass->dimension == 2 ? level->nodes : -level->nodes;
        level = size == 4     ? run(pass, level, 4, 2)
                : size == 9   ? run(pass, level, 9, 2)
                : size == 16  ? run(pass, level, 16, 2)
                : size == 25  ? run(pass, level, 25, 2)
                : size == -8  ? run(pass, level, 8, 3)
                : size == -27 ? run(pass, level, 27, 3)
                              : run(pass, level, 0, pass->dimension);
    }
}
