/* The perfectly matched layers. The root of their damping grows evenly with the depth. */
#include <math.h>

#include "graphs/dg/configure.h"
#include "graphs/maxwell/parts.h"

static const double shift_share = 0.1; /* of the least rate at which light crosses one */
static const double tolerance = 1e-7;  /* of the mesh's size */

static const int strides[3] = {1, 3, 9};

static double margin(const struct sfx_space *space, int axis)
{
    return tolerance * (space->high[axis] - space->low[axis]);
}

/* How far a coordinate lies in the layer of a side; below 0 inside the box. */
static double depth_in(const struct sfx_maxwell_layers *layers, int side, double x)
{
    return side % 2 ? x - layers->high[side / 2] : layers->low[side / 2] - x;
}

/* The side whose layer holds a macrocell along an axis, or -1. */
static int side_along(const struct sfx_maxwell *maxwell, int macrocell, int axis)
{
    double centre = sfx_macrocell_centre(&maxwell->domain.space.mesh, macrocell, axis);
    for (int side = 2 * axis; side < 2 * axis + 2; side++)
        if (maxwell->layers.thickness[side] > 0 && depth_in(&maxwell->layers, side, centre) > 0)
            return side;
    return -1;
}

bool sfx_maxwell_in_layer(const struct sfx_maxwell *maxwell, int macrocell)
{
    return maxwell->layers.present &&
           (side_along(maxwell, macrocell, 0) >= 0 || side_along(maxwell, macrocell, 1) >= 0 ||
            side_along(maxwell, macrocell, 2) >= 0);
}

/* The macrocell's own axis that runs straight along one of space, while its others run across; or
 * -1. */
static int aligned_axis(const struct sfx_space *space, int macrocell, int axis)
{
    double(*points)[3] = sfx_macromesh_points(&space->mesh, macrocell);
    for (int own = 0; own < SFX_MIN(space->mesh.dimension, 3); own++) {
        bool aligned = true;
        double half = points[strides[own]][axis] - points[0][axis];
        for (int p = 0; p < sfx_macrocell_point_count(space->mesh.dimension); p++) {
            int place = p / strides[own] % 3;
            for (int i = 0; i < 3; i++) {
                double expected =
                    i == axis ? points[0][i] + place * half : points[p - place * strides[own]][i];
                aligned &= fabs(points[p][i] - expected) <= margin(space, axis);
            }
        }
        if (aligned)
            return own;
    }
    return -1;
}

/* The side of the box around the mesh on which a face lies, or -1. */
static int side_of_face(const struct sfx_space *space, int macrocell, int face)
{
    double(*points)[3] = sfx_macromesh_points(&space->mesh, macrocell);
    for (int side = 0; side < 2 * SFX_MIN(space->mesh.dimension, 3); side++) {
        int axis = side / 2;
        bool on_it = true;
        for (int p = 0; p < sfx_macrocell_point_count(space->mesh.dimension); p++)
            on_it &= p / strides[face / 2] % 3 != 2 * (face % 2) ||
                     fabs(points[p][axis] - (side % 2 ? space->high : space->low)[axis]) <=
                         margin(space, axis);
        if (on_it)
            return side;
    }
    return -1;
}

/* A subcell follows an even decay far better than one that steepens, and few nodes follow only a
 * slow one. The constants are fitted to the scheme's own reflection from 30 to 60 degrees. A higher
 * onset would suit those waves better, but reflect the near field of a body. */
static void fit_profile(struct sfx_maxwell_profile *profile, int degree, double subcells)
{
    const double least_reflection = 1e-6;
    profile->decay = fmin(2.7 * (degree + 1) * sqrt(subcells), -log(least_reflection));
    profile->onset = 0.5 / sqrt(fmax(subcells, 1));
    if (degree == 2 && lround(subcells) == 1) /* three nodes need this to return under -50 dB */
        *profile = (struct sfx_maxwell_profile){.decay = 8.3, .onset = 0.53};
}

/* A side has one profile, or its layer would not match itself. The coarsest macrocell sets it. */
static void read_profile(struct sfx_maxwell *maxwell, int macrocell, int face, int side,
                         double macrocells)
{
    const struct sfx_space *space = &maxwell->domain.space;
    int boundary = sfx_macroface_of(&space->mesh, macrocell, face).boundary;
    int region = sfx_macrocell_region(&space->mesh, macrocell);
    const struct sfx_resolution *resolution = sfx_resolution_of(space, macrocell);
    struct sfx_path given = sfx_dg_boundary_path(maxwell->settings, space, boundary, "reflection");
    struct sfx_maxwell_profile own = {0}, *shared = &maxwell->layers.profiles[side];
    int axis = face / 2;
    if (sfx_has(maxwell->settings, given.text))
        own.decay = -log(sfx_number(maxwell->settings, given.text));
    else
        fit_profile(&own, resolution->degree[axis], macrocells * resolution->subcells[axis]);
    own.speed = fmax(shared->speed, sfx_light_speed(&maxwell->materials[region]));
    if (shared->speed == 0 || own.decay < shared->decay)
        *shared = own;
    shared->speed = own.speed;
}

