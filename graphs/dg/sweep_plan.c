/* All that a sweep needs, made once for each step size. */
#include <malloc.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "codelets/dg/sweep.h"
#include "graphs/dg/sweep.h"
#include "graphs/runtime/ranks.h"
#include "graphs/runtime/runtime.h"

enum {
    MOST_SOLVES_PER_TASK = 12
};

struct planning {
    struct sfx_sweep *sweep;
    struct sfx_system *systems;
    struct sfx_schedule *schedules;
};

static int make_schedules(void *context, int part, int parts)
{
    const struct planning *planning = context;
    struct sfx_sweep *sweep = planning->sweep;
    for (int tile = part; tile < sweep->problem.domain->tiling->local; tile += parts)
        sfx_schedule_make(&planning->schedules[tile], &planning->systems[tile], &sweep->problem,
                          &sweep->rounds, sweep->ranges);
    return SFX_OK;
}

/* A cell's own block comes from memory, and a shared one from the cache. */
static double solve_seconds(const struct sfx_system *system, int components)
{
    double nodes = (double)system->domain->groups.nodes[system->group] / system->cell_count;
    return components * nodes * (0.6e-9 + 0.03e-9 * nodes) +
           0.1e-9 * (double)system->block_bytes / system->cell_count;
}

/* Where a wavefront cannot fill a GPU, successive solves follow each other through the levels. That
 * needs each cell to be solved once. */
static int count_work_arrays(const struct sfx_sweep *sweep, const struct sfx_system *system,
                             int tile, int widest)
{
    const int nodes_to_fill_a_gpu = 1 << 20;
    if (!system->domain->wavefronts || sweep->problem.one_by_one || sweep->rounds.has_cycle ||
        sweep->rounds.solves[tile].count != (size_t)system->cell_count)
        return 1;
    int count = MOST_SOLVES_PER_TASK;
    while (count > 1 && (MOST_SOLVES_PER_TASK % count != 0 || widest > nodes_to_fill_a_gpu / count))
        count--;
    return count;
}

static void store_program(struct sfx_sweep_tile *tile, const struct sfx_schedule *schedule,
                          int components)
{
    tile->program = sfx_handle_create(sfx_schedule_layout(schedule, &tile->layout));
    sfx_schedule_store(schedule, sfx_handle_acquire(tile->program, STARPU_W));
    starpu_data_release(tile->program);
    tile->work_layout = schedule->work;
    tile->widest = schedule->widest;
    tile->usual_nodes = schedule->usual_nodes;
    tile->work = sfx_handle_create((size_t)tile->work_arrays * components * schedule->work.size *
                                   sizeof(double));
    sfx_submit_zero(tile->work);
}

static void make_programs(struct sfx_sweep *sweep, struct sfx_system *systems)
{
    const struct sfx_tiling *tiling = sweep->problem.domain->tiling;
    struct planning planning = {sweep, systems,
                                sfx_alloc(tiling->local, sizeof(struct sfx_schedule))};
    sweep->ranges = sfx_alloc(sweep->rounds.visit_count, sizeof *sweep->ranges);
    sfx_runtime_on_host(make_schedules, &planning);
    FOR_EACH_TILE (tile, tiling) {
        sweep->tiles[tile].work_arrays =
            count_work_arrays(sweep, &systems[tile], tile, planning.schedules[tile].widest);
        store_program(&sweep->tiles[tile], &planning.schedules[tile], sweep->problem.components);
        sweep->tiles[tile].solve_seconds = solve_seconds(&systems[tile], sweep->problem.components);
        sfx_schedule_release(&planning.schedules[tile]);
        free(sweep->rounds.solves[tile].cells);
        sweep->rounds.solves[tile].cells = NULL;
    }
    free(planning.schedules);
}

static const struct sfx_border *border_of(const struct sfx_sweep *sweep,
                                          const struct sfx_visit *visit, int crossing)
{
    return &sweep->problem.domain->borders[visit->tile]
                .items[sweep->rounds.crossings[crossing].border];
}

/* Without a cycle between groups, a task can take several solves: it then outlasts StarPU's
 * overhead and finds its data in the cache, but its messages hold the faces of them all. */
