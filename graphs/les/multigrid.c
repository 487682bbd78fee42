/* One V-cycle as a preconditioner: its operations, turned into as few tasks as ghosts allow. */
#include <stdlib.h>

#include "base/memory.h"
#include "graphs/les/multigrid_cycle.h"
#include "graphs/les/multigrid_tree.h"

struct multigrid {
    struct sfx_mg_grids grids;
    struct sfx_mg_cycle cycle;
    struct sfx_mg_node *tree; /* NULL on a lone tile */
    starpu_data_handle_t levels;
};

/* In place of a local tile's number. */
enum {
    WHOLE = -1
};

static struct sfx_les_mesh mesh_of(const struct multigrid *m, int index, int tile)
{
    const struct sfx_mg_grid *grid = &m->grids.items[index];
    return tile == WHOLE ? grid->whole
                         : sfx_les_mesh_of(&grid->terrain, &grid->fields[SFX_MG_RHS], tile);
}

static struct sfx_mg_place use_field(const struct multigrid *m, struct sfx_mg_task *task, int tile,
                                     struct sfx_mg_operand operand,
                                     enum starpu_data_access_mode mode)
{
    const struct sfx_mg_grid *grid = &m->grids.items[operand.grid];
    if (operand.field == SFX_MG_NO_FIELD)
        return (struct sfx_mg_place){SFX_NO_BUFFER, 0};
    if (tile == WHOLE && !sfx_mg_borrowed(operand.grid, operand.field))
        return (struct sfx_mg_place){task->arguments->scratch, grid->offsets[operand.field]};
    return sfx_mg_task_use(task, grid->fields[operand.field].handles[tile == WHOLE ? 0 : tile],
                           mode);
}

static starpu_data_handle_t ground_of(const struct sfx_mg_grid *grid, int tile)
{
    if (!grid->terrain.heights)
        return NULL;
    return tile == WHOLE ? grid->whole_ground.handles[0] : grid->ground.handles[tile];
}

static bool applies_operator(const struct sfx_mg_operation *operation)
{
    return operation->kind == SFX_MG_SMOOTH || operation->kind == SFX_MG_RESIDUAL;
}

static void add_operation(const struct multigrid *m, struct sfx_mg_task *task, int tile,
                          const struct sfx_mg_operation *operation)
{
    const struct sfx_mg_grid *grid = &m->grids.items[operation->grid];
    bool applies = applies_operator(operation);
    struct sfx_mg_operand rhs = {operation->grid, applies ? SFX_MG_RHS : SFX_MG_NO_FIELD};
    struct sfx_mg_step step = {
        .kind = operation->kind,
        .nested = grid->nested,
        .wraps = tile == WHOLE && operation->refreshes,
        .weight = operation->weight,
        .mesh = mesh_of(m, operation->grid, tile),
        .other = mesh_of(m, SFX_MAX(operation->from.grid, operation->to.grid), tile),
    };
    step.ground = sfx_mg_task_use(task, applies ? ground_of(grid, tile) : NULL, STARPU_R);
    step.rhs = use_field(m, task, tile, rhs, STARPU_R);
    step.from = use_field(m, task, tile, operation->from, STARPU_R);
    step.to = use_field(m, task, tile, operation->to,
                        operation->kind == SFX_MG_PROLONG ? STARPU_RW : STARPU_W);
    sfx_mg_task_add(task, &step);
}

/* For the ghosts of an operation's result. Only a transfer between grids reads the corners. */
static struct sfx_halo *halo_after(const struct multigrid *m,
                                   const struct sfx_mg_operation *operation)
{
    const struct sfx_mg_grid *grid = &m->grids.items[operation->to.grid];
    return applies_operator(operation + 1) ? grid->side_halo : grid->halo;
}

static void add_fill(const struct multigrid *m, struct sfx_mg_task *task, int tile,
                     const struct sfx_mg_operation *after)
{
    struct sfx_mg_operand operand = after->to;
    sfx_halo_fill(halo_after(m, after), tile, &task->buffers, &task->arguments->edges);
    sfx_mg_task_add(task,
                    &(struct sfx_mg_step){.kind = SFX_MG_FILL,
                                          .mesh = mesh_of(m, operand.grid, tile),
                                          .to = use_field(m, task, tile, operand, STARPU_RW)});
}

static void add_publish(const struct multigrid *m, struct sfx_mg_task *task, int tile,
                        const struct sfx_mg_operation *after)
{
    struct sfx_mg_operand operand = after->to;
    sfx_halo_publish(halo_after(m, after), tile, &task->buffers, &task->arguments->edges);
    sfx_mg_task_add(task,
                    &(struct sfx_mg_step){.kind = SFX_MG_PUBLISH,
                                          .mesh = mesh_of(m, operand.grid, tile),
                                          .from = use_field(m, task, tile, operand, STARPU_R)});
}

