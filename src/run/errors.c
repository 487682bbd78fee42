#include "src/run/errors.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>

#include "graphs/runtime/ranks.h"

struct norms {
    double error, exact, volume; /* integrals: of two squares, and of 1 */
    double largest;
};

struct comparison {
    const struct sfx_grid *grid;
    const struct sfx_formula *formula;
    int field;
    double time;
    pthread_mutex_t lock;
    struct norms norms;
};

static int compare_row(const struct comparison *comparison, struct sfx_evaluator *evaluator,
                       struct sfx_rows rows, int row, int level, struct norms *norms)
{
    const struct sfx_grid *grid = comparison->grid;
    const double *values =
        sfx_grid_line(grid, rows.place, rows.cells, comparison->field, row, level);
    for (int column = 0; column < rows.place->columns; column++) {
        double volume;
        struct sfx_point point =
            sfx_grid_point(grid, rows.place->x0 + column, rows.place->y0 + row, level, &volume);
        point.t = comparison->time;
        double exact;
        SFX_TRY(sfx_evaluate(evaluator, &point, &exact));
        double error = values[column] - exact;
        norms->error += volume * error * error;
        norms->exact += volume * exact * exact;
        norms->volume += volume;
        norms->largest = fmax(norms->largest, fabs(error));
    }
    return SFX_OK;
}

static int compare_rows(void *context, struct sfx_rows rows)
{
    struct comparison *comparison = context;
    struct sfx_evaluator *evaluator = sfx_evaluator_create(comparison->formula);
    struct norms norms = {0};
    int status = SFX_OK;
    for (int row = rows.begin; row < rows.end && !status; row++) {
        for (int level = 0; level < comparison->grid->cells[2] && !status; level++)
            status = compare_row(comparison, evaluator, rows, row, level, &norms);
    }
    sfx_evaluator_destroy(evaluator);
    pthread_mutex_lock(&comparison->lock);
    struct norms *all = &comparison->norms;
    *all = (struct norms){all->error + norms.error, all->exact + norms.exact,
                          all->volume + norms.volume, fmax(all->largest, norms.largest)};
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

static int try_formula(const struct sfx_formula *formula, const struct sfx_grid *grid,
                       const struct sfx_tile *place, double time)
{
    struct sfx_evaluator *evaluator = sfx_evaluator_create(formula);
    int status = SFX_OK;
    for (int line = 0; line < place->rows * grid->cells[2] && !status; line++) {
        int row = line / grid->cells[2];
        int level = line % grid->cells[2];
        for (int column = 0; column < place->columns && !status; column++) {
            double volume;
            struct sfx_point point =
                sfx_grid_point(grid, place->x0 + column, place->y0 + row, level, &volume);
            point.t = time;
            status = sfx_evaluate(evaluator, &point, &(double){0});
        }
    }
    sfx_evaluator_destroy(evaluator);
    return status;
}

int sfx_errors_check(const struct sfx_settings *settings, const struct sfx_solver *solver,
                     double end_time)
{
    for (int field = 0; field < solver->field_count; field++) {
        const struct sfx_formula *formula = exact_formula(settings, &solver->fields[field]);
        if (!formula || (isinf(end_time) && sfx_formula_uses(formula) & SFX_USES_T))
            continue;
        FOR_EACH_TILE (tile, &solver->tiling)
            SFX_TRY(try_formula(formula, &solver->grid, &solver->snapshot.tiles[tile], end_time));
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
        struct comparison comparison = {&solver->grid, formula, field, now.time,
                                        PTHREAD_MUTEX_INITIALIZER};
        SFX_TRY(sfx_agree(sfx_array_visit(&solver->snapshot, STARPU_R, compare_rows, &comparison)));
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
