/* One Runge-Kutta stage at a pack of a cell's nodes: volume terms, upwind fluxes and the update.
 *
 * With m = J grad r along each axis, eps J dE/dt takes m x dH/dr, and mu J dH/dt takes
 * -d(m x E)/dr. The two are adjoint, so on any mesh only the fluxes change the energy.
 *
 * The values along a node's lines and beyond its faces come from stage_simd.c and stage.cu. */
#ifndef SFX_CODELETS_MAXWELL_RATES_H
#define SFX_CODELETS_MAXWELL_RATES_H

#include "codelets/maxwell/cells.h"
#include "codelets/pack.h"

/* next = fields + keep (fields - next) + step rate, and likewise for the layer's memory. Until
 * then, `next` holds the fields of the stage before. */
struct sfx_maxwell_stage {
    struct sfx_maxwell_plan plan;
    const double *fields, *ghosts, *current, *layer;
    double *next, *next_layer;
    int pitch, ghost_pitch, layer_pitch;
    double keep, step;
    double current_strength;
    double layer_shift; /* the rate at which the layer forgets, which keeps it stable */
};

/* A pack of a cell's nodes. */
struct sfx_maxwell_nodes {
    const struct sfx_maxwell_batch *batch;
    const struct sfx_maxwell_cell *cell;
    int first;
};

SFX_INLINE sfx_pack sfx_maxwell_table(const struct sfx_maxwell_stage *s,
                                      const struct sfx_maxwell_nodes *n, int row)
{
    return sfx_pack_load(s->plan.numbers + n->batch->tables + (size_t)row * n->batch->pitch +
                         n->first);
}

SFX_INLINE sfx_pack sfx_maxwell_geometry(const struct sfx_maxwell_stage *s,
                                         const struct sfx_maxwell_nodes *n, bool curved, int value)
{
    const double *geometry = s->plan.numbers + n->cell->geometry;
    return curved ? sfx_pack_load(geometry + (ptrdiff_t)value * n->batch->nodes + n->first)
                  : sfx_pack_of(geometry[value]);
}

SFX_INLINE void sfx_maxwell_load(const double *planes, int pitch, ptrdiff_t at, sfx_pack *values)
{
    FOR_UNROLLED (c, SFX_MAXWELL_FIELDS)
        values[c] = sfx_pack_load(planes + (ptrdiff_t)c * pitch + at);
}

