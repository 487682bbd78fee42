/* Parts of the LES that a case may ask for, and that otherwise cost nothing. */
#ifndef SFX_GRAPHS_LES_ADDITIONS_H
#define SFX_GRAPHS_LES_ADDITIONS_H

#include "graphs/solver.h"

struct sfx_les;

enum sfx_les_addition_name {
    SFX_LES_ATMOSPHERE,
    SFX_LES_SCALARS,
    SFX_LES_SITE,
    SFX_LES_ADDITIONS
};

/* Each follows the solver's function of the same name, and any but `configure` may be NULL. */
struct sfx_les_addition {
    /* Sets *own to its state, or leaves it NULL if the case does not ask for this part. */
    int (*configure)(struct sfx_les *les, void **own);
    double (*decompose)(struct sfx_les *les, void *own); /* returns this rank's bytes */
    int (*allocate)(struct sfx_les *les, void *own);
    int (*initialise)(struct sfx_les *les, void *own);
    int (*start)(struct sfx_les *les, void *own, struct sfx_clock now, bool restarted);
    /* In the step from `now`, between the closure and the predictor: the state, its fluxes and the
     * eddy viscosity are those at `now`, and les->step has the step. Fails on all ranks or none. */
    int (*submit)(struct sfx_les *les, void *own, struct sfx_clock now);
    void (*destroy)(struct sfx_les *les, void *own);
};

extern const struct sfx_les_addition sfx_les_atmosphere, sfx_les_scalars, sfx_les_site;

/* Each calls that function of the parts that are present. */
int sfx_les_additions_configure(struct sfx_les *les);
double sfx_les_additions_decompose(struct sfx_les *les);
int sfx_les_additions_allocate(struct sfx_les *les);
int sfx_les_additions_initialise(struct sfx_les *les);
int sfx_les_additions_start(struct sfx_les *les, struct sfx_clock now, bool restarted);
int sfx_les_additions_submit(struct sfx_les *les, struct sfx_clock now);
void sfx_les_additions_destroy(struct sfx_les *les);

#endif
