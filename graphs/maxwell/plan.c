/* A group's cells, geometry and rows, laid out in one buffer for the kernels. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "graphs/maxwell/links.h"
#include "graphs/runtime/ranks.h"
#include "graphs/runtime/runtime.h"

/* The draft of one tile. */
struct draft {
    struct sfx_maxwell_cell *cells; /* in the group's order */
    bool *outer;
    int *kinds; /* by cell */
    int cell_count, kind_count;
    struct sfx_maxwell_batch kind_batches[SFX_MOST_BATCHES];
    size_t number_count;
    struct sfx_maxwell_links links;
    struct sfx_row_list rows;
    double *numbers; /* in the buffer */
};

struct planning {
    struct sfx_maxwell *maxwell;
    struct draft *drafts;
};

/* Returns -1 if there are too many. */
static int kind_of(struct draft *draft, const struct sfx_resolution *resolution, bool curved)
{
    int kind = 0;
    while (kind < draft->kind_count && (draft->kind_batches[kind].curved != curved ||
                                        memcmp(draft->kind_batches[kind].degree, resolution->degree,
                                               sizeof resolution->degree) != 0))
        kind++;
    if (kind < draft->kind_count || kind == SFX_MOST_BATCHES)
        return kind < SFX_MOST_BATCHES ? kind : -1;
    struct sfx_maxwell_batch *batch = &draft->kind_batches[draft->kind_count++];
    *batch = (struct sfx_maxwell_batch){
        .nodes = sfx_subcell_nodes(resolution), .curved = curved, .tables = draft->number_count};
    batch->pitch = sfx_table_pitch(batch->nodes);
    for (int axis = 0; axis < 3; axis++) {
        batch->degree[axis] = resolution->degree[axis];
        batch->strides[axis] = sfx_node_stride(resolution, axis);
    }
    draft->number_count += (size_t)SFX_TABLE_ROWS * batch->pitch;
    return kind;
}

static int add_macrocell(const struct sfx_maxwell *maxwell, struct draft *draft, int macrocell)
{
    bool is_affine = sfx_macrocell_is_affine(&maxwell->domain.space.mesh, macrocell);
    const struct sfx_resolution *resolution = sfx_resolution_of(&maxwell->domain.space, macrocell);
    int nodes = sfx_subcell_nodes(resolution), count = sfx_subcell_count(resolution);
    int kind = kind_of(draft, resolution, !is_affine), first = draft->cell_count;
    if (kind < 0)
        return sfx_refuse(maxwell->settings, "mesh.regions",
                          "there are more than %d different degrees", SFX_MOST_BATCHES / 2);
    bool in_layer = sfx_maxwell_in_layer(maxwell, macrocell);
    size_t values = is_affine ? 0 : (size_t)SFX_GEOMETRY_VALUES * nodes;
    for (int index = 0; index < count; index++) {
        struct sfx_maxwell_cell *cell = &draft->cells[first + index];
        *cell = (struct sfx_maxwell_cell){
            draft->number_count + index * values,
            maxwell->domain.groups.offset[macrocell] + index * nodes,
            sfx_macrocell_region(&maxwell->domain.space.mesh, macrocell),
            .layer = in_layer ? maxwell->layers.subset.groups.offset[macrocell] + index * nodes
                              : SFX_NO_LAYER};
        if (in_layer)
            sfx_maxwell_depths(maxwell, (struct sfx_subcell){macrocell, index}, cell->depths);
        draft->kinds[first + index] = kind;
    }
    draft->number_count += SFX_ROUND_UP(is_affine ? SFX_GEOMETRY_VALUES : count * values, 8);
    draft->cell_count += count;
    sfx_maxwell_link(&draft->links, macrocell, draft->cells + first, draft->outer + first);
    return SFX_OK;
}

static struct sfx_row_range add_rows(struct draft *draft, struct sfx_row_list rows)
{
    struct sfx_row_range range = {(int)draft->rows.count, (int)rows.count};
    for (size_t i = 0; i < rows.count; i++)
        SFX_APPEND(draft->rows.items, draft->rows.count, draft->rows.capacity) = rows.items[i];
    return range;
}

/* Whether a tile has neighbours, and their values need not travel. */
static bool shares_memory(const struct sfx_maxwell *maxwell, int tile)
{
    const struct sfx_borders *borders = &maxwell->domain.borders[tile];
    for (int border = 1; border < borders->count; border++)
        if (sfx_tiling_owner(&maxwell->solver.tiling, borders->items[border].group) != sfx_rank())
            return false;
    return borders->count > 1 && !maxwell->has_gpu;
}

