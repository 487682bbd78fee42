#include "graphs/runtime/submit.h"

#include <math.h>
#include <starpu_mpi.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "codelets/grid/combine.h"
#include "graphs/runtime/dependencies.h"
#include "graphs/runtime/outbox.h"
#include "graphs/runtime/timeline.h"
#include "graphs/runtime/timing.h"
#include "graphs/runtime/traffic.h"

enum {
    ROUNDS_IN_FLIGHT = 4,
    MOST_READS_IN_A_ROW = 4096,
    GRAIN = 64 /* bytes per vector element; StarPU counts elements in 32 bits */
};

/* Shorter tasks are glue between stages, and go first. */
static const double glue_seconds = 20e-6;
/* A task carries its cost as so many operations. */
static const double flops_per_second = 1e9;

static MPI_Comm messages;
static struct sfx_core_limits core_limits;
static int64_t next_tag;
static unsigned round_sizes[ROUNDS_IN_FLIGHT];
static int round_index;
static bool in_background;

void sfx_submit_start(MPI_Comm communicator, struct sfx_core_limits limits)
{
    messages = communicator;
    core_limits = limits;
}

starpu_data_handle_t sfx_handle_create(size_t bytes)
{
    starpu_data_handle_t handle;
    starpu_vector_data_register(&handle, -1, 0, SFX_CEIL_DIV(SFX_MAX(bytes, 1), GRAIN), GRAIN);
    return handle;
}

starpu_data_handle_t sfx_handle_holding(const void *data, size_t bytes)
{
    starpu_data_handle_t handle = sfx_handle_create(bytes);
    memcpy(sfx_handle_acquire(handle, STARPU_W), data, bytes);
    starpu_data_release(handle);
    return handle;
}

void sfx_handle_destroy(starpu_data_handle_t handle)
{
    if (!handle)
        return;
    sfx_dependencies_forget(handle);
    starpu_data_unregister_submit(handle);
}

void sfx_handles_destroy(starpu_data_handle_t *handles, int count)
{
    for (int i = 0; handles && i < count; i++)
        sfx_handle_destroy(handles[i]);
    free(handles);
}

void *sfx_handle_acquire(starpu_data_handle_t handle, enum starpu_data_access_mode mode)
{
    sfx_dependencies_add(SFX_EVENT_DRIVER, mode & STARPU_W ? "host writes" : "host reads",
                         &(struct starpu_data_descr){handle, mode}, 1);
    if (starpu_data_acquire(handle, mode) != 0)
        sfx_fatal("StarPU could not bring data to the host");
    return starpu_data_handle_to_pointer(handle, STARPU_MAIN_RAM);
}

int sfx_use(struct sfx_buffers *buffers, starpu_data_handle_t handle,
            enum starpu_data_access_mode mode)
{
    if (!handle)
        return SFX_NO_BUFFER;
    int index = 0;
    while (index < buffers->count && buffers->items[index].handle != handle)
        index++;
    if (index == buffers->count)
        buffers->items[buffers->count++] = (struct starpu_data_descr){handle, STARPU_NONE};
    buffers->items[index].mode |= mode;
    return index;
}

static void attach_buffers(struct starpu_task *task, const struct sfx_buffers *buffers)
{
    task->nbuffers = buffers->count;
    if (buffers->count > STARPU_NMAXBUFS) {
        task->dyn_handles = sfx_alloc(buffers->count, sizeof(starpu_data_handle_t));
        task->dyn_modes = sfx_alloc(buffers->count, sizeof *task->dyn_modes);
    }
    for (int i = 0; i < buffers->count; i++) {
        STARPU_TASK_SET_HANDLE(task, buffers->items[i].handle, i);
        STARPU_TASK_SET_MODE(task, buffers->items[i].mode, i);
    }
}

/* A StarPU that can trace remembers every reader of a handle until the next writer, which constant
 * data never has. So now and then a task claims to write it, but runs nowhere and moves nothing. */
