#include "src/run/errors.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>

#include "graphs/runtime/ranks.h"
#include "graphs/runtime/runtime.h"
#include "src/output/family.h"

struct norms {
    double error, exact, volume; /* integrals: of two squares, and of 1 */
    double largest;
};

struct comparison {
    const struct sfx_solver *solver;
    const struct sfx_formula *formula;
    double time;
    int field;
    void **cells; /* the snapshot's; NULL only to try the formula */
    pthread_mutex_t lock;
    struct norms norms;
};

/* One thread's share of a comparison. */
struct tally {
    struct sfx_evaluator *evaluator;
    double time;
    struct norms norms;
};

static struct norms joined(struct norms a, struct norms b)
{
    return (struct norms){a.error + b.error, a.exact + b.exact, a.volume + b.volume,
                          fmax(a.largest, b.largest)};
}

static int compare_sample(void *context, struct sfx_sample *sample)
{
    struct tally *tally = context;
    double exact;
    sample->point.t = tally->time;
    SFX_TRY(sfx_evaluate(tally->evaluator, &sample->point, &exact));
    double error = sample->value - exact;
    double volume = sample->volume;
    tally->norms =
        joined(tally->norms,
               (struct norms){volume * error * error, volume * exact * exact, volume, fabs(error)});
    return SFX_OK;
}

static int compare_part(void *context, int part, int parts)
{
    struct comparison *comparison = context;
    const struct sfx_solver *solver = comparison->solver;
    struct tally tally = {sfx_evaluator_create(comparison->formula), comparison->time};
    const struct sfx_walk walk = {
        solver, part, parts, comparison->cells, comparison->field, compare_sample, &tally};
    int status = sfx_family_of(&solver->tiling)->walk(&walk);
    sfx_evaluator_destroy(tally.evaluator);
    pthread_mutex_lock(&comparison->lock);
    comparison->norms = joined(comparison->norms, tally.norms);
    pthread_mutex_unlock(&comparison->lock);
    return status;
}

static const struct sfx_formula *exact_formula(const struct sfx_settings *settings,
                                               const struct sfx_quantity *field)
{
    struct sfx_path path;
    snprintf(path.text, sizeof path.text, "exact.%s", field->name);
    return sfx_has(settings, path.text) ? sfx_field(settings, path.text) : NULL;
}

int sfx_errors_check(const struct sfx_settings *settings, const struct sfx_solver *solver,
                     double end_time)
{
    for (int field = 0; field < solver->field_count; field++) {
        const struct sfx_formula *formula = exact_formula(settings, &solver->fields[field]);
        if (!formula || (isinf(end_time) && sfx_formula_uses(formula) & SFX_USES_T))
            continue;
        struct comparison trial = {solver, formula, end_time, .lock = PTHREAD_MUTEX_INITIALIZER};
        SFX_TRY(sfx_runtime_on_host(compare_part, &trial));
    }
    return SFX_OK;
}

int sfx_errors_measure(const struct sfx_settings *settings, struct sfx_solver *solver,
                       struct sfx_clock now, json_t *errors)
{
    bool have_snapshot = false;
    for (int field = 0; field < solver->field_count; field++) {
        const struct sfx_formula *formula = exact_formula(settings, &solver->fields[field]);
        if (!formula)
            continue;
        if (!have_snapshot)
            solver->type->submit_snapshot(solver, now);
        have_snapshot = true;
        void **cells = sfx_array_acquire(&solver->snapshot, STARPU_R);
        struct comparison comparison = {solver, formula, now.time,
                                        field,  cells,   PTHREAD_MUTEX_INITIALIZER};
        int status = sfx_runtime_on_host(compare_part, &comparison);
        sfx_array_release(&solver->snapshot, cells);
        SFX_TRY(sfx_agree(status));
        struct norms own = comparison.norms;
        double sums[] = {own.error, own.exact, own.volume};
        MPI_Allreduce(MPI_IN_PLACE, sums, SFX_COUNT(sums), MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        MPI_Allreduce(MPI_IN_PLACE, &own.largest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        double l2 = sqrt(sums[0] / (sums[1] > 0 ? sums[1] : sums[2]));
        json_object_set_new(errors, solver->fields[field].name,
                            json_pack("{so? so?}", "l2", json_real(l2), "max",
                                      json_real(isnan(l2) ? l2 : own.largest)));
    }
    return SFX_OK;
}
