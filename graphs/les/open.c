#include "graphs/les/open.h"

#include <stdlib.h>

#include "base/memory.h"
#include "graphs/les/inflow.h"
#include "graphs/runtime/ranks.h"
#include "graphs/sides.h"

struct side {
    struct sfx_inflow inflow; /* all zeros for any other type */
    starpu_data_handle_t modes, shapes;
    double table_mark; /* as a checkpoint remembers it; 0 if that has none */
};

struct patch {
    int tile, side;
    bool inflow;
    struct sfx_les_mesh mesh;
    starpu_data_handle_t given, values, waves;
};

struct sfx_les_open {
    struct side sides[SFX_SIDES];
    bool varies; /* in time */
    struct patch *patches;
    int patch_count;
    starpu_data_handle_t *offsets; /* per tile */
    struct sfx_reduction totals;   /* a part per patch */
};

#define FOR_EACH_PATCH(patch, open)                                                                \
    for (const struct patch *patch = (open)->patches; /* NOLINT(bugprone-macro-parentheses) */     \
         (patch) < (open)->patches + (open)->patch_count; (patch)++)

static bool has_side(const struct sfx_les *les, enum sfx_les_boundary type)
{
    bool found = false;
    for (int side = 0; side < SFX_SIDES; side++)
        found |= les->walls[side].type == type;
    return found;
}

static int check_side(const struct sfx_les *les, int side)
{
    struct sfx_path key = sfx_boundary_path(les->settings, sfx_side_names[side], "type");
    if (!has_side(les, SFX_LES_OUTFLOW))
        return sfx_refuse(les->settings, key.text, "an inflow needs an outflow on another side");
    if (!has_side(les, SFX_LES_INFLOW))
        return sfx_refuse(les->settings, key.text, "an outflow needs an inflow on another side");
    if (les->domain.terrain.cells[side / 2] < 2)
        return sfx_refuse(les->settings, key.text, "an open side needs two cells along its axis");
    return SFX_OK;
}

int sfx_les_open_read(struct sfx_les *les)
{
    for (int side = 0; side < SFX_SIDES; side++) {
        if (!sfx_les_is_open(les->walls[side].type))
            continue;
        SFX_TRY(check_side(les, side));
        if (!les->open)
            les->open = sfx_alloc(1, sizeof *les->open);
        struct sfx_inflow *inflow = &les->open->sides[side].inflow;
        if (les->walls[side].type == SFX_LES_INFLOW)
            SFX_TRY(sfx_inflow_read(les, side, inflow));
        les->open->varies |= inflow->varies;
        les->walls_vary |= inflow->varies;
    }
    return SFX_OK;
}

bool sfx_les_open_heats(const struct sfx_les *les)
{
    bool heats = false;
    for (int side = 0; side < SFX_SIDES && les->open; side++)
        heats |= sfx_inflow_heats(&les->open->sides[side].inflow);
    return heats;
}

static void add_patch(struct sfx_les *les, int tile, int side, const struct sfx_les_mesh *mesh)
{
    struct sfx_les_open *open = les->open;
    struct patch *patch = &open->patches[open->patch_count++];
    size_t line_bytes = (size_t)sfx_side_length(&mesh->tile, side) * mesh->tile.item_size;
    *patch = (struct patch){tile, side, les->walls[side].type == SFX_LES_INFLOW, *mesh};
    patch->values = sfx_handle_create(line_bytes * mesh->levels * 3);
    if (patch->inflow)
        patch->given = sfx_handle_create(line_bytes * mesh->levels * SFX_OPEN_GIVEN_FIELDS);
    if (open->sides[side].inflow.turbulent)
        patch->waves = sfx_handle_create(line_bytes * 2 * SFX_OPEN_MODE_COUNT);
    if (open->offsets[tile])
        return;
    int planes = les->arrays[SFX_LES_PREDICTED].shape.planes;
    open->offsets[tile] =
        sfx_handle_create(sfx_mirror_index(mesh, planes, SFX_SIDES, 0, -1) * mesh->tile.item_size);
    sfx_submit_zero(open->offsets[tile]);
}

static void create_patches(struct sfx_les *les)
{
    struct sfx_les_open *open = les->open;
    const struct sfx_tiling *tiling = les->domain.tiling;
    open->patches = sfx_alloc((size_t)SFX_SIDES * tiling->local, sizeof *open->patches);
    open->offsets = sfx_alloc(tiling->local, sizeof(starpu_data_handle_t));
    FOR_EACH_TILE (tile, tiling) {
        struct sfx_les_mesh mesh =
            sfx_les_mesh_of(&les->domain.terrain, &les->arrays[SFX_LES_STATE], tile);
        for (int side = 0; side < SFX_SIDES; side++) {
            if (mesh.walls[side] && les->physics.open[side])
                add_patch(les, tile, side, &mesh);
        }
    }
}

