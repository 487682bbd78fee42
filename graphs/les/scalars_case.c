/* The passive scalars that a case describes. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/key_paths.h"
#include "base/memory.h"
#include "graphs/les/scalars.h"
#include "graphs/les/site.h"

static const char section[] = "physics.scalars";

static int check_name(const struct sfx_settings *settings, const char *entry)
{
    const size_t longest = 32;
    const char *name = sfx_path_name(entry);
    if (!isalpha((unsigned char)name[0]) || strlen(name) > longest ||
        name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")] != '\0')
        return sfx_refuse(
            settings, entry,
            "expected a name of up to %zu letters, digits and '_', with a letter first", longest);
    struct sfx_names taken =
        sfx_names_split("all|u|v|w|p|theta|x|y|z|time|step|terrain|height|altitude|crs");
    bool is_taken = sfx_names_find(&taken, name) >= 0 || strncmp(name, "mean_", 5) == 0;
    sfx_names_free(&taken);
    return is_taken ? sfx_refuse(settings, entry, "this name has another meaning; choose another")
                    : SFX_OK;
}

static void label(struct sfx_scalar *scalar, const char *name)
{
    static const char *const affixes[SFX_SCALAR_LABELS][2] = {
        {"", ""},         {"mean_", ""},   {"", "_mass"},   {"", "_minimum"},
        {"", "_maximum"}, {"scalar_", ""}, {"sums_of_", ""}};
    for (int i = 0; i < SFX_SCALAR_LABELS; i++)
        snprintf(scalar->labels[i], sizeof scalar->labels[i], "%s%s%s", affixes[i][0], name,
                 affixes[i][1]);
}

static int list_length(const struct sfx_settings *settings, const char *points, const char *key)
{
    struct sfx_path path = sfx_path_join(points, key);
    return sfx_has(settings, path.text) ? sfx_list_length(settings, path.text) : 0;
}

/* One value stands for all the points. */
static int item_of(const struct sfx_settings *settings, const char *path, int point)
{
    return SFX_MIN(point, sfx_list_length(settings, path) - 1);
}

static double number_of(const struct sfx_settings *settings, struct sfx_path path, int point)
{
    return sfx_list(settings, path.text)[item_of(settings, path.text, point)];
}

static int read_coordinate(const struct sfx_settings *settings, const char *points, const char *key,
                           int point, double limit, double *value)
{
    struct sfx_path path = sfx_path_join(points, key);
    *value = number_of(settings, path, point);
    if (*value < 0 || *value > limit)
        return sfx_refuse(settings, path.text, "%g is outside the domain; expected 0 to %g", *value,
                          limit);
    return SFX_OK;
}

static bool is_on_map(const struct sfx_settings *settings, const char *points)
{
    return list_length(settings, points, "east") + list_length(settings, points, "north") > 0;
}

static int read_place(const struct sfx_les *les, const char *points, int point, double xy[2])
{
    const struct sfx_settings *settings = les->settings;
    const double *size = les->domain.terrain.size;
    if (is_on_map(settings, points)) {
        struct sfx_path east = sfx_path_join(points, "east");
        const double place[] = {number_of(settings, east, point),
                                number_of(settings, sfx_path_join(points, "north"), point)};
        return sfx_les_site_locate(les, east.text, place, xy);
    }
    SFX_TRY(read_coordinate(settings, points, "x", point, size[0], &xy[0]));
    return read_coordinate(settings, points, "y", point, size[1], &xy[1]);
}

static int read_point(const struct sfx_les *les, const char *points, int point,
                      struct sfx_point_source *source)
{
    const struct sfx_terrain *terrain = &les->domain.terrain;
    int *cell = source->cell;
    double xy[2];
    SFX_TRY(read_place(les, points, point, xy));
    for (int axis = 0; axis < 2; axis++)
        cell[axis] =
            SFX_MIN((int)(xy[axis] / sfx_terrain_spacing(terrain, axis)), terrain->cells[axis] - 1);
    double height;
    double ground = sfx_terrain_height(terrain, cell[0], cell[1]);
    SFX_TRY(read_coordinate(les->settings, points, "h", point, terrain->size[2] - ground, &height));
    while (cell[2] + 1 < terrain->cells[2] &&
           sfx_terrain_z(terrain, ground, terrain->faces[cell[2] + 1]) <= ground + height)
        cell[2]++;
    struct sfx_path rate = sfx_path_join(points, "rate");
    source->rate =
        sfx_field_item(les->settings, rate.text, item_of(les->settings, rate.text, point));
    return SFX_OK;
}

