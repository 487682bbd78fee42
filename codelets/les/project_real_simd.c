#include "codelets/les/prefetch.h"
#include "codelets/les/project.h"

static void fill_predicted(const struct sfx_les_arguments *a, void *buffers[])
{
    const struct sfx_mirror mirror = sfx_predicted_mirror();
    sfx_les_fill(sfx_fill_ghosts_cpu, a, buffers, SFX_LES_PREDICTED, &mirror);
}

/* Without theta, the buoyancy is fetched in vain from the next row. */
SFX_INLINE void prefetch_predicted(const struct sfx_les_view *v, ptrdiff_t i, int j, int k)
{
    sfx_prefetch_cell(v, SFX_LES_PREDICTED, SFX_LES_U, i, j, k + 2);
    sfx_prefetch_stencil(v, SFX_LES_PREDICTED, SFX_LES_V, i, j, k);
    sfx_prefetch_cell(v, SFX_LES_PREDICTED, SFX_LES_W, i, j, k + 3);
    sfx_prefetch_cell(v, SFX_LES_PREDICTED, SFX_LES_BUOYANCY, i, j, k + 3);
}

SFX_INLINE void find_divergence(struct sfx_les_view v, bool terrain)
{
    for (int j = 0; j < v.g.rows; j++) {
        for (int k = 0; k < v.g.levels; k++) {
            const struct sfx_layer layer = sfx_layer_at(&v.g, k);
            real *right_side = sfx_cell(&v, SFX_LES_EDDY, 0, 0, j, k);
            SFX_SWEEP(
                i, v.g.columns,
                {
                    prefetch_predicted(&v, i, j, k);
                    sfx_prefetch_cell(&v, SFX_LES_EDDY, 0, i, j, k + 2);
                },
                right_side[i] = sfx_right_side_at(&v, terrain, &layer, i, j).value);
        }
    }
}

/* Only flat ground has a direct solve. */
SFX_CPU_STAGE(sfx_les_divergence)
{
    fill_predicted(arguments, buffers);
    find_divergence(sfx_les_view_of(arguments, buffers), false);
}

SFX_INLINE void prefetch_begin(const struct sfx_les_view *v,
                               const struct sfx_krylov_vectors *vectors, ptrdiff_t i, int j, int k)
{
    prefetch_predicted(v, i, j, k);
    sfx_prefetch_stencil(v, SFX_LES_PRESSURE, 0, i, j, k);
    __builtin_prefetch(sfx_krylov_real(vectors, SFX_KRYLOV_RESIDUAL, i, j, k + 2));
    __builtin_prefetch(sfx_krylov_real(vectors, SFX_KRYLOV_SHADOW, i, j, k + 2));
    __builtin_prefetch(sfx_krylov_float(vectors, SFX_KRYLOV_INPUT, i, j, k + 2));
}

SFX_INLINE void begin_solve(struct sfx_les_view v, struct sfx_krylov_vectors vectors, bool terrain)
{
    struct sfx_krylov_columns sums = sfx_krylov_columns_in(v.scratch, v.g.columns);
    for (int j = 0; j < v.g.rows; j++) {
        for (int k = 0; k < v.g.levels; k++) {
            const struct sfx_layer layer = sfx_layer_at(&v.g, k);
            SFX_SWEEP(i, v.g.columns, prefetch_begin(&v, &vectors, i, j, k),
                      sfx_krylov_add(sums, i, sfx_begin_cell(&v, &vectors, terrain, &layer, i, j)));
        }
    }
    sfx_krylov_total(sums, v.totals);
}

SFX_CPU_STAGE(sfx_les_residual)
{
    const struct sfx_les_arguments *a = arguments;
    const struct sfx_les_view v = sfx_les_view_of(a, buffers);
    const struct sfx_krylov_vectors vectors = sfx_krylov_vectors_of(&a->krylov, buffers);
    fill_predicted(a, buffers);
    a->mesh.terrain ? begin_solve(v, vectors, true) : begin_solve(v, vectors, false);
}

