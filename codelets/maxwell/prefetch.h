/* What a core asks for ahead of a cell, since a stage reads more streams than the hardware follows.
 */
#ifndef SFX_CODELETS_MAXWELL_PREFETCH_H
#define SFX_CODELETS_MAXWELL_PREFETCH_H

#include "codelets/maxwell/rates.h"

/* All in nodes. */
enum {
    SFX_MAXWELL_LEAD = 64,      /* they take about as long as memory does to answer */
    SFX_MAXWELL_RECENT = 2048,  /* so many back are still in the cache */
    SFX_MAXWELL_CACHED = 16384, /* a group of fewer stays there from stage to stage */
};

/* A bit for each face whose other side is unlikely to be in the cache. */
SFX_INLINE unsigned sfx_maxwell_cold_faces(const struct sfx_maxwell_cell *cell, int dimension)
{
    unsigned faces = cell->ghost_faces;
    FOR_UNROLLED (face, 2 * dimension) {
        int back = cell->node - cell->links[face];
        faces |= (unsigned)(back < 0 || back > SFX_MAXWELL_RECENT) << face;
    }
    return faces;
}

SFX_INLINE void sfx_prefetch_planes(const double *first, size_t pitch, int planes)
{
    FOR_UNROLLED (plane, planes)
        __builtin_prefetch(first + plane * pitch, 0, 2);
}

/* The pack beyond a face is shifted, and so lies in two lines of the cache. */
SFX_INLINE void sfx_maxwell_prefetch_face(const struct sfx_maxwell_stage *s,
                                          const struct sfx_maxwell_nodes *n, int face)
{
    struct sfx_maxwell_beyond where = sfx_maxwell_find_beyond(s, n, face);
    sfx_prefetch_planes(where.planes, where.pitch, SFX_MAXWELL_FIELDS);
    sfx_prefetch_planes(where.planes + SFX_PACK_WIDTH - 1, where.pitch, SFX_MAXWELL_FIELDS);
}

SFX_INLINE void sfx_maxwell_prefetch(const struct sfx_maxwell_stage *s,
                                     const struct sfx_maxwell_nodes *n, unsigned faces,
                                     int dimension, bool curved)
{
    const struct sfx_maxwell_cell *cell = n->cell;
    int node = cell->node + n->first;
    sfx_prefetch_planes(s->fields + node, s->pitch, SFX_MAXWELL_FIELDS);
    sfx_prefetch_planes(s->next + node, s->pitch, SFX_MAXWELL_FIELDS);
    if (curved)
        sfx_prefetch_planes(s->plan.numbers + cell->geometry + n->first, n->batch->nodes,
                            SFX_GEOMETRY_VALUES);
    for (int axis = 0; axis < dimension && cell->layer != SFX_NO_LAYER; axis++) {
        size_t at = (size_t)axis * SFX_MAXWELL_FIELDS * s->layer_pitch + cell->layer + n->first;
        if (cell->depths[axis][1] == 0)
            continue;
        sfx_prefetch_planes(s->layer + at, s->layer_pitch, SFX_MAXWELL_FIELDS);
        sfx_prefetch_planes(s->next_layer + at, s->layer_pitch, SFX_MAXWELL_FIELDS);
    }
    FOR_UNROLLED (face, 2 * dimension)
        if (faces >> face & 1)
            sfx_maxwell_prefetch_face(s, n, face);
}

#endif
