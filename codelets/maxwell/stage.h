/* The codelet of a stage: it gathers ghosts, updates some batches of cells, and gathers what other
 * groups will need. */
#ifndef SFX_CODELETS_MAXWELL_STAGE_H
#define SFX_CODELETS_MAXWELL_STAGE_H

#include "codelets/codelet.h"
#include "codelets/isa.h"
#include "codelets/maxwell/rates.h"

enum {
    SFX_MOST_BATCHES = 32,
    SFX_MOST_GATHERS = 120
};

/* The incident wave is its amplitudes times a pulse, which a buffer has at even times. */
struct sfx_maxwell_incident {
    const double *pulse;
    double amplitudes[SFX_MAXWELL_FIELDS];
    double time, spacing;
    long long first; /* the number of the buffer's first sample, counted from time 0 */
};

/* Lagrange's polynomial through the six nearest samples. */
SFX_INLINE double sfx_maxwell_pulse(const struct sfx_maxwell_incident *incident, double delay)
{
    double place = (incident->time - delay) / incident->spacing, whole = floor(place), value = 0;
    const double *samples = incident->pulse + ((long long)whole - incident->first);
    FOR_UNROLLED (i, 6) {
        double share = 1;
        FOR_UNROLLED (j, 6)
            share *= i == j ? 1 : (place - whole - (j - 2)) * (1.0 / (i == j ? 1 : i - j));
        value += share * samples[i - 2];
    }
    return value;
}

struct sfx_maxwell_gather {
    int first, count; /* rows */
    int from_pitch, to_pitch;
    int from_buffer, to_buffer, from_lead;
    const double *from;
    double *to;
};

SFX_INLINE double sfx_cross_component(const double *a, const double *b, int i)
{
    return a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

/* Across a face that does not conform, it is n x E and the tangential H that are projected, each
 * with the normals of its own side. With E and H themselves, a curved face would make energy. */
SFX_INLINE void sfx_maxwell_project(const struct sfx_maxwell_term *terms, int count,
                                    const struct sfx_maxwell_gather *gather, double *values)
{
    double turned[3] = {0, 0, 0};
    for (const struct sfx_maxwell_term *term = terms; term < terms + count; term++) {
        const double *n = term->normal;
        double e[3], h[3];
        FOR_UNROLLED (i, 3) {
            e[i] = gather->from[(size_t)i * gather->from_pitch + term->from];
            h[i] = gather->from[(size_t)(3 + i) * gather->from_pitch + term->from];
        }
        double across = n[0] * h[0] + n[1] * h[1] + n[2] * h[2];
        FOR_UNROLLED (i, 3) {
            turned[i] += term->weight * sfx_cross_component(n, e, i);
            values[3 + i] += term->weight * (h[i] - across * n[i]);
        }
    }
    FOR_UNROLLED (i, 3)
        values[i] = sfx_cross_component(turned, terms[count].normal, i);
}

SFX_INLINE void sfx_maxwell_gather_row(const struct sfx_maxwell_plan *plan,
                                       const struct sfx_maxwell_incident *incident,
                                       const struct sfx_maxwell_gather *gather, int index)
{
    struct sfx_maxwell_row row = plan->rows[gather->first + index];
    double pulse = row.incident ? row.incident * sfx_maxwell_pulse(incident, row.delay) : 0;
    double values[SFX_MAXWELL_FIELDS];
    FOR_UNROLLED (c, SFX_MAXWELL_FIELDS)
        values[c] = row.count == 0 ? gather->from[(size_t)c * gather->from_pitch + row.from] : 0;
    if (row.count > 0)
        sfx_maxwell_project(plan->terms + row.from, row.count, gather, values);
    FOR_UNROLLED (c, SFX_MAXWELL_FIELDS)
        gather->to[(size_t)c * gather->to_pitch + row.to] =
            values[c] + pulse * incident->amplitudes[c];
}

struct sfx_maxwell_arguments {
    struct sfx_maxwell_stage stage;
    struct sfx_maxwell_incident incident;
    struct sfx_maxwell_layout layout;
    struct {
        int plan, fields, next, ghosts, current, layer, next_layer, pulse;
    } buffers;
    int dimension;
    int batch_count, gathers_before, gather_count;
    struct sfx_maxwell_batch batches[SFX_MOST_BATCHES];
    struct sfx_maxwell_gather gathers[SFX_MOST_GATHERS];
};

static inline double *sfx_maxwell_planes(void *buffers[], int index)
{
    return index < 0 ? NULL : (double *)sfx_buffer(buffers, index) + SFX_MAXWELL_MARGIN;
}

static inline void sfx_maxwell_find_buffers(struct sfx_maxwell_arguments *a, void *buffers[])
{
    struct sfx_maxwell_stage *s = &a->stage;
    s->plan = sfx_maxwell_plan_at(sfx_buffer(buffers, a->buffers.plan), a->layout);
    s->fields = sfx_maxwell_planes(buffers, a->buffers.fields);
    s->next = sfx_maxwell_planes(buffers, a->buffers.next);
    s->current = sfx_maxwell_planes(buffers, a->buffers.current);
    s->ghosts = (const double *)sfx_buffer(buffers, a->buffers.ghosts);
    s->layer = (const double *)sfx_buffer(buffers, a->buffers.layer);
    s->next_layer = (double *)sfx_buffer(buffers, a->buffers.next_layer);
    a->incident.pulse = (const double *)sfx_buffer(buffers, a->buffers.pulse);
    for (struct sfx_maxwell_gather *g = a->gathers; g < a->gathers + a->gather_count; g++) {
        g->from = (const double *)sfx_buffer(buffers, g->from_buffer) + g->from_lead;
        g->to = (double *)sfx_buffer(buffers, g->to_buffer);
    }
}

typedef void sfx_maxwell_batch_function(const struct sfx_maxwell_stage *stage,
                                        const struct sfx_maxwell_batch *batch, int dimension);
SFX_SIMD_DECLARE(sfx_maxwell_batch_function, sfx_maxwell_update_batch);

extern struct starpu_codelet sfx_maxwell_stage_codelet;
SFX_C_LINKAGE void sfx_maxwell_stage_cuda(void *buffers[], void *arguments);

#endif
