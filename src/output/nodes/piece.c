/* A macrocell mesh for ParaView: a Lagrange cell per subcell, in global order. Cells share no
 * points, so that the fields keep their jumps. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "src/output/nodes/lagrange.h"
#include "src/output/nodes/nodes.h"
#include "src/output/nodes/stripes.h"

enum {
    MOST_CELLS = SFX_MOST_STRIPE_NODES / 4 /* in a stripe */
};

struct writer {
    struct sfx_piece *piece;
    const struct sfx_space *space;
    struct sfx_lagrange cell;
    int *first_cell; /* by macrocell, and then the count of all subcells */
    struct {
        int degrees, points, connectivity, offsets, types;
    } blocks; /* they follow those of the fields */

    /* Of one stripe. */
    double values[SFX_MOST_STRIPE_NODES];
    float floats[3 * SFX_MOST_STRIPE_NODES];
    int32_t connectivity[SFX_MOST_STRIPE_NODES], offsets[MOST_CELLS];
    uint8_t degrees[MOST_CELLS][3], types[MOST_CELLS];
};

const char *sfx_nodes_piece_suffix(const struct sfx_solver *solver)
{
    (void)solver;
    return "vtu";
}

static int *number_cells(const struct sfx_space *space)
{
    int *first = sfx_alloc(space->mesh.cell_count + 1, sizeof *first);
    for (int cell = 0; cell < space->mesh.cell_count; cell++)
        first[cell + 1] = first[cell] + sfx_subcell_count(sfx_resolution_of(space, cell));
    return first;
}

static void write_head(struct writer *writer, const struct sfx_solver *solver)
{
    struct sfx_piece *piece = writer->piece;
    int points = sfx_space_nodes(writer->space);
    int cells = writer->first_cell[writer->space->mesh.cell_count];
    sfx_piece_begin_head(piece, "UnstructuredGrid", SFX_LAGRANGE_FILE_VERSION);
    fprintf(piece->xml,
            "<UnstructuredGrid>\n<Piece NumberOfPoints=\"%d\" NumberOfCells=\"%d\">\n"
            "<PointData Scalars=\"%s\">\n",
            points, cells, solver->fields[0].name);
    for (int i = 0; i < solver->field_count; i++)
        sfx_piece_declare(piece, solver->fields[i].name, SFX_PIECE_FLOAT32, 1, points);
    fputs("</PointData>\n<CellData HigherOrderDegrees=\"HigherOrderDegrees\">\n", piece->xml);
    writer->blocks.degrees =
        sfx_piece_declare(piece, "HigherOrderDegrees", SFX_PIECE_UINT8, 3, cells);
    fputs("</CellData>\n<Points>\n", piece->xml);
    writer->blocks.points = sfx_piece_declare(piece, "Points", SFX_PIECE_FLOAT32, 3, points);
    fputs("</Points>\n<Cells>\n", piece->xml);
    writer->blocks.connectivity =
        sfx_piece_declare(piece, "connectivity", SFX_PIECE_INT32, 1, points);
    writer->blocks.offsets = sfx_piece_declare(piece, "offsets", SFX_PIECE_INT32, 1, cells);
    writer->blocks.types = sfx_piece_declare(piece, "types", SFX_PIECE_UINT8, 1, cells);
    fputs("</Cells>\n</Piece>\n", piece->xml);
    sfx_piece_end_head(piece);
}

static const struct sfx_lagrange *cell_at(struct writer *writer, struct sfx_cursor at)
{
    sfx_lagrange_adapt(&writer->cell, sfx_resolution_of(writer->space, at.subcell.macrocell));
    return &writer->cell;
}

static void put_cells(struct writer *writer, struct sfx_stripe stripe)
{
    int count = 0;
    for (struct sfx_cursor at = stripe.first; at.node < sfx_stripe_end(stripe);
         sfx_cursor_advance(&at, writer->space)) {
        const struct sfx_lagrange *cell = cell_at(writer, at);
        for (int i = 0; i < cell->points; i++)
            writer->connectivity[at.node - stripe.first.node + i] = at.node + cell->order[i];
        memcpy(writer->degrees[count], cell->degrees, sizeof cell->degrees);
        writer->offsets[count] = at.node + cell->points;
        writer->types[count++] = cell->type;
    }
    struct sfx_piece *piece = writer->piece;
    int first = writer->first_cell[stripe.first.subcell.macrocell] + stripe.first.subcell.index;
    sfx_piece_put(piece, writer->blocks.connectivity, stripe.first.node, writer->connectivity,
                  stripe.nodes);
    sfx_piece_put(piece, writer->blocks.degrees, first, writer->degrees, count);
    sfx_piece_put(piece, writer->blocks.offsets, first, writer->offsets, count);
    sfx_piece_put(piece, writer->blocks.types, first, writer->types, count);
}

static void put_points(struct writer *writer, struct sfx_stripe stripe)
{
    for (struct sfx_cursor at = stripe.first; at.node < sfx_stripe_end(stripe);
         sfx_cursor_advance(&at, writer->space)) {
        double points[SFX_MOST_NODES][3];
        ptrdiff_t first = at.node - stripe.first.node;
        sfx_subcell_points(writer->space, at.subcell, points);
        sfx_lagrange_interpolate(cell_at(writer, at), 3, (const double *)points,
                                 &writer->floats[3 * first]);
    }
    sfx_piece_put(writer->piece, writer->blocks.points, stripe.first.node, writer->floats,
                  stripe.nodes);
}

/* From the stripe's values at the nodes. */
static void put_field(struct writer *writer, struct sfx_stripe stripe, int field)
{
    for (struct sfx_cursor at = stripe.first; at.node < sfx_stripe_end(stripe);
         sfx_cursor_advance(&at, writer->space)) {
        int first = at.node - stripe.first.node;
        sfx_lagrange_interpolate(cell_at(writer, at), 1, &writer->values[first],
                                 &writer->floats[first]);
    }
    sfx_piece_put(writer->piece, field, stripe.first.node, writer->floats, stripe.nodes);
}

void sfx_nodes_fill_piece(struct sfx_piece *piece, const struct sfx_target *target,
                          const struct sfx_frame *frame)
{
    const struct sfx_solver *solver = target->solver;
    struct writer *writer = sfx_alloc(1, sizeof *writer);
    writer->piece = piece;
    writer->space = sfx_given_space(solver->space);
    writer->first_cell = number_cells(writer->space);
    write_head(writer, solver);
    for (int round = 0; round < sfx_stripe_rounds(solver->space); round++) {
        struct sfx_stripe stripe = sfx_stripe_of(solver->space, round, sfx_rank());
        put_cells(writer, stripe);
        put_points(writer, stripe);
        for (int field = 0; field < solver->field_count; field++) {
            const struct sfx_striped_plane plane = {target->communicator, &solver->snapshot,
                                                    frame->cells, field};
            sfx_stripes_gather(&plane, round, writer->values);
            put_field(writer, stripe, field);
        }
    }
    free(writer->first_cell);
    free(writer);
}
