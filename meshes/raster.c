#include "meshes/raster.h"

#include <stdlib.h>

#include "base/memory.h"

enum {
    RELAXATIONS = 8
};

void sfx_raster_cover(struct sfx_raster *raster, const int cells[2], const double *values)
{
    *raster = (struct sfx_raster){{cells[0], cells[1]}};
    raster->values = sfx_alloc(sfx_raster_count(raster), sizeof *raster->values);
    for (size_t cell = 0; cell < sfx_raster_count(raster); cell++)
        raster->values[cell] = (float)values[cell];
    raster->nodes = sfx_alloc(SFX_RASTER_NODES, sizeof *raster->nodes);
    for (int j = 0; j < SFX_RASTER_NODES; j++) {
        for (int i = 0; i < SFX_RASTER_NODES; i++) {
            raster->nodes[j][i][0] = (double)cells[0] * i / SFX_RASTER_SPANS;
            raster->nodes[j][i][1] = (double)cells[1] * j / SFX_RASTER_SPANS;
        }
    }
}

/* Beyond an edge, that at the edge. */
static inline float *cell_at(const struct sfx_raster *raster, int i, int j)
{
    i = SFX_MAX(0, SFX_MIN(i, raster->cells[0] - 1));
    j = SFX_MAX(0, SFX_MIN(j, raster->cells[1] - 1));
    return &raster->values[(size_t)j * raster->cells[0] + i];
}

static inline double between(double from, double to, double share)
{
    return from + share * (to - from);
}

/* Bilinear, between the centres of cells. */
static inline double interpolate(const struct sfx_raster *raster, double column, double row)
{
    column = SFX_MAX(0, SFX_MIN(column - 0.5, raster->cells[0]));
    row = SFX_MAX(0, SFX_MIN(row - 0.5, raster->cells[1]));
    int i = (int)column;
    int j = (int)row;
    return between(between(*cell_at(raster, i, j), *cell_at(raster, i + 1, j), column - i),
                   between(*cell_at(raster, i, j + 1), *cell_at(raster, i + 1, j + 1), column - i),
                   row - j);
}

static struct sfx_raster halved(const struct sfx_raster *fine)
{
    struct sfx_raster coarse = {{(fine->cells[0] + 1) / 2, (fine->cells[1] + 1) / 2}};
    coarse.values = sfx_alloc(sfx_raster_count(&coarse), sizeof *coarse.values);
    for (int j = 0; j < coarse.cells[1]; j++) {
        for (int i = 0; i < coarse.cells[0]; i++) {
            double sum = 0;
            int known = 0;
            for (int corner = 0; corner < 4; corner++) {
                float value = *cell_at(fine, 2 * i + corner % 2, 2 * j + corner / 2);
                sum += isnan(value) ? 0 : value;
                known += !isnan(value);
            }
            *cell_at(&coarse, i, j) = known > 0 ? (float)(sum / known) : NAN;
        }
    }
    return coarse;
}

/* Laplace's equation in the holes: a guess from a raster of half the size, then Gauss-Seidel. */
size_t sfx_raster_fill(struct sfx_raster *raster) /* NOLINT(misc-no-recursion): 31 deep at most */
{
    struct hole {
        int i, j;
    } *holes = NULL;
    size_t count = 0;
    size_t capacity = 0;
    for (int j = 0; j < raster->cells[1]; j++)
        for (int i = 0; i < raster->cells[0]; i++)
            if (isnan(*cell_at(raster, i, j)))
                SFX_APPEND(holes, count, capacity) = (struct hole){i, j};
    if (count > 0 && count < sfx_raster_count(raster)) {
        struct sfx_raster coarse = halved(raster);
        sfx_raster_fill(&coarse);
        for (const struct hole *at = holes; at < holes + count; at++)
            *cell_at(raster, at->i, at->j) =
                (float)interpolate(&coarse, (at->i + 0.5) / 2, (at->j + 0.5) / 2);
        sfx_raster_release(&coarse);
        for (int sweep = 0; sweep < RELAXATIONS; sweep++)
            for (const struct hole *at = holes; at < holes + count; at++)
                *cell_at(raster, at->i, at->j) =
                    (*cell_at(raster, at->i, at->j - 1) + *cell_at(raster, at->i, at->j + 1) +
                     *cell_at(raster, at->i + 1, at->j) + *cell_at(raster, at->i - 1, at->j)) /
                    4;
    }
    free(holes);
    return count;
}

/* `x` and `y` are shares of the domain's sides, below 1. */
static inline double value_under(const struct sfx_raster *raster, double x, double y)
{
    x *= SFX_RASTER_SPANS;
    y *= SFX_RASTER_SPANS;
    int i = (int)x;
    int j = (int)y;
    double place[2];
    for (int axis = 0; axis < 2; axis++)
        place[axis] = between(
            between(raster->nodes[j][i][axis], raster->nodes[j][i + 1][axis], x - i),
            between(raster->nodes[j + 1][i][axis], raster->nodes[j + 1][i + 1][axis], x - i),
            y - j);
    return interpolate(raster, place[0], place[1]);
}

/* So that no cell of the raster is skipped. */
static int samples_per_column(const struct sfx_raster *raster, int axis, int columns)
{
    const double *start = raster->nodes[0][0];
    const double *end =
        axis == 0 ? raster->nodes[0][SFX_RASTER_SPANS] : raster->nodes[SFX_RASTER_SPANS][0];
    double crossed = fmin(hypot(end[0] - start[0], end[1] - start[1]),
                          2.0 * (raster->cells[0] + raster->cells[1]));
    return (int)fmax(1, ceil(crossed / columns - 1e-3));
}

double *sfx_raster_resample(const struct sfx_raster *raster, const int cells[2])
{
    double *means = sfx_alloc((size_t)cells[0] * cells[1], sizeof *means);
    int across = samples_per_column(raster, 0, cells[0]);
    int up = samples_per_column(raster, 1, cells[1]);
    for (int j = 0; j < cells[1]; j++) {
        for (int i = 0; i < cells[0]; i++) {
            double sum = 0;
            for (int b = 0; b < up; b++)
                for (int a = 0; a < across; a++)
                    sum += value_under(raster, (i + (a + 0.5) / across) / cells[0],
                                       (j + (b + 0.5) / up) / cells[1]);
            means[(size_t)j * cells[0] + i] = sum / across / up;
        }
    }
    return means;
}

void sfx_raster_release(struct sfx_raster *raster)
{
    free(raster->values);
    free(raster->nodes);
}
