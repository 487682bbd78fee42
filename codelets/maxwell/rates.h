/* One Runge-Kutta stage at a pack of a cell's nodes: volume terms, upwind fluxes and the update.
 *
 * With m = J grad r along each axis, eps J dE/dt takes m x dH/dr, and mu J dH/dt takes
 * -d(m x E)/dr. The two are adjoint, so on any mesh only the fluxes change the energy. */
#ifndef SFX_CODELETS_MAXWELL_RATES_H
#define SFX_CODELETS_MAXWELL_RATES_H

#include "codelets/maxwell/cells.h"
#include "codelets/pack.h"

/* k = keep k + step rate, and next = fields + gain k. The layer has a k of its own. */
struct sfx_maxwell_stage {
    struct sfx_maxwell_plan plan;
    const double *fields, *ghosts, *current;
    double *next, *k, *layer, *layer_k;
    int pitch, ghost_pitch, layer_pitch;
    double keep, step, gain;
    double current_strength;
    double layer_shift; /* the rate at which the layer forgets, which keeps it stable */
};

/* Some nodes of a cell, and the least and the largest of their places along each axis. */
struct sfx_maxwell_nodes {
    const struct sfx_maxwell_batch *batch;
    const struct sfx_maxwell_cell *cell;
    int first;
    int low[3], high[3];
};

SFX_INLINE sfx_pack sfx_maxwell_table(const struct sfx_maxwell_stage *s,
                                      const struct sfx_maxwell_nodes *n, int row)
{
    return sfx_pack_load(s->plan.numbers + n->batch->tables + (size_t)row * n->batch->pitch +
                         n->first);
}

