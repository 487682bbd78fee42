#include "src/frame/scenes.h"

#include <string.h>

#include "base/memory.h"

static int field_named(const struct sfx_solver *solver, const char *name)
{
    for (int i = 0; i < solver->field_count; i++) {
        if (strcmp(solver->fields[i].name, name) == 0)
            return i;
    }
    return SFX_NO_FIELD;
}

static struct sfx_scene scene_of(const struct sfx_solver *solver, struct sfx_view view)
{
    struct sfx_scene scene = {
        view, {view.field, view.second_field}, field_named(solver, "solid"), .depth = 0.5};
    if (view.second_field == SFX_NO_FIELD) {
        scene.flow[0] = field_named(solver, "u");
        scene.flow[1] = field_named(solver, view.cut.vertical ? "w" : "v");
    }
    if (solver->space) {
        scene.movable = solver->space->mesh.dimension == 3;
    } else {
        int cuts = solver->grid.cells[view.cut.vertical ? 1 : 2];
        scene.movable = cuts > 1;
        scene.depth = (view.cut.index + 0.5) / cuts;
    }
    return scene;
}

static const struct sfx_view *view_of(const struct sfx_view *views, int count, int field)
{
    for (const struct sfx_view *view = views; view < views + count; view++) {
        if (view->field == field && view->second_field == SFX_NO_FIELD)
            return view;
    }
    return NULL;
}

static struct sfx_view plain_view(const struct sfx_solver *solver, int field)
{
    const struct sfx_quantity *quantity = &solver->fields[field];
    const char *label = strcmp(quantity->unit, "1") == 0 ? quantity->name : quantity->unit;
    return (struct sfx_view){quantity->name, quantity->name, label, field, SFX_NO_FIELD};
}

/* Writes the scenes of one direction: its own views, and then every other field. */
static int list_cut(const struct sfx_solver *solver, const struct sfx_view *views, int view_count,
                    bool vertical, struct sfx_scene *scenes)
{
    struct sfx_view own[SFX_MOST_VIEWS];
    int own_count = 0;
    for (int i = 0; i < view_count; i++) {
        if (views[i].cut.vertical == vertical)
            own[own_count++] = views[i];
    }
    struct sfx_cut middle = {vertical, solver->grid.cells[vertical ? 1 : 2] / 2};
    int count = 0;
    for (; count < own_count; count++)
        scenes[count] = scene_of(solver, own[count]);
    for (int field = 0; field < solver->field_count; field++) {
        if (solver->fields[field].constant || view_of(own, own_count, field))
            continue;
        const struct sfx_view *other = view_of(views, view_count, field);
        struct sfx_view view = other ? *other : plain_view(solver, field);
        view.cut = own_count > 0 ? own[0].cut : middle;
        scenes[count++] = scene_of(solver, view);
    }
    return count;
}

static bool has_both_cuts(const struct sfx_solver *solver)
{
    if (solver->space)
        return solver->space->mesh.dimension == 3;
    return solver->grid.cells[1] > 1 && solver->grid.cells[2] > 1;
}

/* The views are those of the start, since later ones may be of time averages. */
int sfx_scenes_list(const struct sfx_solver *solver, struct sfx_scene **scenes)
{
    struct sfx_view views[SFX_MOST_VIEWS];
    int view_count = solver->type->views(solver, (struct sfx_clock){0}, views);
    bool vertical = view_count > 0 ? views[0].cut.vertical : solver->grid.cells[2] > 1;
    *scenes = sfx_alloc(view_count + 2 * solver->field_count, sizeof **scenes);
    int count = list_cut(solver, views, view_count, vertical, *scenes);
    if (has_both_cuts(solver))
        count += list_cut(solver, views, view_count, !vertical, *scenes + count);
    return count;
}
