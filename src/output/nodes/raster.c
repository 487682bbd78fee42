/* A macrocell is halved into patches, each within the box around its Bezier control points, until
 * a patch misses every pixel or is small. Newton's method then inverts the map at its pixels. */
#include "src/output/nodes/raster.h"

#include <math.h>
#include <string.h>

#include "base/portable.h"

enum {
    MOST_NEWTON_STEPS = 24 /* convergence is linear where the Jacobian vanishes */
};

static const int strides[3] = {1, 3, 9};
/* In pixels. */
static const double small_patch = 16, margin = 1e-6;
static const double first_centre[3] = {0.5, 0.5, 0};
/* In reference coordinates. */
static const double widest_curved_patch = 0.5; /* for Newton's method to start near its goal */
static const double last_newton_step = 1e-6;   /* the error is then about its square */
static const double overlap = 1e-8;            /* of neighbours, so that round-off leaves no seam */

struct scan {
    struct sfx_raster *raster;
    const struct sfx_macromesh *mesh;
    int macrocell, points;
    bool affine;
};

struct patch {
    double low[3], width[3]; /* in reference coordinates */
    double control[27][3];   /* in pixels from the first centre, and from the plane */
};

/* The map's first order around a point. */
struct tangent {
    double reference[3], position[3], inverse[3][3];
};

static bool is_middle(int point, int axis)
{
    return point / strides[axis] % 3 == 1;
}

static void make_whole_patch(const struct scan *scan, struct patch *patch)
{
    const struct sfx_raster *raster = scan->raster;
    double(*points)[3] = sfx_macromesh_points(scan->mesh, scan->macrocell);
    double(*control)[3] = patch->control;
    for (int i = 0; i < 3; i++) {
        patch->low[i] = 0;
        patch->width[i] = i < scan->mesh->dimension;
        for (int p = 0; p < scan->points; p++)
            control[p][i] = (points[p][raster->axes[i]] - raster->origin[i]) / raster->step[i % 2] -
                            first_centre[i];
    }
    for (int axis = 0; axis < 3; axis++)
        for (int p = 0, step = strides[axis]; p < scan->points; p++)
            for (int i = 0; i < 3 && is_middle(p, axis); i++)
                control[p][i] =
                    2 * control[p][i] - (control[p - step][i] + control[p + step][i]) / 2;
}

/* De Casteljau's algorithm. The patch becomes its lower half. */
static void halve(const struct scan *scan, struct patch *patch, int axis, struct patch *upper)
{
    patch->width[axis] /= 2;
    *upper = *patch;
    upper->low[axis] += patch->width[axis];
    double(*below)[3] = patch->control, (*above)[3] = upper->control;
    for (int p = 0, step = strides[axis]; p < scan->points; p++)
        for (int i = 0; i < 3 && is_middle(p, axis); i++) {
            below[p][i] = (below[p - step][i] + below[p][i]) / 2;
            above[p][i] = (above[p + step][i] + above[p][i]) / 2;
            below[p + step][i] = above[p - step][i] = (below[p][i] + above[p][i]) / 2;
        }
}

/* The first and last pixel along each axis that the patch may cover. False if there are none. */
static bool find_pixels(const struct scan *scan, const struct patch *patch, int first[3],
                        int last[3])
{
    for (int i = 2; i >= 0; i--) {
        double low = INFINITY, high = -INFINITY;
        for (int p = 0; p < scan->points; p++) {
            low = SFX_MIN(low, patch->control[p][i]);
            high = SFX_MAX(high, patch->control[p][i]);
        }
        low = ceil(fmax(low - margin, 0));
        high = floor(fmin(high + margin, i < 2 ? scan->raster->pixels[i] - 1 : 0));
        if (low > high)
            return false;
        first[i] = (int)low;
        last[i] = (int)high;
    }
    return true;
}

/* Of the longest line of control points along an axis; roughly, in pixels. */
static double length_along(const struct scan *scan, const struct patch *patch, int axis)
{
    double longest = 0;
    for (int p = 0, step = strides[axis]; p < scan->points; p++)
        for (int i = 0; i < 3 && is_middle(p, axis); i++) {
            double middle = patch->control[p][i];
            longest = SFX_MAX(longest, fabs(middle - patch->control[p - step][i]) +
                                           fabs(middle - patch->control[p + step][i]));
        }
    return longest;
}

/* -1 for a patch that is small enough. */
static int axis_to_halve(const struct scan *scan, const struct patch *patch)
{
    int chosen = -1;
    double longest = small_patch;
    for (int axis = 0; axis < 3; axis++) {
        if (!scan->affine && patch->width[axis] > widest_curved_patch)
            return axis;
        double length = length_along(scan, patch, axis);
        if (length > longest) {
            longest = length;
            chosen = axis;
        }
    }
    return chosen;
}

