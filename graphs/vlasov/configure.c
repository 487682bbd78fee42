/* From a case to the grid of velocities, the forces and the boundaries. */
#include "graphs/dg/configure.h"

#include "base/memory.h"
#include "codelets/kinetic/boundary.h"
#include "graphs/kinetic/keys.h"
#include "graphs/vlasov/parts.h"
#include "graphs/vlasov/vlasov.h"

static int require(const struct sfx_settings *settings, const char *path, const char *expected)
{
    if (sfx_has(settings, path))
        return SFX_OK;
    return sfx_refuse(settings, path, "this key is missing; expected %s", expected);
}

static int read_grid(const struct sfx_settings *settings, struct sfx_velocity_grid *grid)
{
    const char *count = "physics.velocities.count", *limit = "physics.velocities.limit";
    SFX_TRY(require(settings, count, "the number of velocities along one or two axes"));
    SFX_TRY(require(settings, limit, "the speed at which the grid of velocities ends"));
    *grid = (struct sfx_velocity_grid){sfx_list_length(settings, count), {1, 1}, {1, 1}};
    int limits = sfx_list_length(settings, limit);
    if (limits > grid->axes)
        return sfx_refuse(settings, limit, "the velocities have one axis; expected one number");
    for (int axis = 0; axis < SFX_MIN(grid->axes, 2); axis++) {
        grid->count[axis] = (int)sfx_list(settings, count)[axis];
        grid->gap[axis] =
            2 * sfx_list(settings, limit)[SFX_MIN(axis, limits - 1)] / grid->count[axis];
    }
    if (sfx_grid_size(*grid) > SFX_VLASOV_MOST_VELOCITIES ||
        grid->count[1] > SFX_VLASOV_MOST_ALONG_Y)
        return sfx_refuse(
            settings, count, "%d x %d are too many; expected at most %d in all, and %d along vy",
            grid->count[0], grid->count[1], SFX_VLASOV_MOST_VELOCITIES, SFX_VLASOV_MOST_ALONG_Y);
    return SFX_OK;
}

static int read_acceleration(struct sfx_vlasov *vlasov, const struct sfx_settings *settings)
{
    const char *path = "physics.acceleration";
    vlasov->is_pushed = sfx_has(settings, path);
    if (!vlasov->is_pushed)
        return SFX_OK;
    if (sfx_list_length(settings, path) != vlasov->grid.axes)
        return sfx_refuse(settings, path, "expected a formula for each axis of the velocities: %d",
                          vlasov->grid.axes);
    for (int axis = 0; axis < vlasov->grid.axes; axis++)
        vlasov->push_varies |= sfx_formula_uses(sfx_field_item(settings, path, axis)) & SFX_USES_T;
    return SFX_OK;
}

static int check_boundary(const struct sfx_vlasov *vlasov, int boundary)
{
    const struct sfx_settings *settings = vlasov->streaming.settings;
    const struct sfx_space *space = vlasov->solver.space;
    struct sfx_path path = sfx_dg_boundary_path(settings, space, boundary, "type");
    int type = sfx_has(settings, path.text) ? sfx_choice(settings, path.text) : SFX_KINETIC_OUTFLOW;
    if (type == SFX_KINETIC_INFLOW)
        return SFX_OK;
    if (type != SFX_KINETIC_OUTFLOW)
        return sfx_refuse(settings, path.text,
                          "this model has no such boundary; use periodic, inflow or outflow");
    if (vlasov->formulas.formulas[boundary])
        return sfx_refuse(settings, sfx_dg_boundary_path(settings, space, boundary, "f").text,
                          "only an inflow takes this key");
    if (vlasov->streaming.order > 2)
        return sfx_refuse(
            settings, "time.order",
            "the outflow %s allows only order 2, since a negative substep needs the f "
            "that left; make it an inflow",
            space->mesh.boundaries[boundary].name);
    return SFX_OK;
}

