#include "graphs/les/scalars_results.h"

#include <string.h>

#include "base/memory.h"
#include "codelets/scalars/watch.h"
#include "graphs/les/scalars.h"

static int count_of(const struct sfx_les *les)
{
    const struct sfx_scalars *scalars = les->additions[SFX_LES_SCALARS];
    return scalars ? scalars->count : 0;
}

static struct sfx_quantity *extend(const struct sfx_quantity *quantities, int count, int more)
{
    return memcpy(sfx_alloc(count + more, sizeof *quantities), quantities,
                  count * sizeof *quantities);
}

static struct sfx_quantity quantity(const struct sfx_scalar *scalar, enum sfx_scalar_label label)
{
    static const char *const descriptions[SFX_SCALAR_LABELS] = {
        "concentration of a passive scalar", "time average of the concentration",
        "mass of the scalar in the domain", "lowest concentration", "highest concentration"};
    return (struct sfx_quantity){scalar->labels[label], label == SFX_SCALAR_MASS ? "kg" : "kg m-3",
                                 descriptions[label]};
}

void sfx_scalars_describe_results(struct sfx_les *les)
{
    struct sfx_scalars *scalars = les->additions[SFX_LES_SCALARS];
    struct sfx_solver *solver = &les->solver;
    if (!scalars)
        return;
    const int count = scalars->count;
    scalars->first_field = solver->field_count;
    scalars->first_series = solver->series_count;
    solver->fields = scalars->fields = extend(solver->fields, solver->field_count, 2 * count);
    solver->series = scalars->series =
        extend(solver->series, solver->series_count, SFX_SCALAR_SERIES * count);
    for (int index = 0; index < count; index++) {
        const struct sfx_scalar *scalar = &scalars->items[index];
        scalars->fields[solver->field_count++] = quantity(scalar, SFX_SCALAR_FIELD);
        for (int item = 0; item < SFX_SCALAR_SERIES; item++)
            scalars->series[solver->series_count++] = quantity(scalar, SFX_SCALAR_MASS + item);
    }
    for (int index = 0; index < count && les->average.enabled; index++)
        scalars->fields[solver->field_count++] = quantity(&scalars->items[index], SFX_SCALAR_MEAN);
    solver->sums += count;
    solver->maxima += SFX_SCALAR_EXTREMES * count;
}

static void submit_each(struct sfx_les *les, struct sfx_les_task task,
                        enum starpu_data_access_mode sums)
{
    for (int index = 0; index < count_of(les); index++)
        sfx_scalar_submit(les, index,
                          &(struct sfx_scalar_task){
                              task, {[SFX_SCALAR_VALUE] = STARPU_R, [SFX_SCALAR_SUMS] = sums}});
}

void sfx_scalars_submit_average(struct sfx_les *les, const struct sfx_les_task *own)
{
    const struct sfx_les_task task = {&sfx_scalar_average_codelet, 1, .weights = {own->weights[0]}};
    submit_each(les, task, STARPU_RW);
}

void sfx_scalars_submit_measure(struct sfx_les *les, const struct sfx_les_task *own)
{
    const struct sfx_les_task task = {
        &sfx_scalar_measure_codelet,
        1,
        {[SFX_LES_SCRATCH] = STARPU_SCRATCH, [SFX_LES_TOTALS] = STARPU_RW},
        .totals = own->totals};
    submit_each(les, task, STARPU_NONE);
}

void sfx_scalars_submit_snapshot(struct sfx_les *les, const struct sfx_les_task *own)
{
    const struct sfx_les_task task = {&sfx_scalar_snapshot_codelet,
                                      2,
                                      {[SFX_LES_SNAPSHOT] = STARPU_RW},
                                      .weights = {own->weights[0], own->weights[1]}};
    submit_each(les, task, STARPU_R);
}

/* Where a label's column of the series is. */
static int column_of(const struct sfx_les *les, int index, enum sfx_scalar_label label)
{
    const struct sfx_scalars *scalars = les->additions[SFX_LES_SCALARS];
    return scalars->first_series + SFX_SCALAR_SERIES * index + (int)label - SFX_SCALAR_MASS;
}

void sfx_scalars_series_row(const struct sfx_les *les, const double *totals, double *row)
{
    const struct sfx_terrain *terrain = &les->domain.terrain;
    double area = sfx_terrain_spacing(terrain, 0) * sfx_terrain_spacing(terrain, 1);
    for (int index = 0; index < count_of(les); index++) {
        const double *extremes = totals + sfx_scalar_extremes_total(index, count_of(les));
        row[column_of(les, index, SFX_SCALAR_MASS)] = area * totals[sfx_scalar_mass_total(index)];
        row[column_of(les, index, SFX_SCALAR_MINIMUM)] = -extremes[SFX_SCALAR_NEGATED_LOWEST];
        row[column_of(les, index, SFX_SCALAR_MAXIMUM)] = extremes[SFX_SCALAR_HIGHEST];
    }
}

void sfx_scalars_conclude(const struct sfx_les *les, const double *row,
                          struct sfx_diagnostics *diagnostics)
{
    for (int index = 0; index < count_of(les); index++) {
        int column = column_of(les, index, SFX_SCALAR_MASS);
        const struct sfx_quantity *mass = &les->solver.series[column];
        sfx_report(diagnostics, mass->name, row[column], mass->unit);
    }
}
