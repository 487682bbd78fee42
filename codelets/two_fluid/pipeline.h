/* A sweep as a pipeline: cells go in one after another, and come out swept a few cells later, so
 * no stage touches memory. The first 2 x sfx_tf_reach() cells to come out mean nothing.
 *
 * Along y, every lane has a column of its own. Along x the lanes of a vector, or of a warp, hold
 * consecutive cells. Only step_simd.c and step.cu include this. */
#ifndef SFX_CODELETS_TWO_FLUID_PIPELINE_H
#define SFX_CODELETS_TWO_FLUID_PIPELINE_H

#include "codelets/two_fluid/scheme.h"
#include "codelets/two_fluid/step.h"

/* Each stage's last input. */
struct sfx_tf_pipeline {
    struct sfx_tf_cell cells[2], right_end, moved[2];
    struct sfx_tf_face face;
    sfx_pack hoop, speed, curvatures[3];
};

/* The value one cell earlier along the axis. */
SFX_INLINE sfx_pack sfx_tf_delay(int axis, sfx_pack *memory, sfx_pack now)
{
    sfx_pack before = *memory;
    *memory = now;
    if (axis == 1)
        return before;
#if SFX_PACK_WIDTH == 8
    return __builtin_shufflevector(before, now, 7, 8, 9, 10, 11, 12, 13, 14);
#elif SFX_PACK_WIDTH == 4
    return __builtin_shufflevector(before, now, 3, 4, 5, 6);
#elif SFX_PACK_WIDTH == 2
    return (sfx_pack){before[1], now[0]};
#elif defined __CUDACC__ && !defined __CUDA_ARCH__
    return before; /* nvcc's pass for the host, where it never runs */
#else
    return __shfl_up_sync(~0U, now, 1);
#endif
}

SFX_INLINE struct sfx_tf_cell sfx_tf_delay_cell(int axis, struct sfx_tf_cell *memory,
                                                struct sfx_tf_cell now)
{
    struct sfx_tf_cell before = {sfx_tf_delay(axis, &memory->signed_rho, now.signed_rho),
                                 sfx_tf_delay(axis, &memory->u, now.u),
                                 sfx_tf_delay(axis, &memory->v, now.v),
                                 sfx_tf_delay(axis, &memory->p, now.p)};
    return before;
}

SFX_INLINE struct sfx_tf_face sfx_tf_delay_face(int axis, struct sfx_tf_face *memory,
                                                struct sfx_tf_face now)
{
    struct sfx_tf_face before = {sfx_tf_delay(axis, &memory->mass, now.mass),
                                 sfx_tf_delay(axis, &memory->momentum, now.momentum),
                                 sfx_tf_delay(axis, &memory->shear, now.shear),
                                 sfx_tf_delay(axis, &memory->energy, now.energy),
                                 sfx_tf_delay(axis, &memory->speed, now.speed)};
    return before;
}

/* Makes `u` the velocity along the axis, and back. */
SFX_INLINE struct sfx_tf_cell sfx_tf_turn(int axis, struct sfx_tf_cell cell)
{
    struct sfx_tf_cell turned = {cell.signed_rho, cell.v, cell.u, cell.p};
    return axis == 1 ? turned : cell;
}

/* The spacing over the radius, in a row of the tile. Beyond an outer wall it is mirrored like the
 * cells, or the two sides of the wall would differ and let some fluid through. */
SFX_INLINE double sfx_tf_curvature(const struct sfx_tf_step *step, int row)
{
    bool mirrored = row >= step->tile.rows && sfx_tf_is_mirror(step->sides[SFX_YMAX]);
    return 1 / (step->tile.y0 + row + 0.5 - (mirrored ? 2 * step->domain.cells[1] : 0));
}

/* What the stages hand on. `cell` goes in as the next cell, with its curvature if the sweep is
 * radial, and comes out as the swept cell that lies sfx_tf_reach() before it. */
struct sfx_tf_parcel {
    struct sfx_tf_cell cell, left, right;
    struct sfx_tf_contact contact;
    struct sfx_tf_face face;
    sfx_pack curvature, hoop;
};

