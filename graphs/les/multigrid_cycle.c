/* The smoother is line Jacobi, so the result does not depend on the tiling. A grid's sweeps, before
 * and after its correction, have the weights of one Chebyshev polynomial. */
#include "graphs/les/multigrid_cycle.h"

static const double largest_eigenvalue = 2;
/* By how much the cross terms lower the least one, per square of the slope. */
static const double slope_effect = 0.3;

struct sweeps {
    int before, after;
};

/* A third sweep costs less than the application that it saves; a fourth does not, except on a
 * coarse grid whose odd count makes its own correction poorer. */
static struct sweeps sweeps_on(const struct sfx_mg_grids *grids, int grid)
{
    const int *cells = grids->items[grid].terrain.cells;
    bool odd = (cells[0] > 1 && cells[0] % 2 != 0) || (cells[1] > 1 && cells[1] % 2 != 0);
    return (struct sweeps){grid > 0 && odd ? 2 : 1, 2};
}

/* The least eigenvalue of L^-1 A among the modes that the next grid cannot hold. */
static double least_rough_eigenvalue(const struct sfx_mg_grid *grid)
{
    double sum = 0;
    double weakest = INFINITY;
    for (int axis = 0; axis < 2; axis++) {
        double coupling = pow(sfx_terrain_spacing(&grid->terrain, axis), -2);
        if (grid->terrain.cells[axis] > 1)
            sum += coupling;
        if (grid[1].terrain.cells[axis] < grid->terrain.cells[axis])
            weakest = fmin(weakest, coupling);
    }
    double slope = fmin(grid->terrain.steepest, 2);
    return weakest / sum / (1 + slope_effect * slope * slope);
}

static float sweep_weight(const struct sfx_mg_grid *grid, int sweep, int sweeps)
{
    double least = least_rough_eigenvalue(grid);
    double centre = (largest_eigenvalue + least) / 2;
    return (float)(1 / (centre + (centre - least) * cos(M_PI * (sweep + 0.5) / sweeps)));
}

static struct sfx_mg_operand other_of(struct sfx_mg_operand x)
{
    return (struct sfx_mg_operand){x.grid,
                                   x.field == SFX_MG_SPARE ? SFX_MG_SOLUTION : SFX_MG_SPARE};
}

static void add(struct sfx_mg_cycle *cycle, struct sfx_mg_operation operation)
{
    cycle->operations[cycle->count++] = operation;
}

static void add_restriction(struct sfx_mg_cycle *cycle, const struct sfx_mg_grids *grids,
                            struct sfx_mg_operand x)
{
    struct sfx_mg_operand coarse = {x.grid + 1, SFX_MG_RHS};
    if (grids->items[x.grid].nested) {
        add(cycle, (struct sfx_mg_operation){SFX_MG_RESIDUAL, x.grid, x, coarse});
        return;
    }
    /* Coarse cells may straddle the cuts, but never the ends of the grid. */
    add(cycle, (struct sfx_mg_operation){SFX_MG_RESIDUAL, x.grid, x, other_of(x),
                                         .refreshes = x.grid < grids->first_whole});
    add(cycle, (struct sfx_mg_operation){SFX_MG_RESTRICT, x.grid, other_of(x), coarse});
}

static void add_cycle(struct sfx_mg_cycle *cycle, const struct sfx_mg_grids *grids, int grid);

// NOLINTNEXTLINE(misc-no-recursion): as deep as there are grids
static void add_correction(struct sfx_mg_cycle *cycle, const struct sfx_mg_grids *grids,
                           struct sfx_mg_operand x)
{
    struct sfx_mg_operand coarse = {x.grid + 1, SFX_MG_SOLUTION};
    add_restriction(cycle, grids, x);
    add_cycle(cycle, grids, coarse.grid);
    add(cycle, (struct sfx_mg_operation){SFX_MG_PROLONG, x.grid, coarse, x,
                                         .refreshes = !grids->items[x.grid].nested});
}

// NOLINTNEXTLINE(misc-no-recursion)
static void add_cycle(struct sfx_mg_cycle *cycle, const struct sfx_mg_grids *grids, int grid)
{
    if (grid == grids->first_whole)
        cycle->whole_begin = cycle->count;
    /* One sweep solves the lone column of the last grid. */
    bool last = grid == grids->count - 1;
    struct sweeps sweeps = last ? (struct sweeps){1, 0} : sweeps_on(grids, grid);
    int count = sweeps.before + sweeps.after;
    struct sfx_mg_operand x = {grid, SFX_MG_NO_FIELD};
    for (int sweep = 0; sweep < count; sweep++) {
        if (sweep == sweeps.before)
            add_correction(cycle, grids, x);
        int left = count - 1 - sweep;
        struct sfx_mg_operand next = {grid, left % 2 ? SFX_MG_SPARE : SFX_MG_SOLUTION};
        float weight = last ? 1 : sweep_weight(&grids->items[grid], sweep, count);
        add(cycle, (struct sfx_mg_operation){SFX_MG_SMOOTH, grid, x, next, weight,
                                             .refreshes = grid > 0 || left > 0});
        x = next;
    }
    if (grid == grids->first_whole)
        cycle->whole_end = cycle->count;
}

void sfx_mg_cycle_plan(struct sfx_mg_cycle *cycle, const struct sfx_mg_grids *grids)
{
    cycle->count = 0;
    add_cycle(cycle, grids, 0);
}
