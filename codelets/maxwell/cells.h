/* How the kernels see a group's subcells.
 *
 * Across each face a cell finds its neighbour's values at a fixed distance from its own nodes:
 * among the fields if the two lie the same way, and else among the ghosts, which rows fill first.
 */
#ifndef SFX_CODELETS_MAXWELL_CELLS_H
#define SFX_CODELETS_MAXWELL_CELLS_H

#include <stdbool.h>
#include <stddef.h>

#include "base/portable.h"

enum {
    SFX_MAXWELL_FIELDS = 6,   /* E and then H */
    SFX_MAXWELL_MARGIN = 528, /* zeros around each plane, which a shifted vector may reach */
    SFX_NO_LAYER = -1
};

/* The geometry: one value of each for an affine cell, and a plane of each for a curved one. */
enum {
    SFX_METRICS,           /* J grad r_a, by axis and component */
    SFX_INVERSE_AREAS = 9, /* one over their lengths */
    SFX_INVERSE_JACOBIAN = 12,
    SFX_GEOMETRY_VALUES
};

struct sfx_maxwell_material {
    double permittivity, permeability, conductivity, impedance;
    double inverse_permittivity, inverse_permeability, admittance; /* so that no kernel divides */
};

struct sfx_maxwell_cell {
    size_t geometry;
    int node; /* its first in the group */
    int material;
    int links[6];         /* by face: what to add to a node's place in the cell */
    unsigned ghost_faces; /* a bit for each link that leads among the ghosts */
    int layer;            /* its first node among those of the absorbing layer, or SFX_NO_LAYER */
    /* By face: the impedance beyond it over the sum of both. So 0 at a conductor, and 1 at a
     * magnetic wall. */
    double contrasts[6];
    /* The root of the layer's damping along each axis is depths[0] + depths[1] r. */
    double depths[3][2];
};

/* Cells of the same degrees, all affine or all curved. They share tables with a row for each
 * of the following, `pitch` apart. */
struct sfx_maxwell_batch {
    int first, count;
    int nodes, pitch, degree[3], strides[3];
    bool curved;
    size_t tables;
};

enum {
    SFX_MOST_SHIFT = 7,
    SFX_TABLE_PLACE = 0,                      /* by axis: the node's index along it */
    SFX_TABLE_POSITION = SFX_TABLE_PLACE + 3, /* by axis: r */
    SFX_TABLE_LIFT = SFX_TABLE_POSITION + 3,  /* by face: one over the end weight on it, else 0 */
    SFX_TABLE_WEIGHT = SFX_TABLE_LIFT + 6,
    SFX_TABLE_SLOPES, /* by axis and shift: the share of the node so far along in the slope */
    /* By axis and place: the same share, of the node at that place on the line. */
    SFX_TABLE_LINES = SFX_TABLE_SLOPES + 3 * (2 * SFX_MOST_SHIFT + 1),
    SFX_TABLE_ROWS = SFX_TABLE_LINES + 3 * (SFX_MOST_SHIFT + 1)
};

SFX_INLINE int sfx_table_pitch(int nodes)
{
    return SFX_ROUND_UP(nodes, 8);
}

SFX_INLINE int sfx_slope_row(int axis, int shift)
{
    return SFX_TABLE_SLOPES + axis * (2 * SFX_MOST_SHIFT + 1) + SFX_MOST_SHIFT + shift;
}

SFX_INLINE int sfx_line_row(int axis, int place)
{
    return SFX_TABLE_LINES + axis * (SFX_MOST_SHIFT + 1) + place;
}

/* For each field, to[row.to] is from[row.from], or with a count above 0 a projection of so many
 * terms, or with one below 0 nothing; plus `incident` times the incident wave so long after the
 * origin. */
struct sfx_maxwell_row {
    int to, from, count, incident;
    double delay;
};

/* A node beyond a face that does not conform. After a row's terms comes one for its own normal. */
struct sfx_maxwell_term {
    double weight, normal[3];
    int from;
};

/* The buffer of a group's plan: where its lists lie, in bytes. The numbers come first. */
struct sfx_maxwell_layout {
    size_t materials, cells, rows, terms;
};

struct sfx_maxwell_plan {
    const double *numbers; /* tables and geometry */
    const struct sfx_maxwell_material *materials;
    const struct sfx_maxwell_cell *cells;
    const struct sfx_maxwell_row *rows;
    const struct sfx_maxwell_term *terms;
};

static inline struct sfx_maxwell_plan sfx_maxwell_plan_at(const void *buffer,
                                                          struct sfx_maxwell_layout layout)
{
    const char *bytes = (const char *)buffer;
    struct sfx_maxwell_plan plan = {(const double *)bytes,
                                    (const struct sfx_maxwell_material *)(bytes + layout.materials),
                                    (const struct sfx_maxwell_cell *)(bytes + layout.cells),
                                    (const struct sfx_maxwell_row *)(bytes + layout.rows),
                                    (const struct sfx_maxwell_term *)(bytes + layout.terms)};
    return plan;
}

#endif
