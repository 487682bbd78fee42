#include "src/picture/view.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

enum {
    MAX_WIDTH = 1200,
    MAX_HEIGHT = 720,
    MAX_ELONGATION = 8, /* beyond it, the short side is stretched */
};

static struct sfx_view_axis create_axis(const double *edges, int cells, int pixels)
{
    struct sfx_view_axis axis = {
        .pixels = pixels, .cells = cells, .low = edges[0], .high = edges[cells]};
    axis.scale = pixels / (axis.high - axis.low);
    axis.centres = sfx_alloc(cells, sizeof *axis.centres);
    for (int cell = 0; cell < cells; cell++)
        axis.centres[cell] = ((edges[cell] + edges[cell + 1]) / 2 - axis.low) * axis.scale;

    axis.cell_before = sfx_alloc(pixels, sizeof *axis.cell_before);
    int cell = 0;
    for (int pixel = 0; pixel < pixels; pixel++) {
        while (cell + 1 < cells && axis.centres[cell + 1] <= pixel)
            cell++;
        axis.cell_before[pixel] = cell;
    }
    return axis;
}

void sfx_picture_pixels(double aspect, int pixels[2])
{
    aspect = fmin(fmax(aspect, 1.0 / MAX_ELONGATION), MAX_ELONGATION);
    double width = fmin(MAX_WIDTH, MAX_HEIGHT * aspect);
    pixels[0] = (int)lround(width);
    pixels[1] = (int)lround(width / aspect);
}

struct sfx_view sfx_view_create(const struct sfx_plane *plane)
{
    double aspect = (plane->x_edges[plane->columns] - plane->x_edges[0]) /
                    (plane->y_edges[plane->rows] - plane->y_edges[0]);
    int pixels[2];
    sfx_picture_pixels(aspect, pixels);
    return (struct sfx_view){plane, create_axis(plane->x_edges, plane->columns, pixels[0]),
                             create_axis(plane->y_edges, plane->rows, pixels[1])};
}

void sfx_view_release(struct sfx_view *view)
{
    free(view->x.centres);
    free(view->x.cell_before);
    free(view->y.centres);
    free(view->y.cell_before);
    *view = (struct sfx_view){0};
}
