/* The boundaries: what the case says of them, and the tasks that set the inflow. */
#include <stdlib.h>

#include "base/memory.h"
#include "graphs/dg/configure.h"
#include "graphs/kinetic/parts.h"

static struct sfx_path path_of(const struct sfx_kinetic *kinetic, int boundary, const char *key)
{
    return sfx_dg_boundary_path(kinetic->streaming.settings, kinetic->solver.space, boundary, key);
}

static enum sfx_kinetic_boundary closed_type(const struct sfx_kinetic *kinetic)
{
    return kinetic->shape.density == SFX_NONE ? SFX_KINETIC_CONDUCTOR : SFX_KINETIC_WALL;
}

static enum sfx_kinetic_boundary type_of(const struct sfx_kinetic *kinetic, int boundary)
{
    struct sfx_path path = path_of(kinetic, boundary, "type");
    const struct sfx_settings *settings = kinetic->streaming.settings;
    return sfx_has(settings, path.text) ? (enum sfx_kinetic_boundary)sfx_choice(settings, path.text)
                                        : closed_type(kinetic);
}

static bool feels_force(const struct sfx_kinetic *kinetic, int boundary)
{
    struct sfx_path path = path_of(kinetic, boundary, "measure_force");
    return sfx_has(kinetic->streaming.settings, path.text) &&
           sfx_flag(kinetic->streaming.settings, path.text);
}

static bool is_mirror(const struct sfx_kinetic *kinetic, int boundary)
{
    for (int field = 0; field < kinetic->shape.fields; field++)
        if (kinetic->formulas.formulas[boundary * kinetic->shape.fields + field])
            return false;
    return type_of(kinetic, boundary) == closed_type(kinetic);
}

/* On a lattice an outflow takes the density and the pressure, and the others all the rest. */
static bool takes_field(const struct sfx_kinetic *kinetic, enum sfx_kinetic_boundary type,
                        int field)
{
    bool is_scalar = field == 0 || field == kinetic->shape.dimension + 1;
    return kinetic->shape.has_lattice ? is_scalar == (type == SFX_KINETIC_OUTFLOW)
                                      : type == SFX_KINETIC_INFLOW;
}

static int check_boundary(const struct sfx_kinetic *kinetic, int boundary)
{
    const struct sfx_settings *settings = kinetic->streaming.settings;
    enum sfx_kinetic_boundary type = type_of(kinetic, boundary);
    bool is_closed = type == SFX_KINETIC_WALL || type == SFX_KINETIC_CONDUCTOR;
    if (is_closed && type != closed_type(kinetic))
        return sfx_refuse(settings, path_of(kinetic, boundary, "type").text,
                          "this model has no such boundary; use %s",
                          type == SFX_KINETIC_WALL ? "conductor" : "wall");
    if (kinetic->streaming.order > 2)
        return sfx_refuse(settings, "time.order",
                          "orders above 2 need a periodic mesh, and this one has the boundary %s",
                          kinetic->solver.space->mesh.boundaries[boundary].name);
    for (int field = 0; field < kinetic->shape.fields; field++)
        if (kinetic->formulas.formulas[boundary * kinetic->shape.fields + field] &&
            !takes_field(kinetic, type, field))
            return sfx_refuse(settings,
                              path_of(kinetic, boundary, kinetic->fields[field].name).text,
                              "a boundary of this type does not take this key");
    return SFX_OK;
}

int sfx_kinetic_read_boundaries(struct sfx_kinetic *kinetic)
{
    struct sfx_kinetic_shape s = kinetic->shape;
    sfx_rim_read(&kinetic->formulas, kinetic->streaming.settings, kinetic->solver.space,
                 kinetic->fields, s.fields);
    if (s.density != SFX_NONE)
        kinetic->formulas.defaults[s.density] = 1;
    if (s.pressure != SFX_NONE)
        kinetic->formulas.defaults[s.pressure] = 1;
    for (int boundary = 0; boundary < kinetic->solver.space->mesh.boundary_count; boundary++) {
        SFX_TRY(check_boundary(kinetic, boundary));
        kinetic->measures_force |= feels_force(kinetic, boundary);
    }
    return SFX_OK;
}

static starpu_data_handle_t list_faces(struct sfx_kinetic *kinetic, int tile)
{
    int count = sfx_rim_count(&kinetic->rim, tile), known = -1;
    starpu_data_handle_t handle = sfx_handle_create(count * sizeof(struct sfx_kinetic_face));
    struct sfx_kinetic_face *faces = sfx_handle_acquire(handle, STARPU_W), face = {0};
    for (int index = 0; index < count; index++) {
        struct sfx_rim_node *node = &kinetic->rim.nodes[tile][index];
        if (node->boundary != known)
            face = (struct sfx_kinetic_face){.type = type_of(kinetic, node->boundary),
                                             .feels_force = feels_force(kinetic, node->boundary),
                                             .is_mirror = is_mirror(kinetic, node->boundary)};
        known = node->boundary;
        face.area = sfx_norm(node->normal);
        for (int axis = 0; axis < 3; axis++) /* without an area, any direction will do */
            face.normal[axis] = face.area > 0 ? node->normal[axis] / face.area : axis == 0;
        face.node = node->node;
        faces[index] = face;
        node->only_leaving = face.is_mirror;
        if (!kinetic->shape.has_lattice && face.type != SFX_KINETIC_INFLOW)
            node->boundary = -1;
    }
    starpu_data_release(handle);
    return handle;
}