static void forget_readers(struct starpu_data_descr use)
{
    static struct starpu_codelet fence = {
        .name = "fence", .where = STARPU_NOWHERE, .nbuffers = 1, .modes = {STARPU_RW}};
    uintptr_t reads = (uintptr_t)starpu_data_get_user_data(use.handle);
    reads = use.mode == STARPU_R ? reads + 1 : 0;
    if (reads == MOST_READS_IN_A_ROW) {
        if (starpu_task_insert(&fence, STARPU_RW, use.handle, 0) != 0)
            sfx_fatal("StarPU refused a fence");
        round_sizes[round_index]++;
        reads = 0;
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the count takes the place of a pointer
    starpu_data_set_user_data(use.handle, (void *)reads);
}

static bool is_beyond_a_core(const struct sfx_buffers *buffers, double core_seconds)
{
    double bytes = 0;
    for (int i = 0; i < buffers->count && isfinite(core_limits.bytes); i++)
        bytes += (double)starpu_data_get_size(buffers->items[i].handle);
    return core_seconds > core_limits.seconds || bytes > core_limits.bytes;
}

static void begin_task(void *earlier_sends)
{
    const struct starpu_task *task = starpu_task_get_current();
    sfx_outbox_make_way((intptr_t)earlier_sends, task->flops / flops_per_second);
    sfx_timing_begin(task->cl);
}

void sfx_submit(struct starpu_codelet *codelet, const struct sfx_buffers *buffers,
                const void *arguments, size_t size, double core_seconds)
{
    struct starpu_task *task = starpu_task_create();
    task->cl = codelet;
    attach_buffers(task, buffers);
    if (size > 0) {
        task->cl_arg = memcpy(sfx_alloc(1, size), arguments, size);
        task->cl_arg_size = size;
        task->cl_arg_free = 1;
    }
    task->flops = flops_per_second * core_seconds;
    task->priority = in_background ? -1 : core_seconds < glue_seconds;
    task->prologue_callback_pop_func = begin_task;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the count takes the place of a pointer
    task->prologue_callback_pop_arg = (void *)(intptr_t)sfx_outbox_added();
    sfx_timing_attach(task);
    sfx_dependencies_add(SFX_EVENT_TASK, codelet->name, buffers->items, buffers->count);
    if (is_beyond_a_core(buffers, core_seconds))
        task->where = STARPU_CUDA;
    if (starpu_task_submit(task) != 0)
        sfx_fatal("no worker can run the codelet %s", codelet->name);
    round_sizes[round_index]++;
    for (int i = 0; i < buffers->count; i++)
        forget_readers(buffers->items[i]);
}

void sfx_submit_in_background(bool on)
{
    in_background = on;
}

void sfx_submit_zero(starpu_data_handle_t handle)
{
    struct sfx_buffers buffers = {0};
    sfx_use(&buffers, handle, STARPU_W);
    sfx_submit(&sfx_zero_codelet, &buffers, NULL, 0, 1e-10 * (double)starpu_data_get_size(handle));
}

void sfx_submit_copy(starpu_data_handle_t to, starpu_data_handle_t from)
{
    struct sfx_buffers buffers = {0};
    sfx_use(&buffers, to, STARPU_W);
    sfx_use(&buffers, from, STARPU_R);
    sfx_submit(&sfx_duplicate_codelet, &buffers, NULL, 0, 1e-10 * (double)starpu_data_get_size(to));
}

void sfx_submit_throttle(void)
{
    unsigned recent = 0;
    for (int i = 0; i < ROUNDS_IN_FLIGHT; i++)
        recent += round_sizes[i];
    starpu_task_wait_for_n_submitted(recent);
    round_index = (round_index + 1) % ROUNDS_IN_FLIGHT;
    round_sizes[round_index] = 0;
}

int64_t sfx_tags_reserve(int64_t count)
{
    next_tag += count;
    return next_tag - count;
}

static struct sfx_event note_message(enum sfx_event_kind kind, starpu_data_handle_t handle,
                                     int peer, int64_t tag)
{
    struct sfx_event message = sfx_event_named(kind, kind == SFX_EVENT_SEND ? "send" : "receive");
    message.peer = peer;
    message.tag = tag;
    message.bytes = (int64_t)starpu_data_get_size(handle);
    sfx_dependencies_add_message(handle, message);
    return message;
}

void sfx_submit_send(starpu_data_handle_t handle, int rank, int64_t tag)
{
    struct sfx_event message = note_message(SFX_EVENT_SEND, handle, rank, tag);
    sfx_traffic_add_message(message.bytes);
    sfx_timeline_send(handle, message);
    sfx_outbox_add();
    if (starpu_mpi_isend_detached(handle, rank, tag, messages, sfx_outbox_remove, NULL) != 0)
        sfx_fatal("StarPU-MPI could not send to rank %d", rank);
}

void sfx_submit_receive(starpu_data_handle_t handle, int rank, int64_t tag)
{
    void *event = sfx_timeline_receive(note_message(SFX_EVENT_RECEIVE, handle, rank, tag));
    if (starpu_mpi_irecv_detached(handle, rank, tag, messages, event ? sfx_timeline_end : NULL,
                                  event) != 0)
        sfx_fatal("StarPU-MPI could not receive from rank %d", rank);
}
