/* The stages of a sweep along one axis. Here `u` is the velocity along that axis, "left" is the
 * lower side, and `ratio` is the step over the spacing.
 *
 * In the Lagrange step every face moves at the u* of its Riemann problem and feels its p*. Within
 * one fluid the remap averages the waves back onto the grid, and the two fuse into a flux through
 * the fixed face. A face between the fluids stays where it has moved to, so that nothing crosses
 * it, and Glimm's remap then gives each cell the state that lies at a sampled point of it.
 *
 * `curvature` is the spacing over the radius of a cell's centre, or 0 in a planar sweep. */
#ifndef SFX_CODELETS_TWO_FLUID_SCHEME_H
#define SFX_CODELETS_TWO_FLUID_SCHEME_H

#include "codelets/two_fluid/cell.h"

SFX_INLINE struct sfx_tf_cell sfx_tf_select(sfx_mask_pack mask, struct sfx_tf_cell yes,
                                            struct sfx_tf_cell no)
{
    struct sfx_tf_cell cell = {
        sfx_pack_select(mask, yes.signed_rho, no.signed_rho), sfx_pack_select(mask, yes.u, no.u),
        sfx_pack_select(mask, yes.v, no.v), sfx_pack_select(mask, yes.p, no.p)};
    return cell;
}

SFX_INLINE sfx_mask_pack sfx_tf_same_fluid(struct sfx_tf_cell a, struct sfx_tf_cell b)
{
    return a.signed_rho * b.signed_rho > 0;
}

/* Half the central difference, limited to 1.5 times each one-sided difference. */
SFX_INLINE sfx_pack sfx_tf_half_slope(sfx_pack left, sfx_pack centre, sfx_pack right)
{
    const sfx_pack zero = sfx_pack_of(0);
    sfx_pack before = centre - left, after = right - centre;
    sfx_pack most = sfx_pack_max(0.75 * sfx_pack_min(before, after), zero);
    sfx_pack least = sfx_pack_min(0.75 * sfx_pack_max(before, after), zero);
    return sfx_pack_max(sfx_pack_min(0.25 * (before + after), most), least);
}

struct sfx_tf_ends {
    struct sfx_tf_cell left, right;
};

/* MUSCL-Hancock: the states at a cell's faces half a step later. A cell stays constant beside the
 * interface, where a face would lose most of its density or stiffness, and where the kinetic energy
 * of its slopes, which the faces would carry off, is more than the heat around it. That of the cell
 * alone would switch the slopes on and off in the foot of a strong shock, which then rings. */
SFX_INLINE struct sfx_tf_ends sfx_tf_reconstruct(const struct sfx_tf_fluids *fluids, double ratio,
                                                 sfx_pack curvature, struct sfx_tf_cell left,
                                                 struct sfx_tf_cell cell, struct sfx_tf_cell right)
{
    const double least_share = 0.25;
    struct sfx_tf_law law = sfx_tf_law_of(fluids, cell);
    struct sfx_tf_cell d = {sfx_tf_half_slope(left.signed_rho, cell.signed_rho, right.signed_rho),
                            sfx_tf_half_slope(left.u, cell.u, right.u),
                            sfx_tf_half_slope(left.v, cell.v, right.v),
                            sfx_tf_half_slope(left.p, cell.p, right.p)};
    sfx_pack rho = sfx_tf_density(cell);
    sfx_pack spreading = d.u + 0.5 * curvature * cell.u;
    struct sfx_tf_cell half = {
        cell.signed_rho - ratio * (cell.u * d.signed_rho + cell.signed_rho * spreading),
        cell.u - ratio * (cell.u * d.u + d.p / rho), cell.v - ratio * cell.u * d.v,
        cell.p - ratio * (cell.u * d.p + sfx_tf_stiffness(law, cell) * spreading)};
    sfx_pack half_rho = sfx_pack_select(cell.signed_rho < 0, -half.signed_rho, half.signed_rho);
    sfx_pack debt = (law.gamma - 1) * rho * (d.u * d.u + d.v * d.v);
    sfx_mask_pack smooth =
        sfx_tf_same_fluid(left, cell) & sfx_tf_same_fluid(cell, right) &
        (half_rho - sfx_pack_abs(d.signed_rho) > least_share * rho) &
        (half.p + law.p_inf - sfx_pack_abs(d.p) > least_share * (cell.p + law.p_inf)) &
        (debt < 0.5 * (left.p + right.p) + law.p_inf);
    struct sfx_tf_cell low = {half.signed_rho - d.signed_rho, half.u - d.u, half.v - d.v,
                              half.p - d.p};
    struct sfx_tf_cell high = {half.signed_rho + d.signed_rho, half.u + d.u, half.v + d.v,
                               half.p + d.p};
    struct sfx_tf_ends ends = {sfx_tf_select(smooth, low, cell), sfx_tf_select(smooth, high, cell)};
    return ends;
}