/* Known at compile time, or else the same for the whole sweep. */
struct sfx_tf_sweep {
    int axis, order;
    bool radial;
};

/* The states on both sides of a face, and the cell before it. */
SFX_INLINE void sfx_tf_stage_sides(const struct sfx_tf_step *step, struct sfx_tf_sweep sweep,
                                   struct sfx_tf_pipeline *pipe, struct sfx_tf_parcel *parcel)
{
    const int axis = sweep.axis;
    struct sfx_tf_cell next = sfx_tf_turn(axis, parcel->cell);
    struct sfx_tf_cell middle = sfx_tf_delay_cell(axis, &pipe->cells[0], next);
    if (sweep.order == 1) {
        parcel->cell = parcel->left = middle;
        parcel->right = next;
        if (sweep.radial)
            parcel->hoop = middle.p;
        return;
    }
    struct sfx_tf_cell cell = sfx_tf_delay_cell(axis, &pipe->cells[1], middle);
    sfx_pack curvature = sfx_pack_of(0);
    if (sweep.radial)
        parcel->curvature = curvature = sfx_tf_delay(axis, &pipe->curvatures[0], parcel->curvature);
    struct sfx_tf_ends ends =
        sfx_tf_reconstruct(&step->domain.fluids, step->ratios[axis], curvature, cell, middle, next);
    parcel->cell = cell;
    parcel->left = sfx_tf_delay_cell(axis, &pipe->right_end, ends.right);
    parcel->right = ends.left;
    if (sweep.radial)
        parcel->hoop = sfx_tf_delay(axis, &pipe->hoop, 0.5 * (ends.left.p + ends.right.p));
}

SFX_INLINE void sfx_tf_stage_contact(const struct sfx_tf_step *step, struct sfx_tf_sweep sweep,
                                     struct sfx_tf_parcel *parcel)
{
    parcel->contact =
        sfx_tf_solve(&step->domain.fluids, step->fastest[sweep.axis], parcel->left, parcel->right);
}

SFX_INLINE void sfx_tf_stage_flux(const struct sfx_tf_step *step, struct sfx_tf_parcel *parcel)
{
    parcel->face = sfx_tf_flux(&step->domain.fluids, parcel->left, parcel->right, parcel->contact);
}

/* Updates the cell before the face, and remaps the one before that. */
SFX_INLINE void sfx_tf_stage_move(const struct sfx_tf_step *step, struct sfx_tf_sweep sweep,
                                  struct sfx_tf_pipeline *pipe, struct sfx_tf_parcel *parcel)
{
    const int axis = sweep.axis;
    const double ratio = step->ratios[axis];
    struct sfx_tf_face before = sfx_tf_delay_face(axis, &pipe->face, parcel->face);
    sfx_pack curvature = sfx_pack_of(0), hoop = sfx_pack_of(0);
    if (sweep.radial) {
        curvature = sfx_tf_delay(axis, &pipe->curvatures[1], parcel->curvature);
        hoop = parcel->hoop;
    }
    struct sfx_tf_cell moved = sfx_tf_update(&step->domain.fluids, ratio, sweep.radial, curvature,
                                             hoop, parcel->cell, before, parcel->face);

    struct sfx_tf_cell own = sfx_tf_delay_cell(axis, &pipe->moved[0], moved);
    struct sfx_tf_cell earlier = sfx_tf_delay_cell(axis, &pipe->moved[1], own);
    sfx_pack right_shift = ratio * before.speed;
    sfx_pack left_shift = sfx_tf_delay(axis, &pipe->speed, right_shift);
    if (sweep.radial) {
        curvature = sfx_tf_delay(axis, &pipe->curvatures[2], curvature);
        left_shift *= 1 - 0.5 * curvature;
        right_shift *= 1 + 0.5 * curvature;
    }
    parcel->cell = sfx_tf_turn(
        axis, sfx_tf_remap(step->samples[axis], left_shift, right_shift, earlier, own, moved));
}

#endif
