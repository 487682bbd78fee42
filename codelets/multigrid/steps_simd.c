#define SFX_SINGLE
#include <string.h>

#include "codelets/multigrid/line.h"
#include "codelets/multigrid/view.h"

/* Some columns of one row. */
struct chunk {
    ptrdiff_t first;
    int count, j;
};

struct fronts {
    real value[SFX_MG_CHUNK], leak[SFX_MG_CHUNK];
};

/* Constants wherever the smoother is inlined. */
struct variant {
    bool terrain, guess;
};

static struct chunk chunk_at(int first, int end, int j)
{
    return (struct chunk){first, SFX_MIN(SFX_MG_CHUNK, end - first), j};
}

SFX_INLINE real residual_at(const struct sfx_mg_view *v, struct variant variant,
                            const struct sfx_layer *layer, ptrdiff_t i, int j)
{
    real rhs = *sfx_at(&v->g, v->rhs, i, j, layer->k);
    if (!variant.guess)
        return rhs;
    return rhs - sfx_poisson(&v->g, variant.terrain, layer, i, j,
                             sfx_at(&v->g, v->from, i, j, layer->k), v->from.row);
}

SFX_INLINE real coupling(bool terrain, struct sfx_column column, const struct sfx_layer *layer,
                         int above)
{
    return sfx_conductance(terrain, column, layer, above) * layer->inverse_thickness;
}

/* Leaves the values of each level in `to`, and the leaks in `leaks`. */
SFX_INLINE void eliminate_half(const struct sfx_mg_view *v, struct variant variant, struct chunk c,
                               int upper, struct fronts *restrict fronts, real *restrict leaks)
{
    struct sfx_mg_half half = sfx_mg_half_of(v->g.levels, upper);
    memset(fronts->value, 0, c.count * sizeof(real));
    memset(fronts->leak, 0, c.count * sizeof(real));
    for (int n = 0; n < half.count; n++) {
        const struct sfx_layer layer = sfx_layer_at(&v->g, half.first + n * half.step);
        real *value = sfx_mg_target(v, c.first, c.j, layer.k);
        real *leak = leaks + (ptrdiff_t)layer.k * c.count;
        SFX_INDEPENDENT
        for (ptrdiff_t i = 0; i < c.count; i++) {
            struct sfx_column column = sfx_column_at(&v->g, variant.terrain, c.first + i, c.j);
            struct sfx_mg_front front = sfx_mg_eliminate(
                (struct sfx_mg_front){fronts->value[i], fronts->leak[i]},
                residual_at(v, variant, &layer, c.first + i, c.j), v->sides * column.stretch,
                coupling(variant.terrain, column, &layer, upper),
                coupling(variant.terrain, column, &layer, !upper));
            value[i] = fronts->value[i] = front.value;
            leak[i] = fronts->leak[i] = front.leak;
        }
    }
}

/* The line's matrix is -L. */
SFX_INLINE void correct(const struct sfx_mg_view *v, bool guess, ptrdiff_t i, int j, int k, real x)
{
    *sfx_mg_target(v, i, j, k) = (guess ? *sfx_at(&v->g, v->from, i, j, k) : 0) - v->weight * x;
}

SFX_INLINE void join_halves(const struct sfx_mg_view *v, struct variant variant, struct chunk c,
                            const struct fronts *restrict fronts, real *restrict middle)
{
    const struct sfx_layer layer = sfx_layer_at(&v->g, sfx_mg_middle(v->g.levels));
    SFX_INDEPENDENT
    for (ptrdiff_t i = 0; i < c.count; i++) {
        struct sfx_column column = sfx_column_at(&v->g, variant.terrain, c.first + i, c.j);
        middle[i] =
            sfx_mg_join((struct sfx_mg_front){fronts[0].value[i], fronts[0].leak[i]},
                        (struct sfx_mg_front){fronts[1].value[i], fronts[1].leak[i]},
                        residual_at(v, variant, &layer, c.first + i, c.j),
                        v->sides * column.stretch, coupling(variant.terrain, column, &layer, 0),
                        coupling(variant.terrain, column, &layer, 1));
        correct(v, variant.guess, c.first + i, c.j, layer.k, middle[i]);
    }
}

