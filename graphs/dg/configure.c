#include "graphs/dg/configure.h"

#include "base/hash.h"
#include "base/key_paths.h"
#include "base/memory.h"
#include "base/random.h"
#include "graphs/dg/configure_parts.h"
#include "meshes/gmsh.h"
#include "meshes/periodic.h"

int sfx_dg_read_axes(const struct sfx_settings *settings, const char *path, int dimension,
                     double values[3])
{
    int length = sfx_list_length(settings, path);
    if (length != 1 && length != dimension)
        return sfx_refuse(settings, path,
                          "a list of %d has the wrong length; expected one number, or %d for a %dD "
                          "mesh",
                          length, dimension, dimension);
    for (int axis = 0; axis < dimension; axis++)
        values[axis] = sfx_list(settings, path)[axis % length];
    return SFX_OK;
}

static bool has_periodic_faces(const struct sfx_macromesh *mesh)
{
    for (int cell = 0; cell < mesh->cell_count; cell++)
        for (int face = 0; face < 2 * mesh->dimension; face++)
            if (sfx_macroface_of(mesh, cell, face).periodic)
                return true;
    return false;
}

static int refuse_periodic(const struct sfx_settings *settings, const char *path, const char *lack,
                           const char *name)
{
    return sfx_refuse(settings, path,
                      "%s%s; in Gmsh, pair the two sides with Periodic Curve (2D) or Periodic "
                      "Surface (3D), as in 'Periodic Surface{2} = {1} Translate{1, 0, 0};', and "
                      "put both in physical groups",
                      lack, sfx_excerpt(name).text);
}

static int read_file(const struct sfx_settings *settings, struct sfx_macromesh *mesh)
{
    if (sfx_gmsh_read(mesh, sfx_file(settings, "mesh.file")) != SFX_OK)
        return sfx_refuse(settings, "mesh.file", "%s", sfx_error_message());
    struct sfx_dg_groups boundaries =
        sfx_dg_boundaries(settings, mesh->boundaries, mesh->boundary_count);
    SFX_TRY(sfx_dg_check_entries(&boundaries, true));
    for (int b = 0; b < boundaries.count; b++) {
        struct sfx_path type = sfx_dg_group_path(&boundaries, b, "type");
        if (sfx_dg_is_periodic(settings, type.text))
            return refuse_periodic(settings, type.text, "the mesh has no partner for the boundary ",
                                   mesh->boundaries[b].name);
    }
    return SFX_OK;
}

static int check_periodic_entry(const struct sfx_settings *settings, const char *entry, bool joined)
{
    struct sfx_path type = sfx_path_join(entry, "type");
    if (!sfx_dg_is_periodic(settings, type.text))
        return SFX_OK;
    if (!joined)
        return refuse_periodic(settings, type.text, "the mesh has no periodic faces", "");
    struct sfx_names keys = sfx_entries_of(settings, entry);
    int status = SFX_OK;
    for (int i = 0; i < keys.count && status == SFX_OK; i++)
        if (!sfx_same_name(keys.items[i], "type"))
            status = sfx_refuse(settings, sfx_path_join(entry, keys.items[i]).text,
                                "a periodic boundary takes no values");
    sfx_names_free(&keys);
    return status;
}

static int check_periodic_entries(const struct sfx_settings *settings,
                                  const struct sfx_macromesh *mesh)
{
    bool joined = !mesh->from_file || has_periodic_faces(mesh);
    struct sfx_names entries = sfx_entries_of(settings, "boundaries");
    int status = SFX_OK;
    for (int i = 0; i < entries.count && status == SFX_OK; i++)
        status = check_periodic_entry(settings, sfx_path_join("boundaries", entries.items[i]).text,
                                      joined);
    sfx_names_free(&entries);
    return status;
}

