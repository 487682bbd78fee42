/* The tasks of a sweep: a task per visit, in upwind order. Nothing waits for the end of a solve, so
 * the groups upwind are already at later ones. */
#include "graphs/dg/sweep.h"

#include <string.h>

#include "codelets/dg/sweep.h"

struct task {
    struct sfx_sweep_arguments arguments;
    struct sfx_buffers buffers;
    double seconds;
};

static void begin_task(struct task *task, const struct sfx_sweep *sweep,
                       const struct sfx_implicit_solves *solves, int first)
{
    struct sfx_sweep_arguments *a = &task->arguments;
    a->dimension = sweep->problem.domain->space.mesh.dimension;
    a->first_solve = first;
    a->solves = SFX_MIN(sweep->solves_per_task, solves->count - first);
    a->stages = solves->stages;
    memcpy(a->updates, solves->updates, solves->stages * sizeof *a->updates);
    a->lane_count = a->port_count = task->buffers.count = 0;
    task->seconds = 0;
}

static void end_task(struct task *task)
{
    const struct sfx_sweep_arguments *a = &task->arguments;
    size_t size = (const char *)(a->ports + a->port_count) - (const char *)a;
    sfx_submit(&sfx_sweep_codelet, &task->buffers, a, size, task->seconds);
}

static struct sfx_sweep_slices use_given(struct task *task, struct sfx_given given, int tile,
                                         size_t components, size_t plane)
{
    size_t stride = given.varies ? components * plane : 0;
    return (struct sfx_sweep_slices){
        sfx_use(&task->buffers, given.handles ? given.handles[tile] : NULL, STARPU_R),
        given.first_plane * plane + task->arguments.first_solve * stride, stride};
}

static void add_port(struct task *task, struct sfx_sweep_slices slices, int place, int count,
                     bool leaves)
{
    struct sfx_sweep_arguments *a = &task->arguments;
    if (count > 0)
        a->ports[a->port_count++] =
            (struct sfx_sweep_port){slices, place, count, a->lane_count, leaves};
}

static void add_ports(struct task *task, const struct sfx_sweep *sweep,
                      const struct sfx_visit *visit)
{
    const struct sfx_border *borders = sweep->problem.domain->borders[visit->tile].items;
    struct sfx_work_layout work = sweep->tiles[visit->tile].work_layout;
    size_t components = sweep->problem.components;
    for (int i = visit->first_crossing; i < visit->end_crossing; i++) {
        struct sfx_crossing crossing = sweep->rounds.crossings[i];
        const struct sfx_border *border = &borders[crossing.border];
        const struct sfx_border_side *side = crossing.leaves ? &border->own : &border->other;
        int buffer = sfx_use(&task->buffers, sweep->messages[i].handles[sweep->next_set],
                             crossing.leaves ? STARPU_W : STARPU_R);
        add_port(task, (struct sfx_sweep_slices){buffer, 0, components * side->count},
                 (crossing.leaves ? work.exports : work.imports) + side->first, side->count,
                 crossing.leaves);
    }
}