SFX_INLINE void substitute_half(const struct sfx_mg_view *v, bool guess, struct chunk c, int upper,
                                const real *middle, const real *restrict leaks)
{
    struct sfx_mg_half half = sfx_mg_half_of(v->g.levels, upper);
    real x[SFX_MG_CHUNK];
    memcpy(x, middle, c.count * sizeof(real));
    for (int n = half.count - 1; n >= 0; n--) {
        int k = half.first + n * half.step;
        const real *value = sfx_mg_target(v, c.first, c.j, k);
        const real *leak = leaks + (ptrdiff_t)k * c.count;
        SFX_INDEPENDENT
        for (ptrdiff_t i = 0; i < c.count; i++) {
            x[i] = sfx_mg_substitute((struct sfx_mg_front){value[i], leak[i]}, x[i]);
            correct(v, guess, c.first + i, c.j, k, x[i]);
        }
    }
}

/* While the row is still in the cache. */
static void wrap_row(const struct sfx_mg_view *v, int j)
{
    if (!v->wraps)
        return;
    bool border = j == 0 || j == v->g.rows - 1;
    int stride = border ? 1 : SFX_MAX(v->g.columns - 1, 1);
    for (int k = 0; k < v->g.levels; k++) {
        for (int i = 0; i < v->g.columns; i += stride)
            sfx_mg_wrap(v, i, j, k, *sfx_mg_target(v, i, j, k));
    }
}

SFX_INLINE void smooth_as(const struct sfx_mg_view *v, struct variant variant, real *leaks)
{
    for (int j = 0; j < v->g.rows; j++) {
        for (int first = 0; first < v->g.columns; first += SFX_MG_CHUNK) {
            struct chunk c = chunk_at(first, v->g.columns, j);
            struct fronts fronts[2];
            real middle[SFX_MG_CHUNK];
            eliminate_half(v, variant, c, 0, &fronts[0], leaks);
            eliminate_half(v, variant, c, 1, &fronts[1], leaks);
            join_halves(v, variant, c, fronts, middle);
            substitute_half(v, variant.guess, c, 1, middle, leaks);
            substitute_half(v, variant.guess, c, 0, middle, leaks);
        }
        wrap_row(v, j);
    }
}

/* Views are passed by value, so that the compiler knows that no store changes them. */
static void smooth(struct sfx_mg_view v, bool terrain, real *leaks)
{
    if (terrain && v.from.origin)
        smooth_as(&v, (struct variant){true, true}, leaks);
    else if (terrain)
        smooth_as(&v, (struct variant){true, false}, leaks);
    else if (v.from.origin)
        smooth_as(&v, (struct variant){false, true}, leaks);
    else
        smooth_as(&v, (struct variant){false, false}, leaks);
}

/* The chunk is of fine columns, and its row is that of `to`. */
SFX_INLINE void residual_line(const struct sfx_mg_view *v, bool terrain, struct chunk c, int k)
{
    const struct sfx_layer layer = sfx_layer_at(&v->g, k);
    real rows[2][SFX_MG_CHUNK];
    for (int n = 0; n <= v->pairs[1]; n++) {
        SFX_INDEPENDENT
        for (ptrdiff_t i = 0; i < c.count; i++)
            rows[n][i] = residual_at(v, (struct variant){terrain, true}, &layer, c.first + i,
                                     (c.j << v->pairs[1]) + n);
    }
    const real *a = rows[0];
    const real *b = rows[v->pairs[1]];
    real *to = sfx_mg_target(v, c.first >> v->pairs[0], c.j, k);
    if (v->pairs[0]) {
        for (ptrdiff_t i = 0; i < c.count / 2; i++)
            to[i] = ((a[2 * i] + b[2 * i]) + (a[2 * i + 1] + b[2 * i + 1])) / 4;
    } else {
        for (ptrdiff_t i = 0; i < c.count; i++)
            to[i] = (a[i] + b[i]) / 2;
    }
}

static void residual(struct sfx_mg_view v, bool terrain)
{
    for (int j = 0; j < v.g.rows >> v.pairs[1]; j++) {
        for (int k = 0; k < v.g.levels; k++) {
            for (int first = 0; first < v.g.columns; first += SFX_MG_CHUNK) {
                if (terrain)
                    residual_line(&v, true, chunk_at(first, v.g.columns, j), k);
                else
                    residual_line(&v, false, chunk_at(first, v.g.columns, j), k);
            }
        }
    }
}

