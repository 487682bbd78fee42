#include "src/output/grid/axes.h"

#include <stdlib.h>

#include "base/memory.h"
#include "src/output/grid/grid.h"

static const struct {
    const char *name, *bounds, *letter;
} axes[] = {{"x", "x_bounds", "X"}, {"y", "y_bounds", "Y"}, {"z", "z_bounds", "Z"}};

int sfx_axis_define(const struct sfx_solver *solver, int axis, struct sfx_nc *file)
{
    const struct sfx_grid *grid = &solver->grid;
    int dimensions[2] = {sfx_nc_dimension(file, axes[axis].name, grid->cells[axis])};
    if (ncmpi_inq_dimid(file->id, "ends", &dimensions[1]) != NC_NOERR)
        dimensions[1] = sfx_nc_dimension(file, "ends", 2);
    bool over_relief = axis == 2 && sfx_grid_has_relief(grid);
    char *description =
        sfx_format("%s of the cell centres%s, in %s", axes[axis].name,
                   over_relief ? " over the lowest ground" : "", solver->length.name);
    struct sfx_quantity centres = {axes[axis].name, solver->length.symbol, description};
    int variable = sfx_nc_variable(file, &centres, NC_DOUBLE, 1, dimensions);
    sfx_nc_text(file, variable, "axis", axes[axis].letter);
    sfx_nc_text(file, variable, "bounds", axes[axis].bounds);
    if (axis == 2)
        sfx_nc_text(file, variable, "positive", "up");
    sfx_nc_variable(file, &(struct sfx_quantity){axes[axis].bounds}, NC_DOUBLE, 2, dimensions);
    free(description);
    return dimensions[0];
}

void sfx_axis_write(const struct sfx_grid *grid, int axis, struct sfx_nc *file)
{
    int cells = grid->cells[axis];
    double *centres = sfx_alloc(cells, sizeof *centres);
    double(*bounds)[2] = sfx_alloc(cells, sizeof *bounds);
    for (int i = 0; i < cells; i++) {
        centres[i] = sfx_grid_centre(grid, axis, i);
        bounds[i][0] = grid->edges[axis][i];
        bounds[i][1] = grid->edges[axis][i + 1];
    }
    sfx_nc_put(file, axes[axis].name, 0, cells, centres);
    sfx_nc_put(file, axes[axis].bounds, 0, cells, bounds[0]);
    free(centres);
    free(bounds);
}

/* CF's hybrid height: a cell's true height is z_a + z_b terrain. `dimensions` are z, y and x. */
static void define_terrain(const char *length, const int *dimensions, struct sfx_nc *file)
{
    const struct sfx_quantity terrain = {"terrain", length, "true height of the ground"};
    const struct sfx_quantity a = {"z_a", length, "a in: true height = a + b terrain"};
    const struct sfx_quantity b = {"z_b", "1", "b in: true height = a + b terrain"};
    int variable = sfx_nc_variable(file, &terrain, NC_DOUBLE, 2, dimensions + 1);
    sfx_nc_text(file, variable, "standard_name", "surface_altitude");
    sfx_nc_variable(file, &a, NC_DOUBLE, 1, dimensions);
    sfx_nc_variable(file, &b, NC_DOUBLE, 1, dimensions);
    SFX_NC(file, ncmpi_inq_varid(file->id, "z", &variable));
    sfx_nc_text(file, variable, "standard_name", "atmosphere_hybrid_height_coordinate");
    sfx_nc_text(file, variable, "computed_standard_name", "altitude");
    sfx_nc_text(file, variable, "formula_terms", "a: z_a b: z_b orog: terrain");
}

static void write_terrain(const struct sfx_terrain *terrain, struct sfx_nc *file)
{
    size_t columns = (size_t)terrain->cells[0] * terrain->cells[1];
    double *ground = sfx_alloc(columns, sizeof *ground);
    for (size_t i = 0; i < columns; i++)
        ground[i] = terrain->lowest + terrain->heights[i];
    sfx_nc_put(file, "terrain", 0, terrain->cells[1], ground);
    free(ground);

    int levels = terrain->cells[2];
    double *a = sfx_alloc(levels, sizeof *a);
    double *b = sfx_alloc(levels, sizeof *b);
    for (int k = 0; k < levels; k++) {
        double s = sfx_terrain_centre(terrain, k);
        b[k] = 1 - s / terrain->size[2];
        a[k] = s + terrain->lowest * (1 - b[k]);
    }
    sfx_nc_put(file, "z_a", 0, levels, a);
    sfx_nc_put(file, "z_b", 0, levels, b);
    free(a);
    free(b);
}

void sfx_grid_define_coordinates(const struct sfx_solver *solver, struct sfx_nc *file)
{
    const struct sfx_grid *grid = &solver->grid;
    int dimensions[3] = {0};
    for (int axis = 0; axis < sfx_grid_axes(grid); axis++)
        dimensions[2 - axis] = sfx_axis_define(solver, axis, file);
    if (sfx_grid_has_relief(grid))
        define_terrain(solver->length.symbol, dimensions, file);
}

void sfx_grid_write_coordinates(const struct sfx_solver *solver, struct sfx_nc *file)
{
    const struct sfx_grid *grid = &solver->grid;
    for (int axis = 0; axis < sfx_grid_axes(grid); axis++)
        sfx_axis_write(grid, axis, file);
    if (sfx_grid_has_relief(grid))
        write_terrain(grid->terrain, file);
}

int sfx_grid_name_dimensions(const struct sfx_solver *solver, const char *names[3])
{
    int count = sfx_grid_axes(&solver->grid);
    for (int axis = 0; axis < count; axis++)
        names[count - 1 - axis] = axes[axis].name;
    return count;
}
