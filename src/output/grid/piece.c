/* A grid for ParaView: rectilinear, or over terrain with every corner listed. Each rank writes its
 * own tiles. */
#include <stdlib.h>

#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "src/output/grid/chunks.h"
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

/* Rows that span the grid follow each other in the file, and so do planes that do. */
static void put_chunk(struct sfx_piece *piece, const struct sfx_grid *grid, int field,
                      const struct sfx_chunk *chunk, const float *floats)
{
    int lines = chunk->planes * chunk->rows;
    int run = chunk->columns < grid->cells[0] ? 1
              : chunk->rows < grid->cells[1]  ? chunk->rows
                                              : lines;
    for (int line = 0; line < lines; line += run) {
        size_t level = chunk->plane + line / chunk->rows;
        size_t rows_before = level * grid->cells[1] + chunk->row + line % chunk->rows;
        sfx_piece_put(piece, field, rows_before * grid->cells[0] + chunk->column,
                      floats + (size_t)line * chunk->columns, (size_t)run * chunk->columns);
    }
}

static void put_field(struct sfx_piece *piece, struct sfx_solver *solver,
                      const struct sfx_frame *frame, int field)
{
    int levels = solver->grid.cells[2];
    const struct sfx_nc_slab slab = {NULL,           0,     &solver->snapshot, frame->cells,
                                     field * levels, levels};
    double *values = NULL;
    float *floats = NULL;
    for (struct sfx_chunk chunk = {0}; sfx_chunk_next(&slab, &chunk);) {
        size_t count = sfx_chunk_items(&chunk);
        values = sfx_resize(values, count, sizeof *values);
        floats = sfx_resize(floats, count, sizeof *floats);
        sfx_chunk_pack(&slab, &chunk, values);
        for (size_t i = 0; i < count; i++)
            floats[i] = (float)values[i];
        put_chunk(piece, &solver->grid, field, &chunk, floats);
    }
    free(floats);
    free(values);
}

void sfx_grid_fill_piece(struct sfx_piece *piece, const struct sfx_target *target,
                         const struct sfx_frame *frame)
{
    struct sfx_solver *solver = target->solver;
    write_head(piece, solver);
    for (int field = 0; field < solver->field_count; field++)
        put_field(piece, solver, frame, field);
    if (sfx_grid_has_relief(&solver->grid))
        put_corners(piece, solver->field_count, &solver->grid);
    else if (sfx_rank() == 0)
        put_coordinates(piece, solver->field_count, &solver->grid);
}