SFX_INLINE void sfx_pack_cross(const sfx_pack *a, const sfx_pack *b, sfx_pack *product)
{
    FOR_UNROLLED (i, 3)
        product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

/* Turns E and H into what is differentiated along an axis: in a curved cell, m x E and H. */
SFX_INLINE void sfx_maxwell_carry(bool curved, const sfx_pack *m, sfx_pack *values)
{
    sfx_pack turned[3];
    sfx_pack_cross(m, values, turned);
    FOR_UNROLLED (i, curved ? 3 : 0)
        values[i] = turned[i];
}

/* The sums along one axis. The jumps at its faces go with the slopes, and are also penalised. */
struct sfx_maxwell_axis {
    sfx_pack m[3], slopes[SFX_MAXWELL_FIELDS];
    sfx_pack central[SFX_MAXWELL_FIELDS], penalised[SFX_MAXWELL_FIELDS];
};

/* Once the slopes are complete. */
SFX_INLINE void sfx_maxwell_begin_faces(struct sfx_maxwell_axis *a, bool curved)
{
    FOR_UNROLLED (c, SFX_MAXWELL_FIELDS) {
        a->central[c] = curved && c < 3 ? sfx_pack_of(0) : a->slopes[c];
        a->penalised[c] = sfx_pack_of(0);
    }
}

/* Where the values beyond a face lie. */
struct sfx_maxwell_beyond {
    const double *planes;
    int pitch;
};

SFX_INLINE struct sfx_maxwell_beyond sfx_maxwell_find_beyond(const struct sfx_maxwell_stage *s,
                                                             const struct sfx_maxwell_nodes *n,
                                                             int face)
{
    bool is_ghost = n->cell->ghost_faces >> face & 1;
    struct sfx_maxwell_beyond beyond = {(is_ghost ? s->ghosts : s->fields) +
                                            (n->cell->links[face] + n->first),
                                        is_ghost ? s->ghost_pitch : s->pitch};
    return beyond;
}

/* `lift` is 0 at nodes that are not on the face. */
SFX_INLINE void sfx_maxwell_add_face(struct sfx_maxwell_axis *a, const struct sfx_maxwell_nodes *n,
                                     int face, sfx_pack lift, const sfx_pack *own,
                                     const sfx_pack *beyond)
{
    double contrast = n->cell->contrasts[face], sign = face % 2 ? 1 : -1;
    FOR_UNROLLED (c, SFX_MAXWELL_FIELDS) {
        sfx_pack jump = (c < 3 ? 1 - contrast : contrast) * lift * (beyond[c] - own[c]);
        a->central[c] += sign * jump;
        a->penalised[c] += jump;
    }
}

SFX_INLINE void sfx_maxwell_penalise(struct sfx_maxwell_axis *a,
                                     const struct sfx_maxwell_material *material,
                                     sfx_pack inverse_area)
{
    sfx_pack turned[SFX_MAXWELL_FIELDS];
    sfx_pack_cross(a->m, a->penalised, turned);
    sfx_pack_cross(a->m, a->penalised + 3, turned + 3);
    FOR_UNROLLED (i, 3) {
        a->central[3 + i] -= material->admittance * inverse_area * turned[i];
        a->central[i] += material->impedance * inverse_area * turned[3 + i];
    }
}

/* Six planes of the stage before. The first stage keeps nothing, and so does not read them. */
SFX_INLINE void sfx_maxwell_recall(const struct sfx_maxwell_stage *s, const double *next, int pitch,
                                   int count, sfx_pack *before)
{
    FOR_UNROLLED (c, SFX_MAXWELL_FIELDS) {
        before[c] = s->keep != 0 ? sfx_pack_load_some(next, count) : sfx_pack_of(0);
        next += pitch;
    }
}

SFX_INLINE sfx_pack sfx_maxwell_advance(const struct sfx_maxwell_stage *s, sfx_pack value,
                                        sfx_pack before, sfx_pack rate)
{
    return value + (s->keep * (value - before) + s->step * rate);
}

/* A perfectly matched layer stretches an axis by 1 + damping / (shift + i omega). Its memory takes
 * the axis's fluxes as well as its slopes, without which it would grow in long runs. */
SFX_INLINE void sfx_maxwell_absorb(const struct sfx_maxwell_stage *s,
                                   const struct sfx_maxwell_nodes *n, int axis, sfx_pack *rates)
{
    const double *depths = n->cell->depths[axis];
    if (depths[1] == 0)
        return;
    int count = n->batch->nodes - n->first;
    size_t first = (size_t)axis * SFX_MAXWELL_FIELDS * s->layer_pitch + n->cell->layer + n->first;
    sfx_pack depth = depths[0] + depths[1] * sfx_maxwell_table(s, n, SFX_TABLE_POSITION + axis);
    sfx_pack memory[SFX_MAXWELL_FIELDS], before[SFX_MAXWELL_FIELDS];
    FOR_UNROLLED (c, SFX_MAXWELL_FIELDS)
        memory[c] = sfx_pack_load_some(s->layer + first + (size_t)c * s->layer_pitch, count);
    sfx_maxwell_recall(s, s->next_layer + first, s->layer_pitch, count, before);
    FOR_UNROLLED (c, SFX_MAXWELL_FIELDS) {
        size_t at = first + (size_t)c * s->layer_pitch;
        rates[c] += memory[c];
        sfx_pack rate = -s->layer_shift * memory[c] - depth * depth * rates[c];
        sfx_pack_store_some(s->next_layer + at, sfx_maxwell_advance(s, memory[c], before[c], rate),
                            count);
    }
}

/* Adds an axis's share to the sums eps J dE/dt and mu J dH/dt, which the first axis begins. */
SFX_INLINE void sfx_maxwell_add_axis(const struct sfx_maxwell_stage *s,
                                     const struct sfx_maxwell_nodes *n, bool curved, int axis,
                                     const struct sfx_maxwell_axis *a, sfx_pack *sums)
{
    sfx_pack rates[SFX_MAXWELL_FIELDS];
    sfx_pack_cross(a->m, a->central + 3, rates);
    sfx_pack_cross(a->central, a->m, rates + 3);
    FOR_UNROLLED (i, curved ? 3 : 0)
        rates[3 + i] -= a->slopes[i];
    if (n->cell->layer != SFX_NO_LAYER)
        sfx_maxwell_absorb(s, n, axis, rates);
    FOR_UNROLLED (c, SFX_MAXWELL_FIELDS)
        sums[c] = axis == 0 ? rates[c] : sums[c] + rates[c];
}

/* Every load comes before the first store, which a GPU would not let it pass. */
SFX_INLINE void sfx_maxwell_finish(const struct sfx_maxwell_stage *s,
                                   const struct sfx_maxwell_nodes *n, sfx_pack inverse_jacobian,
                                   const sfx_pack *own, const sfx_pack *before,
                                   const sfx_pack *sums)
{
    const struct sfx_maxwell_material *material = &s->plan.materials[n->cell->material];
    int node = n->cell->node + n->first, count = n->batch->nodes - n->first;
    sfx_pack rates[SFX_MAXWELL_FIELDS];
    FOR_UNROLLED (c, SFX_MAXWELL_FIELDS) {
        rates[c] = inverse_jacobian * sums[c];
        if (c < 3)
            rates[c] -= material->conductivity * own[c];
        if (c < 3 && s->current)
            rates[c] -=
                s->current_strength * sfx_pack_load(s->current + (size_t)c * s->pitch + node);
        rates[c] *= c < 3 ? material->inverse_permittivity : material->inverse_permeability;
    }
    FOR_UNROLLED (c, SFX_MAXWELL_FIELDS) {
        size_t at = (size_t)c * s->pitch + node;
        sfx_pack_store_some(s->next + at, sfx_maxwell_advance(s, own[c], before[c], rates[c]),
                            count);
    }
}

#endif
