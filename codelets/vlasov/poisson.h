/* The field of electrons on a neutralising background: dE/dx = mean(rho) - rho, with mean(E) = 0.
 * A column is the nodes that have the same place along x in the same row of subcells across it. */
#ifndef SFX_CODELETS_VLASOV_POISSON_H
#define SFX_CODELETS_VLASOV_POISSON_H

#include "codelets/codelet.h"

struct sfx_column_node {
    double weight; /* per unit of length along y */
    int node;
};

/* The buffers are the density, where each column's nodes start, those nodes, and the charges. */
struct sfx_vlasov_charge {
    int columns;
    const double *density;
    const int *starts;
    const struct sfx_column_node *nodes;
    double *charges;
};

static inline const struct sfx_vlasov_charge *sfx_vlasov_find_charge(void *buffers[],
                                                                     void *arguments)
{
    struct sfx_vlasov_charge *c = (struct sfx_vlasov_charge *)arguments;
    c->density = (const double *)sfx_buffer(buffers, 0);
    c->starts = (const int *)sfx_buffer(buffers, 1);
    c->nodes = (const struct sfx_column_node *)sfx_buffer(buffers, 2);
    c->charges = (double *)sfx_buffer(buffers, 3);
    return c;
}

SFX_INLINE void sfx_vlasov_charge_column(const struct sfx_vlasov_charge *c, int column)
{
    double sum = 0;
    for (int i = c->starts[column]; i < c->starts[column + 1]; i++)
        sum += c->nodes[i].weight * c->density[c->nodes[i].node];
    c->charges[column] = sum;
}

/* The buffers are the charges and the field. */
struct sfx_vlasov_field {
    int subcells, points; /* along x, and in each */
    double places[8];     /* in a subcell, from 0 to 1 */
    double behind[8][8];  /* the share of the charge of point j that counts as left of point i */
    const double *charges;
    double *field;
};

static inline const struct sfx_vlasov_field *sfx_vlasov_find_field(void *buffers[], void *arguments)
{
    struct sfx_vlasov_field *f = (struct sfx_vlasov_field *)arguments;
    f->charges = (const double *)sfx_buffer(buffers, 0);
    f->field = (double *)sfx_buffer(buffers, 1);
    return f;
}

struct sfx_charge_sums {
    double total, dipole; /* about the middle, in lengths of the box */
};

SFX_INLINE double sfx_from_middle(const struct sfx_vlasov_field *f, int subcell, int point)
{
    return (subcell + f->places[point]) / f->subcells - 0.5;
}

/* Leaves in each column's field the charge of the subcells before it. */
SFX_INLINE struct sfx_charge_sums sfx_vlasov_scan_charges(const struct sfx_vlasov_field *f)
{
    struct sfx_charge_sums sums = {0, 0};
    for (int subcell = 0; subcell < f->subcells; subcell++) {
        double before = sums.total;
        for (int point = 0; point < f->points; point++) {
            int column = subcell * f->points + point;
            f->field[column] = before;
            sums.total += f->charges[column];
            sums.dipole += f->charges[column] * sfx_from_middle(f, subcell, point);
        }
    }
    return sums;
}

SFX_INLINE void sfx_vlasov_field_column(const struct sfx_vlasov_field *f,
                                        struct sfx_charge_sums sums, int column)
{
    int point = column % f->points;
    double left = f->field[column];
    for (int other = 0; other < f->points; other++)
        left += f->behind[point][other] * f->charges[column - point + other];
    f->field[column] =
        sums.total * (sfx_from_middle(f, column / f->points, point) + 0.5) - left - sums.dipole;
}

extern struct starpu_codelet sfx_vlasov_charge_codelet, sfx_vlasov_field_codelet;
SFX_C_LINKAGE void sfx_vlasov_charge_cuda(void *buffers[], void *arguments);
SFX_C_LINKAGE void sfx_vlasov_field_cuda(void *buffers[], void *arguments);

#endif
