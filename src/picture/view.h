/* The plane as a picture shows it: in pixels from its bottom left corner, with y pointing up. */
#ifndef SFX_PICTURE_VIEW_H
#define SFX_PICTURE_VIEW_H

#include "base/portable.h"
#include "src/picture/picture.h"

struct sfx_view_axis {
    int pixels, cells;
    double low, high; /* in the plane's units */
    double scale;     /* pixels per unit */
    double *centres;  /* of the cells, in pixels */
    int *cell_before; /* for each pixel, the last cell centred at or before its start, or 0 */
};

struct sfx_view {
    const struct sfx_plane *plane;
    struct sfx_view_axis x, y;
};

/* Two neighbours to interpolate between. */
struct sfx_bracket {
    int first, second;
    double share; /* of the second */
};

struct sfx_view sfx_view_create(const struct sfx_plane *plane);
void sfx_view_release(struct sfx_view *view);

/* The cell centres around a position. Beyond the outermost centres, the nearest stands alone. */
static inline struct sfx_bracket sfx_view_bracket(const struct sfx_view_axis *axis, double position)
{
    int cell = axis->cell_before[SFX_MIN(SFX_MAX((int)position, 0), axis->pixels - 1)];
    while (cell + 1 < axis->cells && axis->centres[cell + 1] <= position)
        cell++;
    double beyond = position - axis->centres[cell];
    if (beyond <= 0 || cell + 1 == axis->cells)
        return (struct sfx_bracket){cell, cell, 0};
    return (struct sfx_bracket){cell, cell + 1,
                                beyond / (axis->centres[cell + 1] - axis->centres[cell])};
}

/* Which of `count` equal parts of the axis holds a position. */
static inline int sfx_view_part(const struct sfx_view_axis *axis, double position, int count)
{
    int part = (int)(position * count / axis->pixels);
    return SFX_MIN(SFX_MAX(part, 0), count - 1);
}

static inline bool sfx_view_is_solid(const struct sfx_view *view, double x, double y)
{
    const struct sfx_mask *mask = view->plane->solid;
    return mask && sfx_mask_at(mask, sfx_view_part(&view->x, x, mask->width),
                               sfx_view_part(&view->y, y, mask->height));
}

#endif
