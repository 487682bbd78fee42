/* What the writers of maps and probes share. Only rank 0 calls them. */
#ifndef SFX_OUTPUT_SITE_PARTS_H
#define SFX_OUTPUT_SITE_PARTS_H

#include "src/output/netcdf.h"
#include "src/output/site/site.h"

extern const struct sfx_quantity sfx_statistics[SFX_STATISTICS];

struct sfx_site_job {
    const struct sfx_solver *solver;
    const struct sfx_site *site;
    struct sfx_site_means means;
    const struct sfx_history *records;
    const char *folder;
    bool pictures;
};

/* Replaces a file of the folder with what `fill` defines and writes. */
int sfx_site_netcdf(const struct sfx_site_job *job, const char *name, bool for_gis,
                    void (*fill)(const struct sfx_site_job *job, const void *context,
                                 struct sfx_nc *file),
                    const void *context);
/* A variable of doubles that lies on the map. */
int sfx_site_variable(const struct sfx_site_job *job, struct sfx_nc *file,
                      const struct sfx_quantity *quantity, int rank, const int *dimensions);

int sfx_maps_write(const struct sfx_site_job *job);
int sfx_probes_write(const struct sfx_site_job *job);

#endif
