#include "graphs/dg/probe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "codelets/dg/dense.h"
#include "graphs/dg/segments.h"

/* A smaller error is dropped, so that cells far from any cut cost no arithmetic and no memory. */
static const double negligible = 1e-4 * SFX_CYCLE_TOLERANCE;

/* The weight of a link along a closed ring: the cycles that remain are those of other axes. */
static const double never_cut = 1e12;

enum knowledge {
    UNSOLVED,
    EXACT,
    INEXACT
};

struct sfx_probe {
    const struct sfx_system *system;
    struct sfx_solve_list *solves;
    size_t most_solves;
    struct sfx_order order;
    int *in_segments; /* NULL, or the cells as sfx_segments_reverse orders them */
    struct sfx_graph downstream;
    bool *needed; /* by border */
    struct probed {
        unsigned char knowledge;
        bool stale, imports;
        bool
            is_due; /* its stand-in was solved since, and a subcell's last solve must follow that */
    } * cells;
    double *errors; /* by node, of the inexact cells */
    double *imported;
};

/* Positive and rough, so that no mode is missing from it. */
static double first_error(int index)
{
    return 1 + 0.5 * sfx_noise(0, index);
}

static double error_of(const struct sfx_probe *probe, struct sfx_system_value value)
{
    if (value.cell == SFX_IMPORTED)
        return probe->imported[value.index];
    int node = probe->system->cells[value.cell].node + value.index;
    enum knowledge knowledge = probe->cells[value.cell].knowledge;
    return knowledge == EXACT ? 0 : knowledge == INEXACT ? probe->errors[node] : first_error(node);
}

static void note_import(struct sfx_probe *probe, int cell, int index)
{
    const struct sfx_border *borders = probe->system->borders->items;
    int border = 0;
    while (index >= borders[border].other.first + borders[border].other.count)
        border++;
    probe->needed[border] = true;
    probe->cells[cell].imports |= border > 0;
}

static void add_edges(struct sfx_probe *probe, int number, struct sfx_graph *graph,
                      double inflows[3])
{
    const struct sfx_system *system = probe->system;
    const struct sfx_system_cell *cell = &system->cells[number];
    for (int axis = 0; axis < SFX_MIN(system->dimension, 3); axis++) {
        const double *g = sfx_system_column(system, cell, axis);
        if (number == 0 || cell->block != cell[-1].block) {
            inflows[axis] = 0;
            for (int node = 0; node < cell->nodes; node++)
                inflows[axis] += g[node];
        }
        double weight = cell->closed_axes >> axis & 1 ? never_cut : inflows[axis];
        if (cell->links[axis] >= 0)
            sfx_graph_add(graph, cell->links[axis], weight);
        FOR_EACH_TERM (term, system, cell->links[axis]) {
            if (term->from.cell == SFX_IMPORTED)
                note_import(probe, number, term->from.index);
            else
                sfx_graph_add(graph, term->from.cell, g[term->node] * fabs(term->weight));
        }
    }
    if (sfx_system_stand_in(system, number) >= 0)
        sfx_graph_add(graph, cell->twin, never_cut);
    sfx_graph_next(graph);
}

/* The spare solves of the whole mesh are fewer for large cells, so that a refusal comes as soon. */
static size_t most_solves(const struct sfx_system *system)
{
    const double per_cell = 16, spare_solves = 0x1p25, spare_products = 0x1p33;
    const struct sfx_groups *groups = &system->domain->groups;
    double nodes = (double)system->node_count / system->cell_count;
    double spare = fmin(spare_solves, spare_products / (nodes * nodes));
    return (size_t)fmin(per_cell * system->cell_count + spare / groups->count, INT32_MAX);
}

static bool has_exact_inflow(const struct sfx_probe *probe, const struct sfx_system_cell *cell)
{
    for (int axis = 0; axis < 3; axis++) {
        if (cell->links[axis] >= 0 && probe->cells[cell->links[axis]].knowledge != EXACT)
            return false;
        FOR_EACH_TERM (term, probe->system, cell->links[axis])
            if (error_of(probe, term->from) != 0)
                return false;
    }
    return true;
}