static void add_lane(struct task *task, const struct sfx_sweep *sweep, size_t index,
                     const struct sfx_implicit_solves *solves)
{
    const struct sfx_visit *visit = &sweep->rounds.visits[index];
    const struct sfx_sweep_tile *tile = &sweep->tiles[visit->tile];
    struct sfx_buffers *buffers = &task->buffers;
    int pitch = solves->f->tiles[visit->tile].pitch, components = sweep->problem.components;
    int rim = sweep->problem.domain->borders[visit->tile].items->own.count;
    struct sfx_sweep_lane *lane = &task->arguments.lanes[task->arguments.lane_count];
    *lane = (struct sfx_sweep_lane){.layout = tile->layout,
                                    .first_level = sweep->ranges[index].first,
                                    .level_count = sweep->ranges[index].count,
                                    .components = components,
                                    .first_plane = solves->first_plane,
                                    .pitch = pitch,
                                    .work_pitch = tile->work_layout.size,
                                    .rim_pitch = rim,
                                    .widest = tile->widest,
                                    .usual_nodes = tile->usual_nodes,
                                    .work_arrays = tile->work_arrays,
                                    .tau = sweep->problem.tau};
    lane->buffers.f = sfx_use(buffers, solves->f->handles[visit->tile], STARPU_RW);
    lane->buffers.k =
        sfx_use(buffers, solves->k ? solves->k->handles[visit->tile] : NULL, STARPU_RW);
    lane->buffers.work = sfx_use(buffers, tile->work, STARPU_RW);
    lane->buffers.program = sfx_use(buffers, tile->program, STARPU_R);
    lane->buffers.blocks = sfx_use(buffers, tile->blocks, STARPU_R);
    lane->source = use_given(task, solves->source, visit->tile, components, pitch);
    lane->inflow.buffer = lane->outflow.buffer = SFX_NO_BUFFER;
    if (rim > 0)
        lane->inflow = use_given(task, solves->inflow, visit->tile, components, rim);
    if (rim > 0 && solves->outflow)
        lane->outflow.buffer = sfx_use(buffers, solves->outflow->handles[visit->tile], STARPU_RW);
    add_ports(task, sweep, visit);
    task->arguments.lane_count++;
    task->seconds +=
        task->arguments.solves * (visit->end_solve - visit->first_solve) * tile->solve_seconds;
}

static void submit_messages(const struct sfx_sweep *sweep, const struct sfx_visit *visit,
                            bool leaving)
{
    for (int i = visit->first_crossing; i < visit->end_crossing; i++) {
        const struct sfx_sweep_message *message = &sweep->messages[i];
        if (message->rank >= 0 && sweep->rounds.crossings[i].leaves == leaving)
            (leaving ? sfx_submit_send : sfx_submit_receive)(
                message->handles[sweep->next_set], message->rank, message->tag + sweep->next_set);
    }
}

static void submit_alone(struct sfx_sweep *sweep, const struct sfx_implicit_solves *solves)
{
    struct task task;
    for (int first = 0; first < solves->count; first += sweep->solves_per_task) {
        for (size_t visit = 0; visit < sweep->rounds.visit_count; visit++) {
            submit_messages(sweep, &sweep->rounds.visits[visit], false);
            begin_task(&task, sweep, solves, first);
            add_lane(&task, sweep, visit, solves);
            end_task(&task);
            submit_messages(sweep, &sweep->rounds.visits[visit], true);
        }
        sweep->next_set = (sweep->next_set + 1) % SFX_MESSAGE_SETS;
    }
}

/* With one group, each sweep is one visit and has no messages. */
static void submit_together(struct sfx_sweep *const *sweeps,
                            const struct sfx_implicit_solves *solves, int count)
{
    const int buffers_per_lane = 8;
    int lanes = SFX_CEIL_DIV(count, SFX_CEIL_DIV(count, SFX_MOST_LANES)); /* even shares */
    struct task task;
    for (int first = 0; first < solves->count; first += sweeps[0]->solves_per_task)
        for (int i = 0; i < count;) {
            begin_task(&task, sweeps[0], solves, first);
            for (; i < count && task.arguments.lane_count < lanes &&
                   task.buffers.count + buffers_per_lane <= SFX_MOST_BUFFERS;
                 i++)
                add_lane(&task, sweeps[i], 0, &solves[i]);
            end_task(&task);
        }
}

void sfx_sweeps_submit(struct sfx_sweep *const *sweeps, const struct sfx_implicit_solves *solves,
                       int count)
{
    const struct sfx_domain *domain = sweeps[0]->problem.domain;
    if (domain->wavefronts && domain->tiling->count == 1 && domain->tiling->local == 1)
        submit_together(sweeps, solves, count);
    else
        for (int i = 0; i < count; i++)
            submit_alone(sweeps[i], &solves[i]);
}
