/* Linked into a copy of the program, this makes one process play one rank of many. SHARE_RANK and
 * SHARE_RANKS say which. It builds and runs that rank's own tasks; what it would send is counted,
 * and zeros arrive in place of what it would receive. So the results mean nothing, but the cost of
 * submitting them is the real one. At the end of the stepping it prints that as JSON. */
#include <malloc.h>
#include <starpu_mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "graphs/dg/post.h"
#include "graphs/krylov/bicgstab.h"
#include "graphs/runtime/ranks.h"

/* The linker sends calls of NAME to __wrap_NAME, and those of __real_NAME to the original. */
#define WRAP(type, name, ...)                                                                      \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

static struct tally {
    long tasks, buffers, sent, sent_bytes, received;
    double seconds;
} tally;
static size_t most_heap;

static int variable(const char *name)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : 1;
}

WRAP(int, MPI_Comm_rank, MPI_Comm communicator, int *rank)
{
    *rank = variable("SHARE_RANK");
    return communicator == MPI_COMM_WORLD ? MPI_SUCCESS : __real_MPI_Comm_rank(communicator, rank);
}

WRAP(int, MPI_Comm_size, MPI_Comm communicator, int *size)
{
    *size = variable("SHARE_RANKS");
    return communicator == MPI_COMM_WORLD ? MPI_SUCCESS : __real_MPI_Comm_size(communicator, size);
}

/* Every other rank is taken to be like this one. */
WRAP(int, MPI_Allreduce, const void *own, void *all, int count, MPI_Datatype type, MPI_Op operation,
     MPI_Comm communicator)
{
    int status = __real_MPI_Allreduce(own, all, count, type, operation, communicator);
    for (int i = 0; i < count && operation == MPI_SUM && communicator == MPI_COMM_WORLD; i++) {
        if (type == MPI_INT)
            ((int *)all)[i] *= sfx_rank_count();
        else if (type == MPI_DOUBLE)
            ((double *)all)[i] *= sfx_rank_count();
    }
    return status;
}

static void let_go(void *handle)
{
    starpu_data_release(handle);
}

static void fill_and_let_go(void *handle)
{
    memset(starpu_data_handle_to_pointer(handle, STARPU_MAIN_RAM), 0, starpu_data_get_size(handle));
    starpu_data_release(handle);
}

/* StarPU-MPI too waits for a message's handle through a callback. */
// NOLINTBEGIN(misc-unused-parameters)
#pragma GCC diagnostic ignored "-Wunused-parameter"
WRAP(int, starpu_mpi_isend_detached, starpu_data_handle_t handle, int rank, starpu_mpi_tag_t tag,
     MPI_Comm communicator, void (*callback)(void *), void *argument)
{
    tally.sent++;
    tally.sent_bytes += (long)starpu_data_get_size(handle);
    callback(argument);
    return starpu_data_acquire_cb(handle, STARPU_R, let_go, handle);
}

WRAP(int, starpu_mpi_irecv_detached, starpu_data_handle_t handle, int rank, starpu_mpi_tag_t tag,
     MPI_Comm communicator, void (*callback)(void *), void *argument)
{
    tally.received++;
    return starpu_data_acquire_cb(handle, STARPU_W, fill_and_let_go, handle);
}
// NOLINTEND(misc-unused-parameters)

WRAP(int, starpu_task_submit, struct starpu_task *task)
{
    tally.tasks++;
    tally.buffers += STARPU_TASK_GET_NBUFFERS(task);
    return __real_starpu_task_submit(task);
}

/* As many half steps as a real pressure solve takes, though in still air they change nothing. */
WRAP(struct sfx_krylov_scalars, sfx_bicgstab_solve, struct sfx_bicgstab *solver)
{
    solver->expected = 4;
    return __real_sfx_bicgstab_solve(solver);
}

static size_t heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* Called after each round of tasks. */
WRAP(void, sfx_submit_throttle, void)
{
    static unsigned rounds;
    rounds++;
    if ((rounds & (rounds - 1)) == 0) /* rarely, since it takes time */
        most_heap = SFX_MAX(most_heap, heap_bytes());
    __real_sfx_submit_throttle();
}

static double thread_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

WRAP(void, sfx_timing_enable, bool enabled)
{
    __real_sfx_timing_enable(enabled);
    if (enabled && tally.seconds == 0)
        tally = (struct tally){.seconds = thread_seconds()};
    if (enabled)
        return;
    printf("{\"submit_seconds\": %g, \"tasks\": %ld, \"buffers\": %ld, \"sent\": %ld, "
           "\"sent_bytes\": %ld, \"received\": %ld, \"heap_bytes\": %zu}\n",
           thread_seconds() - tally.seconds, tally.tasks, tally.buffers, tally.sent,
           tally.sent_bytes, tally.received, SFX_MAX(most_heap, heap_bytes()));
    fflush(stdout);
    _Exit(0);
}

/* While a sweep is planned, a group of another rank wants what this one does not, and is exact. */
static const struct sfx_domain *domain;
static struct exchange {
    bool asked, answered, wanted_here;
} * exchanges;
static int most_borders;

WRAP(struct sfx_post *, sfx_post_create, const struct sfx_domain *of, MPI_Comm ranks)
{
    domain = of;
    FOR_EACH_TILE (tile, domain->tiling)
        most_borders = SFX_MAX(most_borders, domain->borders[tile].count);
    free(exchanges);
    exchanges = sfx_alloc((size_t)most_borders * domain->tiling->local, sizeof *exchanges);
    return __real_sfx_post_create(domain, ranks);
}

static struct exchange *remote_exchange(int tile, int border)
{
    int owner = sfx_tiling_owner(domain->tiling, domain->borders[tile].items[border].group);
    return owner == sfx_rank() ? NULL : &exchanges[tile * most_borders + border];
}

WRAP(void, sfx_post_send, struct sfx_post *post, int tile, int border, const double *values,
     int count)
{
    struct exchange *exchange = remote_exchange(tile, border);
    if (!exchange)
        __real_sfx_post_send(post, tile, border, values, count);
    else if (!exchange->asked)
        *exchange = (struct exchange){.asked = true, .wanted_here = count > 0};
}

WRAP(struct sfx_letter *, sfx_post_receive, struct sfx_post *post, int tile, int border)
{
    struct exchange *exchange = remote_exchange(tile, border);
    if (!exchange)
        return __real_sfx_post_receive(post, tile, border);
    int count = exchange->answered ? domain->borders[tile].items[border].other.count
                                   : !exchange->wanted_here;
    struct sfx_letter *letter = sfx_alloc(1, sizeof *letter + count * sizeof(double));
    letter->count = count;
    exchange->answered = true;
    return letter;
}
