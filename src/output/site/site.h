/* The files of a solver's maps and probes, which rank 0 writes anew each time. */
#ifndef SFX_OUTPUT_SITE_SITE_H
#define SFX_OUTPUT_SITE_SITE_H

#include "graphs/site.h"

/* Collective, and needs the output thread idle. `records` are those of the probes. */
int sfx_site_write(struct sfx_solver *solver, const struct sfx_history *records, const char *folder,
                   bool pictures);

/* Removes the pictures and GeoTIFFs of any heights from maps/, and leaves other files alone. */
void sfx_site_clear_maps(const char *folder);

#endif
