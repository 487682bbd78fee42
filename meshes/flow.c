#include "meshes/flow.h"

#include <math.h>
#include <string.h>

#include "base/error.h"

/* Of the largest flux in a cell. Round-off on a face along the flow must not make a cycle. */
static const double negligible = 1e-12;

struct sfx_flow_meter sfx_flow_meter_open(const struct sfx_flow *flow)
{
    struct sfx_flow_meter meter = {flow};
    for (int i = 0; i < 3; i++)
        meter.evaluators[i] = flow->fields[i] ? sfx_evaluator_create(flow->fields[i]) : NULL;
    return meter;
}

int sfx_flow_meter_close(struct sfx_flow_meter *meter)
{
    for (int i = 0; i < 3; i++)
        sfx_evaluator_destroy(meter->evaluators[i]);
    return meter->status;
}

static bool varies(const struct sfx_flow_meter *meter)
{
    return meter->evaluators[0] || meter->evaluators[1] || meter->evaluators[2];
}

void sfx_flow_velocity(struct sfx_flow_meter *meter, const double position[3], double velocity[3])
{
    memcpy(velocity, meter->flow->velocity, sizeof meter->flow->velocity);
    if (!varies(meter))
        return;
    struct sfx_point point = sfx_space_point(meter->flow->space, position);
    for (int i = 0; i < 3; i++) {
        if (meter->evaluators[i] && meter->status == SFX_OK)
            meter->status = sfx_evaluate(meter->evaluators[i], &point, &velocity[i]);
        velocity[i] = meter->status == SFX_OK ? velocity[i] : 0;
    }
}

void sfx_flow_in_subcell(struct sfx_flow_meter *meter, struct sfx_subcell subcell,
                         double fluxes[3][SFX_MOST_NODES])
{
    const struct sfx_space *space = meter->flow->space;
    const struct sfx_resolution *resolution = sfx_resolution_of(space, subcell.macrocell);
    const struct sfx_lobatto *x = sfx_lobatto(resolution->degree[0]);
    const struct sfx_lobatto *y = sfx_lobatto(resolution->degree[1]);
    const struct sfx_lobatto *z = sfx_lobatto(resolution->degree[2]);
    double points[SFX_MOST_NODES][3], metrics[SFX_MOST_NODES][3][3], largest = 0;
    if (varies(meter))
        sfx_subcell_points(space, subcell, points);
    sfx_subcell_metrics(space, subcell, metrics);
    int node = 0;
    for (int k = 0; k < z->count; k++)
        for (int j = 0; j < y->count; j++)
            for (int i = 0; i < x->count; i++, node++) {
                double velocity[3];
                double areas[3] = {y->weight[j] * z->weight[k], x->weight[i] * z->weight[k],
                                   x->weight[i] * y->weight[j]};
                sfx_flow_velocity(meter, points[node], velocity);
                for (int axis = 0; axis < 3; axis++) {
                    fluxes[axis][node] = areas[axis] * sfx_dot(metrics[node][axis], velocity);
                    largest = SFX_MAX(largest, fabs(fluxes[axis][node]));
                }
            }
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < node; i++)
            fluxes[axis][i] = fabs(fluxes[axis][i]) > negligible * largest ? fluxes[axis][i] : 0;
}

void sfx_flow_through_face(struct sfx_flow_meter *meter, const struct sfx_face *face,
                           double *fluxes)
{
    double inside[3][SFX_MOST_NODES];
    bool uniform = sfx_flow_is_uniform(meter->flow, face->macrocell);
    for (int patch = 0; patch < face->subcells[0] * face->subcells[1]; patch++) {
        int corner = patch % face->subcells[0] * face->nodes[0] +
                     patch / face->subcells[0] * face->nodes[1] * face->length[0];
        struct sfx_subcell subcell = {face->macrocell, sfx_face_site(face, corner).subcell};
        if (patch == 0 || !uniform)
            sfx_flow_in_subcell(meter, subcell, inside);
        for (int k = 0; k < face->nodes[0] * face->nodes[1]; k++) {
            int number = corner + k % face->nodes[0] + k / face->nodes[0] * face->length[0];
            double flux = inside[face->index / 2][sfx_face_site(face, number).node];
            fluxes[number] = face->index % 2 ? flux : -flux;
        }
    }
}

