#include "codelets/les/prefetch.h"
#include "codelets/les/project.h"
#include "codelets/stream.h"

/* A line of results is made in the scratch and then streamed out, unless the grid fits the cache
 * or its lines do not start cache lines. */
struct outlet {
    real *made, *home;
};

static bool streams_out(const struct sfx_les_mesh *mesh)
{
    return mesh->tile.lead == SFX_SWEEP_RUN &&
           (double)mesh->cells[0] * mesh->cells[1] * mesh->levels > 2e5;
}

SFX_INLINE struct outlet outlet_to(const struct sfx_les_view *v, bool streams, int slot, real *home)
{
    return (struct outlet){streams ? (real *)v->scratch + (ptrdiff_t)slot * v->g.pitch : home,
                           home};
}

SFX_INLINE void let_out(const struct sfx_les_view *v, struct outlet outlet)
{
    if (outlet.made != outlet.home)
        sfx_stream(outlet.home, outlet.made, v->g.columns * sizeof(real));
}

static struct sfx_filler predicted_filler(const struct sfx_les_arguments *a, void *buffers[])
{
    return sfx_les_filler(a, buffers, SFX_LES_PREDICTED, sfx_predicted_mirror(a, buffers));
}

/* Without theta, the buoyancy is fetched in vain from the next row. */
SFX_INLINE void prefetch_predicted(const struct sfx_les_view *v, ptrdiff_t i, struct sfx_line ahead)
{
    sfx_prefetch_cell(v, SFX_LES_PREDICTED, SFX_LES_U, i, ahead);
    sfx_prefetch_stencil(v, SFX_LES_PREDICTED, SFX_LES_V, i, ahead);
    sfx_prefetch_cell(v, SFX_LES_PREDICTED, SFX_LES_W, i, ahead);
    sfx_prefetch_cell(v, SFX_LES_PREDICTED, SFX_LES_BUOYANCY, i, ahead);
}

/* Only flat ground has a direct solve. */
SFX_CPU_STAGE(sfx_les_divergence)
{
    const struct sfx_les_arguments *a = arguments;
    const struct sfx_les_view v = sfx_les_view_of(a, buffers);
    const bool streams = streams_out(&a->mesh);
    const struct sfx_filler filler = predicted_filler(a, buffers);
    for (int j = 0; j < v.g.rows; j++) {
        sfx_fill_for_row(&filler, j);
        for (int k = 0; k < v.g.levels; k++) {
            const struct sfx_layer layer = sfx_layer_at(&v.g, k);
            const struct outlet right_side =
                outlet_to(&v, streams, 0, sfx_cell(&v, SFX_LES_EDDY, 0, 0, j, k));
            const struct sfx_line ahead = sfx_line_ahead(&v.g, j, k);
            SFX_SWEEP(i, v.g.columns, prefetch_predicted(&v, i, ahead),
                      right_side.made[i] = sfx_right_side_at(&v, false, &layer, i, j).value);
            let_out(&v, right_side);
        }
    }
    sfx_stream_end();
}

SFX_INLINE void prefetch_begin(const struct sfx_les_view *v,
                               const struct sfx_krylov_vectors *vectors, ptrdiff_t i,
                               struct sfx_line ahead)
{
    prefetch_predicted(v, i, ahead);
    sfx_prefetch_stencil(v, SFX_LES_PRESSURE, 0, i, ahead);
    __builtin_prefetch(sfx_krylov_real(vectors, SFX_KRYLOV_RESIDUAL, i, ahead.j, ahead.k));
    __builtin_prefetch(sfx_krylov_real(vectors, SFX_KRYLOV_SHADOW, i, ahead.j, ahead.k));
    __builtin_prefetch(sfx_krylov_float(vectors, SFX_KRYLOV_INPUT, i, ahead.j, ahead.k));
}

