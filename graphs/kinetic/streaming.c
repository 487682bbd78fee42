#include "graphs/kinetic/streaming.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "graphs/dg/configure.h"
#include "graphs/runtime/ranks.h"
#include "meshes/blocks.h"

/* Palindromic compositions of a symmetric step, up to their middles: Suzuki's of order 4, and Kahan
 * and Li's of order 6. */
static const double suzuki[] = {0.41449077179437573714, 0.41449077179437573714,
                                -0.65796308717750294857};
static const double kahan_li[] = {0.39216144400731413928, 0.33259913678935943860,
                                  -0.70624617255763935981, 0.08221359629355080023,
                                  0.79854399093482996340};

static void add(struct sfx_streaming *streaming, bool relaxes, double share)
{
    streaming->substeps[streaming->substep_count++] = (struct sfx_substep){relaxes, share};
}

static void add_symmetric(struct sfx_streaming *streaming, double share)
{
    add(streaming, false, share / 2);
    add(streaming, true, share);
    add(streaming, false, share / 2);
}

/* Without a relaxation time, relaxing reflects f about its equilibrium however short the step. So
 * it takes two such steps to make one that tends to the identity, and that can be composed. */
static void compose(struct sfx_streaming *streaming, const double *shares, int count)
{
    for (int i = 0; i < 2 * (2 * count - 1); i++)
        add_symmetric(streaming, shares[SFX_MIN(i / 2, 2 * count - 2 - i / 2)] / 2);
}

int sfx_streaming_configure(struct sfx_streaming *streaming, struct sfx_solver *solver,
                            const struct sfx_settings *settings, struct sfx_clock end,
                            enum sfx_splitting splitting)
{
    int parts = splitting == SFX_SPLIT_TWICE ? 2 : 1;
    streaming->settings = settings;
    streaming->order = 2 + 2 * sfx_choice(settings, "time.order");
    streaming->most_sets = streaming->order == 6 ? SFX_MOST_SWEEP_SETS : streaming->order;
    if (streaming->order == 6) {
        compose(streaming, kahan_li, SFX_COUNT(kahan_li));
    } else if (streaming->order == 4) {
        compose(streaming, suzuki, SFX_COUNT(suzuki));
    } else if (splitting == SFX_SPLIT_SYMMETRIC) {
        add_symmetric(streaming, 1);
    } else {
        for (int i = 0; i < 2 * parts; i++)
            add(streaming, i % 2, 1.0 / parts);
    }
    sfx_stepper_configure(&streaming->stepper, settings, end, parts);
    solver->core_seconds =
        fmin((double)end.step,
             streaming->stepper.is_exact ? end.time / streaming->stepper.wanted : 1000);
    SFX_TRY(sfx_dg_configure(settings, &streaming->domain.space, solver));
    SFX_TRY(sfx_dg_check_unturned(settings, solver->space));
    sfx_space_cut_blocks(&streaming->domain.space);
    return SFX_OK;
}

static int sweeps_per_step(const struct sfx_streaming *streaming)
{
    int count = 0;
    for (int i = 0; i < streaming->substep_count; i++)
        count += !streaming->substeps[i].relaxes;
    return count;
}

static double step_seconds(const struct sfx_streaming *streaming, const struct sfx_solver *solver)
{
    return 1.5e-9 * solver->unknowns * sweeps_per_step(streaming);
}

void sfx_streaming_estimate(const struct sfx_streaming *streaming, struct sfx_solver *solver)
{
    solver->core_seconds *= step_seconds(streaming, solver);
}

/* A relaxation reads all the planes at once, which a pitch of whole pages would put in the same
 * sets of the cache. */
struct sfx_array_shape sfx_streaming_shape(const struct sfx_streaming *streaming, int planes)
{
    struct sfx_array_shape shape = sfx_domain_shape(&streaming->domain, planes);
    shape.is_staggered = true;
    return shape;
}

void **sfx_streaming_acquire(struct sfx_array *array)
{
    void **cells = sfx_array_acquire(array, STARPU_W);
    FOR_EACH_TILE (tile, array->tiling) {
        const struct sfx_tile *place = &array->tiles[tile];
        for (int plane = 0; plane < place->planes; plane++)
            memset((double *)cells[tile] + sfx_tile_index(place, 0, plane, place->columns), 0,
                   (place->pitch - place->columns) * sizeof(double));
    }
    return cells;
}

/* The velocities keep the workers busy, and each cut adds to the cycles of a periodic mesh. So
 * there are no more groups than the relaxation needs. */