/* Completes a tangent whose reference point is set. */
static void touch(const struct scan *scan, struct tangent *tangent)
{
    double m[3][3];
    double scale = 1 / sfx_macromesh_jacobian(scan->mesh, scan->macrocell, tangent->reference, m);
    sfx_macromesh_map(scan->mesh, scan->macrocell, tangent->reference, tangent->position);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            int a = (j + 1) % 3, b = (j + 2) % 3, c = (i + 1) % 3, d = (i + 2) % 3;
            tangent->inverse[i][j] = (m[a][c] * m[b][d] - m[a][d] * m[b][c]) * scale;
        }
}

/* One step of Newton's method. Returns its length. */
static double step_towards(const struct tangent *from, const double position[3],
                           double reference[3])
{
    double length = 0;
    for (int a = 0; a < 3; a++) {
        double step = 0;
        for (int i = 0; i < 3; i++)
            step += from->inverse[a][i] * (position[i] - from->position[i]);
        reference[a] = from->reference[a] + step;
        length += fabs(step);
    }
    return length;
}

static bool is_inside(const double reference[3], double slack)
{
    for (int a = 0; a < 3; a++) {
        if (!(fabs(reference[a] - 0.5) <= 0.5 + slack))
            return false;
    }
    return true;
}

/* From a first guess in `reference`. False for a position outside the macrocell. */
static bool invert(const struct scan *scan, const double position[3], double reference[3])
{
    if (scan->affine)
        return is_inside(reference, overlap);
    for (int i = 0; i < MOST_NEWTON_STEPS; i++) {
        struct tangent tangent;
        memcpy(tangent.reference, reference, sizeof tangent.reference);
        touch(scan, &tangent);
        double step = step_towards(&tangent, position, reference);
        if (step < last_newton_step)
            return is_inside(reference, overlap);
        if (!is_inside(reference, 2 * step + overlap)) /* the steps to come add up to less */
            return false;
    }
    return false;
}

/* From pixels to space. */
static void place(const struct sfx_raster *raster, const double pixel[3], double position[3])
{
    for (int i = 0; i < 3; i++)
        position[raster->axes[i]] =
            raster->origin[i] + (pixel[i] + first_centre[i]) * raster->step[i % 2];
}

/* The first guesses for a patch's points lie in the box around those for its control points. That
 * box is tight also for a thin, oblique patch, which covers few of the pixels around it. */
struct guesses {
    struct tangent centre;
    double low[3], high[3];
};

static struct guesses bound_guesses(const struct scan *scan, const struct patch *patch)
{
    struct guesses guesses;
    for (int a = 0; a < 3; a++)
        guesses.centre.reference[a] = guesses.low[a] = guesses.high[a] =
            patch->low[a] + patch->width[a] / 2;
    touch(scan, &guesses.centre);
    for (int p = 0; p < scan->points; p++) {
        double position[3], reference[3];
        place(scan->raster, patch->control[p], position);
        step_towards(&guesses.centre, position, reference);
        for (int a = 0; a < 3; a++) {
            guesses.low[a] = SFX_MIN(guesses.low[a], reference[a] - overlap);
            guesses.high[a] = SFX_MAX(guesses.high[a], reference[a] + overlap);
        }
    }
    return guesses;
}

/* False for a position that cannot lie in the patch. */
static bool guess(const struct guesses *guesses, const double position[3], double reference[3])
{
    step_towards(&guesses->centre, position, reference);
    for (int a = 0; a < 3; a++) {
        if (reference[a] < guesses->low[a] || reference[a] > guesses->high[a])
            return false;
    }
    return true;
}

static void claim_pixels(const struct scan *scan, const struct patch *patch, const int first[3],
                         const int last[3])
{
    struct sfx_raster *raster = scan->raster;
    const struct guesses guesses = bound_guesses(scan, patch);
    for (int row = first[1]; row <= last[1]; row++) {
        for (int column = first[0]; column <= last[0]; column++) {
            int pixel = row * raster->pixels[0] + column;
            if (raster->macrocells[pixel] <= scan->macrocell)
                continue;
            double position[3], reference[3];
            place(raster, (double[]){column, row, 0}, position);
            if (!guess(&guesses, position, reference) || !invert(scan, position, reference))
                continue;
            raster->macrocells[pixel] = scan->macrocell;
            memcpy(raster->references[pixel], reference, sizeof reference);
        }
    }
}

static void scan_patch(const struct scan *scan, struct patch *patch)
{
    int first[3], last[3];
    if (!find_pixels(scan, patch, first, last))
        return;
    int axis = axis_to_halve(scan, patch);
    if (axis < 0) {
        claim_pixels(scan, patch, first, last);
        return;
    }
    struct patch upper;
    halve(scan, patch, axis, &upper);
    scan_patch(scan, patch);
    scan_patch(scan, &upper);
}

void sfx_raster_add(struct sfx_raster *raster, const struct sfx_macromesh *mesh, int macrocell)
{
    const struct scan scan = {raster, mesh, macrocell, sfx_macrocell_point_count(mesh->dimension),
                              sfx_macrocell_is_affine(mesh, macrocell)};
    struct patch patch = {0};
    make_whole_patch(&scan, &patch);
    scan_patch(&scan, &patch);
}
