/* The values on the boundaries, from their formulas. */
#include <math.h>

#include "graphs/les/parts.h"

enum {
    WALL_NOISE = 16
};

/* Evaluates one field of one wall, and keeps track of how fast the walls drive the flow. */
struct filler {
    struct sfx_les *les;
    int side, field;
    struct sfx_les_sampler sampler;
};

static struct filler open_filler(struct sfx_les *les, int side, int field, double time)
{
    return (struct filler){les, side, field,
                           sfx_les_sampler_open(les, les->walls[side].values[field],
                                                WALL_NOISE + 4 * side + field, time)};
}

/* How soon the fluid beside a heated wall rises by a cell. A cell's own rate covers the rest: the
 * overturning above a ground that is held warm. */
static double heating_rate(const struct filler *filler, int level, double value)
{
    const struct sfx_les *les = filler->les;
    const struct sfx_terrain *terrain = &les->domain.terrain;
    enum sfx_les_heating heating = les->walls[filler->side].heating;
    double thinnest = terrain->faces[1];
    if (heating == SFX_LES_HEAT_FLUX)
        return cbrt(fabs(les->physics.buoyancy * value) / (thinnest * thinnest));
    if (heating != SFX_LES_WALL_THETA || filler->side >= SFX_SIDES)
        return 0;
    double share = sfx_terrain_centre(terrain, level) / terrain->size[2];
    int point = SFX_LES_THETA * SFX_LES_BASE_POINTS + (int)(share * (SFX_LES_BASE_POINTS - 1));
    double excess = value - les->base_table[point];
    return sqrt(fabs(les->physics.buoyancy * excess) / sfx_terrain_spacing(terrain, 2));
}

static void note_drive(const struct filler *filler, int level, double value)
{
    struct sfx_les_drive *drive = &filler->les->drive;
    const struct sfx_terrain *terrain = &filler->les->domain.terrain;
    if (filler->field == SFX_LES_THETA)
        drive->onset = fmax(drive->onset, heating_rate(filler, level, value));
    else if (filler->field == SFX_LES_W ? filler->side < SFX_SIDES
                                        : terrain->cells[filler->field] > 1)
        drive->steady =
            fmax(drive->steady, fabs(value) / sfx_terrain_spacing(terrain, filler->field));
}

static int wall_value(const struct filler *filler, double i, double j, double k, double *value)
{
    SFX_TRY(sfx_les_sample(&filler->sampler, i, j, k, value));
    if (filler->field == SFX_LES_THETA &&
        filler->les->walls[filler->side].heating == SFX_LES_WALL_THETA)
        *value -= filler->les->physics.reference_theta;
    if (filler->sampler.formula)
        note_drive(filler, (int)k, *value);
    return SFX_OK;
}

static int fill_end(const struct filler *filler, const struct sfx_tile *place, void *cells)
{
    const struct sfx_les_domain *domain = &filler->les->domain;
    int top = filler->side - SFX_SIDES;
    for (int j = -1; j <= place->rows; j++) {
        for (int i = -1; i <= place->columns; i++) {
            double value;
            SFX_TRY(wall_value(filler, place->x0 + i + 0.5, place->y0 + j + 0.5,
                               top * domain->terrain.cells[2], &value));
            sfx_store_real(cells, sfx_tile_index(place, j, 4 * top + filler->field, i), value,
                           domain->single);
        }
    }
    return SFX_OK;
}

static void fill_roughness(const struct sfx_les *les, const struct sfx_tile *place, void *cells)
{
    const struct sfx_terrain *terrain = &les->domain.terrain;
    double z0_heat = les->physics.surfaces[0].z0_heat;
    for (int j = 0; j < place->rows; j++) {
        for (int i = 0; i < place->columns; i++) {
            size_t column = (size_t)(place->y0 + j) * terrain->cells[0] + place->x0 + i;
            double z0 = terrain->roughness ? terrain->roughness[column] : 0;
            sfx_store_real(cells, sfx_tile_index(place, j, SFX_LES_MAPPED_Z0, i), z0,
                           les->domain.single);
            sfx_store_real(cells, sfx_tile_index(place, j, SFX_LES_MAPPED_Z0_HEAT, i),
                           z0_heat > 0 ? z0_heat : z0, les->domain.single);
        }
    }
}