static void choose_solves_per_task(struct sfx_sweep *sweep, const struct sfx_system *systems)
{
    const double message_share = 0.25, spare_values = 1e6;
    const struct sfx_domain *domain = sweep->problem.domain;
    const double longest_task = domain->wavefronts ? 2 : 10e-3; /* on a core */
    double sent = 0, seconds = 0, solves = 0, cells = 0;
    for (size_t v = 0; v < sweep->rounds.visit_count; v++) {
        const struct sfx_visit *visit = &sweep->rounds.visits[v];
        for (int i = visit->first_crossing; i < visit->end_crossing; i++)
            sent += sweep->rounds.crossings[i].leaves ? border_of(sweep, visit, i)->own.count : 0;
    }
    FOR_EACH_TILE (tile, domain->tiling) {
        seconds += (double)sweep->rounds.solves[tile].count * sweep->tiles[tile].solve_seconds;
        solves += (double)sweep->rounds.solves[tile].count;
        cells += systems[tile].cell_count;
    }
    double sums[] = {sent, seconds, solves, cells};
    MPI_Allreduce(MPI_IN_PLACE, sums, SFX_COUNT(sums), MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    double room =
        fmax(message_share * sfx_space_nodes(&domain->space), spare_values) / (sums[0] + 1);
    double fitting = fmin(room, longest_task * domain->tiling->count / sums[1]);
    sweep->solves_per_task = sweep->rounds.has_cycle || sweep->problem.one_by_one
                                 ? 1
                                 : (int)fmax(1, fmin(MOST_SOLVES_PER_TASK, fitting));
    sweep->repeats = sums[2] / sums[3];
    MPI_Bcast(&sweep->solves_per_task, 1, MPI_INT, 0, MPI_COMM_WORLD);
}

/* The visit of a local group that sent the values; it lies at most a round back. `latest` is
 * by tile: its last visit before the receiver's. */
static const struct sfx_sweep_message *find_sender(const struct sfx_sweep *sweep,
                                                   const struct sfx_visit *receiver, int crossing,
                                                   const int *latest)
{
    const struct sfx_domain *domain = sweep->problem.domain;
    const struct sfx_crossing *crossings = sweep->rounds.crossings;
    const struct sfx_visit *visits = sweep->rounds.visits;
    int from = border_of(sweep, receiver, crossing)->group - domain->tiling->first;
    int border = sfx_border_with(&domain->borders[from], sfx_domain_group(domain, receiver->tile));
    for (const struct sfx_visit *visit = &visits[latest[from]];; visit = &visits[visit->earlier])
        for (int i = visit->first_crossing; i < visit->end_crossing; i++)
            if (crossings[i].leaves && crossings[i].border == border &&
                crossings[i].round == crossings[crossing].round)
                return &sweep->messages[i];
}

static struct sfx_sweep_message make_message(const struct sfx_sweep *sweep,
                                             const struct sfx_visit *visit, int index,
                                             int64_t first_tag, const int *latest)
{
    const struct sfx_domain *domain = sweep->problem.domain;
    const struct sfx_crossing *crossing = &sweep->rounds.crossings[index];
    const struct sfx_border *border = border_of(sweep, visit, index);
    int rank = sfx_tiling_owner(domain->tiling, border->group);
    struct sfx_sweep_message message = {.rank = rank == sfx_rank() ? -1 : rank};
    if (crossing->round == SFX_NOT_SENT)
        return (struct sfx_sweep_message){.rank = -1};
    if (message.rank < 0 && !crossing->leaves) {
        message = *find_sender(sweep, visit, index, latest);
        message.is_alias = true;
        return message;
    }
    int64_t own = sfx_domain_group(domain, visit->tile), groups = domain->tiling->count;
    int64_t pair = crossing->leaves ? own * groups + border->group : border->group * groups + own;
    message.tag = first_tag + (pair * SFX_MOST_ROUNDS + crossing->round) * SFX_MESSAGE_SETS;
    size_t values = (size_t)(crossing->leaves ? border->own.count : border->other.count) *
                    sweep->problem.components * sweep->solves_per_task;
    for (int set = 0; set < SFX_MESSAGE_SETS; set++)
        message.handles[set] = sfx_handle_create(values * sizeof(double));
    return message;
}

static int check_ports(const struct sfx_rounds *rounds)
{
    for (size_t v = 0; v < rounds->visit_count; v++)
        if (rounds->visits[v].end_crossing - rounds->visits[v].first_crossing + 2 > SFX_MOST_PORTS)
            return sfx_fail(SFX_BAD_INPUT,
                            "a group of macrocells has more than %d neighbours; use fewer --tiles",
                            SFX_MOST_PORTS / 2);
    return SFX_OK;
}

static void make_messages(struct sfx_sweep *sweep)
{
    const struct sfx_tiling *tiling = sweep->problem.domain->tiling;
    int64_t groups = tiling->count;
    int64_t first_tag = sfx_tags_reserve(groups * groups * SFX_MOST_ROUNDS * SFX_MESSAGE_SETS);
    int *latest = sfx_alloc(tiling->local, sizeof *latest);
    sweep->messages = sfx_alloc(sweep->rounds.crossing_count, sizeof *sweep->messages);
    for (size_t v = 0; v < sweep->rounds.visit_count; v++) {
        const struct sfx_visit *visit = &sweep->rounds.visits[v];
        for (int i = visit->first_crossing; i < visit->end_crossing; i++)
            sweep->messages[i] = make_message(sweep, visit, i, first_tag, latest);
        latest[visit->tile] = (int)v;
    }
    free(latest);
}

static int plan_tasks(struct sfx_sweep *sweep, struct sfx_system *systems, bool only_inflow)
{
    SFX_TRY(sfx_rounds_rehearse(&sweep->rounds, systems, &sweep->problem, only_inflow));
    SFX_TRY(sfx_agree(check_ports(&sweep->rounds)));
    make_programs(sweep, systems);
    choose_solves_per_task(sweep, systems);
    make_messages(sweep);
    return SFX_OK;
}

static struct sfx_sweep *new_sweep(const struct sfx_implicit *problem)
{
    struct sfx_sweep *sweep = sfx_alloc(1, sizeof *sweep);
    *sweep = (struct sfx_sweep){
        *problem, .tiles = sfx_alloc(problem->domain->tiling->local, sizeof *sweep->tiles)};
    return sweep;
}

static int plan(struct sfx_sweep *sweep, struct sfx_system *systems)
{
    const struct sfx_implicit *problem = &sweep->problem;
    SFX_TRY(sfx_agree(
        sfx_systems_assemble(systems, problem->domain, problem->flow, problem->tau, true)));
    SFX_TRY(plan_tasks(sweep, systems, false));
    if (!problem->has_correction)
        return SFX_OK;
    sweep->correction = new_sweep(problem);
    sweep->correction->problem.traced = NULL;
    FOR_EACH_TILE (tile, problem->domain->tiling)
        sweep->correction->tiles[tile].blocks = sweep->tiles[tile].blocks;
    return plan_tasks(sweep->correction, systems, true);
}

int sfx_sweep_create(const struct sfx_implicit *problem, struct sfx_sweep **sweep)
{
    const struct sfx_domain *domain = problem->domain;
    *sweep = new_sweep(problem);
    struct sfx_sweep_tile *tiles = (*sweep)->tiles;
    struct sfx_system *systems = sfx_systems_lay_out(domain, problem->flow);
    FOR_EACH_TILE (tile, domain->tiling) {
        tiles[tile].blocks = sfx_handle_create(systems[tile].block_bytes);
        systems[tile].blocks = sfx_handle_acquire(tiles[tile].blocks, STARPU_W);
    }
    int status = plan(*sweep, systems);
    FOR_EACH_TILE (tile, domain->tiling)
        starpu_data_release(tiles[tile].blocks);
    sfx_systems_release(systems, domain);
    malloc_trim(0); /* the planning took several times the memory of its result */
    return status;
}

void sfx_sweep_destroy(struct sfx_sweep *sweep)
{
    if (!sweep)
        return;
    FOR_EACH_TILE (tile, sweep->problem.domain->tiling) {
        sfx_handle_destroy(sweep->tiles[tile].program);
        sfx_handle_destroy(sweep->tiles[tile].blocks);
        sfx_handle_destroy(sweep->tiles[tile].work);
        if (sweep->correction)
            sweep->correction->tiles[tile].blocks = NULL;
    }
    sfx_sweep_destroy(sweep->correction);
    for (size_t i = 0; sweep->messages && i < sweep->rounds.crossing_count; i++)
        for (int set = 0; set < SFX_MESSAGE_SETS && !sweep->messages[i].is_alias; set++)
            sfx_handle_destroy(sweep->messages[i].handles[set]);
    sfx_rounds_release(&sweep->rounds, sweep->problem.domain);
    free(sweep->messages);
    free(sweep->ranges);
    free(sweep->tiles);
    free(sweep);
}

double sfx_sweep_bytes(const struct sfx_domain *domain, const struct sfx_flow *flow, int components,
                       bool one_by_one)
{
    int work_arrays = domain->wavefronts && !one_by_one ? MOST_SOLVES_PER_TASK : 1;
    double copies_of_a_border = 2 * work_arrays + 4; /* the others are messages */
    double bytes = 0;
    FOR_EACH_TILE (tile, domain->tiling) {
        bytes +=
            copies_of_a_border * components * domain->borders[tile].own_values * sizeof(double);
        FOR_EACH_MACROCELL (cell, &domain->groups, sfx_domain_group(domain, tile)) {
            const struct sfx_resolution *resolution = sfx_resolution_of(&domain->space, cell);
            int nodes = sfx_subcell_nodes(resolution);
            size_t lines = sfx_flow_is_uniform(flow, cell)
                               ? 0
                               : sfx_system_lines(domain->space.mesh.dimension, nodes, nodes);
            bytes +=
                (double)sfx_subcell_count(resolution) *
                (double)(sizeof(struct sfx_sweep_cell) + lines * SFX_SWEEP_LINE * sizeof(double));
        }
    }
    return bytes;
}
