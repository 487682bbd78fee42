/* The stages of the LES's open sides. Each works on a patch: one tile's part of one side. */
#ifndef SFX_CODELETS_OPEN_TASK_H
#define SFX_CODELETS_OPEN_TASK_H

#include "codelets/les/task.h"

enum sfx_open_role {
    SFX_OPEN_LEVELS,
    SFX_OPEN_GROUND,
    SFX_OPEN_CELLS,   /* the state or the prediction */
    SFX_OPEN_OFFSETS, /* of the mirror of that */
    SFX_OPEN_GIVEN,   /* of an inflow: the mean of each field, and the gusts' deviation */
    SFX_OPEN_VALUES,  /* the velocity on the faces; of an outflow only the normal one */
    SFX_OPEN_MODES,   /* of the gusts; absent, like the next two, without turbulence */
    SFX_OPEN_SHAPES,  /* by level, component and mode */
    SFX_OPEN_WAVES,   /* by place along the side, cosine or sine, and mode */
    SFX_OPEN_SCRATCH,
    SFX_OPEN_TOTALS,
    SFX_OPEN_ROLES
};

enum {
    SFX_OPEN_DEVIATION = SFX_LES_THETA + 1, /* follows the fields in what is given */
    SFX_OPEN_GIVEN_FIELDS,
    SFX_OPEN_MODE_COUNT = 256,
    SFX_OPEN_MOST_BLOCKS = 64 /* of a reduction on a GPU, which the least scratch holds */
};

/* Integrals over the open sides; fluxes count inwards. */
enum sfx_open_total {
    SFX_OPEN_NET_FLUX, /* of the mean inflows and the outflows */
    SFX_OPEN_OUTFLOW_AREA,
    SFX_OPEN_GUST_FLUX,
    SFX_OPEN_GUST_WEIGHT, /* the integral of the deviation */
    SFX_OPEN_TOTAL_COUNT
};

/* Its phase is `phase + along * (the place along the side) - inward * travelled`. */
struct sfx_open_mode {
    double inward, along; /* rad/m */
    double phase;
};

struct sfx_open_arguments {
    struct sfx_les_mesh mesh;
    struct sfx_edges edges;
    int side;
    bool inflow;
    int fields;       /* of the state */
    int planes;       /* of the cells */
    double travelled; /* by the gusts, since the start */
    int buffers[SFX_OPEN_ROLES];
};

/* In the given and the present values. `along` begins at -1, as for a mirror's offsets. */
SFX_INLINE ptrdiff_t sfx_open_index(const struct sfx_les_mesh *mesh, int side, int field, int k,
                                    int along)
{
    return ((ptrdiff_t)field * mesh->levels + k) * sfx_side_length(&mesh->tile, side) + along + 1;
}

SFX_INLINE int sfx_open_inward(int side)
{
    return side % 2 ? -1 : 1;
}

SFX_DECLARE_STAGE(sfx_open_propose);
SFX_DECLARE_STAGE(sfx_open_balance);
SFX_DECLARE_STAGE(sfx_open_correct);
SFX_DECLARE_STAGE(sfx_open_ghosts);

#endif
