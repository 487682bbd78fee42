#include "codelets/les/prefetch.h"
#include "codelets/les/viscosity.h"

/* Per column of the row in hand: the largest square of a rate, and its level. */
struct fastest {
    real *rate, *level;
};

SFX_INLINE void prefetch_closure(const struct sfx_les_view *v, bool subgrid, ptrdiff_t i,
                                 struct sfx_line ahead)
{
    SFX_UNROLL
    for (int field = 0; field < 3; field++) {
        if (subgrid)
            sfx_prefetch_stencil(v, SFX_LES_STATE, field, i, ahead);
        else
            sfx_prefetch_cell(v, SFX_LES_STATE, field, i, ahead);
    }
    sfx_prefetch_cell(v, SFX_LES_STATE, v->fields - 1, i, ahead);
    if (subgrid)
        sfx_prefetch_cell(v, SFX_LES_EDDY, 0, i, ahead);
}

SFX_INLINE void close_line(const struct sfx_les_view *v, const struct sfx_closure *closure,
                           bool terrain, bool subgrid, bool inner, int j, int k,
                           struct fastest fastest)
{
    const struct sfx_layer layer = sfx_layer_at(&v->g, k);
    const struct sfx_damping damping = sfx_damping_at(v, closure, &layer);
    const struct sfx_line ahead = sfx_line_ahead(&v->g, j, k);
    SFX_SWEEP(i, v->g.columns, prefetch_closure(v, subgrid, i, ahead), {
        real rate = sfx_close_cell(v, closure, terrain, subgrid, inner, &layer, &damping, i, j);
        real level = fastest.level[i];
        real before = fastest.rate[i];
        fastest.level[i] = rate > before ? (real)k : level;
        fastest.rate[i] = rate > before ? rate : before;
    });
}

SFX_INLINE double close_row(struct sfx_les_view v, struct sfx_closure closure, bool terrain,
                            bool subgrid, int j)
{
    struct fastest fastest = {v.scratch, (real *)v.scratch + v.g.pitch};
    memset(v.scratch, 0, 2 * sizeof(real) * v.g.pitch);
    for (int k = 0; k < v.g.levels; k++) {
        if (k > 0 && k + 1 < v.g.levels)
            close_line(&v, &closure, terrain, subgrid, true, j, k, fastest);
        else
            close_line(&v, &closure, terrain, subgrid, false, j, k, fastest);
    }
    uint64_t largest = 0; /* positive numbers order as their bits do */
    for (int i = 0; i < v.g.columns; i++) {
        uint64_t bits =
            sfx_bits_of(sfx_tag_rate(&closure, fastest.rate[i], i, j, (int)fastest.level[i]));
        largest = SFX_MAX(largest, bits);
    }
    return sfx_double_of(largest);
}

SFX_CPU_STAGE(sfx_les_viscosity)
{
    const struct sfx_les_arguments *a = arguments;
    const struct sfx_les_view v = sfx_les_view_of(a, buffers);
    const struct sfx_closure closure = sfx_closure_of(a);
    const struct sfx_filler filler =
        sfx_les_filler(a, buffers, SFX_LES_STATE, sfx_les_state_mirror(a, buffers));
    double largest = 0;
    for (int j = 0; j < v.g.rows; j++) {
        sfx_fill_for_row(&filler, j);
        for (int top = 0; top < 2; top++) {
            const struct sfx_end end = sfx_end_of(&v, closure.surfaces[top], a->mesh.terrain, top);
            sfx_update_surface_row(&v, &end, j);
        }
        double in_row;
        if (a->mesh.terrain)
            in_row = a->physics.subgrid ? close_row(v, closure, true, true, j)
                                        : close_row(v, closure, true, false, j);
        else
            in_row = a->physics.subgrid ? close_row(v, closure, false, true, j)
                                        : close_row(v, closure, false, false, j);
        largest = fmax(largest, in_row);
    }
    v.totals[0] = largest;
    sfx_copy_cpu(sfx_les_published(a, buffers, SFX_LES_EDDY));
}
