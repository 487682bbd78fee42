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

static bool is_shown(const struct sfx_view *views, int count, int field)
{
    for (int i = 0; i < count; i++) {
        if (views[i].field == field && views[i].second_field == SFX_NO_FIELD)
            return true;
    }
    return false;
}

static struct sfx_view plain_view(const struct sfx_solver *solver, int field, struct sfx_cut cut)
{
    const struct sfx_quantity *quantity = &solver->fields[field];
    const char *label = strcmp(quantity->unit, "1") == 0 ? quantity->name : quantity->unit;
    return (struct sfx_view){quantity->name, quantity->name, label,
                             field,          SFX_NO_FIELD,   .cut = cut};
}

/* The views are those of the start, since later ones may be of time averages. */
int sfx_scenes_list(const struct sfx_solver *solver, struct sfx_scene **scenes)
{
    struct sfx_view views[SFX_MOST_VIEWS];
    int view_count = solver->type->views(solver, (struct sfx_clock){0}, views);
    struct sfx_cut cut =
        view_count > 0 ? views[0].cut : (struct sfx_cut){.vertical = solver->grid.cells[2] > 1};
    *scenes = sfx_alloc(view_count + solver->field_count, sizeof **scenes);
    int count = 0;
    for (; count < view_count; count++)
        (*scenes)[count] = scene_of(solver, views[count]);
    for (int field = 0; field < solver->field_count; field++) {
        if (!solver->fields[field].constant && !is_shown(views, view_count, field))
            (*scenes)[count++] = scene_of(solver, plain_view(solver, field, cut));
    }
    return count;
}
