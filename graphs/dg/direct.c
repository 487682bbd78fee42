#include "graphs/dg/direct.h"

#include <stdlib.h>

#include "base/memory.h"
#include "graphs/dg/system.h"

/* Built row by row. */
struct builder {
    struct sfx_sparse sparse;
    size_t *latest; /* by column: one past its latest entry */
    int row;
};

static struct builder begin(int rows, int columns)
{
    return (struct builder){{sfx_alloc((size_t)rows + 1, sizeof(int64_t))},
                            sfx_alloc(columns, sizeof(size_t))};
}

static void add(struct builder *builder, int column, double value)
{
    struct sfx_sparse *sparse = &builder->sparse;
    if (value == 0)
        return;
    if ((int64_t)builder->latest[column] <= sparse->first[builder->row]) {
        size_t count = sparse->count, capacity = sparse->capacity;
        SFX_APPEND(sparse->columns, count, capacity) = column;
        SFX_APPEND(sparse->values, sparse->count, sparse->capacity) = 0;
        builder->latest[column] = count;
    }
    sparse->values[builder->latest[column] - 1] += value;
}

static void end_row(struct builder *builder)
{
    builder->sparse.first[++builder->row] = (int64_t)builder->sparse.count;
}

static void add_row(const struct sfx_system *system, const struct sfx_system_cell *cell, int node,
                    struct builder *matrix, struct builder *inflow)
{
    for (int j = 0; j < cell->nodes; j++)
        add(matrix, cell->node + j, sfx_system_column(system, cell, system->dimension + j)[node]);
    for (int axis = 0; axis < SFX_MIN(system->dimension, 3); axis++) {
        double g = sfx_system_column(system, cell, axis)[node];
        if (g == 0)
            continue;
        if (cell->links[axis] >= 0)
            add(matrix, system->cells[cell->links[axis]].node + node + cell->shifts[axis], -g);
        FOR_EACH_TERM (term, system, cell->links[axis]) {
            if (term->node == node && term->from.cell == SFX_IMPORTED)
                add(inflow, term->from.index, g * term->weight);
            else if (term->node == node)
                add(matrix, system->cells[term->from.cell].node + term->from.index,
                    -g * term->weight);
        }
    }
    end_row(matrix);
    end_row(inflow);
}

static int factorise(const struct sfx_system *system, struct sfx_factors **factors)
{
    int size = sfx_space_nodes(&system->domain->space);
    struct builder matrix = begin(size, size), inflow = begin(size, system->borders->other_values);
    for (int cell = 0; cell < system->cell_count; cell++)
        for (int node = 0; node < system->cells[cell].nodes; node++)
            add_row(system, &system->cells[cell], node, &matrix, &inflow);
    free(matrix.latest);
    free(inflow.latest);
    return sfx_factors_create(size, matrix.sparse, inflow.sparse, factors);
}

int sfx_direct_create(const struct sfx_implicit *problem, struct sfx_factors **factors)
{
    struct sfx_system *system = sfx_systems_lay_out(problem->domain, problem->flow);
    system->blocks = sfx_alloc(1, system->block_bytes);
    *factors = NULL;
    int status = sfx_systems_assemble(system, problem->domain, problem->flow, problem->tau, false);
    if (status == SFX_OK)
        status = factorise(system, factors);
    free(system->blocks);
    sfx_systems_release(system, problem->domain);
    return status;
}

static struct sfx_sweep_slices use(struct sfx_buffers *buffers, struct sfx_given given, int solve,
                                   size_t values)
{
    return (struct sfx_sweep_slices){
        sfx_use(buffers, given.handles ? *given.handles : NULL, STARPU_R),
        given.varies ? solve * values : 0};
}

void sfx_direct_submit(const struct sfx_implicit *problem, struct sfx_factors *factors,
                       const struct sfx_implicit_solves *solves)
{
    for (int solve = 0; solve < solves->count; solve++) {
        struct sfx_buffers buffers = {0};
        struct sfx_direct_arguments a = {factors, .tau = problem->tau,
                                         .update = solves->updates[solve % solves->stages]};
        a.f = sfx_use(&buffers, solves->f->handles[0], STARPU_RW);
        a.k = sfx_use(&buffers, solves->k ? solves->k->handles[0] : NULL, STARPU_RW);
        a.source = use(&buffers, solves->source, solve, solves->f->tiles->pitch);
        a.inflow = use(&buffers, solves->inflow, solve, problem->domain->borders->own_values);
        sfx_submit(&sfx_direct_codelet, &buffers, &a, sizeof a, 30e-9 * solves->f->tiles->columns);
    }
}
