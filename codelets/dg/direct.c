#include "codelets/dg/direct.h"

#include <klu.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"

/* KLU reads the rows as columns, so it holds the transpose. */
struct sfx_factors {
    int size;
    struct sfx_sparse inflow;
    klu_l_common common;
    klu_l_symbolic *symbolic;
    klu_l_numeric *numeric;
    double *y;
};

static void release_sparse(struct sfx_sparse *sparse)
{
    free(sparse->first);
    free(sparse->columns);
    free(sparse->values);
}

int sfx_factors_create(int size, struct sfx_sparse matrix, struct sfx_sparse inflow,
                       struct sfx_factors **factors)
{
    struct sfx_factors *made = *factors = sfx_alloc(1, sizeof *made);
    *made = (struct sfx_factors){size, inflow, .y = sfx_alloc(size, sizeof(double))};
    klu_l_defaults(&made->common);
    made->symbolic = klu_l_analyze(size, matrix.first, matrix.columns, &made->common);
    if (made->symbolic)
        made->numeric = klu_l_factor(matrix.first, matrix.columns, matrix.values, made->symbolic,
                                     &made->common);
    release_sparse(&matrix);
    if (made->numeric)
        return SFX_OK;
    return sfx_fail(SFX_BAD_INPUT, made->common.status == KLU_SINGULAR
                                       ? "the equations are singular; take a shorter time step"
                                       : "the factors of the direct solve do not fit in memory");
}

void sfx_factors_destroy(struct sfx_factors *factors)
{
    if (!factors)
        return;
    klu_l_free_numeric(&factors->numeric, &factors->common);
    klu_l_free_symbolic(&factors->symbolic, &factors->common);
    release_sparse(&factors->inflow);
    free(factors->y);
    free(factors);
}

static void direct_cpu(void *buffers[], void *arguments)
{
    const struct sfx_direct_arguments *a = arguments;
    struct sfx_factors *factors = a->factors;
    const struct sfx_sparse *entering = &factors->inflow;
    const double *source = sfx_sweep_slice(buffers, a->source, 0);
    const double *inflow = sfx_sweep_slice(buffers, a->inflow, 0);
    struct sfx_sweep_pass pass = {
        .f = sfx_buffer(buffers, a->f), .k = sfx_buffer(buffers, a->k), .update = a->update};
    double *y = factors->y;
    // NOLINTBEGIN(clang-analyzer-core.NullDereference): there is a k if the update uses it
    for (int i = 0; i < factors->size; i++) {
        y[i] = pass.f[i] + (source ? a->tau * source[i] : 0);
        for (int64_t e = entering->first[i]; inflow && e < entering->first[i + 1]; e++)
            y[i] += entering->values[e] * inflow[entering->columns[e]];
    }
    klu_l_tsolve(factors->symbolic, factors->numeric, factors->size, 1, y, &factors->common);
    for (int i = 0; i < factors->size; i++)
        SFX_SWEEP_UPDATE(y[i], &pass, i, SFX_LOAD_NUMBER, SFX_STORE_NUMBER);
    // NOLINTEND(clang-analyzer-core.NullDereference)
}

SFX_CODELET(sfx_direct_codelet, "direct_solve", direct_cpu, NULL);