/* Returns the largest error that a solve would leave. */
static double try_solve(const struct sfx_probe *probe, const struct sfx_system_cell *cell,
                        double *errors)
{
    const struct sfx_system *system = probe->system;
    double right[SFX_MOST_NODES], largest = 0;
    memset(right, 0, cell->nodes * sizeof *right);
    for (int axis = 0; axis < SFX_MIN(system->dimension, 3); axis++) {
        const double *g = sfx_system_column(system, cell, axis);
        for (int node = 0; node < cell->nodes && cell->links[axis] >= 0; node++) {
            struct sfx_system_value match = {cell->links[axis], node + cell->shifts[axis]};
            right[node] += g[node] != 0 ? g[node] * error_of(probe, match) : 0;
        }
        FOR_EACH_TERM (term, system, cell->links[axis])
            right[term->node] += g[term->node] * term->weight * error_of(probe, term->from);
    }
    SFX_SIMD(sfx_multiply)
    (sfx_system_column(system, cell, system->dimension), cell->nodes, cell->pitch, right, errors);
    for (int node = 0; node < cell->nodes; node++)
        largest = fabs(errors[node]) <= largest ? largest : fabs(errors[node]);
    return largest;
}

static bool would_change(const struct sfx_probe *probe, int number, const double *errors)
{
    for (int node = 0; node < probe->system->cells[number].nodes; node++) {
        double before = error_of(probe, (struct sfx_system_value){number, node});
        if (!(fabs((errors ? errors[node] : 0) - before) <= SFX_CYCLE_TOLERANCE))
            return true;
    }
    return false;
}

/* NULL for no errors. */
static void remember(struct sfx_probe *probe, int number, const double *errors)
{
    const struct sfx_system_cell *cell = &probe->system->cells[number];
    probe->cells[number].knowledge = errors ? INEXACT : EXACT;
    if (errors)
        memcpy(probe->errors + cell->node, errors, cell->nodes * sizeof *errors);
}

static bool solve_if_worthwhile(struct sfx_probe *probe, int number)
{
    const struct sfx_system_cell *cell = &probe->system->cells[number];
    struct probed *probed = &probe->cells[number];
    double errors[SFX_MOST_NODES];
    bool exact = has_exact_inflow(probe, cell) || try_solve(probe, cell, errors) < negligible;
    probed->stale = false;
    if (probed->knowledge != UNSOLVED && !probed->is_due &&
        !would_change(probe, number, exact ? NULL : errors))
        return false;
    remember(probe, number, exact ? NULL : errors);
    probe->cells[sfx_system_original(probe->system, number)].is_due = true;
    probed->is_due = false;
    FOR_EACH_EDGE (edge, &probe->downstream, number)
        probe->cells[edge->vertex].stale = true;
    SFX_APPEND(probe->solves->cells, probe->solves->count, probe->solves->capacity) = number;
    return true;
}

/* For how many levels an error lasts that starts halfway through the sweep. It must be the only
 * one, and leaves the cells in any state. */
static int measure_reach(struct sfx_probe *probe)
{
    const int *level = probe->order.level, start = probe->order.levels / 2;
    int reach = SFX_LEAST_REACH;
    for (int cell = 0; cell < probe->system->cell_count; cell++)
        probe->cells[cell].knowledge = level[cell] == start ? UNSOLVED : EXACT;
    for (int i = 0; i < probe->system->cell_count; i++) {
        int number = probe->order.vertices[i];
        const struct sfx_system_cell *cell = &probe->system->cells[number];
        double errors[SFX_MOST_NODES];
        if (level[number] <= start || has_exact_inflow(probe, cell) ||
            try_solve(probe, cell, errors) <= SFX_CYCLE_TOLERANCE)
            continue;
        remember(probe, number, errors);
        reach = SFX_MAX(reach, level[number] - start);
    }
    return reach;
}

static void cut_into_segments(struct sfx_probe *probe, const struct sfx_implicit *problem)
{
    const struct sfx_system *system = probe->system;
    if (sfx_segment_length(problem, system, &probe->order, SFX_LEAST_REACH) == 0)
        return;
    int length = sfx_segment_length(problem, system, &probe->order, measure_reach(probe));
    if (length > 0)
        probe->in_segments = sfx_segments_reverse(&probe->order, system->cell_count, length);
}

static void seed_errors(struct sfx_probe *probe, bool only_inflow)
{
    const struct sfx_borders *borders = probe->system->borders;
    for (int index = 0; index < borders->other_values; index++)
        if ((index < borders->items[0].other.count) == only_inflow)
            probe->imported[index] = first_error(index);
    for (int cell = 0; cell < probe->system->cell_count; cell++) {
        probe->cells[cell].knowledge = only_inflow ? EXACT : UNSOLVED;
        probe->cells[cell].stale = true;
    }
}

