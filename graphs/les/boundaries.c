/* The boundary conditions, from the case. */
#include <math.h>

#include "graphs/les/open.h"
#include "graphs/les/parts.h"
#include "graphs/sides.h"

/* By sfx_les_heating. */
static const char *const heating_keys[] = {"heat_flux", "theta", "theta_gradient"};

static struct sfx_path key_of(const struct sfx_les *les, int side, const char *key)
{
    return sfx_boundary_path(les->settings, sfx_side_names[side], key);
}

int sfx_les_read_boundary_types(struct sfx_les *les)
{
    const struct sfx_settings *settings = les->settings;
    unsigned periodic = 0;
    for (int side = 0; side < SFX_LES_SIDES; side++) {
        struct sfx_path key = key_of(les, side, "type");
        enum sfx_les_boundary *type = &les->walls[side].type;
        *type = side < SFX_SIDES ? SFX_LES_PERIODIC : SFX_LES_SLIP;
        if (sfx_has(settings, key.text))
            *type = sfx_choice(settings, key.text);
        if (side >= SFX_SIDES && *type == SFX_LES_PERIODIC)
            return sfx_refuse(settings, key.text,
                              "%s cannot be periodic; `z: slip` gives planes of symmetry",
                              sfx_side_names[side]);
        if (side < SFX_SIDES && *type == SFX_LES_ROUGH)
            return sfx_refuse(settings, key.text,
                              "%s cannot be rough, only zmin and zmax; use wall or slip",
                              sfx_side_names[side]);
        if (side >= SFX_SIDES && sfx_les_is_open(*type))
            return sfx_refuse(settings, key.text, "%s cannot be open, only the four sides",
                              sfx_side_names[side]);
        periodic |= (unsigned)(*type == SFX_LES_PERIODIC) << side;
    }
    return sfx_check_periodic_sides(settings, periodic);
}

bool sfx_les_boundaries_heat(const struct sfx_les *les)
{
    bool heats = false;
    for (int side = 0; side < SFX_LES_SIDES; side++) {
        for (int i = 0; i < SFX_COUNT(heating_keys); i++)
            heats |= sfx_has(les->settings, key_of(les, side, heating_keys[i]).text);
    }
    return heats;
}

static bool is_zero(const struct sfx_les *les, const struct sfx_formula *formula)
{
    double value = 0;
    struct sfx_les_sampler sampler = sfx_les_sampler_open(les, formula, 0, 0);
    bool constant = !formula || (sfx_formula_uses(formula) & ~SFX_USES_SIZES) == 0;
    bool zero = constant && sfx_les_sample(&sampler, 0, 0, 0, &value) == SFX_OK && value == 0;
    sfx_les_sampler_close(&sampler);
    return zero;
}

static int read_velocity(struct sfx_les *les, int side)
{
    struct sfx_les_wall *wall = &les->walls[side];
    bool slopes = side == SFX_SIDES && les->domain.terrain.heights;
    for (int field = 0; field < SFX_LES_THETA; field++) {
        struct sfx_path key = key_of(les, side, sfx_les_field_names[field]);
        wall->values[field] = sfx_field(les->settings, key.text);
        if (wall->values[field] && wall->type != SFX_LES_WALL)
            return sfx_refuse(les->settings, key.text, "only a boundary of type wall can move");
        if (field == side / 2 && !slopes && !is_zero(les, wall->values[field]))
            return sfx_refuse(les->settings, key.text, "the wall at %s can only move along itself",
                              sfx_side_names[side]);
    }
    return SFX_OK;
}

static int read_heating(struct sfx_les *les, int side)
{
    struct sfx_les_wall *wall = &les->walls[side];
    for (int heating = 0; heating < SFX_COUNT(heating_keys); heating++) {
        struct sfx_path key = key_of(les, side, heating_keys[heating]);
        if (!sfx_has(les->settings, key.text))
            continue;
        wall->heating = heating;
        wall->values[SFX_LES_THETA] = sfx_field(les->settings, key.text);
        if (wall->type == SFX_LES_PERIODIC)
            return sfx_refuse(les->settings, key.text, "a periodic boundary takes no values");
        if (side < SFX_SIDES && heating == SFX_LES_HEAT_FLUX && les->physics.diffusivity == 0 &&
            !is_zero(les, wall->values[SFX_LES_THETA]))
            return sfx_refuse(
                les->settings, key.text,
                "heat crosses a side wall by diffusion, so physics.viscosity cannot be 0");
    }
    return SFX_OK;
}