/* A task per tile for the operations from `first` to `last`, of which only the last may refresh. */
static void submit_round(const struct multigrid *m, const struct sfx_mg_operation *first,
                         const struct sfx_mg_operation *last, bool fills)
{
    FOR_EACH_TILE (tile, m->grids.domain->tiling) {
        struct sfx_mg_task task;
        sfx_mg_task_begin(&task, m->levels, m->grids.domain->scratch);
        if (fills)
            add_fill(m, &task, tile, first - 1);
        for (const struct sfx_mg_operation *operation = first; operation <= last; operation++)
            add_operation(m, &task, tile, operation);
        if (last->refreshes)
            add_publish(m, &task, tile, last);
        sfx_mg_task_submit(&task);
    }
    if (last->refreshes)
        sfx_halo_exchange(halo_after(m, last));
}

static void submit_tiled(const struct multigrid *m, int begin, int end)
{
    const struct sfx_mg_operation *operations = m->cycle.operations;
    for (int first = begin, last = begin; last < end; last++) {
        if (operations[last].refreshes || last == end - 1) {
            submit_round(m, &operations[first], &operations[last], first > begin);
            first = last + 1;
        }
    }
}

static void submit_whole(const struct multigrid *m)
{
    const struct sfx_mg_grid *grid = &m->grids.items[m->grids.first_whole];
    if (!grid->lone.local)
        return;
    struct sfx_mg_task task;
    sfx_mg_task_begin(&task, m->levels, m->grids.domain->scratch);
    int scratch = task.arguments->scratch;
    if (m->tree)
        sfx_mg_tree_add_gather(m->tree, &task,
                               (struct sfx_mg_place){scratch, grid->offsets[SFX_MG_RHS]});
    for (int index = m->cycle.whole_begin; index < m->cycle.whole_end; index++)
        add_operation(m, &task, WHOLE, &m->cycle.operations[index]);
    if (m->tree)
        sfx_mg_tree_add_scatter(m->tree, &task,
                                (struct sfx_mg_place){scratch, grid->offsets[SFX_MG_SOLUTION]});
    sfx_mg_task_submit(&task);
}

static void submit(void *inverse)
{
    const struct multigrid *m = inverse;
    if (!m->tree) {
        submit_whole(m);
        return;
    }
    submit_tiled(m, 0, m->cycle.whole_begin);
    sfx_mg_tree_submit_gather(m->tree);
    submit_whole(m);
    sfx_mg_tree_submit_scatter(m->tree);
    submit_tiled(m, m->cycle.whole_end, m->cycle.count);
}

/* Only the least width is a must. Even cuts spare the finest grids two exchanges each. */
static void constrain(const struct sfx_terrain *terrain, struct sfx_tiling *tiling)
{
    for (int index = 0; index < 2; index++) {
        struct sfx_tiling_axis *axis = &tiling->axis[index];
        int multiple = terrain->cells[index] >= 128 ? 4 : 2;
        axis->least = SFX_MAX(axis->least, 2);
        axis->unit = SFX_MAX(axis->unit, 1);
        while (axis->unit % multiple != 0)
            axis->unit *= 2;
    }
}

static struct sfx_inverse_needs needs(const struct sfx_les_domain *domain, bool single)
{
    (void)single;
    struct sfx_mg_grids grids;
    sfx_mg_grids_plan(&grids, domain);
    return grids.needs;
}

static void *create(const struct sfx_les_domain *domain, struct sfx_array *input,
                    struct sfx_array *output)
{
    struct multigrid *m = sfx_alloc(1, sizeof *m);
    sfx_mg_grids_plan(&m->grids, domain);
    sfx_mg_grids_create(&m->grids, input, output);
    sfx_mg_cycle_plan(&m->cycle, &m->grids);
    const struct sfx_array *gathered = m->grids.items[m->grids.first_whole].fields;
    if (domain->tiling->count > 1)
        m->tree = sfx_mg_tree_create(&gathered[SFX_MG_RHS], &gathered[SFX_MG_SOLUTION]);
    m->levels = sfx_les_levels_create(&domain->terrain, true);
    return m;
}

static void destroy(void *inverse)
{
    struct multigrid *m = inverse;
    if (!m)
        return;
    sfx_mg_tree_destroy(m->tree);
    sfx_mg_grids_destroy(&m->grids);
    sfx_handle_destroy(m->levels);
    free(m);
}

const struct sfx_inverse_type sfx_multigrid_inverse = {"multigrid", constrain, needs,
                                                       create,      submit,    destroy};