/* The solution of a face's Riemann problem, in Lagrangian coordinates. */
struct sfx_tf_contact {
    sfx_pack u, p;
    sfx_pack left_wave, right_wave; /* the mass that each sweeps up, per area and time */
};

/* Suliciu's relaxation solver. Each wave exceeds its side's impedance rho c by the strong-shock
 * term (gamma + 1) / 2 rho du, with du a bound on that side's compression, which keeps the
 * densities and the energies between the waves positive.
 *
 * No wave sweeps up more than its cell in a step, which `fastest`, the spacing over the step, says.
 * A gas that the liquid crushes stiffens faster than the step can follow, and would overshoot. */
SFX_INLINE struct sfx_tf_contact sfx_tf_solve(const struct sfx_tf_fluids *fluids, double fastest,
                                              struct sfx_tf_cell left, struct sfx_tf_cell right)
{
    const sfx_pack zero = sfx_pack_of(0);
    struct sfx_tf_law left_law = sfx_tf_law_of(fluids, left);
    struct sfx_tf_law right_law = sfx_tf_law_of(fluids, right);
    sfx_pack left_rho = sfx_tf_density(left), right_rho = sfx_tf_density(right);
    sfx_pack a = sfx_pack_sqrt(left_rho * sfx_tf_stiffness(left_law, left));
    sfx_pack b = sfx_pack_sqrt(right_rho * sfx_tf_stiffness(right_law, right));
    sfx_pack du = right.u - left.u, dp = right.p - left.p;
    sfx_pack push = dp / (a + b), closing = sfx_pack_max(-du, zero);
    a += 0.5 * (left_law.gamma + 1) * left_rho * (closing + sfx_pack_max(push, zero));
    b += 0.5 * (right_law.gamma + 1) * right_rho * (closing + sfx_pack_max(-push, zero));
    a = sfx_pack_min(a, fastest * left_rho);
    b = sfx_pack_min(b, fastest * right_rho);
    sfx_pack share = 1 / (a + b), skew = 0.5 * (b - a);
    struct sfx_tf_contact contact = {0.5 * (left.u + right.u) + (skew * du - dp) * share,
                                     0.5 * (left.p + right.p) - (skew * dp + a * b * du) * share, a,
                                     b};
    return contact;
}

/* What crosses a face, and the speed at which the face itself moves. */
struct sfx_tf_face {
    sfx_pack mass, momentum, shear, energy, speed;
};

SFX_INLINE struct sfx_tf_face sfx_tf_flux(const struct sfx_tf_fluids *fluids,
                                          struct sfx_tf_cell left, struct sfx_tf_cell right,
                                          struct sfx_tf_contact contact)
{
    const sfx_pack zero = sfx_pack_of(0);
    sfx_mask_pack is_fixed = sfx_tf_same_fluid(left, right), forward = contact.u > 0;
    struct sfx_tf_cell upwind = sfx_tf_select(forward, left, right);
    sfx_pack rho = sfx_tf_density(upwind);
    sfx_pack wave = sfx_pack_select(forward, contact.left_wave, -contact.right_wave);
    sfx_mask_pack supersonic = is_fixed & (rho * upwind.u * wave > wave * wave);
    sfx_pack u = sfx_pack_select(supersonic, upwind.u, contact.u);
    sfx_pack p = sfx_pack_select(supersonic, upwind.p, contact.p);