static int draft_tile(struct sfx_maxwell *maxwell, int tile, struct draft *draft)
{
    const struct sfx_domain *domain = &maxwell->domain;
    int group = sfx_domain_group(domain, tile), count = 0, borders = domain->borders[tile].count;
    FOR_EACH_MACROCELL (cell, &domain->groups, group)
        count += sfx_subcell_count(sfx_resolution_of(&domain->space, cell));
    *draft = (struct draft){sfx_alloc(count, sizeof *draft->cells), sfx_alloc(count, sizeof(bool)),
                            sfx_alloc(count, sizeof(int)), .number_count = SFX_MAXWELL_MARGIN,
                            .links = sfx_maxwell_links_begin(maxwell, tile)};
    if (2 * borders > SFX_MOST_GATHERS)
        return sfx_fail(SFX_BAD_INPUT,
                        "a group of macrocells has more than %d neighbours; use fewer --tiles",
                        SFX_MOST_GATHERS / 2 - 1);
    FOR_EACH_MACROCELL (cell, &domain->groups, group)
        SFX_TRY(add_macrocell(maxwell, draft, cell));
    if (shares_memory(maxwell, tile)) /* with no wait to hide, one pass is faster than two */
        memset(draft->outer, true, count * sizeof(bool));
    draft->number_count += SFX_MAXWELL_MARGIN;
    struct sfx_maxwell_border *ranges = maxwell->tiles[tile].borders =
        sfx_alloc(borders, sizeof *ranges);
    for (int border = 0; border < borders; border++) {
        struct sfx_row_list exports =
            border > 0 ? sfx_maxwell_export_rows(maxwell, tile, border) : (struct sfx_row_list){0};
        ranges[border].imports = add_rows(draft, draft->links.imports[border]);
        ranges[border].exports = add_rows(draft, exports);
        free(exports.items);
    }
    return SFX_OK;
}

static int draft_tiles(void *context, int part, int parts)
{
    const struct planning *planning = context;
    for (int tile = part; tile < planning->maxwell->solver.tiling.local; tile += parts)
        SFX_TRY(draft_tile(planning->maxwell, tile, &planning->drafts[tile]));
    return SFX_OK;
}

static void fill_tables(const struct sfx_maxwell_batch *batch, double *numbers)
{
    size_t pitch = batch->pitch;
    for (int node = 0; node < batch->nodes; node++) {
        double *column = numbers + batch->tables + node;
        column[SFX_TABLE_WEIGHT * pitch] = 1;
        for (int axis = 0; axis < 3; axis++) {
            const struct sfx_lobatto *rule = sfx_lobatto(batch->degree[axis]);
            int place = node / batch->strides[axis] % rule->count;
            column[(SFX_TABLE_PLACE + axis) * pitch] = place;
            column[(SFX_TABLE_POSITION + axis) * pitch] = rule->x[place];
            column[(SFX_TABLE_LIFT + 2 * axis) * pitch] = (place == 0) / rule->weight[0];
            column[(SFX_TABLE_LIFT + 2 * axis + 1) * pitch] =
                (place == batch->degree[axis]) / rule->weight[0];
            column[SFX_TABLE_WEIGHT * pitch] *= rule->weight[place];
            for (int m = 0; m < rule->count; m++)
                column[sfx_slope_row(axis, m - place) * pitch] =
                    column[sfx_line_row(axis, m) * pitch] = rule->slope[place][m];
        }
    }
}

static void store_cells(struct sfx_maxwell_tile *tile, const struct draft *draft,
                        struct sfx_maxwell_cell *cells)
{
    int stored = 0;
    for (int outer = 0; outer < 2; outer++)
        for (int kind = 0; kind < draft->kind_count; kind++) {
            struct sfx_maxwell_batch batch = draft->kind_batches[kind];
            batch.first = stored;
            for (int i = 0; i < draft->cell_count; i++)
                if (draft->outer[i] == outer && draft->kinds[i] == kind)
                    cells[stored++] = draft->cells[i];
            batch.count = stored - batch.first;
            if (batch.count > 0)
                tile->batches[outer][tile->batch_counts[outer]++] = batch;
        }
}

/* A curved mesh may have gigabytes of them. */
static int clear_numbers(void *context, int part, int parts)
{
    const struct draft *draft = context;
    size_t begin = draft->number_count * part / parts,
           end = draft->number_count * (part + 1) / parts;
    memset(draft->numbers + begin, 0, (end - begin) * sizeof(double));
    return SFX_OK;
}