static bool varies(const struct sfx_formula *formula)
{
    return formula && sfx_formula_uses(formula) & SFX_USES_T;
}

static int read_points(const struct sfx_les *les, const char *points, struct sfx_scalar *scalar)
{
    bool on_map = is_on_map(les->settings, points);
    const char *const keys[] = {on_map ? "east" : "x", on_map ? "north" : "y", "h", "rate"};
    int count = 0;
    for (int key = 0; key < SFX_COUNT(keys); key++)
        count = SFX_MAX(count, list_length(les->settings, points, keys[key]));
    for (int key = 0; key < SFX_COUNT(keys); key++) {
        int length = list_length(les->settings, points, keys[key]);
        if (length != count && length != 1)
            return sfx_refuse(les->settings, sfx_path_join(points, keys[key]).text,
                              "has %d values; expected one for all points, or one for each of %d",
                              length, count);
    }
    scalar->point_count = count;
    for (int point = 0; point < count; point++) {
        SFX_TRY(read_point(les, points, point, &scalar->points[point]));
        scalar->emission_varies |= varies(scalar->points[point].rate);
    }
    return SFX_OK;
}

/* The explicit diffusion gets the part of a step's stability that the advection leaves. */
static void bound_step(struct sfx_les *les, double diffusivity)
{
    const double share = 0.4;
    const struct sfx_terrain *terrain = &les->domain.terrain;
    double rate = 0;
    for (int axis = 0; axis < 2; axis++) {
        if (terrain->cells[axis] > 1)
            rate += 2 * diffusivity / pow(sfx_terrain_spacing(terrain, axis), 2);
    }
    les->drive.steady = fmax(les->drive.steady, rate);
    les->drive.onset = fmax(les->drive.onset, rate / share);
}

static int read_scalar(struct sfx_les *les, const char *name, struct sfx_scalar *scalar)
{
    const struct sfx_settings *settings = les->settings;
    struct sfx_path entry = sfx_path_join(section, name);
    SFX_TRY(check_name(settings, entry.text));
    label(scalar, name);
    scalar->initial = sfx_field(settings, sfx_path_join(entry.text, "initial").text);
    scalar->source = sfx_field(settings, sfx_path_join(entry.text, "source").text);
    scalar->surface_flux = sfx_field(settings, sfx_path_join(entry.text, "surface_flux").text);
    scalar->emission_varies = varies(scalar->source) || varies(scalar->surface_flux);
    SFX_TRY(read_points(les, sfx_path_join(entry.text, "points").text, scalar));
    if (!scalar->initial && !scalar->source && !scalar->surface_flux && scalar->point_count == 0)
        return sfx_refuse(settings, entry.text,
                          "needs one of `initial`, `source`, `surface_flux` and `points`");
    struct sfx_path diffusivity = sfx_path_join(entry.text, "diffusivity");
    scalar->diffusivity = sfx_has(settings, diffusivity.text)
                              ? sfx_number(settings, diffusivity.text)
                              : les->physics.viscosity / sfx_number(settings, "physics.prandtl");
    bound_step(les, scalar->diffusivity);
    return SFX_OK;
}

static int read_scalars(struct sfx_les *les, const struct sfx_names *names, void **own)
{
    if (names->count > SFX_LES_MOST_SCALARS)
        return sfx_refuse(les->settings, section, "has %d scalars; expected at most %d",
                          names->count, SFX_LES_MOST_SCALARS);
    struct sfx_scalars *scalars = *own = sfx_alloc(1, sizeof *scalars);
    scalars->count = names->count;
    scalars->inverse_schmidt = 1 / sfx_number(les->settings, "physics.turbulent_prandtl");
    for (int index = 0; index < names->count; index++)
        SFX_TRY(read_scalar(les, names->items[index], &scalars->items[index]));
    return SFX_OK;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

int sfx_scalars_configure(struct sfx_les *les, void **own)
{
    struct sfx_names names = sfx_entries_of(les->settings, section);
    if (names.count == 0)
        return SFX_OK;
    /* A restart may list them in another order, and the series that it continues may not. */
    qsort(names.items, names.count, sizeof *names.items, compare_names);
    int status = read_scalars(les, &names, own);
    sfx_names_free(&names);
    return status;
}
