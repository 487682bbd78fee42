/* Formulas for amounts that cannot be negative, such as leaf areas and emissions. */
#ifndef SFX_GRAPHS_LES_ATMOSPHERE_CELLS_H
#define SFX_GRAPHS_LES_ATMOSPHERE_CELLS_H

#include "graphs/les/parts.h"

/* As sfx_les_sample, but refuses a negative value. */
int sfx_les_sample_amount(const struct sfx_les_sampler *sampler, double i, double j, double k,
                          double *value);

/* Overwrites an array, whose planes are the lowest levels, with `factor` times the formula at the
 * cell centres, or with 0 for none. */
int sfx_les_fill_amount(const struct sfx_les *les, struct sfx_array *array,
                        const struct sfx_formula *formula, int noise_branch, double time,
                        double factor);

#endif
