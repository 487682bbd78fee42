/* The state of a cell, and the two stiffened gases: p = (gamma - 1) rho e - gamma p_inf. */
#ifndef SFX_CODELETS_TWO_FLUID_CELL_H
#define SFX_CODELETS_TWO_FLUID_CELL_H

#include "codelets/grid/tile.h"
#include "codelets/pack_mask.h"

/* The colour is only ever 0 or 1, so it needs no plane: the density is stored with a minus sign in
 * the gas. */
enum {
    SFX_TF_PLANES = 4
};

struct sfx_tf_cell {
    sfx_pack signed_rho, u, v, p;
};

struct sfx_tf_fluid {
    double gamma, p_inf;
    double heat; /* 1 / (gamma - 1) */
};

struct sfx_tf_fluids {
    struct sfx_tf_fluid liquid, gas;
};

/* The fluid in each cell of a pack. */
struct sfx_tf_law {
    sfx_pack gamma, p_inf, heat;
};

/* Stands for the rate of a cell that has no real sound speed. */
#define SFX_TF_LOST_RATE 0x1p1000

SFX_INLINE struct sfx_tf_law sfx_tf_law_of(const struct sfx_tf_fluids *fluids,
                                           struct sfx_tf_cell cell)
{
    const struct sfx_tf_fluid gas = fluids->gas, liquid = fluids->liquid;
    sfx_mask_pack is_gas = cell.signed_rho < 0;
    struct sfx_tf_law law = {
        sfx_pack_select(is_gas, sfx_pack_of(gas.gamma), sfx_pack_of(liquid.gamma)),
        sfx_pack_select(is_gas, sfx_pack_of(gas.p_inf), sfx_pack_of(liquid.p_inf)),
        sfx_pack_select(is_gas, sfx_pack_of(gas.heat), sfx_pack_of(liquid.heat))};
    return law;
}

SFX_INLINE sfx_pack sfx_tf_density(struct sfx_tf_cell cell)
{
    return sfx_pack_abs(cell.signed_rho);
}

/* rho c^2. */
SFX_INLINE sfx_pack sfx_tf_stiffness(struct sfx_tf_law law, struct sfx_tf_cell cell)
{
    return law.gamma * (cell.p + law.p_inf);
}

/* rho e. */
SFX_INLINE sfx_pack sfx_tf_internal_energy(struct sfx_tf_law law, struct sfx_tf_cell cell)
{
    return (cell.p + law.gamma * law.p_inf) * law.heat;
}

/* rho E. */
SFX_INLINE sfx_pack sfx_tf_energy(struct sfx_tf_law law, struct sfx_tf_cell cell)
{
    return sfx_tf_internal_energy(law, cell) +
           0.5 * sfx_tf_density(cell) * (cell.u * cell.u + cell.v * cell.v);
}

/* `count` cells, at most a pack, from planes that are `pitch` apart. */
SFX_INLINE struct sfx_tf_cell sfx_tf_load(const double *from, ptrdiff_t pitch, int count)
{
    struct sfx_tf_cell cell = {
        sfx_pack_load_some(from, count), sfx_pack_load_some(from + pitch, count),
        sfx_pack_load_some(from + 2 * pitch, count), sfx_pack_load_some(from + 3 * pitch, count)};
    return cell;
}

SFX_INLINE void sfx_tf_store(double *to, ptrdiff_t pitch, struct sfx_tf_cell cell, int count)
{
    sfx_pack_store_some(to, cell.signed_rho, count);
    sfx_pack_store_some(to + pitch, cell.u, count);
    sfx_pack_store_some(to + 2 * pitch, cell.v, count);
    sfx_pack_store_some(to + 3 * pitch, cell.p, count);
}

SFX_INLINE struct sfx_tf_cell sfx_tf_cell_at(const struct sfx_tile *tile, const double *state,
                                             int row, int column)
{
    return sfx_tf_load(state + sfx_tile_index(tile, row, 0, column), tile->pitch, 1);
}

/* What every task knows of the case. */
struct sfx_tf_domain {
    struct sfx_tf_fluids fluids;
    int cells[2];
    double spacing[2];
    double per_length[2]; /* 0 on an axis of one cell, along which nothing moves */
    bool axisymmetric;    /* y is the radius */
};

/* The cells per second that the fastest wave crosses, in a row of the domain. The ring on the axis
 * has half the volume that its outer face suggests, and loses its heat gamma times faster still. */
SFX_INLINE sfx_pack sfx_tf_rate(const struct sfx_tf_domain *domain, int row,
                                struct sfx_tf_cell cell)
{
    struct sfx_tf_law law = sfx_tf_law_of(&domain->fluids, cell);
    sfx_pack stiffness = sfx_tf_stiffness(law, cell);
    sfx_pack c = sfx_pack_sqrt(stiffness / sfx_tf_density(cell));
    sfx_pack v = domain->axisymmetric && row == 0 ? 2 * law.gamma * cell.v : cell.v;
    sfx_pack along_x = (sfx_pack_abs(cell.u) + c) * domain->per_length[0];
    sfx_pack along_y = (sfx_pack_abs(v) + c) * domain->per_length[1];
    return sfx_pack_select((stiffness > 0) & (along_x + along_y < SFX_TF_LOST_RATE),
                           sfx_pack_max(along_x, along_y), sfx_pack_of(SFX_TF_LOST_RATE));
}

#endif