int sfx_kinetic_boundary_create(struct sfx_kinetic *kinetic)
{
    struct sfx_rim *rim = &kinetic->rim;
    int planes = 0;
    sfx_rim_create(rim, &kinetic->streaming.domain);
    kinetic->streaming.traced = rim;
    for (int k = 0; k < kinetic->streaming.velocity_count; k++) {
        kinetic->traces[k].shape = sfx_subset_shape(&rim->subset, kinetic->f[k].shape.planes);
        sfx_array_create(&kinetic->traces[k], &rim->subset.tiling);
        sfx_array_submit_zero(&kinetic->traces[k]);
        planes += kinetic->f[k].shape.planes;
    }
    kinetic->inflow.shape = kinetic->change.shape = sfx_subset_shape(&rim->subset, planes);
    sfx_array_create(&kinetic->inflow, &rim->subset.tiling);
    sfx_array_create(&kinetic->change, &rim->subset.tiling);
    sfx_array_submit_zero(&kinetic->inflow);
    if (kinetic->streaming.may_correct)
        sfx_array_submit_zero(&kinetic->change);
    kinetic->solver.arrays[kinetic->solver.array_count++] =
        (struct sfx_state_array){"inflow", &kinetic->inflow};
    kinetic->faces = sfx_alloc(rim->subset.tiling.local, sizeof(starpu_data_handle_t));
    FOR_EACH_TILE (tile, &rim->subset.tiling)
        kinetic->faces[tile] = list_faces(kinetic, tile);
    return sfx_rim_sample(rim, &kinetic->formulas, (struct sfx_moments){&(double){0}, 1},
                          &kinetic->given);
}

void sfx_kinetic_boundary_destroy(struct sfx_kinetic *kinetic)
{
    sfx_handles_destroy(kinetic->faces, kinetic->rim.subset.tiling.local);
    sfx_handles_destroy(kinetic->given, kinetic->rim.subset.tiling.local);
    sfx_array_destroy(&kinetic->inflow);
    sfx_array_destroy(&kinetic->change);
    for (int k = 0; k < SFX_MOST_VELOCITIES; k++)
        sfx_array_destroy(&kinetic->traces[k]);
    sfx_rim_destroy(&kinetic->rim);
    free(kinetic->formulas.formulas);
}

struct sfx_kinetic_boundary_arguments
sfx_kinetic_use_boundary(const struct sfx_kinetic *kinetic, int tile, struct sfx_buffers *buffers)
{
    int count = kinetic->faces ? sfx_rim_count(&kinetic->rim, tile) : 0;
    struct sfx_kinetic_boundary_arguments b = {
        sfx_kinetic_use(kinetic, kinetic->f, tile, buffers, STARPU_R),
        sfx_kinetic_use(kinetic, count > 0 && kinetic->has_traces ? kinetic->traces : NULL, tile,
                        buffers, STARPU_R)};
    b.traces.count = count;
    b.buffers.faces = sfx_use(buffers, count > 0 ? kinetic->faces[tile] : NULL, STARPU_R);
    b.buffers.inflow = sfx_use(buffers, count > 0 ? kinetic->inflow.handles[tile] : NULL, STARPU_R);
    b.buffers.given = b.buffers.change = SFX_NO_BUFFER;
    return b;
}

void sfx_kinetic_submit_boundary(struct sfx_kinetic *kinetic, starpu_data_handle_t *given,
                                 int moment, double kept)
{
    FOR_EACH_TILE (tile, &kinetic->rim.subset.tiling) {
        if (!given[tile])
            continue;
        struct sfx_buffers buffers = {0};
        struct sfx_kinetic_boundary_arguments b = sfx_kinetic_use_boundary(kinetic, tile, &buffers);
        sfx_use(&buffers, kinetic->inflow.handles[tile], STARPU_RW);
        b.buffers.change =
            sfx_use(&buffers, kinetic->streaming.may_correct ? kinetic->change.handles[tile] : NULL,
                    STARPU_RW);
        b.buffers.given = sfx_use(&buffers, given[tile], STARPU_R);
        b.kept = 2 * kept;
        b.given_offset = (size_t)moment * kinetic->shape.fields * b.traces.count;
        sfx_submit(&sfx_kinetic_boundary_codelet, &buffers, &b, sizeof b,
                   3e-9 * b.traces.count * sfx_plane_count(kinetic->shape));
    }
}
