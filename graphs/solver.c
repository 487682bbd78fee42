#include "graphs/solver.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "graphs/kinetic/kinetic.h"
#include "graphs/lattice_gas/lattice_gas.h"
#include "graphs/les/les.h"
#include "graphs/maxwell/maxwell.h"
#include "graphs/transport/transport.h"
#include "graphs/two_fluid/two_fluid.h"

const struct sfx_solver_type *const sfx_solver_types[] = {
    &sfx_lattice_gas,    &sfx_les_solver,     &sfx_transport_solver,
    &sfx_kinetic_solver, &sfx_maxwell_solver, &sfx_two_fluid_solver,
};

const int sfx_solver_type_count = SFX_COUNT(sfx_solver_types);

int sfx_judge_now(struct sfx_solver *solver, struct sfx_reduction *totals, struct sfx_clock now)
{
    double *record = sfx_alloc(SFX_RECORD_TOTALS + solver->sums + solver->maxima, sizeof *record);
    record[SFX_RECORD_STEP] = (double)now.step;
    record[SFX_RECORD_TIME] = now.time;
    solver->type->submit_measure(solver, totals);
    sfx_reduction_submit(totals);
    sfx_reduction_read(totals, record + SFX_RECORD_TOTALS);
    int status = solver->type->judge(solver, record);
    free(record);
    return status;
}

double *sfx_history_add(struct sfx_history *history)
{
    history->values =
        sfx_resize(history->values, history->count + 1, history->width * sizeof(double));
    return sfx_record(history, history->count++);
}

struct sfx_history sfx_history_copy(const struct sfx_history *history)
{
    struct sfx_history copy = *history;
    size_t count = (size_t)history->count * history->width;
    copy.values = sfx_alloc(count, sizeof(double));
    if (count > 0)
        memcpy(copy.values, history->values, count * sizeof(double));
    return copy;
}
