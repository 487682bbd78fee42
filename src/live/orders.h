/* Rank 0 turns the viewers' wishes into orders, which all ranks carry out after the same round. */
#ifndef SFX_LIVE_ORDERS_H
#define SFX_LIVE_ORDERS_H

#include "src/live/board.h"

enum {
    SFX_STROKES_PER_ORDER = 16
};

struct sfx_orders {
    int rounds; /* until the next orders are carried out */
    bool watched, pause, stop;
    bool frame, census;
    bool snapshot_is_free; /* the output was done with it when these were given */
    struct sfx_choice choice;
    int64_t most_steps; /* that a round should take, to keep up the frame rate; 0 for any */
    int stroke_count;
    struct sfx_stroke strokes[SFX_STROKES_PER_ORDER];
};

/* What the run tells the one who gives orders. */
struct sfx_situation {
    double steps_per_second;
    int frames_under_way;
    bool frame_is_current; /* the last one shows the present state */
    struct sfx_choice shown;
};

/* Moments are on the wall clock. */
struct sfx_pacer {
    double last_orders, last_census, next_frame;
    double allowance;          /* the seconds that frames may still take of each worker */
    double background_seconds; /* that they have taken */
};

bool sfx_same_choice(struct sfx_choice a, struct sfx_choice b);

/* Replaces the last orders by the next. */
void sfx_orders_renew(struct sfx_orders *orders, struct sfx_pacer *pacer, struct sfx_board *board,
                      struct sfx_situation situation);

#endif