/* Along the normal, from the ground or the top to the nearest cell centre of a column. */
static double first_centre(const struct sfx_terrain *terrain, bool top, int i, int j)
{
    int k = top ? terrain->cells[2] - 1 : 0;
    double half = 0.5 * (terrain->faces[k + 1] - terrain->faces[k]);
    double dx = sfx_terrain_height(terrain, i + 1, j) - sfx_terrain_height(terrain, i - 1, j);
    double dy = sfx_terrain_height(terrain, i, j + 1) - sfx_terrain_height(terrain, i, j - 1);
    double slope = top ? 0
                       : 0.5 * hypot(dx / sfx_terrain_spacing(terrain, 0),
                                     dy / sfx_terrain_spacing(terrain, 1));
    return half * (1 - sfx_terrain_height(terrain, i, j) / terrain->size[2]) / hypot(1, slope);
}

static double nearest_centre(const struct sfx_terrain *terrain, bool top)
{
    double nearest = first_centre(terrain, top, 0, 0);
    for (int j = 0; j < terrain->cells[1] && terrain->heights; j++) {
        for (int i = 0; i < terrain->cells[0]; i++)
            nearest = fmin(nearest, first_centre(terrain, top, i, j));
    }
    return nearest;
}

static int check_roughness(const struct sfx_les *les, const char *key, double length, double centre)
{
    if (length < centre)
        return SFX_OK;
    return sfx_refuse(les->settings, key,
                      "the roughness length %g is not below the first cell centre, at %.4g; "
                      "use a smaller one or thicker cells",
                      length, centre);
}

/* Sets *typical to the map's geometric mean, which the mixing length takes. */
static int read_roughness_map(const struct sfx_les *les, double *typical)
{
    const char *key = "mesh.terrain.roughness";
    const struct sfx_terrain *terrain = &les->domain.terrain;
    if (les->walls[SFX_SIDES].type != SFX_LES_ROUGH ||
        sfx_has(les->settings, key_of(les, SFX_SIDES, "z0").text))
        return sfx_refuse(les->settings, key,
                          "a roughness map needs `boundaries.zmin: rough`, without a z0");
    double sum = 0;
    for (int j = 0; j < terrain->cells[1]; j++) {
        for (int i = 0; i < terrain->cells[0]; i++) {
            double z0 = terrain->roughness[(size_t)j * terrain->cells[0] + i];
            SFX_TRY(check_roughness(les, key, z0, first_centre(terrain, false, i, j)));
            sum += log(z0);
        }
    }
    *typical = exp(sum / terrain->cells[0] / terrain->cells[1]);
    return SFX_OK;
}

static int read_roughness(struct sfx_les *les, int side, const char *name, double *length)
{
    struct sfx_path key = key_of(les, side, name);
    bool rough = les->walls[side].type == SFX_LES_ROUGH;
    if (!sfx_has(les->settings, key.text))
        return SFX_OK;
    if (!rough)
        return sfx_refuse(les->settings, key.text,
                          "only a boundary of type rough has a roughness length");
    *length = sfx_number(les->settings, key.text);
    return check_roughness(les, key.text, *length, nearest_centre(&les->domain.terrain, side % 2));
}

/* With a map, a z0_heat of 0 follows each column's z0. */
static int read_surface(struct sfx_les *les, int side, struct sfx_les_surface *surface)
{
    bool mapped = side == SFX_SIDES && les->domain.terrain.roughness;
    *surface = (struct sfx_les_surface){les->walls[side].type, les->walls[side].heating};
    if (mapped)
        SFX_TRY(read_roughness_map(les, &surface->z0));
    SFX_TRY(read_roughness(les, side, "z0", &surface->z0));
    if (surface->type == SFX_LES_ROUGH && surface->z0 == 0)
        return sfx_refuse(les->settings, key_of(les, side, "type").text,
                          "a rough boundary needs its roughness length z0");
    surface->z0_heat = mapped ? 0 : surface->z0;
    return read_roughness(les, side, "z0_heat", &surface->z0_heat);
}

