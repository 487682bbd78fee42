/* An unstructured mesh of curved quadrilaterals or hexahedra, the macrocells.
 *
 * Each is the image of [0, 1]^dimension by a right-handed map, quadratic in each coordinate. Face
 * 2 a + s is where coordinate a equals s; its own coordinates are the others, in rising order. */
#ifndef SFX_MESHES_MACROMESH_H
#define SFX_MESHES_MACROMESH_H

#include <stdbool.h>
#include <stddef.h>

enum {
    /* So that an int can number the faces and the vertices. */
    SFX_MAX_MACROCELLS = 1 << 27
};

/* The bits of an orientation. The swap comes first. */
enum {
    SFX_FACE_FLIP_FIRST = 1,
    SFX_FACE_FLIP_SECOND = 2,
    SFX_FACE_SWAP = 4
};

struct sfx_macroface {
    int neighbour; /* -1 on a boundary; across a periodic pair it may be the cell itself */
    int boundary;  /* index in the mesh's table; -1 where there is a neighbour */
    unsigned char neighbour_face, orientation;
    bool periodic;
};

struct sfx_macrocell {
    long element; /* its number in the file, for messages */
    int region;   /* index in the mesh's table */
    bool affine;
    struct sfx_macroface faces[6];
};

/* A boundary or a region. One without a name is called by its number; 0 is "untagged". */
struct sfx_mesh_group {
    int number;
    char *name;
};

/* A box without a map or regions stores nothing for each macrocell, so that the ranks of a large
 * run need not all hold a large mesh. Its macrocells are numbered with x running fastest. */
struct sfx_regular_box {
    int cells[3];
    int boundaries[6]; /* by side: the index in the mesh's table, or -1 if it is periodic */
    double *ticks[3];  /* the coordinates along each axis, by half macrocells */
};

/* Read its macrocells through the functions below. */
struct sfx_macromesh {
    int dimension, cell_count, boundary_count, region_count;
    bool from_file;
    struct sfx_macrocell *stored; /* NULL for a regular box */
    double (*points)[3];          /* likewise */
    struct sfx_regular_box box;
    struct sfx_mesh_group *boundaries, *regions; /* those in use, by rising number */
};

struct sfx_macrobox {
    int dimension, cells[3];
    double origin[3], size[3];
    bool periodic[3];
    /* Moves a point of the box in place; may be NULL. */
    void (*map)(void *context, double point[3]);
    void *context;
    /* The number of the region of the macrocell with this centre before the map; may be NULL. */
    int (*region)(void *context, const double centre[3]);
};

/* The boundaries are xmin, xmax ... zmax, numbered from 1, less those of periodic axes, whose
 * ends the map must leave translates of each other. After a failure the mesh is empty. */
int sfx_macromesh_box(struct sfx_macromesh *mesh, const struct sfx_macrobox *box);

/* The memory that building it takes, roughly. */
double sfx_macrobox_bytes(const struct sfx_macrobox *box);

void sfx_macromesh_release(struct sfx_macromesh *mesh);

static inline int sfx_macrocell_point_count(int dimension)
{
    return dimension == 2 ? 9 : 27;
}

static inline long sfx_macrocell_element(const struct sfx_macromesh *mesh, int cell)
{
    return mesh->stored ? mesh->stored[cell].element : cell + 1;
}

static inline int sfx_macrocell_region(const struct sfx_macromesh *mesh, int cell)
{
    return mesh->stored ? mesh->stored[cell].region : 0;
}

static inline bool sfx_macrocell_is_affine(const struct sfx_macromesh *mesh, int cell)
{
    return !mesh->stored || mesh->stored[cell].affine;
}

static inline int sfx_box_stride(const struct sfx_regular_box *box, int axis)
{
    return (axis > 0 ? box->cells[0] : 1) * (axis > 1 ? box->cells[1] : 1);
}

static inline int sfx_box_place(const struct sfx_regular_box *box, int cell, int axis)
{
    return cell / sfx_box_stride(box, axis) % box->cells[axis];
}

/* Inline, since set-up asks for every face of millions of macrocells several times. */
static inline struct sfx_macroface sfx_macroface_of(const struct sfx_macromesh *mesh, int cell,
                                                    int face)
{
    if (mesh->stored)
        return mesh->stored[cell].faces[face];
    const struct sfx_regular_box *box = &mesh->box;
    int axis = face / 2, step = face % 2 ? 1 : -1, count = box->cells[axis];
    int next = sfx_box_place(box, cell, axis) + step;
    bool is_side = next < 0 || next == count;
    if (is_side && box->boundaries[face] >= 0)
        return (struct sfx_macroface){-1, box->boundaries[face]};
    int neighbour = cell + step * (is_side ? 1 - count : 1) * sfx_box_stride(box, axis);
    return (struct sfx_macroface){neighbour, -1, face ^ 1, .periodic = is_side};
}

/* A coordinate of the middle one of its points. */
double sfx_macrocell_centre(const struct sfx_macromesh *mesh, int cell, int axis);

/* The images of {0, 1/2, 1}^dimension, the first coordinate running fastest. In 2D, z is 0. They
 * last to the end of the caller's block. */
#define sfx_macromesh_points(mesh, cell) sfx_macromesh_find_points(mesh, cell, (double[27][3]){0})
double (*sfx_macromesh_find_points(const struct sfx_macromesh *mesh, int cell,
                                   double (*room)[3]))[3];

void sfx_macromesh_map(const struct sfx_macromesh *mesh, int cell, const double reference[3],
                       double point[3]);

static inline double sfx_determinant(double m[3][3])
{
    return m[0][0] * (m[1][1] * m[2][2] - m[2][1] * m[1][2]) +
           m[1][0] * (m[2][1] * m[0][2] - m[0][1] * m[2][2]) +
           m[2][0] * (m[0][1] * m[1][2] - m[1][1] * m[0][2]);
}

/* Sets jacobian[i][a] = d point[i] / d reference[a], with a unit z in 2D, and returns its
 * determinant. */
double sfx_macromesh_jacobian(const struct sfx_macromesh *mesh, int cell, const double reference[3],
                              double jacobian[3][3]);

/* Whether the cell holds the point; if so, `reference` is where. */
bool sfx_macromesh_locate(const struct sfx_macromesh *mesh, int cell, const double point[3],
                          double reference[3]);

/* The cell's reference point at coordinates `on_face` of a face. In 2D the second is 0. */
void sfx_macroface_reference(int face, const double on_face[2], double reference[3]);

/* The same place in the coordinates of the neighbour's face. */
void sfx_macroface_across(int orientation, const double here[2], double there[2]);

/* The index of the group with that name, else with that number in digits, else -1. */
int sfx_mesh_group_find(const struct sfx_mesh_group *groups, int count, const char *name);

#endif
