/* The results folder. Rank 0 looks after it; the functions are collective. */
#ifndef SFX_RUN_FOLDER_H
#define SFX_RUN_FOLDER_H

#include <limits.h>

#include "base/settings.h"
#include "graphs/solver.h"
#include "src/run/options.h"

struct sfx_folder {
    char path[PATH_MAX];
    bool resume; /* from its checkpoint */
    int lock;    /* keeps other runs out; -1 for none */
    char pictures[SFX_MOST_VIEWS][NAME_MAX + 1];
    int picture_count;
};

/* Writes nothing. Refuses a folder whose results would be lost, or that cannot be written. */
int sfx_folder_inspect(const struct sfx_options *options, const struct sfx_solver *solver,
                       struct sfx_folder *folder);

/* Creates it, clears out an earlier run's results unless resuming, and saves the case. */
int sfx_folder_claim(const struct sfx_options *options, const struct sfx_settings *settings,
                     struct sfx_folder *folder);

void sfx_folder_release(struct sfx_folder *folder);

#endif
