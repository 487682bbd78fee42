/* The nodes of a discontinuous Galerkin method on a macrocell mesh. Each macrocell is split evenly
 * into subcells, and each subcell has a tensor product of Gauss-Lobatto nodes.
 *
 * The global order is by macrocell, then subcell, then node, the first axis running fastest. */
#ifndef SFX_MESHES_SPACE_H
#define SFX_MESHES_SPACE_H

#include <math.h>
#include <stdint.h>

#include "base/formula.h"
#include "meshes/lobatto.h"
#include "meshes/macromesh.h"

enum {
    SFX_MOST_FACE_NODES = (SFX_MOST_DEGREE + 1) * (SFX_MOST_DEGREE + 1),
    SFX_MOST_NODES = SFX_MOST_FACE_NODES * (SFX_MOST_DEGREE + 1) /* in a subcell */
};

/* Along each of a macrocell's own axes. The third of a plane has one subcell of degree 0. */
struct sfx_resolution {
    int subcells[3], degree[3];
};

/* Nodes that follow each other both in a macrocell, from `offset`, and globally, from `first`. */
struct sfx_node_run {
    int macrocell, offset, first, count;
};

struct sfx_space {
    struct sfx_macromesh mesh;
    struct sfx_resolution *resolutions; /* by region */
    int *first_node;                    /* by macrocell, and then the count of all nodes */
    double low[3], high[3];             /* the box around the points of the macrocells */

    /* Where the macrocells are blocks of larger ones (meshes/blocks.h); else NULL. The global order
     * is that of the given space, which also owns the mesh's boundaries and regions. */
    struct sfx_space *given;
    int blocks[3]; /* along each axis of a given macrocell */
    struct sfx_node_run *runs;
    size_t run_count, run_capacity;
};

/* Completes a space whose mesh and resolutions are set. Refuses one with too many nodes. */
int sfx_space_number(struct sfx_space *space);
void sfx_space_release(struct sfx_space *space);

/* The space as the case describes it. */
static inline const struct sfx_space *sfx_given_space(const struct sfx_space *space)
{
    return space->given ? space->given : space;
}

/* The runs in global order. Unless some were added, each macrocell is one. */
static inline int sfx_node_run_count(const struct sfx_space *space)
{
    return space->runs ? (int)space->run_count : space->mesh.cell_count;
}

static inline struct sfx_node_run sfx_node_run_of(const struct sfx_space *space, int index)
{
    const int *first = space->first_node;
    return space->runs
               ? space->runs[index]
               : (struct sfx_node_run){index, 0, first[index], first[index + 1] - first[index]};
}

/* The index of the run that holds a node of the global order. */
int sfx_node_run_holding(const struct sfx_space *space, int node);
void sfx_space_add_run(struct sfx_space *space, int macrocell, int offset, int count);

/* Finds a block's place in its given macrocell, and returns that. */
int sfx_block_place(const struct sfx_space *space, int block, int place[3]);

static inline int sfx_space_nodes(const struct sfx_space *space)
{
    return space->first_node[space->mesh.cell_count];
}

static inline const struct sfx_resolution *sfx_resolution_of(const struct sfx_space *space,
                                                             int macrocell)
{
    return &space->resolutions[sfx_macrocell_region(&space->mesh, macrocell)];
}

static inline int sfx_subcell_count(const struct sfx_resolution *resolution)
{
    return resolution->subcells[0] * resolution->subcells[1] * resolution->subcells[2];
}

static inline int sfx_subcell_nodes(const struct sfx_resolution *resolution)
{
    return (resolution->degree[0] + 1) * (resolution->degree[1] + 1) * (resolution->degree[2] + 1);
}

/* From a node of a subcell to the next along an axis. */
static inline int sfx_node_stride(const struct sfx_resolution *resolution, int axis)
{
    return (axis > 0 ? resolution->degree[0] + 1 : 1) * (axis > 1 ? resolution->degree[1] + 1 : 1);
}

/* From a subcell of a macrocell to the next along an axis. */
static inline int sfx_subcell_stride(const struct sfx_resolution *resolution, int axis)
{
    return (axis > 0 ? resolution->subcells[0] : 1) * (axis > 1 ? resolution->subcells[1] : 1);
}

struct sfx_subcell {
    int macrocell, index;
};

/* A subcell's place along an axis of its macrocell. */
static inline int sfx_subcell_place(const struct sfx_resolution *resolution, int index, int axis)
{
    return index / sfx_subcell_stride(resolution, axis) % resolution->subcells[axis];
}

/* The same subcell in sfx_given_space. */
struct sfx_subcell sfx_given_subcell(const struct sfx_space *space, struct sfx_subcell subcell);
/* The place of its first node in the global order. */
int sfx_global_node(const struct sfx_space *space, struct sfx_subcell subcell);

/* Each of these gives a value per node of the subcell. */

void sfx_subcell_points(const struct sfx_space *space, struct sfx_subcell subcell,
                        double (*points)[3]);
/* The quadrature weights, which add up to the subcell's volume. All are positive. */
void sfx_subcell_weights(const struct sfx_space *space, struct sfx_subcell subcell,
                         double *weights);
/* metrics[node][a] is J grad r_a, for the subcell's own coordinates r in [0, 1]. Its discrete
 * divergence vanishes, and its quadrature over each face of the subcell is exact. */
void sfx_subcell_metrics(const struct sfx_space *space, struct sfx_subcell subcell,
                         double (*metrics)[3][3]);

static inline double sfx_dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* `hypot` is slow, but the square of a very large or small length is out of range. */
static inline double sfx_norm(const double a[3])
{
    double square = sfx_dot(a, a);
    return isnormal(square) ? sqrt(square) : hypot(hypot(a[0], a[1]), a[2]);
}

static inline void sfx_cross(const double a[3], const double b[3], double product[3])
{
    product[0] = a[1] * b[2] - a[2] * b[1];
    product[1] = a[2] * b[0] - a[0] * b[2];
    product[2] = a[0] * b[1] - a[1] * b[0];
}

/* The least distance between neighbouring nodes, judged from the points of the macrocells. */
double sfx_space_smallest_gap(const struct sfx_space *space);

/* A position as formulas see it; `h` counts from the bottom of the box around the mesh. */
struct sfx_point sfx_space_point(const struct sfx_space *space, const double position[3]);

#endif
