/* The sides of a box, as cases name them. */
#ifndef SFX_GRAPHS_SIDES_H
#define SFX_GRAPHS_SIDES_H

#include "base/settings.h"

/* "xmin", "xmax" ... "zmax". */
extern const char *const sfx_side_names[6];

/* Refuses an axis with only one periodic end. `periodic` has a bit for each side. */
int sfx_check_periodic_sides(const struct sfx_settings *settings, unsigned periodic);

#endif