SFX_INLINE void begin_solve(struct sfx_les_view v, struct sfx_krylov_vectors vectors,
                            const struct sfx_filler *filler, bool terrain)
{
    struct sfx_krylov_columns sums = sfx_krylov_columns_in(v.scratch, v.g.columns);
    for (int j = 0; j < v.g.rows; j++) {
        sfx_fill_for_row(filler, j);
        for (int k = 0; k < v.g.levels; k++) {
            const struct sfx_layer layer = sfx_layer_at(&v.g, k);
            const struct sfx_line ahead = sfx_line_ahead(&v.g, j, k);
            SFX_MIXED_SWEEP(
                i, v.g.columns, prefetch_begin(&v, &vectors, i, ahead),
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
    const struct sfx_filler filler = predicted_filler(a, buffers);
    a->mesh.terrain ? begin_solve(v, vectors, &filler, true)
                    : begin_solve(v, vectors, &filler, false);
}

SFX_INLINE void prefetch_correction(const struct sfx_les_view *v, ptrdiff_t i,
                                    struct sfx_line ahead)
{
    sfx_prefetch_stencil(v, SFX_LES_PRESSURE, 0, i, ahead);
    sfx_prefetch_cell(v, SFX_LES_PREDICTED, SFX_LES_V, i, (struct sfx_line){ahead.j - 1, ahead.k});
    sfx_prefetch_cell(v, SFX_LES_PREDICTED, SFX_LES_BUOYANCY, i, ahead);
    SFX_UNROLL
    for (int field = 0; field <= SFX_LES_THETA; field++)
        sfx_prefetch_cell(v, SFX_LES_PREDICTED, field, i, ahead);
}

/* What is written in place must be fetched too. */
SFX_INLINE void prefetch_corrected(const struct sfx_les_view *v, ptrdiff_t i, struct sfx_line ahead)
{
    SFX_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        sfx_prefetch_cell(v, SFX_LES_STATE, axis, i, ahead);
        sfx_prefetch_cell(v, SFX_LES_FLUX, axis, i, ahead);
    }
    sfx_prefetch_cell(v, SFX_LES_STATE, v->fields - 1, i, ahead);
}

/* correct_borders reads the velocity beside a wall again, so that must stay in the cache. */
SFX_INLINE bool meets_wall(const struct sfx_les_view *v, const bool *walls, int axis, int j)
{
    if (axis == 0)
        return walls[SFX_XMIN] || walls[SFX_XMAX];
    return axis == 1 && ((j == 0 && walls[SFX_YMIN]) || (j == v->g.rows - 1 && walls[SFX_YMAX]));
}

SFX_INLINE void correct_line(const struct sfx_les_view *v, const bool *walls, bool terrain,
                             bool inner, bool streams, const struct sfx_layer *layer, int j)
{
    const real weights[2] = {sfx_face_weight(&v->g, layer, 0), sfx_face_weight(&v->g, layer, 1)};
    struct outlet velocity[3];
    struct outlet flux[3];
    SFX_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        velocity[axis] = outlet_to(v, streams && !meets_wall(v, walls, axis, j), axis,
                                   sfx_cell(v, SFX_LES_STATE, axis, 0, j, layer->k));
        flux[axis] =
            outlet_to(v, streams, 3 + axis, sfx_cell(v, SFX_LES_FLUX, axis, 0, j, layer->k));
    }
    const struct sfx_line ahead = sfx_line_ahead(&v->g, j, layer->k);
    for (ptrdiff_t i = 0; !streams && i <= v->g.columns; i += SFX_SWEEP_RUN)
        prefetch_corrected(v, i, ahead);
    SFX_SWEEP(i, v->g.columns, prefetch_correction(v, i, ahead), {
        const struct sfx_corrected cell = sfx_correct_cell(v, terrain, inner, layer, weights, i, j);
        velocity[0].made[i] = cell.velocity[0];
        velocity[1].made[i] = cell.velocity[1];
        velocity[2].made[i] = cell.velocity[2];
        flux[0].made[i] = cell.flux[0];
        flux[1].made[i] = cell.flux[1];
        flux[2].made[i] = cell.flux[2];
    });
    SFX_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        let_out(v, velocity[axis]);
        let_out(v, flux[axis]);
    }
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

SFX_INLINE void correct(struct sfx_les_view v, const struct sfx_filler *filler, bool terrain)
{
    const struct sfx_les_mesh *mesh = filler->mesh;
    const bool streams = streams_out(mesh);
    for (int j = 0; j < v.g.rows; j++) {
        sfx_fill_for_row(filler, j);
        for (int k = 0; k < v.g.levels; k++) {
            const struct sfx_layer layer = sfx_layer_at(&v.g, k);
            if (layer.up && layer.down)
                correct_line(&v, mesh->walls, terrain, true, streams, &layer, j);
            else
                correct_line(&v, mesh->walls, terrain, false, streams, &layer, j);
            correct_borders(&v, mesh->walls, terrain, &layer, j);
            if (v.fields <= SFX_LES_THETA)
                continue;
            const struct outlet theta = {sfx_cell(&v, SFX_LES_PREDICTED, SFX_LES_THETA, 0, j, k),
                                         sfx_cell(&v, SFX_LES_STATE, SFX_LES_THETA, 0, j, k)};
            if (streams)
                let_out(&v, theta);
            else
                memcpy(theta.home, theta.made, v.g.columns * sizeof(real));
        }
    }
    sfx_stream_end();
}

SFX_CPU_STAGE(sfx_les_correct)
{
    const struct sfx_les_arguments *a = arguments;
    const struct sfx_les_view v = sfx_les_view_of(a, buffers);
    const struct sfx_filler filler =
        sfx_les_filler(a, buffers, SFX_LES_PRESSURE, (struct sfx_mirror){0});
    a->mesh.terrain ? correct(v, &filler, true) : correct(v, &filler, false);
    sfx_copy_cpu(sfx_les_published(a, buffers, SFX_LES_STATE));
}
