/* The built-in box, from the keys under `mesh.box`. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "graphs/dg/configure_parts.h"
#include "graphs/runtime/machine.h"
#include "graphs/runtime/ranks.h"
#include "graphs/sides.h"

struct formulas {
    const struct sfx_settings *settings;
    struct sfx_evaluator *map[3], *region;
    char *failure; /* the first, which the box's own complaint would hide */
};

static void keep_failure(struct formulas *formulas, int status)
{
    if (status != SFX_OK && !formulas->failure)
        formulas->failure = sfx_format("%s", sfx_error_message());
}

static void map_point(void *context, double point[3])
{
    struct formulas *formulas = context;
    struct sfx_point unmapped = {point[0], point[1], point[2]};
    for (int axis = 0; axis < 3 && formulas->map[axis]; axis++)
        keep_failure(formulas, sfx_evaluate(formulas->map[axis], &unmapped, &point[axis]));
}

static int evaluate_region(const struct formulas *formulas, const double centre[3], int *region)
{
    double value = 0;
    SFX_TRY(sfx_evaluate(formulas->region, &(struct sfx_point){centre[0], centre[1], centre[2]},
                         &value));
    if (value != rint(value) || value < 0 || value > INT_MAX)
        return sfx_refuse(formulas->settings, "mesh.box.region",
                          "the value is %s at (%g, %g, %g); expected a whole number from 0 to %d",
                          sfx_number_text(value).text, centre[0], centre[1], centre[2], INT_MAX);
    *region = (int)value;
    return SFX_OK;
}

static int region_at(void *context, const double centre[3])
{
    struct formulas *formulas = context;
    int region = 0;
    if (!formulas->failure)
        keep_failure(formulas, evaluate_region(formulas, centre, &region));
    return region;
}

static int build(const struct sfx_settings *settings, struct sfx_macrobox box,
                 struct sfx_macromesh *mesh)
{
    struct formulas formulas = {settings};
    box.context = &formulas;
    box.map = sfx_has(settings, "mesh.box.map") ? map_point : NULL;
    box.region = sfx_has(settings, "mesh.box.region") ? region_at : NULL;
    for (int axis = 0; axis < box.dimension && box.map; axis++)
        formulas.map[axis] = sfx_evaluator_create(sfx_field_item(settings, "mesh.box.map", axis));
    if (box.region)
        formulas.region = sfx_evaluator_create(sfx_field(settings, "mesh.box.region"));

    int status = sfx_macromesh_box(mesh, &box);
    if (formulas.failure)
        status = sfx_fail(SFX_BAD_INPUT, "%s", formulas.failure);
    else if (status != SFX_OK)
        status =
            sfx_refuse(settings, box.map ? "mesh.box.map" : "mesh.box", "%s", sfx_error_message());

    for (int axis = 0; axis < 3; axis++)
        sfx_evaluator_destroy(formulas.map[axis]);
    sfx_evaluator_destroy(formulas.region);
    free(formulas.failure);
    return status;
}

static int read_periodic_axes(const struct sfx_settings *settings, struct sfx_macrobox *box)
{
    struct sfx_mesh_group items[6];
    for (int side = 0; side < SFX_COUNT(items); side++)
        items[side] = (struct sfx_mesh_group){side + 1, (char *)sfx_side_names[side]};
    struct sfx_dg_groups sides = sfx_dg_boundaries(settings, items, 2 * box->dimension);
    SFX_TRY(sfx_dg_check_entries(&sides, false));
    unsigned periodic = 0;
    for (int side = 0; side < sides.count; side++) {
        struct sfx_path type = sfx_dg_group_path(&sides, side, "type");
        box->periodic[side / 2] = sfx_dg_is_periodic(settings, type.text);
        periodic |= (unsigned)box->periodic[side / 2] << side;
    }
    return sfx_check_periodic_sides(settings, periodic);
}

/* A lower bound: 0 where regions have resolutions of their own, which are not known yet. */
static int count_nodes(const struct sfx_settings *settings, const struct sfx_macrobox *box,
                       double *nodes)
{
    double subcells[3] = {0}, degree[3] = {0};
    SFX_TRY(sfx_dg_read_axes(settings, "mesh.subcells", box->dimension, subcells));
    SFX_TRY(sfx_dg_read_axes(settings, "mesh.degree", box->dimension, degree));
    struct sfx_names regions = sfx_entries_of(settings, "mesh.regions");
    *nodes = regions.count > 0 ? 0 : 1;
    sfx_names_free(&regions);
    for (int axis = 0; axis < SFX_MIN(box->dimension, 3); axis++)
        *nodes *= box->cells[axis] * subcells[axis] * (degree[axis] + 1);
    return SFX_OK;
}

/* Every rank holds all the macrocells, and its share of at least one number per node. */
static int check_memory(const struct sfx_settings *settings, const struct sfx_macrobox *box)
{
    double nodes = 0;
    SFX_TRY(count_nodes(settings, box, &nodes));
    double mesh_bytes = sfx_macrobox_bytes(box), memory = sfx_rank_memory();
    double needed = mesh_bytes + nodes * sizeof(double) / sfx_rank_count();
    if (needed <= memory)
        return SFX_OK;
    bool too_many = mesh_bytes > memory;
    return sfx_refuse(settings, too_many ? "mesh.box.macrocells" : "mesh.subcells",
                      "the box does not fit in memory: a rank needs at least %.3g GiB and has "
                      "%.3g GiB; use %s",
                      needed / 0x1p30, memory / 0x1p30,
                      too_many ? "fewer macrocells" : "fewer subcells or more hosts");
}

int sfx_dg_read_box(const struct sfx_settings *settings, struct sfx_macromesh *mesh)
{
    struct sfx_macrobox box = {.dimension = sfx_list_length(settings, "mesh.box.macrocells")};
    for (int axis = 0; axis < box.dimension; axis++)
        box.cells[axis] = (int)sfx_list(settings, "mesh.box.macrocells")[axis];
    SFX_TRY(sfx_dg_read_axes(settings, "mesh.box.origin", box.dimension, box.origin));
    SFX_TRY(sfx_dg_read_axes(settings, "mesh.box.size", box.dimension, box.size));
    if (sfx_has(settings, "mesh.box.map") &&
        sfx_list_length(settings, "mesh.box.map") != box.dimension)
        return sfx_refuse(settings, "mesh.box.map",
                          "a list of %d has the wrong length; expected %d formulas for a %dD box",
                          sfx_list_length(settings, "mesh.box.map"), box.dimension, box.dimension);
    SFX_TRY(read_periodic_axes(settings, &box));
    SFX_TRY(check_memory(settings, &box));
    return build(settings, box, mesh);
}
