#include "graphs/runtime/clocks.h"

#include <math.h>

#include "base/clock.h"
#include "graphs/runtime/ranks.h"

enum {
    ROUND_TRIPS = 8
};

static void tell_time(MPI_Comm communicator, int rank)
{
    for (int trip = 0; trip < ROUND_TRIPS; trip++) {
        MPI_Recv(NULL, 0, MPI_BYTE, rank, 0, communicator, MPI_STATUS_IGNORE);
        double now = sfx_wall_seconds();
        MPI_Send(&now, 1, MPI_DOUBLE, rank, 0, communicator);
    }
}

/* Rank 0 reads its clock between the question and the answer, which bounds the offset. */
static double ask_offset(MPI_Comm communicator)
{
    double least = -INFINITY;
    double most = INFINITY;
    for (int trip = 0; trip < ROUND_TRIPS; trip++) {
        double asked = sfx_wall_seconds();
        double answer;
        MPI_Sendrecv(NULL, 0, MPI_BYTE, 0, 0, &answer, 1, MPI_DOUBLE, 0, 0, communicator,
                     MPI_STATUS_IGNORE);
        least = fmax(least, answer - sfx_wall_seconds());
        most = fmin(most, answer - asked);
    }
    return least <= 0 && most >= 0 ? 0 : (least + most) / 2;
}

struct sfx_clock_reading sfx_clocks_compare(void)
{
    MPI_Comm communicator;
    MPI_Comm_dup(MPI_COMM_WORLD, &communicator);
    double offset = sfx_rank() == 0 ? 0 : ask_offset(communicator);
    for (int rank = 1; sfx_rank() == 0 && rank < sfx_rank_count(); rank++)
        tell_time(communicator, rank);
    struct sfx_clock_reading reading = {sfx_wall_seconds(), offset};
    MPI_Comm_free(&communicator);
    return reading;
}

double sfx_clocks_convert(struct sfx_clock_reading first, struct sfx_clock_reading last,
                          double local)
{
    double drift = (last.offset - first.offset) / (last.local - first.local);
    return local + first.offset + drift * (local - first.local);
}
