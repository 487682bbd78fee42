#include "src/live/courier.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "src/live/census.h"
#include "src/live/message.h"

enum {
    OLDEST_ROUNDS = 5 /* one more than are in flight */
};

struct sfx_courier {
    struct sfx_camera camera;
    struct sfx_board *board;
    struct sfx_census census;
    struct sfx_steady_scale scale;

    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    /* Counts of frames. They change under the lock. */
    atomic_llong sent, fetched, delivered;
    bool stopping;
    struct sfx_parcel parcels[SFX_FRAME_SLOTS];
    int64_t round, rounds_sent[SFX_FRAME_SLOTS];
};

static void count_one(struct sfx_courier *courier, atomic_llong *count)
{
    pthread_mutex_lock(&courier->lock);
    ++*count;
    pthread_cond_broadcast(&courier->changed);
    pthread_mutex_unlock(&courier->lock);
}

/* False if the courier stops short of it. */
static bool await(struct sfx_courier *courier, const atomic_llong *count, int64_t least)
{
    pthread_mutex_lock(&courier->lock);
    while (*count < least && !courier->stopping)
        pthread_cond_wait(&courier->changed, &courier->lock);
    pthread_mutex_unlock(&courier->lock);
    return *count >= least;
}

static void deliver(struct sfx_courier *courier, int64_t index)
{
    int slot = (int)(index % SFX_FRAME_SLOTS);
    const struct sfx_parcel *parcel = &courier->parcels[slot];
    sfx_camera_fetch(&courier->camera, &parcel->scene, slot);
    count_one(courier, &courier->fetched);
    struct sfx_shot shot = sfx_camera_gather(&courier->camera, &parcel->scene);
    struct sfx_bytes message = {0};
    if (sfx_rank() == 0)
        message = sfx_frame_message(&shot, parcel, index + 1, &courier->scale);
    json_t *workers = NULL;
    if (parcel->census)
        workers = sfx_census_take(&courier->census, courier->camera.target.communicator);
    if (sfx_rank() == 0)
        sfx_board_post(courier->board, index + 1, message, workers);
    count_one(courier, &courier->delivered);
}

static void *carry(void *argument)
{
    struct sfx_courier *courier = argument;
    while (await(courier, &courier->sent, courier->delivered + 1))
        deliver(courier, courier->delivered);
    return NULL;
}

struct sfx_courier *sfx_courier_start(struct sfx_solver *solver, struct sfx_board *board)
{
    struct sfx_courier *courier = sfx_alloc(1, sizeof *courier);
    courier->board = board;
    courier->census.taken = sfx_wall_seconds();
    sfx_camera_open(&courier->camera, solver);
    pthread_mutex_init(&courier->lock, NULL);
    pthread_cond_init(&courier->changed, NULL);
    if (pthread_create(&courier->thread, NULL, carry, courier) != 0)
        sfx_fatal("could not start a thread");
    return courier;
}

void sfx_courier_send(struct sfx_courier *courier, struct sfx_parcel parcel)
{
    if (!sfx_camera_sees(&courier->camera, &parcel.scene)) {
        sfx_courier_wait(courier);
        sfx_camera_aim(&courier->camera, &parcel.scene);
    }
    await(courier, &courier->delivered, courier->sent + 1 - SFX_FRAME_SLOTS);
    int slot = (int)(courier->sent % SFX_FRAME_SLOTS);
    courier->parcels[slot] = parcel;
    courier->rounds_sent[slot] = courier->round;
    sfx_camera_submit(&courier->camera, &parcel.scene, slot);
    count_one(courier, &courier->sent);
}

void sfx_courier_age(struct sfx_courier *courier)
{
    int64_t oldest = courier->fetched;
    courier->round++;
    if (oldest < courier->sent &&
        courier->round - courier->rounds_sent[oldest % SFX_FRAME_SLOTS] >= OLDEST_ROUNDS)
        await(courier, &courier->fetched, oldest + 1);
}

int sfx_courier_under_way(struct sfx_courier *courier)
{
    return (int)(courier->sent - courier->delivered);
}

void sfx_courier_wait(struct sfx_courier *courier)
{
    await(courier, &courier->delivered, courier->sent);
}

void sfx_courier_stop(struct sfx_courier *courier)
{
    pthread_mutex_lock(&courier->lock);
    courier->stopping = true;
    pthread_cond_broadcast(&courier->changed);
    pthread_mutex_unlock(&courier->lock);
    pthread_join(courier->thread, NULL);
    sfx_camera_close(&courier->camera);
    pthread_mutex_destroy(&courier->lock);
    pthread_cond_destroy(&courier->changed);
    free(courier);
}
