/* Winds given by their speed and the compass direction from which they blow. */
#ifndef SFX_GRAPHS_LES_ATMOSPHERE_WIND_H
#define SFX_GRAPHS_LES_ATMOSPHERE_WIND_H

#include "graphs/les/les.h"

/* Each reads the keys `speed` and `direction` of a section, and sets the components along x and y
 * only if they are there. The caller destroys the formulas. */
int sfx_les_read_wind(const struct sfx_les *les, const char *section, double wind[2]);
int sfx_les_read_wind_formulas(const struct sfx_les *les, const char *section,
                               struct sfx_formula *wind[2]);

#endif