static int read_face(struct sfx_maxwell *maxwell, int macrocell, int face, struct sfx_path paths[6])
{
    const struct sfx_space *space = &maxwell->domain.space;
    const struct sfx_settings *settings = maxwell->settings;
    int boundary = sfx_macroface_of(&space->mesh, macrocell, face).boundary,
        side = side_of_face(space, macrocell, face);
    struct sfx_path type = sfx_dg_boundary_path(settings, space, boundary, "type");
    struct sfx_path given = sfx_dg_boundary_path(settings, space, boundary, "thickness");
    if (side < 0)
        return sfx_refuse(settings, type.text,
                          "the layer is not aligned with its box: element %ld has a face of %s "
                          "that does not lie on a side "
                          "of the box around the mesh",
                          sfx_macrocell_element(&space->mesh, macrocell),
                          space->mesh.boundaries[boundary].name);
    double(*points)[3] = sfx_macromesh_points(&space->mesh, macrocell);
    double across = fabs(points[(ptrdiff_t)2 * strides[face / 2]][side / 2] - points[0][side / 2]);
    bool is_given = sfx_has(settings, given.text);
    maxwell->layers.thickness[side] = is_given ? sfx_number(settings, given.text) : across;
    if (maxwell->layers.thickness[side] < across - margin(space, side / 2))
        return sfx_refuse(settings, given.text,
                          "the layer is not aligned with its box: it must hold whole macrocells, "
                          "and element %ld is %g thick",
                          sfx_macrocell_element(&space->mesh, macrocell), across);
    read_profile(maxwell, macrocell, face, side, maxwell->layers.thickness[side] / across);
    paths[side] = is_given ? given : type;
    maxwell->layers.present = true;
    return SFX_OK;
}

static int check_macrocell(const struct sfx_maxwell *maxwell, int macrocell, int side,
                           const char *path)
{
    const struct sfx_space *space = &maxwell->domain.space;
    int axis = side / 2;
    bool inside = side_along(maxwell, macrocell, axis) == side,
         fits = !inside || aligned_axis(space, macrocell, axis) >= 0;
    for (int p = 0; p < sfx_macrocell_point_count(space->mesh.dimension); p++) {
        double depth = depth_in(&maxwell->layers, side,
                                sfx_macromesh_points(&space->mesh, macrocell)[p][axis]);
        fits &= (inside ? -depth : depth) <= margin(space, axis);
    }
    if (fits)
        return SFX_OK;
    return sfx_refuse(maxwell->settings, path,
                      "the layer is not aligned with its box: element %ld must lie on one side of "
                      "%c = %g and, within the "
                      "layer, be extruded straight along %c",
                      sfx_macrocell_element(&space->mesh, macrocell), "xyz"[axis],
                      (side % 2 ? maxwell->layers.high : maxwell->layers.low)[axis], "xyz"[axis]);
}

static int check_layers(struct sfx_maxwell *maxwell, struct sfx_path paths[6])
{
    const struct sfx_space *space = &maxwell->domain.space;
    struct sfx_maxwell_layers *layers = &maxwell->layers;
    double slowest = INFINITY;
    for (int side = 0; side < 6; side++) {
        int axis = side / 2;
        layers->low[axis] = space->low[axis] + layers->thickness[(ptrdiff_t)2 * axis];
        layers->high[axis] = space->high[axis] - layers->thickness[2 * axis + 1];
        if (layers->thickness[side] > 0)
            slowest = fmin(slowest, layers->profiles[side].speed / layers->thickness[side]);
        if (layers->thickness[side] > 0 &&
            layers->high[axis] - layers->low[axis] <= margin(space, axis))
            return sfx_refuse(maxwell->settings, paths[side].text,
                              "the layers leave nothing of the mesh along %c", "xyz"[axis]);
        for (int cell = 0; cell < space->mesh.cell_count && layers->thickness[side] > 0; cell++)
            SFX_TRY(check_macrocell(maxwell, cell, side, paths[side].text));
    }
    layers->shift = layers->present ? shift_share * slowest : 0;
    return SFX_OK;
}