SFX_INLINE sfx_pack sfx_maxwell_geometry(const struct sfx_maxwell_stage *s,
                                         const struct sfx_maxwell_nodes *n, bool curved, int value,
                                         int shift)
{
    const double *geometry = s->plan.numbers + n->cell->geometry;
    return curved ? sfx_pack_load(geometry + (ptrdiff_t)value * n->batch->nodes + n->first + shift)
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

/* The slopes of E and H along an axis; in a curved cell, that of m x E in place of E's. */
SFX_INLINE void sfx_maxwell_slopes(const struct sfx_maxwell_stage *s,
                                   const struct sfx_maxwell_nodes *n, bool curved, int axis,
                                   sfx_pack *slopes)
{
    FOR_UNROLLED (c, SFX_MAXWELL_FIELDS)
        slopes[c] = sfx_pack_of(0);
    for (int shift = -n->high[axis]; shift <= n->batch->degree[axis] - n->low[axis]; shift++) {
        int away = shift * n->batch->strides[axis];
        sfx_pack share = sfx_maxwell_table(s, n, sfx_slope_row(axis, shift));
        sfx_pack values[SFX_MAXWELL_FIELDS], m[3], turned[3];
        sfx_maxwell_load(s->fields, s->pitch, n->cell->node + n->first + away, values);
        FOR_UNROLLED (i, 3)
            m[i] = sfx_maxwell_geometry(s, n, curved, SFX_METRICS + 3 * axis + i, away);
        sfx_pack_cross(m, values, turned);
        FOR_UNROLLED (c, SFX_MAXWELL_FIELDS)
            slopes[c] += share * (curved && c < 3 ? turned[c % 3] : values[c]);
    }
}

/* Adds one face's jumps to the sums that go with the slopes, and to those that are penalised. */
SFX_INLINE void sfx_maxwell_add_face(const struct sfx_maxwell_stage *s,
                                     const struct sfx_maxwell_nodes *n, int face,
                                     const sfx_pack *own, sfx_pack *central, sfx_pack *penalised)
{
    bool is_ghost = n->cell->ghost_faces >> face & 1;
    double contrast = n->cell->contrasts[face], sign = face % 2 ? 1 : -1;
    sfx_pack beyond[SFX_MAXWELL_FIELDS], lift = sfx_maxwell_table(s, n, SFX_TABLE_LIFT + face);
    sfx_maxwell_load(is_ghost ? s->ghosts : s->fields, is_ghost ? s->ghost_pitch : s->pitch,
                     n->cell->links[face] + n->first, beyond);
    FOR_UNROLLED (c, SFX_MAXWELL_FIELDS) {
        sfx_pack jump = (c < 3 ? 1 - contrast : contrast) * lift * (beyond[c] - own[c]);
        central[c] += sign * jump;
        penalised[c] += jump;
    }
}

/* What one axis adds to eps J dE/dt and to mu J dH/dt. */
SFX_INLINE void sfx_maxwell_axis(const struct sfx_maxwell_stage *s,
                                 const struct sfx_maxwell_nodes *n, bool curved, int axis,
                                 const sfx_pack *own, sfx_pack *rates)
{
    sfx_pack slopes[SFX_MAXWELL_FIELDS], central[SFX_MAXWELL_FIELDS], penalised[SFX_MAXWELL_FIELDS];
    sfx_pack m[3], turned[SFX_MAXWELL_FIELDS];
    sfx_maxwell_slopes(s, n, curved, axis, slopes);
    FOR_UNROLLED (c, SFX_MAXWELL_FIELDS) {
        central[c] = curved && c < 3 ? sfx_pack_of(0) : slopes[c];
        penalised[c] = sfx_pack_of(0);
    }
    FOR_UNROLLED (i, 3)
        m[i] = sfx_maxwell_geometry(s, n, curved, SFX_METRICS + 3 * axis + i, 0);
    bool on_low = n->low[axis] == 0, on_high = n->high[axis] == n->batch->degree[axis];
    if (on_low)
        sfx_maxwell_add_face(s, n, 2 * axis, own, central, penalised);
    if (on_high)
        sfx_maxwell_add_face(s, n, 2 * axis + 1, own, central, penalised);
    if (on_low || on_high) {
        double impedance = s->plan.materials[n->cell->material].impedance;
        sfx_pack scale = sfx_maxwell_geometry(s, n, curved, SFX_INVERSE_AREAS + axis, 0);
        sfx_pack_cross(m, penalised, turned);
        sfx_pack_cross(m, penalised + 3, turned + 3);
        FOR_UNROLLED (i, 3) {
            central[3 + i] -= (1 / impedance) * scale * turned[i];
            central[i] += impedance * scale * turned[3 + i];
        }
    }
    sfx_pack_cross(m, central + 3, rates);
    sfx_pack_cross(central, m, rates + 3);
    FOR_UNROLLED (i, curved ? 3 : 0)
        rates[3 + i] -= slopes[i];
}

/* Returns the new value. The first stage keeps nothing, and so does not read k. */
SFX_INLINE sfx_pack sfx_maxwell_advance(const struct sfx_maxwell_stage *s, double *k, int count,
                                        sfx_pack value, sfx_pack rate)
{
    sfx_pack change = s->step * rate;
    if (s->keep != 0)
        change += s->keep * sfx_pack_load_some(k, count);
    sfx_pack_store_some(k, change, count);
    return value + s->gain * change;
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
    sfx_pack depth = depths[0] + depths[1] * sfx_maxwell_table(s, n, SFX_TABLE_POSITION + axis);
    FOR_UNROLLED (c, SFX_MAXWELL_FIELDS) {
        size_t at =
            (size_t)(axis * SFX_MAXWELL_FIELDS + c) * s->layer_pitch + n->cell->layer + n->first;
        sfx_pack memory = sfx_pack_load_some(s->layer + at, count);
        rates[c] += memory;
        sfx_pack rate = -s->layer_shift * memory - depth * depth * rates[c];
        sfx_pack_store_some(s->layer + at,
                            sfx_maxwell_advance(s, s->layer_k + at, count, memory, rate), count);
    }
}

SFX_INLINE void sfx_maxwell_update(const struct sfx_maxwell_stage *s,
                                   const struct sfx_maxwell_nodes *n, int dimension, bool curved)
{
    struct sfx_maxwell_material material = s->plan.materials[n->cell->material];
    int node = n->cell->node + n->first, count = n->batch->nodes - n->first;
    sfx_pack own[SFX_MAXWELL_FIELDS], sums[SFX_MAXWELL_FIELDS], rates[SFX_MAXWELL_FIELDS];
    sfx_maxwell_load(s->fields, s->pitch, node, own);
    FOR_UNROLLED (axis, dimension) {
        sfx_maxwell_axis(s, n, curved, axis, own, rates);
        if (n->cell->layer != SFX_NO_LAYER)
            sfx_maxwell_absorb(s, n, axis, rates);
        FOR_UNROLLED (c, SFX_MAXWELL_FIELDS)
            sums[c] = axis == 0 ? rates[c] : sums[c] + rates[c];
    }
    sfx_pack inverse_jacobian = sfx_maxwell_geometry(s, n, curved, SFX_INVERSE_JACOBIAN, 0);
    FOR_UNROLLED (c, SFX_MAXWELL_FIELDS) {
        size_t at = (size_t)c * s->pitch + node;
        sfx_pack rate = inverse_jacobian * sums[c];
        if (c < 3)
            rate -= material.conductivity * own[c];
        if (c < 3 && s->current)
            rate -= s->current_strength * sfx_pack_load(s->current + at);
        rate *= 1 / (c < 3 ? material.permittivity : material.permeability);
        sfx_pack_store_some(s->next + at, sfx_maxwell_advance(s, s->k + at, count, own[c], rate),
                            count);
    }
}

/* Sets the places of the pack that starts at n->first. */
SFX_INLINE void sfx_maxwell_find_places(const struct sfx_maxwell_stage *s,
                                        struct sfx_maxwell_nodes *n)
{
    FOR_UNROLLED (axis, 3) {
        sfx_pack places = sfx_maxwell_table(s, n, SFX_TABLE_PLACE + axis);
        n->low[axis] = n->high[axis] = (int)SFX_PACK_LANE(places, 0);
        for (int lane = 1; lane < SFX_PACK_WIDTH && n->first + lane < n->batch->nodes; lane++) {
            n->low[axis] = SFX_MIN(n->low[axis], (int)SFX_PACK_LANE(places, lane));
            n->high[axis] = SFX_MAX(n->high[axis], (int)SFX_PACK_LANE(places, lane));
        }
    }
}

#endif
