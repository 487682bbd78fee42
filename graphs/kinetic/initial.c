/* The initial state, and the lattice speed that suits it. The fields are first sampled into the
 * planes of the distributions, which then take their equilibria in place. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "graphs/dg/configure.h"
#include "graphs/kinetic/parts.h"
#include "graphs/runtime/ranks.h"
#include "graphs/runtime/runtime.h"

/* The largest of each counts. */
enum extreme {
    NEEDED_SPEED,
    SOUND_SPEED,
    PRESSURE,
    NEGATED_PRESSURE,
    EXTREMES
};

struct filling {
    struct sfx_kinetic *kinetic;
    void **cells[SFX_MOST_VELOCITIES];
    double extremes[EXTREMES];
    pthread_mutex_t *lock;
};

static double *plane_of(const struct filling *filling, int tile, int plane)
{
    struct sfx_plane_place place = sfx_place_of_plane(filling->kinetic->shape, plane);
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every velocity has its cells
    return (double *)filling->cells[place.velocity][tile] +
           (size_t)place.component * filling->kinetic->f->tiles[tile].pitch;
}

static int sample_fields(const struct filling *filling)
{
    const struct sfx_kinetic *kinetic = filling->kinetic;
    const struct sfx_settings *settings = kinetic->streaming.settings;
    void **planes = sfx_alloc(kinetic->solver.tiling.local, sizeof(void *));
    int status = SFX_OK;
    for (int field = 0; field < kinetic->shape.fields && !status; field++) {
        FOR_EACH_TILE (tile, &kinetic->solver.tiling)
            planes[tile] = plane_of(filling, tile, field);
        struct sfx_path path;
        snprintf(path.text, sizeof path.text, "initial.%s", kinetic->fields[field].name);
        status =
            sfx_sample_nodes(kinetic->f, &kinetic->streaming.domain, sfx_field(settings, path.text),
                             sfx_key(sfx_integer(settings, "seed"), SFX_INITIAL_NOISE) + field,
                             (struct sfx_moments){&(double){0}, 1}, planes);
    }
    free(planes);
    return status;
}

SFX_INLINE void note_speed(struct sfx_variant v, const struct sfx_kinetic_physics *p,
                           const double *fields, double *extremes)
{
    sfx_keep_larger(&extremes[NEEDED_SPEED], SFX_MODEL(v, speed, p, fields));
}

/* Returns the field that is not positive though it must be, or SFX_NONE. */
static int survey(struct filling *filling, double *fields)
{
    const struct sfx_kinetic *kinetic = filling->kinetic;
    const struct sfx_kinetic_physics *p = &kinetic->physics;
    struct sfx_kinetic_shape s = kinetic->shape;
    double *extremes = filling->extremes;
    if (kinetic->variant.model == SFX_ISOTHERMAL)
        fields[s.pressure] = p->sound_speed * p->sound_speed * fields[s.density];
    if (s.density != SFX_NONE && fields[s.density] <= 0)
        return s.density;
    if (s.pressure != SFX_NONE && fields[s.pressure] <= 0)
        return s.pressure;
#define NEEDS(model, dimension)                                                                    \
    note_speed((struct sfx_variant){model, dimension}, p, fields, extremes)
    SFX_WITH_VARIANT(kinetic->variant, NEEDS);
    if (s.pressure != SFX_NONE) {
        sfx_keep_larger(&extremes[SOUND_SPEED],
                        sqrt(p->gamma * fields[s.pressure] / fields[s.density]));
        sfx_keep_larger(&extremes[PRESSURE], fields[s.pressure]);
        sfx_keep_larger(&extremes[NEGATED_PRESSURE], -fields[s.pressure]);
    }
    return SFX_NONE;
}

static int refuse_value(const struct sfx_kinetic *kinetic, const char *path, double value,
                        const double *x)
{
    return sfx_refuse(kinetic->streaming.settings, path,
                      "the value is %g at x = %g, y = %g, z = %g; expected a positive one", value,
                      x[0], x[1], x[2]);
}

static int refuse_node(const struct sfx_kinetic *kinetic, struct sfx_local_subcell place, int node,
                       const char *name, double value)
{
    double points[SFX_MOST_NODES][3];
    struct sfx_path path;
    sfx_subcell_points(kinetic->solver.space, place.subcell, points);
    snprintf(path.text, sizeof path.text, "initial.%s", name);
    return refuse_value(kinetic, path.text, value, points[node]);
}

