/* The stages of a passive scalar. Each task handles one scalar on one tile. */
#ifndef SFX_CODELETS_SCALARS_SCALARS_H
#define SFX_CODELETS_SCALARS_SCALARS_H

#include "codelets/les/observed.h"

enum sfx_scalar_role {
    SFX_SCALAR_VALUE,    /* the concentration */
    SFX_SCALAR_EMISSION, /* its rate of change by sources; may be absent */
    /* What each cell hands on in this step, per horizontal area and level height. */
    SFX_SCALAR_SIDEWAYS, /* a field per side of a cell; the ghosts beyond a boundary stay 0 */
    SFX_SCALAR_UPRIGHT,  /* see sfx_scalar_share */
    SFX_SCALAR_SUMS,     /* doubles: the time integral of the concentration; may be absent */
    SFX_SCALAR_ROLES
};

enum sfx_scalar_share {
    SFX_SCALAR_DOWN,
    SFX_SCALAR_UP,
    SFX_SCALAR_KEPT,
    SFX_SCALAR_SHARES
};

struct sfx_scalar_arguments {
    struct sfx_les_arguments les;
    struct sfx_edges edges; /* of the scalar's own arrays */
    int buffers[SFX_SCALAR_ROLES];
    double diffusivity, inverse_schmidt;
    int index, count; /* among the scalars */
    int field;        /* the first scalar's in the snapshot; their means follow the last one's */
};

SFX_DECLARE_STAGE(sfx_scalar_give);
SFX_DECLARE_STAGE(sfx_scalar_take);
SFX_DECLARE_STAGE(sfx_scalar_average);
SFX_DECLARE_STAGE(sfx_scalar_snapshot);
SFX_DECLARE_STAGE(sfx_scalar_measure);

struct sfx_scalar_view {
    struct sfx_les_view v;
    struct sfx_field arrays[SFX_SCALAR_SUMS];
    struct sfx_doubles sums;
    real diffusivity, inverse_schmidt;
};

SFX_INLINE int sfx_scalar_fields(int role)
{
    return role == SFX_SCALAR_SIDEWAYS  ? (int)SFX_SIDES
           : role == SFX_SCALAR_UPRIGHT ? (int)SFX_SCALAR_SHARES
                                        : 1;
}

static inline struct sfx_scalar_view sfx_scalar_view_of(const struct sfx_scalar_arguments *a,
                                                        void *buffers[])
{
    const struct sfx_les_mesh *mesh = &a->les.mesh;
    struct sfx_scalar_view s = {
        sfx_les_view_of(&a->les, buffers),
        {{NULL, 0}},
        {(double *)sfx_buffer(buffers, a->buffers[SFX_SCALAR_SUMS]), mesh->levels},
        (real)a->diffusivity,
        (real)a->inverse_schmidt};
    for (int role = 0; role < SFX_SCALAR_SUMS; role++)
        s.arrays[role] = sfx_field_of(mesh, sfx_buffer(buffers, a->buffers[role]),
                                      sfx_scalar_fields(role) * mesh->levels);
    return s;
}

SFX_INLINE real *sfx_scalar_cell(const struct sfx_scalar_view *s, enum sfx_scalar_role role,
                                 int field, ptrdiff_t i, int j, int k)
{
    return sfx_at(&s->v.g, s->arrays[role], i, j, field * s->v.g.levels + k);
}

#endif