struct sfx_probe *sfx_probe_create(const struct sfx_implicit *problem,
                                   const struct sfx_system *system, struct sfx_solve_list *solves,
                                   bool only_inflow)
{
    const struct sfx_borders *borders = system->borders;
    struct sfx_probe *probe = sfx_alloc(1, sizeof *probe);
    *probe = (struct sfx_probe){
        .system = system,
        .solves = solves,
        .most_solves = most_solves(system),
        .needed = sfx_alloc(borders->count, sizeof(bool)),
        .cells = sfx_alloc(system->cell_count, sizeof(struct probed)),
        .errors = sfx_alloc(system->node_count, sizeof(double)),
        .imported = sfx_alloc(borders->other_values, sizeof(double)),
    };
    struct sfx_graph upstream;
    double inflows[3] = {0};
    sfx_graph_begin(&upstream, system->cell_count);
    for (int cell = 0; cell < system->cell_count; cell++)
        add_edges(probe, cell, &upstream, inflows);
    sfx_graph_order(&upstream, &probe->order);
    sfx_graph_reverse(&upstream, &probe->downstream);
    sfx_graph_release(&upstream);
    cut_into_segments(probe, problem);
    seed_errors(probe, only_inflow);
    return probe;
}

void sfx_probe_destroy(struct sfx_probe *probe)
{
    sfx_order_release(&probe->order);
    sfx_graph_release(&probe->downstream);
    free(probe->in_segments);
    free(probe->needed);
    free(probe->cells);
    free(probe->errors);
    free(probe->imported);
    free(probe);
}

bool sfx_probe_needs(const struct sfx_probe *probe, int border)
{
    return probe->needed[border];
}

void sfx_probe_import(struct sfx_probe *probe, int border, const double *errors)
{
    const struct sfx_border_side *side = &probe->system->borders->items[border].other;
    memcpy(probe->imported + side->first, errors, side->count * sizeof *errors);
    for (int cell = 0; cell < probe->system->cell_count; cell++)
        probe->cells[cell].stale |= probe->cells[cell].imports;
}

void sfx_probe_export(const struct sfx_probe *probe, int border, double *errors)
{
    struct sfx_system_value *values = sfx_system_exports(probe->system, border);
    for (int i = 0; i < probe->system->borders->items[border].own.count; i++)
        errors[i] = error_of(probe, values[i]);
    free(values);
}

/* Returns whether any was solved. */
static bool solve_stale(struct sfx_probe *probe, const int *cells, int count)
{
    bool changed = false;
    for (int i = 0; i < count; i++)
        changed |= probe->cells[cells[i]].stale && solve_if_worthwhile(probe, cells[i]);
    return changed;
}

/* Whether a component's cells mostly feed one other each, so that they must be solved in turn. */
static bool is_long_ring(const struct sfx_probe *probe, int first, int end)
{
    const int shortest = 24, *component = probe->order.component;
    int edges = 0;
    for (int i = first; i < end && end - first >= shortest; i++)
        FOR_EACH_EDGE (edge, &probe->downstream, probe->order.vertices[i])
            edges += component[edge->vertex] == component[probe->order.vertices[i]];
    return edges > 0 && edges < 1.25 * (end - first);
}

static bool settle_cycles(struct sfx_probe *probe, bool defers_rings)
{
    const int *cells = probe->order.vertices;
    for (int first = 0, end = 0; first < probe->system->cell_count; first = end) {
        end = sfx_component_end(&probe->order, probe->system->cell_count, first);
        bool only_once = defers_rings && is_long_ring(probe, first, end);
        for (bool changed = true; changed; changed &= !only_once) {
            changed = solve_stale(probe, cells + first, end - first);
            if (probe->solves->count > probe->most_solves)
                return false;
        }
    }
    return true;
}

/* The second pass mends the cuts. What it changes behind those of cycles crosses the others anew.
 */
static void settle_segments(struct sfx_probe *probe)
{
    const int most_passes = 6;
    for (int pass = 0; pass < most_passes; pass++)
        if (!solve_stale(probe, probe->in_segments, probe->system->cell_count))
            return;
}

/* Along a periodic axis each row is a ring. If one had to settle before the next began, the whole
 * sweep would be a single chain, with nothing to solve side by side. */
bool sfx_probe_visit(struct sfx_probe *probe)
{
    if (probe->in_segments)
        settle_segments(probe);
    return settle_cycles(probe, true) && settle_cycles(probe, false);
}
