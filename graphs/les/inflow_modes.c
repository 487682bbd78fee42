/* The modes of an inflow's turbulence. With theta = k_n n + k_t t + phase, for n inwards, t along
 * the side and s the level height, each is
 *
 *     (a_n cos theta cos k_z s,  a_t cos theta cos k_z s,  -a_z sin theta sin k_z s)
 *
 * which is a plane wave and its mirror image in the ground. With a . k = 0 it has no divergence for
 * the first projection to remove, and it does not cross the ground. The energies follow von
 * Karman's spectrum, down to the shortest wave that the grid carries well. */
#include <math.h>

#include "base/random.h"
#include "graphs/les/inflow.h"

enum {
    MODES_NOISE = 160
};

static const double shortest_wave = 6; /* cells */

struct mode {
    double k[3], a[3]; /* inwards, along the side and upwards */
    double phase;
};

/* Of the energy per logarithm of the wavenumber, for a longitudinal integral scale `size`. */
static double spectrum(double wavenumber, double size)
{
    double scaled = 1.339 * wavenumber * size;
    return pow(scaled, 5) / pow(1 + scaled * scaled, 17.0 / 6);
}

static double norm(const double *v)
{
    return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

/* Evenly spaced in the logarithm, from well below the spectrum's peak. */
static double wavenumber_of(const struct sfx_terrain *terrain, double size, int index)
{
    double spacing = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (terrain->cells[axis] > 1)
            spacing =
                fmax(spacing, axis < 2 ? sfx_terrain_spacing(terrain, axis) : terrain->faces[1]);
    }
    double highest = 2 * M_PI / (shortest_wave * spacing);
    double lowest = fmin(0.4 / size, highest / 2);
    return lowest * pow(highest / lowest, (index + 0.5) / SFX_OPEN_MODE_COUNT);
}

static void random_direction(uint64_t key, double *direction)
{
    double height = sfx_noise(key, 0);
    double angle = M_PI * sfx_noise(key, 1);
    direction[0] = sqrt(1 - height * height) * cos(angle);
    direction[1] = sqrt(1 - height * height) * sin(angle);
    direction[2] = height;
}

static struct mode draw_mode(const struct sfx_les *les, const struct sfx_inflow *inflow, int index)
{
    const struct sfx_terrain *terrain = &les->domain.terrain;
    const int along = 1 - inflow->side / 2;
    uint64_t key = sfx_key(sfx_key(les->seed, MODES_NOISE + inflow->side), index);
    double wavenumber = wavenumber_of(terrain, inflow->eddy_size, index);
    struct mode mode = {.phase = M_PI * sfx_noise(key, 0)};
    random_direction(sfx_key(key, 1), mode.k);
    for (int axis = 0; axis < 3; axis++)
        mode.k[axis] *= wavenumber;
    double fundamental = 2 * M_PI / terrain->size[along];
    if (terrain->periodic[along])
        mode.k[1] = fundamental * round(mode.k[1] / fundamental);

    double other[3];
    random_direction(sfx_key(key, 2), other);
    for (int axis = 0; axis < 3; axis++)
        mode.a[axis] = mode.k[(axis + 1) % 3] * other[(axis + 2) % 3] -
                       mode.k[(axis + 2) % 3] * other[(axis + 1) % 3];
    double scale = sqrt(spectrum(wavenumber, inflow->eddy_size)) / norm(mode.a);
    for (int axis = 0; axis < 3; axis++)
        mode.a[axis] *= scale;
    return mode;
}

/* Scaled so that the normal component has a variance of 1 on this level. */
static void store_shapes(const struct sfx_les *les, int side, const struct mode *modes, int k,
                         void *shapes)
{
    double s = sfx_terrain_centre(&les->domain.terrain, k);
    double variance = 0;
    for (int index = 0; index < SFX_OPEN_MODE_COUNT; index++)
        variance += pow(modes[index].a[0] * cos(modes[index].k[2] * s), 2) / 2;
    for (int index = 0; index < SFX_OPEN_MODE_COUNT; index++) {
        const struct mode *mode = &modes[index];
        double shape[3] = {[SFX_LES_W] = -mode->a[2] * sin(mode->k[2] * s)};
        shape[side / 2] = sfx_open_inward(side) * mode->a[0] * cos(mode->k[2] * s);
        shape[1 - side / 2] = mode->a[1] * cos(mode->k[2] * s);
        for (int field = 0; field < 3; field++)
            sfx_store_real(shapes, ((ptrdiff_t)k * 3 + field) * SFX_OPEN_MODE_COUNT + index,
                           shape[field] / sqrt(variance), les->domain.single);
    }
}

void sfx_inflow_create_modes(const struct sfx_les *les, const struct sfx_inflow *inflow,
                             starpu_data_handle_t *modes, starpu_data_handle_t *shapes)
{
    const int levels = les->domain.terrain.cells[2];
    struct mode drawn[SFX_OPEN_MODE_COUNT];
    *modes = sfx_handle_create(SFX_OPEN_MODE_COUNT * sizeof(struct sfx_open_mode));
    struct sfx_open_mode *waves = sfx_handle_acquire(*modes, STARPU_W);
    for (int index = 0; index < SFX_OPEN_MODE_COUNT; index++) {
        const struct mode mode = drawn[index] = draw_mode(les, inflow, index);
        waves[index] = (struct sfx_open_mode){mode.k[0], mode.k[1], mode.phase};
    }
    starpu_data_release(*modes);

    size_t item_size = les->arrays[SFX_LES_STATE].shape.item_size;
    *shapes = sfx_handle_create(item_size * levels * 3 * SFX_OPEN_MODE_COUNT);
    void *items = sfx_handle_acquire(*shapes, STARPU_W);
    for (int k = 0; k < levels; k++)
        store_shapes(les, inflow->side, drawn, k, items);
    starpu_data_release(*shapes);
}
