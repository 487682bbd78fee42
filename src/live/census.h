/* What each worker of each rank is doing. */
#ifndef SFX_LIVE_CENSUS_H
#define SFX_LIVE_CENSUS_H

#include <jansson.h>
#include <mpi.h>

#include "graphs/runtime/timing.h"

struct sfx_census {
    double taken; /* on the wall clock; at first, when the stepping began */
    struct sfx_activity activities[STARPU_NMAXWORKERS];
};

/* Collective. On rank 0, a list with the share of the time since the last census that each
 * worker was busy, and the codelet that took most of it; elsewhere NULL. */
json_t *sfx_census_take(struct sfx_census *census, MPI_Comm communicator);

#endif
