#include "graphs/solver.h"

#include "graphs/kinetic/kinetic.h"
#include "graphs/lattice_gas/lattice_gas.h"
#include "graphs/les/les.h"
#include "graphs/transport/transport.h"

const struct sfx_solver_type *const sfx_solver_types[] = {
    &sfx_lattice_gas,
    &sfx_les_solver,
    &sfx_transport_solver,
    &sfx_kinetic_solver,
};

const int sfx_solver_type_count = SFX_COUNT(sfx_solver_types);
