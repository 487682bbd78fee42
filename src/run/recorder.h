/* Collects a solver's totals into a history. A total is read only when its handles are needed
 * again, by which time it has long arrived. Every function is collective. */
#ifndef SFX_RUN_RECORDER_H
#define SFX_RUN_RECORDER_H

#include "graphs/solver.h"

enum {
    SFX_RECORDER_SLOTS = 4
};

struct sfx_recorder {
    struct sfx_solver *solver;
    void (*submit)(struct sfx_solver *solver, struct sfx_reduction *totals);
    struct sfx_history history;
    int unread; /* the last records, whose totals are still in their slots */
    struct sfx_reduction slots[SFX_RECORDER_SLOTS];
};

/* For a recorder that has its solver and its `submit`. */
void sfx_recorder_start(struct sfx_recorder *recorder, int sums, int maxima);
/* Accepts a recorder that is all zeros. */
void sfx_recorder_release(struct sfx_recorder *recorder);

/* Adds a record, unless the last one is of this step. Returns whether it did. */
bool sfx_recorder_add(struct sfx_recorder *recorder, struct sfx_clock now);
/* Waits for one record and copies it. It changes nothing, so one rank may call it alone. */
void sfx_recorder_peek(struct sfx_recorder *recorder, int index, double *record);
/* Waits for all records. */
const struct sfx_history *sfx_recorder_history(struct sfx_recorder *recorder);

#endif