void sfx_streaming_decompose(struct sfx_streaming *streaming, struct sfx_solver *solver,
                             const struct sfx_layout *layout)
{
    struct sfx_domain *domain = &streaming->domain;
    int count = sfx_layout_tiles(layout, 1e-9 * solver->unknowns / streaming->velocity_count);
    if (layout->tiles == 0 && layout->all_cuda_workers == 0)
        count = SFX_MIN(count, SFX_ROUND_UP(layout->all_cpu_workers, sfx_rank_count()));
    sfx_domain_cut(domain, solver, layout, count, NULL);
    solver->snapshot.shape = sfx_streaming_shape(streaming, solver->field_count);
    struct sfx_array_shape plane = sfx_domain_shape(domain, 1);
    int sets = streaming->most_sets / 2, planes = (int)(solver->unknowns / plane.columns);
    solver->bytes = (planes + solver->field_count) * sfx_array_bytes(&solver->tiling, &plane) +
                    sets * streaming->velocity_count *
                        sfx_sweep_bytes(domain, &(struct sfx_flow){&domain->space},
                                        streaming->velocities->components, true);
}

static void release_set(const struct sfx_streaming *streaming, struct sfx_sweep_set *set)
{
    for (int k = 0; set->sweeps && k < streaming->velocity_count; k++)
        sfx_sweep_destroy(set->sweeps[k]);
    free(set->sweeps);
    *set = (struct sfx_sweep_set){0};
}

static int plan_set(const struct sfx_streaming *streaming, struct sfx_sweep_set *set)
{
    const struct sfx_domain *domain = &streaming->domain;
    int count = streaming->velocity_count;
    struct sfx_flow *flows = sfx_alloc(count, sizeof *flows);
    struct sfx_implicit *problems = sfx_alloc(count, sizeof *problems);
    for (int k = 0; k < count; k++) {
        const struct sfx_velocity *velocity = &streaming->velocities[k];
        flows[k] =
            (struct sfx_flow){&domain->space, {velocity->v[0], velocity->v[1], velocity->v[2]}};
        problems[k] = (struct sfx_implicit){
            domain,
            &flows[k],
            set->tau,
            velocity->components,
            .at_once = domain->workers > 2 * count || sfx_rank_count() > 2,
            .traced = streaming->traced,
            .has_correction = velocity->traces && 2 * set->tau <= streaming->longest_corrected,
            .one_by_one = true,
            .lanes = count};
    }
    int status = sfx_sweeps_create(problems, count, set->sweeps);
    free(flows);
    free(problems);
    return status == SFX_OK ? SFX_OK
                            : sfx_refuse(streaming->settings, "time", "%s", sfx_error_message());
}

/* Moves the sweeps for a transport over h to the front, in place of the oldest if they are new. */
static int find_sweeps(struct sfx_streaming *streaming, double h)
{
    struct sfx_sweep_set *sets = streaming->sets;
    int index = 0;
    while (index < streaming->most_sets - 1 && sets[index].tau != fabs(h) / 2)
        index++;
    struct sfx_sweep_set found = sets[index];
    memmove(sets + 1, sets, index * sizeof *sets);
    *sets = found;
    if (sets->tau == fabs(h) / 2)
        return SFX_OK;
    release_set(streaming, sets);
    *sets =
        (struct sfx_sweep_set){fabs(h) / 2, sfx_alloc(streaming->velocity_count, sizeof(void *))};
    return plan_set(streaming, sets);
}

/* Up to CFL 2 the upwinding damps enough. The error is the share times the step, so of order 2. */
double sfx_streaming_kept(const struct sfx_streaming *streaming, double length)
{
    const double least_cfl = 2.001, half_cfl = 300, most = 0.125;
    double excess = length / streaming->crossing - least_cfl;
    return streaming->may_keep && excess > 0 ? fmin(excess / (excess + half_cfl), most) : 0;
}

double sfx_streaming_stretch(const struct sfx_streaming *streaming, double length)
{
    return length / (1 - sfx_streaming_kept(streaming, length));
}

int sfx_streaming_start(struct sfx_streaming *streaming, struct sfx_clock now, double speed)
{
    struct sfx_stepper *stepper = &streaming->stepper;
    double crossing = sfx_space_smallest_gap(&streaming->domain.space) / speed;
    streaming->crossing = crossing;
    /* A correction is stable only while little of it leaves again within the same transport. */
    streaming->longest_corrected = streaming->may_correct ? 1.001 * crossing : 0;
    sfx_stepper_set_crossing(stepper, crossing);
    SFX_TRY(sfx_stepper_start(stepper, streaming->settings, now));
    struct sfx_stride first =
        sfx_stepper_plan(stepper, now, (struct sfx_clock){now.step + 1, stepper->end}, 1);
    double length = sfx_streaming_stretch(streaming, first.length);
    for (int i = 0; i < streaming->substep_count && now.time < stepper->end; i++)
        if (!streaming->substeps[i].relaxes)
            SFX_TRY(find_sweeps(streaming, streaming->substeps[i].share * length));
    return SFX_OK;
}

