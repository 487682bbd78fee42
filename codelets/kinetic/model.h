/* What a kinetic model is made of.
 *
 * A conservation law dw/dt + div F(w) = 0 is carried by distributions whose equilibria have w and F
 * as their moments. A model may use either or both of two kinds (codelets/kinetic/lattice.h):
 *
 * - a scalar on the lattice D2Q9 or D3Q19, whose moments are the density and the momentum;
 * - a vector on the velocities along the axes, each of whose components carries one more of w.
 *
 * A header in models/ defines, for its NAME:
 *
 *   sfx_NAME_shape     which distributions it has
 *   sfx_NAME_flux      F[axis][i]; for the lattice's momentum, without the pressure of the density
 *   sfx_NAME_observe   the fields that users see, from w; it returns the energy
 *   sfx_NAME_conserve  w from those fields
 *   sfx_NAME_speed     the least lattice speed that suits w
 *   sfx_NAME_boundary  turns w beside a boundary into w on it, and says how to impose that
 */
#ifndef SFX_CODELETS_KINETIC_MODEL_H
#define SFX_CODELETS_KINETIC_MODEL_H

#include <stdbool.h>

#include "codelets/pack.h"

enum {
    SFX_MOST_CONSERVED = 7,
    SFX_MOST_FIELDS = 9,
    SFX_MOST_VELOCITIES = 19,
    SFX_MOST_PLANES = 40, /* components of all distributions */
    SFX_NONE = -1
};

struct sfx_kinetic_shape {
    int dimension;
    bool has_lattice;
    int vector;                     /* its components */
    bool vector_rests;              /* it has a velocity of zero too */
    int fields;                     /* without the curl, which follows them */
    int density, pressure, curl_of; /* places among the fields, or SFX_NONE */
};

struct sfx_kinetic_physics {
    double lambda; /* the lattice speed: that of the velocities along the axes */
    double gamma, sound_speed;
    double force[3];
    double lattice_time, vector_time; /* of relaxation */
};

enum sfx_kinetic_boundary {
    SFX_KINETIC_PERIODIC,
    SFX_KINETIC_WALL,
    SFX_KINETIC_INFLOW,
    SFX_KINETIC_OUTFLOW,
    SFX_KINETIC_CONDUCTOR
};

/* How a distribution enters at a boundary. It can be the equilibrium there; or it can be what left
 * the opposite way, changed so that the odd moments, or the even ones, are the equilibrium's. */
enum sfx_kinetic_rule {
    SFX_SET_ALL,
    SFX_SET_ODD,
    SFX_SET_EVEN
};

struct sfx_kinetic_rules {
    enum sfx_kinetic_rule lattice, vector;
};

/* A node on a boundary. */
struct sfx_kinetic_edge {
    enum sfx_kinetic_boundary type;
    sfx_pack normal[3];                 /* outwards, of length 1 */
    sfx_pack given[SFX_MOST_CONSERVED]; /* w from the case's fields */
    /* The flux of the vector's velocities that leave. At equilibrium it is speed w + F n / 2. */
    sfx_pack leaving[SFX_MOST_CONSERVED], speed;
    /* The normal stress of the lattice's velocities that leave. At equilibrium it is half of the
     * whole, plus impedance times the momentum along the normal. */
    sfx_pack stress, impedance;
};

typedef sfx_pack sfx_kinetic_flux[3][SFX_MOST_CONSERVED];

#endif
