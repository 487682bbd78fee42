/* The parts of the LES that set it up and choose its steps. */
#ifndef SFX_GRAPHS_LES_PARTS_H
#define SFX_GRAPHS_LES_PARTS_H

#include "graphs/les/les.h"

extern const char *const sfx_les_field_names[4];

/* configure.c */
int sfx_les_configure(struct sfx_settings *settings, struct sfx_clock end,
                      struct sfx_solver **solver);
void sfx_les_decompose(struct sfx_solver *solver, const struct sfx_layout *layout);

/* mesh.c */
int sfx_les_read_mesh(struct sfx_les *les);

/* boundaries.c: the types first, since the mesh needs them; the rest once it and the physics are
 * read. */
int sfx_les_read_boundary_types(struct sfx_les *les);
int sfx_les_read_boundaries(struct sfx_les *les);
bool sfx_les_boundaries_heat(const struct sfx_les *les);

/* formulas.c */
struct sfx_les_sampler {
    const struct sfx_les *les;
    const struct sfx_formula *formula;
    struct sfx_evaluator *evaluator; /* NULL for no formula, whose value is 0 */
    int noise_branch;
    double time;
};

struct sfx_les_sampler sfx_les_sampler_open(const struct sfx_les *les,
                                            const struct sfx_formula *formula, int noise_branch,
                                            double time);
void sfx_les_sampler_close(struct sfx_les_sampler *sampler);
/* At a place counted in cells, so that centres lie at halves and faces at whole numbers. */
int sfx_les_sample(const struct sfx_les_sampler *sampler, double i, double j, double k,
                   double *value);

/* fields.c */
int sfx_les_create_base(struct sfx_les *les);
int sfx_les_fill_initial(struct sfx_les *les);
int sfx_les_fill_sources(struct sfx_les *les, double time);

/* walls.c: side walls at `time`, the ground and the top, which Crank-Nicolson treats, at
 * `mid_step`. */
int sfx_les_fill_walls(struct sfx_les *les, double time, double mid_step);

/* stepper.c */
int sfx_les_read_time(struct sfx_les *les);
/* Each takes the tagged rate of the state at `now`. Collective. */
int sfx_les_first_rate(struct sfx_les *les, double tagged, struct sfx_clock now);
int sfx_les_check_rate(const struct sfx_les *les, double tagged, struct sfx_clock now);
double sfx_les_untag_rate(double tagged);
/* Collective. Shortens the next step to suit the formulas that were just evaluated. */
void sfx_les_heed_drive(struct sfx_les *les);
/* Sets les->step, and returns the time at which it ends. */
double sfx_les_choose_step(struct sfx_les *les, double time, double limit);

/* pressure.c */
void sfx_les_choose_preconditioner(struct sfx_les *les, struct sfx_tiling *tiling);
bool sfx_les_solve_transposes(const struct sfx_les *les);
/* Asks for scratch; returns this rank's bytes. */
double sfx_les_shape_pressure(struct sfx_les *les);
void sfx_les_pressure_create(struct sfx_les *les);
/* Accepts one that was never created. */
void sfx_les_pressure_destroy(struct sfx_les *les);
/* From the prediction to the pressure. An iterative solve destroys the state and the fluxes. */
int sfx_les_submit_pressure(struct sfx_les *les, struct sfx_clock now);
/* Brings the ghosts of the prediction up to date, as that would. */
void sfx_les_submit_divergence(struct sfx_les *les);

#endif
