/* Where the maps and the probes lie, and how the cells around them are weighed. */
#include "base/memory.h"
#include "graphs/les/site.h"

/* The share of the first cell's velocity that is left at a height below its centre. */
static double near_ground(const struct sfx_les *les, int column, int row, double height,
                          double first)
{
    const struct sfx_terrain *terrain = &les->domain.terrain;
    const struct sfx_les_wall *ground = &les->walls[SFX_SIDES];
    if (ground->values[SFX_LES_U] || ground->values[SFX_LES_V])
        return 1;
    if (ground->type != SFX_LES_ROUGH)
        return ground->type == SFX_LES_WALL ? height / first : 1;
    double z0 = terrain->roughness ? terrain->roughness[(size_t)row * terrain->cells[0] + column]
                                   : les->physics.surfaces[0].z0;
    return height > z0 ? log(height / z0) / log(first / z0) : 0;
}

/* Over rough ground it is linear in the logarithm of the height, and so exact for the log law. */
void sfx_les_site_stencil(const struct sfx_les *les, int column, int row, double height,
                          double *stencil)
{
    const struct sfx_terrain *terrain = &les->domain.terrain;
    double stretch = 1 - sfx_terrain_height(terrain, column, row) / terrain->size[2];
    int last = terrain->cells[2] - 1;
    int k = 0;
    while (k < last && stretch * sfx_terrain_centre(terrain, k + 1) <= height)
        k++;
    double below = stretch * sfx_terrain_centre(terrain, k);
    stencil[SFX_SITE_LEVEL] = k;
    stencil[SFX_SITE_SHARE] = 0;
    stencil[SFX_SITE_SCALE] = height < below ? near_ground(les, column, row, height, below) : 1;
    if (height < below || k == last)
        return;
    double above = stretch * sfx_terrain_centre(terrain, k + 1);
    stencil[SFX_SITE_SHARE] = les->walls[SFX_SIDES].type == SFX_LES_ROUGH
                                  ? log(height / below) / log(above / below)
                                  : (height - below) / (above - below);
}

static int within(const struct sfx_terrain *terrain, int axis, int index)
{
    int cells = terrain->cells[axis];
    return terrain->periodic[axis] ? (index + cells) % cells
                                   : SFX_MAX(0, SFX_MIN(index, cells - 1));
}

void sfx_les_site_surround(const struct sfx_terrain *terrain, const double xy[2],
                           struct sfx_site_tap *taps)
{
    int first[2];
    double share[2];
    for (int axis = 0; axis < 2; axis++) {
        double place = xy[axis] / sfx_terrain_spacing(terrain, axis) - 0.5;
        first[axis] = (int)floor(place);
        share[axis] = place - first[axis];
    }
    for (int tap = 0; tap < SFX_SITE_TAPS; tap++) {
        int right = tap % 2;
        int up = tap / 2;
        taps[tap] = (struct sfx_site_tap){
            within(terrain, 0, first[0] + right), within(terrain, 1, first[1] + up),
            (right ? share[0] : 1 - share[0]) * (up ? share[1] : 1 - share[1])};
    }
}

/* Returns the true height of the ground there. */
static double add_taps(const struct sfx_les *les, struct sfx_les_site *own, const double xy[2],
                       double height)
{
    const struct sfx_terrain *terrain = &les->domain.terrain;
    own->taps = sfx_resize(own->taps, own->tapped + 1, SFX_SITE_TAPS * sizeof *own->taps);
    struct sfx_site_tap *taps = own->taps + (size_t)SFX_SITE_TAPS * own->tapped++;
    sfx_les_site_surround(terrain, xy, taps);
    double ground = terrain->lowest;
    for (struct sfx_site_tap *tap = taps; tap < taps + SFX_SITE_TAPS; tap++) {
        sfx_les_site_stencil(les, tap->column, tap->row, height, tap->stencil);
        ground += tap->weight * sfx_terrain_height(terrain, tap->column, tap->row);
    }
    return ground;
}

static void add_probe(const struct sfx_les *les, struct sfx_les_site *own, struct sfx_probe probe)
{
    struct sfx_site *site = &own->site;
    double xy[2];
    sfx_domain_from_map(&les->domain.terrain.map, (double[]){probe.east, probe.north}, xy);
    probe.ground = add_taps(les, own, xy, probe.height);
    site->probes = sfx_resize(site->probes, site->probe_count + 1, sizeof probe);
    site->probes[site->probe_count++] = probe;
}

int sfx_les_site_locate(const struct sfx_les *les, const char *key, const double place[2],
                        double xy[2])
{
    const double slack = 1e-6; /* of the size, for a point on an edge */
    const struct sfx_terrain *terrain = &les->domain.terrain;
    sfx_domain_from_map(&terrain->map, place, xy);
    if (fabs(xy[0] / terrain->size[0] - 0.5) <= 0.5 + slack &&
        fabs(xy[1] / terrain->size[1] - 0.5) <= 0.5 + slack)
        return SFX_OK;
    double centre[2];
    sfx_map_from_domain(&terrain->map, (double[]){terrain->size[0] / 2, terrain->size[1] / 2},
                        centre);
    return sfx_refuse(les->settings, key,
                      "[%.10g, %.10g] is outside the domain, which measures %g by %g m about "
                      "[%.9g, %.9g]; expected metres east and north on its map",
                      place[0], place[1], terrain->size[0], terrain->size[1], centre[0], centre[1]);
}

