#include "graphs/runtime/ranks.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"

static int rank;
static int rank_count = 1;
static int local_rank_count = 1;

static bool launched(void)
{
    return getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMIX_RANK") || getenv("PMI_RANK");
}

static void set_open_mpi_defaults(void)
{
    /* On a full disk Open MPI's own I/O layer reports success; ROMIO reports the error. */
    setenv("OMPI_MCA_io", "^ompio", 0);
    /* StarPU's MPI thread polls, often on a core that a worker needs. */
    setenv("OMPI_MCA_mpi_yield_when_idle", "1", 0);
    if (!launched()) {
        /* A lone process needs neither a daemon nor a search for network cards. */
        setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
        setenv("OMPI_MCA_pml", "ob1", 0);
        setenv("OMPI_MCA_btl", "self", 0);
        /* Lone processes would all share one scratch folder, and remove it under each other. */
        setenv("OMPI_MCA_orte_create_session_dirs", "0", 0);
    }
}

/* Where several ranks fail together, the lowest prints first and its exit ends the others. */
static void end_all_ranks(const char *message)
{
    static pthread_mutex_t first_thread = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&first_thread);
    sleep(2 * SFX_MIN(rank, 4));
    if (rank_count > 1)
        fprintf(stderr, "starflux: error: rank %d: %s\n", rank, message);
    else
        fprintf(stderr, "starflux: error: %s\n", message);
    if (rank_count > 1)
        MPI_Abort(MPI_COMM_WORLD, SFX_FAILED);
    _Exit(SFX_FAILED);
}

static void count_local_ranks(void)
{
    MPI_Comm host;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_size(host, &local_rank_count);
    MPI_Comm_free(&host);
}

int sfx_ranks_start(void)
{
    set_open_mpi_defaults();
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    count_local_ranks();
    sfx_set_fatal_handler(end_all_ranks);
    if (provided < MPI_THREAD_MULTIPLE)
        return sfx_fail(SFX_FAILED, "this MPI library lacks MPI_THREAD_MULTIPLE");
    return SFX_OK;
}

void sfx_ranks_stop(void)
{
    MPI_Finalize();
}

int sfx_rank(void)
{
    return rank;
}

int sfx_rank_count(void)
{
    return rank_count;
}

int sfx_local_rank_count(void)
{
    return local_rank_count;
}

void sfx_wait_politely(MPI_Request *request)
{
    const int eager_polls = 64;
    int done = 0;
    for (int polls = 0; MPI_Test(request, &done, MPI_STATUS_IGNORE), !done; polls++) {
        if (polls > eager_polls)
            usleep(50);
    }
}

int sfx_agree_on(MPI_Comm communicator, int status)
{
    int first_failed = status == SFX_OK ? rank_count : rank;
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &first_failed, 1, MPI_INT, MPI_MIN, communicator, &request);
    sfx_wait_politely(&request);
    if (first_failed == rank_count)
        return SFX_OK;
    struct {
        int status;
        char message[SFX_MESSAGE_SIZE];
    } failure = {status, ""};
    snprintf(failure.message, sizeof failure.message, "%s", sfx_error_message());
    MPI_Bcast(&failure, sizeof failure, MPI_BYTE, first_failed, communicator);
    return sfx_fail(failure.status, "%s", failure.message);
}

int sfx_agree(int status)
{
    return sfx_agree_on(MPI_COMM_WORLD, status);
}