void sfx_streaming_release(struct sfx_streaming *streaming)
{
    for (int i = 0; i < SFX_MOST_SWEEP_SETS; i++)
        release_set(streaming, &streaming->sets[i]);
    free(streaming->velocities);
    sfx_domain_release(&streaming->domain);
}

struct sfx_stride sfx_streaming_stride(const struct sfx_streaming *streaming,
                                       const struct sfx_solver *solver, struct sfx_clock now,
                                       struct sfx_clock limit)
{
    const double most_tasks = 500, longest_round = 0.25;
    const struct sfx_domain *domain = &streaming->domain;
    int tiles = SFX_CEIL_DIV(domain->tiling->count, sfx_rank_count());
    double tasks = (double)sweeps_per_step(streaming) * streaming->velocity_count * tiles;
    double steps =
        fmin(most_tasks / tasks, longest_round * domain->workers / step_seconds(streaming, solver));
    return sfx_stepper_plan(&streaming->stepper, now, limit, (int)fmax(steps, 1));
}

/* Backwards in time a velocity moves like its opposite does forwards, which keeps the upwinding
 * dissipative. */
static void submit_sweeps(struct sfx_streaming *streaming, double h, const struct sfx_array *inflow,
                          bool corrects)
{
    const struct sfx_sweep_update crank_nicolson = {.step = 2, .corrects = corrects};
    struct sfx_sweep **sweeps = sfx_alloc(streaming->velocity_count, sizeof(void *));
    struct sfx_implicit_solves *solves = sfx_alloc(streaming->velocity_count, sizeof *solves);
    for (int k = 0; k < streaming->velocity_count; k++) {
        const struct sfx_velocity *velocity = &streaming->velocities[k];
        sweeps[k] = streaming->sets->sweeps[h < 0 ? velocity->opposite : k];
        sweeps[k] = corrects ? sweeps[k]->correction : sweeps[k];
        solves[k] = (struct sfx_implicit_solves){
            .f = velocity->f,
            .first_plane = velocity->first_plane,
            .inflow = {inflow ? inflow->handles : NULL, .first_plane = velocity->inflow_plane},
            .outflow = corrects ? NULL : velocity->traces,
            .updates = &crank_nicolson,
            .stages = 1,
            .count = 1};
    }
    sfx_sweeps_submit(sweeps, solves, streaming->velocity_count);
    free(sweeps);
    free(solves);
}

int sfx_streaming_submit(struct sfx_streaming *streaming, double h, const struct sfx_array *inflow)
{
    SFX_TRY(find_sweeps(streaming, h));
    submit_sweeps(streaming, h, inflow, false);
    return SFX_OK;
}

void sfx_streaming_correct(struct sfx_streaming *streaming, double h,
                           const struct sfx_array *change)
{
    if (streaming->sets->sweeps[0]->correction)
        submit_sweeps(streaming, h, change, true);
}

/* Over a time -h, relaxing multiplies the departure from equilibrium by (2 tau + h) / (2 tau - h).
 */
int sfx_streaming_check_relaxation(const struct sfx_streaming *streaming, double time)
{
    const double most_growth = 1.5;
    for (int i = 0; i < streaming->substep_count; i++) {
        double h = -streaming->substeps[i].share * streaming->stepper.step;
        if (streaming->substeps[i].relaxes && 2 * time + h > most_growth * fabs(2 * time - h))
            return sfx_refuse(streaming->settings, "time.order",
                              "a negative substep of %.3g is too close to the relaxation time of "
                              "%.3g; use order 2, or a step that is much longer or much shorter",
                              h, time);
    }
    return SFX_OK;
}

void sfx_streaming_report(const struct sfx_streaming *streaming,
                          struct sfx_diagnostics *diagnostics)
{
    double repeats = 0;
    for (int k = 0; k < streaming->velocity_count; k++)
        repeats += streaming->sets->sweeps ? streaming->sets->sweeps[k]->repeats : NAN;
    sfx_report(diagnostics, "time_step", streaming->stepper.step, "");
    sfx_report(diagnostics, "solves_per_subcell", repeats / streaming->velocity_count, "");
}
