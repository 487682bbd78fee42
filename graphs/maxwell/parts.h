/* What the files of the Maxwell solver share. */
#ifndef SFX_GRAPHS_MAXWELL_PARTS_H
#define SFX_GRAPHS_MAXWELL_PARTS_H

#include "codelets/maxwell/measure.h"
#include "graphs/dg/stepper.h"
#include "graphs/dg/subset.h"
#include "graphs/maxwell/taps.h"
#include "graphs/probes.h"

enum sfx_maxwell_boundary {
    SFX_MAXWELL_PERIODIC,
    SFX_MAXWELL_CONDUCTOR,
    SFX_MAXWELL_MAGNETIC_WALL,
    SFX_MAXWELL_SILVER_MULLER,
    SFX_MAXWELL_LAYER
};

/* How the layer of one side damps. */
struct sfx_maxwell_profile {
    double decay; /* -log of what would return of a wave that meets it head on */
    double onset; /* the root of the damping where it begins, over that where it ends */
    double speed; /* of the fastest light in it */
};

/* The perfectly matched layers: all outside a box. They hold the scattered field, and the box the
 * whole one. */
struct sfx_maxwell_layers {
    bool present;
    double low[3], high[3];
    double thickness[6]; /* by side; 0 for none */
    struct sfx_maxwell_profile profiles[6];
    double shift;
    struct sfx_subset subset;
    struct sfx_array memory, next;
};

struct sfx_maxwell_wave {
    const struct sfx_formula *pulse; /* NULL for no wave */
    double direction[3], amplitudes[SFX_MAXWELL_FIELDS];
    double least_delay, most_delay; /* over the mesh */
};

struct sfx_maxwell_samples {
    double *values;
    size_t count; /* 0 for no wave */
};

struct sfx_maxwell_probes {
    struct sfx_names names;
    struct sfx_maxwell_probe {
        int macrocell;
        double reference[3];
    } items[SFX_MOST_PROBES];
    struct sfx_taps taps;
};

struct sfx_maxwell_spectra {
    int count;
    const double *frequencies;
    struct sfx_array sums; /* planes by frequency, real or imaginary part, and field */
    double last_step;
};

struct sfx_maxwell_radar {
    int count; /* of frequencies; 0 for none */
    double direction[3];
    double delay; /* of the incident pulse in the middle of the mesh, where it is transformed */
    double _Complex incident[2 *
                             SFX_MOST_FREQUENCIES]; /* what a pulse of 1 adds to each far field */
    struct sfx_taps taps; /* its constants are the transforms of the incident pulse */
};

struct sfx_row_range {
    int first, count;
};

/* A group's cells. The outer ones come last, and wait for the values of other groups. */
enum {
    SFX_INNER_CELLS,
    SFX_OUTER_CELLS
};

struct sfx_maxwell_tile {
    starpu_data_handle_t plan, ghosts;
    struct sfx_maxwell_layout layout;
    int ghost_pitch;
    struct sfx_maxwell_batch batches[2][SFX_MOST_BATCHES];
    int batch_counts[2];
    /* By border. The first, the boundary's, has as its imports all that need no other group. */
    struct sfx_maxwell_border {
        struct sfx_row_range imports, exports;
        starpu_data_handle_t sent[2],
            received[2]; /* used in turn; the latter only from other ranks */
    } * borders;
};

struct sfx_maxwell {
    struct sfx_solver solver;
    const struct sfx_settings *settings;
    struct sfx_domain domain;
    struct sfx_stepper stepper;
    bool has_gpu; /* on this rank */
    double stable_step;
    struct sfx_maxwell_material vacuum, *materials; /* by region */
    enum sfx_maxwell_boundary *boundaries;
    struct sfx_maxwell_layers layers;
    struct sfx_maxwell_wave wave;
    const struct sfx_formula *current_pulse;
    struct sfx_maxwell_probes probes;
    struct sfx_maxwell_spectra spectra;
    struct sfx_maxwell_radar radar;
    struct sfx_maxwell_results *results;

    struct sfx_array fields, next, current;
    struct sfx_maxwell_tile *tiles;
    int turn; /* of the borders' handles that hold the present fields */
    int64_t first_tag;
    starpu_data_handle_t partials;
    struct sfx_reduction totals;
};

static inline double sfx_light_speed(const struct sfx_maxwell_material *material)
{
    return 1 / sqrt(material->permittivity * material->permeability);
}

