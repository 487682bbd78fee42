/* The kinetic solver's keys, and which models take them. */
#ifndef SFX_GRAPHS_KINETIC_KEYS_H
#define SFX_GRAPHS_KINETIC_KEYS_H

#include "graphs/solver.h"

/* The choices of physics.model. */
enum sfx_model_choice {
    SFX_CHOSE_EULER,
    SFX_CHOSE_NAVIER_STOKES,
    SFX_CHOSE_MHD,
    SFX_CHOSE_MAXWELL,
    SFX_CHOSE_VLASOV
};

extern const struct sfx_key sfx_kinetic_keys[];
extern const char *const sfx_kinetic_model_names[];

#define SFX_KINETIC_SCHEMA                                                                         \
    {                                                                                              \
        "kinetic", sfx_kinetic_keys, .iterations = "solves_per_subcell"                            \
    }

/* Refuses a key of another model, and a field that the solver does not have. `settable` of its
 * fields can be given at the start and on boundaries. */
int sfx_kinetic_check_keys(const struct sfx_settings *settings, const struct sfx_solver *solver,
                           int settable);

#endif