/* What a wall's value adds to the mirror image of the cell beside it. */
static double offset_per_value(const struct filler *filler)
{
    const struct sfx_les *les = filler->les;
    double spacing = sfx_terrain_spacing(&les->domain.terrain, filler->side / 2);
    if (filler->field != SFX_LES_THETA || les->walls[filler->side].heating == SFX_LES_WALL_THETA)
        return 2;
    if (les->walls[filler->side].heating == SFX_LES_THETA_GRADIENT)
        return filler->side % 2 ? spacing : -spacing;
    return les->physics.diffusivity > 0 ? spacing / les->physics.diffusivity : 0;
}

static int fill_side(const struct filler *filler, const struct sfx_les_mesh *mesh, void *offsets)
{
    int axis = filler->side / 2;
    int planes = filler->les->physics.fields * mesh->levels;
    double factor = offset_per_value(filler);
    double place[2];
    place[axis] = filler->side % 2 * mesh->cells[axis];
    for (int k = 0; k < mesh->levels; k++) {
        for (int along = -1; along < sfx_side_length(&mesh->tile, filler->side) - 1; along++) {
            place[1 - axis] = (axis == 0 ? mesh->tile.y0 : mesh->tile.x0) + along + 0.5;
            double value;
            SFX_TRY(wall_value(filler, place[0], place[1], k + 0.5, &value));
            size_t index = sfx_mirror_index(mesh, planes, filler->side,
                                            filler->field * mesh->levels + k, along);
            sfx_store_real(offsets, (ptrdiff_t)index, factor * value, mesh->single);
        }
    }
    return SFX_OK;
}

static int fill_tile(struct sfx_les *les, int tile, double time, double mid_step)
{
    struct sfx_array *values = &les->arrays[SFX_LES_WALL_VALUES];
    struct sfx_les_mesh mesh = sfx_les_mesh_of(&les->domain.terrain, values, tile);
    size_t offset_count =
        sfx_mirror_index(&mesh, les->physics.fields * mesh.levels, SFX_SIDES, 0, -1);
    if (offset_count > 0 && !les->wall_offsets[tile])
        les->wall_offsets[tile] = sfx_handle_create(offset_count * mesh.tile.item_size);
    void *offsets = offset_count > 0 ? sfx_handle_acquire(les->wall_offsets[tile], STARPU_W) : NULL;
    void *cells = sfx_handle_acquire(values->handles[tile], STARPU_W);
    fill_roughness(les, &values->tiles[tile], cells);
    int status = SFX_OK;
    for (int side = 0; side < SFX_LES_SIDES; side++) {
        for (int field = 0; field < 4 && status == SFX_OK; field++) {
            struct filler filler =
                open_filler(les, side, field, side < SFX_SIDES ? time : mid_step);
            if (side >= SFX_SIDES)
                status = fill_end(&filler, &values->tiles[tile], cells);
            else if (offsets && mesh.walls[side] && field < les->physics.fields)
                status = fill_side(&filler, &mesh, offsets);
            sfx_les_sampler_close(&filler.sampler);
        }
    }
    starpu_data_release(values->handles[tile]);
    if (offsets)
        starpu_data_release(les->wall_offsets[tile]);
    return status;
}

int sfx_les_fill_walls(struct sfx_les *les, double time, double mid_step)
{
    FOR_EACH_TILE (tile, les->domain.tiling)
        SFX_TRY(fill_tile(les, tile, time, mid_step));
    return SFX_OK;
}
