/* All that a sweep needs, made once for each step size. Several sweeps are planned side by side,
 * each on a thread with its own communicator. Between those stages the caller's thread deals with
 * StarPU. */
#include <malloc.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "codelets/dg/sweep.h"
#include "graphs/dg/sweep_messages.h"
#include "graphs/runtime/ranks.h"
#include "graphs/runtime/runtime.h"

/* A sweep or its correction, with its programs by tile. */
struct part {
    struct sfx_sweep *sweep;
    const struct sfx_system *systems;
    struct sfx_schedule *schedules;
    char **buffers;
};

struct draft {
    struct sfx_sweep *sweep;
    MPI_Comm ranks;
    struct sfx_system *systems;
    struct part parts[2];
    int part_count;
};

static struct sfx_sweep *new_sweep(const struct sfx_implicit *problem)
{
    struct sfx_sweep *sweep = sfx_alloc(1, sizeof *sweep);
    *sweep = (struct sfx_sweep){
        *problem, .tiles = sfx_alloc(problem->domain->tiling->local, sizeof *sweep->tiles)};
    return sweep;
}

static int lay_out(struct draft *draft)
{
    draft->systems = sfx_systems_lay_out(draft->sweep->problem.domain, draft->sweep->problem.flow);
    return SFX_OK;
}

static void open_blocks(struct draft *draft)
{
    struct sfx_sweep_tile *tiles = draft->sweep->tiles;
    FOR_EACH_TILE (tile, draft->sweep->problem.domain->tiling) {
        tiles[tile].blocks = sfx_handle_create(draft->systems[tile].block_bytes);
        draft->systems[tile].blocks = sfx_handle_acquire(tiles[tile].blocks, STARPU_W);
    }
}

static int make_schedules(void *context, int first, int stride)
{
    const struct part *part = context;
    struct sfx_sweep *sweep = part->sweep;
    for (int tile = first; tile < sweep->problem.domain->tiling->local; tile += stride) {
        sfx_schedule_make(&part->schedules[tile], &part->systems[tile], &sweep->problem,
                          &sweep->rounds, sweep->ranges);
        free(sweep->rounds.solves[tile].cells);
        sweep->rounds.solves[tile].cells = NULL;
    }
    return SFX_OK;
}

static int add_part(struct draft *draft, struct sfx_sweep *sweep)
{
    const struct sfx_domain *domain = sweep->problem.domain;
    SFX_TRY(sfx_rounds_rehearse(&sweep->rounds, draft->systems, &sweep->problem,
                                sweep != draft->sweep, draft->ranks));
    struct part *part = &draft->parts[draft->part_count++];
    *part = (struct part){sweep, draft->systems,
                          sfx_alloc(domain->tiling->local, sizeof *part->schedules),
                          sfx_alloc(domain->tiling->local, sizeof *part->buffers)};
    sweep->ranges = sfx_alloc(sweep->rounds.visit_count, sizeof *sweep->ranges);
    return sfx_parallel(sfx_domain_threads(domain), make_schedules, part);
}

static int plan(struct draft *draft)
{
    struct sfx_sweep *sweep = draft->sweep;
    const struct sfx_implicit *problem = &sweep->problem;
    SFX_TRY(sfx_agree_on(draft->ranks, sfx_systems_assemble(draft->systems, problem->domain,
                                                            problem->flow, problem->tau, true)));
    SFX_TRY(add_part(draft, sweep));
    if (!problem->has_correction)
        return SFX_OK;
    sweep->correction = new_sweep(problem);
    sweep->correction->problem.traced = NULL;
    FOR_EACH_TILE (tile, problem->domain->tiling)
        sweep->correction->tiles[tile].blocks = sweep->tiles[tile].blocks;
    return add_part(draft, sweep->correction);
}

/* A cell's own block comes from memory, and a shared one from the cache. */
static double solve_seconds(const struct sfx_system *system, int components)
{
    double nodes = (double)system->node_count / system->cell_count;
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
        sweep->rounds.solves[tile].count != (size_t)system->subcell_count)
        return 1;
    int count = SFX_MOST_SOLVES_PER_TASK;
    while (count > 1 &&
           (SFX_MOST_SOLVES_PER_TASK % count != 0 || widest > nodes_to_fill_a_gpu / count))
        count--;
    return count;
}

