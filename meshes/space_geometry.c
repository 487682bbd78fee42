/* A macrocell's map at the nodes of one subcell. */
#include <math.h>
#include <string.h>

#include "base/portable.h"
#include "meshes/space.h"

/* Of the mean Jacobian in a subcell. At a straight corner the true one is zero. */
static const double least_jacobian = 1e-6;

enum {
    VALUE = -1 /* in place of the axis of a derivative */
};

struct frame {
    const struct sfx_resolution *resolution;
    const struct sfx_lobatto *rules[3];
    int dimension, nodes, place[3];
    double first[3];
    double offsets[3][3][3][3]; /* of the macrocell's points from its first */
};

static void open_frame(const struct sfx_space *space, struct sfx_subcell subcell,
                       struct frame *frame)
{
    subcell = sfx_given_subcell(space, subcell); /* so that blocks change no digit */
    space = sfx_given_space(space);
    double(*points)[3] = sfx_macromesh_points(&space->mesh, subcell.macrocell);
    frame->resolution = sfx_resolution_of(space, subcell.macrocell);
    frame->dimension = space->mesh.dimension;
    frame->nodes = sfx_subcell_nodes(frame->resolution);
    for (int axis = 0; axis < 3; axis++) {
        frame->rules[axis] = sfx_lobatto(frame->resolution->degree[axis]);
        frame->place[axis] = sfx_subcell_place(frame->resolution, subcell.index, axis);
    }
    double(*offsets)[3] = (double(*)[3])frame->offsets;
    const double first[3] = {points[0][0], points[0][1], points[0][2]};
    memcpy(frame->first, first, sizeof first);
    int count = frame->dimension == 3 ? 27 : 9;
    for (int p = 0; p < count; p++)
        for (int i = 0; i < 3; i++)
            offsets[p][i] = points[p][i] - first[i];
    memset(offsets + count, 0, (27 - count) * sizeof *offsets);
}

/* Lagrange's polynomials on 0, 1/2 and 1 of the macrocell, or their slopes in the subcell. */
static void fill_basis(const struct frame *frame, int axis, bool slope, double (*basis)[3])
{
    double width = 1.0 / frame->resolution->subcells[axis];
    for (int i = 0; i < frame->rules[axis]->count; i++) {
        double r = (frame->place[axis] + frame->rules[axis]->x[i]) * width;
        basis[i][0] = slope ? (4 * r - 3) * width : (1 - r) * (1 - 2 * r);
        basis[i][1] = slope ? (4 - 8 * r) * width : 4 * r * (1 - r);
        basis[i][2] = slope ? (4 * r - 1) * width : r * (2 * r - 1);
    }
}

/* Blends three runs of `count` numbers that follow each other. */
SFX_INLINE void blend(const double basis[3], const double *runs, int count, double *blended)
{
    for (int i = 0; i < count; i++)
        blended[i] =
            basis[0] * runs[i] + basis[1] * runs[count + i] + basis[2] * runs[2 * count + i];
}

static void evaluate(const struct frame *frame, int derivative, double (*values)[3])
{
    double basis[3][SFX_MOST_LINE_NODES][3], sheet[27], line[9];
    for (int axis = 0; axis < 3; axis++)
        fill_basis(frame, axis, axis == derivative, basis[axis]);
    for (int k = 0; k < frame->rules[2]->count; k++) {
        blend(basis[2][k], (const double *)frame->offsets, 27, sheet);
        for (int j = 0; j < frame->rules[1]->count; j++) {
            blend(basis[1][j], sheet, 9, line);
            for (int i = 0; i < frame->rules[0]->count; i++)
                blend(basis[0][i], line, 3, *values++);
        }
    }
}

static void find_tangents(const struct frame *frame, double tangents[3][SFX_MOST_NODES][3])
{
    for (int axis = 0; axis < 3; axis++)
        evaluate(frame, axis, tangents[axis]);
    for (int node = 0; node < frame->nodes && frame->dimension == 2; node++)
        tangents[2][node][2] = 1;
}

