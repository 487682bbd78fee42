/* A core takes a row of columns at a time, and in it one field after another, so that the descent
 * finds in the cache what the climb left there. */
#include <string.h>

#include "codelets/les/predict.h"
#include "codelets/les/prefetch.h"

/* Per column of the row, for one field. */
struct faces {
    real *flux, *conductance, *known;
};

struct lines {
    struct faces faces[2]; /* by the parity of the face */
    real *forcing, *zeros;
    real *couplings; /* a line per level */
};

static struct lines lines_of(const struct sfx_les_view *v)
{
    ptrdiff_t pitch = v->g.pitch;
    real *first = v->scratch;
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

SFX_INLINE void prefetch_wall(const struct sfx_les_view *v, int field, int top, ptrdiff_t i, int j)
{
    __builtin_prefetch(sfx_surface(v, top, SFX_LES_CONDUCTANCE + field, i, j));
    __builtin_prefetch(sfx_surface(v, top, SFX_LES_TARGET + field, i, j));
    __builtin_prefetch(sfx_surface(v, top, SFX_LES_EXPLICIT_FLUX + field, i, j));
    /* The four fields take turns at the other items that the predictor reads. */
    const int others[] = {SFX_LES_FRICTION_VELOCITY, SFX_LES_STRESS, SFX_LES_INVERSE_REACH,
                          SFX_LES_GIVEN_GRADIENT};
    __builtin_prefetch(sfx_surface(v, top, others[field], i, j));
}

SFX_INLINE void find_wall_faces(const struct sfx_les_view *v, struct sfx_kind kind, int top, int j,
                                struct faces faces)
{
    SFX_SWEEP(i, v->g.columns, prefetch_wall(v, kind.field, top, i, j + 1),
              put_face(faces, i, sfx_wall_face(v, kind, top, i, j)));
}

static void add_near_wall(struct sfx_les_view v, int top, int field, int j, int k,
                          struct faces faces)
{
    SFX_INDEPENDENT
    for (ptrdiff_t i = 0; i < v.g.columns; i++)
        put_face(faces, i, sfx_add_near_wall(&v, top, field, i, j, k, get_face(faces, i)));
}

SFX_INLINE void find_forcing(const struct sfx_les_view *v, struct sfx_kind kind, int j, int k,
                             real *restrict forcing)
{
    const struct sfx_layer layer = sfx_layer_at(&v->g, k);
    const real force = sfx_body_force(v, kind.field);
    for (ptrdiff_t i = 0; i < v->g.columns; i++)
        forcing[i] = force;
    for (ptrdiff_t i = 0; v->arrays[SFX_LES_SOURCE].origin && i < v->g.columns; i++)
        forcing[i] += *sfx_cell(v, SFX_LES_SOURCE, kind.field, i, j, k);
    if (k < v->sponge_level)
        return;
    SFX_INDEPENDENT
    for (ptrdiff_t i = 0; i < v->g.columns; i++)
        forcing[i] += sfx_sponge(v, kind, &layer, i, j);
}

SFX_INLINE void prefetch_climb(const struct sfx_les_view *v, struct sfx_kind kind, ptrdiff_t i,
                               struct sfx_line ahead)
{
    sfx_prefetch_cell(v, SFX_LES_OLDER, kind.field, i, ahead);
    sfx_prefetch_cell(v, SFX_LES_OLDEST, kind.field, i, ahead);
    sfx_prefetch_cell(v, SFX_LES_PREDICTED, kind.field, i, ahead);
    sfx_prefetch_stencil(v, SFX_LES_STATE, kind.field, i, ahead);
    sfx_prefetch_cell(v, SFX_LES_FLUX, SFX_LES_U, i, ahead);
    sfx_prefetch_cell(v, SFX_LES_FLUX, SFX_LES_V, i, ahead);
    sfx_prefetch_cell(v, SFX_LES_FLUX, SFX_LES_V, i, (struct sfx_line){ahead.j + 1, ahead.k});
    sfx_prefetch_cell(v, SFX_LES_FLUX, SFX_LES_W, i, ahead);
    if (kind.subgrid)
        sfx_prefetch_stencil(v, SFX_LES_EDDY, 0, i, ahead);
    if (kind.subgrid && kind.field != SFX_LES_THETA) {
        sfx_prefetch_stencil(v, SFX_LES_STATE, kind.field == SFX_LES_V ? SFX_LES_U : SFX_LES_V, i,
                             ahead);
        sfx_prefetch_cell(v, SFX_LES_STATE, kind.field == SFX_LES_W ? SFX_LES_U : SFX_LES_W, i,
                          ahead);
    }
}

SFX_INLINE void climb_line(const struct sfx_les_view *v, struct sfx_kind kind, struct lines lines,
                           int j, int k)
{
    const struct sfx_layer layer = sfx_layer_at(&v->g, k);
    const struct faces below = lines.faces[k % 2];
    const struct faces above = lines.faces[(k + 1) % 2];
    if (layer.up) {
        SFX_INDEPENDENT
        for (ptrdiff_t i = 0; i < v->g.columns; i++)
            put_face(above, i, sfx_inner_face(v, kind, &layer, i, j));
        for (int top = 0; top < 2; top++) {
            if (sfx_near_wall(v, top, kind.field, k))
                add_near_wall(*v, top, kind.field, j, k, above);
        }
    } else {
        find_wall_faces(v, kind, 1, j, above);
    }

    real *couplings = lines.couplings + (ptrdiff_t)k * v->g.pitch;
    const real *lower_couplings = k > 0 ? couplings - v->g.pitch : lines.zeros;
    const real *lower_values =
        k > 0 ? sfx_cell(v, SFX_LES_PREDICTED, kind.field, 0, j, k - 1) : lines.zeros;
    const struct sfx_line ahead = sfx_line_ahead(&v->g, j, k);
    SFX_SWEEP(i, v->g.columns, prefetch_climb(v, kind, i, ahead), {
        const struct sfx_eliminated lower = {lower_values[i], lower_couplings[i]};
        couplings[i] = sfx_predict_cell(v, kind, &layer, i, j, get_face(below, i),
                                        get_face(above, i), lower, lines.forcing[i])
                           .coupling;
    });
}

SFX_INLINE void climb(struct sfx_les_view v, struct sfx_kind kind, int j)
{
    const struct lines lines = lines_of(&v);
    find_wall_faces(&v, kind, 0, j, lines.faces[0]);
    memset(lines.zeros, 0, v.g.columns * sizeof(real));
    for (int k = 0; k < v.g.levels; k++) {
        if (k == 0 || k >= v.sponge_level || v.arrays[SFX_LES_SOURCE].origin)
            find_forcing(&v, kind, j, k, lines.forcing);
        climb_line(&v, kind, lines, j, k);
    }
}

SFX_INLINE void store_buoyancy(const struct sfx_les_view *v, bool terrain, int j, int k)
{
    const real *before = sfx_cell(v, SFX_LES_STATE, SFX_LES_THETA, 0, j, k);
    const real *after = sfx_cell(v, SFX_LES_PREDICTED, SFX_LES_THETA, 0, j, k);
    real *buoyancy = sfx_cell(v, SFX_LES_PREDICTED, SFX_LES_BUOYANCY, 0, j, k);
    const real centre = sfx_level(&v->g, k, SFX_LES_CENTRE);
    const real flat_base = sfx_base_state(v, SFX_LES_THETA, centre);
    struct sfx_line ahead = sfx_line_ahead(&v->g, j, v->g.levels - 1 - k);
    ahead.k = v->g.levels - 1 - ahead.k; /* for a descent */
    SFX_SWEEP(i, v->g.columns, sfx_prefetch_cell(v, SFX_LES_PREDICTED, SFX_LES_BUOYANCY, i, ahead),
              {
                  real z = sfx_true_height(v, terrain, centre, i, j);
                  real base = terrain ? sfx_base_state(v, SFX_LES_THETA, z) : flat_base;
                  buoyancy[i] = sfx_buoyancy_between(v, before[i], after[i], base);
              });
}

static void descend(struct sfx_les_view v, struct sfx_kind kind, int j)
{
    const ptrdiff_t pitch = v.g.pitch;
    for (int k = v.g.levels - 1; k >= 0; k--) {
        real *values = sfx_cell(&v, SFX_LES_PREDICTED, kind.field, 0, j, k);
        const real *couplings = lines_of(&v).couplings + k * pitch;
        if (k + 1 < v.g.levels)
            SFX_SWEEP(
                i, v.g.columns,
                {
                    __builtin_prefetch(values + i - 2 * pitch);
                    __builtin_prefetch(couplings + i - 2 * pitch);
                },
                values[i] += couplings[i] * values[pitch + i]);
        if (kind.field == SFX_LES_THETA)
            kind.terrain ? store_buoyancy(&v, true, j, k) : store_buoyancy(&v, false, j, k);
    }
}

/* A function for each kind, since the compiler takes far longer over one that holds them all. */
#define DEFINE_CLIMB(name, terrain, subgrid, field)                                                \
    static void name(const struct sfx_les_view *v, int j)                                          \
    {                                                                                              \
        climb(*v, (struct sfx_kind){terrain, subgrid, field}, j);                                  \
    }
#define DEFINE_CLIMBS(name, terrain, subgrid)                                                      \
    DEFINE_CLIMB(name##_u, terrain, subgrid, SFX_LES_U)                                            \
    DEFINE_CLIMB(name##_v, terrain, subgrid, SFX_LES_V)                                            \
    DEFINE_CLIMB(name##_w, terrain, subgrid, SFX_LES_W)                                            \
    DEFINE_CLIMB(name##_theta, terrain, subgrid, SFX_LES_THETA)                                    \
    static climb_function *const name[] = {name##_u, name##_v, name##_w, name##_theta}

typedef void climb_function(const struct sfx_les_view *v, int j);
DEFINE_CLIMBS(flat_direct, false, false);
DEFINE_CLIMBS(flat_subgrid, false, true);
DEFINE_CLIMBS(terrain_direct, true, false);
DEFINE_CLIMBS(terrain_subgrid, true, true);
static climb_function *const *const climbs[2][2] = {{flat_direct, flat_subgrid},
                                                    {terrain_direct, terrain_subgrid}};

SFX_CPU_STAGE(sfx_les_predict)
{
    const struct sfx_les_arguments *a = arguments;
    const struct sfx_les_view v = sfx_les_view_of(a, buffers);
    struct sfx_filler filler;
    if (a->physics.subgrid)
        filler = sfx_les_filler(a, buffers, SFX_LES_EDDY, sfx_eddy_mirror(a));
    for (int j = 0; j < v.g.rows; j++) {
        if (a->physics.subgrid)
            sfx_fill_for_row(&filler, j);
        for (int field = 0; field < v.fields; field++) {
            const struct sfx_kind kind = {a->mesh.terrain, a->physics.subgrid, field};
            climbs[kind.terrain][kind.subgrid][field](&v, j);
            descend(v, kind, j);
        }
    }
    sfx_copy_cpu(sfx_les_published(a, buffers, SFX_LES_PREDICTED));
}
