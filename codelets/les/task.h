/* The arguments that the stages of the LES share. */
#ifndef SFX_CODELETS_LES_TASK_H
#define SFX_CODELETS_LES_TASK_H

#include "codelets/krylov/krylov.h"
#include "codelets/les/ghosts.h"

/* The fields of the state. Potential temperature is held less `reference_theta`. */
enum sfx_les_field {
    SFX_LES_U,
    SFX_LES_V,
    SFX_LES_W,
    SFX_LES_THETA,
    SFX_LES_BUOYANCY /* of the prediction only */
};

/* What a buffer is to a stage. */
enum sfx_les_role {
    /* Arrays of fields. */
    SFX_LES_STATE,     /* at the cell centres */
    SFX_LES_PREDICTED, /* the state before the projection, and the buoyancy at mid-step */
    SFX_LES_FLUX,      /* J u, J v and w - slope . (u, v), on the faces before each cell */
    SFX_LES_OLDER,     /* the explicit tendencies of the last step */
    SFX_LES_OLDEST,    /* and of the one before, which the predictor replaces */
    SFX_LES_EDDY,      /* the eddy viscosity; then the right-hand side of a direct solve */
    SFX_LES_PRESSURE,  /* kinematic, less that which balances the base state */
    SFX_LES_SOURCE,    /* from formulas; often absent */
    SFX_LES_SUMS,      /* doubles: the time integrals of the state's fields and the pressure */
    SFX_LES_SNAPSHOT,  /* doubles */
    /* Arrays of planes. */
    SFX_LES_GROUND,
    SFX_LES_WALL_VALUES, /* see sfx_les_wall_plane */
    SFX_LES_SURFACE,     /* see sfx_les_surface_plane */
    SFX_LES_ARRAYS,
    /* Other handles. */
    SFX_LES_LEVELS = SFX_LES_ARRAYS,
    SFX_LES_BASE,         /* SFX_LES_BASE_POINTS values against z, for each field of the state */
    SFX_LES_WALL_OFFSETS, /* of the state's mirror; absent without side walls */
    SFX_LES_OPEN_OFFSETS, /* of the prediction's mirror; absent without open sides */
    SFX_LES_SCRATCH,
    SFX_LES_TOTALS, /* a reduction's part, or its total */
    SFX_LES_ROLES
};

/* No stencil reads the tendencies, so they have no ghost rows. */
SFX_INLINE int sfx_les_ghost_rows(int role)
{
    return role != SFX_LES_OLDER && role != SFX_LES_OLDEST;
}

enum {
    SFX_LES_BASE_POINTS = 4097,
    SFX_LES_PREDICTOR_LINES = 8 /* of a core's scratch, beside one per level */
};

/* For the ground, then the top, a plane per field of the state; then these. */
enum sfx_les_wall_plane {
    SFX_LES_MAPPED_Z0 = 2 * 4, /* of the ground; 0 without a roughness map */
    SFX_LES_MAPPED_Z0_HEAT,
    SFX_LES_WALL_PLANES
};

enum sfx_les_boundary {
    SFX_LES_PERIODIC,
    SFX_LES_WALL,
    SFX_LES_SLIP,
    SFX_LES_ROUGH,
    SFX_LES_INFLOW,
    SFX_LES_OUTFLOW
};

/* What a boundary's value for theta means. */
enum sfx_les_heating {
    SFX_LES_HEAT_FLUX, /* into the fluid */
    SFX_LES_WALL_THETA,
    SFX_LES_THETA_GRADIENT /* along the axis */
};

/* For the ground and the top, and each field, the flux into the fluid per horizontal area is
 *     conductance (target - field) + explicit flux,
 * and for theta also the diffusivity times the prescribed gradient. */
enum sfx_les_surface_item {
    SFX_LES_CONDUCTANCE,
    SFX_LES_TARGET = SFX_LES_CONDUCTANCE + 4,
    SFX_LES_EXPLICIT_FLUX = SFX_LES_TARGET + 4,
    SFX_LES_WALL_DERIVATIVE = SFX_LES_EXPLICIT_FLUX + 4, /* along z, for the subgrid model */
    SFX_LES_GIVEN_GRADIENT = SFX_LES_WALL_DERIVATIVE + 4,
    SFX_LES_FRICTION_VELOCITY,
    SFX_LES_COUPLING_RATE, /* of a rough slope's explicit drag of each velocity on the others */
    SFX_LES_STRESS,        /* of a rough surface: its magnitude per horizontal area */
    SFX_LES_INVERSE_REACH, /* of that stress, in level heights */
    SFX_LES_SURFACE_ITEMS
};

SFX_INLINE int sfx_les_surface_plane(int top, int item)
{
    return top * SFX_LES_SURFACE_ITEMS + item;
}

struct sfx_les_surface {
    enum sfx_les_boundary type;
    enum sfx_les_heating heating;
    double z0, z0_heat;
    double reach; /* of the near-wall stress in neutral air; 0 for none */
};

struct sfx_les_physics {
    int fields; /* 3, or 4 with theta */
    bool subgrid;
    double viscosity, diffusivity; /* molecular */
    double smagorinsky, inverse_turbulent_prandtl;
    double reference_theta;
    double buoyancy; /* gravity / reference_theta */
    double force[2];
    double ringing; /* the weight of the vertical diffusion in the stability rate */
    double sponge_from, sponge_rate;
    int sponge_level; /* the lowest that the sponge reaches anywhere */
    struct sfx_les_surface surfaces[2];
    int near_wall_faces[2];   /* the inner faces that each one's stress reaches anywhere */
    struct sfx_mirror mirror; /* of the state */
    bool open[SFX_SIDES];     /* inflows and outflows */
};

struct sfx_les_step {
    double dt;
    double weights[3]; /* of the tendencies, newest first, with the step folded in */
    double ratio;      /* of this step to the last; 0 for the first */
};

struct sfx_les_arguments {
    struct sfx_les_mesh mesh;
    struct sfx_les_physics physics;
    struct sfx_les_step step;
    struct sfx_edges edges;
    struct sfx_krylov_buffers krylov; /* for the stages of the iterative solve */
    struct sfx_les_mesh guess_mesh;   /* and that of its guess, which is in single precision */
    double weights[2];                /* for the stages of the time averages */
    int buffers[SFX_LES_ROLES];
    int planes[SFX_LES_ARRAYS];
};

SFX_DECLARE_STAGE(sfx_les_viscosity);
SFX_DECLARE_STAGE(sfx_les_predict);
SFX_DECLARE_STAGE(sfx_les_divergence);
SFX_DECLARE_STAGE(sfx_les_residual);
SFX_DECLARE_STAGE(sfx_les_apply);
SFX_DECLARE_STAGE(sfx_les_correct);

#endif