static void open_program(struct part *part, int index)
{
    struct sfx_sweep_tile *tile = &part->sweep->tiles[index];
    const struct sfx_schedule *schedule = &part->schedules[index];
    int components = part->sweep->problem.components;
    tile->program = sfx_handle_create(sfx_schedule_layout(schedule, &tile->layout));
    part->buffers[index] = sfx_handle_acquire(tile->program, STARPU_W);
    tile->work_layout = schedule->work;
    tile->widest = schedule->widest;
    tile->usual_nodes = schedule->usual_nodes;
    tile->solve_seconds = solve_seconds(&part->systems[index], components);
    tile->work_arrays =
        count_work_arrays(part->sweep, &part->systems[index], index, schedule->widest);
    tile->work = sfx_handle_create((size_t)tile->work_arrays * components * schedule->work.size *
                                   sizeof(double));
    sfx_submit_zero(tile->work);
}

static int open_programs(struct draft *draft)
{
    for (struct part *part = draft->parts; part < draft->parts + draft->part_count; part++) {
        double cells = 0;
        FOR_EACH_TILE (tile, draft->sweep->problem.domain->tiling) {
            open_program(part, tile);
            cells += draft->systems[tile].subcell_count;
        }
        SFX_TRY(sfx_sweep_plan_messages(part->sweep, cells));
    }
    return SFX_OK;
}

static int store_programs(struct draft *draft)
{
    const struct sfx_domain *domain = draft->sweep->problem.domain;
    sfx_systems_release(draft->systems, domain);
    for (struct part *part = draft->parts; part < draft->parts + draft->part_count; part++)
        FOR_EACH_TILE (tile, domain->tiling) {
            if (part->buffers[tile])
                sfx_schedule_store(&part->schedules[tile], part->buffers[tile]);
            sfx_schedule_release(&part->schedules[tile]);
        }
    return SFX_OK;
}

static void close_draft(struct draft *draft)
{
    const struct sfx_tiling *tiling = draft->sweep->problem.domain->tiling;
    FOR_EACH_TILE (tile, tiling)
        starpu_data_release(draft->sweep->tiles[tile].blocks);
    for (struct part *part = draft->parts; part < draft->parts + draft->part_count; part++) {
        FOR_EACH_TILE (tile, tiling)
            if (part->buffers[tile])
                starpu_data_release(part->sweep->tiles[tile].program);
        free(part->schedules);
        free(part->buffers);
    }
    MPI_Comm_free(&draft->ranks);
}

struct stage {
    int (*work)(struct draft *draft);
    struct draft *drafts;
    int count;
};

static int run_stage(void *context, int part, int parts)
{
    const struct stage *stage = context;
    (void)parts;
    return part < stage->count ? stage->work(&stage->drafts[part]) : SFX_OK;
}

/* Takes no more problems than the rank has cores. */
static int create_together(const struct sfx_implicit *problems, int count,
                           struct sfx_sweep **sweeps)
{
    struct draft *drafts = sfx_alloc(count, sizeof *drafts);
    for (int i = 0; i < count; i++) {
        drafts[i].sweep = sweeps[i] = new_sweep(&problems[i]);
        MPI_Comm_dup(MPI_COMM_WORLD, &drafts[i].ranks);
    }
    sfx_runtime_on_host(run_stage, &(struct stage){lay_out, drafts, count});
    for (int i = 0; i < count; i++)
        open_blocks(&drafts[i]);
    int status = sfx_runtime_on_host(run_stage, &(struct stage){plan, drafts, count});
    for (int i = 0; i < count && status == SFX_OK; i++)
        status = open_programs(&drafts[i]);
    sfx_runtime_on_host(run_stage, &(struct stage){store_programs, drafts, count});
    for (int i = 0; i < count; i++)
        close_draft(&drafts[i]);
    free(drafts);
    malloc_trim(0); /* the planning took several times the memory of its result */
    return status;
}

/* A sweep keeps a core busy for each tile, except in its rehearsal. More at once cost memory. */
static int count_together(const struct sfx_domain *domain)
{
    const int least = 4, tiles = SFX_MAX(domain->tiling->local, 1);
    int count = SFX_MIN(domain->cores, SFX_MAX(domain->cores / tiles, least));
    MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    return count;
}

int sfx_sweeps_create(const struct sfx_implicit *problems, int count, struct sfx_sweep **sweeps)
{
    int most = count_together(problems->domain), batches = SFX_CEIL_DIV(count, most);
    for (int batch = 0; batch < batches; batch++) {
        int first = count * batch / batches, end = count * (batch + 1) / batches;
        SFX_TRY(create_together(problems + first, end - first, sweeps + first));
    }
    return SFX_OK;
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
    int work_arrays = domain->wavefronts && !one_by_one ? SFX_MOST_SOLVES_PER_TASK : 1;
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