/* At one of the 3 x 3 x 3 points of a map. */
static void tangent_at(double (*points)[3], int point, int axis, int dimension, double tangent[3])
{
    static const int strides[3] = {1, 3, 9};
    static const double slopes[3][3] = {{-3, 4, -1}, {-1, 0, 1}, {1, -4, 3}};
    int stride = strides[axis], place = point / stride % 3;
    for (int i = 0; i < 3; i++) {
        tangent[i] = axis >= dimension && i == axis;
        for (int m = 0; m < 3 && axis < dimension; m++)
            tangent[i] +=
                slopes[place][m] * (points[point + (m - place) * stride][i] - points[point][i]);
    }
}

/* Sums the inflow at the points of each face, and returns the largest flux of any. */
static double sum_inflows(struct sfx_flow_meter *meter, int macrocell, double inflows[6],
                          double *speed)
{
    const struct sfx_macromesh *mesh = &meter->flow->space->mesh;
    double(*points)[3] = sfx_macromesh_points(mesh, macrocell), largest = 0;
    int count = sfx_macrocell_point_count(mesh->dimension);
    /* In a uniform flow the first and last point stand for all. */
    int step = sfx_flow_is_uniform(meter->flow, macrocell) ? count - 1 : 1;
    for (int point = 0; point < count; point += step) {
        double velocity[3], tangents[3][3];
        sfx_flow_velocity(meter, points[point], velocity);
        *speed = SFX_MAX(*speed, sfx_norm(velocity));
        for (int axis = 0; axis < 3; axis++)
            tangent_at(points, point, axis, mesh->dimension, tangents[axis]);
        for (int axis = 0, rest = point; axis < SFX_MIN(mesh->dimension, 3); axis++, rest /= 3) {
            double normal[3];
            sfx_cross(tangents[(axis + 1) % 3], tangents[(axis + 2) % 3], normal);
            double flux = sfx_dot(normal, velocity) * (step > 1 ? count / 3 : 1);
            largest = SFX_MAX(largest, fabs(flux));
            if (rest % 3 != 1)
                inflows[2 * axis + rest % 3 / 2] += SFX_MAX(rest % 3 ? -flux : flux, 0);
        }
    }
    return largest;
}

/* A field may vanish at all the points of a map, as sin(2 pi x) does in a box of one macrocell. */
static double speed_inside(struct sfx_flow_meter *meter, int macrocell)
{
    static const double strides[3] = {0.8191725134, 0.6710436067, 0.5497004779}; /* fill evenly */
    double speed = 0, reference[3], point[3], velocity[3];
    for (int k = 1; k <= 8 && varies(meter); k++) {
        for (int axis = 0; axis < 3; axis++)
            reference[axis] = fmod(k * strides[axis], 1);
        sfx_macromesh_map(&meter->flow->space->mesh, macrocell, reference, point);
        sfx_flow_velocity(meter, point, velocity);
        speed = fmax(speed, sfx_norm(velocity));
    }
    return speed;
}

int sfx_flow_graph(const struct sfx_flow *flow, struct sfx_graph *graph, double *speed)
{
    const struct sfx_macromesh *mesh = &flow->space->mesh;
    struct sfx_flow_meter meter = sfx_flow_meter_open(flow);
    sfx_graph_begin(graph, mesh->cell_count);
    *speed = 0;
    for (int cell = 0; cell < mesh->cell_count; cell++) {
        double inflows[6] = {0};
        double largest = sum_inflows(&meter, cell, inflows, speed);
        *speed = fmax(*speed, speed_inside(&meter, cell));
        for (int f = 0; f < 2 * mesh->dimension; f++) {
            struct sfx_macroface face = sfx_macroface_of(mesh, cell, f);
            if (face.neighbour >= 0 && inflows[f] > negligible * largest)
                sfx_graph_add(graph, face.neighbour, inflows[f]);
        }
        sfx_graph_next(graph);
    }
    return sfx_flow_meter_close(&meter);
}
