/* What every kinetic model shares: distributions that move at constant velocities, and the pattern
 * in which that transport alternates with a relaxation at each node. */
#ifndef SFX_GRAPHS_KINETIC_STREAMING_H
#define SFX_GRAPHS_KINETIC_STREAMING_H

#include "graphs/dg/stepper.h"
#include "graphs/dg/sweep.h"

/* One that is not zero. Its components share its sweep. */
struct sfx_velocity {
    double v[3];
    int opposite; /* whose sweep it takes when time runs backwards */
    struct sfx_array *f;
    int first_plane, components;
    int inflow_plane;         /* its first in what enters through the boundary */
    struct sfx_array *traces; /* NULL, or where its solution along the boundary goes */
};

struct sfx_substep {
    bool relaxes; /* else it transports */
    double share; /* of a step; may be negative */
};

enum {
    SFX_MOST_SUBSTEPS = 54,
    SFX_MOST_SWEEP_SETS = 10
};

struct sfx_streaming {
    const struct sfx_settings *settings;
    struct sfx_domain domain;
    struct sfx_stepper stepper;
    int order;
    struct sfx_substep substeps[SFX_MOST_SUBSTEPS];
    int substep_count;
    struct sfx_velocity *velocities; /* the model's to fill in, and freed here */
    int velocity_count;
    const struct sfx_rim *traced; /* the model's to set, if they have traces */

    /* The sweeps of all velocities for one length of transport, the last used first. */
    struct sfx_sweep_set {
        double tau;
        struct sfx_sweep **sweeps;
    } sets[SFX_MOST_SWEEP_SETS];
    int most_sets;
    double crossing;          /* the step of CFL 1 */
    bool may_keep;            /* the model's to set */
    bool may_correct;         /* the model's to set */
    double longest_corrected; /* transport */
};

/* A step of order 2, in transports T and relaxations R. */
enum sfx_splitting {
    SFX_SPLIT_PLAIN,     /* T R: of order 2 in all that relaxing leaves alone */
    SFX_SPLIT_SYMMETRIC, /* T R T, for a model where it changes what users see */
    SFX_SPLIT_TWICE      /* T R T R: without a relaxation time, two reflections cancel */
};

/* Reads the mesh and the order in time, and sets what the solver says of them. */
int sfx_streaming_configure(struct sfx_streaming *streaming, struct sfx_solver *solver,
                            const struct sfx_settings *settings, struct sfx_clock end,
                            enum sfx_splitting splitting);
/* Needs the solver's unknowns, and the velocities' count and components. */
void sfx_streaming_estimate(const struct sfx_streaming *streaming, struct sfx_solver *solver);
/* Sets the solver's tiling, and its bytes for the distributions and the sweeps. */
void sfx_streaming_decompose(struct sfx_streaming *streaming, struct sfx_solver *solver,
                             const struct sfx_layout *layout);
/* That of an array with so many doubles per node. All of them, and the snapshot, share a pitch. */
struct sfx_array_shape sfx_streaming_shape(const struct sfx_streaming *streaming, int planes);
/* Acquires such an array to be filled. Its padding, which vectors pass over, is zero. */
void **sfx_streaming_acquire(struct sfx_array *array);
/* Collective. Chooses the step for the largest `speed`, and plans the sweeps. */
int sfx_streaming_start(struct sfx_streaming *streaming, struct sfx_clock now, double speed);
void sfx_streaming_release(struct sfx_streaming *streaming);

/* The share of the last moments that a step of this length keeps (codelets/kinetic/relax.h), and
 * the length that its substeps then add up to. */
double sfx_streaming_kept(const struct sfx_streaming *streaming, double length);
double sfx_streaming_stretch(const struct sfx_streaming *streaming, double length);

/* The next steps: few enough that their tasks take little memory, and that signals are heard. */
struct sfx_stride sfx_streaming_stride(const struct sfx_streaming *streaming,
                                       const struct sfx_solver *solver, struct sfx_clock now,
                                       struct sfx_clock limit);

/* Collective. Transport over a time h by Crank-Nicolson. `inflow` is NULL or an array on the rim.
 */
int sfx_streaming_submit(struct sfx_streaming *streaming, double h, const struct sfx_array *inflow);

/* After that, as if the inflow had been greater by `change`. It does nothing where the transport is
 * too long for that to be stable. */
void sfx_streaming_correct(struct sfx_streaming *streaming, double h,
                           const struct sfx_array *change);

/* Refuses a relaxation time that a negative substep would turn into growth. */
int sfx_streaming_check_relaxation(const struct sfx_streaming *streaming, double time);
void sfx_streaming_report(const struct sfx_streaming *streaming,
                          struct sfx_diagnostics *diagnostics);

#endif