static int check_place(const struct sfx_les *les, const char *key)
{
    double xy[2];
    return sfx_les_site_locate(les, key, sfx_list(les->settings, key), xy);
}

static int check_heights(const struct sfx_les *les, const char *key, const double *heights,
                         int count)
{
    double room = les->domain.terrain.size[2] - les->domain.terrain.highest;
    for (int i = 0; i < count; i++) {
        if (heights[i] > room)
            return sfx_refuse(les->settings, key,
                              "%g is above the top, which is %g over the highest ground",
                              heights[i], room);
        if (i > 0 && heights[i] <= heights[i - 1])
            return sfx_refuse(les->settings, key, "%g follows %g; expected rising heights",
                              heights[i], heights[i - 1]);
    }
    return SFX_OK;
}

static int read_mast(const struct sfx_les *les, struct sfx_les_site *own, const char *name)
{
    struct sfx_path at = sfx_entry_path(les->settings, "output.masts", name, "at");
    struct sfx_path key = sfx_entry_path(les->settings, "output.masts", name, "heights");
    const double *place = sfx_list(les->settings, at.text);
    const double *heights = sfx_list(les->settings, key.text);
    int count = sfx_list_length(les->settings, key.text);
    SFX_TRY(check_place(les, at.text));
    SFX_TRY(check_heights(les, key.text, heights, count));
    for (int i = 0; i < count; i++)
        add_probe(les, own, (struct sfx_probe){name, place[0], place[1], heights[i]});
    return SFX_OK;
}

static int read_line(const struct sfx_les *les, struct sfx_les_site *own, const char *name)
{
    const struct sfx_settings *settings = les->settings;
    struct sfx_path from = sfx_entry_path(settings, "output.lines", name, "from");
    struct sfx_path to = sfx_entry_path(settings, "output.lines", name, "to");
    struct sfx_path key = sfx_entry_path(settings, "output.lines", name, "height");
    double height = sfx_number(settings, key.text);
    if (sfx_names_find(&own->masts, name) >= 0)
        return sfx_refuse(settings, from.text, "a mast is also named '%s'; rename one", name);
    SFX_TRY(check_place(les, from.text));
    SFX_TRY(check_place(les, to.text));
    SFX_TRY(check_heights(les, key.text, &height, 1));
    const double *first = sfx_list(settings, from.text);
    const double *last = sfx_list(settings, to.text);
    int64_t points =
        sfx_integer(settings, sfx_entry_path(settings, "output.lines", name, "points").text);
    for (int i = 0; i < points; i++) {
        double east = (last[0] - first[0]) * i / (double)(points - 1);
        double north = (last[1] - first[1]) * i / (double)(points - 1);
        add_probe(les, own,
                  (struct sfx_probe){name, first[0] + east, first[1] + north, height,
                                     .distance = hypot(east, north)});
    }
    return SFX_OK;
}

static int read_heights(const struct sfx_les *les, struct sfx_site *site)
{
    static const char key[] = "output.above_ground";
    if (!sfx_has(les->settings, key))
        return SFX_OK;
    if (!sfx_flag(les->settings, "output.average.enabled"))
        return sfx_refuse(les->settings, key,
                          "maps are time averages; say when they begin with output.average.from");
    site->heights = sfx_list(les->settings, key);
    site->height_count = sfx_list_length(les->settings, key);
    return check_heights(les, key, site->heights, site->height_count);
}

static int read_reference(const struct sfx_les *les, struct sfx_les_site *own)
{
    static const char key[] = "output.reference";
    own->has_reference = sfx_has(les->settings, key);
    if (!own->has_reference)
        return SFX_OK;
    SFX_TRY(check_place(les, key));
    sfx_domain_from_map(&les->domain.terrain.map, sfx_list(les->settings, key), own->reference);
    for (int i = 0; i < own->site.probe_count; i++)
        add_taps(les, own, own->reference, own->site.probes[i].height);
    return SFX_OK;
}

int sfx_les_site_read(const struct sfx_les *les, struct sfx_les_site *own)
{
    own->masts = sfx_entries_of(les->settings, "output.masts");
    own->lines = sfx_entries_of(les->settings, "output.lines");
    for (int i = 0; i < own->masts.count; i++)
        SFX_TRY(read_mast(les, own, own->masts.items[i]));
    for (int i = 0; i < own->lines.count; i++)
        SFX_TRY(read_line(les, own, own->lines.items[i]));
    SFX_TRY(read_heights(les, &own->site));
    return read_reference(les, own);
}
