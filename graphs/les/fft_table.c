#include "graphs/les/fft_table.h"

#include "graphs/runtime/submit.h"

static double mean_stretch(const struct sfx_terrain *terrain)
{
    if (!terrain->heights)
        return 1;
    size_t columns = (size_t)terrain->cells[0] * terrain->cells[1];
    double sum = 0;
    for (size_t column = 0; column < columns; column++)
        sum += terrain->heights[column];
    return 1 - sum / (double)columns / terrain->size[2];
}

/* Minus the eigenvalue of the second difference. As a sine it is accurate for the gravest modes. */
static double eigenvalue(int mode, int length, double spacing)
{
    double root = 2 * sin(M_PI * SFX_MIN(mode, length - mode) / length) / spacing;
    return root * root;
}

/* The weight of level `other` in the equation of level k. */
static double coupling(const struct sfx_terrain *terrain, int k, int other)
{
    if (other < 0 || other >= terrain->cells[2])
        return 0;
    double gap = fabs(sfx_terrain_centre(terrain, other) - sfx_terrain_centre(terrain, k));
    return 1 / (gap * (terrain->faces[k + 1] - terrain->faces[k]));
}

starpu_data_handle_t sfx_fft_table_create(const struct sfx_terrain *terrain,
                                          const struct sfx_fft_shape *shape, bool single)
{
    struct sfx_fft_table starts = sfx_fft_table_of(shape);
    starpu_data_handle_t handle = sfx_handle_create(starts.count * sizeof(double));
    void *table = sfx_handle_acquire(handle, STARPU_W);
    double stretch = mean_stretch(terrain);
    const double spacing = sfx_terrain_spacing(terrain, shape->spanned);
    const int period = shape->paired ? 2 * shape->cells[0] : shape->lengths[0];
    for (int mode = 0; mode < shape->modes; mode++) {
        double own = eigenvalue(mode, period, spacing);
        double partner = shape->paired ? eigenvalue(shape->cells[0] - mode, period, spacing) : own;
        sfx_store_real(table, starts.along_x + mode, own * stretch, single);
        sfx_store_real(table, starts.partners + mode, partner * stretch, single);
    }
    for (int mode = 0; mode < shape->lengths[1]; mode++) {
        double value =
            eigenvalue(mode, shape->lengths[1], sfx_terrain_spacing(terrain, 1 - shape->spanned));
        sfx_store_real(table, starts.along_y + mode, value * stretch, single);
    }
    for (int k = 0; k < shape->cells[2]; k++) {
        sfx_store_real(table, starts.lower + k, coupling(terrain, k, k - 1) / stretch, single);
        sfx_store_real(table, starts.upper + k, coupling(terrain, k, k + 1) / stretch, single);
    }
    starpu_data_release(handle);
    return handle;
}
