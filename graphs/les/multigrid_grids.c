#include "graphs/les/multigrid_grids.h"

#include <stdlib.h>

#include "base/memory.h"
#include "codelets/multigrid/steps.h"
#include "codelets/multigrid/transfer.h"

/* An axis waits while its spacing is this much above the other's, whose modes are then the only
 * ones that the smoother damps. */
static const double most_anisotropy = 1.42;

/* One task does a grid of so many cells sooner than the rounds of tasks and messages would. */
static const double whole_cells_on_gpu = 1 << 20;
static const double whole_cells_on_core = 1 << 14;
static const double whole_cells_per_local_tile = 1 << 12;

static const size_t scratch_alignment = 256;

static bool halves(const struct sfx_terrain *terrain, int axis)
{
    return terrain->cells[axis] > 1 &&
           (terrain->cells[1 - axis] == 1 ||
            sfx_terrain_spacing(terrain, axis) <=
                most_anisotropy * sfx_terrain_spacing(terrain, 1 - axis));
}

/* Until the grids are created, all have the domain's heights: enough to tell flat ground. */
static void plan_sizes(struct sfx_mg_grids *grids)
{
    struct sfx_mg_grid *grid = grids->items;
    *grid = (struct sfx_mg_grid){.terrain = grids->domain->terrain, .cells_per_item = {1, 1}};
    for (; grid->terrain.cells[0] > 1 || grid->terrain.cells[1] > 1; grid++) {
        grid[1] = grid[0];
        for (int axis = 0; axis < 2; axis++) {
            if (halves(&grid->terrain, axis)) {
                grid[1].terrain.cells[axis] /= 2;
                grid[1].cells_per_item[axis] *= 2;
            }
        }
    }
    grids->count = (int)(grid - grids->items) + 1;
}

static int cut_at(const struct sfx_tiling *tiling, const struct sfx_mg_grid *grid, int axis,
                  int index)
{
    return index == tiling->axis[axis].tiles
               ? grid->terrain.cells[axis]
               : sfx_tiling_start(&tiling->axis[axis], index) / grid->cells_per_item[axis];
}

static bool fills_every_tile(const struct sfx_tiling *tiling, const struct sfx_mg_grid *grid)
{
    for (int axis = 0; axis < 2; axis++) {
        for (int index = 0; index < tiling->axis[axis].tiles; index++) {
            if (cut_at(tiling, grid, axis, index) == cut_at(tiling, grid, axis, index + 1))
                return false;
        }
    }
    return true;
}

static bool is_nested(const struct sfx_tiling *tiling, const struct sfx_mg_grid *grid)
{
    for (int axis = 0; axis < 2; axis++) {
        for (int index = 1; index <= tiling->axis[axis].tiles; index++) {
            if (halves(&grid->terrain, axis) && cut_at(tiling, grid, axis, index) % 2 != 0)
                return false;
        }
    }
    return true;
}

static bool is_small(const struct sfx_les_domain *domain, const struct sfx_mg_grid *grid)
{
    const int *cells = grid->terrain.cells;
    int local_tiles = SFX_CEIL_DIV(domain->tiling->count, domain->tiling->ranks);
    double most = domain->uses_gpus
                      ? whole_cells_on_gpu
                      : fmax(whole_cells_on_core, whole_cells_per_local_tile * local_tiles);
    return (double)cells[0] * cells[1] * cells[2] <= most;
}

/* Tiles are at least two cells wide, so the second grid fills them all. */
static int choose_first_whole(const struct sfx_mg_grids *grids)
{
    if (grids->domain->tiling->count == 1)
        return 0;
    int index = 1;
    while (index + 1 < grids->count && !is_small(grids->domain, &grids->items[index]) &&
           fills_every_tile(grids->domain->tiling, &grids->items[index + 1]))
        index++;
    return index;
}

static struct sfx_array_shape tiled_shape(const struct sfx_mg_grid *grid, int planes)
{
    struct sfx_array_shape shape = sfx_les_shape(&grid->terrain, planes, true);
    shape.cells_per_item[0] = grid->cells_per_item[0];
    shape.cells_per_item[1] = grid->cells_per_item[1];
    return shape;
}

/* Whether a grid has a tiled array of its own for a field. */
static bool owns(const struct sfx_mg_grids *grids, int index, enum sfx_mg_field field)
{
    return !sfx_mg_borrowed(index, field) &&
           (index < grids->first_whole || (index == grids->first_whole && field != SFX_MG_SPARE));
}

static void plan_tiled(struct sfx_mg_grids *grids, int index)
{
    const struct sfx_tiling *tiling = grids->domain->tiling;
    struct sfx_mg_grid *grid = &grids->items[index];
    for (int field = 0; field < SFX_MG_FIELDS; field++) {
        grid->fields[field].shape = tiled_shape(grid, grid->terrain.cells[2]);
        if (owns(grids, index, field))
            grids->needs.bytes += sfx_array_bytes(tiling, &grid->fields[field].shape);
    }
    grid->ground.shape = tiled_shape(grid, SFX_LES_GROUND_PLANES);
    if (grid->terrain.heights && index < grids->first_whole)
        grids->needs.bytes += sfx_array_bytes(tiling, &grid->ground.shape);
    grid->nested = is_nested(tiling, grid);
}

