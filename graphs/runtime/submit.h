/* Handles, tasks and messages: everything that a solver hands to StarPU goes through here. */
#ifndef SFX_GRAPHS_RUNTIME_SUBMIT_H
#define SFX_GRAPHS_RUNTIME_SUBMIT_H

#include <mpi.h>
#include <starpu.h>
#include <stdbool.h>

/* A task that would take a core longer, or whose data is larger, runs on a GPU. */
struct sfx_core_limits {
    double seconds, bytes;
};

void sfx_submit_start(MPI_Comm communicator, struct sfx_core_limits limits);

/* A block of memory with no home: it exists only where a task has used it. */
starpu_data_handle_t sfx_handle_create(size_t bytes);
/* The same, filled with a copy of `data`. */
starpu_data_handle_t sfx_handle_holding(const void *data, size_t bytes);
/* Frees it once the tasks submitted so far are done with it. Accepts NULL. */
void sfx_handle_destroy(starpu_data_handle_t handle);
/* The same for a list of them, which it frees too. Accepts NULL. */
void sfx_handles_destroy(starpu_data_handle_t *handles, int count);
/* Waits for the tasks submitted so far, and yields the host's copy until starpu_data_release. */
void *sfx_handle_acquire(starpu_data_handle_t handle, enum starpu_data_access_mode mode);

enum {
    SFX_MOST_BUFFERS = 136
};

struct sfx_buffers {
    int count;
    struct starpu_data_descr items[SFX_MOST_BUFFERS];
};

/* The index under which the codelet finds the handle; SFX_NO_BUFFER for NULL. */
int sfx_use(struct sfx_buffers *buffers, starpu_data_handle_t handle,
            enum starpu_data_access_mode mode);

/* The arguments are copied. `core_seconds` is roughly what the task would take on a core; one that
 * a GPU should finish is never tried on a core, not even to calibrate it. */
void sfx_submit(struct starpu_codelet *codelet, const struct sfx_buffers *buffers,
                const void *arguments, size_t size, double core_seconds);
/* While it is on, tasks get the lowest priority, and their time is counted apart. */
void sfx_submit_in_background(bool on);
void sfx_submit_zero(starpu_data_handle_t handle);
/* Between handles of one size. */
void sfx_submit_copy(starpu_data_handle_t to, starpu_data_handle_t from);

/* Call after each round of tasks: waits until only the last few rounds are unfinished, so that
 * memory does not grow with the step count. */
void sfx_submit_throttle(void);

/* The first of `count` unused message tags. Every rank must reserve in the same order. */
int64_t sfx_tags_reserve(int64_t count);
void sfx_submit_send(starpu_data_handle_t handle, int rank, int64_t tag);
void sfx_submit_receive(starpu_data_handle_t handle, int rank, int64_t tag);

#endif