static int check_only_in_layer(const struct sfx_maxwell *maxwell, int boundary, const char *key)
{
    struct sfx_path path =
        sfx_dg_boundary_path(maxwell->settings, &maxwell->domain.space, boundary, key);
    if (maxwell->boundaries[boundary] == SFX_MAXWELL_LAYER ||
        !sfx_has(maxwell->settings, path.text))
        return SFX_OK;
    return sfx_refuse(maxwell->settings, path.text, "only a boundary of type pml takes this");
}

int sfx_maxwell_read_layers(struct sfx_maxwell *maxwell)
{
    const struct sfx_space *space = &maxwell->domain.space;
    struct sfx_path paths[6] = {0};
    for (int boundary = 0; boundary < space->mesh.boundary_count; boundary++) {
        SFX_TRY(check_only_in_layer(maxwell, boundary, "thickness"));
        SFX_TRY(check_only_in_layer(maxwell, boundary, "reflection"));
    }
    for (int cell = 0; cell < space->mesh.cell_count; cell++)
        for (int face = 0; face < 2 * space->mesh.dimension; face++) {
            struct sfx_macroface link = sfx_macroface_of(&space->mesh, cell, face);
            if (link.neighbour < 0 && maxwell->boundaries[link.boundary] == SFX_MAXWELL_LAYER)
                SFX_TRY(read_face(maxwell, cell, face, paths));
        }
    return check_layers(maxwell, paths);
}

static double deepest_damping(const struct sfx_maxwell *maxwell, int side)
{
    const struct sfx_maxwell_profile *profile = &maxwell->layers.profiles[side];
    double mean_share = (1 + profile->onset + profile->onset * profile->onset) / 3;
    return profile->decay * profile->speed / (2 * mean_share * maxwell->layers.thickness[side]);
}

double sfx_maxwell_damping(const struct sfx_maxwell *maxwell, int macrocell)
{
    double damping = 0;
    for (int axis = 0; axis < 3 && maxwell->layers.present; axis++) {
        int side = side_along(maxwell, macrocell, axis);
        damping = side < 0 ? damping
                           : fmax(damping, deepest_damping(maxwell, side) + maxwell->layers.shift);
    }
    return damping;
}

void sfx_maxwell_depths(const struct sfx_maxwell *maxwell, struct sfx_subcell subcell,
                        double depths[3][2])
{
    const struct sfx_space *space = &maxwell->domain.space;
    const struct sfx_resolution *resolution = sfx_resolution_of(space, subcell.macrocell);
    double(*points)[3] = sfx_macromesh_points(&space->mesh, subcell.macrocell);
    for (int axis = 0; axis < 3; axis++) {
        int side = side_along(maxwell, subcell.macrocell, axis);
        int own = side < 0 ? -1 : aligned_axis(space, subcell.macrocell, axis);
        if (own < 0)
            continue;
        double deepest = sqrt(deepest_damping(maxwell, side));
        double onset = deepest * maxwell->layers.profiles[side].onset;
        double scale = (deepest - onset) / maxwell->layers.thickness[side];
        double first = scale * depth_in(&maxwell->layers, side, points[0][axis]);
        double last =
            scale * depth_in(&maxwell->layers, side, points[(ptrdiff_t)2 * strides[own]][axis]);
        depths[own][1] = (last - first) / resolution->subcells[own];
        depths[own][0] =
            onset + first + depths[own][1] * sfx_subcell_place(resolution, subcell.index, own);
    }
}

static int count_nodes(const void *context, int macrocell)
{
    const struct sfx_maxwell *maxwell = context;
    const int *first_node = maxwell->domain.space.first_node;
    return sfx_maxwell_in_layer(maxwell, macrocell)
               ? first_node[macrocell + 1] - first_node[macrocell]
               : 0;
}

void sfx_maxwell_layers_create(struct sfx_maxwell *maxwell)
{
    struct sfx_maxwell_layers *layers = &maxwell->layers;
    sfx_subset_create(&layers->subset, &maxwell->domain, count_nodes, maxwell);
    const struct sfx_space *space = &maxwell->domain.space;
    for (size_t i = 0; i < space->run_count; i++) {
        const struct sfx_node_run *run = &space->runs[i];
        if (sfx_maxwell_in_layer(maxwell, run->macrocell))
            sfx_space_add_run(&layers->subset.space, run->macrocell, run->offset, run->count);
    }
    layers->memory.shape = layers->next.shape = sfx_subset_shape(
        &layers->subset, maxwell->domain.space.mesh.dimension * SFX_MAXWELL_FIELDS);
    sfx_array_create(&layers->memory, &layers->subset.tiling);
    sfx_array_create(&layers->next, &layers->subset.tiling);
    sfx_array_submit_zero(&layers->memory);
    sfx_array_submit_zero(&layers->next);
    maxwell->solver.arrays[maxwell->solver.array_count++] =
        (struct sfx_state_array){"layers", &layers->memory};
}