static void find_planes(const struct filling *filling, struct sfx_local_subcell place, int count,
                        double **planes)
{
    for (int plane = 0; plane < count; plane++)
        planes[plane] = plane_of(filling, place.tile, plane) + place.node;
}

static int survey_subcell(void *context, struct sfx_local_subcell place)
{
    struct filling *filling = context;
    int count = filling->kinetic->shape.fields;
    double *planes[SFX_MOST_FIELDS];
    find_planes(filling, place, count, planes);
    for (int node = 0; node < place.nodes; node++) {
        double fields[SFX_MOST_FIELDS] = {0};
        for (int field = 0; field < count; field++)
            fields[field] = planes[field][node];
        int bad = survey(filling, fields);
        if (bad != SFX_NONE)
            return refuse_node(filling->kinetic, place, node, filling->kinetic->fields[bad].name,
                               fields[bad]);
    }
    return SFX_OK;
}

static int survey_part(void *context, int part, int parts)
{
    struct filling *all = context;
    pthread_mutex_lock(all->lock);
    struct filling own = *all;
    pthread_mutex_unlock(all->lock);
    int status =
        sfx_domain_visit(&own.kinetic->streaming.domain, part, parts, survey_subcell, &own);
    pthread_mutex_lock(all->lock);
    for (int i = 0; i < EXTREMES; i++)
        sfx_keep_larger(&all->extremes[i], own.extremes[i]);
    pthread_mutex_unlock(all->lock);
    return status;
}

/* A gas takes the given state only at an inflow. */
static int survey_rim(struct filling *filling, int tile, const double *planes)
{
    const struct sfx_kinetic *kinetic = filling->kinetic;
    size_t count = sfx_rim_count(&kinetic->rim, tile);
    for (size_t index = 0; index < count; index++) {
        const struct sfx_rim_node *node = &kinetic->rim.nodes[tile][index];
        double fields[SFX_MOST_FIELDS] = {0};
        for (int field = 0; field < kinetic->shape.fields; field++)
            fields[field] = planes[field * count + index];
        int bad = node->boundary < 0 ? SFX_NONE : survey(filling, fields);
        if (bad != SFX_NONE)
            return refuse_value(kinetic,
                                sfx_dg_boundary_path(kinetic->streaming.settings,
                                                     kinetic->solver.space, node->boundary,
                                                     kinetic->fields[bad].name)
                                    .text,
                                fields[bad], node->position);
    }
    return SFX_OK;
}

/* Values that vary are tried at moments all over the run, if its end is known. */
static int survey_boundaries(struct filling *filling)
{
    const struct sfx_kinetic *kinetic = filling->kinetic;
    double end = kinetic->streaming.stepper.end;
    int moments = kinetic->formulas.vary && isfinite(end) ? 32 : 1, status = SFX_OK;
    for (int i = 0; i < moments && !status; i++) {
        starpu_data_handle_t *given;
        double time = i > 0 ? end * fmod(i * 0.6180339887, 1) : 0;
        status = sfx_rim_sample(&kinetic->rim, &kinetic->formulas, (struct sfx_moments){&time, 1},
                                &given);
        FOR_EACH_TILE (tile, &kinetic->solver.tiling) {
            if (!given[tile] || status)
                continue;
            status = survey_rim(filling, tile, sfx_handle_acquire(given[tile], STARPU_R));
            starpu_data_release(given[tile]);
        }
        sfx_handles_destroy(given, kinetic->solver.tiling.local);
    }
    return status;
}

/* A gas gains speed as it expands towards the lowest pressure, though rarely much more than that of
 * sound. Where it stays as it is, only d (|u| + c) keeps relaxation from raising any disturbance.
 */
static double speed_for_gas(const struct sfx_kinetic *kinetic, const double *extremes)
{
    const double most_gain = 1.5;
    double gamma = kinetic->physics.gamma, ratio = -extremes[NEGATED_PRESSURE] / extremes[PRESSURE];
    double gain =
        gamma > 1 ? 2 / (gamma - 1) * (1 - pow(ratio, (gamma - 1) / (2 * gamma))) : -log(ratio);
    double root = sqrt(kinetic->shape.dimension), speed = extremes[NEEDED_SPEED];
    return fmax(speed + root * fmin(gain, most_gain) * extremes[SOUND_SPEED], root * speed);
}

