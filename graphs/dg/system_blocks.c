/* A subcell's equations. With m the weights, u the fluxes and D the slopes along each axis,
 *
 *     m_i y_i + tau sum w_i D_ij (u_i + u_j) / 2 (y_j - y_i) + tau inflow_i (y_i - y_upwind) = m_i
 * b_i.
 *
 * This split form keeps constants on any mesh. Where the discrete flow has no divergence it also
 * conserves mass and cannot raise the energy. */
#include <string.h>

#include "codelets/dg/dense.h"
#include "graphs/dg/system.h"

static void add_axis(const struct sfx_system *system, const struct sfx_system_cell *cell,
                     const struct sfx_resolution *resolution, int axis, const double *fluxes,
                     const double *scales)
{
    const struct sfx_lobatto *rule = sfx_lobatto(resolution->degree[axis]);
    int stride = sfx_node_stride(resolution, axis);
    double *g = sfx_system_column(system, cell, axis);
    double *matrix = sfx_system_column(system, cell, system->dimension);
    for (ptrdiff_t i = 0; i < cell->nodes; i++) {
        int place = (int)i / stride % rule->count;
        double inflow = place == 0 ? fluxes[i] : place == rule->count - 1 ? -fluxes[i] : 0;
        g[i] = inflow > 0 ? scales[i] * inflow : 0;
        double diagonal = g[i];
        for (int m = 0; m < rule->count; m++) {
            ptrdiff_t j = i + (ptrdiff_t)(m - place) * stride;
            double entry = scales[i] * rule->weight[place] * rule->slope[place][m] *
                           (fluxes[i] + fluxes[j]) / 2;
            matrix[j * cell->pitch + i] += entry;
            diagonal -= entry;
        }
        matrix[i * cell->pitch + i] += diagonal;
    }
}

bool sfx_system_fill_block(const struct sfx_system *system, struct sfx_flow_meter *meter,
                           struct sfx_local_subcell place, double tau, bool inverted)
{
    const struct sfx_space *space = &system->domain->space;
    const struct sfx_system_cell *cell = &system->cells[place.number];
    double fluxes[3][SFX_MOST_NODES], scales[SFX_MOST_NODES];
    sfx_flow_in_subcell(meter, place.subcell, fluxes);
    sfx_subcell_weights(space, place.subcell, scales);
    size_t lines = sfx_system_lines(system->dimension, cell->nodes, cell->pitch);
    memset(sfx_system_column(system, cell, 0), 0, lines * SFX_SWEEP_LINE * sizeof(double));
    double *matrix = sfx_system_column(system, cell, system->dimension);
    for (ptrdiff_t i = 0; i < cell->nodes; i++) {
        scales[i] = tau / scales[i];
        matrix[i * cell->pitch + i] = 1;
    }
    for (int axis = 0; axis < system->dimension; axis++)
        add_axis(system, cell, sfx_resolution_of(space, place.subcell.macrocell), axis,
                 fluxes[axis], scales);
    return !inverted || SFX_SIMD(sfx_invert)(matrix, cell->nodes, cell->pitch);
}
