/* The share of its host that a rank may use: cores, memory and GPUs. */
#ifndef SFX_GRAPHS_RUNTIME_MACHINE_H
#define SFX_GRAPHS_RUNTIME_MACHINE_H

#include <sched.h>
#include <stdbool.h>

enum {
    SFX_MOST_CORES = 256,
    SFX_MOST_GPUS = 8
};

struct sfx_machine {
    int local_rank, local_ranks;
    int host_cores; /* that the launcher could use */
    int cores;      /* this rank's */
    bool exclusive; /* no other rank or job has a claim on them */
    cpu_set_t core_sets[SFX_MOST_CORES];
    double memory; /* bytes, this rank's */
};

struct sfx_gpus {
    int visible;
    int count; /* this rank's */
    int ids[SFX_MOST_GPUS];
    int sharers;   /* the ranks that use each of them */
    double memory; /* bytes on each, for this rank */
    char name[256];
};

/* This rank's share of the host's memory, in bytes. */
double sfx_rank_memory(void);

/* Collective. Divides the host's cores among its ranks and binds the calling thread, and so all
 * threads to come, to this rank's share. */
void sfx_machine_claim(struct sfx_machine *machine);

/* Picks GPUs by local rank. Loads the CUDA driver, which takes a moment. */
void sfx_gpus_find(const struct sfx_machine *machine, struct sfx_gpus *gpus);

#endif
