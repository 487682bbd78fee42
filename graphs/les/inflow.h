/* What the case says of an inflow: its mean profiles and its turbulence. */
#ifndef SFX_GRAPHS_LES_INFLOW_H
#define SFX_GRAPHS_LES_INFLOW_H

#include "codelets/open/task.h"
#include "graphs/les/inflow_table.h"
#include "graphs/les/les.h"

struct sfx_inflow {
    int side;
    /* The fields, then the intensity. Each comes from its formula or the table, or is 0. */
    const struct sfx_formula *formulas[SFX_OPEN_GIVEN_FIELDS];
    struct sfx_formula *wind[2]; /* its own `u` and `v`, made from a speed and a direction */
    struct sfx_inflow_table table;
    bool turbulent, varies;
    double eddy_size;
    double speed;     /* at which the gusts enter */
    double travelled; /* the integral of that; a checkpoint holds it */
};

/* inflow.c */
int sfx_inflow_read(const struct sfx_les *les, int side, struct sfx_inflow *inflow);
bool sfx_inflow_heats(const struct sfx_inflow *inflow);
/* Sets `speed`, alike on every rank. */
int sfx_inflow_find_speed(const struct sfx_les *les, struct sfx_inflow *inflow, double time);
/* Fills a patch's SFX_OPEN_GIVEN, and raises the drive. */
int sfx_inflow_fill(struct sfx_les *les, const struct sfx_inflow *inflow,
                    const struct sfx_les_mesh *mesh, double time, void *given);

/* inflow_modes.c: new handles for SFX_OPEN_MODES and SFX_OPEN_SHAPES. */
void sfx_inflow_create_modes(const struct sfx_les *les, const struct sfx_inflow *inflow,
                             starpu_data_handle_t *modes, starpu_data_handle_t *shapes);

#endif