SFX_INLINE void prefetch_correction(const struct sfx_les_view *v, ptrdiff_t i, int j, int k)
{
    sfx_prefetch_stencil(v, SFX_LES_PRESSURE, 0, i, j, k);
    sfx_prefetch_cell(v, SFX_LES_PREDICTED, SFX_LES_V, i, j - 1, k + 1);
    sfx_prefetch_cell(v, SFX_LES_PREDICTED, SFX_LES_BUOYANCY, i, j, k + 2);
    SFX_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        sfx_prefetch_cell(v, SFX_LES_PREDICTED, axis, i, j, k + 1);
        sfx_prefetch_cell(v, SFX_LES_STATE, axis, i, j, k + 1);
        sfx_prefetch_cell(v, SFX_LES_FLUX, axis, i, j, k + 1);
    }
}

SFX_INLINE void copy_theta(const struct sfx_les_view *v, int j, int k)
{
    real *to = sfx_cell(v, SFX_LES_STATE, SFX_LES_THETA, 0, j, k);
    const real *from = sfx_cell(v, SFX_LES_PREDICTED, SFX_LES_THETA, 0, j, k);
    const int ahead = 2 * v->g.pitch;
    SFX_SWEEP(
        i, v->g.columns,
        {
            __builtin_prefetch(to + ahead + i);
            __builtin_prefetch(from + ahead + i);
        },
        to[i] = from[i]);
}

SFX_INLINE void correct_line(const struct sfx_les_view *v, bool terrain, bool inner,
                             const struct sfx_layer *layer, int j)
{
    const real weights[2] = {sfx_face_weight(&v->g, layer, 0), sfx_face_weight(&v->g, layer, 1)};
    SFX_SWEEP(i, v->g.columns, prefetch_correction(v, i, j, layer->k),
              sfx_correct_cell(v, terrain, inner, layer, weights, i, j));
}

SFX_INLINE void correct_borders(const struct sfx_les_view *v, const bool *walls, bool terrain,
                                const struct sfx_layer *layer, int j)
{
    sfx_correct_border(v, terrain, walls[SFX_XMIN], SFX_XMIN, layer, 0, j);
    sfx_correct_border(v, terrain, walls[SFX_XMAX], SFX_XMAX, layer, v->g.columns - 1, j);
    for (int i = 0; j == 0 && walls[SFX_YMIN] && i < v->g.columns; i++)
        sfx_correct_border(v, terrain, true, SFX_YMIN, layer, i, j);
    for (int i = 0; j == v->g.rows - 1 && i < v->g.columns; i++)
        sfx_correct_border(v, terrain, walls[SFX_YMAX], SFX_YMAX, layer, i, j);
}

SFX_INLINE void correct(struct sfx_les_view v, const bool *walls, bool terrain)
{
    for (int j = 0; j < v.g.rows; j++) {
        for (int k = 0; k < v.g.levels; k++) {
            const struct sfx_layer layer = sfx_layer_at(&v.g, k);
            if (layer.up && layer.down)
                correct_line(&v, terrain, true, &layer, j);
            else
                correct_line(&v, terrain, false, &layer, j);
            correct_borders(&v, walls, terrain, &layer, j);
            if (v.fields > SFX_LES_THETA)
                copy_theta(&v, j, k);
        }
    }
}

SFX_CPU_STAGE(sfx_les_correct)
{
    const struct sfx_les_arguments *a = arguments;
    const struct sfx_les_view v = sfx_les_view_of(a, buffers);
    sfx_les_fill(sfx_fill_ghosts_cpu, a, buffers, SFX_LES_PRESSURE, &(struct sfx_mirror){0});
    a->mesh.terrain ? correct(v, a->mesh.walls, true) : correct(v, a->mesh.walls, false);
    sfx_copy_cpu(sfx_les_published(a, buffers, SFX_LES_STATE));
}
