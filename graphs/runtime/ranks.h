/* MPI: starting it, and making every rank take the same decision. */
#ifndef SFX_GRAPHS_RUNTIME_RANKS_H
#define SFX_GRAPHS_RUNTIME_RANKS_H

#include <mpi.h>

/* Call before anything that starts a thread. From then on sfx_fatal ends all ranks. */
int sfx_ranks_start(void);
void sfx_ranks_stop(void);

int sfx_rank(void);
int sfx_rank_count(void);
int sfx_local_rank_count(void); /* on this host */

/* Collective. Every rank gets the status and the message of the first rank that failed. */
int sfx_agree_on(MPI_Comm communicator, int status);
/* The same among the main threads. */
int sfx_agree(int status);

/* Waits without taking the core from a worker, as MPI_Wait would. */
void sfx_wait_politely(MPI_Request *request);

#endif
