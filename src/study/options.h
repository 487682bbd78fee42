/* The command line of a study. */
#ifndef SFX_STUDY_OPTIONS_H
#define SFX_STUDY_OPTIONS_H

#include "src/json/json.h"

struct sfx_study_options {
    const char *kind;    /* "schedulers", "strong", "weak", "collect" or "job"; NULL after --help */
    const char *operand; /* the case; for the last two kinds, the folder */
    const char *folder;
    /* Arrays, empty where not given. "default", "auto" and 0 tiles leave the choice to the run. */
    json_t *schedulers, *devices, *tiles, *ranks, *workers;
    json_t *overrides, *launcher, *sbatch;
    int repeats, steps;
    double timeout, tolerance; /* the first in seconds; 0 to choose */
    bool restart, overwrite, slurm, quiet;
};

/* The options are to be freed also after a failure. */
int sfx_study_options_parse(int argc, char **argv, struct sfx_study_options *options);
void sfx_study_options_free(struct sfx_study_options *options);

#endif