static int read_boundaries(struct sfx_vlasov *vlasov)
{
    const struct sfx_space *space = vlasov->solver.space;
    sfx_rim_read(&vlasov->formulas, vlasov->streaming.settings, space, &(struct sfx_quantity){"f"},
                 1);
    for (int boundary = 0; boundary < space->mesh.boundary_count; boundary++) {
        SFX_TRY(check_boundary(vlasov, boundary));
        vlasov->has_inflow |= vlasov->formulas.formulas[boundary] != NULL;
    }
    return SFX_OK;
}

/* On a grid of odd size the middle velocity is zero, and needs no sweep. */
static void list_velocities(struct sfx_vlasov *vlasov)
{
    struct sfx_velocity_grid grid = vlasov->grid;
    struct sfx_streaming *streaming = &vlasov->streaming;
    int size = sfx_grid_size(grid), count = streaming->velocity_count = size / 2 * 2;
    streaming->velocities = sfx_alloc(count, sizeof *streaming->velocities);
    for (int index = 0; index < count; index++) {
        int k = index < count / 2 ? index : index + size - count;
        streaming->velocities[index] =
            (struct sfx_velocity){.v = {sfx_grid_velocity(grid, 0, k % grid.count[0]),
                                        sfx_grid_velocity(grid, 1, k / grid.count[0])},
                                  .opposite = count - 1 - index,
                                  .f = &vlasov->f[k % SFX_VLASOV_ARRAYS],
                                  .first_plane = k / SFX_VLASOV_ARRAYS,
                                  .components = 1,
                                  .inflow_plane = k};
    }
}

int sfx_vlasov_configure(struct sfx_settings *settings, struct sfx_clock end,
                         struct sfx_solver **made)
{
    struct sfx_vlasov *vlasov = sfx_alloc(1, sizeof *vlasov);
    struct sfx_solver *solver = *made = &vlasov->solver;
    solver->type = &sfx_vlasov_solver;
    SFX_TRY(read_grid(settings, &vlasov->grid));
    SFX_TRY(
        sfx_streaming_configure(&vlasov->streaming, solver, settings, end, SFX_SPLIT_SYMMETRIC));
    if (solver->space->mesh.dimension != 2)
        return sfx_refuse(settings, "physics.model", "vlasov needs a mesh in 2D");
    vlasov->has_poisson =
        sfx_has(settings, "physics.poisson") && sfx_flag(settings, "physics.poisson");
    vlasov->collides = sfx_has(settings, "physics.relaxation_time");
    vlasov->relaxation_time =
        vlasov->collides ? sfx_number(settings, "physics.relaxation_time") : 0;
    sfx_vlasov_name_results(vlasov);
    SFX_TRY(sfx_kinetic_check_keys(settings, solver, 0));
    SFX_TRY(require(settings, "initial.f", "a formula of position, vx and vy"));
    SFX_TRY(read_acceleration(vlasov, settings));
    SFX_TRY(read_boundaries(vlasov));
    if (vlasov->has_poisson)
        SFX_TRY(sfx_poisson_check(settings, solver->space));
    list_velocities(vlasov);
    solver->unknowns *= sfx_grid_size(vlasov->grid);
    sfx_streaming_estimate(&vlasov->streaming, solver);
    sfx_dg_describe(solver, "kinetic vlasov");
    return SFX_OK;
}

void sfx_vlasov_decompose(struct sfx_solver *solver, const struct sfx_layout *layout)
{
    struct sfx_vlasov *vlasov = (struct sfx_vlasov *)solver;
    sfx_streaming_decompose(&vlasov->streaming, solver, layout);
    for (int i = 0; i < sfx_grid_arrays(vlasov->grid); i++)
        vlasov->f[i].shape = sfx_streaming_shape(
            &vlasov->streaming, SFX_CEIL_DIV(sfx_grid_size(vlasov->grid) - i, SFX_VLASOV_ARRAYS));
    vlasov->moments.shape = sfx_streaming_shape(&vlasov->streaming, SFX_VLASOV_MOMENTS);
}