/* The grid holds no eddy under a few of its widest spacings, so the reach is counted in those. */
static void set_near_wall_stress(struct sfx_les *les, int top)
{
    const double spacings = sfx_number(les->settings, "physics.near_wall_reach");
    const struct sfx_terrain *terrain = &les->domain.terrain;
    struct sfx_les_surface *surface = &les->physics.surfaces[top];
    if (surface->type != SFX_LES_ROUGH || !les->physics.subgrid)
        return;
    const double *faces = terrain->faces;
    const int levels = terrain->cells[2];
    double thickness = top ? faces[levels] - faces[levels - 1] : faces[1];
    double width = sqrt(sfx_terrain_spacing(terrain, 0) * sfx_terrain_spacing(terrain, 1));
    surface->reach =
        fmin(spacings * fmax(width, thickness), (terrain->size[2] - terrain->highest) / 2);
    double least_depth = 2 * nearest_centre(terrain, top) / thickness; /* per level height */
    for (int face = 1; face < levels; face++) {
        double distance = top ? faces[levels] - faces[face] : faces[face];
        les->physics.near_wall_faces[top] += least_depth * distance < surface->reach;
    }
}

static int refuse_any(const struct sfx_les *les, int side, const char *keys, const char *reason)
{
    struct sfx_names names = sfx_names_split(keys);
    int status = SFX_OK;
    for (int i = 0; i < names.count && status == SFX_OK; i++) {
        struct sfx_path key = key_of(les, side, names.items[i]);
        if (sfx_has(les->settings, key.text))
            status = sfx_refuse(les->settings, key.text, "%s", reason);
    }
    sfx_names_free(&names);
    return status;
}

/* Those of an inflow are read with the open sides. */
static int read_values(struct sfx_les *les, int side)
{
    enum sfx_les_boundary type = les->walls[side].type;
    if (type == SFX_LES_INFLOW)
        return refuse_any(les, side, "heat_flux|theta_gradient", "an inflow takes `theta` instead");
    SFX_TRY(refuse_any(les, side, "speed|direction|table|turbulence|eddy_size",
                       "only an inflow takes this"));
    if (type == SFX_LES_OUTFLOW)
        return refuse_any(les, side, "u|v|w|theta|heat_flux|theta_gradient",
                          "an outflow takes no values");
    SFX_TRY(read_velocity(les, side));
    return read_heating(les, side);
}

/* Whether a side fixes the value of a field, and not its gradient. */
static bool holds_value(const struct sfx_les_wall *wall, int side, int field)
{
    if (sfx_les_is_open(wall->type))
        return wall->type == SFX_LES_INFLOW;
    if (field == SFX_LES_THETA)
        return wall->heating == SFX_LES_WALL_THETA;
    return wall->type == SFX_LES_WALL || field == side / 2;
}

int sfx_les_read_boundaries(struct sfx_les *les)
{
    for (int side = 0; side < SFX_LES_SIDES; side++) {
        const struct sfx_les_wall *wall = &les->walls[side];
        SFX_TRY(read_values(les, side));
        struct sfx_les_surface surface;
        SFX_TRY(read_surface(les, side, &surface));
        if (side >= SFX_SIDES)
            les->physics.surfaces[side - SFX_SIDES] = surface;
        else
            les->physics.open[side] = sfx_les_is_open(wall->type);
        for (int field = 0; field < 4; field++) {
            les->walls_vary |=
                wall->values[field] && sfx_formula_uses(wall->values[field]) & SFX_USES_T;
            if (side < SFX_SIDES)
                les->physics.mirror.odd[side][field] = holds_value(wall, side, field);
        }
    }
    for (int top = 0; top < 2; top++)
        set_near_wall_stress(les, top);
    return SFX_OK;
}
