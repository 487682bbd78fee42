#include "src/output/slice.h"

#include <stdio.h>

#include "graphs/runtime/ranks.h"

void sfx_slice_name_place(struct sfx_slice *slice)
{
    const struct sfx_unit *length = &slice->target->solver->length;
    snprintf(slice->place, sizeof slice->place, " at %s = %.4g%s%s%s",
             slice->cut.vertical ? "y" : "z", slice->position, SFX_UNIT_TEXT(" ", *length, ""));
}

void sfx_slice_sum(const struct sfx_slice *slice, double *values, int count)
{
    MPI_Reduce(sfx_rank() == 0 ? MPI_IN_PLACE : values, values, count, MPI_DOUBLE, MPI_SUM, 0,
               slice->target->communicator);
}
