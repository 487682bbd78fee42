/* A core takes a row of columns at a time, level by level, so that the fields share what they load.
 */
#include <string.h>

#include "codelets/les/predict.h"

/* Per column of the row, for one field. */
struct faces {
    real *flux, *conductance, *known;
};

struct lines {
    struct faces faces[2]; /* by the parity of the face */
    real *forcing, *zeros;
    real *couplings; /* a line per level */
};

static struct lines lines_of(const struct sfx_les_view *v, int field)
{
    ptrdiff_t pitch = v->g.pitch;
    real *first = (real *)v->scratch + field * (SFX_LES_PREDICTOR_LINES + v->g.levels) * pitch;
    return (struct lines){{{first, first + pitch, first + 2 * pitch},
                           {first + 3 * pitch, first + 4 * pitch, first + 5 * pitch}},
                          first + 6 * pitch,
                          first + 7 * pitch,
                          first + SFX_LES_PREDICTOR_LINES * pitch};
}

SFX_INLINE void put_face(struct faces faces, ptrdiff_t i, struct sfx_level_face face)
{
    faces.flux[i] = face.flux;
    faces.conductance[i] = face.conductance;
    faces.known[i] = face.known;
}

SFX_INLINE struct sfx_level_face get_face(struct faces faces, ptrdiff_t i)
{
    return (struct sfx_level_face){faces.flux[i], faces.conductance[i], faces.known[i]};
}

static void find_wall_faces(struct sfx_les_view v, struct sfx_kind kind, int top, int j,
                            struct faces faces)
{
    SFX_INDEPENDENT
    for (ptrdiff_t i = 0; i < v.g.columns; i++)
        put_face(faces, i, sfx_wall_face(&v, kind, top, i, j));
}

static void find_forcing(struct sfx_les_view v, struct sfx_kind kind, int j, int k,
                         real *restrict forcing)
{
    const struct sfx_layer layer = sfx_layer_at(&v.g, k);
    const real force = sfx_body_force(&v, kind.field);
    for (ptrdiff_t i = 0; i < v.g.columns; i++)
        forcing[i] = force;
    for (ptrdiff_t i = 0; v.arrays[SFX_LES_SOURCE].origin && i < v.g.columns; i++)
        forcing[i] += *sfx_cell(&v, SFX_LES_SOURCE, kind.field, i, j, k);
    for (ptrdiff_t i = 0; k >= v.sponge_level && i < v.g.columns; i++)
        forcing[i] += sfx_sponge(&v, kind, &layer, i, j);
}

SFX_INLINE void climb_line(struct sfx_les_view v, struct sfx_kind kind, int j, int k)
{
    const struct sfx_layer layer = sfx_layer_at(&v.g, k);
    const struct lines lines = lines_of(&v, kind.field);
    const struct faces below = lines.faces[k % 2];
    const struct faces above = lines.faces[(k + 1) % 2];
    if (k == 0) {
        find_wall_faces(v, kind, 0, j, below);
        memset(lines.zeros, 0, v.g.columns * sizeof(real));
    }
    if (k == 0 || k >= v.sponge_level || v.arrays[SFX_LES_SOURCE].origin)
        find_forcing(v, kind, j, k, lines.forcing);
    if (layer.up) {
        SFX_INDEPENDENT
        for (ptrdiff_t i = 0; i < v.g.columns; i++)
            put_face(above, i, sfx_inner_face(&v, kind, &layer, i, j));
    } else {
        find_wall_faces(v, kind, 1, j, above);
    }

    real *couplings = lines.couplings + (ptrdiff_t)k * v.g.pitch;
    const real *lower_couplings = k > 0 ? couplings - v.g.pitch : lines.zeros;
    const real *lower_values =
        k > 0 ? sfx_cell(&v, SFX_LES_PREDICTED, kind.field, 0, j, k - 1) : lines.zeros;
    SFX_INDEPENDENT
    for (ptrdiff_t i = 0; i < v.g.columns; i++) {
        struct sfx_eliminated lower = {lower_values[i], lower_couplings[i]};
        couplings[i] = sfx_predict_cell(&v, kind, &layer, i, j, get_face(below, i),
                                        get_face(above, i), lower, lines.forcing[i])
                           .coupling;
    }
}

SFX_INLINE void climb_row(const struct sfx_les_view *v, bool terrain, bool subgrid, int j)
{
    for (int k = 0; k < v->g.levels; k++) {
        climb_line(*v, (struct sfx_kind){terrain, subgrid, SFX_LES_U}, j, k);
        climb_line(*v, (struct sfx_kind){terrain, subgrid, SFX_LES_V}, j, k);
        climb_line(*v, (struct sfx_kind){terrain, subgrid, SFX_LES_W}, j, k);
        if (v->fields > SFX_LES_THETA)
            climb_line(*v, (struct sfx_kind){terrain, subgrid, SFX_LES_THETA}, j, k);
    }
}

static void descend_row(struct sfx_les_view v, bool terrain, int field, int j)
{
    const real *couplings = lines_of(&v, field).couplings;
    const ptrdiff_t pitch = v.g.pitch;
    for (int k = v.g.levels - 1; k >= 0; k--) {
        real *values = sfx_cell(&v, SFX_LES_PREDICTED, field, 0, j, k);
        const real *before = sfx_cell(&v, SFX_LES_STATE, field, 0, j, k);
        if (k + 1 < v.g.levels) {
            SFX_INDEPENDENT
            for (ptrdiff_t i = 0; i < v.g.columns; i++)
                values[i] += couplings[k * pitch + i] * values[pitch + i];
        }
        if (field == SFX_LES_THETA) {
            SFX_INDEPENDENT
            for (ptrdiff_t i = 0; i < v.g.columns; i++)
                sfx_store_buoyancy(&v, terrain, before[i], values[i], i, j, k);
        }
    }
}

SFX_CPU_STAGE(sfx_les_predict)
{
    const struct sfx_les_arguments *a = arguments;
    const struct sfx_les_view v = sfx_les_view_of(a, buffers);
    const struct sfx_mirror mirror = sfx_eddy_mirror();
    if (a->physics.subgrid)
        sfx_les_fill(sfx_fill_ghosts_cpu, a, buffers, SFX_LES_EDDY, &mirror);
    for (int j = 0; j < v.g.rows; j++) {
        if (a->mesh.terrain)
            a->physics.subgrid ? climb_row(&v, true, true, j) : climb_row(&v, true, false, j);
        else
            a->physics.subgrid ? climb_row(&v, false, true, j) : climb_row(&v, false, false, j);
        for (int field = 0; field < v.fields; field++)
            descend_row(v, a->mesh.terrain, field, j);
    }
    sfx_copy_cpu(sfx_les_published(a, buffers, SFX_LES_PREDICTED));
}
