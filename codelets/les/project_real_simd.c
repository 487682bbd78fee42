#include <string.h>

#include "codelets/les/project.h"

static void fill_predicted(const struct sfx_les_arguments *a, void *buffers[])
{
    const struct sfx_mirror mirror = sfx_predicted_mirror();
    sfx_les_fill(sfx_fill_ghosts_cpu, a, buffers, SFX_LES_PREDICTED, &mirror);
}

SFX_INLINE void find_divergence(struct sfx_les_view v, bool terrain)
{
    for (int j = 0; j < v.g.rows; j++) {
        for (int k = 0; k < v.g.levels; k++) {
            const struct sfx_layer layer = sfx_layer_at(&v.g, k);
            SFX_INDEPENDENT
            for (ptrdiff_t i = 0; i < v.g.columns; i++)
                *sfx_cell(&v, SFX_LES_EDDY, 0, i, j, k) =
                    sfx_right_side_at(&v, terrain, &layer, i, j).value;
        }
    }
}

/* Only flat ground has a direct solve. */
SFX_CPU_STAGE(sfx_les_divergence)
{
    fill_predicted(arguments, buffers);
    find_divergence(sfx_les_view_of(arguments, buffers), false);
}

SFX_INLINE void begin_solve(struct sfx_les_view v, struct sfx_krylov_vectors vectors, bool terrain)
{
    struct sfx_krylov_columns sums = sfx_krylov_columns_in(v.scratch, v.g.columns);
    for (int j = 0; j < v.g.rows; j++) {
        for (int k = 0; k < v.g.levels; k++) {
            const struct sfx_layer layer = sfx_layer_at(&v.g, k);
            SFX_INDEPENDENT
            for (ptrdiff_t i = 0; i < v.g.columns; i++)
                sfx_krylov_add(sums, i, sfx_begin_cell(&v, &vectors, terrain, &layer, i, j));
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

SFX_INLINE void correct_line(const struct sfx_les_view *v, bool terrain, bool inner,
                             const struct sfx_layer *layer, int j)
{
    const real weights[2] = {sfx_face_weight(&v->g, layer, 0), sfx_face_weight(&v->g, layer, 1)};
    SFX_INDEPENDENT
    for (ptrdiff_t i = 0; i < v->g.columns; i++)
        sfx_correct_cell(v, terrain, inner, layer, weights, i, j);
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
                memcpy(sfx_cell(&v, SFX_LES_STATE, SFX_LES_THETA, 0, j, k),
                       sfx_cell(&v, SFX_LES_PREDICTED, SFX_LES_THETA, 0, j, k),
                       v.g.columns * sizeof(real));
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