/* The mesh's own value is checked even where every region has another. */
static int read_counts(const struct sfx_settings *settings, const struct sfx_space *space,
                       int region, const char *key, int counts[3])
{
    int dimension = space->mesh.dimension;
    double values[3] = {0};
    SFX_TRY(sfx_dg_read_axes(settings, sfx_path_join("mesh", key).text, dimension, values));
    struct sfx_path own = sfx_dg_region_path(settings, space, "mesh.regions", region, key);
    if (sfx_has(settings, own.text))
        SFX_TRY(sfx_dg_read_axes(settings, own.text, dimension, values));
    for (int axis = 0; axis < SFX_MIN(dimension, 3); axis++)
        counts[axis] = (int)values[axis];
    return SFX_OK;
}

static int read_space(const struct sfx_settings *settings, struct sfx_space *space)
{
    struct sfx_macromesh *mesh = &space->mesh;
    SFX_TRY(sfx_has(settings, "mesh.file") ? read_file(settings, mesh)
                                           : sfx_dg_read_box(settings, mesh));
    SFX_TRY(check_periodic_entries(settings, mesh));
    SFX_TRY(sfx_dg_check_regions(settings, space, "mesh.regions"));
    space->resolutions = sfx_alloc(mesh->region_count, sizeof *space->resolutions);
    for (int region = 0; region < mesh->region_count; region++) {
        struct sfx_resolution *resolution = &space->resolutions[region];
        resolution->subcells[2] = 1;
        SFX_TRY(read_counts(settings, space, region, "subcells", resolution->subcells));
        SFX_TRY(read_counts(settings, space, region, "degree", resolution->degree));
    }
    if (sfx_space_number(space) != SFX_OK)
        return sfx_refuse(settings, "mesh.subcells", "%s; use fewer subcells or a lower degree",
                          sfx_error_message());
    return SFX_OK;
}

int sfx_dg_read_space(const struct sfx_settings *settings, struct sfx_space *space)
{
    *space = (struct sfx_space){0};
    int status = read_space(settings, space);
    if (status != SFX_OK)
        sfx_space_release(space);
    return status;
}

int sfx_dg_check_unturned(const struct sfx_settings *settings, const struct sfx_space *space)
{
    if (!space->mesh.from_file || sfx_periodic_check_translates(&space->mesh) == SFX_OK)
        return SFX_OK;
    return sfx_refuse(settings, "mesh.file",
                      "%s, and this solver does not turn vectors between them; mesh the whole "
                      "turn, or remove Gmsh's Periodic ... Rotate",
                      sfx_error_message());
}

static uint64_t hash_groups(uint64_t hash, const struct sfx_mesh_group *groups, int count)
{
    for (int g = 0; g < count; g++)
        hash = sfx_key(sfx_key(hash, (uint32_t)groups[g].number), sfx_hash_text(groups[g].name));
    return sfx_key(hash, count);
}

/* The points are the file's, or sums of them times powers of 2, which fused operations round alike.
 */
static uint64_t hash_cell(uint64_t hash, const struct sfx_macromesh *mesh, int cell)
{
    size_t bytes = sfx_macrocell_point_count(mesh->dimension) * sizeof *mesh->points;
    hash = sfx_hash_words(hash, 0, sfx_macromesh_points(mesh, cell), bytes / sizeof(uint32_t));
    for (int f = 0; f < 2 * mesh->dimension; f++) {
        struct sfx_macroface face = sfx_macroface_of(mesh, cell, f);
        int32_t words[] = {face.neighbour, face.boundary, face.neighbour_face, face.orientation};
        hash = sfx_hash_words(hash, 0, words, SFX_COUNT(words));
    }
    return sfx_key(hash, sfx_macrocell_region(mesh, cell));
}

uint64_t sfx_dg_mesh_hash(const struct sfx_space *space)
{
    const struct sfx_macromesh *mesh = &space->mesh;
    if (!mesh->from_file)
        return 0;
    uint64_t hash = hash_groups(mesh->dimension, mesh->boundaries, mesh->boundary_count);
    hash = hash_groups(hash, mesh->regions, mesh->region_count);
    for (int cell = 0; cell < mesh->cell_count; cell++)
        hash = hash_cell(hash, mesh, cell);
    return hash | 1;
}