/* It is rounded up to three digits, so that it does not depend on the layout or the processor. */
static int choose_speed(struct sfx_kinetic *kinetic, const double *extremes)
{
    const double margin = 1.1, mach = 1.0 / 15;
    double speed = extremes[NEEDED_SPEED];
    if (kinetic->shape.has_lattice)
        speed *= SFX_LATTICE_MOST_MACH / mach;
    else
        speed = margin *
                (kinetic->shape.pressure != SFX_NONE ? speed_for_gas(kinetic, extremes) : speed);
    if (!isnormal(speed))
        return sfx_refuse(kinetic->streaming.settings,
                          kinetic->shape.has_lattice ? "physics.sound_speed"
                                                     : "physics.lattice_speed",
                          "the case gives no speed to choose this from; give it, as about 15 times "
                          "the largest speed of the flow");
    double digit = pow(10, floor(log10(speed)) - 2);
    kinetic->physics.lambda = ceil(speed / digit - 1e-6) * digit;
    return SFX_OK;
}

SFX_INLINE int settle(struct sfx_variant v, const struct filling *filling,
                      struct sfx_local_subcell place)
{
    const struct sfx_kinetic *kinetic = filling->kinetic;
    struct sfx_kinetic_shape s = sfx_model_shape(v);
    double *planes[SFX_MOST_PLANES];
    find_planes(filling, place, sfx_plane_count(s), planes);
    for (int node = 0; node < place.nodes; node++) {
        double fields[SFX_MOST_FIELDS] = {0}, w[SFX_MOST_CONSERVED] = {0}, f[SFX_MOST_PLANES] = {0};
        FOR_UNROLLED (field, s.fields)
            fields[field] = planes[field][node];
        SFX_MODEL(v, conserve, &kinetic->physics, fields, w);
        if (s.has_lattice && w[0] <= 0)
            return refuse_node(kinetic, place, node, "p", w[0]);
        sfx_kinetic_push(s, &kinetic->physics, kinetic->lead, w);
        sfx_kinetic_equilibrium(v, &kinetic->physics, w, f);
        FOR_UNROLLED (plane, sfx_plane_count(s))
            planes[plane][node] = f[plane];
    }
    return SFX_OK;
}

static int settle_subcell(void *context, struct sfx_local_subcell place)
{
    const struct filling *filling = context;
#define SETTLE(model, dimension)                                                                   \
    return settle((struct sfx_variant){model, dimension}, filling, place)
    SFX_WITH_VARIANT(filling->kinetic->variant, SETTLE);
    return SFX_OK;
}

static int settle_part(void *context, int part, int parts)
{
    const struct filling *filling = context;
    return sfx_domain_visit(&filling->kinetic->streaming.domain, part, parts, settle_subcell,
                            context);
}

static int fill(struct filling *filling)
{
    struct sfx_kinetic *kinetic = filling->kinetic;
    int status = sample_fields(filling);
    if (status == SFX_OK)
        status = sfx_runtime_on_host(survey_part, filling);
    if (status == SFX_OK && sfx_kinetic_has_boundary(kinetic))
        status = survey_boundaries(filling);
    SFX_TRY(sfx_agree(status));
    MPI_Allreduce(MPI_IN_PLACE, filling->extremes, EXTREMES, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (kinetic->physics.lambda == 0)
        SFX_TRY(choose_speed(kinetic, filling->extremes));
    SFX_TRY(sfx_kinetic_prepare(kinetic, (struct sfx_clock){0}));
    const struct sfx_streaming *streaming = &kinetic->streaming;
    kinetic->lead =
        streaming->order == 2 ? sfx_streaming_stretch(streaming, streaming->stepper.step) / 2 : 0;
    return sfx_runtime_on_host(settle_part, filling);
}

int sfx_kinetic_initialise(struct sfx_solver *solver)
{
    struct sfx_kinetic *kinetic = (struct sfx_kinetic *)solver;
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct filling filling = {kinetic, .extremes = {0, 0, 0, -INFINITY}, &lock};
    for (int k = 0; k < sfx_velocity_count(kinetic->shape); k++)
        filling.cells[k] = sfx_streaming_acquire(&kinetic->f[k]);
    int status = fill(&filling);
    for (int k = 0; k < sfx_velocity_count(kinetic->shape); k++)
        sfx_array_release(&kinetic->f[k], filling.cells[k]);
    return status;
}