static void restrict_chunk(const struct sfx_mg_view *v, struct chunk c)
{
    struct sfx_mg_overlap y = sfx_mg_overlap_of(&v->axes[1], c.j);
    struct sfx_mg_overlap x[SFX_MG_CHUNK];
    for (int i = 0; i < c.count; i++)
        x[i] = sfx_mg_overlap_of(&v->axes[0], (int)c.first + i);
    for (int k = 0; k < v->g.levels; k++) {
        const real *from = sfx_at(&v->g, v->from, 0, y.first, k);
        real *to = sfx_mg_target(v, c.first, c.j, k);
        for (int i = 0; i < c.count; i++)
            to[i] = sfx_mg_mean(&x[i], &y, from + x[i].first, v->from.row);
    }
}

static void restrict_field(struct sfx_mg_view v)
{
    for (int j = 0; j < v.coarse_rows; j++) {
        for (int first = 0; first < v.coarse_columns; first += SFX_MG_CHUNK)
            restrict_chunk(&v, chunk_at(first, v.coarse_columns, j));
    }
}

/* From ghost to ghost, two fine cells lie between each two coarse centres. */
static void prolong_pairs(const struct sfx_mg_view *v, int j)
{
    struct sfx_mg_bracket y = sfx_mg_bracket_of(&v->axes[1], j);
    for (int k = 0; k < v->g.levels; k++) {
        real *to = sfx_mg_target(v, 0, j, k);
        SFX_INDEPENDENT
        for (ptrdiff_t i = 0; i <= v->coarse_columns; i++) {
            real before = sfx_mg_between_rows(v, y, i - 1, k);
            real after = sfx_mg_between_rows(v, y, i, k);
            to[2 * i - 1] += sfx_mg_blend(before, after, 0.25F);
            to[2 * i] += sfx_mg_blend(before, after, 0.75F);
        }
    }
}

static void prolong_chunk(const struct sfx_mg_view *v, struct chunk c)
{
    struct sfx_mg_bracket y = sfx_mg_bracket_of(&v->axes[1], c.j);
    struct sfx_mg_bracket x[SFX_MG_CHUNK];
    for (int i = 0; i < c.count; i++)
        x[i] = sfx_mg_bracket_of(&v->axes[0], (int)c.first + i);
    for (int k = 0; k < v->g.levels; k++) {
        real *to = sfx_mg_target(v, c.first, c.j, k);
        SFX_INDEPENDENT
        for (int i = 0; i < c.count; i++)
            to[i] += sfx_mg_interpolate(v, x[i], y, k);
    }
}

static void prolong(struct sfx_mg_view v)
{
    int end = v.g.columns + v.margin;
    for (int j = -v.margin; j < v.g.rows + v.margin; j++) {
        if (v.pairs[0]) {
            prolong_pairs(&v, j);
        } else {
            for (int first = -v.margin; first < end; first += SFX_MG_CHUNK)
                prolong_chunk(&v, chunk_at(first, end, j));
        }
        wrap_row(&v, j);
    }
}

void SFX_SIMD_DEFINE(sfx_mg_steps)(void *buffers[], void *arguments)
{
    static const struct sfx_mirror even;
    const struct sfx_mg_arguments *a = arguments;
    for (const struct sfx_mg_step *step = a->steps; step < a->steps + a->count; step++) {
        switch (step->kind) {
        case SFX_MG_SMOOTH:
            smooth(sfx_mg_view_of(a, step, buffers), step->mesh.terrain,
                   sfx_buffer(buffers, a->scratch));
            break;
        case SFX_MG_RESIDUAL:
            residual(sfx_mg_view_of(a, step, buffers), step->mesh.terrain);
            break;
        case SFX_MG_RESTRICT:
            restrict_field(sfx_mg_view_of(a, step, buffers));
            break;
        case SFX_MG_PROLONG:
            prolong(sfx_mg_view_of(a, step, buffers));
            break;
        case SFX_MG_FILL:
            sfx_fill_ghosts_cpu(&step->mesh, &a->edges, &even, 1, sfx_mg_items(step->to, buffers),
                                buffers);
            break;
        default:
            sfx_copy_cpu(sfx_mg_copies(a, step, buffers));
        }
    }
}
