#include "graphs/dg/segments.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "codelets/dg/sweep.h"

/* The nodes of all the sweeps that a GPU would run at once. A cell's own block counts as more. */
static double gpu_load(const struct sfx_implicit *problem, const struct sfx_system *system)
{
    const double block_bytes_per_node = 32;
    double nodes = (double)system->node_count * problem->components +
                   (double)system->block_bytes / block_bytes_per_node;
    int lanes = system->domain->tiling->count == 1 ? SFX_MIN(problem->lanes, SFX_MOST_LANES) : 1;
    return lanes * nodes;
}

/* The time that a sweep would take if it filled its device, in waits for a level. On a core a
 * wait is nearly as long as the solve of a small cell. */
static double busy_time(const struct sfx_implicit *problem, const struct sfx_system *system)
{
    const double nodes_per_wait = 60e3, on_a_core = 7;
    return system->domain->wavefronts ? gpu_load(problem, system) / nodes_per_wait
                                      : system->node_count / on_a_core;
}

int sfx_segment_length(const struct sfx_implicit *problem, const struct sfx_system *system,
                       const struct sfx_order *order, int reach)
{
    const double worthwhile = 0.8, widest_in_cache = 400e3; /* nodes in a GPU's level */
    double busy = busy_time(problem, system);
    double length = fmax(2 * reach, sqrt(reach * busy));
    if (system->domain->wavefronts)
        length = fmax(length, gpu_load(problem, system) / widest_in_cache);
    double cut = length + reach + busy * (1 + reach / length);
    /* Without repeats, several solves follow each other through the levels and share the waits. */
    bool in_file = system->domain->wavefronts && !problem->one_by_one &&
                   order->components == system->subcell_count;
    double whole = busy + (double)order->levels / (in_file ? SFX_MOST_SOLVES_PER_TASK : 1);
    return cut < worthwhile * whole ? (int)length : 0;
}

int *sfx_segments_reverse(const struct sfx_order *order, int count, int length)
{
    int segments = SFX_CEIL_DIV(order->levels, length);
    int *end = sfx_alloc(segments + 1, sizeof *end), *vertices = sfx_alloc(count, sizeof *vertices);
    for (int vertex = 0; vertex < count; vertex++)
        end[order->level[vertex] / length]++;
    for (int segment = segments - 1; segment >= 0; segment--)
        end[segment] += end[segment + 1];
    for (int i = count - 1; i >= 0; i--)
        vertices[--end[order->level[order->vertices[i]] / length]] = order->vertices[i];
    free(end);
    return vertices;
}
