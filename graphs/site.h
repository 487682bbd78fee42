/* What a solver over terrain offers beside its fields: maps of time averages at heights above the
 * ground, and probes. Positions are east and north on the terrain's map. */
#ifndef SFX_GRAPHS_SITE_H
#define SFX_GRAPHS_SITE_H

#include "graphs/solver.h"

struct sfx_probe {
    const char *name; /* of its mast or line */
    double east, north;
    double height;   /* above the ground */
    double ground;   /* the true height of that */
    double distance; /* from the first probe of its line */
};

/* The statistics of the wind. Those that get a picture and a GeoTIFF come first. */
enum sfx_statistic {
    SFX_MEAN_SPEED,
    SFX_SPEED_UP,
    SFX_INTENSITY,
    SFX_DRAWN_STATISTICS,
    SFX_MEAN_EAST = SFX_DRAWN_STATISTICS,
    SFX_MEAN_NORTH,
    SFX_MEAN_UP,
    SFX_MEAN_THETA,
    SFX_STATISTICS
};

/* On rank 0. The caller frees the lists. An average over no time is NaN. */
struct sfx_site_means {
    double from, to;          /* in time */
    double *maps;             /* by statistic, height, row and column of the grid */
    double *reference_speeds; /* by height */
    double *probes;           /* by statistic and probe */
};

/* Its functions are collective. */
struct sfx_site {
    int statistic_count; /* so many of the first exist; 0 without time averages */
    char reference[128]; /* what speed-up refers to, in words */
    const double *heights;
    int height_count;
    struct sfx_probe *probes;
    int probe_count;

    /* A record of the probes has `signal_count` totals for each. */
    const struct sfx_quantity *signals;
    int signal_count;
    void (*submit_probes)(struct sfx_solver *solver, struct sfx_reduction *totals);
    /* From one probe's totals to its signals. */
    void (*signal_row)(const struct sfx_solver *solver, const double *totals, double *row);

    /* For checkpoints: the probes' running sums as one record, or none without time averages.
     * `start` finds there those of a checkpoint with the same hash. */
    uint64_t probe_hash;
    struct sfx_history probe_sums;
    void (*fetch_probe_sums)(struct sfx_solver *solver);

    void (*find_means)(struct sfx_solver *solver, struct sfx_site_means *means);
};

#endif
