/* The LES's maps and probes, and what their files share. */
#ifndef SFX_GRAPHS_LES_SITE_H
#define SFX_GRAPHS_LES_SITE_H

#include "codelets/site/sample.h"
#include "graphs/les/les.h"
#include "graphs/site.h"

struct sfx_les_site {
    struct sfx_site site;
    struct sfx_names masts, lines;
    bool has_reference;
    double reference[2]; /* x and y */

    /* Those of each probe, and with a reference those at each probe's height there. */
    struct sfx_site_tap *taps;
    int tapped;
    starpu_data_handle_t tap_table, *tap_sums; /* the latter per tile */
    struct sfx_reduction tap_results;

    struct sfx_array stencils, sums; /* of the maps */
    char sums_name[32];              /* tells the heights, so that a restart finds only its own */

    /* Hashes of the heights and of the probes that the sums are of. A checkpoint holds them. */
    double summed[2];
    double weight; /* of the time averages, as of the last step */
};

static inline struct sfx_les_site *sfx_les_site_of(const struct sfx_solver *solver)
{
    return (struct sfx_les_site *)solver->site;
}

/* site_places.c. Reads and checks the heights, the probes and the reference. */
int sfx_les_site_read(const struct sfx_les *les, struct sfx_les_site *own);
void sfx_les_site_stencil(const struct sfx_les *les, int column, int row, double height,
                          double *stencil);
/* The columns around a point and their bilinear weights, without stencils. */
void sfx_les_site_surround(const struct sfx_terrain *terrain, const double xy[2],
                           struct sfx_site_tap *taps);
/* From east and north to x and y. Refuses, under `key`, a place outside the domain. */
int sfx_les_site_locate(const struct sfx_les *les, const char *key, const double place[2],
                        double xy[2]);

/* site.c. Collective. The time averages of the moments: by moment, height, row and column on
 * rank 0, and by tap and moment. The caller frees them. */
double *sfx_les_site_map_moments(struct sfx_les *les);
double *sfx_les_site_tap_moments(struct sfx_les *les);

/* site_means.c: members of struct sfx_site. */
void sfx_les_site_find_means(struct sfx_solver *solver, struct sfx_site_means *means);
void sfx_les_site_signal_row(const struct sfx_solver *solver, const double *totals, double *row);
/* Names the signals and the reference. */
void sfx_les_site_describe(const struct sfx_les *les, struct sfx_les_site *own);

#endif