static int fill_given(struct sfx_les *les, double time)
{
    struct sfx_les_open *open = les->open;
    for (int side = 0; side < SFX_SIDES; side++) {
        if (open->sides[side].inflow.turbulent)
            SFX_TRY(sfx_inflow_find_speed(les, &open->sides[side].inflow, time));
    }
    FOR_EACH_PATCH (patch, open) {
        if (!patch->inflow)
            continue;
        int status = sfx_inflow_fill(les, &open->sides[patch->side].inflow, &patch->mesh, time,
                                     sfx_handle_acquire(patch->given, STARPU_W));
        starpu_data_release(patch->given);
        SFX_TRY(status);
    }
    return SFX_OK;
}

/* As much of a table's hash as a checkpoint's number can hold, and never 0. */
static double mark_of(const struct sfx_inflow_table *table)
{
    return (double)(sfx_inflow_table_hash(table) >> 12) + 1;
}

static void name_numbers(struct sfx_solver *solver, int index, struct side *side)
{
    static const char *const names[SFX_SIDES][2] = {{"xmin_travelled", "xmin_table"},
                                                    {"xmax_travelled", "xmax_table"},
                                                    {"ymin_travelled", "ymin_table"},
                                                    {"ymax_travelled", "ymax_table"}};
    if (side->inflow.turbulent)
        solver->numbers[solver->number_count++] =
            (struct sfx_state_number){names[index][0], &side->inflow.travelled};
    if (side->inflow.table.count > 0)
        solver->numbers[solver->number_count++] =
            (struct sfx_state_number){names[index][1], &side->table_mark};
}

int sfx_les_open_match_tables(struct sfx_les *les)
{
    for (int index = 0; index < SFX_SIDES && les->open; index++) {
        struct side *side = &les->open->sides[index];
        double mark = mark_of(&side->inflow.table);
        if (side->table_mark != 0 && side->table_mark != mark)
            return sfx_refuse(les->settings,
                              sfx_boundary_path(les->settings, sfx_side_names[index], "table").text,
                              "its values differ from those with which the checkpoint was "
                              "written; restore them, or start a new run");
        side->table_mark = mark;
    }
    return SFX_OK;
}

int sfx_les_open_allocate(struct sfx_les *les)
{
    struct sfx_les_open *open = les->open;
    if (!open)
        return SFX_OK;
    for (int index = 0; index < SFX_SIDES; index++) {
        struct side *side = &open->sides[index];
        if (side->inflow.turbulent)
            sfx_inflow_create_modes(les, &side->inflow, &side->modes, &side->shapes);
        name_numbers(&les->solver, index, side);
    }
    create_patches(les);
    sfx_reduction_create(&open->totals, SFX_MAX(open->patch_count, 1), SFX_OPEN_TOTAL_COUNT, 0);
    return fill_given(les, 0);
}

void sfx_les_open_destroy(struct sfx_les *les)
{
    struct sfx_les_open *open = les->open;
    if (!open)
        return;
    for (int patch = 0; patch < open->patch_count; patch++) {
        sfx_handle_destroy(open->patches[patch].given);
        sfx_handle_destroy(open->patches[patch].values);
        sfx_handle_destroy(open->patches[patch].waves);
    }
    for (int side = 0; side < SFX_SIDES; side++) {
        sfx_handle_destroy(open->sides[side].modes);
        sfx_handle_destroy(open->sides[side].shapes);
        for (int axis = 0; axis < 2; axis++)
            sfx_formula_destroy(open->sides[side].inflow.wind[axis]);
        free(open->sides[side].inflow.table.rows);
    }
    sfx_handles_destroy(open->offsets, les->solver.tiling.local);
    sfx_reduction_destroy(&open->totals);
    free(open->patches);
    free(open);
}

starpu_data_handle_t sfx_les_open_offsets(const struct sfx_les *les, int tile)
{
    return les->open ? les->open->offsets[tile] : NULL;
}

struct task {
    struct starpu_codelet *codelet;
    enum sfx_les_role cells;
    enum starpu_data_access_mode modes[SFX_OPEN_ROLES];
    bool fills; /* the ghosts of the cells */
};

