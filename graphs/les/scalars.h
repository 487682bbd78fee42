/* Passive scalars, and what their files share. */
#ifndef SFX_GRAPHS_LES_SCALARS_H
#define SFX_GRAPHS_LES_SCALARS_H

#include "codelets/scalars/scalars.h"
#include "graphs/les/les.h"
#include "graphs/les/scalars_keys.h"

enum {
    SFX_LES_MOST_SCALARS = 8
};

/* What a scalar is called in the results. */
enum sfx_scalar_label {
    SFX_SCALAR_FIELD,
    SFX_SCALAR_MEAN,
    SFX_SCALAR_MASS,
    SFX_SCALAR_MINIMUM,
    SFX_SCALAR_MAXIMUM,
    SFX_SCALAR_STORED,
    SFX_SCALAR_STORED_SUMS,
    SFX_SCALAR_LABELS,
    SFX_SCALAR_SERIES = SFX_SCALAR_STORED - SFX_SCALAR_MASS
};

struct sfx_point_source {
    int cell[3];
    const struct sfx_formula *rate;
};

struct sfx_scalar {
    char labels[SFX_SCALAR_LABELS][64];
    const struct sfx_formula *initial, *source, *surface_flux; /* or NULL */
    struct sfx_point_source points[SFX_LES_MOST_POINTS];
    int point_count;
    bool emission_varies; /* in time */
    double diffusivity;

    struct sfx_array value, emission, sums; /* those with no planes are absent */
    struct sfx_halo *halo;
};

struct sfx_scalars {
    struct sfx_scalar items[SFX_LES_MOST_SCALARS];
    int count;
    double inverse_schmidt;
    /* The scalars take turns with these. */
    struct sfx_array sideways, upright;
    struct sfx_halo *sideways_halo;
    /* The LES's own quantities, then the scalars'. */
    struct sfx_quantity *fields, *series;
    int first_field, first_series;
};

/* scalars_case.c. Sets *own as an addition's `configure` does. */
int sfx_scalars_configure(struct sfx_les *les, void **own);

/* scalars_sources.c */
int sfx_scalar_fill_initial(const struct sfx_les *les, struct sfx_scalars *scalars, int index);
int sfx_scalar_fill_emission(const struct sfx_les *les, struct sfx_scalars *scalars, int index,
                             double time);

/* scalars.c: a task on each tile. */
struct sfx_scalar_task {
    struct sfx_les_task les;
    enum starpu_data_access_mode modes[SFX_SCALAR_ROLES];
    struct sfx_halo *fills, *publishes; /* of the scalars' arrays, or NULL */
};

void sfx_scalar_submit(struct sfx_les *les, int index, const struct sfx_scalar_task *task);

#endif
