/* The positions and quadrature weights of the nodes, in a NetCDF file. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "src/output/nodes/nodes.h"
#include "src/output/nodes/stripes.h"

enum {
    WEIGHT = 3,
    VARIABLES
};

static const char dimension_name[] = "node";
static const char *const variable_names[VARIABLES] = {"x", "y", "z", "weight"};

int sfx_nodes_name_dimensions(const struct sfx_solver *solver, const char *names[3])
{
    (void)solver;
    names[0] = dimension_name;
    return 1;
}

static void define_weight(const struct sfx_solver *solver, int dimension, struct sfx_nc *file)
{
    const char *length = solver->length.symbol;
    char *unit = strcmp(length, "1") == 0
                     ? sfx_format("%s", length)
                     : sfx_format("%s%d", length, solver->space->mesh.dimension);
    const struct sfx_quantity weight = {variable_names[WEIGHT], unit,
                                        "quadrature weight: the volume that the node stands for"};
    int variable = sfx_nc_variable(file, &weight, NC_DOUBLE, 1, &dimension);
    sfx_nc_text(file, variable, "coordinates", sfx_family_of(&solver->tiling)->coordinates);
    free(unit);
}

void sfx_nodes_define_coordinates(const struct sfx_solver *solver, struct sfx_nc *file)
{
    int dimension = sfx_nc_dimension(file, dimension_name, sfx_space_nodes(solver->space));
    for (int axis = 0; axis < WEIGHT; axis++) {
        char *description = sfx_format("%s of the nodes", variable_names[axis]);
        struct sfx_quantity position = {variable_names[axis], solver->length.symbol, description};
        sfx_nc_variable(file, &position, NC_DOUBLE, 1, &dimension);
        free(description);
    }
    define_weight(solver, dimension, file);
}

static void fill_stripe(const struct sfx_space *space, struct sfx_stripe stripe,
                        double (*values)[SFX_MOST_STRIPE_NODES])
{
    for (struct sfx_cursor at = stripe.first; at.node < sfx_stripe_end(stripe);
         sfx_cursor_advance(&at, space)) {
        double points[SFX_MOST_NODES][3];
        int first = at.node - stripe.first.node;
        int nodes = sfx_subcell_nodes(sfx_resolution_of(space, at.subcell.macrocell));
        sfx_subcell_points(space, at.subcell, points);
        for (int node = 0; node < nodes; node++) {
            for (int axis = 0; axis < WEIGHT; axis++)
                values[axis][first + node] = points[node][axis];
        }
        sfx_subcell_weights(space, at.subcell, &values[WEIGHT][first]);
    }
}

void sfx_nodes_write_coordinates(const struct sfx_solver *solver, struct sfx_nc *file)
{
    const struct sfx_space *space = sfx_given_space(solver->space);
    double(*values)[SFX_MOST_STRIPE_NODES] = sfx_alloc(VARIABLES, sizeof *values);
    for (int round = 0; round < sfx_stripe_rounds(space); round++) {
        struct sfx_stripe stripe = sfx_stripe_of(space, round, sfx_rank());
        fill_stripe(space, stripe, values);
        for (int i = 0; i < VARIABLES; i++) {
            struct sfx_nc_box box = sfx_nc_whole(file, variable_names[i]);
            box.start[0] = stripe.first.node;
            box.count[0] = stripe.nodes;
            sfx_nc_move(file, &box, values[i], stripe.nodes, sizeof(double), true);
        }
    }
    free(values);
}
