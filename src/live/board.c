#include "src/live/board.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static const double attention_seconds = 0.25;

struct sfx_board *sfx_board_create(struct sfx_wishes wishes)
{
    struct sfx_board *board = sfx_alloc(1, sizeof *board);
    pthread_mutex_init(&board->lock, NULL);
    pthread_cond_init(&board->new_frame, NULL);
    board->wishes = wishes;
    board->last_asked = -INFINITY;
    board->news.state = "starting";
    board->workers = json_array();
    return board;
}

void sfx_board_destroy(struct sfx_board *board)
{
    pthread_mutex_destroy(&board->lock);
    pthread_cond_destroy(&board->new_frame);
    json_decref(board->workers);
    free(board->series.values);
    free(board->frame.data);
    free(board);
}

void sfx_board_lock(struct sfx_board *board)
{
    pthread_mutex_lock(&board->lock);
}

void sfx_board_unlock(struct sfx_board *board)
{
    pthread_mutex_unlock(&board->lock);
}

bool sfx_board_is_watched(const struct sfx_board *board)
{
    return board->waiting > 0 || sfx_wall_seconds() - board->last_asked < attention_seconds;
}

void sfx_board_post(struct sfx_board *board, int64_t number, struct sfx_bytes frame,
                    json_t *workers)
{
    sfx_board_lock(board);
    free(board->frame.data);
    board->frame = frame;
    board->frame_number = number;
    if (workers) {
        json_decref(board->workers);
        board->workers = workers;
    }
    pthread_cond_broadcast(&board->new_frame);
    sfx_board_unlock(board);
}

struct sfx_bytes sfx_board_await(struct sfx_board *board, double after)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    sfx_board_lock(board);
    board->waiting++;
    for (int late = 0; (double)board->frame_number <= after && !board->closed && !late;)
        late = pthread_cond_timedwait(&board->new_frame, &board->lock, &deadline);
    board->waiting--;
    board->last_asked = sfx_wall_seconds();
    struct sfx_bytes copy = {0};
    if ((double)board->frame_number > after) {
        copy.size = board->frame.size;
        copy.data = memcpy(sfx_resize(NULL, copy.size, 1), board->frame.data, copy.size);
    }
    sfx_board_unlock(board);
    return copy;
}

void sfx_board_close(struct sfx_board *board)
{
    sfx_board_lock(board);
    board->closed = true;
    pthread_cond_broadcast(&board->new_frame);
    sfx_board_unlock(board);
}
