/* Where the run and its viewers meet, on rank 0. Each holds the lock only to copy, so neither waits
 * for the other. */
#ifndef SFX_LIVE_BOARD_H
#define SFX_LIVE_BOARD_H

#include <jansson.h>
#include <pthread.h>

#include "graphs/solver.h"
#include "src/run/progress.h"

enum {
    SFX_MOST_WAITING_STROKES = 1024
};

/* What the frames show. All viewers share it. */
struct sfx_choice {
    int scene;
    double depth;
    bool streamlines;
};

struct sfx_wishes {
    struct sfx_choice choice;
    double rate; /* frames a second; 0 for what the run can spare */
    bool pause, stop;
};

struct sfx_bytes {
    char *data;
    size_t size;
};

struct sfx_board {
    pthread_mutex_t lock;
    pthread_cond_t new_frame;

    /* From the viewers. */
    struct sfx_wishes wishes;
    struct sfx_stroke strokes[SFX_MOST_WAITING_STROKES];
    int stroke_count;
    int waiting;       /* for a frame */
    double last_asked; /* for one, on the wall clock */

    /* From the run. */
    struct sfx_news {
        const char *state;
        struct sfx_clock clock;
        struct sfx_estimate estimate;
        const char *ending; /* a sentence on how the run ended, or NULL */
    } news;
    json_t *workers;
    struct sfx_history series;
    struct sfx_bytes frame;
    int64_t frame_number; /* from 1 */
    bool closed;
};

struct sfx_board *sfx_board_create(struct sfx_wishes wishes);
void sfx_board_destroy(struct sfx_board *board);
void sfx_board_lock(struct sfx_board *board);
void sfx_board_unlock(struct sfx_board *board);

/* With the lock. Whether anybody has asked for a frame of late. */
bool sfx_board_is_watched(const struct sfx_board *board);

/* Takes over the frame, and the workers unless they are NULL. */
void sfx_board_post(struct sfx_board *board, int64_t number, struct sfx_bytes frame,
                    json_t *workers);
/* A copy of the newest frame, once it is later than `after`; none if that takes a second. */
struct sfx_bytes sfx_board_await(struct sfx_board *board, double after);
/* Ends every wait, now and later. */
void sfx_board_close(struct sfx_board *board);

#endif