    /* The jump conditions across the upwind wave give the state on the face. */
    sfx_pack carried = sfx_pack_select(is_fixed, u / (rho * (u - upwind.u) + wave), zero);
    sfx_pack mass = carried * rho * wave;
    sfx_pack energy = sfx_tf_energy(sfx_tf_law_of(fluids, upwind), upwind) * wave +
                      rho * (upwind.p * upwind.u - p * u);
    struct sfx_tf_face face = {mass, mass * u + p, mass * upwind.v, carried * energy + p * u,
                               sfx_pack_select(is_fixed, zero, u)};
    return face;
}

/* The cell between its moved faces. It is written in increments, so that a uniform flow keeps its
 * bits. `hoop` is the pressure on the sides of a ring. A cell that has lost all its mass or volume
 * gets no pressure, which stops the run unless the remap drops that cell.
 *
 * A cell at the interface keeps some of its stiffness. Once struck, it can spring apart in less
 * than the step that was chosen before, and would spend more heat than it has. */
SFX_INLINE struct sfx_tf_cell sfx_tf_update(const struct sfx_tf_fluids *fluids, double ratio,
                                            bool radial, sfx_pack curvature, sfx_pack hoop,
                                            struct sfx_tf_cell cell, struct sfx_tf_face left,
                                            struct sfx_tf_face right)
{
    const double least_share = 1.0 / 16;
    struct sfx_tf_face gain = {left.mass - right.mass, left.momentum - right.momentum,
                               left.shear - right.shear, left.energy - right.energy,
                               right.speed - left.speed};
    if (radial) {
        gain.mass -= 0.5 * curvature * (left.mass + right.mass);
        gain.momentum -= 0.5 * curvature * (left.momentum + right.momentum - 2 * hoop);
        gain.shear -= 0.5 * curvature * (left.shear + right.shear);
        gain.energy -= 0.5 * curvature * (left.energy + right.energy);
        gain.speed += 0.5 * curvature * (left.speed + right.speed);
    }
    struct sfx_tf_law law = sfx_tf_law_of(fluids, cell);
    sfx_pack rho = sfx_tf_density(cell);
    sfx_pack mass = rho + ratio * gain.mass, volume = 1 + ratio * gain.speed;
    sfx_pack per_both = ratio / (mass * volume);
    sfx_pack per_mass = per_both * volume, per_volume = per_both * mass;
    sfx_pack du = gain.momentum - cell.u * gain.mass, dv = gain.shear - cell.v * gain.mass;
    sfx_pack u = cell.u + du * per_mass, v = cell.v + dv * per_mass;
    sfx_pack kinetic = 0.5 * (gain.mass * (cell.u * cell.u + cell.v * cell.v) + du * (cell.u + u) +
                              dv * (cell.v + v));
    sfx_pack heating = gain.energy - kinetic - sfx_tf_internal_energy(law, cell) * gain.speed;
    rho += (gain.mass - rho * gain.speed) * per_volume;
    sfx_pack p = cell.p + (law.gamma - 1) * heating * per_volume;
    sfx_pack least = least_share * (cell.p + law.p_inf) - law.p_inf;
    p = sfx_pack_select((gain.speed != 0) & (p < least), least, p);
    struct sfx_tf_cell moved = {sfx_pack_select(cell.signed_rho < 0, -rho, rho), u, v,
                                sfx_pack_select((mass > 0) & (volume > 0), p, sfx_pack_of(NAN))};
    return moved;
}

/* Glimm's remap. The shifts are the shares of the cell by which its faces have moved. */
SFX_INLINE struct sfx_tf_cell sfx_tf_remap(double sample, sfx_pack left_shift, sfx_pack right_shift,
                                           struct sfx_tf_cell left, struct sfx_tf_cell cell,
                                           struct sfx_tf_cell right)
{
    return sfx_tf_select(left_shift > sample, left,
                         sfx_tf_select(right_shift < sample - 1, right, cell));
}

#endif
