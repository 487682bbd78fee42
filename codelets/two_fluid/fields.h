/* The fields that are written. */
#ifndef SFX_CODELETS_TWO_FLUID_FIELDS_H
#define SFX_CODELETS_TWO_FLUID_FIELDS_H

#include "codelets/two_fluid/sides.h"

enum sfx_tf_field {
    SFX_TF_RHO,
    SFX_TF_U,
    SFX_TF_V,
    SFX_TF_P,
    SFX_TF_PHI,
    SFX_TF_PRIMITIVES,
    SFX_TF_SCHLIEREN = SFX_TF_PRIMITIVES,
    SFX_TF_FIELDS
};

struct sfx_tf_fields {
    struct sfx_tf_domain domain;
    struct sfx_tile tile, snapshot;
    enum sfx_tf_side sides[SFX_SIDES];
    struct sfx_edges edges;
    struct {
        int state, snapshot;
    } buffers;
};

/* Writes the SFX_TF_PRIMITIVES, `pitch` apart. */
SFX_INLINE void sfx_tf_unpack(struct sfx_tf_cell cell, double *to, ptrdiff_t pitch)
{
    to[SFX_TF_PHI * pitch] = cell.signed_rho < 0;
    cell.signed_rho = sfx_tf_density(cell);
    sfx_tf_store(to, pitch, cell, 1);
}

/* Central, or one-sided at a side of the domain. */
SFX_INLINE double sfx_tf_gradient(const struct sfx_tf_fields *f, const double *rho, int axis,
                                  int index)
{
    const enum sfx_tf_side *sides = axis ? f->sides + SFX_YMIN : f->sides;
    ptrdiff_t stride = axis ? (ptrdiff_t)SFX_TF_PLANES * f->tile.pitch : 1;
    int back = index > 0 || sides[0] == SFX_TF_JOINED;
    int forth = index + 1 < (axis ? f->tile.rows : f->tile.columns) || sides[1] == SFX_TF_JOINED;
    return (fabs(rho[forth * stride]) - fabs(rho[-back * stride])) * f->domain.per_length[axis] /
           SFX_MAX(back + forth, 1);
}

SFX_INLINE void sfx_tf_fields_of_cell(const struct sfx_tf_fields *f, const double *state,
                                      double *snapshot, int row, int column)
{
    const struct sfx_tf_domain *domain = &f->domain;
    const double *rho = state + sfx_tile_index(&f->tile, row, 0, column);
    double *to = snapshot + sfx_tile_index(&f->snapshot, row, 0, column);
    const ptrdiff_t pitch = f->snapshot.pitch;
    sfx_tf_unpack(sfx_tf_load(rho, f->tile.pitch, 1), to, pitch);
    double length =
        fmax(domain->cells[0] * domain->spacing[0], domain->cells[1] * domain->spacing[1]);
    double gradient = hypot(sfx_tf_gradient(f, rho, 0, column), sfx_tf_gradient(f, rho, 1, row));
    to[SFX_TF_SCHLIEREN * pitch] = log10(1 + length * gradient / fabs(*rho));
}

extern struct starpu_codelet sfx_tf_fields_codelet;
SFX_C_LINKAGE void sfx_tf_fields_cuda(void *buffers[], void *arguments);

#endif