void sfx_subcell_points(const struct sfx_space *space, struct sfx_subcell subcell,
                        double (*points)[3])
{
    struct frame frame;
    open_frame(space, subcell, &frame);
    evaluate(&frame, VALUE, points);
    for (int node = 0; node < frame.nodes; node++)
        for (int i = 0; i < 3; i++)
            points[node][i] += frame.first[i];
}

void sfx_subcell_weights(const struct sfx_space *space, struct sfx_subcell subcell, double *weights)
{
    struct frame frame;
    double tangents[3][SFX_MOST_NODES][3], jacobians[SFX_MOST_NODES], volume = 0;
    open_frame(space, subcell, &frame);
    find_tangents(&frame, tangents);
    int node = 0;
    for (int k = 0; k < frame.rules[2]->count; k++)
        for (int j = 0; j < frame.rules[1]->count; j++)
            for (int i = 0; i < frame.rules[0]->count; i++, node++) {
                double normal[3];
                const double *along = tangents[0][node];
                sfx_cross(tangents[1][node], tangents[2][node], normal);
                jacobians[node] =
                    along[0] * normal[0] + along[1] * normal[1] + along[2] * normal[2];
                weights[node] = frame.rules[0]->weight[i] * frame.rules[1]->weight[j] *
                                frame.rules[2]->weight[k];
                volume += weights[node] * fabs(jacobians[node]);
            }
    while (node-- > 0)
        weights[node] *= SFX_MAX(jacobians[node], least_jacobian * volume);
}

/* Adds `factor` times the derivative along an axis to metrics[.][row]. */
static void add_derivative(const struct frame *frame, double (*values)[3], int axis, double factor,
                           int row, double (*metrics)[3][3])
{
    const struct sfx_lobatto *rule = frame->rules[axis];
    int stride = sfx_node_stride(frame->resolution, axis);
    for (int node = 0; node < frame->nodes; node++) {
        int place = node / stride % rule->count;
        for (int m = 0; m < rule->count; m++)
            for (int i = 0; i < 3; i++)
                metrics[node][row][i] +=
                    factor * rule->slope[place][m] * values[node + (m - place) * stride][i];
    }
}

/* The potential x cross dx/dr along an axis. It is quadratic along that axis, so that two nodes
 * need its mean for their quadrature to be exact. In a plane, that along z is x cross 2 z. */
static void find_potential(const struct frame *frame, int axis, double (*x)[3],
                           double (*tangent)[3], double (*potential)[3])
{
    int stride = sfx_node_stride(frame->resolution, axis);
    for (int node = 0; node < frame->nodes; node++) {
        if (frame->rules[axis]->count != 2) {
            sfx_cross(x[node], axis < frame->dimension ? tangent[node] : (double[]){0, 0, 2},
                      potential[node]);
            continue;
        }
        int first = node - node / stride % 2 * stride;
        double bow[3];
        sfx_cross(x[first], x[first + stride], potential[node]);
        sfx_cross(tangent[first], tangent[first + stride], bow);
        for (int i = 0; i < 3; i++)
            potential[node][i] += bow[i] / 6;
    }
}

/* Half the discrete curl of that potential. */
void sfx_subcell_metrics(const struct sfx_space *space, struct sfx_subcell subcell,
                         double (*metrics)[3][3])
{
    struct frame frame;
    double x[SFX_MOST_NODES][3], tangent[SFX_MOST_NODES][3], potential[SFX_MOST_NODES][3];
    open_frame(space, subcell, &frame);
    evaluate(&frame, VALUE, x);
    for (int node = frame.nodes - 1; node >= 0; node--)
        for (int i = 0; i < 3; i++)
            // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): `evaluate` set all nodes
            x[node][i] -= x[0][i];
    memset(metrics, 0, frame.nodes * sizeof *metrics);
    for (int axis = frame.dimension == 2 ? 2 : 0; axis < 3; axis++) {
        int next = (axis + 1) % 3, last = (axis + 2) % 3;
        evaluate(&frame, axis, tangent);
        find_potential(&frame, axis, x, tangent, potential);
        add_derivative(&frame, potential, last, 0.5, next, metrics);
        add_derivative(&frame, potential, next, -0.5, last, metrics);
    }
}
