#include "graphs/les/domain.h"

#include "base/error.h"

/* The first own cell of each line starts a cache line, and a burst of GPU memory. Where that
 * padding would be much of a line, it has only the alignment that the transforms need. */
static int aligned_items(int columns, int item_size)
{
    return (columns > 256 / item_size ? 64 : 16) / item_size;
}

struct sfx_array_shape sfx_les_shape(const struct sfx_terrain *terrain, int planes, bool single)
{
    int item_size = single ? sizeof(float) : sizeof(double);
    int alignment = aligned_items(terrain->cells[0], item_size);
    return (struct sfx_array_shape){
        .columns = terrain->cells[0],
        .rows = terrain->cells[1],
        .planes = planes,
        .cells_per_item = {1, 1},
        .ghost_x = 1,
        .ghost_y = 1,
        .item_size = item_size,
        .lead = alignment,
        .alignment = alignment,
    };
}

struct sfx_les_mesh sfx_les_mesh_of(const struct sfx_terrain *terrain,
                                    const struct sfx_array *array, int tile)
{
    struct sfx_tile place = array->tiles[tile];
    place.planes = terrain->cells[2];
    return (struct sfx_les_mesh){
        .single = place.item_size == sizeof(float),
        .terrain = terrain->heights != NULL,
        .walls = {!terrain->periodic[0] && place.x0 == 0,
                  !terrain->periodic[0] && place.x0 + place.columns == terrain->cells[0],
                  !terrain->periodic[1] && place.y0 == 0,
                  !terrain->periodic[1] && place.y0 + place.rows == terrain->cells[1]},
        .levels = terrain->cells[2],
        .cells = {terrain->cells[0], terrain->cells[1]},
        .inverse_spacing = {1 / sfx_terrain_spacing(terrain, 0),
                            1 / sfx_terrain_spacing(terrain, 1)},
        .top = terrain->size[2],
        .tile = place,
    };
}

static void describe_level(const struct sfx_terrain *terrain, int face, double *row)
{
    int last = terrain->cells[2] - 1;
    int k = SFX_MIN(face, last);
    double centre = sfx_terrain_centre(terrain, k);
    double thickness = terrain->faces[k + 1] - terrain->faces[k];
    double span = sfx_terrain_centre(terrain, SFX_MIN(k + 1, last)) -
                  sfx_terrain_centre(terrain, SFX_MAX(k - 1, 0));
    bool inner = face > 0 && face <= last;
    row[SFX_LES_CENTRE] = centre;
    row[SFX_LES_INVERSE_THICKNESS] = 1 / thickness;
    row[SFX_LES_INVERSE_SPAN] = span > 0 ? 1 / span : 0;
    row[SFX_LES_CENTRE_DECAY] = 1 - centre / terrain->size[2];
    row[SFX_LES_FILTER] =
        cbrt(sfx_terrain_spacing(terrain, 0) * sfx_terrain_spacing(terrain, 1) * thickness);
    row[SFX_LES_GAP] = inner ? centre - sfx_terrain_centre(terrain, k - 1) : thickness;
    row[SFX_LES_INVERSE_GAP] = inner ? 1 / row[SFX_LES_GAP] : 0;
    row[SFX_LES_FACE_DECAY] = 1 - terrain->faces[face] / terrain->size[2];
}

starpu_data_handle_t sfx_les_levels_create(const struct sfx_terrain *terrain, bool single)
{
    int faces = terrain->cells[2] + 1;
    starpu_data_handle_t handle =
        sfx_handle_create((size_t)faces * SFX_LES_LEVEL_ITEMS * sizeof(double));
    void *table = sfx_handle_acquire(handle, STARPU_W);
    for (int face = 0; face < faces; face++) {
        double row[SFX_LES_LEVEL_ITEMS];
        describe_level(terrain, face, row);
        for (int item = 0; item < SFX_LES_LEVEL_ITEMS; item++)
            sfx_store_real(table, face * SFX_LES_LEVEL_ITEMS + item, row[item], single);
    }
    starpu_data_release(handle);
    return handle;
}

static int fill_ground(void *context, struct sfx_rows rows)
{
    const struct sfx_terrain *terrain = context;
    const struct sfx_tile *place = rows.place;
    for (int j = rows.begin; j < rows.end; j++) {
        for (int i = -1; i <= place->columns; i++) {
            double height = sfx_terrain_height(terrain, place->x0 + i, place->y0 + j);
            double stretch = 1 - height / terrain->size[2];
            const double planes[SFX_LES_GROUND_PLANES] = {height, 1 / stretch, cbrt(stretch)};
            for (int plane = 0; plane < SFX_LES_GROUND_PLANES; plane++)
                sfx_store_real(rows.cells, sfx_tile_index(place, j, plane, i), planes[plane],
                               place->item_size == sizeof(float));
        }
    }
    return SFX_OK;
}

void sfx_les_ground_fill(const struct sfx_terrain *terrain, struct sfx_array *ground)
{
    sfx_array_visit(ground, STARPU_W, fill_ground, (void *)terrain);
}