static void submit_patch(struct sfx_les *les, const struct patch *patch, const struct task *task)
{
    struct sfx_les_open *open = les->open;
    const struct side *side = &open->sides[patch->side];
    const starpu_data_handle_t handles[SFX_OPEN_ROLES] = {
        [SFX_OPEN_LEVELS] = les->levels,
        [SFX_OPEN_GROUND] = les->arrays[SFX_LES_GROUND].handles[patch->tile],
        [SFX_OPEN_CELLS] = les->arrays[task->cells].handles[patch->tile],
        [SFX_OPEN_OFFSETS] =
            (task->cells == SFX_LES_STATE ? les->wall_offsets : open->offsets)[patch->tile],
        [SFX_OPEN_GIVEN] = patch->given,
        [SFX_OPEN_VALUES] = patch->values,
        [SFX_OPEN_MODES] = side->modes,
        [SFX_OPEN_SHAPES] = side->shapes,
        [SFX_OPEN_WAVES] = patch->waves,
        [SFX_OPEN_SCRATCH] = les->domain.scratch,
        [SFX_OPEN_TOTALS] = task->modes[SFX_OPEN_TOTALS] == STARPU_R
                                ? open->totals.total
                                : open->totals.parts[patch - open->patches],
    };
    struct sfx_buffers buffers = {0};
    struct sfx_open_arguments arguments = {
        .mesh = patch->mesh,
        .edges.published = {SFX_NO_BUFFER, SFX_NO_BUFFER, SFX_NO_BUFFER, SFX_NO_BUFFER},
        .side = patch->side,
        .inflow = patch->inflow,
        .fields = les->physics.fields,
        .planes = les->arrays[task->cells].shape.planes,
        .travelled = side->inflow.travelled,
    };
    for (int role = 0; role < SFX_OPEN_ROLES; role++)
        arguments.buffers[role] =
            sfx_use(&buffers, task->modes[role] ? handles[role] : NULL, task->modes[role]);
    if (task->fills)
        sfx_halo_fill(les->halos[task->cells], patch->tile, &buffers, &arguments.edges);
    double face_seconds = task->modes[SFX_OPEN_WAVES] && patch->waves ? 300e-9 : 20e-9;
    sfx_submit(task->codelet, &buffers, &arguments, sizeof arguments,
               face_seconds * sfx_side_length(&patch->mesh.tile, patch->side) * patch->mesh.levels);
}

static void submit_proposals(struct sfx_les *les)
{
    struct sfx_les_open *open = les->open;
    FOR_EACH_PATCH (patch, open)
        submit_patch(les, patch,
                     &(struct task){&sfx_open_propose_codelet,
                                    SFX_LES_PREDICTED,
                                    {[SFX_OPEN_LEVELS] = STARPU_R,
                                     [SFX_OPEN_GROUND] = STARPU_R,
                                     [SFX_OPEN_CELLS] = patch->inflow ? STARPU_NONE : STARPU_R,
                                     [SFX_OPEN_GIVEN] = STARPU_R,
                                     [SFX_OPEN_VALUES] = STARPU_W,
                                     [SFX_OPEN_MODES] = STARPU_R,
                                     [SFX_OPEN_SHAPES] = STARPU_R,
                                     [SFX_OPEN_WAVES] = STARPU_W,
                                     [SFX_OPEN_SCRATCH] = STARPU_SCRATCH,
                                     [SFX_OPEN_TOTALS] = STARPU_W}});
    if (open->patch_count == 0)
        sfx_submit_zero(open->totals.parts[0]);
    sfx_reduction_submit(&open->totals);
}

int sfx_les_open_submit_faces(struct sfx_les *les, double time, double dt)
{
    struct sfx_les_open *open = les->open;
    if (!open)
        return SFX_OK;
    if (open->varies)
        SFX_TRY(sfx_agree(fill_given(les, time)));
    for (int side = 0; side < SFX_SIDES; side++)
        open->sides[side].inflow.travelled += dt * open->sides[side].inflow.speed;
    submit_proposals(les);
    FOR_EACH_PATCH (patch, open)
        submit_patch(les, patch,
                     &(struct task){&sfx_open_balance_codelet,
                                    SFX_LES_PREDICTED,
                                    {[SFX_OPEN_OFFSETS] = STARPU_RW,
                                     [SFX_OPEN_GIVEN] = STARPU_R,
                                     [SFX_OPEN_VALUES] = STARPU_RW,
                                     [SFX_OPEN_TOTALS] = STARPU_R}});
    return SFX_OK;
}

void sfx_les_open_submit_correct(struct sfx_les *les)
{
    if (!les->open)
        return;
    FOR_EACH_PATCH (patch, les->open)
        submit_patch(les, patch,
                     &(struct task){&sfx_open_correct_codelet,
                                    SFX_LES_STATE,
                                    {[SFX_OPEN_CELLS] = STARPU_RW, [SFX_OPEN_VALUES] = STARPU_R}});
    sfx_halo_submit(les->halos[SFX_LES_STATE]);
}

void sfx_les_open_submit_ghosts(struct sfx_les *les)
{
    if (!les->open)
        return;
    FOR_EACH_PATCH (patch, les->open)
        submit_patch(les, patch,
                     &(struct task){&sfx_open_ghosts_codelet,
                                    SFX_LES_STATE,
                                    {[SFX_OPEN_CELLS] = patch->inflow ? STARPU_NONE : STARPU_RW,
                                     [SFX_OPEN_OFFSETS] = STARPU_RW,
                                     [SFX_OPEN_GIVEN] = STARPU_R,
                                     [SFX_OPEN_VALUES] = STARPU_R},
                                    .fills = !patch->inflow});
}
