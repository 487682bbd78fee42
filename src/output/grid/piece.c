/* A grid for ParaView: rectilinear, or over terrain with every corner listed. Each rank writes its
 * own tiles. */
#include <stdlib.h>

#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "src/output/grid/grid.h"

static int corners_along(const struct sfx_grid *grid, int axis)
{
    return axis < sfx_grid_axes(grid) ? grid->cells[axis] + 1 : 1;
}

static size_t corners_per_face(const struct sfx_grid *grid)
{
    return (size_t)corners_along(grid, 0) * corners_along(grid, 1);
}

const char *sfx_grid_piece_suffix(const struct sfx_solver *solver)
{
    return sfx_grid_has_relief(&solver->grid) ? "vts" : "vtr";
}

static void declare_geometry(struct sfx_piece *piece, const struct sfx_grid *grid)
{
    if (sfx_grid_has_relief(grid)) {
        fputs("<Points>\n", piece->xml);
        sfx_piece_declare(piece, "Points", SFX_PIECE_FLOAT32, 3,
                          corners_per_face(grid) * corners_along(grid, 2));
        fputs("</Points>\n", piece->xml);
        return;
    }
    static const char *const names[] = {"x", "y", "z"};
    fputs("<Coordinates>\n", piece->xml);
    for (int axis = 0; axis < SFX_COUNT(names); axis++)
        sfx_piece_declare(piece, names[axis], SFX_PIECE_FLOAT32, 1, corners_along(grid, axis));
    fputs("</Coordinates>\n", piece->xml);
}

/* The blocks are the fields, then the geometry. */
static void write_head(struct sfx_piece *piece, const struct sfx_solver *solver)
{
    const struct sfx_grid *grid = &solver->grid;
    const char *type = sfx_grid_has_relief(grid) ? "StructuredGrid" : "RectilinearGrid";
    size_t cells = (size_t)grid->cells[0] * grid->cells[1] * grid->cells[2];
    char *extent =
        sfx_format("0 %d 0 %d 0 %d", grid->cells[0], grid->cells[1], corners_along(grid, 2) - 1);
    sfx_piece_begin_head(piece, type, "1.0");
    fprintf(piece->xml, "<%s WholeExtent=\"%s\">\n<Piece Extent=\"%s\">\n<CellData>\n", type,
            extent, extent);
    for (int i = 0; i < solver->field_count; i++)
        sfx_piece_declare(piece, solver->fields[i].name, SFX_PIECE_FLOAT32, 1, cells);
    fputs("</CellData>\n", piece->xml);
    declare_geometry(piece, grid);
    fputs("</Piece>\n", piece->xml);
    sfx_piece_end_head(piece);
    free(extent);
}

static void put_coordinates(struct sfx_piece *piece, int first_block, const struct sfx_grid *grid)
{
    for (int axis = 0; axis < SFX_COUNT(grid->edges); axis++) {
        int count = corners_along(grid, axis);
        float *floats = sfx_alloc(count, sizeof *floats);
        for (int i = 0; i < count && grid->edges[axis]; i++)
            floats[i] = (float)grid->edges[axis][i];
        sfx_piece_put(piece, first_block + axis, 0, floats, count);
        free(floats);
    }
}

/* The ground at a corner is the mean of the four columns around it. */
static void place_corner(const struct sfx_grid *grid, int i, int j, int k, float *corner)
{
    const struct sfx_terrain *terrain = grid->terrain;
    double ground = 0;
    for (int column = 0; column < 4; column++)
        ground += sfx_terrain_height(terrain, i - column % 2, j - column / 2) / 4;
    corner[0] = (float)grid->edges[0][i];
    corner[1] = (float)grid->edges[1][j];
    corner[2] = (float)(terrain->lowest + sfx_terrain_z(terrain, ground, terrain->faces[k]));
}

/* The ranks take the faces in turn. */
static void put_corners(struct sfx_piece *piece, int block, const struct sfx_grid *grid)
{
    size_t count = corners_per_face(grid);
    float *floats = sfx_alloc(3 * count, sizeof *floats);
    for (int k = sfx_rank(); k < corners_along(grid, 2); k += sfx_rank_count()) {
        float *corner = floats;
        for (int j = 0; j < corners_along(grid, 1); j++) {
            for (int i = 0; i < corners_along(grid, 0); i++, corner += 3)
                place_corner(grid, i, j, k, corner);
        }
        sfx_piece_put(piece, block, k * count, floats, count);
    }
    free(floats);
}

/* A tile that spans the grid's width is one run in the file; any other, a run per row. */
static void put_plane(struct sfx_piece *piece, const struct sfx_grid *grid,
                      const struct sfx_tile *place, const double *cells, int field, int level)
{
    int run_rows = place->columns == grid->cells[0] ? SFX_CEIL_DIV(1 << 20, place->columns) : 1;
    run_rows = SFX_MIN(run_rows, place->rows);
    float *floats = sfx_alloc((size_t)run_rows * place->columns, sizeof *floats);
    for (int first = 0; first < place->rows; first += run_rows) {
        size_t count = 0;
        for (int row = first; row < SFX_MIN(first + run_rows, place->rows); row++) {
            const double *line = sfx_grid_line(grid, place, cells, field, row, level);
            for (int column = 0; column < place->columns; column++)
                floats[count++] = (float)line[column];
        }
        size_t rows_before = (size_t)level * grid->cells[1] + place->y0 + first;
        size_t before = rows_before * grid->cells[0] + place->x0;
        sfx_piece_put(piece, field, before, floats, count);
    }
    free(floats);
}

static void put_fields(struct sfx_piece *piece, const struct sfx_solver *solver,
                       const struct sfx_frame *frame)
{
    const struct sfx_grid *grid = &solver->grid;
    for (int field = 0; field < solver->field_count; field++) {
        for (int level = 0; level < grid->cells[2]; level++) {
            FOR_EACH_TILE (tile, &solver->tiling)
                put_plane(piece, grid, &solver->snapshot.tiles[tile], frame->cells[tile], field,
                          level);
        }
    }
}

void sfx_grid_fill_piece(struct sfx_piece *piece, const struct sfx_target *target,
                         const struct sfx_frame *frame)
{
    const struct sfx_solver *solver = target->solver;
    write_head(piece, solver);
    put_fields(piece, solver, frame);
    if (sfx_grid_has_relief(&solver->grid))
        put_corners(piece, solver->field_count, &solver->grid);
    else if (sfx_rank() == 0)
        put_coordinates(piece, solver->field_count, &solver->grid);
}
