/* One group's share of the implicit upwind equations y + tau v . grad y = b, subcell by subcell:
 *
 *     A y = b + sum over axes a of g_a y_a,
 *
 * where y_a holds the upwind values at the subcell's inflow nodes. It lives on the host, only while
 * a sweep or a direct solve is being prepared. */
#ifndef SFX_GRAPHS_DG_SYSTEM_H
#define SFX_GRAPHS_DG_SYSTEM_H

#include "codelets/dg/program.h"
#include "graphs/dg/domain.h"
#include "meshes/flow.h"

enum {
    SFX_NO_LINK = -1,
    SFX_FIRST_GATHER = -2, /* gather i has the link SFX_FIRST_GATHER - i */
    SFX_IMPORTED = -1      /* in place of a cell: the value lies beyond one of the borders */
};

struct sfx_system_cell {
    int node;       /* its first in the group */
    unsigned block; /* as in a program */
    /* By axis: the cell whose solution, read from `shifts` on, is y_a; or one of the above. */
    int links[3];
    int twin; /* a stand-in's original; a subcell's stand-in, or 0 */
    short shifts[3];
    short nodes, pitch;
    bool owns_block;
    unsigned char closed_axes; /* a bit for the one along which its ring was closed */
};

/* A value in a cell's solution, or in the rows of the other sides of the borders. */
struct sfx_system_value {
    int cell, index;
};

/* Part of y_a at a node. The terms of a node follow each other. */
struct sfx_system_term {
    double weight;
    struct sfx_system_value from;
    int node;
};

struct sfx_system {
    const struct sfx_domain *domain;
    const struct sfx_borders *borders;
    int group, dimension;

    int *first_cell; /* by the group's macrocells in turn, and then the count of subcells */
    /* The subcells, and after them the stand-ins of system_rings.c. Those have nodes of their own
     * after the group's, but read f from their originals and never change it. */
    struct sfx_system_cell *cells;
    int subcell_count, cell_count, node_count, largest_cell;

    size_t block_bytes;
    double *blocks; /* the caller's memory: g_a, then A or its inverse B */

    size_t *first_term; /* by gather, and then the count of all */
    size_t gather_count, gather_capacity;
    struct sfx_system_term *terms;
    size_t term_count, term_capacity;
};

/* A system per tile, with its cells and the size of its blocks. */
struct sfx_system *sfx_systems_lay_out(const struct sfx_domain *domain,
                                       const struct sfx_flow *flow);
/* Fills in the blocks, which the caller has provided, and the links, on all cores. */
int sfx_systems_assemble(struct sfx_system *systems, const struct sfx_domain *domain,
                         const struct sfx_flow *flow, double tau, bool inverted);
void sfx_systems_release(struct sfx_system *systems, const struct sfx_domain *domain);

/* The cell itself, unless it is a stand-in. */
static inline int sfx_system_original(const struct sfx_system *system, int cell)
{
    return cell < system->subcell_count ? cell : system->cells[cell].twin;
}

/* That of a subcell, or SFX_NO_LINK. It must have read f before the subcell changes it. */
static inline int sfx_system_stand_in(const struct sfx_system *system, int cell)
{
    int twin = system->cells[cell].twin;
    return twin >= system->subcell_count ? twin : SFX_NO_LINK;
}

/* Where a node on a face of one of the group's macrocells lies. */
struct sfx_system_value sfx_system_locate(const struct sfx_system *system,
                                          const struct sfx_face *face, int number);
/* The same for each value on the group's own side of a border. The caller frees them. */
struct sfx_system_value *sfx_system_exports(const struct sfx_system *system, int border);

/* The terms of a link: none, unless it is a gather. */
struct sfx_system_terms {
    const struct sfx_system_term *begin, *end;
};

static inline struct sfx_system_terms sfx_system_terms_of(const struct sfx_system *system, int link)
{
    if (link > SFX_FIRST_GATHER)
        return (struct sfx_system_terms){0};
    const size_t *first = &system->first_term[SFX_FIRST_GATHER - link];
    return (struct sfx_system_terms){system->terms + first[0], system->terms + first[1]};
}

// NOLINTBEGIN(bugprone-macro-parentheses): `term` is declared here
#define FOR_EACH_TERM(term, system, link)                                                          \
    for (const struct sfx_system_term *term = sfx_system_terms_of(system, link).begin,             \
                                      *term##_end = sfx_system_terms_of(system, link).end;         \
         term != term##_end; term++)
// NOLINTEND(bugprone-macro-parentheses)

/* g_a for a column below the dimension, and then those of the matrix. */
static inline double *sfx_system_column(const struct sfx_system *system,
                                        const struct sfx_system_cell *cell, int column)
{
    return system->blocks + (size_t)cell->block * SFX_SWEEP_LINE + (size_t)column * cell->pitch;
}

/* By axis, the subcells in each of a macrocell's short periodic rows, or 0. */
struct sfx_rings {
    int lengths[3];
};

struct sfx_rings sfx_rings_of(const struct sfx_flow *flow, int macrocell);

static inline bool sfx_has_rings(struct sfx_rings rings)
{
    return rings.lengths[0] || rings.lengths[1] || rings.lengths[2];
}

/* The stages of sfx_systems_assemble. */
bool sfx_system_fill_block(const struct sfx_system *system, struct sfx_flow_meter *meter,
                           struct sfx_local_subcell place, double tau, bool inverted);
void sfx_system_link(struct sfx_system *system, struct sfx_flow_meter *meter);
int sfx_system_close_rings(struct sfx_system *system, const struct sfx_flow *flow);

/* The lines that a cell's block takes. */
static inline size_t sfx_system_lines(int dimension, int nodes, int pitch)
{
    return SFX_CEIL_DIV((size_t)(dimension + nodes) * pitch, SFX_SWEEP_LINE);
}

#endif
