#include "meshes/periodic.h"

#include <math.h>
#include <stdio.h>

#include "base/error.h"
#include "base/memory.h"

/* One of a pair's two faces, seen through the coordinates of the first. */
struct side {
    const struct sfx_macromesh *mesh;
    int cell, face, orientation;
};

struct pair {
    struct side here, there;
    double turn[3][3]; /* takes a vector here to its image there */
};

static void locate(struct side side, const double on_face[2], double point[3])
{
    double own[2], reference[3];
    sfx_macroface_across(side.orientation, on_face, own);
    sfx_macroface_reference(side.face, own, reference);
    sfx_macromesh_map(side.mesh, side.cell, reference, point);
}

static void chord(struct side side, const double from[2], const double to[2], double vector[3])
{
    double start[3];
    locate(side, from, start);
    locate(side, to, vector);
    for (int i = 0; i < 3; i++)
        vector[i] -= start[i];
}

static double rescale(double vector[3], double sign)
{
    double length = sfx_norm(vector);
    for (int i = 0; i < 3; i++)
        vector[i] *= copysign(1, sign) / length;
    return length;
}

static double outwardness(struct side side, const double vector[3])
{
    double reference[3], jacobian[3][3], sum = 0;
    sfx_macroface_reference(side.face, (double[]){0.5, 0.5}, reference);
    sfx_macromesh_jacobian(side.mesh, side.cell, reference, jacobian);
    for (int i = 0; i < 3; i++)
        sum += vector[i] * jacobian[i][side.face / 2];
    return side.face % 2 ? sum : -sum;
}

/* Two unit vectors along the face, from its diagonals, and one across it: outwards if `sign` is
 * positive. Returns the first diagonal's length. */
static double find_frame(struct side side, double sign, double frame[3][3])
{
    bool is_plane = side.mesh->dimension == 2;
    double second[3] = {0, 0, 1};
    chord(side, (double[]){0, 0}, (double[]){1, !is_plane}, frame[0]);
    if (!is_plane)
        chord(side, (double[]){1, 0}, (double[]){0, 1}, second);
    double length = rescale(frame[0], 1);
    sfx_cross(frame[0], second, frame[2]);
    rescale(frame[2], sign * outwardness(side, frame[2]));
    sfx_cross(frame[2], frame[0], frame[1]);
    rescale(frame[1], sfx_dot(frame[1], second));
    return length;
}

/* Is true once for each pair, at its first face. Face f of cell c has the id 6 c + f. */
static bool find_pair(const struct sfx_macromesh *mesh, int id, struct pair *pair)
{
    struct sfx_macroface link = sfx_macroface_of(mesh, id / 6, id % 6);
    if (!link.periodic || 6 * link.neighbour + link.neighbour_face < id)
        return false;
    *pair = (struct pair){{mesh, id / 6, id % 6},
                          {mesh, link.neighbour, link.neighbour_face, link.orientation}};
    double here[3][3], there[3][3];
    double scale = find_frame(pair->there, -1, there) / find_frame(pair->here, 1, here);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            for (int k = 0; k < 3; k++)
                pair->turn[i][j] += scale * there[k][i] * here[k][j];
    return true;
}

static bool is_translation(const struct pair *pair)
{
    const double slack = 1e-4; /* for the few digits that a file may give of a small face */
    for (int i = 0; i < 9; i++)
        if (fabs(pair->turn[i / 3][i % 3] - (i % 4 == 0)) > slack)
            return false;
    return true;
}

int sfx_periodic_check_translates(const struct sfx_macromesh *mesh)
{
    struct pair pair;
    for (int id = 0; id < 6 * mesh->cell_count; id++)
        if (find_pair(mesh, id, &pair) && !is_translation(&pair))
            return sfx_fail(SFX_BAD_INPUT,
                            "the periodic faces of elements %ld and %ld are not translates of each "
                            "other",
                            sfx_macrocell_element(mesh, pair.here.cell),
                            sfx_macrocell_element(mesh, pair.there.cell));
    return SFX_OK;
}

struct words {
    char text[64];
};

static struct words spell(const double vector[3], int dimension)
{
    struct words words;
    snprintf(words.text, sizeof words.text, dimension == 2 ? "(%.4g, %.4g)" : "(%.4g, %.4g, %.4g)",
             vector[0], vector[1], vector[2]);
    return words;
}

static int check_point(struct sfx_flow_meter *meter, const struct pair *pair,
                       const double on_face[2], double slack)
{
    double points[2][3], velocities[2][3], gap[3];
    for (int k = 0; k < 2; k++) {
        locate(k ? pair->there : pair->here, on_face, points[k]);
        sfx_flow_velocity(meter, points[k], velocities[k]);
    }
    for (int i = 0; i < 3; i++)
        gap[i] = sfx_dot(pair->turn[i], velocities[0]) - velocities[1][i];
    if (meter->status != SFX_OK || sfx_norm(gap) <= slack)
        return meter->status;
    int d = pair->here.mesh->dimension;
    return sfx_fail(SFX_BAD_INPUT,
                    "it is %s at %s but %s at %s, the same point of a periodic pair; it must %s",
                    spell(velocities[0], d).text, spell(points[0], d).text,
                    spell(velocities[1], d).text, spell(points[1], d).text,
                    is_translation(pair) ? "be the same on both sides" : "turn with the pair");
}

/* The points avoid simple fractions, where a formula may jump and round-off choose the side. */
static int check_pair(struct sfx_flow_meter *meter, const struct pair *pair, double slack)
{
    const double offset = 0.381966;
    struct sfx_face face = sfx_face_of(meter->flow->space, pair->here.cell, pair->here.face);
    int most = sfx_flow_is_uniform(meter->flow, pair->here.cell) ? 1 : 16;
    int along[2] = {SFX_MIN(face.length[0], most), SFX_MIN(face.length[1], most)};
    for (int j = 0; j < along[1]; j++)
        for (int i = 0; i < along[0]; i++)
            SFX_TRY(check_point(
                meter, pair, (double[]){(i + offset) / along[0], (j + offset) / along[1]}, slack));
    return SFX_OK;
}

int sfx_periodic_check_flow(const struct sfx_flow *flow, double speed)
{
    const double slack = 1e-3; /* for a rounded pi, or the tail of a vortex */
    const struct sfx_macromesh *mesh = &flow->space->mesh;
    struct sfx_flow_meter meter = sfx_flow_meter_open(flow);
    struct pair pair;
    int status = SFX_OK;
    for (int id = 0; id < 6 * mesh->cell_count && status == SFX_OK; id++)
        if (find_pair(mesh, id, &pair))
            status = check_pair(&meter, &pair, slack * speed);
    sfx_flow_meter_close(&meter);
    return status;
}