static void plan_whole(struct sfx_mg_grids *grids, int index)
{
    const struct sfx_tiling *tiling = grids->domain->tiling;
    struct sfx_mg_grid *grid = &grids->items[index];
    const struct sfx_terrain *terrain = &grid->terrain;
    grid->lone = (struct sfx_tiling){
        .count = 1, .ranks = 1, .local = tiling->first == 0 && tiling->local > 0};
    for (int axis = 0; axis < 2; axis++)
        grid->lone.axis[axis] =
            (struct sfx_tiling_axis){.cells = terrain->cells[axis], .unit = 1, .tiles = 1};
    grid->nested = is_nested(&grid->lone, grid);

    grid->whole_ground.shape = sfx_les_shape(terrain, SFX_LES_GROUND_PLANES, true);
    if (terrain->heights)
        grids->needs.bytes += sfx_array_bytes(&grid->lone, &grid->whole_ground.shape);
    struct sfx_tile place = sfx_array_tile(&grid->lone, &grid->whole_ground.shape, 0);
    grid->whole = sfx_les_mesh_of(terrain, &(struct sfx_array){.tiles = &place}, 0);
    for (int field = 0; field < SFX_MG_FIELDS && grid->lone.local; field++) {
        if (sfx_mg_borrowed(index, field))
            continue;
        grid->offsets[field] = SFX_ROUND_UP(grids->needs.scratch_bytes, scratch_alignment);
        grids->needs.scratch_bytes = grid->offsets[field] + sfx_tile_bytes(&grid->whole.tile);
    }
}

void sfx_mg_grids_plan(struct sfx_mg_grids *grids, const struct sfx_les_domain *domain)
{
    grids->domain = domain;
    grids->needs = (struct sfx_inverse_needs){0, sfx_mg_work_bytes(domain->terrain.cells[2])};
    plan_sizes(grids);
    grids->first_whole = choose_first_whole(grids);
    for (int index = 0; index <= grids->first_whole; index++)
        plan_tiled(grids, index);
    for (int index = grids->first_whole; index < grids->count; index++)
        plan_whole(grids, index);
}

static double mean_height(const struct sfx_terrain *fine, struct sfx_mg_overlap x,
                          struct sfx_mg_overlap y)
{
    double sum = 0;
    for (int j = 0; j < y.count; j++) {
        for (int i = 0; i < x.count; i++)
            sum += sfx_terrain_height(fine, x.first + i, y.first + j) * x.shares[i] * y.shares[j];
    }
    return sum;
}

static void coarsen_heights(const struct sfx_terrain *fine, struct sfx_terrain *coarse)
{
    const int *cells = coarse->cells;
    struct sfx_mg_axis x = sfx_mg_axis_of(fine->cells[0], cells[0], 0, 0);
    struct sfx_mg_axis y = sfx_mg_axis_of(fine->cells[1], cells[1], 0, 0);
    coarse->heights = sfx_alloc((size_t)cells[0] * cells[1], sizeof *coarse->heights);
    for (int j = 0; j < cells[1]; j++) {
        for (int i = 0; i < cells[0]; i++)
            coarse->heights[(size_t)j * cells[0] + i] =
                mean_height(fine, sfx_mg_overlap_of(&x, i), sfx_mg_overlap_of(&y, j));
    }
}

static void create_ground(struct sfx_mg_grids *grids, int index)
{
    struct sfx_mg_grid *grid = &grids->items[index];
    bool whole = index >= grids->first_whole;
    struct sfx_array *ground = whole ? &grid->whole_ground : &grid->ground;
    if (index > 0)
        coarsen_heights(&grid[-1].terrain, &grid->terrain);
    sfx_array_create(ground, whole ? &grid->lone : grids->domain->tiling);
    sfx_les_ground_fill(&grid->terrain, ground);
}

void sfx_mg_grids_create(struct sfx_mg_grids *grids, const struct sfx_array *input,
                         const struct sfx_array *output)
{
    grids->items[0].fields[SFX_MG_RHS] = *input;
    grids->items[0].fields[SFX_MG_SOLUTION] = *output;
    for (int index = 0; index < grids->count; index++) {
        struct sfx_mg_grid *grid = &grids->items[index];
        for (int field = 0; field < SFX_MG_FIELDS; field++) {
            if (owns(grids, index, field))
                sfx_array_create(&grid->fields[field], grids->domain->tiling);
        }
        if (index < grids->first_whole) {
            grid->halo =
                sfx_halo_create(&grid->fields[SFX_MG_SPARE], SFX_HALO_CORNERS | SFX_HALO_TWO_SETS);
            grid->side_halo = sfx_halo_create(&grid->fields[SFX_MG_SPARE], SFX_HALO_TWO_SETS);
        }
        if (grid->terrain.heights)
            create_ground(grids, index);
    }
}

void sfx_mg_grids_destroy(struct sfx_mg_grids *grids)
{
    for (int index = 0; index < grids->count; index++) {
        struct sfx_mg_grid *grid = &grids->items[index];
        sfx_halo_destroy(grid->halo);
        sfx_halo_destroy(grid->side_halo);
        for (int field = 0; field < SFX_MG_FIELDS; field++) {
            if (owns(grids, index, field))
                sfx_array_destroy(&grid->fields[field]);
        }
        sfx_array_destroy(&grid->ground);
        sfx_array_destroy(&grid->whole_ground);
        if (index > 0)
            free(grid->terrain.heights);
    }
}