/* All but the geometry. Leaves the handle acquired. */
static void store_tile(const struct sfx_maxwell *maxwell, struct sfx_maxwell_tile *tile,
                       struct draft *draft)
{
    struct sfx_maxwell_layout *layout = &tile->layout;
    layout->materials = draft->number_count * sizeof(double);
    layout->cells =
        layout->materials + maxwell->domain.space.mesh.region_count * sizeof *maxwell->materials;
    layout->rows = layout->cells + draft->cell_count * sizeof *draft->cells;
    layout->terms = layout->rows + draft->rows.count * sizeof *draft->rows.items;
    size_t term_bytes = draft->links.term_count * sizeof *draft->links.terms;
    tile->plan = sfx_handle_create(layout->terms + term_bytes);
    char *bytes = sfx_handle_acquire(tile->plan, STARPU_W);
    draft->numbers = (double *)bytes;
    sfx_runtime_on_host(clear_numbers, draft);
    for (int kind = 0; kind < draft->kind_count; kind++)
        fill_tables(&draft->kind_batches[kind], draft->numbers);
    memcpy(bytes + layout->materials, maxwell->materials, layout->cells - layout->materials);
    store_cells(tile, draft, (struct sfx_maxwell_cell *)(bytes + layout->cells));
    if (draft->rows.count > 0)
        memcpy(bytes + layout->rows, draft->rows.items, layout->terms - layout->rows);
    if (term_bytes > 0)
        memcpy(bytes + layout->terms, draft->links.terms, term_bytes);
    tile->ghost_pitch = SFX_ROUND_UP(draft->links.ghost_count + SFX_MAXWELL_MARGIN, 8);
    tile->ghosts = sfx_handle_create(sizeof(double) * SFX_MAXWELL_FIELDS * tile->ghost_pitch);
    sfx_submit_zero(tile->ghosts);
}

static int fill_geometry(void *context, struct sfx_local_subcell place)
{
    const struct planning *planning = context;
    const struct sfx_space *space = &planning->maxwell->domain.space;
    const struct draft *draft = &planning->drafts[place.tile];
    const struct sfx_maxwell_batch *batch = &draft->kind_batches[draft->kinds[place.number]];
    if (!batch->curved && place.subcell.index > 0)
        return SFX_OK;
    double metrics[SFX_MOST_NODES][3][3], weights[SFX_MOST_NODES];
    sfx_subcell_metrics(space, place.subcell, metrics);
    sfx_subcell_weights(space, place.subcell, weights);
    size_t count = batch->curved ? place.nodes : 1;
    for (size_t node = 0; node < count; node++) {
        double *values = draft->numbers + draft->cells[place.number].geometry + node;
        for (int axis = 0; axis < SFX_MIN(space->mesh.dimension, 3); axis++) {
            const double *m = metrics[node][axis];
            for (int i = 0; i < 3; i++)
                values[(SFX_METRICS + 3 * axis + i) * count] = m[i];
            values[(SFX_INVERSE_AREAS + axis) * count] = 1 / sqrt(sfx_pack_dot(m, m, 3));
        }
        values[SFX_INVERSE_JACOBIAN * count] =
            draft->numbers[batch->tables + (size_t)SFX_TABLE_WEIGHT * batch->pitch + node] /
            weights[node];
    }
    return SFX_OK;
}

static int fill_geometries(void *context, int part, int parts)
{
    return sfx_domain_visit(&((struct planning *)context)->maxwell->domain, part, parts,
                            fill_geometry, context);
}

int sfx_maxwell_plan_tiles(struct sfx_maxwell *maxwell)
{
    const struct sfx_tiling *tiling = &maxwell->solver.tiling;
    struct planning planning = {maxwell, sfx_alloc(tiling->local, sizeof(struct draft))};
    maxwell->tiles = sfx_alloc(tiling->local, sizeof *maxwell->tiles);
    int status = sfx_runtime_on_host(draft_tiles, &planning);
    if (status == SFX_OK) {
        FOR_EACH_TILE (tile, tiling)
            store_tile(maxwell, &maxwell->tiles[tile], &planning.drafts[tile]);
        sfx_runtime_on_host(fill_geometries, &planning);
    }
    FOR_EACH_TILE (tile, tiling) {
        struct draft *draft = &planning.drafts[tile];
        if (status == SFX_OK)
            starpu_data_release(maxwell->tiles[tile].plan);
        if (draft->cells)
            sfx_maxwell_links_release(&draft->links);
        free(draft->cells);
        free(draft->outer);
        free(draft->kinds);
        free(draft->rows.items);
    }
    free(planning.drafts);
    return status;
}