extern const struct sfx_key sfx_maxwell_keys[];

int sfx_maxwell_configure(struct sfx_settings *settings, struct sfx_clock end,
                          struct sfx_solver **made);
void sfx_maxwell_decompose(struct sfx_solver *solver, const struct sfx_layout *layout);

/* layers.c */
int sfx_maxwell_read_layers(struct sfx_maxwell *maxwell);
bool sfx_maxwell_in_layer(const struct sfx_maxwell *maxwell, int macrocell);
/* As in struct sfx_maxwell_cell. */
void sfx_maxwell_depths(const struct sfx_maxwell *maxwell, struct sfx_subcell subcell,
                        double depths[3][2]);
/* The largest damping in a macrocell. */
double sfx_maxwell_damping(const struct sfx_maxwell *maxwell, int macrocell);
void sfx_maxwell_layers_create(struct sfx_maxwell *maxwell);

/* sources.c */
int sfx_maxwell_read_sources(struct sfx_maxwell *maxwell);
/* Of a wave, as a unit vector. */
int sfx_maxwell_read_direction(const struct sfx_maxwell *maxwell, const char *path,
                               double direction[3]);
bool sfx_maxwell_is_vacuum(const struct sfx_maxwell *maxwell, int macrocell);
double sfx_maxwell_delay(const struct sfx_maxwell *maxwell, const double position[3]);
int sfx_maxwell_fill_current(struct sfx_maxwell *maxwell);
int sfx_maxwell_fill_initial(struct sfx_solver *solver);
/* The incident pulse for the times between `from` and `to`. The caller frees the samples. */
int sfx_maxwell_sample_pulse(const struct sfx_maxwell *maxwell, double from, double to,
                             struct sfx_maxwell_incident *incident,
                             struct sfx_maxwell_samples *samples);

/* plan.c */
int sfx_maxwell_plan_tiles(struct sfx_maxwell *maxwell);

/* exchange.c */
void sfx_maxwell_exchange_create(struct sfx_maxwell *maxwell);
void sfx_maxwell_tiles_destroy(struct sfx_maxwell *maxwell);
/* These add a gather for each border to a tile's task: from what arrived, or from its `fields`. */
void sfx_maxwell_add_imports(const struct sfx_maxwell *maxwell, int tile,
                             struct sfx_maxwell_arguments *a, struct sfx_buffers *buffers);
void sfx_maxwell_add_exports(const struct sfx_maxwell *maxwell, int tile, int fields,
                             struct sfx_maxwell_arguments *a, struct sfx_buffers *buffers);
/* Once all tiles have submitted their exports. */
void sfx_maxwell_exchange(struct sfx_maxwell *maxwell);

/* probes.c */
int sfx_maxwell_read_probes(struct sfx_maxwell *maxwell);
void sfx_maxwell_probes_create(struct sfx_maxwell *maxwell);

/* spectra.c */
int sfx_maxwell_read_spectra(struct sfx_maxwell *maxwell);
void sfx_maxwell_spectra_create(struct sfx_maxwell *maxwell);
/* Before each step. */
void sfx_maxwell_submit_transforms(struct sfx_maxwell *maxwell, double step,
                                   const struct sfx_maxwell_incident *incident);
void sfx_maxwell_submit_snapshot(struct sfx_solver *solver, struct sfx_clock now);

/* radar.c */
int sfx_maxwell_read_radar(struct sfx_maxwell *maxwell);
void sfx_maxwell_radar_create(struct sfx_maxwell *maxwell);
double sfx_maxwell_cross_section(const struct sfx_maxwell *maxwell, const double *totals,
                                 int frequency);

/* results.c. The totals are those of the probes, of the radar, and of the measure. */
void sfx_maxwell_name_results(struct sfx_maxwell *maxwell, bool si);
void sfx_maxwell_submit_measure(struct sfx_solver *solver, struct sfx_reduction *totals);
int sfx_maxwell_judge(const struct sfx_solver *solver, const double *record);
void sfx_maxwell_series_row(const struct sfx_solver *solver, const struct sfx_history *history,
                            int index, double *row);
int sfx_maxwell_views(const struct sfx_solver *solver, struct sfx_clock now,
                      struct sfx_view *views);
void sfx_maxwell_conclude(const struct sfx_solver *solver, const struct sfx_history *history,
                          struct sfx_diagnostics *diagnostics);

#endif
