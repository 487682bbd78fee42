/* The totals over one group from which the time series are made. They leave out the layer. */
#ifndef SFX_CODELETS_MAXWELL_MEASURE_H
#define SFX_CODELETS_MAXWELL_MEASURE_H

#include "codelets/maxwell/stage.h"

enum sfx_maxwell_total {
    SFX_MAXWELL_ELECTRIC, /* energy */
    SFX_MAXWELL_MAGNETIC,
    SFX_MAXWELL_SUMS,
    SFX_MAXWELL_PEAK = SFX_MAXWELL_SUMS, /* of E squared */
    SFX_MAXWELL_TOTALS,
    SFX_MAXWELL_MEASURE_BLOCKS = 1024 /* each has its totals in the scratch */
};

struct sfx_maxwell_measure {
    struct sfx_maxwell_plan plan;
    struct sfx_maxwell_layout layout;
    const double *fields;
    int pitch, first_total;
    struct {
        int plan, fields, partials, totals;
    } buffers;
    int batch_count;
    struct sfx_maxwell_batch batches[2 * SFX_MOST_BATCHES];
};

static inline void sfx_maxwell_find_measured(struct sfx_maxwell_measure *m, void *buffers[])
{
    m->plan = sfx_maxwell_plan_at(sfx_buffer(buffers, m->buffers.plan), m->layout);
    m->fields = sfx_maxwell_planes(buffers, m->buffers.fields);
}

SFX_INLINE void sfx_maxwell_measure_node(const struct sfx_maxwell_measure *m,
                                         const struct sfx_maxwell_batch *batch, int index, int i,
                                         double *totals)
{
    const struct sfx_maxwell_cell *cell = &m->plan.cells[batch->first + index];
    if (cell->layer != SFX_NO_LAYER)
        return;
    const struct sfx_maxwell_material *material = &m->plan.materials[cell->material];
    const double *geometry = m->plan.numbers + cell->geometry;
    double values[SFX_MAXWELL_FIELDS];
    sfx_maxwell_load(m->fields, m->pitch, cell->node + i, values);
    double weight =
        m->plan.numbers[batch->tables + (size_t)SFX_TABLE_WEIGHT * batch->pitch + i] /
        geometry[batch->curved ? SFX_INVERSE_JACOBIAN * batch->nodes + i : SFX_INVERSE_JACOBIAN];
    double square = sfx_pack_dot(values, values, 3);
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every task has the plan
    totals[SFX_MAXWELL_ELECTRIC] += weight * material->permittivity * square / 2;
    totals[SFX_MAXWELL_MAGNETIC] +=
        weight * material->permeability * sfx_pack_dot(values + 3, values + 3, 3) / 2;
    totals[SFX_MAXWELL_PEAK] = SFX_MAX(square, totals[SFX_MAXWELL_PEAK]);
}

extern struct starpu_codelet sfx_maxwell_measure_codelet;
SFX_C_LINKAGE void sfx_maxwell_measure_cuda(void *buffers[], void *arguments);

#endif
